//! The product of f32 inputs and block-quantized weights.
//!
//! Inputs are rounded to 8 bits, which multiplies twice as fast as 16. A decoder's states have a few
//! huge values, so each block of 32 inputs gets its own scale, and such a value coarsens only those.

use super::BlockMatrix;
use super::strip::{BLOCK, InputBlock, OUTPUTS, StripKernel};
use crate::parts::Columns;
use crate::product::starting;
use crate::simd::{magnitude, reciprocal, vectorized, whole};
use crate::team;

const INPUT_RANGE: f32 = 127.0;
/// The blocks of a tile of rows, which stays in L2 while all the weights stream past it.
const BLOCKS_PER_TILE: usize = 12_288;
/// The fewest rows that repay unpacking the weights, and the most whose sums stay in L1.
const TILE_ROWS: [usize; 2] = [48, 96];
/// Fetching a weight takes about as long as multiplying it with this many rows.
const FETCH_COST: usize = 8;

impl BlockMatrix {
    /// `start + input · selfᵀ`, row after row, with the rows of `start` repeated as needed. The sums
    /// are the same whatever the number of threads and the other rows.
    pub(crate) fn product(&self, start: Option<&[f32]>, input: &[f32]) -> Vec<f32> {
        let [width, depth] = self.shape;
        let rows = input.len() / depth;
        let blocks = depth / BLOCK;
        let most_rows = (BLOCKS_PER_TILE / blocks).clamp(TILE_ROWS[0], TILE_ROWS[1]);
        let tile_rows = rows.div_ceil(rows.div_ceil(most_rows).max(1)).max(1);

        let mut rounded = vec![InputBlock::ZERO; rows * blocks];
        let tiles = rounded.chunks_mut(tile_rows * blocks).zip(input.chunks(tile_rows * depth));
        team::share(tiles, |(tile, input)| self.round_tile(input, tile));

        let mut result = starting(start, rows * width);
        let parts = team::parts_for((rows + FETCH_COST).saturating_mul(width * depth));
        let step = width.div_ceil(parts).next_multiple_of(OUTPUTS);
        team::share(Columns::split(&mut result, [width, width], step), |mut columns| {
            for (at, tile) in rounded.chunks(tile_rows * blocks).enumerate() {
                self.add_tile(&mut columns, at * tile_rows, tile);
            }
        });
        result
    }

    /// Fills `[blocks, rows]` from `[rows, depth]`.
    fn round_tile(&self, input: &[f32], tile: &mut [InputBlock]) {
        let rows = input.len() / self.shape[1];
        vectorized(
            #[inline(always)]
            |_| {
                for (row, values) in input.chunks(self.shape[1]).enumerate() {
                    for (block, values) in values.as_chunks::<BLOCK>().0.iter().enumerate() {
                        let scale = magnitude(values) / INPUT_RANGE;
                        let inverse = reciprocal(scale);
                        let mut bytes = [0; BLOCK];
                        for (byte, value) in bytes.iter_mut().zip(values) {
                            *byte = whole(value * inverse) as i8;
                        }
                        tile[block * rows + row] = InputBlock::new(bytes, scale, self.format);
                    }
                }
            },
        );
    }

    /// Adds the products of a tile whose first row is `top`.
    fn add_tile(&self, result: &mut Columns, top: usize, tile: &[InputBlock]) {
        let kernel = StripKernel::fastest();
        let range = result.range();
        let mut sums = AlignedSums([[0.0; OUTPUTS]; TILE_ROWS[1]]);
        let sums = &mut sums.0[..tile.len() / (self.shape[1] / BLOCK)];
        for column in range.clone().step_by(OUTPUTS) {
            kernel.add_products(self.format, self.strip(column), tile, sums);
            for (row, sums) in (top..).zip(&mut *sums) {
                let outputs = &mut result.row(row)[column - range.start..];
                for (output, sum) in outputs.iter_mut().zip(std::mem::take(sums)) {
                    *output += sum;
                }
            }
        }
    }
}

/// Each row's sums fill whole cache lines.
#[repr(align(64))]
struct AlignedSums([[f32; OUTPUTS]; TILE_ROWS[1]]);

#[cfg(test)]
mod tests {
    use rand::rngs::StdRng;
    use rand::{RngExt, SeedableRng};
    use rayon::ThreadPoolBuilder;

    use super::*;
    use crate::BlockFormat;
    use crate::blocks::tests::random_matrix;
    use crate::simd::dot;

    #[test]
    fn products_are_those_of_the_rounded_weights_on_any_number_of_threads() {
        let rng = &mut StdRng::seed_from_u64(2);
        let pools =
            [1, 3].map(|count| ThreadPoolBuilder::new().num_threads(count).build().unwrap());
        let odd = Vec::from_iter((0..27).map(|_| [20, 90, 20].map(|end| rng.random_range(1..end))));
        let sizes = odd.into_iter().chain([[5, 515, 16], [61, 40, 344], [230, 70, 3]]);
        for ([rows, width, blocks], format) in sizes.zip(BlockFormat::ALL.into_iter().cycle()) {
            let depth = blocks * BLOCK;
            let weights = random_matrix([width, depth], format, rng);
            let mut random =
                |count| Vec::from_iter((0..count).map(|_| rng.random_range(-1.0..1.0)));
            let input = random(rows * depth);
            let [alone, shared] =
                [0, 1].map(|at| pools[at].install(|| weights.product(None, &input)));
            assert_eq!(alone, shared);
            assert_eq!(alone[..width], weights.product(None, &input[..depth]));
            for start in [random(width), random(rows * width)] {
                let sums = alone.iter().zip(start.iter().cycle()).map(|(sum, start)| sum + start);
                assert_eq!(weights.product(Some(&start), &input), Vec::from_iter(sums));
            }
            let decoded = weights.to_rows();
            for (at, got) in alone.iter().enumerate() {
                let row = &decoded[at % width * depth..][..depth];
                let want = dot(&input[at / width * depth..][..depth], row);
                assert!((got - want).abs() < 0.013 * dot(row, row).sqrt(), "{got} is not {want}");
            }
            assert!(weights.product(None, &[]).is_empty());
        }
    }

    #[test]
    fn a_huge_input_coarsens_only_its_block_and_nan_survives() {
        let rng = &mut StdRng::seed_from_u64(3);
        let mut values = Vec::from_iter((0..256).map(|_| rng.random_range(-1.0..1.0)));
        values[..BLOCK].fill(0.0);
        let format = BlockFormat::Q4K;
        let weights = BlockMatrix::new(&crate::round_to_blocks(&values, 256, format), 256, format);
        let mut input = Vec::from_iter((0..256).map(|_| rng.random_range(-1.0..1.0)));
        let calm = weights.product(None, &input);
        input[7] = 1e5;
        assert_eq!(weights.product(None, &input), calm);
        input[7] = f32::NAN;
        assert!(weights.product(None, &input)[0].is_nan());
    }
}
