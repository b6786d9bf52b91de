//! SmolLM3: Llama with no rotary positions in some layers.

use std::num::NonZeroUsize;

use serde::Deserialize;

use super::block::{Block, BlockWeights, Family};
use super::{config, llama};
use crate::Result;

pub(super) const FAMILY: Family = Family {
    model_type: "smollm3",
    defaults: r#"{"num_key_value_heads": 4, "rope_theta": 2e6, "tie_word_embeddings": true}"#,
    block,
};

const DEFAULT_INTERVAL: usize = 4;

#[derive(Deserialize)]
struct Config {
    /// Despite the name, 1 for a layer that has RoPE and 0 for one that does not.
    no_rope_layers: Option<Vec<u8>>,
    no_rope_layer_interval: Option<NonZeroUsize>,
}

fn block(weights: &BlockWeights) -> Result<Block> {
    let own: Config = config::parse(weights.weights.config)?;
    let interval = own.no_rope_layer_interval.map_or(DEFAULT_INTERVAL, NonZeroUsize::get);
    let uses_rope = match own.no_rope_layers {
        Some(layers) => layers.get(weights.index).map(|&flag| flag != 0),
        None => Some(!(weights.index + 1).is_multiple_of(interval)),
    };
    let mut block = llama::block(weights)?;
    block.self_attn.uses_rope =
        uses_rope.ok_or_else(|| config::fault("no_rope_layers does not list every layer"))?;
    Ok(block)
}
