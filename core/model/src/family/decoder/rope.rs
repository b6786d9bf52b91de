//! The frequencies of rotary position embeddings, and the ways that checkpoints stretch them.

use std::f64::consts::TAU;

use namebound_kernels::Rotation;
use serde::Deserialize;

use super::config::Config;
use crate::{Error, Result};

#[derive(Clone, Default, Deserialize)]
pub(super) struct RopeParameters {
    rope_type: Option<String>,
    /// The older name of `rope_type`. Some files have both.
    r#type: Option<String>,
    rope_theta: Option<f64>,
    factor: Option<f64>,
    original_max_position_embeddings: Option<f64>,
    low_freq_factor: Option<f64>,
    high_freq_factor: Option<f64>,
    attention_factor: Option<f64>,
    beta_fast: Option<f64>,
    beta_slow: Option<f64>,
}

#[derive(Clone)]
pub(super) struct Rope {
    frequencies: Vec<f32>,
    length: f32,
}

impl Rope {
    pub fn new(config: &Config) -> Result<Self> {
        let given =
            config.rope_parameters.clone().or(config.rope_scaling.clone()).unwrap_or_default();
        let theta = given.rope_theta.or(config.rope_theta).unwrap_or(10_000.0);
        let size = config.head_size() as f64;
        let factor = given.factor.unwrap_or(1.0);
        let trained_on = given.original_max_position_embeddings;
        let trained_on = trained_on.unwrap_or(config.max_position_embeddings as f64);
        let kind = given.rope_type.as_deref().or(given.r#type.as_deref()).unwrap_or("default");
        // The pair that makes so many turns over the length that the model was trained on.
        let pair_with = |turns: f64| size * (trained_on / (turns * TAU)).ln() / (2.0 * theta.ln());
        let ramp = |value: f64, low: f64, high: f64| {
            ((value - low) / (high - low).max(1e-3)).clamp(0.0, 1.0)
        };
        let frequency = |pair: usize| {
            let plain = theta.powf(-2.0 * pair as f64 / size);
            let slowed_share = match kind {
                // Dynamic scaling starts only past the longest text that we accept.
                "default" | "dynamic" => 0.0,
                "linear" => 1.0,
                "llama3" => {
                    let low = given.low_freq_factor.unwrap_or(1.0);
                    1.0 - ramp(trained_on * plain / TAU, low, given.high_freq_factor.unwrap_or(4.0))
                }
                "yarn" => {
                    let low = pair_with(given.beta_fast.unwrap_or(32.0)).floor().max(0.0);
                    let high = pair_with(given.beta_slow.unwrap_or(1.0)).ceil().min(size - 1.0);
                    ramp(pair as f64, low, high)
                }
                _ => {
                    return Err(Error::Checkpoint(format!(
                        "config.json: the RoPE type {kind:?} is not supported"
                    )));
                }
            };
            Ok((plain * (1.0 - slowed_share + slowed_share / factor)) as f32)
        };
        let length = match kind {
            "yarn" => given.attention_factor.unwrap_or(1.0 + 0.1 * factor.max(1.0).ln()),
            _ => 1.0,
        };
        let frequencies = (0..config.head_size() / 2).map(frequency).collect::<Result<_>>()?;
        Ok(Self { frequencies, length: length as f32 })
    }

    pub fn at(&self, positions: &[usize]) -> Rotation {
        Rotation::new(positions, &self.frequencies, self.length)
    }
}
