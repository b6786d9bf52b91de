//! Llama, and SmolLM2, which has the same architecture.

use super::block::{Block, BlockWeights, Family, Mlp, SelfAttention};
use crate::Result;

pub(super) const FAMILY: Family = Family { model_type: "llama", defaults: "{}", block };

pub(super) fn block(weights: &BlockWeights) -> Result<Block> {
    let width = weights.config.hidden_size;
    Ok(Block {
        input_layernorm: weights.norm("input_layernorm", width)?,
        self_attn: SelfAttention::load(weights)?,
        post_attention_layernorm: weights.norm("post_attention_layernorm", width)?,
        mlp: Mlp::load(weights)?,
    })
}
