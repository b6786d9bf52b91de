//! Any retriever with any generator, behind one type.

use std::any::Any;

use burn::tensor::Device;
use namebound_entity::{Catalog, Grammar, Language, Request};

use crate::t5::T5;
use crate::{
    Checkpoint, Error, Generator, Network, Outcome, Pack, Result, Retrieved, Retriever, Search,
    search,
};

/// How much wider the search is tried again when the language rejects all that it found.
const RETRY_WIDENING: usize = 5;

/// A [`Retriever`] and a [`Generator`]. It keeps no state between calls, so threads can share it.
pub struct Model {
    retriever: Box<dyn AnyRetriever>,
    generator: Box<dyn Generator>,
}

/// A catalog as one [`Model`] indexed it. Keep it for further requests.
pub struct Index(Box<dyn Any + Send + Sync>);

/// One request to answer.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Job<'a> {
    /// What was asked, with the stored values that it mentions.
    pub request: &'a Request,
    /// The indexed catalog.
    pub index: &'a Index,
    /// The catalog's language.
    pub language: &'a dyn Language,
    /// That language, bound to the catalog.
    pub grammar: &'a dyn Grammar,
}

impl<'a> Job<'a> {
    /// A request about an indexed catalog.
    pub fn new(
        request: &'a Request,
        index: &'a Index,
        language: &'a dyn Language,
        grammar: &'a dyn Grammar,
    ) -> Self {
        Self { request, index, language, grammar }
    }
}

impl Model {
    /// Pairs a retriever with a generator that understands its rows.
    pub fn new(retriever: impl Retriever + 'static, generator: impl Generator + 'static) -> Self {
        Self { retriever: Box::new(retriever), generator: Box::new(generator) }
    }

    /// Loads a pack over its base model, on the CPU.
    pub fn load(pack: &Pack, checkpoint: &Checkpoint) -> Result<Self> {
        Ok(Network::from_pack(&T5::load(checkpoint, &Device::flex())?, pack)?.into())
    }

    /// Prepares a catalog for any number of requests.
    pub fn index(&self, catalog: &Catalog) -> Result<Index> {
        self.retriever.index(catalog)
    }

    /// Answers jobs in one batched beam search, in order.
    ///
    /// The outer error is the whole batch's. A job that fails alone has its own.
    pub async fn generate(
        &self,
        jobs: &[Job<'_>],
        search: &Search,
    ) -> Result<Vec<Result<Outcome>>> {
        let mut outcomes = self.search(jobs, search).await?;
        let wider = Search { beam: search.beam.max(1) * RETRY_WIDENING, ..*search };
        for (job, outcome) in jobs.iter().zip(&mut outcomes) {
            if matches!(outcome, Err(Error::NoCandidate(_))) {
                *outcome = self.search(&[*job], &wider).await?.remove(0);
            }
        }
        Ok(outcomes)
    }

    async fn search(&self, jobs: &[Job<'_>], search: &Search) -> Result<Vec<Result<Outcome>>> {
        if jobs.is_empty() {
            return Ok(Vec::new());
        }
        let retrieved = self.retriever.retrieve(jobs, &*self.generator)?;
        let mut decoder = self.generator.decoder(retrieved)?;
        search::run(&mut *decoder, self.generator.keywords(), jobs, search).await
    }
}

impl From<Network> for Model {
    fn from(network: Network) -> Self {
        Self::new(network.retriever, network.generator)
    }
}

/// A [`Retriever`] with its index type hidden.
trait AnyRetriever: Send + Sync {
    fn index(&self, catalog: &Catalog) -> Result<Index>;
    fn retrieve(&self, jobs: &[Job], generator: &dyn Generator) -> Result<Retrieved>;
}

impl<R: Retriever> AnyRetriever for R {
    fn index(&self, catalog: &Catalog) -> Result<Index> {
        Ok(Index(Box::new(Retriever::index(self, catalog)?)))
    }

    fn retrieve(&self, jobs: &[Job], generator: &dyn Generator) -> Result<Retrieved> {
        let batch = jobs.iter().map(|job| Some((job.request, job.index.0.downcast_ref()?)));
        let batch: Vec<_> = batch.collect::<Option<_>>().ok_or(Error::ForeignIndex)?;
        Retriever::retrieve(self, &batch, generator)
    }
}
