//! Encoding a batch of requests word by word.

use burn::tensor::Tensor;
use namebound_entity::Request;
use namebound_kernels::indices;

use super::{EMBEDDING_SIZE, T5};
use crate::tensor::mean_rows;
use crate::{Dropout, Result, Segments};

/// The encoder's last-layer states of a batch of requests.
#[derive(Clone, Debug)]
pub(crate) struct EncoderOutput {
    /// `[pieces, width]`, one row for each of the tokenizer's pieces.
    pub states: Tensor<2>,
    /// Each request's pieces.
    pub pieces: Segments,
    /// Each request's words, and after them one more row for its end.
    pub words: Segments,
    /// The row of `words` that each piece belongs to. Every word has a piece.
    pub word_of_piece: Vec<usize>,
}

impl EncoderOutput {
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

impl T5 {
    /// Reads requests. `hints`, laid out like [`EncoderOutput::words`], joins the words' embeddings.
    pub(crate) fn read(
        &self,
        requests: &[&Request],
        hints: Option<Tensor<2>>,
        dropout: &Dropout,
    ) -> Result<EncoderOutput> {
        let words = EncoderOutput::word_rows(requests);
        let mut ids = Vec::new();
        let mut word_of_piece = Vec::new();
        let mut lengths = Vec::new();
        for (request, rows) in requests.iter().zip(words.iter()) {
            let mut pieces = self.pieces.of_words(request)?;
            pieces.push(vec![self.pieces.end]);
            lengths.push(pieces.iter().map(Vec::len).sum());
            for (row, pieces) in rows.zip(pieces) {
                word_of_piece.extend(pieces.iter().map(|_| row));
                ids.extend(pieces);
            }
        }
        let pieces = Segments::new(lengths);
        let embedded = dropout.columns(self.embed(&ids), &pieces, 0.1);
        let mut encoded = EncoderOutput { states: embedded, pieces, words, word_of_piece };
        if let Some(hints) = hints {
            encoded = encoded.add_to_words(hints * EMBEDDING_SIZE);
        }
        encoded.states = self.encode(encoded.states, &encoded.pieces);
        Ok(encoded)
    }
}
