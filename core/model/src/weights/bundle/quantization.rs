//! How many bits each tensor of a bundle gets.

use namebound_kernels::BlockFormat;

use crate::weights::stored::Tensors;
use crate::weights::{EMBEDDINGS, LARGE_WEIGHT_COUNT, OUTPUT, weight_count};
use crate::{Checkpoint, Pack, Result};

/// What a [`Bundle`](super::Bundle) rounds floating-point matrices to. Those that are stored in
/// blocks already, as in a GGUF file, always stay as they are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Quantization {
    /// A byte for each weight.
    Int8,
    /// Int8 in coarser steps, for a T5 that is downloaded. Gzip takes it to under five bits a weight.
    Compact,
    /// Blocks of four bits, or of five for the matrices that suffer most.
    FourBits,
    /// Blocks of five bits, or of four for the gates. A small model loses too much in fewer.
    FiveBits,
}

impl Quantization {
    /// Five bits if the pack [asks for them](crate::TextArchitecture::five_bits), four for a
    /// decoder-only model with more than a billion weights, and otherwise int8.
    pub fn default_for(pack: Option<&Pack>, checkpoint: &Checkpoint) -> Result<Self> {
        if pack.is_some_and(|it| it.manifest().architecture.has_five_bits()) {
            return Ok(Self::FiveBits);
        }
        let tensors = checkpoint.tensors()?;
        let floats = tensors.iter().filter(|(_, tensor)| tensor.block_format().is_none());
        let weights = weight_count(floats.map(|(name, tensor)| (name, tensor.shape())));
        let is_large = weights > LARGE_WEIGHT_COUNT;
        Ok(if is_large && tensors.contains_key(EMBEDDINGS) { Self::FourBits } else { Self::Int8 })
    }

    /// Whether a bundle of this checkpoint [has blocks](super::Bundle::has_blocks).
    pub fn gives_blocks(self, checkpoint: &Checkpoint) -> Result<bool> {
        let has_blocks = checkpoint.tensors()?.values().any(|it| it.block_format().is_some());
        Ok(matches!(self, Self::FourBits | Self::FiveBits) || has_blocks)
    }

    /// The [step](namebound_kernels::QuantizedMatrix::with_step) of an int8 matrix, by its name.
    pub(super) fn step(self, name: &str) -> f32 {
        match self {
            // The request and every entity are read by it, so it gets a bit more than the rest.
            Self::Compact if name.starts_with("encoder.") => 0.125,
            Self::Compact => 0.24,
            _ => 0.0,
        }
    }

    /// The blocks that each matrix of floats is rounded to, by its name, or `None` for int8.
    pub(super) fn plan(self, tensors: &Tensors) -> impl Fn(&str) -> Option<BlockFormat> {
        let output = if tensors.contains_key(OUTPUT) { OUTPUT } else { EMBEDDINGS };
        let layers = tensors.keys().filter_map(|name| layer_of(name)).map(|(layer, _)| layer);
        let last = layers.max().unwrap_or(0);
        // An error in the output layer goes straight into the scores, and one in a key or a value
        // reaches every later token. The first and last blocks add most to the states.
        let suffers_most = move |name: &str| match layer_of(name) {
            None => name == output,
            Some((_, "self_attn.k_proj.weight" | "self_attn.v_proj.weight")) => true,
            Some((layer, "mlp.down_proj.weight")) => layer.min(last - layer) <= last / 8,
            Some(_) => false,
        };
        move |name| match self {
            Self::Int8 | Self::Compact => None,
            Self::FourBits if suffers_most(name) => Some(BlockFormat::Q5K),
            Self::FourBits => Some(BlockFormat::Q4K),
            Self::FiveBits if name.ends_with("mlp.gate_proj.weight") => Some(BlockFormat::Q4K),
            Self::FiveBits => Some(BlockFormat::Q5K),
        }
    }
}

fn layer_of(name: &str) -> Option<(usize, &str)> {
    let (layer, part) = name.strip_prefix("model.layers.")?.split_once('.')?;
    Some((layer.parse().ok()?, part))
}
