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
    /// `transformers` 5 writes this, and then always says that the embeddings are tied.
    scale_decoder_outputs: Option<bool>,
    // The rest are read only to refuse other values than the usual ones.
    dense_act_fn: Option<String>,
    is_gated_act: Option<bool>,
    decoder_start_token_id: Option<u32>,
    eos_token_id: Option<u32>,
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
            scale_decoder_outputs: None,
            dense_act_fn: None,
            is_gated_act: None,
            decoder_start_token_id: None,
            eos_token_id: None,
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
        match config.unsupported_field() {
            Some(field) => Err(fault(format!("this value of {field} is not supported"))),
            None => Ok(config),
        }
    }

    /// What the decoder's states are multiplied by before the output layer.
    pub fn output_scale(&self) -> f32 {
        let is_scaled = self.scale_decoder_outputs.unwrap_or(self.tie_word_embeddings);
        if is_scaled { (self.d_model as f32).sqrt().recip() } else { 1.0 }
    }

    fn unsupported_field(&self) -> Option<&'static str> {
        let is_gated = self.feed_forward_proj == Activation::GatedGelu;
        let activation = if is_gated { "gelu_new" } else { "relu" };
        let fields = [
            ("dense_act_fn", self.dense_act_fn.as_deref().is_none_or(|it| it == activation)),
            ("is_gated_act", self.is_gated_act.is_none_or(|it| it == is_gated)),
            ("decoder_start_token_id", self.decoder_start_token_id.is_none_or(|it| it == 0)),
            ("eos_token_id", self.eos_token_id.is_none_or(|it| it == 1)),
        ];
        fields.into_iter().find(|(_, is_usual)| !is_usual).map(|(field, _)| field)
    }
}
