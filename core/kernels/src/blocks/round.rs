//! Rounding weights to a few bits, with a scale and a minimum for each block.
//!
//! A block's own range is seldom the best one: a slightly other range puts the levels nearer to
//! most weights. So several are tried, each improved by least squares. The eight blocks of a
//! superblock go through this together, one in each lane of a vector.

use std::array::from_fn;

use half::f16;

use super::strip::{BLOCK, BLOCKS, BlockFormat, Superblock};
use crate::simd::{magnitude, multiply_add, nearest, reciprocal, vectorized, whole};

/// By how many levels each end of the range is tried further in.
const INSETS: [f32; 3] = [-0.25, 0.1, 0.45];
/// The largest scale or minimum, in units of its superblock's factor.
const SCALE_RANGE: f32 = 127.0;

type PerBlock = [f32; BLOCKS];

/// Rounds rows of `columns` values to [`Q4K`](BlockFormat::Q4K) or [`Q5K`](BlockFormat::Q5K).
///
/// # Panics
/// If the format is another, or the rows are not whole blocks.
pub fn round_to_blocks(values: &[f32], columns: usize, format: BlockFormat) -> Vec<Superblock> {
    assert!(matches!(format, BlockFormat::Q4K | BlockFormat::Q5K), "the format has no minimum");
    assert_eq!([values.len() % columns, columns % BLOCK], [0, 0], "the rows are not whole blocks");
    let top = ((1 << format.bits()) - 1) as f32;
    let mut superblocks = Vec::new();
    vectorized(
        #[inline(always)]
        |fused| {
            for values in values.chunks(columns).flat_map(|row| row.chunks(Superblock::COLUMNS)) {
                let blocks = Blocks::new(values, top, fused);
                superblocks.push(blocks.round(blocks.best_levels()));
            }
        },
    );
    superblocks
}

/// The values `low + scale * integer` that each block can hold.
#[derive(Clone, Copy)]
struct Levels {
    low: PerBlock,
    scale: PerBlock,
}

struct Blocks {
    values: [PerBlock; BLOCK],
    /// The largest integer.
    top: f32,
    fused: bool,
}

impl Blocks {
    #[inline(always)]
    fn new(row: &[f32], top: f32, fused: bool) -> Self {
        let mut values = [[0.0; BLOCKS]; BLOCK];
        for (block, row) in row.chunks(BLOCK).enumerate() {
            for (values, &value) in values.iter_mut().zip(row) {
                values[block] = value;
            }
        }
        Self { values, top, fused }
    }

    #[inline(always)]
    fn best_levels(&self) -> Levels {
        let mut least = self.values[0];
        let mut most = self.values[0];
        let mut mean = [0.0; BLOCKS];
        for values in &self.values {
            for at in 0..BLOCKS {
                least[at] = if values[at] < least[at] { values[at] } else { least[at] };
                most[at] = if values[at] > most[at] { values[at] } else { most[at] };
                mean[at] += values[at] / BLOCK as f32;
            }
        }
        let mut best = Levels { low: mean, scale: [0.0; BLOCKS] };
        let mut explained = [0.0; BLOCKS];
        for below in INSETS {
            for above in INSETS {
                let scale: PerBlock =
                    from_fn(|at| (most[at] - least[at]) / (self.top + below + above));
                let low = from_fn(|at| least[at] + below * scale[at]);
                self.improve(Levels { low, scale }, mean, &mut best, &mut explained);
            }
        }
        self.improve(best, mean, &mut best, &mut explained);
        best
    }

    /// Rounds to `tried`, and fits levels to those integers. They become a block's `best` if they
    /// explain more of its variance.
    #[inline(always)]
    fn improve(&self, tried: Levels, mean: PerBlock, best: &mut Levels, explained: &mut PerBlock) {
        let inverse = tried.scale.map(reciprocal);
        let mut sum = [0.0; BLOCKS];
        let mut squares = [0.0; BLOCKS];
        let mut covariance = [0.0; BLOCKS];
        for values in &self.values {
            for at in 0..BLOCKS {
                let integer = self.integer((values[at] - tried.low[at]) * inverse[at]);
                sum[at] += integer;
                squares[at] = multiply_add(integer, integer, squares[at], self.fused);
                covariance[at] =
                    multiply_add(integer, values[at] - mean[at], covariance[at], self.fused);
            }
        }
        for at in 0..BLOCKS {
            let mean_integer = sum[at] / BLOCK as f32;
            let scale = covariance[at] * reciprocal(squares[at] - sum[at] * mean_integer);
            let gain = scale * covariance[at];
            let is_better = gain > explained[at];
            explained[at] = if is_better { gain } else { explained[at] };
            best.scale[at] = if is_better { scale } else { best.scale[at] };
            best.low[at] = if is_better { mean[at] - scale * mean_integer } else { best.low[at] };
        }
    }

    #[inline(always)]
    fn integer(&self, level: f32) -> f32 {
        let level = if level > 0.0 { level } else { 0.0 };
        nearest(if level < self.top { level } else { self.top })
    }

    /// Rounds the levels themselves, and then the values to those.
    #[inline(always)]
    fn round(&self, levels: Levels) -> Superblock {
        let (scale_factor, scales) = to_bytes(levels.scale);
        let scale = scales.map(|byte| byte * scale_factor.to_f32());
        // The middle of the range stays where it was.
        let shift: PerBlock = from_fn(|at| (scale[at] - levels.scale[at]) * self.top / 2.0);
        let (minimum_factor, minimums) = to_bytes(from_fn(|at| shift[at] - levels.low[at]));
        let minimum = minimums.map(|byte| byte * minimum_factor.to_f32());
        let inverse = scale.map(reciprocal);
        let mut integers = [0; Superblock::COLUMNS];
        for (column, values) in self.values.iter().enumerate() {
            let rounded: PerBlock =
                from_fn(|at| self.integer((values[at] + minimum[at]) * inverse[at]));
            for (block, rounded) in rounded.into_iter().enumerate() {
                integers[block * BLOCK + column] = whole(rounded) as u8;
            }
        }
        Superblock {
            factors: [scale_factor, minimum_factor].map(f16::to_bits),
            scales: from_fn(|at| [scales[at], minimums[at]].map(|byte| byte as i8 as u8)),
            integers,
        }
    }
}

/// A factor, and the multiples of it that are nearest to the values and fit a signed byte.
#[inline(always)]
fn to_bytes(values: PerBlock) -> (f16, PerBlock) {
    let least = magnitude(&values) / SCALE_RANGE;
    let factor = f16::from_f32(least);
    let factor = f16::from_bits(factor.to_bits() + u16::from(factor.to_f32() < least));
    let inverse = reciprocal(factor.to_f32());
    (factor, values.map(|value| nearest(value * inverse)))
}

#[cfg(test)]
mod tests {
    use rand::rngs::StdRng;
    use rand::{RngExt, SeedableRng};

    use super::*;

    /// The error of rounding, as a share of the values' size.
    fn error(values: &[f32], columns: usize, format: BlockFormat) -> f32 {
        let rounded = format.decode(&round_to_blocks(values, columns, format), columns);
        assert_eq!(rounded.len(), values.len());
        let errors = values.iter().zip(rounded).map(|(value, rounded)| (value - rounded).powi(2));
        (errors.sum::<f32>() / values.iter().map(|value| value * value).sum::<f32>()).sqrt()
    }

    #[test]
    fn bell_shaped_weights_of_any_size_round_better_than_to_their_own_range() {
        let rng = &mut StdRng::seed_from_u64(1);
        for (columns, size) in [(32, 1.0), (256, 0.02), (576, 1e-3), (2048, 300.0)] {
            let mut bell = |_| (0..12).map(|_| rng.random_range(-0.5..0.5)).sum::<f32>() * size;
            let values = Vec::from_iter((0..columns * 200).map(&mut bell));
            // A block's own range gives 0.077 and 0.037.
            for (format, most) in [(BlockFormat::Q4K, 0.072), (BlockFormat::Q5K, 0.036)] {
                let found = error(&values, columns, format);
                assert!(found < most, "{found} for {format:?} and {size}");
            }
        }
    }

    #[test]
    fn even_blocks_and_lone_values_survive() {
        let mut values = [[0.0; BLOCK], [0.5; BLOCK], [-0.25; BLOCK], [0.0; BLOCK]].concat();
        values[100] = 3.0;
        assert!(error(&values, values.len(), BlockFormat::Q4K) < 0.01);
        let zeros = round_to_blocks(&[0.0; 64], 64, BlockFormat::Q4K);
        assert_eq!(zeros, [Superblock::ZERO]);
    }
}
