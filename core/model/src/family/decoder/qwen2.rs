//! Qwen2 and Qwen2.5: Llama with biases on the queries, keys and values, which the shared
//! linear layer loads wherever a checkpoint has them.

use super::block::Family;
use super::llama;

pub(super) const FAMILY: Family =
    Family { model_type: "qwen2", defaults: "{}", block: llama::block };
