//! The half of a model that scores what may come next.

use namebound_entity::EntityId;

use crate::{AttentionWeights, BoundRequest, Choice, Draft, Error, Result, Retrieved};

/// Writes code from a request and what a [`Retriever`](crate::Retriever) with the same `Rows` found.
pub trait Generator<Rows = ()>: Send + Sync + 'static {
    /// What it writes, and how far a search may go with it.
    fn config(&self) -> GenerationConfig;

    /// Starts on a batch. The session holds any cache, so that many can run at once.
    fn start<'a>(
        &'a self,
        batch: &'a [BoundRequest<'a>],
        retrieved: Retrieved<Rows>,
    ) -> Result<impl Session + 'a>;
}

/// A generator's state while it writes for one batch.
#[expect(async_fn_in_trait, reason = "a search runs on one thread, so nothing need be Send")]
pub trait Session {
    /// For each step, the choices that may follow its draft. The search drops those that the
    /// language forbids, so a generator need only leave out the hopeless ones.
    ///
    /// The first call has one empty draft for each request, in order. Steps are numbered from zero
    /// across calls and form a tree: a beam is extended by being named as a parent, forks by being
    /// named twice, and is dropped by not being named.
    async fn score(&mut self, steps: &[Step]) -> Result<Vec<Vec<Scored>>>;

    /// The [pieces](Choice::Piece) that will probably follow a step's draft, such as the rest of a
    /// name. A [greedy](GenerationConfig::is_greedy) search scores them in the same call as that
    /// step, so a session that guesses must take steps whose parent is earlier in their own call.
    /// A right guess saves calls, and no guess changes the result.
    fn guess(&self, _step: &Step) -> Vec<u32> {
        Vec::new()
    }

    /// The few choices that a request's code can start with, if they are known. A beam search scores
    /// them in its first call, each after its request's empty draft, which saves one call.
    fn openings(&self, _request: usize) -> Vec<Choice> {
        Vec::new()
    }

    /// The text of some [pieces](Choice::Piece). It ends in U+FFFD if they stop inside a character.
    fn spell(&self, _pieces: &[u32]) -> Result<String> {
        Err(Error::Model("the generator chose a piece, and cannot spell it".into()))
    }

    /// The text that the model read for a request, with any chat markers. It is empty if there is
    /// no such text.
    fn prompt(&self, _request: usize) -> Result<String> {
        Ok(String::new())
    }

    /// The words that each entity of a request attended to, if the model has such a thing.
    async fn attention(&self, _request: usize) -> Result<Vec<(EntityId, AttentionWeights)>> {
        Ok(Vec::new())
    }
}

/// A draft that is to be continued.
#[derive(Clone, Copy, Debug)]
pub struct Step<'a> {
    /// The request's position in the batch.
    pub request: usize,
    /// The number of the step before this one, and what was chosen there. `None` for the first.
    pub after: Option<(usize, Choice)>,
    /// The code so far, with that choice.
    pub draft: &'a Draft,
}

/// A choice with its score.
#[derive(Clone, Copy, Debug)]
pub struct Scored {
    /// What would be written.
    pub choice: Choice,
    /// The natural logarithm of its probability after the draft.
    pub log_probability: f32,
    /// Counts in ranking drafts, but not in their probability. Minus infinity rules a choice out.
    pub bonus: f32,
}

impl Scored {
    /// A choice with no bonus.
    pub fn new(choice: Choice, log_probability: f32) -> Self {
        Self { choice, log_probability, bonus: 0.0 }
    }

    pub(crate) fn score(&self) -> f32 {
        self.log_probability + self.bonus
    }

    pub(crate) fn is_possible(&self) -> bool {
        self.score() > f32::NEG_INFINITY
    }
}

/// The form in which code is written, which decides the constraint that holds it to real names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// Keywords, entities and words of the request, under the language's mask.
    Tokens,
    /// Pieces of text and entities, under the language's rules for text.
    Text,
}

/// What a search must know of a generator.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct GenerationConfig {
    /// What it writes.
    pub form: Form,
    /// The widest beam that helps.
    pub max_beam: usize,
    /// The number of steps at which a draft is given up.
    pub max_steps: usize,
    /// The most requests in a batch, with a beam of the default width. A wider one gets fewer.
    pub max_batch: usize,
    /// The most pairs of an entity and a word in a batch, unless a single request has more.
    pub max_pairs: usize,
    /// Whether the search follows the generator's first choice alone, backs up where the language
    /// stops that, and writes other drafts only at a close call or if they are
    /// [wanted](BoundRequest::wants_alternatives). It suits a model whose every draft costs time.
    pub is_greedy: bool,
    /// Whether the model runs elsewhere, so that a search spends its time waiting.
    pub is_remote: bool,
    /// Whether the model can read what was said before a request. If not, a follow-up is answered
    /// alone, with a warning.
    pub reads_history: bool,
    /// For a baseline that is judged by what it would write unaided: how far the search goes below
    /// the log-probability of a draft that the language rejected. Such a search is never widened.
    pub patience: Option<f32>,
}

impl GenerationConfig {
    /// Up to 256 steps and 32 requests together, with any beam.
    pub fn new(form: Form) -> Self {
        Self {
            form,
            max_beam: usize::MAX,
            max_steps: 256,
            max_batch: 32,
            max_pairs: 1 << 18,
            is_greedy: false,
            is_remote: false,
            reads_history: false,
            patience: None,
        }
    }
}
