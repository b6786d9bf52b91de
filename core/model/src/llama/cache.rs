//! The keys and values of everything read so far.

use std::sync::Arc;

use burn::tensor::Tensor;
use namebound_kernels::Edges;

/// What a [`Llama`](super::Llama) has read.
///
/// It only grows. Each piece attends to its own ancestors, so beams and prompts share their common
/// rows and nothing is reordered.
#[derive(Default)]
pub struct Cache {
    /// Each block's keys and values.
    pub(super) blocks: Vec<[Rows; 2]>,
    parents: Vec<Option<usize>>,
}

impl Cache {
    /// The number of pieces read, which is also the number that the next one gets.
    pub fn rows(&self) -> usize {
        self.parents.len()
    }

    /// Records new pieces, and gives what each attends to and its position in its own text.
    pub(super) fn grow(&mut self, parents: &[Option<usize>]) -> (Arc<Edges>, Vec<usize>) {
        let (mut edges, mut positions) = (Edges::new(0), Vec::new());
        for &parent in parents {
            let (row, before) = (self.rows(), edges.count());
            assert!(parent < Some(row), "a piece is fed before its parent");
            self.parents.push(parent);
            edges.push_query(std::iter::successors(Some(row), |&row| self.parents[row]));
            positions.push(edges.count() - before - 1);
        }
        (Arc::new(edges), positions)
    }
}

/// A matrix that gains rows, with room to spare so that a step does not copy it.
#[derive(Default)]
pub(super) struct Rows {
    all: Option<Tensor<2>>,
    used: usize,
}

impl Rows {
    /// The whole matrix, which may end in unused rows.
    pub fn append(&mut self, new: Tensor<2>) -> Tensor<2> {
        let ([count, width], start) = (new.dims(), self.used);
        self.used += count;
        let all = match self.all.take() {
            None => new,
            Some(all) if self.used <= all.dims()[0] => {
                all.slice_assign([start..self.used, 0..width], new)
            }
            // Training feeds twice, and spare rows would only cost it gradients.
            Some(all) if new.is_autodiff() => Tensor::cat(vec![all, new], 0),
            Some(all) => {
                let spare = Tensor::zeros([self.used / 2, width], &new.device());
                Tensor::cat(vec![all.narrow(0, 0, start), new, spare], 0)
            }
        };
        self.all.insert(all).clone()
    }
}
