//! A pretrained matrix in the host's memory, where a request takes the few rows that it needs.

use std::borrow::Cow;
use std::sync::Arc;

use burn::tensor::Device;
use namebound_kernels::{BlockMatrix, FrozenLinear, Precision, QuantizedMatrix};

use super::host::{HostMatrix, mean};

/// Clones share the numbers.
#[derive(Clone)]
pub(crate) enum WeightMatrix {
    /// With the precision in which it multiplies.
    Float(Arc<HostMatrix>, Precision),
    Quantized(QuantizedMatrix),
    Blocks(BlockMatrix),
}

impl WeightMatrix {
    /// `[rows, columns]`
    pub fn shape(&self) -> [usize; 2] {
        match self {
            Self::Float(values, _) => values.shape,
            Self::Quantized(weights) => weights.shape(),
            Self::Blocks(weights) => weights.shape(),
        }
    }

    pub fn row(&self, row: usize) -> Cow<'_, [f32]> {
        match self {
            Self::Float(values, _) => values.row(row).into(),
            Self::Quantized(weights) => weights.row(row).into(),
            Self::Blocks(weights) => weights.row(row).into(),
        }
    }

    /// The rows of some pieces.
    pub fn select(&self, pieces: &[u32]) -> HostMatrix {
        let rows: Vec<_> = pieces.iter().map(|&piece| self.row(piece as usize)).collect();
        HostMatrix { shape: [pieces.len(), self.shape()[1]], data: rows.concat() }
    }

    /// The mean of some rows, or zero for none.
    pub fn mean(&self, rows: impl ExactSizeIterator<Item = usize>) -> Vec<f32> {
        mean(rows.map(|row| self.row(row)), self.shape()[1])
    }

    /// The mean of all rows.
    pub fn mean_row(&self) -> Vec<f32> {
        match self {
            Self::Quantized(weights) => weights.mean_row(),
            _ => self.mean(0..self.shape()[0]),
        }
    }

    pub fn into_values(self) -> HostMatrix {
        match self {
            Self::Float(values, _) => Arc::unwrap_or_clone(values),
            _ => self.select(&Vec::from_iter(0..self.shape()[0] as u32)),
        }
    }

    /// As the weights of a linear layer.
    pub fn into_frozen(self, device: &Device) -> FrozenLinear {
        match self {
            Self::Float(_, precision) => {
                FrozenLinear::with_precision(self.into_values().into_tensor(device), precision)
            }
            Self::Quantized(weights) => FrozenLinear::from_quantized(weights, device),
            Self::Blocks(weights) => FrozenLinear::from_blocks(weights, device),
        }
    }
}
