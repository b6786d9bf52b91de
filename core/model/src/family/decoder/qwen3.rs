//! Qwen3: Llama with a norm on each head's queries and keys.

use super::block::{Block, BlockWeights, Family};
use super::llama;
use crate::Result;

pub(super) const FAMILY: Family =
    Family { model_type: "qwen3", defaults: r#"{"head_dim": 128}"#, block };

fn block(weights: &BlockWeights) -> Result<Block> {
    let head_size = weights.config.head_size();
    let mut block = llama::block(weights)?;
    block.self_attn.q_norm = Some(weights.norm("self_attn.q_norm", head_size)?);
    block.self_attn.k_norm = Some(weights.norm("self_attn.k_norm", head_size)?);
    Ok(block)
}
