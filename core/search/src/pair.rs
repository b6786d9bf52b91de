//! A retriever with its generator or writer, with the types that they share hidden.

use std::pin::Pin;
use std::sync::Arc;

use namebound_entity::EntitySource;

use crate::beam::Strategy;
use crate::{
    BoundRequest, EmbeddingCache, Form, GenerationConfig, Generator, Index, Outcome, Result,
    Retrieved, Retriever, Writer, beam, rounds,
};

type BoxFuture<'a, T> = Pin<Box<dyn Future<Output = Result<T>> + 'a>>;

pub(crate) trait Pair: Send + Sync {
    fn config(&self) -> GenerationConfig;
    fn embed_word(&self, word: &str) -> Result<Option<Vec<f32>>>;
    fn index<'a>(
        &'a self,
        source: Arc<dyn EntitySource>,
        cache: &'a EmbeddingCache,
    ) -> BoxFuture<'a, Index>;
    fn encode_all<'a>(&'a self, index: &'a Index) -> BoxFuture<'a, ()>;
    /// Retrieves for one batch, and searches.
    fn search<'a>(
        &'a self,
        batch: &'a [BoundRequest<'a>],
        strategy: Strategy,
    ) -> BoxFuture<'a, Vec<Result<Outcome>>>;
}

/// The half of a pair that writes, with the search that suits it.
pub(crate) trait Searcher<R: Retriever>: Send + Sync {
    fn config(&self) -> GenerationConfig;
    async fn search(
        &self,
        retriever: &R,
        batch: &[BoundRequest<'_>],
        strategy: Strategy,
    ) -> Result<Vec<Result<Outcome>>>;
}

/// A [`Generator`] under the beam search.
pub(crate) struct Beams<G>(pub G);

impl<R: Retriever, G: Generator<R::Rows>> Searcher<R> for Beams<G> {
    fn config(&self) -> GenerationConfig {
        self.0.config()
    }

    async fn search(
        &self,
        retriever: &R,
        batch: &[BoundRequest<'_>],
        strategy: Strategy,
    ) -> Result<Vec<Result<Outcome>>> {
        let retrieved = retrieve(retriever, batch).await?;
        let picks = retrieved.picks.clone();
        let session = self.0.start(batch, retrieved)?;
        beam::search(session, batch, &picks, self.0.config(), strategy).await
    }
}

/// A [`Writer`] under rounds of repair.
pub(crate) struct Rounds<W>(pub W);

impl<R: Retriever, W: Writer> Searcher<R> for Rounds<W> {
    fn config(&self) -> GenerationConfig {
        GenerationConfig {
            max_beam: 1,
            // Nothing here grows with a batch, and each would end by waiting for its slowest reply.
            max_batch: usize::MAX,
            max_pairs: usize::MAX,
            is_remote: true,
            reads_history: true,
            ..GenerationConfig::new(Form::Text)
        }
    }

    async fn search(
        &self,
        retriever: &R,
        batch: &[BoundRequest<'_>],
        _: Strategy,
    ) -> Result<Vec<Result<Outcome>>> {
        // Each retrieves for itself, so that one failure does not hold up the others.
        let searches = batch.iter().map(|bound| async move {
            let retrieved = retrieve(retriever, std::slice::from_ref(bound)).await?;
            rounds::search(&self.0, bound, &retrieved.picks[0]).await
        });
        Ok(rounds::in_flight(searches, self.0.config().concurrency).await)
    }
}

/// What the retriever finds, with the picks that a request brings in place of its own.
async fn retrieve<R: Retriever>(
    retriever: &R,
    batch: &[BoundRequest<'_>],
) -> Result<Retrieved<R::Rows>> {
    let indexed = batch.iter().map(|bound| Ok((bound, bound.index.get()?)));
    let mut retrieved = retriever.retrieve(&indexed.collect::<Result<Vec<_>>>()?).await?;
    retrieved.picks.resize(batch.len(), Vec::new());
    for (picks, bound) in retrieved.picks.iter_mut().zip(batch) {
        if let Some(given) = bound.picks {
            *picks = given.to_vec();
        }
        picks.retain(|&id| id < bound.catalog().entities.len());
    }
    Ok(retrieved)
}

pub(crate) struct Parts<R, S> {
    pub retriever: R,
    pub searcher: S,
}

impl<R: Retriever, S: Searcher<R>> Pair for Parts<R, S> {
    fn config(&self) -> GenerationConfig {
        self.searcher.config()
    }

    fn embed_word(&self, word: &str) -> Result<Option<Vec<f32>>> {
        self.retriever.embed_word(word)
    }

    fn index<'a>(
        &'a self,
        source: Arc<dyn EntitySource>,
        cache: &'a EmbeddingCache,
    ) -> BoxFuture<'a, Index> {
        Box::pin(async move {
            let contents = self.retriever.index(source.catalog(), cache).await?;
            Ok(Index::new(source, contents))
        })
    }

    fn encode_all<'a>(&'a self, index: &'a Index) -> BoxFuture<'a, ()> {
        Box::pin(async move { self.retriever.encode_all(index.get()?).await })
    }

    fn search<'a>(
        &'a self,
        batch: &'a [BoundRequest<'a>],
        strategy: Strategy,
    ) -> BoxFuture<'a, Vec<Result<Outcome>>> {
        Box::pin(self.searcher.search(&self.retriever, batch, strategy))
    }
}
