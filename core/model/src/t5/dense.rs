//! A pretrained linear layer, and its low-rank adapter (LoRA).

use std::sync::Arc;

use burn::tensor::{Device, Tensor};

use crate::Result;
use crate::checkpoint::Weights;
use crate::parameters::{Start, Supply};

#[derive(Clone)]
pub(crate) struct Dense {
    name: Arc<str>,
    weight: Tensor<2>, // [outputs, inputs]
    /// T5's layers differ in size a hundredfold. Scaling each adapter by its layer's own size lets
    /// one learning rate suit them all.
    adapter_scale: f32,
    adapter: Option<Adapter>,
}

#[derive(Clone)]
struct Adapter {
    down: Tensor<2>, // [rank, inputs]
    up: Tensor<2>,   // [outputs, rank]
}

impl Dense {
    pub(super) fn load(
        weights: &Weights,
        name: String,
        shape: [usize; 2],
        device: &Device,
    ) -> Result<Self> {
        let values = weights.get(&format!("{name}.weight"), shape)?;
        let squares =
            values.data.chunks(shape[1]).map(|row| row.iter().map(|x| x * x).sum::<f32>());
        let adapter_scale = 2.0 * (squares.sum::<f32>() / values.data.len() as f32).sqrt();
        Ok(Self {
            name: name.into(),
            weight: values.into_tensor(device),
            adapter_scale,
            adapter: None,
        })
    }

    pub(super) fn adapt(
        &mut self,
        supply: &mut Supply,
        prefix: &str,
        rank: usize,
        merge: bool,
    ) -> Result<()> {
        let ([outputs, inputs], name) = (self.weight.dims(), &self.name);
        let start = Start::Normal { deviation: (inputs as f32).sqrt().recip() };
        let down = supply.take(format!("{prefix}{name}.down"), [rank, inputs], start)?;
        let up =
            supply.take(format!("{prefix}{name}.up"), [outputs, rank], Start::Constant(0.0))?;
        let up = up * self.adapter_scale;
        if merge {
            self.weight = up.matmul(down) + self.weight.clone();
        } else {
            self.adapter = Some(Adapter { down, up });
        }
        Ok(())
    }

    pub(super) fn forward(&self, input: Tensor<2>) -> Tensor<2> {
        let output = input.clone().matmul(self.weight.clone().transpose());
        match self.adapter.clone() {
            // Two thin products: forming the full update would cost as much as tuning it.
            Some(Adapter { down, up }) => {
                output + input.matmul(down.transpose()).matmul(up.transpose())
            }
            None => output,
        }
    }
}
