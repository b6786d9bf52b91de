//! A T5 checkpoint's `config.json`.

use serde::Deserialize;

use crate::{Error, Result};

/// Missing fields take the defaults of `transformers`, as older checkpoints expect.
#[derive(Deserialize)]
#[serde(default)]
pub(super) struct Config {
    model_type: String,
    pub vocab_size: usize,
    pub d_model: usize,
    pub d_kv: usize,
    pub d_ff: usize,
    pub num_heads: usize,
    pub num_layers: usize,
    pub num_decoder_layers: Option<usize>,
    pub relative_attention_num_buckets: usize,
    pub relative_attention_max_distance: usize,
    pub layer_norm_epsilon: f32,
    pub feed_forward_proj: Activation,
    pub tie_word_embeddings: bool,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Activation {
    /// The original T5.
    Relu,
    /// T5 1.1 and Flan.
    GatedGelu,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            model_type: String::new(),
            vocab_size: 32128,
            d_model: 512,
            d_kv: 64,
            d_ff: 2048,
            num_heads: 8,
            num_layers: 6,
            num_decoder_layers: None,
            relative_attention_num_buckets: 32,
            relative_attention_max_distance: 128,
            layer_norm_epsilon: 1e-6,
            feed_forward_proj: Activation::Relu,
            tie_word_embeddings: true,
        }
    }
}

impl Config {
    pub fn parse(json: &[u8]) -> Result<Self> {
        let fault = |fault: String| Error::Checkpoint(format!("config.json: {fault}"));
        let config: Self =
            serde_json::from_slice(json).map_err(|error| fault(error.to_string()))?;
        if config.model_type != "t5" {
            return Err(fault(format!("the model type is {:?}, not \"t5\"", config.model_type)));
        }
        Ok(config)
    }
}
