//! The keys and values of everything read so far.

use std::sync::Arc;

use namebound_kernels::Edges;

use crate::layers::KvBuffer;

/// What a [`CausalLm`](super::CausalLm) has read.
///
/// It only grows. Each piece attends to its own ancestors, so beams and prompts share their common
/// rows and nothing is reordered.
#[derive(Default)]
pub struct KvCache {
    /// Each block's keys and values.
    pub(super) blocks: Vec<[KvBuffer; 2]>,
    parents: Vec<Option<usize>>,
}

impl KvCache {
    /// The number of pieces read, which is also the number that the next one gets.
    pub fn rows(&self) -> usize {
        self.parents.len()
    }

    /// The piece before this one in its own text.
    pub(crate) fn parent(&self, row: usize) -> Option<usize> {
        self.parents[row]
    }

    /// Records new pieces, and gives what each attends to and its position in its own text.
    pub(super) fn grow(&mut self, parents: &[Option<usize>]) -> (Arc<Edges>, Vec<usize>) {
        let mut edges = Edges::new(0);
        let mut positions = Vec::new();
        for &parent in parents {
            let row = self.rows();
            let before = edges.count();
            assert!(parent < Some(row), "a piece is fed before its parent");
            self.parents.push(parent);
            edges.push_query(std::iter::successors(Some(row), |&row| self.parents[row]));
            positions.push(edges.count() - before - 1);
        }
        (Arc::new(edges), positions)
    }
}
