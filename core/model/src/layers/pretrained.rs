//! Pretrained layers: a linear one with its low-rank adapter (LoRA), and a normalising one.

use std::sync::Arc;

use burn::tensor::{Device, Tensor};
use namebound_kernels::{Adapter, FrozenLinear, Norm, gated_silu, normalize};

use crate::layers::{Init, VarBuilder};
use crate::tensor::WeightMatrix;
use crate::weights::{Layer, Weights};
use crate::{Pack, Result};

#[derive(Clone)]
pub(crate) struct LoraLinear {
    name: Arc<str>,
    weights: FrozenLinear,
    bias: Option<Tensor<2>>,
    adapter_scale: f32,
    /// Whether the weights came with the pack's adapter merged in.
    is_adapted: bool,
    /// Whether they are in blocks, which merging would turn into a copy several times their size.
    has_blocks: bool,
    adapter: Option<Adapter>,
    /// What full tuning adds to the weights.
    change: Option<Box<Tensor<2>>>,
}

/// A trained matrix that is added to the pretrained one of that name, and so starts at zero.
pub(crate) fn change(vars: &mut VarBuilder, name: &str, shape: [usize; 2]) -> Result<Tensor<2>> {
    vars.take(format!("{}{name}.change", Pack::ADAPTER_PREFIX), shape, Init::Constant(0.0))
}

impl LoraLinear {
    pub fn load(
        weights: &Weights,
        name: String,
        shape: [usize; 2],
        device: &Device,
    ) -> Result<Self> {
        let Layer { table, adapter_scale, is_adapted } =
            weights.layer(&format!("{name}.weight"), shape)?;
        let bias = weights.find(&format!("{name}.bias"), [1, shape[0]])?;
        let bias = bias.map(|bias| bias.into_tensor(device));
        Ok(Self {
            name: name.into(),
            has_blocks: matches!(table, WeightMatrix::Blocks(_)),
            weights: table.into_frozen(device),
            bias,
            adapter_scale,
            is_adapted,
            adapter: None,
            change: None,
        })
    }

    /// Keeps its parameters apart from those of another copy of the model.
    pub fn rename(&mut self, prefix: &str) {
        self.name = [prefix, &self.name].concat().into();
    }

    /// See [`FrozenLinear::for_prefill`].
    pub fn switch_to_prefill(&mut self) {
        self.weights = self.weights.for_prefill();
    }

    /// Lets all of its weights train.
    pub fn release(&mut self, vars: &mut VarBuilder) -> Result<()> {
        self.change = Some(Box::new(change(vars, &self.name, self.weights.shape())?));
        Ok(())
    }

    /// Gives it its adapter, merged into the weights unless it still trains or they are blocks.
    pub fn adapt(&mut self, vars: &mut VarBuilder, rank: usize) -> Result<()> {
        if !self.is_adapted {
            let adapter = self.take_adapter(vars, rank, self.adapter_scale)?;
            match vars.is_final() && !self.has_blocks {
                true => self.weights = self.weights.merged(adapter),
                false => self.adapter = Some(adapter),
            }
        }
        Ok(())
    }

    /// Cancels an adapter that came merged in, which costs less than a second copy of the weights.
    pub fn unadapt(&mut self, vars: &mut VarBuilder, rank: usize) -> Result<()> {
        if self.is_adapted {
            self.adapter = Some(self.take_adapter(vars, rank, -self.adapter_scale)?);
        }
        Ok(())
    }

    fn take_adapter(&self, vars: &mut VarBuilder, rank: usize, scale: f32) -> Result<Adapter> {
        let [outputs, inputs] = self.weights.shape();
        let name = |factor| format!("{}{}.{factor}", Pack::ADAPTER_PREFIX, self.name);
        let start = Init::Normal { deviation: (inputs as f32).sqrt().recip() };
        let down = vars.take(name("down"), [rank, inputs], start)?;
        let up = vars.take(name("up"), [rank, outputs], Init::Constant(0.0))?;
        Ok(Adapter { down, up: up * scale })
    }

    pub fn forward(&self, input: Tensor<2>) -> Tensor<2> {
        match &self.change {
            Some(change) => {
                input.clone().matmul(Tensor::clone(change).transpose()) + self.adapted(input)
            }
            None => self.adapted(input),
        }
    }

    fn adapted(&self, input: Tensor<2>) -> Tensor<2> {
        match (&self.bias, &self.adapter) {
            (None, adapter) => self.weights.apply(input, adapter.clone()),
            (Some(bias), None) => self.weights.apply_onto(bias.clone(), input),
            (Some(bias), adapter) => self.weights.apply(input, adapter.clone()) + bias.clone(),
        }
    }

    /// `residual + self.forward(input)`
    pub fn add_to(&self, residual: Tensor<2>, input: Tensor<2>) -> Tensor<2> {
        match self.plain() {
            Some(weights) => weights.apply_onto(residual, input),
            None => self.forward(input) + residual,
        }
    }

    /// `silu(self.forward(input)) * up.forward(input)`
    pub fn gate(&self, up: &Self, input: Tensor<2>) -> Tensor<2> {
        match self.plain().zip(up.plain()) {
            Some((gate, up)) => gate.apply_gating(up, input),
            None => gated_silu(self.forward(input.clone()), up.forward(input)),
        }
    }

    /// Its weights, if it adds nothing to their product.
    fn plain(&self) -> Option<&FrozenLinear> {
        let is_plain = self.bias.is_none() && self.adapter.is_none() && self.change.is_none();
        is_plain.then_some(&self.weights)
    }
}

#[derive(Clone)]
pub(crate) struct RmsNorm {
    gain: Tensor<2>,
    epsilon: f32,
}

impl RmsNorm {
    pub fn load(
        weights: &Weights,
        name: &str,
        width: usize,
        epsilon: f32,
        device: &Device,
    ) -> Result<Self> {
        let gain = weights.get(&format!("{name}.weight"), [1, width])?;
        Ok(Self { gain: gain.into_tensor(device), epsilon })
    }

    /// Lets its gain train.
    pub fn release(&mut self, vars: &mut VarBuilder, name: &str) -> Result<()> {
        self.gain = change(vars, name, self.gain.dims())? + self.gain.clone();
        Ok(())
    }

    pub fn forward(&self, input: Tensor<2>) -> Tensor<2> {
        normalize(input, self.gain.clone(), Norm { centered: false, epsilon: self.epsilon })
    }
}
