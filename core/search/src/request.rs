//! A request together with the catalog and the language that it is about.

use std::any::Any;
use std::ops::ControlFlow;
use std::sync::Arc;

use namebound_entity::{
    Catalog, EntityId, EntitySource, ErrorKind, Grammar, Language, Request, TextGrammar,
};

use crate::{Error, Result};

/// A catalog as one [`Pipeline`](crate::Pipeline) indexed it. Keep it for further requests.
pub struct Index {
    pub(crate) source: Arc<dyn EntitySource>,
    pub(crate) contents: Box<dyn Any + Send + Sync>,
}

impl Index {
    pub(crate) fn get<T: 'static>(&self) -> Result<&T> {
        self.contents.downcast_ref().ok_or(Error::ForeignIndex)
    }
}

/// Is shown the text of the likeliest draft after each step, and may cancel the request.
pub type Watch<'a> = &'a (dyn Fn(&str) -> ControlFlow<()> + Sync);

/// A request, bound to an indexed catalog and its grammar.
#[derive(Clone, Copy)]
pub struct BoundRequest<'a> {
    /// What was asked, with the stored values that it mentions.
    pub request: &'a Request,
    /// The catalog's language.
    pub language: &'a dyn Language,
    /// That language, bound to the catalog.
    pub grammar: &'a dyn Grammar,
    /// Entities to use in place of those that the retriever [picks](crate::Retrieved::picks).
    pub picks: Option<&'a [EntityId]>,
    /// Follows the search.
    pub watch: Option<Watch<'a>>,
    /// Whether each candidate gets its [reasons](crate::Candidate::reasons).
    pub explains: bool,
    pub(crate) index: &'a Index,
    /// If the catalog is an excerpt of a larger one, each entity's id there.
    pub(crate) whole_ids: Option<&'a [EntityId]>,
}

impl<'a> BoundRequest<'a> {
    /// A request about an indexed catalog.
    pub fn new(
        request: &'a Request,
        index: &'a Index,
        language: &'a dyn Language,
        grammar: &'a dyn Grammar,
    ) -> Self {
        Self {
            request,
            language,
            grammar,
            picks: None,
            watch: None,
            explains: false,
            index,
            whole_ids: None,
        }
    }

    /// The entities that the code may name.
    pub fn catalog(&self) -> &'a Catalog {
        self.index.source.catalog()
    }

    /// The language's rules for text, or an error if it has none.
    pub fn rules(&self) -> Result<&'a dyn TextGrammar> {
        let message = "this model spells its code, and the language has no rules for text";
        let unsupported = || namebound_entity::Error::new(ErrorKind::Unsupported, message).into();
        self.grammar.text().ok_or_else(unsupported)
    }

    pub(crate) fn whole_id(&self, entity: EntityId) -> EntityId {
        self.whole_ids.map_or(entity, |ids| ids[entity])
    }
}
