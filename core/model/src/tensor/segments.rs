//! Whose rows are whose in a batch.

use std::ops::Range;

use burn::tensor::{IndexingUpdateOp, Tensor};
use namebound_kernels::{indices, matrix};

/// The runs of rows that the requests of a batch own, one after another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Segments {
    starts: Vec<usize>,
}

impl Segments {
    /// Runs of the given lengths.
    pub fn new(lengths: impl IntoIterator<Item = usize>) -> Self {
        let mut starts = vec![0];
        for length in lengths {
            starts.push(starts[starts.len() - 1] + length);
        }
        Self { starts }
    }

    /// The rows of one request.
    pub fn of(&self, request: usize) -> Range<usize> {
        self.starts[request]..self.starts[request + 1]
    }

    /// The rows of each request.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Range<usize>> + '_ {
        self.starts.windows(2).map(|pair| pair[0]..pair[1])
    }

    /// The number of rows in all.
    pub fn total(&self) -> usize {
        self.starts[self.starts.len() - 1]
    }
}

/// The mean of the rows in each of `count` groups, none of them empty.
pub(crate) fn mean_rows(rows: Tensor<2>, group_of_row: &[usize], count: usize) -> Tensor<2> {
    let device = rows.device().without_autodiff();
    let mut sizes = vec![0.0; count];
    group_of_row.iter().for_each(|&group| sizes[group] += 1.0);
    let groups = indices(group_of_row.iter().copied(), &device);
    let sums = Tensor::zeros([count, rows.dims()[1]], &device);
    sums.select_assign(0, groups, rows, IndexingUpdateOp::Add) / matrix(sizes, [count, 1], &device)
}
