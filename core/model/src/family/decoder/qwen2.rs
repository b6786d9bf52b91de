//! Qwen2 and Qwen2.5: Llama with biases on the queries, keys and values, which the shared
//! linear layer loads wherever a checkpoint has them.

use serde::Deserialize;

use super::block::{Block, BlockWeights};
use super::{config, llama};
use crate::Result;

#[derive(Deserialize)]
struct Config {
    #[serde(default)]
    use_sliding_window: bool,
}

pub(super) fn block(weights: &BlockWeights) -> Result<Block> {
    if config::parse::<Config>(weights.weights.config)?.use_sliding_window {
        return Err(config::fault("sliding-window attention is not supported"));
    }
    llama::block(weights)
}
