//! Numbers in the host's memory.

use burn::tensor::{Device, Tensor};
use namebound_kernels::{dot, matrix};

use crate::{Error, Result};

/// A matrix in the host's memory.
#[derive(Clone, Debug, PartialEq)]
pub struct HostMatrix {
    /// `[rows, columns]`
    pub shape: [usize; 2],
    /// The numbers, row after row.
    pub data: Vec<f32>,
}

impl HostMatrix {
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

pub(crate) fn decode<const N: usize>(bytes: &[u8], number: impl Fn([u8; N]) -> f32) -> Vec<f32> {
    bytes.as_chunks().0.iter().map(|&raw| number(raw)).collect()
}
