//! Feeding tokens of a dynamic vocabulary, in training and in a search.

use burn::tensor::Tensor;
use namebound_entity::Token;
use namebound_kernels::{indices, matrix};

use super::Vocabulary;
use crate::Result;
use crate::family::t5::Position;

/// The state of writing for one batch.
pub(crate) trait Decoder {
    /// Which column of the scores belongs to which token.
    fn vocabulary(&self) -> &Vocabulary;

    /// Feeds tokens and returns the scores of what follows each: `[inputs, vocabulary]`.
    ///
    /// Inputs are numbered as a search's steps are, and training feeds whole targets at once.
    fn feed(&mut self, inputs: &[DecoderInput]) -> Result<Tensor<2>>;
}

/// One token for a [`Decoder`], with keywords numbered as its generator numbers them.
pub(crate) struct DecoderInput {
    pub position: Position,
    pub token: Token,
}

impl DecoderInput {
    /// `after` has the input before this one and the token that followed. `None` starts a sequence.
    pub fn new(request: usize, after: Option<(usize, Token)>) -> Self {
        let position = Position { sequence: request, parent: after.map(|(parent, _)| parent) };
        Self { position, token: after.map_or(Token::End, |(_, token)| token) }
    }
}

/// The negative log-likelihood of each token of the targets, and of each one's end: `[steps, 1]`.
pub(crate) fn losses(decoder: &mut dyn Decoder, targets: &[&[Token]]) -> Result<Tensor<2>> {
    let vocabulary = decoder.vocabulary().clone();
    let mut steps = Vec::new();
    let mut wanted = Vec::new();
    let mut foreign = Vec::new();
    for (request, target) in targets.iter().enumerate() {
        let mut others = vec![-1e9; vocabulary.size()];
        vocabulary.rows(request).into_iter().for_each(|rows| others[rows].fill(0.0));
        let mut after = None;
        for &token in target.iter().chain([&Token::End]) {
            wanted.push(vocabulary.row(request, token)?);
            foreign.extend_from_slice(&others);
            steps.push(DecoderInput::new(request, after));
            after = Some((steps.len() - 1, token));
        }
    }
    let scores = decoder.feed(&steps)?;
    let shape = scores.dims();
    let device = scores.device().without_autodiff();
    let right = scores.clone().gather(1, indices(wanted, &device).reshape([shape[0], 1]));
    Ok(namebound_kernels::log_sum_exp(scores + matrix(foreign, shape, &device)) - right)
}

/// The logarithm of a softmax's denominator. It is NaN if a score is NaN or infinitely high.
pub(crate) fn log_sum_exp<'a>(scores: impl Iterator<Item = &'a f32> + Clone) -> f32 {
    let largest = scores.clone().fold(f32::MIN, |largest, &score| largest.max(score));
    largest + scores.map(|score| (score - largest).exp()).sum::<f32>().ln()
}
