//! What a pack says about itself.

use std::collections::{BTreeMap, BTreeSet};

use namebound_entity::{Catalog, Entity};
use serde::{Deserialize, Serialize};

use crate::BaseModel;

/// A pack's language, base model, shape, training data and scores.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Manifest {
    /// The language that it writes.
    pub language: String,
    /// The pretrained model that it adapts.
    pub base: BaseModel,
    /// The sizes of its trained parts.
    pub architecture: Architecture,
    /// The names behind its learned rows.
    pub labels: Labels,
    /// What it was trained on.
    pub data: Vec<DataCredit>,
    /// What the trainer measured on the finished pack, in percent, by name.
    pub scores: BTreeMap<String, f64>,
}

/// The sizes of a pack's trained parts.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Architecture {
    /// The rank of the adapter on each linear layer of the base model.
    pub lora_rank: usize,
    /// The width of the retriever and of the dynamic vocabulary's rows.
    pub width: usize,
    /// The retriever's layers.
    pub layers: usize,
    /// The retriever's attention heads. They must divide `width`.
    pub heads: usize,
    /// What the frozen encoder reads of each entity.
    pub reads: EntityText,
}

impl Default for Architecture {
    fn default() -> Self {
        Self { lora_rank: 32, width: 192, layers: 3, heads: 8, reads: EntityText::Name }
    }
}

/// The text that stands for an entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum EntityText {
    /// The words of its name.
    Name,
    /// The words of its name, then the start of its description.
    Description,
}

/// The names behind a pack's learned rows. What a pack has no row for, it ignores.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Labels {
    /// The keywords that it can write.
    pub keywords: Vec<String>,
    /// The kinds, tags and kinds of link that mark an entity.
    pub traits: Vec<String>,
    /// The kinds of link between entities.
    pub links: Vec<String>,
}

impl Labels {
    /// The labels for a language's keywords and the catalogs of a training set.
    pub fn collect<'a>(
        keywords: Vec<String>,
        catalogs: impl IntoIterator<Item = &'a Catalog>,
    ) -> Self {
        let (mut traits, mut links) = (BTreeSet::new(), BTreeSet::new());
        for entity in catalogs.into_iter().flat_map(|catalog| &catalog.entities) {
            traits.extend(Self::traits_of(entity));
            links.extend(entity.links.iter().map(|link| link.kind.clone()));
        }
        Self { keywords, traits: Vec::from_iter(traits), links: Vec::from_iter(links) }
    }

    pub(crate) fn traits_of(entity: &Entity) -> impl Iterator<Item = String> {
        let tags = entity.tags.iter().map(|tag| format!("tag:{tag}"));
        let links = entity.links.iter().map(|link| format!("link:{}", link.kind));
        std::iter::once(format!("kind:{}", entity.kind)).chain(tags).chain(links)
    }
}

/// One training set, with its authors and licence.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct DataCredit {
    /// The set's name.
    pub name: String,
    /// Who made it.
    pub credit: String,
    /// Its licence.
    pub licence: String,
    /// How many of its examples were used.
    pub examples: usize,
}

impl DataCredit {
    /// The credit for `examples` examples of a set.
    pub fn new(name: &str, credit: &str, licence: &str, examples: usize) -> Self {
        Self { name: name.into(), credit: credit.into(), licence: licence.into(), examples }
    }
}
