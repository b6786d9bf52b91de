//! Which model writes a language, found out without loading it.

use bytes::Bytes;
use namebound_cache::MappedCache;
use namebound_model::{BaseModel, Bundle, Checkpoint, Model, Pack};
use namebound_search::Form;

use crate::base::base_files;
use crate::{
    BaseState, Error, Processor, Progress, Result, Settings, fetch_base, find_pack, inspect_base,
};

/// The generator for a language that has no pack.
const DEFAULT_GENERATOR: &str =
    "HuggingFaceTB/SmolLM2-360M-Instruct@a10cc1512eabd3dde888204e902eca88bddb4951";

/// What a language's model is made from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Recipe {
    /// A trained pack over its base model.
    Pack(Box<Pack>),
    /// A stock model with the best entities in its prompt.
    Prompted(BaseModel),
}

impl Recipe {
    /// The generator that the settings name, or else the language's [pack](find_pack), or else the
    /// default generator.
    pub fn find(language: &str, settings: &Settings) -> Result<Self> {
        let name = match &settings.generator {
            Some(name) => name,
            None => match find_pack(language, settings) {
                Err(Error::NoPack(_)) => DEFAULT_GENERATOR,
                pack => return Ok(Self::Pack(Box::new(pack?))),
            },
        };
        let pinned = name.rsplit_once('@').filter(|_| !std::path::Path::new(name).is_dir());
        let (id, revision) = pinned.unwrap_or((name, "main"));
        Ok(Self::Prompted(BaseModel {
            id: id.into(),
            revision: revision.into(),
            ..BaseModel::default()
        }))
    }

    /// What its model writes.
    pub fn form(&self) -> Form {
        self.pack().map_or(Form::Text, |pack| pack.manifest().architecture.form())
    }

    /// Each pretrained model that it needs, and what [`inspect_base`] says of that.
    pub fn inspect(&self, settings: &Settings) -> Vec<(&BaseModel, Result<BaseState>)> {
        let parts = self.parts(settings).into_iter();
        parts.map(|(base, settings)| (base, inspect_base(base, &settings))).collect()
    }

    /// Its pretrained models in int8, with its adapters merged in. They are converted once, and
    /// then mapped from the cache until a model's files change.
    pub fn bundle(&self, settings: &Settings, progress: Progress) -> Result<Bundle> {
        let mut files = Vec::new();
        for (base, settings) in self.parts(settings) {
            files.extend(base_files(base, &settings)?);
        }
        let key = format!("bundle {} {:?}", Bundle::FORMAT, self.pack().map(Pack::fingerprint));
        let folder = settings.source_options().cache;
        let kept = folder.and_then(|folder| MappedCache::new(&folder, &key, &files));
        let mapped = kept.as_ref().and_then(MappedCache::map).map(Bytes::from_owner);
        if let Some(Ok(bundle)) = mapped.map(Bundle::from_bytes) {
            return Ok(bundle);
        }
        let files = self.fetch(settings, progress)?;
        let bundle = Bundle::new(self.pack(), &files[0], files.get(1))?;
        if let Some(kept) = kept {
            kept.save(bundle.as_bytes());
        }
        Ok(bundle)
    }

    pub(crate) fn load(
        &self,
        processor: &Processor,
        settings: &Settings,
        progress: Progress,
    ) -> Result<Model> {
        let device = processor.device();
        if processor.quantizes(settings) {
            return Ok(Model::from_bundle(self.pack(), &self.bundle(settings, progress)?, device)?);
        }
        let files = self.fetch(settings, progress)?;
        Ok(Model::load(self.pack(), &files[0], files.get(1), device)?)
    }

    fn pack(&self) -> Option<&Pack> {
        match self {
            Self::Pack(pack) => Some(pack),
            Self::Prompted(_) => None,
        }
    }

    /// The generator's files, and then the encoder's if there is one.
    fn fetch(&self, settings: &Settings, progress: Progress) -> Result<Vec<Checkpoint>> {
        self.parts(settings)
            .iter()
            .map(|(base, settings)| fetch_base(base, settings, progress))
            .collect()
    }

    /// The pretrained models, each with the settings that find it.
    fn parts(&self, settings: &Settings) -> Vec<(&BaseModel, Settings)> {
        match self {
            Self::Pack(pack) => {
                let encoder =
                    pack.manifest().encoder.iter().map(|base| (base, settings.for_encoder()));
                [(&pack.manifest().base, settings.clone())].into_iter().chain(encoder).collect()
            }
            Self::Prompted(base) => vec![(base, Settings { base_model: None, ..settings.clone() })],
        }
    }
}
