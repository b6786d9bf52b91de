//! T5, original and Flan. Names mirror the checkpoint's.

mod block;
mod config;
mod generator;
mod pieces;
mod position;
mod stack;

use std::sync::Arc;

use burn::tensor::{Device, Tensor};
use namebound_kernels::{Precision, matrix};

pub use generator::T5Generator;
pub use stack::{Cache, Position};

use crate::checkpoint::Weights;
use crate::parameters::Supply;
use crate::{Checkpoint, Result, Segments, Values};
use config::Config;
pub(crate) use pieces::Pieces;
pub(crate) use stack::Stack;

/// A pretrained T5. Clones share the weights.
#[derive(Clone)]
pub struct T5 {
    pub(crate) pieces: Arc<Pieces>,
    pub(crate) encoder: Stack,
    pub(crate) decoder: Stack,
    /// The output layer, where it is not the embeddings.
    lm_head: Option<Arc<Values>>,
    device: Device,
}

impl T5 {
    /// Loads a checkpoint onto a device.
    pub fn load(checkpoint: &Checkpoint, device: &Device) -> Result<Self> {
        let config = Config::parse(&checkpoint.config)?;
        let weights = Weights::new(checkpoint, Precision::Exact)?;
        let table = |name| weights.get(name, [config.vocab_size, config.d_model]);
        let lm_head = (!config.tie_word_embeddings).then(|| table("lm_head.weight")).transpose()?;
        Ok(Self {
            pieces: Arc::new(Pieces::new(&checkpoint.tokenizer, table("shared.weight")?)?),
            encoder: Stack::encoder(&config, &weights, device)?,
            decoder: Stack::decoder(&config, &weights, device)?,
            lm_head: lm_head.map(Arc::new),
            device: device.clone(),
        })
    }

    /// The device that it runs on.
    pub fn device(&self) -> &Device {
        &self.device
    }

    /// The width of its states.
    pub fn width(&self) -> usize {
        self.pieces.width()
    }

    /// The input embeddings of token ids: `[ids, width]`.
    ///
    /// # Panics
    /// If an id is not in the vocabulary.
    pub fn embed(&self, ids: &[u32]) -> Tensor<2> {
        self.pieces.embed(ids, &self.device)
    }

    /// The encoder's last-layer states of embedded sequences.
    pub fn encode(&self, embedded: Tensor<2>, sequences: &Segments) -> Tensor<2> {
        self.encoder.encode(embedded, sequences)
    }

    /// An empty cache for decoding from the encoder's `states`.
    pub fn start(&self, states: Tensor<2>, sequences: Segments) -> Cache {
        self.decoder.start(states, sequences)
    }

    /// The decoder's last-layer states of embedded tokens, which join the cache.
    pub fn decode(
        &self,
        embedded: Tensor<2>,
        positions: &[Position],
        cache: &mut Cache,
    ) -> Tensor<2> {
        self.decoder.decode(embedded, positions, cache)
    }

    /// The scores of T5's own vocabulary: `[states, vocabulary]`.
    ///
    /// A pack never needs them, so the output layer reaches the device only in this call.
    pub fn logits(&self, states: Tensor<2>) -> Tensor<2> {
        let (table, factor) = match &self.lm_head {
            Some(head) => (&**head, 1.0),
            None => (self.pieces.table(), (self.width() as f32).sqrt().recip()),
        };
        (states * factor).matmul(matrix(table.data.clone(), table.shape, &self.device).transpose())
    }

    /// A copy with a low-rank adapter on every linear layer, beside it or merged into it.
    pub(crate) fn adapted(
        &self,
        supply: &mut Supply,
        name: &str,
        rank: usize,
        merge: bool,
    ) -> Result<Self> {
        let mut copy = self.clone();
        let layers = copy.encoder.linear_layers().chain(copy.decoder.linear_layers());
        for layer in layers {
            layer.adapt(supply, name, rank, merge)?;
        }
        Ok(copy)
    }
}
