//! The half of a model that reads the request and writes the code.

use burn::tensor::{IndexingUpdateOp, Tensor};
use namebound_entity::{ErrorKind, Request, Token};
use namebound_kernels::{indices, log_sum_exp, matrix};

use crate::{Error, Result, Retrieved, Segments, Vocabulary};

/// Reads requests, and scores tokens of a vocabulary that a [`Retriever`](crate::Retriever) extends.
pub trait Generator: Send + Sync {
    /// The keywords that it can write. Its [`Token::Keyword`]s index this list.
    fn keywords(&self) -> &[String];

    /// Reads requests alone: no entity enters the prompt.
    ///
    /// `hints`, laid out like [`Reading::words`], is added to the words' input embeddings.
    fn read(&self, requests: &[&Request], hints: Option<Tensor<2>>) -> Result<Reading>;

    /// Starts writing for a batch. The decoder holds the cache, so any number can run at once.
    fn decoder(&self, retrieved: Retrieved) -> Result<Box<dyn Decoder + '_>>;
}

/// The state of writing for one batch.
pub trait Decoder: Send {
    /// Which column of the scores belongs to which token.
    fn vocabulary(&self) -> &Vocabulary;

    /// Feeds steps and returns the scores of what follows each: `[steps, vocabulary]`.
    ///
    /// Steps are numbered from zero in the order in which they are fed, across calls. They form a
    /// tree, so a beam forks by naming a parent twice, and training feeds whole targets at once.
    fn feed(&mut self, steps: &[Step]) -> Result<Tensor<2>>;
}

/// One token fed to a [`Decoder`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    /// The request's position in the batch.
    pub request: usize,
    /// The step before this one, and the token that was chosen after it. `None` starts a sequence.
    pub after: Option<(usize, Token)>,
}

/// A generator's last-layer states of a batch of requests.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reading {
    /// `[pieces, width]`, one row for each of the tokenizer's pieces.
    pub states: Tensor<2>,
    /// Each request's pieces.
    pub pieces: Segments,
    /// Each request's words, and after them one more row for its end.
    pub words: Segments,
    /// The row of `words` that each piece belongs to. Every word has a piece.
    pub word_of_piece: Vec<usize>,
}

impl Reading {
    /// The states of pieces, with the words that they make up.
    pub fn new(
        states: Tensor<2>,
        pieces: Segments,
        words: Segments,
        word_of_piece: Vec<usize>,
    ) -> Self {
        Self { states, pieces, words, word_of_piece }
    }

    /// The layout of [`words`](Self::words) for a batch.
    pub fn word_rows(requests: &[&Request]) -> Segments {
        Segments::new(requests.iter().map(|request| request.len() + 1))
    }

    /// The mean state of each word's pieces: `[words, width]`.
    pub fn word_states(&self) -> Tensor<2> {
        mean_rows(self.states.clone(), &self.word_of_piece, self.words.total())
    }

    /// Adds a row for each word to the states of its pieces.
    pub fn add_to_words(mut self, rows: Tensor<2>) -> Self {
        let words = indices(self.word_of_piece.iter().copied(), &rows.device());
        self.states = self.states + rows.select(0, words);
        self
    }
}

/// The negative log-likelihood of each request's target and its end, summed: `[1, 1]`.
pub(crate) fn loss(decoder: &mut dyn Decoder, targets: &[&[Token]]) -> Result<Tensor<2>> {
    let vocabulary = decoder.vocabulary().clone();
    let mut steps = Vec::new();
    let mut wanted = Vec::new();
    let mut foreign = Vec::new();
    for (request, target) in targets.iter().enumerate() {
        let mut others = vec![-1e9; vocabulary.size()];
        vocabulary.rows(request).into_iter().for_each(|rows| others[rows].fill(0.0));
        let mut after = None;
        for &token in target.iter().chain([&Token::End]) {
            wanted.push(vocabulary.row(request, token).ok_or_else(|| no_such_token(token))?);
            foreign.extend_from_slice(&others);
            steps.push(Step { request, after });
            after = Some((steps.len() - 1, token));
        }
    }
    let scores = decoder.feed(&steps)?;
    let shape = scores.dims();
    let device = scores.device().without_autodiff();
    let right = scores.clone().gather(1, indices(wanted, &device).reshape([shape[0], 1]));
    Ok((log_sum_exp(scores + matrix(foreign, shape, &device)) - right).sum_dim(0))
}

pub(crate) fn no_such_token(token: Token) -> Error {
    let message = format!("{token:?} is not in the request's vocabulary");
    namebound_entity::Error::new(ErrorKind::Invalid, message).into()
}

/// The mean of the rows in each of `count` groups, none of them empty.
pub(crate) fn mean_rows(rows: Tensor<2>, group_of_row: &[usize], count: usize) -> Tensor<2> {
    let device = rows.device().without_autodiff();
    let mut sizes = vec![0.0; count];
    group_of_row.iter().for_each(|&group| sizes[group] += 1.0);
    let groups = indices(group_of_row.iter().copied(), &device);
    let sums = Tensor::zeros([count, rows.dims()[1]], &device);
    sums.select_assign(0, groups, rows, IndexingUpdateOp::Add) / matrix(sizes, [count, 1], &device)
}
