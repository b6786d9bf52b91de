//! Trained matrices, by name.

use std::collections::BTreeMap;

use burn::tensor::{Device, Tensor};
use namebound_kernels::matrix;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;

use crate::{Error, Pack, Result};

/// A matrix in the host's memory.
#[derive(Clone, Debug, PartialEq)]
pub struct Values {
    /// `[rows, columns]`
    pub shape: [usize; 2],
    /// The numbers, row after row.
    pub data: Vec<f32>,
}

impl Values {
    /// Copies a tensor off its device without blocking, which a browser cannot do.
    pub async fn read(tensor: Tensor<2>) -> Result<Self> {
        let shape = tensor.dims();
        let data =
            tensor.into_data_async().await.map_err(|error| Error::Device(error.to_string()))?;
        let data = data.try_into_vec().map_err(|error| Error::Device(error.to_string()))?;
        Ok(Self { shape, data })
    }

    /// Moves the numbers to a device.
    pub fn into_tensor(self, device: &Device) -> Tensor<2> {
        matrix(self.data, self.shape, device)
    }

    /// One row.
    pub fn row(&self, row: usize) -> &[f32] {
        &self.data[row * self.shape[1]..][..self.shape[1]]
    }

    /// The rows of some pieces.
    pub(crate) fn select(&self, pieces: &[u32]) -> Self {
        let rows: Vec<&[f32]> = pieces.iter().map(|&piece| self.row(piece as usize)).collect();
        Self { shape: [pieces.len(), self.shape[1]], data: rows.concat() }
    }

    /// The mean of some rows, or zero for none.
    pub(crate) fn mean(&self, rows: impl ExactSizeIterator<Item = usize>) -> Vec<f32> {
        let (mut mean, count) = (vec![0.0; self.shape[1]], rows.len() as f32);
        for row in rows {
            mean.iter_mut().zip(self.row(row)).for_each(|(mean, value)| *mean += value / count);
        }
        mean
    }
}

/// The trained matrices of a [`Network`](crate::Network), by name. Those of the base model's
/// adapters start with [`Network::ADAPTER_PREFIX`](crate::Network::ADAPTER_PREFIX).
pub type Parameters = BTreeMap<String, Tensor<2>>;

/// How a matrix starts out before training.
#[derive(Clone, Copy)]
pub(crate) enum Start {
    Constant(f32),
    Normal { deviation: f32 },
    Uniform { low: f32, high: f32 },
}

/// Hands each layer its matrices: trained ones, or fresh ones that it also records.
pub(crate) struct Supply {
    pub parameters: Parameters,
    device: Device,
    fresh: Option<StdRng>,
}

impl Supply {
    pub fn trained(parameters: Parameters, device: &Device) -> Self {
        Self { parameters, device: device.clone(), fresh: None }
    }

    pub fn from_pack(pack: &Pack, device: &Device) -> Result<Self> {
        let values = pack.values()?.into_iter();
        Ok(Self::trained(
            values.map(|(name, values)| (name, values.into_tensor(device))).collect(),
            device,
        ))
    }

    pub fn fresh(seed: u64, device: &Device) -> Self {
        let fresh = Some(StdRng::seed_from_u64(seed));
        Self { parameters: Parameters::new(), device: device.clone(), fresh }
    }

    pub fn take(&mut self, name: String, shape: [usize; 2], start: Start) -> Result<Tensor<2>> {
        if let Some(rng) = &mut self.fresh {
            let draw = |_| match start {
                Start::Constant(value) => value,
                Start::Normal { deviation } => deviation * rng.sample::<f32, _>(StandardNormal),
                Start::Uniform { low, high } => rng.random_range(low..high),
            };
            let values = (0..shape[0] * shape[1]).map(draw).collect();
            self.parameters.insert(name.clone(), matrix(values, shape, &self.device));
        }
        match self.parameters.get(&name) {
            Some(tensor) if tensor.dims() == shape => Ok(tensor.clone()),
            Some(tensor) => Err(Error::Checkpoint(format!(
                "it needs {name} to be {shape:?}, and the pack's is {:?}; \
                 use the base model that the pack was trained on",
                tensor.dims()
            ))),
            None => Err(Error::Checkpoint(format!(
                "it needs {name}, which the pack lacks; \
                 use the base model that the pack was trained on"
            ))),
        }
    }
}
