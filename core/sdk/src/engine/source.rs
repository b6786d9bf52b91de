//! An opened source, with what was worked out about it.

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use namebound_entity::{Catalog, EntitySource, Grammar, Language, Request};
use namebound_model::{Index, Job};

use super::kept::{Kept, Place};
use super::models::Writer;
use crate::{Limits, Result, relevance, request};

/// An opened database, manual or project. Keep it: its index is built once, on first use.
pub struct Source {
    entities: Arc<dyn EntitySource>,
    place: Option<Place>,
    bound: Mutex<Option<Bound>>,
    prepared: Mutex<Option<Arc<Prepared>>>,
}

type Bound = (Arc<dyn Language>, Arc<dyn Grammar>);

/// A catalog as one model and its language see it.
pub(super) struct Prepared {
    writer: Arc<Writer>,
    grammar: Arc<dyn Grammar>,
    pub index: Index,
    pub kept: Kept,
}

impl Source {
    pub(super) fn new(
        entities: Box<dyn EntitySource>,
        cache: Option<&Path>,
        location: &str,
    ) -> Self {
        let place = cache.map(|folder| Place::new(folder, location, entities.catalog()));
        Self {
            entities: entities.into(),
            place,
            bound: Mutex::new(None),
            prepared: Mutex::new(None),
        }
    }

    /// The entities that were read, with warnings about what was not.
    pub fn catalog(&self) -> &Catalog {
        self.entities.catalog()
    }

    /// Those of the catalog's warnings that concern a request: all but the ones about a file or a
    /// name that it shares no word with. An answer has them too, but a failure has none.
    pub fn warnings_about(&self, request: &str) -> Vec<String> {
        relevance::warnings(self.catalog(), [request])
    }

    pub(super) fn request(&self, text: &str, limits: &Limits, as_text: bool) -> Result<Request> {
        request::read(&*self.entities, text, limits, as_text)
    }

    pub(super) fn check_size(&self, limits: &Limits, as_text: bool) -> Result<()> {
        request::check_size(self.catalog(), limits, as_text)
    }

    /// The catalog's grammar in `language`, which is bound once.
    pub(super) fn grammar(&self, language: &Arc<dyn Language>) -> Result<Arc<dyn Grammar>> {
        let slot = || self.bound.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, grammar)) = slot().clone().filter(|(own, _)| Arc::ptr_eq(own, language)) {
            return Ok(grammar);
        }
        let grammar: Arc<dyn Grammar> = language.bind(self.catalog())?.into();
        *slot() = Some((Arc::clone(language), Arc::clone(&grammar)));
        Ok(grammar)
    }

    /// The index for `writer`. One that another engine's model made is replaced.
    pub(super) fn prepare(&self, writer: &Arc<Writer>) -> Result<Arc<Prepared>> {
        // Not held while indexing: a waiting pool thread takes other work, which may come here.
        let slot = || self.prepared.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = slot().clone().filter(|known| Arc::ptr_eq(&known.writer, writer)) {
            return Ok(known);
        }
        let kept = self.place.as_ref().zip(writer.identity.as_ref());
        let kept = kept.map(|(place, identity)| Kept::load(place, identity)).unwrap_or_default();
        let (grammar, index) = writer.run(|| {
            let bind = || self.grammar(&writer.language);
            let (grammar, index) =
                rayon::join(bind, || writer.model.index_source(&self.entities, &kept.encodings));
            kept.save();
            Ok((grammar, index))
        })?;
        let grammar = grammar?;
        let index = index?;
        let prepared = Arc::new(Prepared { writer: Arc::clone(writer), grammar, index, kept });
        *slot() = Some(Arc::clone(&prepared));
        Ok(prepared)
    }
}

impl Prepared {
    pub fn job<'a>(&'a self, request: &'a Request) -> Job<'a> {
        Job::new(request, &self.index, &*self.writer.language, &*self.grammar)
    }
}

impl std::fmt::Debug for Source {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Catalog { language, entities, .. } = self.catalog();
        write!(formatter, "Source({} {language} entities)", entities.len())
    }
}
