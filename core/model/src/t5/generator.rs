//! T5 as a [`Generator`] with a dynamic vocabulary on both its input and its output side.

use burn::tensor::Tensor;
use namebound_entity::{Keyword, Request, Token};
use namebound_kernels::{indices, matrix};

use super::{Cache, EMBEDDING_SIZE, Position, T5};
use crate::generator::no_such_token;
use crate::layers::{Linear, Projection};
use crate::parameters::{Start, Supply};
use crate::{Decoder, Dropout, Generator, Manifest, Reading, Result, Retrieved, Step, Vocabulary};

const KEYWORD_INPUTS: &str = "generator.keyword_inputs";
const KEYWORD_OUTPUTS: &str = "generator.keyword_outputs";

/// An adapted T5 that writes keywords, entities and request words, and nothing else.
pub struct T5Generator {
    t5: T5,
    keywords: Vec<String>,
    /// `[1 + keywords, T5's width]`. The first row starts a sequence.
    keyword_inputs: Tensor<2>,
    /// `[1 + keywords, row width]`. The first row ends a sequence.
    keyword_outputs: Tensor<2>,
    /// From a retrieved row to the embedding that later steps see.
    row_input: Linear,
    /// From a decoder state to the vector that rows are scored against.
    head: Projection,
    dropout: Dropout,
}

impl T5Generator {
    /// The parameters that have a first row of their own, and then one for each keyword.
    pub const KEYWORD_ROWS: [&str; 2] = [KEYWORD_INPUTS, KEYWORD_OUTPUTS];

    pub(crate) fn new(
        t5: T5,
        manifest: &Manifest,
        supply: &mut Supply,
        dropout: Dropout,
    ) -> Result<Self> {
        let keywords = manifest.labels.keywords.clone();
        let rows = 1 + keywords.len();
        let width = manifest.architecture.width;
        let outputs = Start::Normal { deviation: 0.3 };
        Ok(Self {
            keyword_inputs: supply.take(
                KEYWORD_INPUTS.into(),
                [rows, t5.width()],
                Start::Constant(0.0),
            )?,
            keyword_outputs: supply.take(KEYWORD_OUTPUTS.into(), [rows, width], outputs)?,
            row_input: Linear::new(supply, "generator.row_input", width, t5.width())?,
            head: Projection::new(supply, "generator.head", t5.width(), width)?,
            t5,
            keywords,
            dropout,
        })
    }

    /// Starts each keyword's input row from T5's embeddings of its gloss.
    pub(crate) fn start_from_glosses(
        t5: &T5,
        keywords: &[Keyword],
        supply: &mut Supply,
    ) -> Result<()> {
        let mut rows = t5.pieces.mean_embedding(&[t5.pieces.pad]);
        for keyword in keywords {
            rows.extend(t5.pieces.mean_embedding(&t5.pieces.of_text(&keyword.gloss)?));
        }
        let rows = matrix(rows, [1 + keywords.len(), t5.width()], t5.device());
        supply.parameters.insert(KEYWORD_INPUTS.into(), rows / EMBEDDING_SIZE);
        Ok(())
    }
}

impl Generator for T5Generator {
    fn keywords(&self) -> &[String] {
        &self.keywords
    }

    fn read(&self, requests: &[&Request], hints: Option<Tensor<2>>) -> Result<Reading> {
        self.t5.read(requests, hints, &self.dropout)
    }

    fn decoder(&self, retrieved: Retrieved) -> Result<Box<dyn Decoder + '_>> {
        let Retrieved { reading, entities, rows, .. } = retrieved;
        let inputs = vec![self.keyword_inputs.clone(), self.row_input.forward(rows.clone())];
        Ok(Box::new(T5Decoder {
            generator: self,
            inputs: Tensor::cat(inputs, 0),
            outputs: Tensor::cat(vec![self.keyword_outputs.clone(), rows], 0),
            vocabulary: Vocabulary::new(self.keywords.len(), entities, reading.words),
            cache: self.t5.start(reading.states, reading.pieces),
        }))
    }
}

struct T5Decoder<'a> {
    generator: &'a T5Generator,
    inputs: Tensor<2>,  // [vocabulary, T5's width]
    outputs: Tensor<2>, // [vocabulary, row width]
    vocabulary: Vocabulary,
    cache: Cache,
}

impl T5Decoder<'_> {
    fn input_row(&self, step: &Step) -> Result<usize> {
        let token = step.after.map_or(Token::End, |(_, token)| token);
        self.vocabulary.row(step.request, token).ok_or_else(|| no_such_token(token))
    }
}

impl Decoder for T5Decoder<'_> {
    fn vocabulary(&self) -> &Vocabulary {
        &self.vocabulary
    }

    fn feed(&mut self, steps: &[Step]) -> Result<Tensor<2>> {
        let t5 = &self.generator.t5;
        let rows = steps.iter().map(|step| self.input_row(step)).collect::<Result<Vec<_>>>()?;
        let embedded = self.inputs.clone().select(0, indices(rows, t5.device())) * EMBEDDING_SIZE;
        let positions = Vec::from_iter(steps.iter().map(Position::of));
        let states = self.generator.head.forward(t5.decode(embedded, &positions, &mut self.cache));
        let sharpness = 2.0 / (self.outputs.dims()[1] as f32).sqrt();
        Ok((states * sharpness).matmul(self.outputs.clone().transpose()))
    }
}
