//! T5 as a [`Generator`] that keeps its own vocabulary beside the entities.

use burn::tensor::Tensor;
use namebound_entity::{Request, Token};
use namebound_kernels::indices;

use crate::generator::no_such_token;
use crate::layers::Linear;
use crate::parameters::{Start, Supply};
use crate::t5::{Cache, EMBEDDING_SIZE, Position, Spelling, T5};
use crate::{Decoder, Dropout, Generator, Reading, Result, Retrieved, Segments, Step, Vocabulary};

/// Keeps a step of the optimiser from moving a score by more than a nat or so.
const OUTPUT_CHANGE_SIZE: f32 = 0.1;

/// A tuned T5 whose keywords are all of its pieces, and whose entities' rows extend its embeddings
/// and its output layer. It copies no words.
pub struct SpellingGenerator {
    t5: T5,
    spelling: Spelling,
    /// From the row that an entity is read by to the one that it is scored by.
    output_change: Linear,
    dropout: Dropout,
}

impl SpellingGenerator {
    pub(super) fn new(
        t5: T5,
        spelling: Spelling,
        supply: &mut Supply,
        dropout: Dropout,
    ) -> Result<Self> {
        let name = "generator.output_change";
        let width = t5.width();
        let output_change = Linear::starting(supply, name, width, width, Start::Constant(0.0))?;
        Ok(Self { t5, spelling, output_change, dropout })
    }

    /// Reads requests that no entity will join.
    pub(super) fn alone(&self, requests: &[&Request]) -> Result<Retrieved> {
        let reading = self.read(requests, None)?;
        let none = Segments::new(requests.iter().map(|_| 0));
        let words = reading.word_states();
        Ok(Retrieved::new(reading, none, words))
    }
}

impl Generator for SpellingGenerator {
    fn keywords(&self) -> &[String] {
        self.spelling.texts()
    }

    fn read(&self, requests: &[&Request], hints: Option<Tensor<2>>) -> Result<Reading> {
        self.t5.read(requests, hints, &self.dropout)
    }

    fn decoder(&self, retrieved: Retrieved) -> Result<Box<dyn Decoder + '_>> {
        let Retrieved { reading, entities, rows, .. } = retrieved;
        // Each request keeps only the word row of its end, which is never chosen.
        let ends = Segments::new(entities.iter().map(|_| 1));
        let rows = rows.narrow(0, 0, entities.total() + ends.total());
        let outputs = self.output_change.forward(rows.clone()) * OUTPUT_CHANGE_SIZE + rows.clone();
        Ok(Box::new(SpellingDecoder {
            t5: &self.t5,
            inputs: rows * EMBEDDING_SIZE,
            outputs: outputs * (EMBEDDING_SIZE / (self.t5.width() as f32).sqrt()),
            vocabulary: Vocabulary::new(self.keywords().len(), entities, ends),
            cache: self.t5.start(reading.states, reading.pieces),
        }))
    }
}

struct SpellingDecoder<'a> {
    t5: &'a T5,
    inputs: Tensor<2>,  // [entities + requests, width]
    outputs: Tensor<2>, // likewise
    vocabulary: Vocabulary,
    cache: Cache,
}

impl SpellingDecoder<'_> {
    fn embed(&self, steps: &[Step]) -> Result<Tensor<2>> {
        let mut pieces = Vec::new();
        let mut rows = Vec::new();
        for Step { request, after } in steps {
            let token = after.map_or(Token::End, |(_, token)| token);
            let row = self.vocabulary.row(*request, token).ok_or_else(|| no_such_token(token))?;
            let common = self.vocabulary.rows(*request)[0].end;
            rows.push(row.checked_sub(common).map_or(pieces.len(), |entity| steps.len() + entity));
            pieces.push(match token {
                Token::Keyword(keyword) => Spelling::piece(keyword),
                _ => self.t5.pieces.pad,
            });
        }
        let all = Tensor::cat(vec![self.t5.embed(&pieces), self.inputs.clone()], 0);
        Ok(all.select(0, indices(rows, self.t5.device())))
    }
}

impl Decoder for SpellingDecoder<'_> {
    fn vocabulary(&self) -> &Vocabulary {
        &self.vocabulary
    }

    fn feed(&mut self, steps: &[Step]) -> Result<Tensor<2>> {
        let positions = Vec::from_iter(steps.iter().map(Position::of));
        let states = self.t5.decode(self.embed(steps)?, &positions, &mut self.cache);
        // Without the padding, T5's pieces lie as the vocabulary does: the end, then the keywords.
        let pieces = self.t5.logits(states.clone()).narrow(1, 1, self.vocabulary.rows(0)[0].end);
        Ok(Tensor::cat(vec![pieces, states.matmul(self.outputs.clone().transpose())], 1))
    }
}
