//! Weights of one byte each.
//!
//! A weight is its column's mean, plus an int8 times a factor for its row and one for its column.
//! Embeddings share a large mean, and a few columns are far louder than the rest. Taking both out
//! makes the rounding several times finer, and costs little, since they apply to the input.

mod product;
mod sparse;
mod tile;

use std::sync::Arc;

use bytes::Bytes;

use self::sparse::ByInput;
use self::tile::{COLUMNS, Group};
use crate::simd::{add_scaled, dot, magnitude, reciprocal, vectorized, whole};

const WEIGHT_RANGE: f32 = 127.0;

/// `[outputs, inputs]` weights in int8, as bytes that can be stored and multiplied as they lie.
/// Clones share them.
///
/// The bytes are the rows' factors, the columns' factors and the columns' means (each
/// little-endian f32, padded to sixteen), and then strips of sixteen rows, each two columns after two columns.
#[derive(Clone)]
pub struct QuantizedMatrix {
    bytes: Bytes,
    shape: [usize; 2],
    by_input: Arc<ByInput>,
}

impl QuantizedMatrix {
    /// Rounds row-major values. One that is not a number spoils every product.
    ///
    /// # Panics
    /// If they do not fill the shape, or it is empty.
    pub fn new(values: &[f32], shape: [usize; 2]) -> Self {
        Self::with_step(values, shape, 0.0)
    }

    /// As [`new`](Self::new), in steps of at least this share of a row's root mean square. It takes
    /// as many bytes and is as fast, but those are mostly small numbers, which compress well.
    pub fn with_step(values: &[f32], shape: [usize; 2], step: f32) -> Self {
        assert_eq!(values.len(), shape[0] * shape[1], "the values do not fill the shape");
        let mut integers = vec![0; values.len()];
        let mut row_factors = Vec::new();
        let [mut means, mut sizes, mut even] = [(); 3].map(|()| vec![0.0; shape[1]]);
        vectorized(
            #[inline(always)]
            |_| {
                for row in values.chunks(shape[1]) {
                    add_scaled(&mut means, (shape[0] as f32).recip(), row);
                }
                // Every row has the same say, since each gets a factor of its own.
                for row in values.chunks(shape[1]) {
                    even.copy_from_slice(row);
                    add_scaled(&mut even, -1.0, &means);
                    let unit = reciprocal(even.iter().map(|value| value.abs()).sum());
                    for (size, value) in sizes.iter_mut().zip(&even) {
                        *size += (value * unit).powi(2);
                    }
                }
                sizes.iter_mut().for_each(|size| *size = size.sqrt());
                let evening: Vec<f32> = sizes.iter().copied().map(reciprocal).collect();
                for (row, integers) in values.chunks(shape[1]).zip(integers.chunks_mut(shape[1])) {
                    even.copy_from_slice(row);
                    add_scaled(&mut even, -1.0, &means);
                    even.iter_mut().zip(&evening).for_each(|(even, evening)| *even *= evening);
                    let least = step * (dot(&even, &even) / shape[1] as f32).sqrt();
                    let factor = least.max(magnitude(&even) / WEIGHT_RANGE);
                    let inverse = reciprocal(factor);
                    for (integer, even) in integers.iter_mut().zip(&even) {
                        *integer = whole(even * inverse) as u8;
                    }
                    row_factors.push(factor);
                }
            },
        );
        Self::lay_out(&integers, [&row_factors, &sizes, &means])
    }

    /// Takes row-major signed bytes that are rounded already, with a factor for each row.
    ///
    /// # Panics
    /// If there are no bytes, or not as many for each row.
    pub fn from_rows(integers: &[u8], factors: &[f32]) -> Self {
        assert_eq!(integers.len() % factors.len(), 0, "the rows differ in length");
        let columns = integers.len() / factors.len();
        Self::lay_out(integers, [factors, &vec![1.0; columns], &vec![0.0; columns]])
    }

    /// `numbers` are the rows' factors, the columns' factors and their means.
    fn lay_out(integers: &[u8], numbers: [&[f32]; 3]) -> Self {
        let shape = [numbers[0].len(), numbers[1].len()];
        let starts @ [.., strips_at, end] = Self::starts(shape).expect("the weights are in memory");
        let mut bytes = vec![0; end];
        for (start, numbers) in starts.into_iter().zip(numbers) {
            let places = bytes[start..].as_chunks_mut().0.iter_mut();
            places.zip(numbers).for_each(|(place, number)| *place = number.to_le_bytes());
        }
        let groups: &mut [Group] = bytes[strips_at..].as_chunks_mut().0;
        let strips = groups.chunks_mut(shape[1].div_ceil(2));
        for (strip, rows) in strips.zip(integers.chunks(COLUMNS * shape[1])) {
            for (lane, row) in rows.chunks(shape[1]).enumerate() {
                let (pairs, odd) = row.as_chunks::<2>();
                for (group, pair) in strip.iter_mut().zip(pairs) {
                    group.as_chunks_mut().0[lane] = *pair;
                }
                if let [last] = odd {
                    strip[pairs.len()][2 * lane] = *last;
                }
            }
        }
        Self { bytes: bytes.into(), shape, by_input: Arc::default() }
    }

    /// Takes what [`as_bytes`](Self::as_bytes) gave, without a copy. `None` if it is of another shape.
    pub fn from_bytes(bytes: Bytes, shape: [usize; 2]) -> Option<Self> {
        (!shape.contains(&0) && Self::starts(shape)?[4] == bytes.len()).then(|| Self {
            bytes,
            shape,
            by_input: Arc::default(),
        })
    }

    /// The weights as they lie. The length is a multiple of 32.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// `[outputs, inputs]`
    pub fn shape(&self) -> [usize; 2] {
        self.shape
    }

    /// One row, as it was rounded.
    ///
    /// # Panics
    /// If there is no such row.
    pub fn row(&self, row: usize) -> Vec<f32> {
        assert!(row < self.shape[0], "there is no row {row}");
        let Parts { row_factors, column_factors, means, groups } = self.parts();
        let lane = row % COLUMNS;
        let pairs = self.shape[1].div_ceil(2);
        let factor = f32::from_le_bytes(row_factors[row]);
        let mut values = vec![0.0; 2 * pairs];
        let strip = &groups[row / COLUMNS * pairs..];
        for (pair, group) in values.as_chunks_mut().0.iter_mut().zip(strip) {
            *pair = group.as_chunks::<2>().0[lane].map(|weight| f32::from(weight as i8));
        }
        values.truncate(self.shape[1]);
        for ((value, column), mean) in values.iter_mut().zip(column_factors).zip(means) {
            *value = *value * factor * f32::from_le_bytes(*column) + f32::from_le_bytes(*mean);
        }
        values
    }

    /// The mean of the rows that [`new`](Self::new) was given.
    pub fn mean_row(&self) -> Vec<f32> {
        self.parts().means[..self.shape[1]].iter().copied().map(f32::from_le_bytes).collect()
    }

    pub(crate) fn to_rows(&self) -> Vec<f32> {
        (0..self.shape[0]).flat_map(|row| self.row(row)).collect()
    }

    /// Where each of the [`Parts`] starts, and where the last ends.
    fn starts([rows, columns]: [usize; 2]) -> Option<[usize; 5]> {
        let padded = |count: usize| count.checked_next_multiple_of(COLUMNS);
        let [by_row, by_column] = [padded(rows)?.checked_mul(4)?, padded(columns)?.checked_mul(4)?];
        let means_at = by_row.checked_add(by_column)?;
        let strips_at = means_at.checked_add(by_column)?;
        let strips = padded(rows)?.checked_mul(columns.next_multiple_of(2))?;
        Some([0, by_row, means_at, strips_at, strips_at.checked_add(strips)?])
    }

    fn parts(&self) -> Parts<'_> {
        let starts = Self::starts(self.shape).expect("the shape was checked");
        let part = |at: usize| &self.bytes[starts[at]..starts[at + 1]];
        Parts {
            row_factors: part(0).as_chunks().0,
            column_factors: part(1).as_chunks().0,
            means: part(2).as_chunks().0,
            groups: part(3).as_chunks().0,
        }
    }
}

struct Parts<'a> {
    row_factors: &'a [[u8; 4]],
    column_factors: &'a [[u8; 4]],
    means: &'a [[u8; 4]],
    /// `[strips, pairs]`
    groups: &'a [Group],
}

impl std::fmt::Debug for QuantizedMatrix {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "QuantizedMatrix({:?})", self.shape)
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::StdRng;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn a_large_mean_and_loud_columns_do_not_coarsen_the_rest() {
        let rng = &mut StdRng::seed_from_u64(1);
        for shape in [[100, 1], [1, 7], [64, 64], [70, 129]] {
            let loudness = |at: usize| if at % shape[1] == 5 { 50.0 } else { 1.0 };
            let values: Vec<f32> = (0..shape[0] * shape[1])
                .map(|at| rng.random_range(-1.0..1.0) * loudness(at) + (at % shape[1]) as f32)
                .collect();
            let stored = Bytes::copy_from_slice(QuantizedMatrix::new(&values, shape).as_bytes());
            let restored = QuantizedMatrix::from_bytes(stored, shape).unwrap().to_rows();
            assert_eq!(restored.len(), values.len());
            for (at, (got, want)) in restored.iter().zip(&values).enumerate() {
                assert!((got - want).abs() < 0.01 * loudness(at), "{got} is not {want}");
            }
        }
    }

    #[test]
    fn a_step_sets_the_error_and_leaves_small_numbers() {
        let rng = &mut StdRng::seed_from_u64(1);
        let values = Vec::from_iter((0..64 * 256).map(|_| rng.random_range(-1.0..1.0)));
        let weights = QuantizedMatrix::with_step(&values, [64, 256], 0.25);
        let mut errors = weights.to_rows();
        add_scaled(&mut errors, -1.0, &values);
        let error = (dot(&errors, &errors) / dot(&values, &values)).sqrt();
        assert!((error - 0.25 / 12f32.sqrt()).abs() < 0.005, "{error}");
        assert!(weights.parts().groups.as_flattened().iter().all(|&it| (it as i8).abs() < 16));
    }

    #[test]
    fn rounded_rows_are_kept_and_other_shapes_refused() {
        let weights = QuantizedMatrix::from_rows(&[1, 2, 255, 129, 0, 127], &[0.5, 2.0]);
        assert_eq!(weights.to_rows(), [0.5, 1.0, -0.5, -254.0, 0.0, 254.0]);
        for shape in [[17, 3], [2, 5], [0, 3], [usize::MAX, usize::MAX]] {
            assert!(QuantizedMatrix::from_bytes(weights.bytes.clone(), shape).is_none());
        }
    }
}
