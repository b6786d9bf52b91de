//! Normalisation of each row to unit size.

use burn::tensor::Tensor;

use crate::kernel::{Kernel, Matrix, run};
use crate::parts::map_rows;
use crate::simd::{add_scaled, dot, vectorized};

/// A value takes about as long as this many multiplications in a matrix product.
const COST: usize = 8;

/// How [`normalize`] treats a row.
#[derive(Clone, Copy, Debug)]
pub struct Norm {
    /// Whether the mean is taken off first (layer norm) or not (RMS norm).
    pub centered: bool,
    /// Added to the mean square before its root is taken.
    pub epsilon: f32,
}

/// Scales each row of `input` to a mean square of one, then multiplies by `gain`, `[1, width]`.
///
/// # Panics
/// If `gain` has another shape.
pub fn normalize(input: Tensor<2>, gain: Tensor<2>, norm: Norm) -> Tensor<2> {
    assert_eq!(gain.dims(), [1, input.dims()[1]], "the gain does not fit");
    run(norm, [input, gain])
}

impl Norm {
    #[inline(always)]
    fn center(&self, row: &mut [f32]) {
        if self.centered {
            let mean = row.iter().sum::<f32>() / row.len() as f32;
            row.iter_mut().for_each(|value| *value -= mean);
        }
    }

    /// Normalises `row` in place and returns the factor that did it.
    #[inline(always)]
    fn to_unit(self, row: &mut [f32]) -> f32 {
        self.center(row);
        let factor = (dot(row, row) / row.len() as f32 + self.epsilon).sqrt().recip();
        row.iter_mut().for_each(|value| *value *= factor);
        factor
    }
}

impl Kernel<2> for Norm {
    type Saved = ();

    fn portable(&self, [input, gain]: [Tensor<2>; 2]) -> Tensor<2> {
        let input = if self.centered { input.clone() - input.mean_dim(1) } else { input };
        input.clone() / (input.square().mean_dim(1) + self.epsilon).sqrt() * gain
    }

    fn forward(&self, [input, gain]: &[Matrix; 2]) -> (Matrix, ()) {
        let gain = gain.values();
        let output = map_rows(
            input,
            COST,
            #[inline(always)]
            |_, row| {
                self.to_unit(row);
                row.iter_mut().zip(gain).for_each(|(value, gain)| *value *= gain);
            },
        );
        (output, ())
    }

    fn backward(&self, [input, gain]: &[Matrix; 2], _: &(), grad: &Matrix) -> [Matrix; 2] {
        let gain = gain.values();
        let width = input.shape()[1];
        let mut by_input = grad.values().to_vec();
        let mut by_gain = vec![0.0; width];
        let mut unit = vec![0.0; width];
        vectorized(
            #[inline(always)]
            |_| {
                let rows = input.values().chunks_exact(width);
                for (row, by_row) in rows.zip(by_input.chunks_exact_mut(width)) {
                    unit.copy_from_slice(row);
                    let factor = self.to_unit(&mut unit);
                    for at in 0..width {
                        by_gain[at] += by_row[at] * unit[at];
                        by_row[at] *= gain[at] * factor;
                    }
                    let along_row = dot(by_row, &unit) / width as f32;
                    add_scaled(by_row, -along_row, &unit);
                    self.center(by_row);
                }
            },
        );
        [Matrix::new(by_input, input.shape()), Matrix::new(by_gain, [1, width])]
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::StdRng;
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::kernel::parity;

    #[test]
    fn fused_norms_match_burn() {
        let rng = &mut StdRng::seed_from_u64(2);
        for _ in 0..20 {
            let rows = rng.random_range(1..6);
            let width = rng.random_range(4..40);
            let norm = Norm { centered: rng.random(), epsilon: 1e-5 };
            parity::check(&norm, [[rows, width], [1, width]], rng);
        }
    }
}
