//! The vectors of a source's entities, kept on disk between runs.

use std::path::{Path, PathBuf};

use namebound_cache::Journal;
use namebound_entity::Catalog;
use namebound_model::{Bundle, EntityText};
use namebound_search::EmbeddingCache;

use crate::Recipe;

/// Changes whenever the same weights would give the same text another vector.
const VERSION: u32 = 1;
/// A journal is started afresh once it has this many texts more than twice the catalog's entities.
const SPARE_TEXTS: usize = 1024;
/// The languages whose descriptions are documentation. Another's may quote stored values, as SQL's
/// do, and a guess at a text can be checked against its vector.
const DOCUMENTED: [&str; 2] = ["shell", "python"];

/// Where one source's vectors go.
pub(super) struct CacheLocation {
    folder: PathBuf,
    /// Vectors are filed by their text, so two sources of one name lose nothing but space.
    name: String,
    file: Option<PathBuf>,
    entities: usize,
}

impl CacheLocation {
    /// A location that is no file may hold a password, so such a source is known by its catalog.
    pub fn new(folder: &Path, location: &str, catalog: &Catalog) -> Self {
        let entities = catalog.entities.len();
        let file = std::fs::canonicalize(location).ok();
        let name = match &file {
            Some(path) => format!("{path:?}"),
            None => {
                let first = catalog.entities.first().map(|entity| &entity.name);
                format!("{first:?} {:?}", entities.checked_ilog10())
            }
        };
        Self { folder: folder.into(), name, file, entities }
    }
}

/// All that decides a text's vector, or `None` if none may be kept: the recipe does not pin its
/// weights, or the texts may hold stored values.
pub(super) fn identity(recipe: &Recipe, is_quantized: bool) -> Option<String> {
    let Recipe::Pack(pack) = recipe else { return None };
    let manifest = pack.manifest();
    let architecture = &manifest.architecture;
    let reads_names = architecture.text.is_none() && architecture.reads != EntityText::Description;
    if !reads_names && !DOCUMENTED.contains(&&*manifest.language) {
        return None;
    }
    let reader = manifest.encoder.as_ref().unwrap_or(&manifest.base);
    let is_pinned = reader.sha256.keys().any(|file| file.ends_with(".safetensors"));
    is_pinned
        .then(|| format!("{VERSION} {} {:?} rounded={is_quantized}", Bundle::FORMAT, reader.sha256))
}

/// One model's vectors of one source.
#[derive(Default)]
pub(super) struct StoredEmbeddings {
    pub cache: EmbeddingCache,
    journal: Option<Journal>,
}

impl StoredEmbeddings {
    pub fn load(at: &CacheLocation, identity: &str) -> Self {
        let key = format!("encodings {identity} {}", at.name);
        let journal = Journal::new(&at.folder, &key, at.file.as_deref());
        let mut cache = EmbeddingCache::default();
        journal.read(|record| cache.restore(record));
        if cache.len() > 2 * at.entities + SPARE_TEXTS {
            journal.clear();
            cache = EmbeddingCache::default();
        }
        Self { cache, journal: Some(journal) }
    }

    /// Appends what was encoded since the last call. A failure costs only time, in a later run.
    pub fn save(&self) {
        if let Some(journal) = &self.journal
            && let record = self.cache.take_new()
            && !record.is_empty()
        {
            journal.append(&record);
        }
    }
}
