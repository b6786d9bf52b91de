//! T5's relative position bias.

use super::config::Config;
use crate::HostMatrix;

/// Attention over a longer sequence would not fit in memory.
const LONGEST: usize = 1 << 16;

/// A learned score for each head and each bucket of distances.
pub(super) struct PositionBias {
    table: HostMatrix, // [buckets, heads]
    /// The bucket of each distance. All greater ones share the last.
    buckets: Vec<usize>,
    /// Where the buckets for keys after the query start.
    ahead: usize,
}

impl PositionBias {
    pub fn new(table: HostMatrix, config: &Config, bidirectional: bool) -> Self {
        let count = table.shape[0] / if bidirectional { 2 } else { 1 };
        let reach = config.relative_attention_max_distance;
        let distances = 0..=reach.max(count).min(LONGEST);
        let buckets = distances.map(|distance| bucket(distance, count, reach)).collect();
        Self { table, buckets, ahead: count }
    }

    pub fn heads(&self) -> usize {
        self.table.shape[1]
    }

    /// Each head's bias for a query and a key at these positions.
    pub fn between(&self, query: usize, key: usize) -> &[f32] {
        let side = if key > query { self.ahead } else { 0 };
        self.table.row(side + self.buckets[query.abs_diff(key).min(self.buckets.len() - 1)])
    }
}

/// Half the buckets hold one distance each; the rest widen geometrically to `reach`.
fn bucket(distance: usize, buckets: usize, reach: usize) -> usize {
    let exact = buckets / 2;
    if distance < exact {
        return distance;
    }
    let octaves = |distance: usize| (distance as f64 / exact as f64).log2();
    let share = octaves(distance) / octaves(reach);
    (exact + (share * (buckets - exact) as f64) as usize).min(buckets - 1)
}
