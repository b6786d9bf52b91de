//! A retriever with its generator, with the types that they share hidden.

use std::pin::Pin;
use std::sync::Arc;

use namebound_entity::EntitySource;

use crate::{
    BoundRequest, EmbeddingCache, GenerationConfig, Generator, Index, Outcome, Result, Retriever,
    beam,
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
    /// Retrieves for one batch, and searches with a beam of this width.
    fn search<'a>(
        &'a self,
        batch: &'a [BoundRequest<'a>],
        width: usize,
    ) -> BoxFuture<'a, Vec<Result<Outcome>>>;
}

pub(crate) struct Parts<R, G> {
    pub retriever: R,
    pub generator: G,
}

impl<R: Retriever, G: Generator<R::Rows>> Pair for Parts<R, G> {
    fn config(&self) -> GenerationConfig {
        self.generator.config()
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
            let contents = Box::new(self.retriever.index(source.catalog(), cache).await?);
            Ok(Index { source, contents })
        })
    }

    fn encode_all<'a>(&'a self, index: &'a Index) -> BoxFuture<'a, ()> {
        Box::pin(async move { self.retriever.encode_all(index.get()?).await })
    }

    fn search<'a>(
        &'a self,
        batch: &'a [BoundRequest<'a>],
        width: usize,
    ) -> BoxFuture<'a, Vec<Result<Outcome>>> {
        Box::pin(async move {
            let Self { retriever, generator } = self;
            let indexed = batch.iter().map(|bound| Ok((bound, bound.index.get()?)));
            let mut retrieved = retriever.retrieve(&indexed.collect::<Result<Vec<_>>>()?).await?;
            retrieved.picks.resize(batch.len(), Vec::new());
            for (picks, bound) in retrieved.picks.iter_mut().zip(batch) {
                if let Some(given) = bound.picks {
                    *picks = given.to_vec();
                }
                picks.retain(|&id| id < bound.catalog().entities.len());
            }
            let picks = retrieved.picks.clone();
            let session = generator.start(batch, retrieved)?;
            beam::search(session, batch, &picks, generator.config(), width).await
        })
    }
}
