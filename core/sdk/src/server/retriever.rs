//! Chooses the entities for a server's prompt, which has more room than a local model's.

use namebound_entity::Catalog;
use namebound_model::RankingRetriever;
use namebound_search::{BoundRequest, EmbeddingCache, Result, Retrieved, Retriever};

/// A catalog of up to this many entities is listed whole, as far as a request can reach it.
const WHOLE: usize = 200;
/// A larger one gets this many, which leaves room for repairs in a context of 4,096 tokens.
const BEST: usize = 64;

pub(super) struct PromptRetriever;

impl Retriever for PromptRetriever {
    type Index = <RankingRetriever as Retriever>::Index;
    type Rows = ();

    async fn index(&self, catalog: &Catalog, cache: &EmbeddingCache) -> Result<Self::Index> {
        ranking(catalog).index(catalog, cache).await
    }

    async fn retrieve(&self, batch: &[(&BoundRequest<'_>, &Self::Index)]) -> Result<Retrieved> {
        let mut picks = Vec::new();
        for &(bound, index) in batch {
            picks.extend(ranking(bound.catalog()).retrieve(&[(bound, index)]).await?.picks);
        }
        Ok(Retrieved::picks(picks))
    }
}

fn ranking(catalog: &Catalog) -> RankingRetriever {
    RankingRetriever::new(if catalog.entities.len() <= WHOLE { WHOLE } else { BEST })
}
