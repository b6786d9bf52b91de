//! Pretrained layers: a linear one with its low-rank adapter (LoRA), and a normalising one.

use std::sync::Arc;

use burn::tensor::{Device, Tensor};
use namebound_kernels::{Adapter, Frozen, Norm, dot, normalize};

use crate::Result;
use crate::checkpoint::Weights;
use crate::parameters::{Start, Supply};

#[derive(Clone)]
pub(crate) struct Dense {
    name: Arc<str>,
    weights: Frozen,
    bias: Option<Tensor<2>>,
    /// T5's layers differ in size a hundredfold. Scaling each adapter by its layer's own size lets
    /// one learning rate suit them all.
    adapter_scale: f32,
    adapter: Option<Adapter>,
}

impl Dense {
    pub fn load(
        weights: &Weights,
        name: String,
        shape: [usize; 2],
        device: &Device,
    ) -> Result<Self> {
        let values = weights.get(&format!("{name}.weight"), shape)?;
        let squares = values.data.chunks(shape[1]).map(|row| dot(row, row)).sum::<f32>();
        let adapter_scale = 2.0 * (squares / values.data.len() as f32).sqrt();
        let bias = weights.find(&format!("{name}.bias"), [1, shape[0]])?;
        let bias = bias.map(|bias| bias.into_tensor(device));
        let weights = Frozen::with_precision(values.into_tensor(device), weights.precision);
        Ok(Self { name: name.into(), weights, bias, adapter_scale, adapter: None })
    }

    pub fn adapt(
        &mut self,
        supply: &mut Supply,
        prefix: &str,
        rank: usize,
        merge: bool,
    ) -> Result<()> {
        let ([outputs, inputs], name) = (self.weights.shape(), &self.name);
        let start = Start::Normal { deviation: (inputs as f32).sqrt().recip() };
        let down = supply.take(format!("{prefix}{name}.down"), [rank, inputs], start)?;
        let up =
            supply.take(format!("{prefix}{name}.up"), [rank, outputs], Start::Constant(0.0))?;
        let adapter = Adapter { down, up: up * self.adapter_scale };
        if merge {
            self.weights = self.weights.merged(adapter);
        } else {
            self.adapter = Some(adapter);
        }
        Ok(())
    }

    pub fn forward(&self, input: Tensor<2>) -> Tensor<2> {
        let output = self.weights.apply(input, self.adapter.clone());
        self.bias.iter().fold(output, |output, bias| output + bias.clone())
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

    pub fn forward(&self, input: Tensor<2>) -> Tensor<2> {
        normalize(input, self.gain.clone(), Norm { centered: false, epsilon: self.epsilon })
    }
}
