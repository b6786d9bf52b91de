//! Matrix products in 16-bit integers, which AVX2 multiplies twice as fast as floats.
//!
//! Each run of [`DEPTH`] values in a row has a scale of its own and keeps about twelve bits, which
//! is finer than the bf16 that the weights were published in.

use std::arch::x86_64::{
    _mm256_add_epi32, _mm256_cvtepi32_ps, _mm256_loadu_si256, _mm256_madd_epi16, _mm256_set1_epi32,
    _mm256_setzero_si256, _mm256_storeu_ps,
};
use std::ops::Range;

use crate::product::{BLOCK, COLUMNS, ROWS, add_tile, share_columns};
use crate::simd::{magnitude, prefetch, vectorized, whole};

/// The length of the sums that are taken in 32-bit integers.
const DEPTH: usize = 192;
/// The largest magnitudes. Their product times `DEPTH` is just below 2³¹.
const INPUT_RANGE: f32 = 4095.0;
const WEIGHT_RANGE: f32 = 2730.0;

/// Neighbouring values of a row, which one instruction multiplies and adds.
type Pair = [i16; 2];
type Run = [Pair; DEPTH / 2];

/// `[outputs, inputs]` weights in strips of [`COLUMNS`] outputs. One exists only where AVX2 does.
pub(crate) struct ShortWeights {
    /// `[strips, runs]`, each with its outputs' scales.
    runs: Vec<([[Pair; COLUMNS]; DEPTH / 2], [f32; COLUMNS])>,
    shape: [usize; 2],
}

/// Rounds up to `DEPTH` values into `run`, and returns the scale that restores them.
#[inline(always)]
fn round(values: &[f32], range: f32, run: &mut Run) -> f32 {
    let largest = magnitude(values);
    let factor = if largest > 1e-30 { range / largest } else { 0.0 };
    for (short, value) in run.as_flattened_mut().iter_mut().zip(values) {
        *short = whole(value * factor) as i16;
    }
    largest / range
}

impl ShortWeights {
    pub fn is_available() -> bool {
        is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma")
    }

    /// # Panics
    /// Unless it [is available](Self::is_available).
    pub fn new(values: &[f32], shape: [usize; 2]) -> Self {
        assert!(Self::is_available(), "the processor lacks AVX2");
        let per_row = shape[1].div_ceil(DEPTH);
        let empty = ([[[0; 2]; COLUMNS]; DEPTH / 2], [0.0; COLUMNS]);
        let mut runs = vec![empty; shape[0].div_ceil(COLUMNS) * per_row];
        vectorized(
            #[inline(always)]
            |_| {
                for (row, values) in values.chunks(shape[1]).enumerate() {
                    for (values, (pairs, scales)) in
                        values.chunks(DEPTH).zip(&mut runs[row / COLUMNS * per_row..])
                    {
                        let mut run = [[0; 2]; DEPTH / 2];
                        scales[row % COLUMNS] = round(values, WEIGHT_RANGE, &mut run);
                        for (pairs, pair) in pairs.iter_mut().zip(run) {
                            pairs[row % COLUMNS] = pair;
                        }
                    }
                }
            },
        );
        Self { runs, shape }
    }

    pub fn shape(&self) -> [usize; 2] {
        self.shape
    }

    /// The weights as they were rounded, row after row.
    pub fn to_rows(&self) -> Vec<f32> {
        let mut values = vec![0.0; self.shape[0] * self.shape[1]];
        for (row, values) in values.chunks_mut(self.shape[1]).enumerate() {
            let runs = &self.runs[row / COLUMNS * self.shape[1].div_ceil(DEPTH)..];
            let lane = row % COLUMNS;
            for (values, (pairs, scales)) in values.chunks_mut(DEPTH).zip(runs) {
                for (at, value) in values.iter_mut().enumerate() {
                    *value = f32::from(pairs[at / 2][lane][at % 2]) * scales[lane];
                }
            }
        }
        values
    }

    /// `result += input · selfᵀ`, row after row. The sums are the same whatever the number of threads.
    pub fn add_product(&self, result: &mut [f32], input: &[f32]) {
        let [width, depth] = self.shape;
        let per_row = self.shape[1].div_ceil(DEPTH);
        let rows = input.len() / depth;
        // `[tiles, runs]`
        let mut tiles =
            vec![([[[0; 2]; DEPTH / 2]; ROWS], [0.0; ROWS]); rows.div_ceil(ROWS) * per_row];
        vectorized(
            #[inline(always)]
            |_| {
                for (row, values) in input.chunks(depth).enumerate() {
                    for (values, (runs, scales)) in
                        values.chunks(DEPTH).zip(&mut tiles[row / ROWS * per_row..])
                    {
                        scales[row % ROWS] = round(values, INPUT_RANGE, &mut runs[row % ROWS]);
                    }
                }
            },
        );
        share_columns(result, [rows, width, depth], |result, width, strips| {
            // SAFETY: `new` made sure of both features.
            unsafe { self.add_strips(result, width, &tiles, strips) }
        });
    }

    #[target_feature(enable = "avx2,fma")]
    fn add_strips(
        &self,
        result: &mut [f32],
        width: usize,
        tiles: &[([Run; ROWS], [f32; ROWS])],
        strips: Range<usize>,
    ) {
        let per_row = self.shape[1].div_ceil(DEPTH);
        for (result, tiles) in
            result.chunks_mut(BLOCK * ROWS * width).zip(tiles.chunks(BLOCK * per_row))
        {
            // Four runs of a strip stay in L1, and those of a block of tiles in L2.
            for first in (0..per_row).step_by(4) {
                let span = first..per_row.min(first + 4);
                for (strip, column) in strips.clone().zip((0..).step_by(COLUMNS)) {
                    let weights = &self.runs[strip * per_row..][span.clone()];
                    for (rows, tile) in result.chunks_mut(ROWS * width).zip(tiles.chunks(per_row)) {
                        rows[column..].chunks(width).for_each(prefetch);
                        let mut totals = [[0.0; COLUMNS]; ROWS];
                        for ((runs, row_scales), (pairs, scales)) in
                            tile[span.clone()].iter().zip(weights)
                        {
                            let sums = tile_sums(runs, pairs);
                            for row in 0..ROWS {
                                for at in 0..COLUMNS {
                                    totals[row][at] = sums[row][at]
                                        .mul_add(row_scales[row] * scales[at], totals[row][at]);
                                }
                            }
                        }
                        add_tile(&mut rows[column..], width, width - column, totals);
                    }
                }
            }
        }
    }
}

/// Not inlined, so that the twelve sums have the registers to themselves.
#[inline(never)]
#[target_feature(enable = "avx2,fma")]
fn tile_sums(runs: &[Run; ROWS], weights: &[[Pair; COLUMNS]; DEPTH / 2]) -> [[f32; COLUMNS]; ROWS] {
    let mut sums = [[_mm256_setzero_si256(); 2]; ROWS];
    for (at, pairs) in weights.iter().enumerate() {
        // SAFETY: each half of `pairs` is 32 bytes long.
        let halves = unsafe {
            [
                _mm256_loadu_si256(pairs.as_ptr().cast()),
                _mm256_loadu_si256(pairs[8..].as_ptr().cast()),
            ]
        };
        for row in 0..ROWS {
            // SAFETY: a pair is four bytes long.
            let pair =
                _mm256_set1_epi32(unsafe { runs[row][at].as_ptr().cast::<i32>().read_unaligned() });
            for half in 0..2 {
                sums[row][half] =
                    _mm256_add_epi32(sums[row][half], _mm256_madd_epi16(pair, halves[half]));
            }
        }
    }
    let mut floats = [[0.0; COLUMNS]; ROWS];
    for row in 0..ROWS {
        for half in 0..2 {
            // SAFETY: eight floats follow the start of each half.
            unsafe {
                _mm256_storeu_ps(
                    floats[row][8 * half..].as_mut_ptr(),
                    _mm256_cvtepi32_ps(sums[row][half]),
                )
            };
        }
    }
    floats
}

impl std::fmt::Debug for ShortWeights {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "ShortWeights({:?})", self.shape)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_largest_sums_do_not_overflow_and_nan_survives() {
        if ShortWeights::is_available() {
            let weights = ShortWeights::new(&[-3.0; 500], [1, 500]);
            let product = |input: &[f32]| {
                let mut result = [0.0];
                weights.add_product(&mut result, input);
                result[0]
            };
            assert!((product(&[-2.0; 500]) - 3000.0).abs() < 0.01);
            assert_eq!(product(&[0.0; 500]), 0.0);
            assert!(product(&[&[1.0; 499][..], &[f32::NAN]].concat()).is_nan());
        }
    }
}
