//! Block-quantized weights on a GPU, where they stay packed between products.
//!
//! A product unpacks one slab of rows after another with burn's own operations, so the device never
//! holds more than a few slabs in f32.

use std::ops::Range;

use burn::tensor::{Device, Int, Tensor, TensorData};

use super::strip::{BLOCK, Plane};
use super::{BlockFormat, BlockMatrix};
use crate::matrix;

/// In f32 this is 32 MB, well within any device's limit for one buffer.
const WEIGHTS_PER_SLAB: usize = if cfg!(test) { 1 << 12 } else { 1 << 23 };

#[derive(Debug)]
pub(crate) struct DeviceBlocks {
    slabs: Vec<Slab>,
    shape: [usize; 2],
}

/// Some rows, in groups of weights that are each `scale * integer - minimum`.
#[derive(Debug)]
struct Slab {
    low: DevicePlane,
    high: Option<DevicePlane>,
    /// `[groups, 1]`
    scales: Tensor<2>,
    minimums: Tensor<2>,
}

#[derive(Debug)]
struct DevicePlane {
    plane: Plane,
    /// `[words, 1]`, with the first integer in the lowest bits.
    words: Tensor<2, Int>,
    /// `[1, integers of a word]`
    shifts: Tensor<2, Int>,
}

impl DeviceBlocks {
    pub fn new(weights: &BlockMatrix, device: &Device) -> Self {
        let shape @ [rows, columns] = weights.shape();
        let step = (WEIGHTS_PER_SLAB / columns).max(1);
        let slab = |first: usize| Slab::new(weights, first..rows.min(first + step), device);
        Self { slabs: (0..rows).step_by(step).map(slab).collect(), shape }
    }

    /// `[outputs, inputs]`
    pub fn shape(&self) -> [usize; 2] {
        self.shape
    }

    /// Each slab's weights in f32, made only when the iterator gets to it.
    pub fn unpacked(&self) -> impl Iterator<Item = Tensor<2>> {
        self.slabs.iter().map(|slab| slab.unpack(self.shape[1]))
    }
}

impl Slab {
    fn new(weights: &BlockMatrix, rows: Range<usize>, device: &Device) -> Self {
        let format = weights.format;
        let columns = weights.shape[1];
        let halves_per_group = if format == BlockFormat::Q6K { 1 } else { 2 };
        let mut integers = Vec::with_capacity(rows.len() * columns);
        let mut terms = Vec::new();
        for row in rows {
            let mut left = columns;
            for superblock in weights.superblocks(row) {
                let used = left.min(superblock.integers.len());
                left -= used;
                integers.extend_from_slice(&superblock.integers[..used]);
                let halves = format.terms(&superblock).into_iter().take(used / (BLOCK / 2));
                terms.extend(halves.step_by(halves_per_group));
            }
        }
        let term =
            |at: usize| matrix(terms.iter().map(|it| it[at]).collect(), [terms.len(), 1], device);
        let (low, high) = format.planes();
        Self {
            low: DevicePlane::new(low, &integers, device),
            high: high.map(|high| DevicePlane::new(high, &integers, device)),
            scales: term(0),
            minimums: term(1),
        }
    }

    fn unpack(&self, columns: usize) -> Tensor<2> {
        let groups = self.scales.dims()[0];
        let mut integers = self.low.unpack(groups);
        if let Some(high) = &self.high {
            integers = integers + high.unpack(groups).mul_scalar(1 << high.plane.first);
        }
        let count = integers.shape().num_elements();
        let weights = integers.float() * self.scales.clone() - self.minimums.clone();
        weights.reshape([count / columns, columns])
    }
}

impl DevicePlane {
    fn new(plane: Plane, integers: &[u8], device: &Device) -> Self {
        let per_word = 32 / plane.bits;
        let word = |integers: &[u8]| {
            let parts = integers.iter().map(|integer| integer >> plane.first & plane.mask());
            parts.rfold(0_u32, |word, part| word << plane.bits | u32::from(part)) as i32
        };
        let words = Vec::from_iter(integers.chunks(per_word).map(word));
        let shifts = Vec::from_iter((0..32_i32).step_by(plane.bits));
        Self {
            plane,
            words: Tensor::from_data(
                TensorData::new(words, [integers.len() / per_word, 1]),
                device,
            ),
            shifts: Tensor::from_data(TensorData::new(shifts, [1, per_word]), device),
        }
    }

    /// `[groups, integers of a group]`
    fn unpack(&self, groups: usize) -> Tensor<2, Int> {
        let shape = [self.words.dims()[0], self.shifts.dims()[1]];
        let shifted =
            self.words.clone().expand(shape).bitwise_right_shift(self.shifts.clone().expand(shape));
        let integers = shifted.bitwise_and_scalar(i32::from(self.plane.mask()));
        integers.reshape([groups, shape[0] * shape[1] / groups])
    }
}
