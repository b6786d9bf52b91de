//! What a decoder-only model keeps of a catalog. Nearly all of it is worked out on first use.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use namebound_entity::{Catalog, EntityId};

use super::draft::Lead;
use super::terms::{terms, words};
use super::{TextBase, TextNetwork};
use crate::encodings::key;
use crate::parameters::unit;
use crate::{Encodings, Error, Labels, Result, Values};

/// This much of a description is kept,
const DESCRIPTION_CHARACTERS: usize = 400;
/// and the sentence encoder reads this much of the name and the description.
const ENCODED_PIECES: usize = 36;
/// Texts are encoded this many at a time, which bounds memory.
const TEXTS_PER_PASS: usize = 64;

/// A catalog as a [`TextNetwork`](super::TextNetwork) sees it. Threads can share it.
pub struct Shelf {
    pub(super) items: Vec<Item>,
    encodings: Encodings,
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
    /// The name after each [`Lead`].
    pieces: [Vec<u32>; 3],
    /// Whether a dot before the name would be part of its first piece, as in `._load`.
    pub joins_dot: bool,
    /// The pieces of the name's words, each with and without a space before it.
    pub word_pieces: Vec<u32>,
}

impl Spelling {
    pub fn after(&self, lead: Lead) -> &[u32] {
        &self.pieces[lead as usize]
    }
}

impl Shelf {
    pub(super) fn new(catalog: &Catalog, labels: &Labels) -> Result<Self> {
        catalog.validate()?;
        if catalog.entities.is_empty() {
            return Err(Error::EmptyCatalog);
        }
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
        Ok(Self { items: items.collect(), encodings: Encodings::default() })
    }

    /// Itself, reusing and adding to `encodings`.
    pub(crate) fn sharing(self, encodings: &Encodings) -> Self {
        Self { encodings: encodings.clone(), ..self }
    }

    /// Has the sentence encoder read every entity.
    pub(crate) async fn encode_all(&self, network: &TextNetwork) -> Result<()> {
        self.encode(&Vec::from_iter(0..self.items.len()), &network.base).await
    }

    /// Has the sentence encoder, if there is one, read those of `entities` that it has not yet.
    pub(super) async fn encode(&self, entities: &[EntityId], base: &TextBase) -> Result<()> {
        let Some(encoder) = &base.encoder else { return Ok(()) };
        let items = entities.iter().map(|&id| &self.items[id]);
        let mut unread = Vec::new();
        for item in items.filter(|item| item.meaning.get().is_none()) {
            let words = words(&item.name).chain(words(&item.description)).take(ENCODED_PIECES);
            let text = Vec::from_iter(words.map(|word| word.text)).join(" ");
            match self.encodings.get(&key(text.as_bytes()), encoder.width()) {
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
            let states = Values::read(states).await?;
            for ((item, text), rows) in some.iter().zip(rows.iter()) {
                let meaning = item.meaning.get_or_init(|| unit(states.mean(rows)).into());
                self.encodings.insert(key(text.as_bytes()), Arc::clone(meaning));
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

    /// A unit vector, or nothing until [`Shelf::encode`] has read the entity.
    pub fn meaning(&self) -> &[f32] {
        self.meaning.get().map_or(&[], |meaning| meaning)
    }

    pub fn spelling(&self, base: &TextBase) -> Result<&Spelling> {
        if let Some(known) = self.spelling.get() {
            return Ok(known);
        }
        let tokenizer = &base.generator.pieces;
        let [bare, spaced, dotted] =
            Lead::ALL.map(|lead| tokenizer.of_sequel(&format!("{}{}", lead.text(), self.name)));
        let pieces = [bare?, spaced?, dotted?];
        let joins_dot = pieces[Lead::Dot as usize].first() != tokenizer.of_sequel(".")?.first();
        let mut word_pieces = Vec::new();
        for word in words(&self.name) {
            word_pieces.extend(tokenizer.of_sequel(&format!("{0} {0}", word.text))?);
        }
        Ok(self.spelling.get_or_init(|| Spelling { pieces, joins_dot, word_pieces }))
    }
}
