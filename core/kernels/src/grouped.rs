//! Scaled attention in which several query heads may share a key head, with no bias or features.

use std::sync::Arc;

use burn::tensor::Tensor;
use rayon::prelude::*;

use crate::kernel::{Kernel, Matrix, run};
use crate::simd::{LANES, add_scaled, dot, exponentiate, largest, multiply_add, vectorized};
use crate::{Edges, attend, indices};

/// Values are summed this many at a time, which keeps the sums in registers.
const BLOCK: usize = 32;
/// The fewest queries that are worth waking a thread for.
const QUERIES_PER_THREAD: usize = 4;

/// Attends from each row of `queries` to the rows of `keys` and `values` that `edges` gives it.
///
/// Heads are `size` wide. Consecutive query heads share a key head where `keys` is the narrower.
///
/// # Panics
/// If the shapes disagree with each other or with `edges`, or the edges have features.
pub fn attend_grouped(
    queries: Tensor<2>,
    keys: Tensor<2>,
    values: Tensor<2>,
    size: usize,
    edges: &Arc<Edges>,
) -> Tensor<2> {
    let ([rows, width], key_width) = (queries.dims(), keys.dims()[1]);
    assert_eq!([rows, edges.feature_count()], [edges.queries().len(), 0], "edges do not fit");
    assert_eq!(keys.dims(), values.dims(), "values do not fit");
    assert_eq!([width % key_width, key_width % size], [0, 0], "heads do not divide the width");
    run(Grouped { edges: edges.clone(), size, width, key_width }, [queries, keys, values])
}

#[derive(Clone, Debug)]
struct Grouped {
    edges: Arc<Edges>,
    size: usize,
    width: usize,
    key_width: usize,
}

impl Grouped {
    fn heads(&self) -> usize {
        self.width / self.size
    }

    fn scale(&self) -> f32 {
        (self.size as f32).sqrt().recip()
    }

    /// Where a query head's part of a key row starts.
    #[inline(always)]
    fn offset(&self, head: usize) -> usize {
        head / (self.width / self.key_width) * self.size
    }

    /// `products[edge] = vector · table[key of edge]`, with `table` starting at the head's part.
    #[inline(always)]
    fn dots(
        &self,
        products: &mut [f32],
        vector: &[f32],
        table: &[f32],
        keys: &[usize],
        fused: bool,
    ) {
        // With the size known, the vector stays in registers.
        match self.size {
            32 => self.sized_dots::<32>(products, vector, table, keys, fused),
            64 => self.sized_dots::<64>(products, vector, table, keys, fused),
            128 => self.sized_dots::<128>(products, vector, table, keys, fused),
            size => {
                for (product, key) in products.iter_mut().zip(keys) {
                    *product = dot(vector, &table[key * self.key_width..][..size]);
                }
            }
        }
    }

    #[inline(always)]
    fn sized_dots<const SIZE: usize>(
        &self,
        products: &mut [f32],
        vector: &[f32],
        table: &[f32],
        keys: &[usize],
        fused: bool,
    ) {
        let vector: [f32; SIZE] = std::array::from_fn(|at| vector[at]);
        // Eight keys at a time, so that adding up each one's lanes is vector work too.
        for (products, keys) in products.chunks_mut(LANES).zip(keys.chunks(LANES)) {
            let mut lanes = [[0.0; LANES]; LANES];
            for (lanes, key) in lanes.iter_mut().zip(keys) {
                let (row, mut sums) = (&table[key * self.key_width..][..SIZE], [0.0; LANES]);
                for start in 0..SIZE / LANES {
                    for (lane, sum) in sums.iter_mut().enumerate() {
                        let at = start * LANES + lane;
                        *sum = multiply_add(vector[at], row[at], *sum, fused);
                    }
                }
                *lanes = sums;
            }
            let totals: [f32; LANES] = std::array::from_fn(|at| lanes[at].iter().sum());
            products.iter_mut().zip(totals).for_each(|(product, total)| *product = total);
        }
    }

    /// `output = Σ weights[edge] * table[key of edge]`, where `output` starts as zero.
    #[inline(always)]
    fn mix(&self, output: &mut [f32], weights: &[f32], table: &[f32], keys: &[usize], fused: bool) {
        let (blocks, rest) = output.as_chunks_mut::<BLOCK>();
        for (start, block) in (0..).step_by(BLOCK).zip(blocks) {
            let mut sums = [0.0; BLOCK];
            for (&weight, key) in weights.iter().zip(keys) {
                let row = &table[key * self.key_width + start..][..BLOCK];
                for at in 0..BLOCK {
                    sums[at] = multiply_add(weight, row[at], sums[at], fused);
                }
            }
            *block = sums;
        }
        if !rest.is_empty() {
            for (&weight, key) in weights.iter().zip(keys) {
                let row = &table[key * self.key_width..][..self.size];
                add_scaled(rest, weight, &row[self.size - rest.len()..]);
            }
        }
    }

    #[inline(always)]
    fn forward_row(
        &self,
        [query, keys, values]: [&[f32]; 3],
        rows: &[usize],
        weights: &mut [f32],
        output: &mut [f32],
        fused: bool,
    ) {
        let heads = query.chunks(self.size).zip(output.chunks_mut(self.size));
        for (head, ((query, output), weights)) in
            heads.zip(weights.chunks_mut(rows.len())).enumerate()
        {
            let (offset, scale) = (self.offset(head), self.scale());
            self.dots(weights, query, &keys[offset..], rows, fused);
            for score in weights.iter_mut() {
                *score *= scale;
            }
            let factor = exponentiate(weights, largest(weights)).recip();
            for weight in weights.iter_mut() {
                *weight *= factor;
            }
            self.mix(output, weights, &values[offset..], rows, fused);
        }
    }

    #[inline(always)]
    fn backward_rows(
        &self,
        inputs: [&[f32]; 3],
        weights: &[f32],
        grad: &[f32],
        fused: bool,
    ) -> [Vec<f32>; 3] {
        let [queries, keys, values] = inputs;
        let mut grads = inputs.map(|input| vec![0.0; input.len()]);
        let [by_query, by_key, by_value] = &mut grads;
        let (mut by_score, scale) = (Vec::new(), self.scale());
        for (query, edges) in self.edges.queries().enumerate() {
            let rows = self.edges.keys(edges.clone());
            let weights = &weights[edges.start * self.heads()..edges.end * self.heads()];
            by_score.resize(rows.len(), 0.0);
            for (head, weights) in weights.chunks(rows.len()).enumerate() {
                let (start, offset) = (query * self.width + head * self.size, self.offset(head));
                let own = start..start + self.size;
                self.dots(&mut by_score, &grad[own.clone()], &values[offset..], rows, fused);
                let mean = dot(&by_score, weights);
                for (by_score, weight) in by_score.iter_mut().zip(weights) {
                    *by_score = weight * (*by_score - mean) * scale;
                }
                self.mix(&mut by_query[own.clone()], &by_score, &keys[offset..], rows, fused);
                for ((row, &weight), &by_score) in rows.iter().zip(weights).zip(&by_score) {
                    let at = row * self.key_width + offset;
                    add_scaled(&mut by_value[at..][..self.size], weight, &grad[own.clone()]);
                    add_scaled(&mut by_key[at..][..self.size], by_score, &queries[own.clone()]);
                }
            }
        }
        grads
    }
}

impl Kernel<3> for Grouped {
    /// The attention weights: `[heads, its edges]` for each query in turn.
    type Saved = Vec<f32>;

    fn portable(&self, [queries, keys, values]: [Tensor<2>; 3]) -> Tensor<2> {
        let device = queries.device().without_autodiff();
        let columns = (0..self.width).map(|at| self.offset(at / self.size) + at % self.size);
        let widen = |table: Tensor<2>| table.select(1, indices(columns.clone(), &device));
        let no_bias = Tensor::zeros([self.edges.count(), self.heads()], &device);
        attend(queries * self.scale(), widen(keys), widen(values), no_bias, &self.edges)
    }

    fn forward(&self, [queries, keys, values]: &[Matrix; 3]) -> (Matrix, Vec<f32>) {
        let mut weights = vec![0.0; self.edges.count() * self.heads()];
        let (mut output, mut unclaimed) = (vec![0.0; queries.values().len()], &mut weights[..]);
        let rows = queries.values().chunks(self.width).zip(output.chunks_mut(self.width));
        let mut work = Vec::new();
        for (edges, row) in self.edges.queries().zip(rows) {
            let weights = unclaimed.split_off_mut(..edges.len() * self.heads());
            work.push((self.edges.keys(edges), weights.expect("each edge has its weights"), row));
        }
        let (keys, values) = (keys.values(), values.values());
        work.into_par_iter().with_min_len(QUERIES_PER_THREAD).for_each(
            |(rows, weights, (query, output))| {
                vectorized(
                    #[inline(always)]
                    |fused| self.forward_row([query, keys, values], rows, weights, output, fused),
                );
            },
        );
        (Matrix::new(output, queries.shape()), weights)
    }

    fn backward(&self, inputs: &[Matrix; 3], weights: &Vec<f32>, grad: &Matrix) -> [Matrix; 3] {
        let mut grads = vectorized(
            #[inline(always)]
            |fused| {
                self.backward_rows(
                    inputs.each_ref().map(Matrix::values),
                    weights,
                    grad.values(),
                    fused,
                )
            },
        );
        std::array::from_fn(|at| Matrix::new(std::mem::take(&mut grads[at]), inputs[at].shape()))
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::StdRng;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn grouped_attention_matches_the_general_one() {
        let rng = &mut StdRng::seed_from_u64(7);
        for _ in 0..40 {
            let [queries, keys, key_heads, group, size] =
                [12, 9, 4, 4, 70].map(|end| rng.random_range(1..end));
            let size = [size, 32, 64, 128][rng.random_range(0..4)];
            let mut edges = Edges::new(0);
            for _ in 0..queries {
                edges.push_query((0..rng.random_range(1..20)).map(|_| rng.random_range(0..keys)));
            }
            let (width, key_width) = (key_heads * group * size, key_heads * size);
            let kernel = Grouped { edges: Arc::new(edges), size, width, key_width };
            let shapes = [[queries, width], [keys, key_width], [keys, key_width]];
            crate::kernel::parity::check(&kernel, shapes, rng);
        }
    }
}
