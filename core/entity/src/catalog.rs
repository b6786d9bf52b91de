//! Entities and the catalog that holds them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Error, ErrorKind, Result};

/// An entity's position in [`Catalog::entities`].
pub type EntityId = usize;

/// One name that generated code may use: a table, a flag, a function.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Entity {
    /// The bare, unquoted name: `unit price`, `--color`, `load`.
    pub name: String,
    /// What it is in its language: `table`, `column`.
    pub kind: String,
    /// The entity that holds this one. It comes earlier in the catalog.
    pub parent: Option<EntityId>,
    /// Other spellings of the name.
    pub aliases: Vec<String>,
    /// What it means, in prose.
    pub description: String,
    /// Typed references to other entities.
    pub links: Vec<Link>,
    /// Traits from a small closed set, which a retriever can learn: `number`, `primary_key`.
    pub tags: Vec<String>,
    /// Every value that it takes, where those are few and known. Otherwise empty.
    pub values: Vec<String>,
    /// Facts that only its language reads, such as a declared type.
    pub properties: BTreeMap<String, String>,
}

impl Entity {
    /// The property with what a person wrote about the entity, without its name or examples.
    /// T5 packs read it.
    pub const COMMENT: &str = "comment";

    /// An entity with nothing but a kind and a name.
    pub fn new(kind: impl Into<String>, name: impl Into<String>) -> Self {
        Self { name: name.into(), kind: kind.into(), ..Self::default() }
    }

    /// Whether [`tags`](Self::tags) holds `tag`.
    pub fn has_tag(&self, tag: &str) -> bool {
        self.tags.iter().any(|own| own == tag)
    }

    /// This entity of an [outline](Catalog::is_outline), with what `details` says beyond its names
    /// and links.
    pub fn with_details(&self, details: Self) -> Self {
        let Self { description, tags, values, mut properties, .. } = details;
        properties.extend(self.properties.clone());
        Self { description, tags, values, properties, ..self.outline() }
    }

    fn outline(&self) -> Self {
        Self {
            parent: self.parent,
            aliases: self.aliases.clone(),
            links: self.links.clone(),
            ..Self::new(&self.kind, &self.name)
        }
    }
}

/// A typed reference from one entity to another, such as a foreign key.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Link {
    /// The kind of reference: `foreign_key`.
    pub kind: String,
    /// The entity referred to.
    pub target: EntityId,
    /// Links from siblings that share a group act as one, like the columns of a composite key.
    #[serde(default)]
    pub group: Option<String>,
}

impl Link {
    /// A link that stands alone.
    pub fn new(kind: impl Into<String>, target: EntityId) -> Self {
        Self { kind: kind.into(), target, group: None }
    }
}

/// Everything that a source read, and what it could not read.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Catalog {
    /// The name of the [`Language`](crate::Language) that these entities belong to.
    /// Left empty, it becomes [`Plain`](crate::Plain).
    pub language: String,
    /// The entities, parents before their children.
    pub entities: Vec<Entity>,
    /// Problems that did not stop the reading, each a sentence for the user.
    pub warnings: Vec<String>,
    /// Facts that only the language reads, such as a dialect.
    pub properties: BTreeMap<String, String>,
}

impl Catalog {
    /// The property that marks an [outline](Self::is_outline). It is `true`.
    pub const OUTLINE: &str = "outline";

    /// An empty catalog for a language.
    pub fn new(language: impl Into<String>) -> Self {
        Self { language: language.into(), ..Self::default() }
    }

    /// Whether its entities may have only their names, kinds, parents and links, which is all that
    /// a shortlist needs. [`EntitySource::details`](crate::EntitySource::details) gives the rest.
    pub fn is_outline(&self) -> bool {
        self.properties.contains_key(Self::OUTLINE)
    }

    /// The catalog as an [outline](Self::is_outline).
    pub fn outline(&self) -> Self {
        let mut outline = self.with_entities(self.entities.iter().map(Entity::outline).collect());
        outline.warnings.clone_from(&self.warnings);
        outline.properties.insert(Self::OUTLINE.into(), true.to_string());
        outline
    }

    /// A catalog of these whole entities, with this one's language and properties.
    pub fn with_entities(&self, entities: Vec<Entity>) -> Self {
        let mut properties = self.properties.clone();
        properties.remove(Self::OUTLINE);
        Self { entities, properties, ..Self::new(&self.language) }
    }

    /// Appends an entity and returns its id.
    pub fn push(&mut self, entity: Entity) -> EntityId {
        self.entities.push(entity);
        self.entities.len() - 1
    }

    /// The entity's name after its parent's, as in `orders.total`.
    ///
    /// # Panics
    /// If `id` is not in the catalog.
    pub fn qualified_name(&self, id: EntityId) -> String {
        let entity = &self.entities[id];
        match entity.parent {
            Some(parent) => format!("{}.{}", self.entities[parent].name, entity.name),
            None => entity.name.clone(),
        }
    }

    /// Checks that every parent comes before its children and every link has a target.
    pub fn validate(&self) -> Result<()> {
        for (id, entity) in self.entities.iter().enumerate() {
            let fault = if entity.parent.is_some_and(|parent| parent >= id) {
                "has a parent that does not come before it"
            } else if entity.links.iter().any(|link| link.target >= self.entities.len()) {
                "has a link to no entity"
            } else {
                continue;
            };
            let message = format!("entity {id} ({:?}) {fault}", entity.name);
            return Err(Error::new(ErrorKind::Invalid, message));
        }
        Ok(())
    }
}
