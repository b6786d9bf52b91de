//! One round of exchange between entities and request words.

use burn::tensor::Tensor;

use super::links::FEATURES;
use crate::layers::{Attention, AttentionInputs, EdgeFeatures, FeedForward, VarBuilder};
use crate::{Architecture, Dropout, Result, Segments};

/// How the entities and words of a batch are connected.
pub(super) struct Batch {
    pub entities: Segments,
    pub words: Segments,
    pub entities_to_words: EdgeFeatures,
    pub entities_to_entities: EdgeFeatures,
    pub words_to_entities: EdgeFeatures,
}

pub(super) struct Layer {
    to_words: Attention,
    to_neighbours: Attention,
    entity_mix: FeedForward,
    to_entities: Attention,
    word_mix: FeedForward,
}

impl Layer {
    pub fn new(
        vars: &mut VarBuilder,
        name: &str,
        sizes: &Architecture,
        relations: usize,
    ) -> Result<Self> {
        Ok(Self {
            to_words: Attention::new(vars, &format!("{name}.to_words"), sizes, FEATURES)?,
            to_neighbours: Attention::new(
                vars,
                &format!("{name}.to_neighbours"),
                sizes,
                relations,
            )?,
            entity_mix: FeedForward::new(vars, &format!("{name}.entity_mix"), sizes.width)?,
            to_entities: Attention::new(vars, &format!("{name}.to_entities"), sizes, FEATURES)?,
            word_mix: FeedForward::new(vars, &format!("{name}.word_mix"), sizes.width)?,
        })
    }

    pub fn forward(
        &self,
        [entities, words]: [Tensor<2>; 2],
        batch: &Batch,
        dropout: &Dropout,
        attention_inputs: &mut Vec<AttentionInputs>,
    ) -> [Tensor<2>; 2] {
        let step = |attention: &Attention, from: Tensor<2>, to: &Tensor<2>, edges, rows| {
            let (found, inputs) = attention.forward(from.clone(), to.clone(), edges);
            (dropout.columns(found, rows, 0.1) + from, inputs)
        };
        let (entities, inputs) =
            step(&self.to_words, entities, &words, &batch.entities_to_words, &batch.entities);
        attention_inputs.push(inputs);
        let graph = &batch.entities_to_entities;
        let (entities, _) =
            step(&self.to_neighbours, entities.clone(), &entities, graph, &batch.entities);
        let entities = self.entity_mix.forward(entities);
        let (words, _) =
            step(&self.to_entities, words, &entities, &batch.words_to_entities, &batch.words);
        [entities, self.word_mix.forward(words)]
    }
}
