//! What a decoder-only model keeps of a catalog. Nearly all of it is worked out on first use.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use namebound_english::words;
use namebound_entity::{Catalog, EntityId};
use namebound_search::{EmbeddingCache, TextKey};

use super::terms::terms;
use crate::family::bert::Bert;
use crate::family::decoder::PieceTokenizer;
use crate::tensor::unit;
use crate::{HostMatrix, Labels, Result};

/// This much of a description is kept,
const DESCRIPTION_CHARACTERS: usize = 400;
/// and the sentence encoder reads this much of the name and the description.
const ENCODED_PIECES: usize = 36;
/// Texts are encoded this many at a time, which bounds memory.
const TEXTS_PER_PASS: usize = 64;

/// What a name may bring before it. Tokenizers join these to a name's first piece, so the choice of
/// the name has to be made a step earlier.
pub(super) const SEPARATORS: [&str; 3] = ["", " ", "."];

/// A catalog as the retrievers for text see it. Clones share it.
#[derive(Clone)]
pub struct EntityIndex {
    pub(super) items: Arc<[Item]>,
    cache: EmbeddingCache,
}

pub(super) struct Item {
    pub name: String,
    pub aliases: Vec<String>,
    description: String,
    pub parent: Option<EntityId>,
    /// Its places in [`Labels::traits`].
    pub traits: Vec<usize>,
    /// Its place in [`Labels::names`].
    pub familiar: Option<usize>,
    terms: OnceLock<Terms>,
    meaning: OnceLock<Arc<[f32]>>,
    spelling: OnceLock<Spelling>,
}

pub(super) struct Terms {
    /// Those of the name and its aliases.
    pub name: Vec<String>,
    pub description: Vec<String>,
}

/// A name in the generator's pieces.
pub(super) struct Spelling {
    /// The name after each of the [`SEPARATORS`].
    pieces: [Vec<u32>; 3],
    /// Whether a dot before the name would be part of its first piece, as in `._load`.
    pub joins_dot: bool,
    /// The pieces of the name's words, each with and without a space before it.
    pub word_pieces: Vec<u32>,
}

impl Spelling {
    pub fn after(&self, separator: &str) -> &[u32] {
        SEPARATORS.iter().position(|&own| own == separator).map_or(&[], |at| &self.pieces[at])
    }
}

impl EntityIndex {
    pub(super) fn new(catalog: &Catalog, labels: &Labels, cache: &EmbeddingCache) -> Self {
        let familiar: HashMap<&str, usize> =
            labels.names.iter().map(String::as_str).zip(0..).collect();
        let items = catalog.entities.iter().enumerate().map(|(id, entity)| {
            let description = &entity.description;
            Item {
                name: entity.name.clone(),
                aliases: entity.aliases.clone(),
                description: description[..description.floor_char_boundary(DESCRIPTION_CHARACTERS)]
                    .into(),
                parent: entity.parent,
                traits: Labels::traits_of(entity).filter_map(|own| labels.place_of(&own)).collect(),
                familiar: familiar.get(&*catalog.qualified_name(id)).copied(),
                terms: OnceLock::new(),
                meaning: OnceLock::new(),
                spelling: OnceLock::new(),
            }
        });
        Self { items: items.collect(), cache: cache.clone() }
    }

    /// Has the sentence encoder read those of `entities` that it has not yet.
    pub(super) async fn encode(&self, entities: &[EntityId], encoder: &Bert) -> Result<()> {
        let items = entities.iter().map(|&id| &self.items[id]);
        let mut unread = Vec::new();
        for item in items.filter(|item| item.meaning.get().is_none()) {
            let words = words(&item.name).chain(words(&item.description)).take(ENCODED_PIECES);
            let text = Vec::from_iter(words.map(|word| word.text)).join(" ");
            match self.cache.get(&TextKey::new(text.as_bytes()), encoder.width()) {
                Some(meaning) => drop(item.meaning.set(meaning)),
                None => unread.push((item, text)),
            }
        }
        for some in unread.chunks(TEXTS_PER_PASS) {
            let texts = some.iter().map(|(_, text)| {
                let mut pieces = encoder.tokenize(text)?;
                pieces.truncate(ENCODED_PIECES);
                Ok(pieces)
            });
            let (states, rows) = encoder.encode(&texts.collect::<Result<Vec<_>>>()?);
            let states = HostMatrix::read(states).await?;
            for ((item, text), rows) in some.iter().zip(rows.iter()) {
                let meaning = item.meaning.get_or_init(|| unit(states.mean(rows)).into());
                self.cache.insert(TextKey::new(text.as_bytes()), Arc::clone(meaning));
            }
        }
        Ok(())
    }
}

impl Item {
    pub fn terms(&self) -> &Terms {
        self.terms.get_or_init(|| Terms {
            name: [&self.name]
                .into_iter()
                .chain(&self.aliases)
                .flat_map(|name| terms(name))
                .collect(),
            description: terms(&self.description).collect(),
        })
    }

    /// A unit vector, or nothing until [`EntityIndex::encode`] has read the entity.
    pub fn meaning(&self) -> &[f32] {
        self.meaning.get().map_or(&[], |meaning| meaning)
    }

    pub fn spelling(&self, tokenizer: &PieceTokenizer) -> Result<&Spelling> {
        if let Some(known) = self.spelling.get() {
            return Ok(known);
        }
        let [bare, spaced, dotted] =
            SEPARATORS.map(|separator| tokenizer.of_sequel(&[separator, &self.name].concat()));
        let pieces = [bare?, spaced?, dotted?];
        let joins_dot = pieces[2].first() != tokenizer.of_sequel(".")?.first();
        let mut word_pieces = Vec::new();
        for word in words(&self.name) {
            word_pieces.extend(tokenizer.of_sequel(&format!("{0} {0}", word.text))?);
        }
        Ok(self.spelling.get_or_init(|| Spelling { pieces, joins_dot, word_pieces }))
    }
}
