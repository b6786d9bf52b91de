//! The fields of `config.json` that all decoder-only families have.

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::rope::RopeParameters;
use crate::{Error, Result};

#[derive(Deserialize)]
pub(super) struct Config {
    pub vocab_size: usize,
    pub hidden_size: usize,
    pub intermediate_size: usize,
    pub num_hidden_layers: usize,
    pub num_attention_heads: usize,
    num_key_value_heads: Option<usize>,
    head_dim: Option<usize>,
    hidden_act: Option<String>,
    pub rms_norm_eps: f32,
    pub max_position_embeddings: usize,
    #[serde(default)]
    pub tie_word_embeddings: bool,
    pub rope_theta: Option<f64>,
    /// `transformers` 4 writes this,
    pub rope_scaling: Option<RopeParameters>,
    /// and `transformers` 5 this, with `rope_theta` inside.
    pub rope_parameters: Option<RopeParameters>,
    eos_token_id: Ids,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Ids {
    One(u32),
    Several(Vec<u32>),
}

/// Reads the fields of `config.json` that `T` has.
pub(super) fn parse<T: DeserializeOwned>(json: &[u8]) -> Result<T> {
    serde_json::from_slice(json).map_err(fault)
}

pub(super) fn fault(cause: impl std::fmt::Display) -> Error {
    Error::Checkpoint(format!("config.json: {cause}"))
}

impl Config {
    pub fn parse(json: &[u8]) -> Result<Self> {
        let config: Self = parse(json)?;
        config.broken_rule().map_or(Ok(config), |rule| Err(fault(rule)))
    }

    pub fn key_heads(&self) -> usize {
        self.num_key_value_heads.unwrap_or(self.num_attention_heads)
    }

    pub fn head_size(&self) -> usize {
        self.head_dim.unwrap_or(self.hidden_size / self.num_attention_heads.max(1))
    }

    /// The pieces that end a text.
    pub fn ends(&self) -> &[u32] {
        match &self.eos_token_id {
            Ids::One(id) => std::slice::from_ref(id),
            Ids::Several(ids) => ids,
        }
    }

    fn broken_rule(&self) -> Option<&'static str> {
        let sizes = [
            self.hidden_size,
            self.intermediate_size,
            self.num_hidden_layers,
            self.num_attention_heads,
            self.key_heads(),
            self.head_size(),
        ];
        let is_piece = |&id: &u32| (id as usize) < self.vocab_size;
        let rules = [
            (
                sizes.iter().all(|size| (1..1 << 20).contains(size)),
                "a size is zero or far too large",
            ),
            (
                self.num_attention_heads.is_multiple_of(self.key_heads()),
                "the key heads do not divide the heads",
            ),
            (self.head_size().is_multiple_of(2), "the size of a head is odd"),
            (
                self.hidden_act.as_deref().is_none_or(|name| name == "silu"),
                "only the activation silu is supported",
            ),
            (
                !self.ends().is_empty() && self.ends().iter().all(is_piece),
                "eos_token_id is not in the vocabulary",
            ),
        ];
        rules.into_iter().find(|(kept, _)| !kept).map(|(_, rule)| rule)
    }
}
