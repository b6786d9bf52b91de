//! One Llama block: grouped self-attention, then a gated feed-forward layer.

use std::sync::Arc;

use burn::tensor::{Device, Tensor};
use namebound_kernels::{Edges, Rotation, attend_grouped, gated_silu};

use super::config::Config;
use crate::Result;
use crate::dense::{Dense, RmsNorm};
use crate::rows::Rows;
use crate::weights::Weights;

#[derive(Clone)]
pub(super) struct Block {
    input_layernorm: RmsNorm,
    q_proj: Dense,
    k_proj: Dense,
    v_proj: Dense,
    o_proj: Dense,
    post_attention_layernorm: RmsNorm,
    gate_proj: Dense,
    up_proj: Dense,
    down_proj: Dense,
    head_size: usize,
}

impl Block {
    pub fn load(config: &Config, weights: &Weights, at: usize, device: &Device) -> Result<Self> {
        let width = config.hidden_size;
        let inner = config.intermediate_size;
        let head_size = config.head_size();
        let queries = config.num_attention_heads * head_size;
        let keys = config.key_heads() * head_size;
        let path = |name| format!("model.layers.{at}.{name}");
        let dense = |name, shape| Dense::load(weights, path(name), shape, device);
        let norm = |name| RmsNorm::load(weights, &path(name), width, config.rms_norm_eps, device);
        Ok(Self {
            input_layernorm: norm("input_layernorm")?,
            q_proj: dense("self_attn.q_proj", [queries, width])?,
            k_proj: dense("self_attn.k_proj", [keys, width])?,
            v_proj: dense("self_attn.v_proj", [keys, width])?,
            o_proj: dense("self_attn.o_proj", [width, queries])?,
            post_attention_layernorm: norm("post_attention_layernorm")?,
            gate_proj: dense("mlp.gate_proj", [inner, width])?,
            up_proj: dense("mlp.up_proj", [inner, width])?,
            down_proj: dense("mlp.down_proj", [width, inner])?,
            head_size,
        })
    }

    pub fn forward(
        &self,
        input: Tensor<2>,
        [keys, values]: &mut [Rows; 2],
        ancestry: &Arc<Edges>,
        rotation: &Rotation,
    ) -> Tensor<2> {
        let normed = self.input_layernorm.forward(input.clone());
        let queries = rotation.apply(self.q_proj.forward(normed.clone()));
        let keys = keys.append(rotation.apply(self.k_proj.forward(normed.clone())));
        let values = values.append(self.v_proj.forward(normed));
        let mixed = attend_grouped(queries, keys, values, self.head_size, ancestry);
        let states = self.o_proj.add_to(input, mixed);

        let normed = self.post_attention_layernorm.forward(states.clone());
        let hidden =
            gated_silu(self.gate_proj.forward(normed.clone()), self.up_proj.forward(normed));
        self.down_proj.add_to(states, hidden)
    }

    pub fn linear_layers(&mut self) -> [&mut Dense; 7] {
        let Self { q_proj, k_proj, v_proj, o_proj, gate_proj, up_proj, down_proj, .. } = self;
        [q_proj, k_proj, v_proj, o_proj, gate_proj, up_proj, down_proj]
    }
}
