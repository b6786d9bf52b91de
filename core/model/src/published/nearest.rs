//! The baseline's retrieval: the entities whose max-pooled BERT states are nearest the request's.

use std::sync::Arc;

use burn::tensor::Tensor;
use namebound_entity::{Catalog, EntityId, Request};
use namebound_kernels::top;
use namebound_search::{BoundRequest, EmbeddingCache, Retrieved, Retriever};

use super::describe;
use super::retriever::max_rows;
use crate::family::bert::Bert;
use crate::{HostMatrix, Result};

/// The encoder reads this much of a description or a request.
const MAX_PIECES: usize = 64;

/// Picks the entities for a baseline's prompt. With no encoder it picks none.
pub struct NearestRetriever {
    pub(super) encoder: Option<Arc<Bert>>,
    pub(super) count: usize,
}

impl NearestRetriever {
    /// The nearest entities, best first.
    pub(super) async fn nearest(
        &self,
        request: &Request,
        index: &Option<Tensor<2>>,
    ) -> Result<Vec<EntityId>> {
        let (Some(bert), Some(entities)) = (&self.encoder, index) else { return Ok(Vec::new()) };
        let asked = directions(bert, [request.text().into()])?;
        let cosines = HostMatrix::read(asked.matmul(entities.clone().transpose())).await?;
        Ok(top(&cosines.data, self.count, f32::NEG_INFINITY).into_iter().map(|it| it.0).collect())
    }

    pub(super) fn embed(&self, catalog: &Catalog) -> Result<Option<Tensor<2>>> {
        describe::check(catalog)?;
        let texts = (0..catalog.entities.len()).map(|id| describe::in_words(catalog, id));
        self.encoder.as_ref().map(|bert| directions(bert, texts)).transpose()
    }
}

impl Retriever for NearestRetriever {
    /// A unit vector for each entity.
    type Index = Option<Tensor<2>>;
    type Rows = ();

    async fn index(
        &self,
        catalog: &Catalog,
        _: &EmbeddingCache,
    ) -> namebound_search::Result<Self::Index> {
        Ok(self.embed(catalog)?)
    }

    async fn retrieve(
        &self,
        batch: &[(&BoundRequest<'_>, &Self::Index)],
    ) -> namebound_search::Result<Retrieved> {
        let mut picks = Vec::new();
        for (bound, index) in batch {
            picks.push(self.nearest(bound.request, index).await?);
        }
        Ok(Retrieved::picks(picks))
    }
}

fn directions(bert: &Bert, texts: impl IntoIterator<Item = String>) -> Result<Tensor<2>> {
    let start = |text: String| Ok(bert.tokenize(&text)?.into_iter().take(MAX_PIECES).collect());
    let (states, rows) = bert.encode(&texts.into_iter().map(start).collect::<Result<Vec<_>>>()?);
    let pooled = max_rows(states, &rows);
    Ok(pooled.clone() / pooled.square().sum_dim(1).sqrt())
}
