//! Any retriever with any generator, behind one type.

mod large;

use std::any::Any;
use std::ops::ControlFlow;
use std::sync::Arc;

use namebound_entity::{Catalog, EntityId, EntitySource, Grammar, Language, Request};

use self::large::Large;
use crate::published::PublishedNetwork;
use crate::{
    Calibration, Encodings, Error, Generator, Network, Outcome, Result, Retrieved, Retriever,
    Search, Shelf, Shortlist, Shortlister, TextNetwork, excerpt, search,
};

/// How much wider the search is tried again when the language rejects all that it found.
const RETRY_WIDENING: usize = 5;
/// [`Model::encode_all`] indexes this many entities at a time, which bounds its memory.
const ENCODED_TOGETHER: usize = 1024;

/// Something that writes code. It keeps no state between calls, so threads can share it.
pub struct Model {
    kind: Kind,
    calibration: Option<Calibration>,
}

enum Kind {
    /// Chooses among keywords, entities and request words.
    Tokens(Box<dyn AnyRetriever>, Box<dyn Generator>),
    Text(Box<TextNetwork>),
    Published(Box<PublishedNetwork>),
}

/// A catalog as one [`Model`] indexed it. Keep it for further requests.
pub struct Index(Box<dyn Any + Send + Sync>);

impl Index {
    pub(crate) fn get<T: 'static>(&self) -> Result<&T> {
        self.0.downcast_ref().ok_or(Error::ForeignIndex)
    }
}

/// Is shown the likeliest draft after each step, and may stop the search.
pub type Watch<'a> = &'a (dyn Fn(&str) -> ControlFlow<()> + Sync);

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
    /// The entities for the prompt of a model that lists some, in place of the nearest.
    pub listed: Option<&'a [EntityId]>,
    /// Follows a model that writes text. Stopping it fails the whole batch.
    pub watch: Option<Watch<'a>>,
    /// Whether each candidate gets its [reasons](crate::Candidate::reasons).
    pub explains: bool,
}

impl<'a> Job<'a> {
    /// A request about an indexed catalog.
    pub fn new(
        request: &'a Request,
        index: &'a Index,
        language: &'a dyn Language,
        grammar: &'a dyn Grammar,
    ) -> Self {
        Self { request, index, language, grammar, listed: None, watch: None, explains: false }
    }
}

impl Model {
    /// Pairs a retriever with a generator that understands its rows.
    pub fn new(retriever: impl Retriever + 'static, generator: impl Generator + 'static) -> Self {
        Self { kind: Kind::Tokens(Box::new(retriever), Box::new(generator)), calibration: None }
    }

    pub(crate) fn calibrated(self, calibration: Option<Calibration>) -> Self {
        Self { calibration, ..self }
    }

    /// Whether it is a decoder-only model, which spells its code.
    pub fn writes_text(&self) -> bool {
        matches!(self.kind, Kind::Text(_))
    }

    /// Whether its confidence was fitted to held-out examples.
    pub fn is_calibrated(&self) -> bool {
        self.calibration.is_some()
    }

    /// Prepares a catalog for any number of requests.
    pub fn index(&self, catalog: &Catalog) -> Result<Index> {
        self.index_with(catalog, || Arc::new(catalog.clone()), &Encodings::default())
    }

    /// As [`index`](Self::index), without a copy of a large catalog, and reusing and adding to
    /// `encodings`, which must be this model's.
    pub fn index_source(
        &self,
        source: &Arc<dyn EntitySource>,
        encodings: &Encodings,
    ) -> Result<Index> {
        self.index_with(source.catalog(), || Arc::clone(source), encodings)
    }

    fn index_with(
        &self,
        catalog: &Catalog,
        keep: impl FnOnce() -> Arc<dyn EntitySource>,
        encodings: &Encodings,
    ) -> Result<Index> {
        match &self.kind {
            Kind::Tokens(retriever, _) if catalog.entities.len() > Shortlist::THRESHOLD => {
                let shortlister = Shortlister::new(catalog, &|word| retriever.direction(word))?;
                Ok(Index(Box::new(Large {
                    source: keep(),
                    shortlister,
                    encodings: encodings.clone(),
                })))
            }
            Kind::Tokens(retriever, _) => retriever.index(catalog, encodings),
            Kind::Text(network) => Ok(Index(Box::new(network.index(catalog)?.sharing(encodings)))),
            Kind::Published(network) => Ok(Index(Box::new(network.index(catalog)?))),
        }
    }

    /// Encodes every entity now. Otherwise that waits until a request first shortlists it.
    pub async fn encode_all(&self, index: &Index) -> Result<()> {
        match (&self.kind, index.get::<Large>()) {
            (Kind::Text(network), _) => index.get::<Shelf>()?.encode_all(network).await,
            (Kind::Tokens(retriever, _), Ok(Large { source, encodings, .. })) => {
                let ids = Vec::from_iter(0..source.catalog().entities.len());
                for some in ids.chunks(ENCODED_TOGETHER) {
                    retriever.index(&excerpt::catalog(source.catalog(), some), encodings)?;
                    encodings.settle().await?;
                }
                Ok(())
            }
            (Kind::Tokens(..), Err(_)) | (Kind::Published(_), _) => Ok(()),
        }
    }

    /// Answers jobs in batched beam searches, in order.
    ///
    /// The outer error fails the whole batch. With a model that spells its code, one job can cause it.
    pub async fn generate(
        &self,
        jobs: &[Job<'_>],
        search: &Search,
    ) -> Result<Vec<Result<Outcome>>> {
        let is_large = |job: &Job| job.index.get::<Large>().is_ok();
        let (large, small): (Vec<Job>, Vec<Job>) = jobs.iter().copied().partition(is_large);
        let mut small = self.answer(&small, search).await?;
        small.iter_mut().flatten().for_each(Outcome::explain);
        let mut small = small.into_iter();
        let mut large = self.answer_shortlisted(&large, search).await?.into_iter();
        Ok(jobs
            .iter()
            .filter_map(|job| if is_large(job) { large.next() } else { small.next() })
            .collect())
    }

    async fn answer(&self, jobs: &[Job<'_>], search: &Search) -> Result<Vec<Result<Outcome>>> {
        let search = &match &self.kind {
            Kind::Tokens(..) | Kind::Published(_) => *search,
            Kind::Text(network) => Search { beam: search.beam.min(network.max_beam()), ..*search },
        };
        let mut outcomes = self.search(jobs, search).await?;
        let wider = Search { beam: search.beam.max(1) * RETRY_WIDENING, ..*search };
        for (job, outcome) in jobs.iter().zip(&mut outcomes) {
            if matches!(outcome, Err(Error::NoCandidate(_))) {
                *outcome = self.search(&[*job], &wider).await?.remove(0);
            }
            if let (Some(calibration), Ok(outcome)) = (&self.calibration, outcome) {
                calibration.apply(&mut outcome.candidates);
            }
        }
        Ok(outcomes)
    }

    async fn search(&self, jobs: &[Job<'_>], search: &Search) -> Result<Vec<Result<Outcome>>> {
        if jobs.is_empty() {
            return Ok(Vec::new());
        }
        match &self.kind {
            Kind::Tokens(retriever, generator) => {
                let retrieved = retriever.retrieve(jobs, &**generator)?;
                let attention = retrieved.attention(jobs).await?;
                let mut decoder = generator.decoder(retrieved)?;
                let mut outcomes =
                    search::run(&mut *decoder, generator.keywords(), jobs, search).await?;
                for (outcome, attention) in outcomes.iter_mut().zip(attention) {
                    if let Ok(outcome) = outcome {
                        outcome.attention = attention;
                    }
                }
                Ok(outcomes)
            }
            Kind::Text(network) => network.search(jobs, search).await,
            Kind::Published(network) => network.search(jobs, search).await,
        }
    }
}

impl From<TextNetwork> for Model {
    fn from(network: TextNetwork) -> Self {
        Self { kind: Kind::Text(Box::new(network)), calibration: None }
    }
}

impl From<PublishedNetwork> for Model {
    fn from(network: PublishedNetwork) -> Self {
        Self { kind: Kind::Published(Box::new(network)), calibration: None }
    }
}

impl From<Network> for Model {
    fn from(network: Network) -> Self {
        Self::new(network.retriever, network.generator)
    }
}

/// A [`Retriever`] with its index type hidden.
trait AnyRetriever: Send + Sync {
    fn index(&self, catalog: &Catalog, encodings: &Encodings) -> Result<Index>;
    fn direction(&self, word: &str) -> Result<Option<Vec<f32>>>;
    fn retrieve(&self, jobs: &[Job], generator: &dyn Generator) -> Result<Retrieved>;
}

impl<R: Retriever> AnyRetriever for R {
    fn index(&self, catalog: &Catalog, encodings: &Encodings) -> Result<Index> {
        Ok(Index(Box::new(self.index_with(catalog, encodings)?)))
    }

    fn direction(&self, word: &str) -> Result<Option<Vec<f32>>> {
        Retriever::direction(self, word)
    }

    fn retrieve(&self, jobs: &[Job], generator: &dyn Generator) -> Result<Retrieved> {
        let batch = jobs.iter().map(|job| Ok((job.request, job.index.get()?)));
        let batch: Vec<_> = batch.collect::<Result<_>>()?;
        Retriever::retrieve(self, &batch, generator)
    }
}
