//! T5's relative position bias.

use super::config::Config;
use crate::Values;

/// A learned score for each head and each bucket of distances.
pub(super) struct PositionBias {
    table: Values, // [buckets, heads]
    max_distance: usize,
    bidirectional: bool,
}

impl PositionBias {
    pub fn new(table: Values, config: &Config, bidirectional: bool) -> Self {
        Self { table, max_distance: config.relative_attention_max_distance, bidirectional }
    }

    pub fn heads(&self) -> usize {
        self.table.shape[1]
    }

    /// Each head's bias for a query and a key at these positions.
    pub fn between(&self, query: usize, key: usize) -> &[f32] {
        let buckets = self.table.shape[0] / if self.bidirectional { 2 } else { 1 };
        let side = if key > query { buckets } else { 0 };
        self.table.row(side + self.bucket(query.abs_diff(key), buckets))
    }

    /// Half the buckets hold one distance each; the rest widen geometrically to `max_distance`.
    fn bucket(&self, distance: usize, buckets: usize) -> usize {
        let exact = buckets / 2;
        if distance < exact {
            return distance;
        }
        let octaves = |distance: usize| (distance as f64 / exact as f64).log2();
        let share = octaves(distance) / octaves(self.max_distance);
        (exact + (share * (buckets - exact) as f64) as usize).min(buckets - 1)
    }
}
