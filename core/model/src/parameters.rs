//! Trained matrices, by name.

use std::collections::BTreeMap;

use burn::tensor::{Device, Tensor};
use namebound_kernels::{Frozen, dot, matrix};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;

use crate::pack::misfit;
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

    /// The mean of some rows, or zero for none.
    pub(crate) fn mean(&self, rows: impl ExactSizeIterator<Item = usize>) -> Vec<f32> {
        mean(rows.map(|row| self.row(row)), self.shape[1])
    }
}

pub(crate) fn mean(rows: impl ExactSizeIterator<Item: AsRef<[f32]>>, width: usize) -> Vec<f32> {
    let mut mean = vec![0.0; width];
    let count = rows.len() as f32;
    for row in rows {
        mean.iter_mut().zip(row.as_ref()).for_each(|(mean, value)| *mean += value / count);
    }
    mean
}

/// The vector of length 1 in the same direction.
pub(crate) fn unit(mut vector: Vec<f32>) -> Vec<f32> {
    let length = dot(&vector, &vector).sqrt().max(1e-12);
    vector.iter_mut().for_each(|value| *value /= length);
    vector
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
    origin: Origin,
}

enum Origin {
    /// They are all there already, and train on.
    Training,
    Fresh(Box<StdRng>),
    /// They are read when they are asked for, and never change. Linear layers stay in int8 or not.
    Pack {
        pack: Box<Pack>,
        rounded: bool,
    },
}

impl Supply {
    pub fn trained(parameters: Parameters, device: &Device) -> Self {
        Self { parameters, device: device.clone(), origin: Origin::Training }
    }

    pub fn from_pack(pack: &Pack, rounded: bool, device: &Device) -> Self {
        let origin = Origin::Pack { pack: Box::new(pack.clone()), rounded };
        Self { parameters: Parameters::new(), device: device.clone(), origin }
    }

    pub fn fresh(seed: u64, device: &Device) -> Self {
        let origin = Origin::Fresh(Box::new(StdRng::seed_from_u64(seed)));
        Self { parameters: Parameters::new(), device: device.clone(), origin }
    }

    /// Whether its matrices will never change, so that they can be merged and laid out once.
    pub fn is_final(&self) -> bool {
        matches!(self.origin, Origin::Pack { .. })
    }

    pub fn take(&mut self, name: String, shape: [usize; 2], start: Start) -> Result<Tensor<2>> {
        let found = match &mut self.origin {
            Origin::Training => self.parameters.get(&name).cloned(),
            Origin::Fresh(rng) => {
                let draw = |_| match start {
                    Start::Constant(value) => value,
                    Start::Normal { deviation } => deviation * rng.sample::<f32, _>(StandardNormal),
                    Start::Uniform { low, high } => rng.random_range(low..high),
                };
                let tensor =
                    matrix((0..shape[0] * shape[1]).map(draw).collect(), shape, &self.device);
                self.parameters.insert(name.clone(), tensor.clone());
                Some(tensor)
            }
            Origin::Pack { pack, .. } => pack.find(&name)?.map(|it| it.into_tensor(&self.device)),
        };
        match found {
            Some(tensor) if tensor.dims() == shape => Ok(tensor),
            other => Err(misfit(&name, shape, other.map(|tensor| tensor.dims()))),
        }
    }

    /// As [`take`](Self::take), for the weights of a linear layer that does not train.
    pub fn freeze(&mut self, name: String, shape: [usize; 2], start: Start) -> Result<Frozen> {
        if let Origin::Pack { pack, rounded: true } = &self.origin
            && let Some(weights) = pack.rounded(&name, shape)
        {
            return Ok(Frozen::from_rounded(weights, &self.device));
        }
        Ok(Frozen::new(self.take(name, shape, start)?))
    }
}
