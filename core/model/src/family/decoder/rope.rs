//! The frequencies of rotary position embeddings, and the ways that checkpoints stretch them.

use std::collections::BTreeMap;
use std::f64::consts::TAU;

use namebound_kernels::Rotation;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::config::{self, Config, fault};
use crate::Result;

/// Early YaRN checkpoints have this parameter, and nothing reads it.
const WITHOUT_EFFECT: &str = "finetuned";

/// The fields of `config.json` that concern RoPE.
#[derive(Deserialize)]
struct RopeConfig {
    rope_theta: Option<f64>,
    partial_rotary_factor: Option<f64>,
    original_max_position_embeddings: Option<f64>,
    /// `transformers` 4 writes this,
    rope_scaling: Option<RopeParameters>,
    /// and `transformers` 5 this, with `rope_theta` inside.
    rope_parameters: Option<RopeParameters>,
}

#[derive(Default, Deserialize)]
struct RopeParameters {
    rope_type: Option<String>,
    /// The older name of `rope_type`. Some files have both.
    r#type: Option<String>,
    rope_theta: Option<f64>,
    partial_rotary_factor: Option<f64>,
    factor: Option<f64>,
    original_max_position_embeddings: Option<f64>,
    low_freq_factor: Option<f64>,
    high_freq_factor: Option<f64>,
    attention_factor: Option<f64>,
    beta_fast: Option<f64>,
    beta_slow: Option<f64>,
    mscale: Option<f64>,
    mscale_all_dim: Option<f64>,
    truncate: Option<bool>,
    /// What each pair's frequency is divided by. This is our own name for what a GGUF file keeps in
    /// place of Llama 3's parameters.
    frequency_divisors: Option<Vec<f64>>,
    /// Any other field might change the positions, so it is refused.
    #[serde(flatten)]
    unknown: BTreeMap<String, IgnoredAny>,
}

impl RopeParameters {
    /// What YaRN multiplies queries and keys by.
    fn yarn_length(&self, factor: f64) -> f64 {
        let gain = |mscale: f64| 1.0 + 0.1 * mscale * factor.max(1.0).ln();
        self.attention_factor.unwrap_or(
            match nonzero(self.mscale).zip(nonzero(self.mscale_all_dim)) {
                Some((mscale, all)) => gain(mscale) / gain(all),
                None => gain(1.0),
            },
        )
    }
}

/// `transformers` takes zero for a missing value in some fields.
fn nonzero(value: Option<f64>) -> Option<f64> {
    value.filter(|&value| value != 0.0)
}

fn ramp(value: f64, low: f64, high: f64) -> f64 {
    ((value - low) / (high - low).max(1e-3)).clamp(0.0, 1.0)
}

#[derive(Clone)]
pub(super) struct Rope {
    frequencies: Vec<f32>,
    length: f32,
}

impl Rope {
    /// `json` is what `config` was read from.
    pub fn new(config: &Config, json: &[u8]) -> Result<Self> {
        let outer: RopeConfig = config::parse(json)?;
        let given = outer.rope_scaling.or(outer.rope_parameters).unwrap_or_default();
        let kind = given.rope_type.as_deref().or(given.r#type.as_deref()).unwrap_or("default");
        let theta = given.rope_theta.or(outer.rope_theta).unwrap_or(10_000.0);
        let size = config.head_size() as f64;
        let longest = config.max_position_embeddings as f64;
        let trained_on = outer.original_max_position_embeddings;
        let trained_on = trained_on.or(given.original_max_position_embeddings).unwrap_or(longest);
        let factor = match (kind, given.factor) {
            // Dynamic scaling starts only past the longest text that we accept.
            ("default" | "dynamic", _) => 1.0,
            ("linear" | "llama3" | "yarn", Some(factor)) => factor,
            ("yarn", None) => longest / trained_on,
            ("linear" | "llama3", None) => return Err(fault("its RoPE scaling has no factor")),
            _ => return Err(fault(format!("the RoPE type {kind:?} is not supported"))),
        };
        if let Some(field) = given.unknown.keys().find(|&field| field != WITHOUT_EFFECT) {
            return Err(fault(format!("the RoPE parameter {field:?} is not supported")));
        }
        if given.partial_rotary_factor.or(outer.partial_rotary_factor).is_some_and(|it| it != 1.0) {
            return Err(fault("a partial_rotary_factor other than 1 is not supported"));
        }
        let pairs = config.head_size() / 2;
        let divisors = given.frequency_divisors.clone().unwrap_or_else(|| vec![1.0; pairs]);
        if divisors.len() != pairs {
            return Err(fault(format!(
                "its frequency_divisors are not one for each of {pairs} pairs"
            )));
        }

        // The pair that makes so many turns over the length that the model was trained on.
        let pair_with = |turns: f64| size * (trained_on / (turns * TAU)).ln() / (2.0 * theta.ln());
        let slowed_share = |pair: usize, plain: f64| match kind {
            "llama3" => {
                let low = given.low_freq_factor.unwrap_or(1.0);
                1.0 - ramp(trained_on * plain / TAU, low, given.high_freq_factor.unwrap_or(4.0))
            }
            "yarn" => {
                let mut low = pair_with(nonzero(given.beta_fast).unwrap_or(32.0));
                let mut high = pair_with(nonzero(given.beta_slow).unwrap_or(1.0));
                if given.truncate.unwrap_or(true) {
                    low = low.floor();
                    high = high.ceil();
                }
                ramp(pair as f64, low.max(0.0), high.min(size - 1.0))
            }
            _ => 1.0,
        };
        let frequency = |pair: usize| {
            let plain = theta.powf(-2.0 * pair as f64 / size);
            let slowed_share = slowed_share(pair, plain);
            (plain * (1.0 - slowed_share + slowed_share / factor) / divisors[pair]) as f32
        };
        let frequencies = Vec::from_iter((0..pairs).map(frequency));
        let length = if kind == "yarn" { given.yarn_length(factor) as f32 } else { 1.0 };
        if !frequencies.iter().chain([&length]).all(|value| value.is_finite() && *value > 0.0) {
            return Err(fault("rope_theta or a factor of its RoPE scaling is out of range"));
        }
        Ok(Self { frequencies, length })
    }

    pub fn at(&self, positions: &[usize]) -> Rotation {
        Rotation::new(positions, &self.frequencies, self.length)
    }
}
