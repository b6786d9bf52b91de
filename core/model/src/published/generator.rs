//! T5 as a [`Generator`] that keeps its own vocabulary beside the entities.

use burn::tensor::Tensor;
use namebound_entity::{Catalog, EntityId, Request, Token};
use namebound_kernels::indices;
use namebound_search::{BoundRequest, Form, GenerationConfig, Generator, Retrieved, Session};

use super::describe;
use super::session::SpellingSession;
use crate::family::t5::{EMBEDDING_SIZE, KvCache, Spelling, T5};
use crate::layers::{Init, Linear, VarBuilder};
use crate::vocabulary::{Decoder, DecoderInput, Vocabulary};
use crate::{Dropout, EntityRows, PublishedArchitecture, Result, Segments};

/// Keeps a step of the optimiser from moving a score by more than a nat or so.
const OUTPUT_CHANGE_SIZE: f32 = 0.1;

/// A tuned T5 whose keywords are all of its pieces, and whose entities' rows extend its embeddings
/// and its output layer. It copies no words.
pub struct SpellingGenerator {
    t5: T5,
    pub(super) spelling: Spelling,
    variant: PublishedArchitecture,
    /// From the row that an entity is read by to the one that it is scored by.
    output_change: Linear,
    dropout: Dropout,
}

impl SpellingGenerator {
    pub(super) fn new(
        t5: T5,
        spelling: Spelling,
        variant: PublishedArchitecture,
        vars: &mut VarBuilder,
        dropout: Dropout,
    ) -> Result<Self> {
        let name = "generator.output_change";
        let width = t5.width();
        let output_change = Linear::starting(vars, name, width, width, Init::Constant(0.0))?;
        Ok(Self { t5, spelling, variant, output_change, dropout })
    }

    /// The request, and then the start of each listed entity's description, in catalog order.
    pub(super) fn prompt(
        &self,
        request: &Request,
        catalog: &Catalog,
        listed: &[EntityId],
    ) -> Result<Request> {
        let mut text = request.text().to_owned();
        let is_listed = |id: &usize| self.variant.listed > 0 && listed.contains(id);
        for id in (0..catalog.entities.len()).filter(is_listed) {
            let mut pieces = 0;
            text += " |";
            for word in describe::for_prompt(catalog, id).split(' ') {
                if pieces < self.variant.description_pieces {
                    pieces += self.t5.pieces.of_text(word)?.len();
                    text.extend([" ", word]);
                }
            }
        }
        Ok(Request::new(text))
    }

    /// Reads prompts that no entity token will join.
    pub(super) fn alone(&self, prompts: &[Request]) -> Result<EntityRows> {
        let encoded = self.t5.read(&Vec::from_iter(prompts), None, &self.dropout)?;
        let entities = Segments::new(prompts.iter().map(|_| 0));
        Ok(EntityRows { rows: encoded.word_states(), encoded, entities, attention: Vec::new() })
    }

    pub(super) fn decoder(&self, rows: EntityRows) -> SpellingDecoder<'_> {
        let EntityRows { encoded, entities, rows, .. } = rows;
        // Each request keeps only the word row of its end, which is never chosen.
        let ends = Segments::new(entities.iter().map(|_| 1));
        let rows = rows.narrow(0, 0, entities.total() + ends.total());
        let outputs = self.output_change.forward(rows.clone()) * OUTPUT_CHANGE_SIZE + rows.clone();
        SpellingDecoder {
            t5: &self.t5,
            inputs: rows * EMBEDDING_SIZE,
            outputs: outputs * (EMBEDDING_SIZE / (self.t5.width() as f32).sqrt()),
            vocabulary: Vocabulary::new(self.spelling.texts().len(), entities, ends),
            cache: self.t5.start(encoded.states, encoded.pieces),
        }
    }
}

impl Generator<EntityRows> for SpellingGenerator {
    fn config(&self) -> GenerationConfig {
        let mut config = GenerationConfig::new(Form::Text);
        config.max_steps = 160;
        // The retriever holds the states of every description for every request of a batch.
        config.max_batch = 8;
        config.patience = Some(5.0);
        config
    }

    fn start<'a>(
        &'a self,
        batch: &'a [BoundRequest<'a>],
        retrieved: Retrieved<EntityRows>,
    ) -> namebound_search::Result<impl Session + 'a> {
        let decoder = self.decoder(retrieved.rows);
        Ok(SpellingSession { decoder, pieces: self.spelling.texts(), batch })
    }
}

/// The baselines, which have the picked entities in their prompt or none at all.
impl Generator for SpellingGenerator {
    fn config(&self) -> GenerationConfig {
        Generator::<EntityRows>::config(self)
    }

    fn start<'a>(
        &'a self,
        batch: &'a [BoundRequest<'a>],
        Retrieved { picks, .. }: Retrieved,
    ) -> namebound_search::Result<impl Session + 'a> {
        let prompts = batch
            .iter()
            .zip(&picks)
            .map(|(it, picks)| self.prompt(it.request, it.catalog(), picks));
        let rows = self.alone(&prompts.collect::<Result<Vec<_>>>()?)?;
        Generator::<EntityRows>::start(self, batch, Retrieved { picks, rows })
    }
}

pub(super) struct SpellingDecoder<'a> {
    t5: &'a T5,
    inputs: Tensor<2>,  // [entities + requests, width]
    outputs: Tensor<2>, // likewise
    vocabulary: Vocabulary,
    cache: KvCache,
}

impl SpellingDecoder<'_> {
    fn embed(&self, inputs: &[DecoderInput]) -> Result<Tensor<2>> {
        let mut pieces = Vec::new();
        let mut rows = Vec::new();
        for &DecoderInput { position, token } in inputs {
            let row = self.vocabulary.row(position.sequence, token)?;
            let common = self.vocabulary.rows(position.sequence)[0].end;
            rows.push(row.checked_sub(common).map_or(pieces.len(), |entity| inputs.len() + entity));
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

    fn feed(&mut self, inputs: &[DecoderInput]) -> Result<Tensor<2>> {
        let positions = Vec::from_iter(inputs.iter().map(|input| input.position));
        let states = self.t5.decode(self.embed(inputs)?, &positions, &mut self.cache);
        // Without the padding, T5's pieces lie as the vocabulary does: the end, then the keywords.
        let pieces = self.t5.logits(states.clone()).narrow(1, 1, self.vocabulary.rows(0)[0].end);
        Ok(Tensor::cat(vec![pieces, states.matmul(self.outputs.clone().transpose())], 1))
    }
}
