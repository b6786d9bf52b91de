//! Attention along edges in burn's own operations, for any device.
//!
//! A GPU multiplies dense matrices well and follows lists badly. Consecutive queries mostly share
//! their keys, so each run of them attends densely to all of its keys, under a mask. The size of
//! such a block is capped, which keeps time and memory linear in the number of edges.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;

use burn::tensor::activation::softmax;
use burn::tensor::{Device, IndexingUpdateOp, Int, Tensor};

use crate::{Edges, indices, matrix};

/// The most pairs of a query and a key in a block, unless one query has more. Tests keep it low,
/// so that their small graphs split too.
const MOST_CELLS: usize = if cfg!(test) { 3 * COLUMN_STEP } else { 1 << 17 };
/// A block's keys are padded to a multiple of this, since a GPU compiles kernels anew for sizes
/// that divide differently.
const COLUMN_STEP: usize = 32;
/// The score of a pair that is no edge.
const SILENT: f32 = -1e30;

/// Some consecutive queries, with a column for each key that any of them attends to.
#[derive(Clone, Debug)]
pub(crate) struct Block {
    queries: Range<usize>,
    edges: Range<usize>,
    /// Each column's key row.
    keys: Tensor<1, Int>,
    /// Each edge's place among the `queries * columns` cells: `[edges, 1]`.
    cells: Tensor<2, Int>,
    /// `[queries, columns]`
    mask: Tensor<2>,
    /// `[queries, columns, features]`
    features: Option<Tensor<3>>,
}

/// Heads are `size` wide, and consecutive query heads share a key head where `keys` is the
/// narrower. The rest is as for [`attend`](crate::attend).
pub(crate) fn attend(
    [queries, keys, values]: [Tensor<2>; 3],
    bias: Option<Tensor<2>>,
    size: usize,
    edges: &Edges,
) -> Tensor<2> {
    let device = queries.device().without_autodiff();
    // Every layer of a model attends along the same edges.
    let mut blocks = Cow::from(edges.blocks.get_or_init(|| split(edges, &device)));
    if blocks.iter().any(|block| block.mask.device() != device) {
        blocks = split(edges, &device).into();
    }
    let rows = |table: &Tensor<2>, rows: &Range<usize>| match rows.len() == table.dims()[0] {
        true => table.clone(),
        false => table.clone().narrow(0, rows.start, rows.len()),
    };
    let outputs = blocks.iter().map(|block| {
        let bias = bias.as_ref().map(|bias| rows(bias, &block.edges));
        block.attend([rows(&queries, &block.queries), keys.clone(), values.clone()], bias, size)
    });
    match <[_; 1]>::try_from(Vec::from_iter(outputs)) {
        Ok([only]) => only,
        Err(outputs) => Tensor::cat(outputs, 0),
    }
}

fn split(edges: &Edges, device: &Device) -> Vec<Block> {
    let mut blocks = Vec::new();
    let mut plan = Plan::default();
    for own in edges.queries() {
        if !plan.add(edges.keys(own.clone())) {
            let next = plan.next();
            blocks.push(std::mem::replace(&mut plan, next).finish(edges, device));
            plan.add(edges.keys(own));
        }
    }
    blocks.push(plan.finish(edges, device));
    blocks
}

/// A block that is still gaining queries.
#[derive(Default)]
struct Plan {
    queries: Range<usize>,
    first_edge: usize,
    /// Each column's key row, and the last query that used the column.
    columns: Vec<(usize, usize)>,
    column_of_key: HashMap<usize, usize>,
    /// Each edge's row and column.
    places: Vec<[usize; 2]>,
}

impl Plan {
    /// Adds a query. If there is no room for it, the plan is only fit to be finished.
    fn add(&mut self, keys: &[usize]) -> bool {
        let row = self.queries.len();
        let columns = self.columns.len();
        let places = self.places.len();
        for &key in keys {
            // A query may list a key twice, and each edge needs a cell of its own.
            let known = self.column_of_key.get(&key).filter(|&&at| self.columns[at].1 != row);
            let column = known.copied().unwrap_or_else(|| {
                self.column_of_key.insert(key, self.columns.len());
                self.columns.push((key, row));
                self.columns.len() - 1
            });
            self.columns[column].1 = row;
            self.places.push([row, column]);
        }
        if row > 0 && (row + 1) * self.width() > MOST_CELLS {
            self.columns.truncate(columns);
            self.places.truncate(places);
            return false;
        }
        self.queries.end += 1;
        true
    }

    fn width(&self) -> usize {
        self.columns.len().next_multiple_of(COLUMN_STEP)
    }

    fn next(&self) -> Self {
        Self {
            queries: self.queries.end..self.queries.end,
            first_edge: self.first_edge + self.places.len(),
            ..Self::default()
        }
    }

    fn finish(self, all: &Edges, device: &Device) -> Block {
        let shape = [self.queries.len(), self.width()];
        let count = all.feature_count();
        let edges = self.first_edge..self.first_edge + self.places.len();
        let cells = || self.places.iter().map(|[row, column]| row * shape[1] + column);
        let mut mask = vec![SILENT; shape[0] * shape[1]];
        let mut features = vec![0.0; mask.len() * count];
        for (edge, cell) in edges.clone().zip(cells()) {
            mask[cell] = 0.0;
            features[cell * count..][..count].copy_from_slice(all.features_of(edge));
        }
        let keys = self.columns.iter().map(|&(key, _)| key).cycle().take(shape[1]);
        Block {
            keys: indices(keys, device),
            cells: indices(cells(), device).reshape([edges.len(), 1]),
            features: (count > 0).then(|| {
                matrix(features, [mask.len(), count], device).reshape([shape[0], shape[1], count])
            }),
            mask: matrix(mask, shape, device),
            queries: self.queries,
            edges,
        }
    }
}

impl Block {
    fn attend(
        &self,
        [queries, keys, values]: [Tensor<2>; 3],
        bias: Option<Tensor<2>>,
        size: usize,
    ) -> Tensor<2> {
        let [rows, columns] = self.mask.dims();
        let heads = queries.dims()[1] / size;
        let key_heads = keys.dims()[1] / size;
        // The heads that share a key head lie below each other, and take one product together.
        let stacked = heads / key_heads * rows;
        let queries = queries.reshape([rows, heads, size]).swap_dims(0, 1);
        let [keys, values] = [keys, values].map(|table| {
            table.select(0, self.keys.clone()).reshape([columns, key_heads, size]).swap_dims(0, 1)
        });
        let scores = queries.reshape([key_heads, stacked, size]).matmul(keys.swap_dims(1, 2));
        let bias = match bias {
            Some(bias) => Tensor::<2>::full([rows * columns, heads], SILENT, &self.mask.device())
                .scatter_nd(self.cells.clone(), bias, IndexingUpdateOp::Assign)
                .reshape([rows, columns, heads])
                .permute([2, 0, 1]),
            None => self.mask.clone().reshape([1, rows, columns]),
        };
        let weights = softmax(scores.reshape([heads, rows, columns]) + bias, 2);
        let mixed = weights.clone().reshape([key_heads, stacked, columns]).matmul(values);
        let mixed = mixed.reshape([heads, rows, size]).swap_dims(0, 1);
        let mixed = mixed.reshape([rows, heads * size]);
        let Some(features) = self.features.clone() else { return mixed };
        let count = features.dims()[2];
        let features = weights.swap_dims(0, 1).matmul(features);
        Tensor::cat(vec![mixed, features.reshape([rows, heads * count])], 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sparse_graph_does_not_become_a_dense_square() {
        let mut edges = Edges::new(0);
        (0..1000).for_each(|query| edges.push_query([query, (query * 7 + 1) % 1000]));
        edges.push_query(0..1000);
        let blocks = split(&edges, &Device::flex());
        let cells: usize = blocks.iter().map(|block| block.mask.shape().num_elements()).sum();
        assert!(cells <= COLUMN_STEP * edges.count(), "{cells}");
        assert_eq!(blocks.iter().map(|block| block.edges.len()).sum::<usize>(), edges.count());
    }
}
