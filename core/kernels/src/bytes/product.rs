//! The product of f32 inputs and int8 weights.
//!
//! Inputs are rounded to 16 bits and not to 8. That multiplies as fast without AVX-512, and keeps
//! the few huge values that T5's and Llama's states have from drowning the others.

use super::sparse::{RUN, SparseRow};
use super::tile::{self, COLUMNS, Group, Pair, ROWS, STRIPS, Sums};
use super::{Parts, QuantizedMatrix};
use crate::parts::{Columns, fill_rows};
use crate::product::starting;
use crate::simd::{magnitude, reciprocal, vectorized_wide, whole};
use crate::team;

/// From this many rows for each part, threads share out rows and not columns. They then round their
/// own inputs, but each reads all the weights.
const LEAST_ROWS: usize = 6 * ROWS;
/// This many weights stay in L2, while each tile of rows in turn stays in L1.
const WEIGHTS_PER_BLOCK: usize = 128 << 10;
/// So many weights stay in L2 when they are widened to 16 bits.
#[cfg(target_arch = "x86_64")]
const MOST_WIDENED: usize = 192 << 10;
/// The most rows that are rounded at once.
const MOST_ROWS: usize = 24 * ROWS;
/// Fetching a weight takes about as long as multiplying it with this many rows.
const FETCH_COST: usize = 3;

/// The outputs of the strips that are multiplied together.
const SPAN: usize = STRIPS * COLUMNS;

/// Rounded input rows.
struct Input {
    pairs: Vec<Pair>,
    /// For each row, the factor that restores it, and its product with the weights' mean.
    factors: Vec<[f32; 2]>,
    per_row: usize,
}

impl QuantizedMatrix {
    /// `start + input · selfᵀ`, row after row, with the rows of `start` repeated as needed. The sums
    /// are the same whatever the number of threads, the other rows and the instruction set.
    pub(crate) fn product(&self, start: Option<&[f32]>, input: &[f32]) -> Vec<f32> {
        let [width, depth] = self.shape;
        let rows = input.len() / self.shape[1];
        let parts = team::parts_for((rows + FETCH_COST).saturating_mul(width * depth));
        if rows >= parts * LEAST_ROWS {
            let runs = rows.div_ceil(MOST_ROWS).next_multiple_of(parts);
            let step = rows.div_ceil(runs);
            return fill_rows([rows, width], step, start, |first, run| {
                self.add_product(run, &input[first * depth..][..run.len() / width * depth], 1);
            });
        }
        let mut result = starting(start, rows * width);
        self.add_product(&mut result, input, parts);
        result
    }

    fn add_product(&self, result: &mut [f32], input: &[f32], parts: usize) {
        let width = self.shape[0];
        let input = self.round_input(input);
        let by_input = vectorized_wide(
            #[inline(always)]
            |_| self.weights_by_input(&input.pairs),
        );
        if let Some(by_input) = by_input {
            let step = input.factors.len().div_ceil(parts);
            let runs = result.chunks_mut(step * width).enumerate();
            return team::share(runs, |(at, rows)| {
                vectorized_wide(
                    #[inline(always)]
                    |_| self.add_sparse_rows(rows, &input, at * step, by_input),
                );
            });
        }
        let step = width.div_ceil(parts).next_multiple_of(SPAN);
        team::share(Columns::split(result, [width, width], step), |mut columns| {
            vectorized_wide(
                #[inline(always)]
                |_| self.add_columns(&mut columns, &input),
            );
        });
    }

    fn round_input(&self, input: &[f32]) -> Input {
        let depth = self.shape[1];
        let Parts { column_factors, means, .. } = self.parts();
        let rows = input.len() / depth;
        let per_row = depth.div_ceil(2);
        // No sum of `depth` products can leave an i32.
        let range = (i32::MAX as usize / 128 / depth).min(i16::MAX as usize) as f32;
        let mut pairs = vec![[0; 2]; rows * per_row];
        let mut factors = Vec::with_capacity(rows);
        let mut scaled = vec![0.0; depth];
        vectorized_wide(
            #[inline(always)]
            |_| {
                for (row, pairs) in input.chunks(depth).zip(pairs.chunks_mut(per_row)) {
                    for ((scaled, value), factor) in scaled.iter_mut().zip(row).zip(column_factors)
                    {
                        *scaled = value * f32::from_le_bytes(*factor);
                    }
                    let factor = magnitude(&scaled) / range;
                    let inverse = reciprocal(factor);
                    for (short, value) in pairs.as_flattened_mut().iter_mut().zip(&scaled) {
                        *short = whole(value * inverse) as i16;
                    }
                    factors.push([factor, dot_with_stored(row, means)]);
                }
            },
        );
        Input { pairs, factors, per_row }
    }

    /// Adds the products of the input's rows from `top` on.
    #[inline(always)]
    fn add_sparse_rows(
        &self,
        result: &mut [f32],
        input: &Input,
        top: usize,
        by_input: &[[i8; RUN]],
    ) {
        let row_factors = self.parts().row_factors;
        for (row, outputs) in (top..).zip(result.chunks_mut(self.shape[0])) {
            let [factor, common] = input.factors[row];
            let row =
                SparseRow::new(&input.pairs[row * input.per_row..][..input.per_row], by_input);
            for (run, (outputs, factors)) in
                outputs.chunks_mut(RUN).zip(row_factors.chunks(RUN)).enumerate()
            {
                for ((output, sum), own) in outputs.iter_mut().zip(&row.sums(run)).zip(factors) {
                    *output += *sum as f32 * factor * f32::from_le_bytes(*own) + common;
                }
            }
        }
    }

    #[inline(always)]
    fn add_columns(&self, result: &mut Columns, input: &Input) {
        let parts = self.parts();
        let rows = input.factors.len();
        let range = result.range();
        let strips_at = |column: usize| {
            let count = (range.end - column).div_ceil(COLUMNS).min(STRIPS);
            let groups = &parts.groups[column / COLUMNS * input.per_row..];
            let (groups, next) = groups.split_at(count * input.per_row);
            let factors = parts.row_factors[column..][..count * COLUMNS].as_chunks().0;
            Strips {
                groups,
                next,
                factors,
                start: column - range.start,
                #[cfg(target_arch = "x86_64")]
                widened: None,
            }
        };
        let mut done = range.start;
        #[cfg(target_arch = "x86_64")]
        while rows >= LEAST_ROWS && SPAN * self.shape[1] <= MOST_WIDENED && done < range.end {
            let mut strips = strips_at(done);
            let Some(widened) = tile::Widened::new(strips.groups, input.per_row) else { break };
            strips.widened = Some(widened);
            // Each tile asks for a share of the next strips.
            let next = &strips.next[..strips.next.len().min(strips.groups.len())];
            let mut shares = next.chunks(input.per_row);
            for top in (0..rows).step_by(ROWS) {
                strips.next = shares.next().unwrap_or_default();
                strips.add_tile(result, input, top);
            }
            done += SPAN;
        }
        let block = (WEIGHTS_PER_BLOCK / self.shape[1]).max(1).next_multiple_of(SPAN);
        while done < range.end {
            for top in (0..rows).step_by(ROWS) {
                for column in (done..range.end.min(done + block)).step_by(SPAN) {
                    strips_at(column).add_tile(result, input, top);
                }
            }
            done += block;
        }
    }
}

/// The dot product with little-endian floats, which are padded to whole strips.
#[inline(always)]
fn dot_with_stored(values: &[f32], stored: &[[u8; 4]]) -> f32 {
    let (whole, rest) = values.as_chunks::<COLUMNS>();
    let mut last = [0.0; COLUMNS];
    last[..rest.len()].copy_from_slice(rest);
    let mut sums = [0.0; COLUMNS];
    for (values, stored) in whole.iter().chain([&last]).zip(stored.as_chunks::<COLUMNS>().0) {
        for at in 0..COLUMNS {
            sums[at] += values[at] * f32::from_le_bytes(stored[at]);
        }
    }
    sums.iter().sum()
}

/// Neighbouring strips that are multiplied together.
struct Strips<'a> {
    groups: &'a [Group],
    /// Those that will be multiplied next.
    next: &'a [Group],
    factors: &'a [[[u8; 4]; COLUMNS]],
    /// Their first output among the columns being filled.
    start: usize,
    #[cfg(target_arch = "x86_64")]
    widened: Option<tile::Widened>,
}

impl Strips<'_> {
    /// Adds their products with the tile of rows from `top` on.
    #[inline(always)]
    fn add_tile(&self, result: &mut Columns, input: &Input, top: usize) {
        match ROWS.min(input.factors.len() - top) {
            1 => self.add::<1>(result, input, top),
            2 => self.add::<2>(result, input, top),
            3 => self.add::<3>(result, input, top),
            4 => self.add::<4>(result, input, top),
            5 => self.add::<5>(result, input, top),
            _ => self.add::<ROWS>(result, input, top),
        }
    }

    #[inline(always)]
    fn sums<const R: usize>(&self, rows: [&[Pair]; R], length: usize) -> [Sums<R>; STRIPS] {
        #[cfg(target_arch = "x86_64")]
        if let Some(widened) = &self.widened {
            return widened.sums(rows, self.next);
        }
        tile::sums_of_strips(rows, [self.groups, self.next], length)
    }

    /// Adds their products with `R` rows of the input, from row `top` on.
    #[inline(always)]
    fn add<const R: usize>(&self, result: &mut Columns, input: &Input, top: usize) {
        let rows = std::array::from_fn(|row| &input.pairs[(top + row) * input.per_row..]);
        let sums = self.sums::<R>(rows, input.per_row);
        for (strip, (sums, factors)) in sums.iter().zip(self.factors).enumerate() {
            for (row, sums) in (top..).zip(sums) {
                let [factor, common] = input.factors[row];
                let mut terms = [0.0; COLUMNS];
                for at in 0..COLUMNS {
                    terms[at] = sums[at] as f32 * factor * f32::from_le_bytes(factors[at]) + common;
                }
                let outputs = &mut result.row(row)[self.start + strip * COLUMNS..];
                match outputs.first_chunk_mut::<COLUMNS>() {
                    Some(outputs) => *outputs = std::array::from_fn(|at| outputs[at] + terms[at]),
                    None => {
                        outputs.iter_mut().zip(terms).for_each(|(output, term)| *output += term)
                    }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::StdRng;
    use rand::{RngExt, SeedableRng};
    use rayon::ThreadPoolBuilder;

    use super::*;
    use crate::simd::dot;

    fn product(weights: &QuantizedMatrix, input: &[f32]) -> Vec<f32> {
        weights.product(None, input)
    }

    #[test]
    fn products_are_those_of_the_rounded_weights_on_any_number_of_threads() {
        let rng = &mut StdRng::seed_from_u64(2);
        let pools =
            [1, 3].map(|count| ThreadPoolBuilder::new().num_threads(count).build().unwrap());
        let odd = Vec::from_iter((0..30).map(|_| [20, 90, 70].map(|end| rng.random_range(1..end))));
        for [rows, width, depth] in
            odd.into_iter().chain([[5, 515, 512], [61, 140, 2049], [230, 70, 99]])
        {
            let mut random =
                |count| Vec::from_iter((0..count).map(|_| rng.random_range(-1.0..1.0)));
            let weights = QuantizedMatrix::new(&random(width * depth), [width, depth]);
            let input = random(rows * depth);
            let [alone, shared] = [0, 1].map(|at| pools[at].install(|| product(&weights, &input)));
            assert_eq!(alone, shared);
            assert_eq!(alone[..width], product(&weights, &input[..depth]));
            for start in [random(width), random(rows * width)] {
                let sums = alone.iter().zip(start.iter().cycle()).map(|(sum, start)| sum + start);
                assert_eq!(weights.product(Some(&start), &input), Vec::from_iter(sums));
            }
            for (at, got) in alone.iter().enumerate() {
                let want = dot(&input[at / width * depth..][..depth], &weights.row(at % width));
                assert!((got - want).abs() < 2e-4 * (depth as f32).sqrt(), "{got} is not {want}");
            }
        }
    }

    #[test]
    fn the_largest_sums_do_not_overflow_and_nan_survives() {
        for depth in [511, 512, 513, 11_008] {
            let weights = QuantizedMatrix::from_rows(&vec![128; depth], &[1.0]);
            let sum = product(&weights, &vec![-2.0; depth])[0];
            assert!((sum / (256 * depth) as f32 - 1.0).abs() < 1e-5, "{sum} for {depth}");
            assert_eq!(product(&weights, &vec![0.0; depth]), [0.0]);
            assert!(
                product(&weights, &[vec![1.0; depth - 1], vec![f32::NAN]].concat())[0].is_nan()
            );
        }
        assert!(product(&QuantizedMatrix::new(&[1.0, f32::NAN], [1, 2]), &[1.0, 1.0])[0].is_nan());
    }
}
