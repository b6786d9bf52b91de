//! T5 as a [`Generator`] with a dynamic vocabulary on both its input and its output side.

use burn::tensor::Tensor;
use namebound_entity::Keyword;
use namebound_kernels::{indices, matrix};
use namebound_search::{BoundRequest, Form, GenerationConfig, Generator, Retrieved, Session};

use super::session::T5Session;
use crate::family::t5::{EMBEDDING_SIZE, KvCache, T5};
use crate::layers::{Init, Linear, Projection, VarBuilder};
use crate::vocabulary::{Decoder, DecoderInput, Vocabulary};
use crate::{EntityRows, Manifest, Result};

/// A draft is given up after 96 tokens and its end.
const MAX_STEPS: usize = 97;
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
    reads_history: bool,
}

impl T5Generator {
    /// The parameters that have a first row of their own, and then one for each keyword.
    pub const KEYWORD_ROWS: [&str; 2] = [KEYWORD_INPUTS, KEYWORD_OUTPUTS];

    pub(crate) fn new(t5: T5, manifest: &Manifest, vars: &mut VarBuilder) -> Result<Self> {
        let keywords = manifest.labels.keywords.clone();
        let rows = 1 + keywords.len();
        let width = manifest.architecture.width;
        let outputs = Init::Normal { deviation: 0.3 };
        Ok(Self {
            keyword_inputs: vars.take(
                KEYWORD_INPUTS.into(),
                [rows, t5.width()],
                Init::Constant(0.0),
            )?,
            keyword_outputs: vars.take(KEYWORD_OUTPUTS.into(), [rows, width], outputs)?,
            row_input: Linear::new(vars, "generator.row_input", width, t5.width())?,
            head: Projection::new(vars, "generator.head", t5.width(), width)?,
            t5,
            keywords,
            reads_history: manifest.architecture.history,
        })
    }

    /// Starts each keyword's input row from T5's embeddings of its gloss.
    pub(crate) fn start_from_glosses(
        t5: &T5,
        keywords: &[Keyword],
        vars: &mut VarBuilder,
    ) -> Result<()> {
        let mut rows = t5.pieces.mean_embedding(&[t5.pieces.pad]);
        for keyword in keywords {
            rows.extend(t5.pieces.mean_embedding(&t5.pieces.of_text(&keyword.gloss)?));
        }
        let rows = matrix(rows, [1 + keywords.len(), t5.width()], t5.device());
        vars.parameters.insert(KEYWORD_INPUTS.into(), rows / EMBEDDING_SIZE);
        Ok(())
    }

    pub(super) fn decoder(&self, rows: EntityRows) -> T5Decoder<'_> {
        let EntityRows { encoded, entities, rows, .. } = rows;
        let inputs = vec![self.keyword_inputs.clone(), self.row_input.forward(rows.clone())];
        T5Decoder {
            generator: self,
            inputs: Tensor::cat(inputs, 0),
            outputs: Tensor::cat(vec![self.keyword_outputs.clone(), rows], 0),
            vocabulary: Vocabulary::new(self.keywords.len(), entities, encoded.words),
            cache: self.t5.start(encoded.states, encoded.pieces),
        }
    }
}

impl Generator<EntityRows> for T5Generator {
    fn config(&self) -> GenerationConfig {
        let mut config = GenerationConfig::new(Form::Tokens);
        config.max_steps = MAX_STEPS;
        config.reads_history = self.reads_history;
        config
    }

    fn start<'a>(
        &'a self,
        batch: &'a [BoundRequest<'a>],
        retrieved: Retrieved<EntityRows>,
    ) -> namebound_search::Result<impl Session + 'a> {
        let attention = retrieved.rows.attention.clone();
        Ok(T5Session::new(self.decoder(retrieved.rows), &self.keywords, batch, attention))
    }
}

pub(super) struct T5Decoder<'a> {
    generator: &'a T5Generator,
    inputs: Tensor<2>,  // [vocabulary, T5's width]
    outputs: Tensor<2>, // [vocabulary, row width]
    vocabulary: Vocabulary,
    cache: KvCache,
}

impl Decoder for T5Decoder<'_> {
    fn vocabulary(&self) -> &Vocabulary {
        &self.vocabulary
    }

    fn feed(&mut self, inputs: &[DecoderInput]) -> Result<Tensor<2>> {
        let t5 = &self.generator.t5;
        let rows = inputs.iter().map(|it| self.vocabulary.row(it.position.sequence, it.token));
        let rows = rows.collect::<Result<Vec<_>>>()?;
        let embedded = self.inputs.clone().select(0, indices(rows, t5.device())) * EMBEDDING_SIZE;
        let positions = Vec::from_iter(inputs.iter().map(|input| input.position));
        let states = self.generator.head.forward(t5.decode(embedded, &positions, &mut self.cache));
        let sharpness = 2.0 / (self.outputs.dims()[1] as f32).sqrt();
        Ok((states * sharpness).matmul(self.outputs.clone().transpose()))
    }
}
