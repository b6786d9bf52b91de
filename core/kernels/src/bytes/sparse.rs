//! The product with inputs that are mostly zero, as those after a ReLU are.
//!
//! It reads only the weights of the other inputs, from a copy in which each input's lie together.
//! Its sums are the same integers as those of the tiles.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::QuantizedMatrix;
use super::tile::{COLUMNS, Pair};
use crate::simd::prefetch_all;

/// Inputs count as sparse if at most one in so many is not zero.
const SPARSITY: usize = 8;
/// The copy takes as long as some dozens of products, so a process that asks once makes none.
const PRODUCTS_BEFORE_COPY: usize = 32;
/// The outputs whose sums stay in registers.
pub(super) const RUN: usize = 8 * COLUMNS;

/// A matrix's weights by input, once it has met enough sparse inputs.
#[derive(Default)]
pub(super) struct ByInput {
    sparse_products: AtomicUsize,
    /// `[inputs, runs]`
    weights: OnceLock<Vec<[i8; RUN]>>,
}

/// The inputs of one row that are not zero, each with its weights.
pub(super) struct SparseRow<'a>(Vec<(i32, &'a [[i8; RUN]])>);

impl QuantizedMatrix {
    /// The weights by input, if they will multiply these `pairs` sooner.
    #[inline(always)]
    pub(super) fn weights_by_input(&self, pairs: &[Pair]) -> Option<&[[i8; RUN]]> {
        let inputs = pairs.as_flattened();
        let count = |some: &[i16]| some.iter().map(|&it| u16::from(it != 0)).sum::<u16>();
        let mut counts = inputs.chunks(1024).map(|some| usize::from(count(some)));
        // Most matrices never meet such inputs, and the first few tell.
        let first = counts.next()?;
        let ByInput { sparse_products, weights } = &*self.by_input;
        let is_worth_it = first * SPARSITY <= 2 * inputs.len().min(1024)
            && (first + counts.sum::<usize>()) * SPARSITY <= inputs.len()
            && (weights.get().is_some()
                || sparse_products.fetch_add(1, Ordering::Relaxed) >= PRODUCTS_BEFORE_COPY);
        is_worth_it.then(|| &weights.get_or_init(|| self.transposed())[..])
    }

    fn transposed(&self) -> Vec<[i8; RUN]> {
        let pairs = self.shape[1].div_ceil(2);
        let runs = self.shape[0].div_ceil(RUN);
        let mut weights = vec![[0; RUN]; 2 * pairs * runs];
        let groups = self.parts().groups;
        for (pair, both) in weights.chunks_mut(2 * runs).enumerate() {
            let (even, odd) = both.split_at_mut(runs);
            let [even, odd] =
                [even, odd].map(|it| it.as_flattened_mut().as_chunks_mut::<COLUMNS>().0);
            for ((group, even), odd) in groups[pair..].iter().step_by(pairs).zip(even).zip(odd) {
                *even = std::array::from_fn(|lane| group[2 * lane] as i8);
                *odd = std::array::from_fn(|lane| group[2 * lane + 1] as i8);
            }
        }
        weights
    }
}

impl<'a> SparseRow<'a> {
    /// Also asks for the weights, which lie far apart.
    #[inline(always)]
    pub fn new(pairs: &[Pair], by_input: &'a [[i8; RUN]]) -> Self {
        let inputs = pairs.as_flattened();
        let runs = by_input.len() / inputs.len();
        let mut found = Vec::with_capacity(inputs.len() / SPARSITY);
        // A branch for each input would be mispredicted at each that is not zero.
        for (first, some) in (0..).step_by(32).zip(inputs.chunks(32)) {
            let mut places = 0_u32;
            for (at, &value) in some.iter().enumerate() {
                places |= u32::from(value != 0) << at;
            }
            while places != 0 {
                let at = first + places.trailing_zeros() as usize;
                let weights = &by_input[at * runs..][..runs];
                prefetch_all(weights);
                found.push((i32::from(inputs[at]), weights));
                places &= places - 1;
            }
        }
        Self(found)
    }

    /// Its dot product with each output of one run.
    #[inline(always)]
    pub fn sums(&self, run: usize) -> [i32; RUN] {
        let mut sums = [0; RUN];
        for &(value, weights) in &self.0 {
            for (sum, &weight) in sums.iter_mut().zip(&weights[run]) {
                *sum += value * i32::from(weight);
            }
        }
        sums
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::StdRng;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn sparse_inputs_give_the_same_products_once_there_is_a_copy() {
        let rng = &mut StdRng::seed_from_u64(3);
        for [rows, width, depth] in [[1, 2, 201], [5, 128, 512], [3, 150, 1333], [40, 17, 300]] {
            let values = Vec::from_iter((0..width * depth).map(|_| rng.random_range(-1.0..1.0)));
            let weights = QuantizedMatrix::new(&values, [width, depth]);
            let value = |_| f32::from(rng.random_bool(0.04)) * rng.random_range(-9.0..9.0);
            let input = Vec::from_iter((0..rows * depth).map(value));
            let dense = weights.product(Some(&values[..width]), &input);
            assert!(weights.by_input.weights.get().is_none());
            weights.by_input.sparse_products.store(PRODUCTS_BEFORE_COPY, Ordering::Relaxed);
            weights.product(None, &vec![1.0; depth]);
            assert!(weights.by_input.weights.get().is_none());
            assert_eq!(weights.product(Some(&values[..width]), &input), dense);
            assert!(weights.by_input.weights.get().is_some());
        }
    }
}
