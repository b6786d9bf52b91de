//! The texts that stand for entities.

use namebound_entity::{Catalog, Entity, EntityId, Error, ErrorKind, name_words};

use crate::Result;

/// Every description passes through T5 for every request.
const MAX_ENTITIES: usize = 500;

/// A catalog as a [`PublishedRetriever`](super::PublishedRetriever) sees it.
#[derive(Clone, Debug)]
pub struct Descriptions(pub(super) Vec<Description>);

#[derive(Clone, Debug)]
pub(super) struct Description {
    /// In the retriever's vocabulary.
    pub pieces: Vec<u32>,
    /// The generator's mean embedding of the name.
    pub name: Vec<f32>,
}

impl Descriptions {
    pub(super) fn of_some(&self, entities: &[EntityId]) -> Self {
        Self(entities.iter().map(|&id| self.0[id].clone()).collect())
    }
}

pub(super) fn check(catalog: &Catalog) -> Result<()> {
    let count = catalog.entities.len();
    if count > MAX_ENTITIES {
        let message = format!("this pack takes {MAX_ENTITIES} entities, and there are {count}");
        return Err(Error::new(ErrorKind::Limit, message).into());
    }
    Ok(())
}

/// As in `singer home city text lyon osaka`.
pub(super) fn in_words(catalog: &Catalog, id: EntityId) -> String {
    let words = name_words(&catalog.qualified_name(id));
    [words, gist(&catalog.entities[id])].concat().join(" ")
}

/// As in `singer.HomeCity text lyon osaka`, for a generator that must spell the name.
pub(super) fn for_prompt(catalog: &Catalog, id: EntityId) -> String {
    [vec![catalog.qualified_name(id)], gist(&catalog.entities[id])].concat().join(" ")
}

/// The words of the description, without the name if it starts with that.
fn gist(entity: &Entity) -> Vec<String> {
    let words = name_words(&entity.description);
    words.strip_prefix(&name_words(&entity.name)[..]).unwrap_or(&words).to_vec()
}
