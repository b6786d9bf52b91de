//! The shape of a cell: its text with every digit made a 9.

use std::collections::HashMap;

/// How many cells of one shape are fresh.
const FRESH_CELLS: usize = 50;
const MOST_SHAPES: usize = 1000;

fn bytes(cell: &str) -> impl Iterator<Item = u8> {
    cell.bytes().map(|byte| if byte.is_ascii_digit() { b'9' } else { byte })
}

/// How often each shape has come.
#[derive(Clone, Debug, Default)]
pub(super) struct ShapeCounts {
    counts: HashMap<Vec<u8>, usize>,
    /// The last cell's shape, kept for its allocation.
    shape: Vec<u8>,
}

impl ShapeCounts {
    /// Counts a cell, and says whether it is among the first of its shape.
    pub fn is_fresh(&mut self, cell: &str) -> bool {
        self.shape.clear();
        self.shape.extend(bytes(cell));
        if let Some(count) = self.counts.get_mut(&self.shape) {
            *count += 1;
            return *count <= FRESH_CELLS;
        }
        self.counts.len() < MOST_SHAPES && self.counts.insert(self.shape.clone(), 1).is_none()
    }
}

/// Tells whether each cell has the shape of the longest, or of its first fields.
#[derive(Clone, Debug, Default)]
pub(super) struct Alignment {
    longest: Vec<u8>,
    pub is_ragged: bool,
}

impl Alignment {
    pub fn add(&mut self, cell: &str) {
        if self.is_ragged {
            return;
        }
        let shared = cell.len().min(self.longest.len());
        self.is_ragged = !bytes(cell).take(shared).eq(self.longest[..shared].iter().copied());
        let is_shorter_or_longer = cell.len() != self.longest.len();
        self.longest.extend(bytes(cell).skip(shared));
        // `2024-1` does not stop where a field of `2024-10` does.
        self.is_ragged |= is_shorter_or_longer && self.longest[..=shared].ends_with(b"99");
    }

    /// Whether all start with a year, and are in the order of time as text.
    pub fn start_with_years(&self) -> bool {
        !self.is_ragged && self.longest.starts_with(b"9999-")
    }
}
