//! The half of a model that finds the entities for a request.

use namebound_entity::{Catalog, EntityId};

use crate::{BoundRequest, EmbeddingCache, Result};

/// Picks the entities for a request, and may make rows of a dynamic vocabulary for them.
#[expect(async_fn_in_trait, reason = "a search runs on one thread, so nothing need be Send")]
pub trait Retriever: Send + Sync + 'static {
    /// What it keeps of a catalog between requests.
    type Index: Send + Sync + 'static;
    /// The vectors that extend a generator's vocabulary, in a form that the two agree on. It is
    /// `()` for a retriever that only picks.
    type Rows;

    /// Does the work that no request changes. It may reuse and add to `cache`.
    ///
    /// For a generator of [tokens](crate::Form::Tokens), each [`Shortlist`](crate::Shortlist) of a
    /// large catalog comes here as a catalog of its own.
    async fn index(&self, catalog: &Catalog, cache: &EmbeddingCache) -> Result<Self::Index>;

    /// Finds the entities for a batch of requests, each with the index of its catalog.
    async fn retrieve(
        &self,
        batch: &[(&BoundRequest, &Self::Index)],
    ) -> Result<Retrieved<Self::Rows>>;

    /// Does now whatever [`index`](Self::index) left until an entity is first needed.
    async fn encode_all(&self, _index: &Self::Index) -> Result<()> {
        Ok(())
    }

    /// A word's vector for shortlisting, as [`Embed`](crate::Embed) describes it.
    fn embed_word(&self, _word: &str) -> Result<Option<Vec<f32>>> {
        Ok(None)
    }
}

/// What a retriever found for a batch.
#[derive(Clone, Debug)]
pub struct Retrieved<Rows = ()> {
    /// For each request, the entities that are worth describing in a prompt, best first.
    pub picks: Vec<Vec<EntityId>>,
    /// See [`Retriever::Rows`].
    pub rows: Rows,
}

impl Retrieved {
    /// Each request's entities, best first, with no rows.
    pub fn picks(picks: Vec<Vec<EntityId>>) -> Self {
        Self { picks, rows: () }
    }
}
