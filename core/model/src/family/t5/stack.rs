//! T5's encoder and decoder: stacks of blocks that share one position bias.

use std::sync::Arc;

use burn::tensor::{Device, Tensor};
use namebound_kernels::{Edges, matrix};

use super::block::{Attention, FeedForward, KeysValues, Loader, Pattern};
use super::config::Config;
use super::position::PositionBias;
use crate::layers::KvBuffer;
use crate::layers::{LoraLinear, RmsNorm};
use crate::weights::Weights;
use crate::{Result, Segments};

/// The tokens that a beam search feeds for most sequences. Growing a cache copies it.
const USUAL_ROWS: usize = 64;

/// Where a decoder token stands.
#[derive(Clone, Copy, Debug)]
pub struct Position {
    /// The encoded sequence that it attends to.
    pub sequence: usize,
    /// The token before it, numbered in the order of feeding. `None` for the first.
    pub parent: Option<usize>,
}

/// The keys and values of everything decoded so far.
///
/// It only grows. Each token attends to its own ancestors, so beams share their common rows and
/// nothing is reordered.
pub struct KvCache {
    sequences: Segments,
    /// The encoder's states as each block's cross-attention sees them.
    memory: Vec<Option<KeysValues>>,
    past: Vec<[KvBuffer; 2]>,
    parents: Vec<Option<usize>>,
}

#[derive(Clone)]
struct Block {
    self_attention: Attention,
    cross_attention: Option<Attention>,
    feed_forward: FeedForward,
}

#[derive(Clone)]
pub(crate) struct Stack {
    blocks: Vec<Block>,
    position_bias: Arc<PositionBias>,
    final_layer_norm: RmsNorm,
    device: Device,
}

impl Stack {
    pub(super) fn encoder(config: &Config, weights: &Weights, device: &Device) -> Result<Self> {
        Self::load(&Loader { config, weights, device }, "encoder", config.num_layers)
    }

    pub(super) fn decoder(config: &Config, weights: &Weights, device: &Device) -> Result<Self> {
        let depth = config.num_decoder_layers.unwrap_or(config.num_layers);
        Self::load(&Loader { config, weights, device }, "decoder", depth)
    }

    fn load(loader: &Loader, name: &str, depth: usize) -> Result<Self> {
        let config = loader.config;
        let is_decoder = name == "decoder";
        let block = |block| {
            let layer = |layer: usize| format!("{name}.block.{block}.layer.{layer}");
            let cross_attention =
                is_decoder.then(|| loader.attention(&layer(1), "EncDecAttention"));
            Ok(Block {
                self_attention: loader.attention(&layer(0), "SelfAttention")?,
                cross_attention: cross_attention.transpose()?,
                feed_forward: loader.feed_forward(&layer(if is_decoder { 2 } else { 1 }))?,
            })
        };
        let table = loader.weights.get(
            &format!("{name}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"),
            [config.relative_attention_num_buckets, config.num_heads],
        )?;
        Ok(Self {
            blocks: (0..depth).map(block).collect::<Result<_>>()?,
            position_bias: Arc::new(PositionBias::new(table, config, !is_decoder)),
            final_layer_norm: loader.norm(&format!("{name}.final_layer_norm"))?,
            device: loader.device.clone(),
        })
    }

    pub fn encode(&self, mut states: Tensor<2>, sequences: &Segments) -> Tensor<2> {
        let mut edges = Edges::new(0);
        let mut bias = Vec::new();
        for rows in sequences.iter() {
            for query in rows.clone() {
                edges.push_query(rows.clone());
                for key in rows.clone() {
                    bias.extend_from_slice(self.position_bias.between(query, key));
                }
            }
        }
        let pattern = self.pattern(edges, bias);
        for block in &self.blocks {
            states = block.self_attention.within(states, &mut Default::default(), &pattern);
            states = block.feed_forward.forward(states);
        }
        self.final_layer_norm.forward(states)
    }

    pub fn start(&self, states: Tensor<2>, sequences: Segments) -> KvCache {
        let memory =
            |block: &Block| Some(block.cross_attention.as_ref()?.keys_values(states.clone()));
        // Training feeds all its tokens at once.
        let rows = if states.is_autodiff() { 0 } else { USUAL_ROWS * sequences.iter().count() };
        let memory = self.blocks.iter().map(memory).collect();
        let mut cache = KvCache { memory, ..self.start_blind(sequences) };
        cache.past.iter_mut().flatten().for_each(|buffer| buffer.reserve(rows));
        cache
    }

    /// A cache with which cross-attention is left out.
    pub fn start_blind(&self, sequences: Segments) -> KvCache {
        KvCache {
            sequences,
            memory: vec![None; self.blocks.len()],
            past: self.blocks.iter().map(|_| Default::default()).collect(),
            parents: Vec::new(),
        }
    }

    pub fn decode(
        &self,
        mut states: Tensor<2>,
        positions: &[Position],
        cache: &mut KvCache,
    ) -> Tensor<2> {
        let mut ancestry = Edges::new(0);
        let mut bias = Vec::new();
        let mut requests = Edges::new(0);
        for position in positions {
            let row = cache.parents.len();
            assert!(position.parent < Some(row), "a token is fed before its parent");
            cache.parents.push(position.parent);
            let ancestors = std::iter::successors(Some(row), |&row| cache.parents[row]);
            for (distance, ancestor) in ancestors.enumerate() {
                ancestry.push(ancestor, &[]);
                bias.extend_from_slice(self.position_bias.between(distance, 0));
            }
            ancestry.end_query();
            requests.push_query(cache.sequences.of(position.sequence));
        }
        let no_bias = vec![0.0; requests.count() * self.position_bias.heads()];
        let ancestry = self.pattern(ancestry, bias);
        let requests = self.pattern(requests, no_bias);

        for ((block, past), memory) in self.blocks.iter().zip(&mut cache.past).zip(&cache.memory) {
            states = block.self_attention.within(states, past, &ancestry);
            if let (Some(attention), Some(memory)) = (&block.cross_attention, memory) {
                states = attention.across(states, memory, &requests);
            }
            states = block.feed_forward.forward(states);
        }
        self.final_layer_norm.forward(states)
    }

    fn pattern(&self, edges: Edges, bias: Vec<f32>) -> Pattern {
        let bias = matrix(bias, [edges.count(), self.position_bias.heads()], &self.device);
        Pattern { edges: Arc::new(edges), bias }
    }

    pub(super) fn norms(&mut self) -> impl Iterator<Item = &mut RmsNorm> {
        let own = self.blocks.iter_mut().flat_map(|block| {
            let across = block.cross_attention.as_mut().map(|it| &mut it.layer_norm);
            [&mut block.self_attention.layer_norm, &mut block.feed_forward.layer_norm]
                .into_iter()
                .chain(across)
        });
        own.chain([&mut self.final_layer_norm])
    }

    pub(super) fn linear_layers(&mut self) -> impl Iterator<Item = &mut LoraLinear> {
        self.blocks.iter_mut().flat_map(|block| {
            (block.self_attention.linear_layers())
                .chain(block.cross_attention.iter_mut().flat_map(Attention::linear_layers))
                .chain(block.feed_forward.linear_layers())
        })
    }
}
