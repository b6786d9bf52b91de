//! Rotary position embeddings (RoPE).

use std::sync::Arc;

use burn::tensor::Tensor;

use crate::kernel::{Kernel, Matrix, run};
use crate::matrix;
use crate::parts::map_rows;

/// A value takes about as long as this many multiplications in a matrix product.
const COST: usize = 8;

/// How far each row turns. A head's value `i` turns with its value `i + pairs`.
#[derive(Clone, Debug)]
pub struct Rotation {
    cosines: Arc<[f32]>, // [rows, pairs]
    sines: Arc<[f32]>,
    pairs: usize,
}

impl Rotation {
    /// Each position times each frequency, with the result stretched by `length`.
    pub fn new(positions: &[usize], frequencies: &[f32], length: f32) -> Self {
        let angles = || {
            positions.iter().flat_map(|&at| frequencies.iter().map(move |speed| at as f32 * speed))
        };
        Self {
            cosines: angles().map(|angle| angle.cos() * length).collect(),
            sines: angles().map(|angle| angle.sin() * length).collect(),
            pairs: frequencies.len(),
        }
    }

    /// Turns every head of every row.
    ///
    /// # Panics
    /// If there is not a row for each position, or the rows are not whole heads.
    pub fn apply(&self, input: Tensor<2>) -> Tensor<2> {
        let [rows, width] = input.dims();
        assert_eq!([rows * self.pairs, width % (2 * self.pairs)], [self.sines.len(), 0]);
        run(self.clone(), [input])
    }

    fn turn(&self, input: &Matrix, direction: f32) -> Matrix {
        map_rows(
            input,
            COST,
            #[inline(always)]
            |at, row| {
                let [cosines, sines] =
                    [&self.cosines, &self.sines].map(|it| &it[at * self.pairs..]);
                for head in row.chunks_mut(2 * self.pairs) {
                    let (firsts, seconds) = head.split_at_mut(self.pairs);
                    let turns = cosines.iter().zip(sines);
                    for ((x, y), (cosine, sine)) in firsts.iter_mut().zip(seconds).zip(turns) {
                        let sine = sine * direction;
                        (*x, *y) = (*x * cosine - *y * sine, *y * cosine + *x * sine);
                    }
                }
            },
        )
    }
}

impl Kernel<1> for Rotation {
    type Saved = ();

    fn portable(&self, [input]: [Tensor<2>; 1]) -> Tensor<2> {
        let [rows, width] = input.dims();
        let device = input.device().without_autodiff();
        let pairs = self.pairs;
        let signed =
            |row: &[f32]| [Vec::from_iter(row.iter().map(|sine| -sine)), row.into()].concat();
        let sines =
            matrix(self.sines.chunks(pairs).flat_map(signed).collect(), [rows, 2 * pairs], &device);
        let cosines = matrix(self.cosines.to_vec(), [rows, pairs], &device);
        let halves = input.reshape([rows, width / (2 * pairs), 2, pairs]);
        let turned = halves.clone() * cosines.reshape([rows, 1, 1, pairs])
            + halves.flip([2]) * sines.reshape([rows, 1, 2, pairs]);
        turned.reshape([rows, width])
    }

    fn forward(&self, [input]: &[Matrix; 1]) -> (Matrix, ()) {
        (self.turn(input, 1.0), ())
    }

    fn backward(&self, _: &[Matrix; 1], _: &(), grad: &Matrix) -> [Matrix; 1] {
        [self.turn(grad, -1.0)]
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::rngs::StdRng;

    use super::*;

    #[test]
    fn fused_rotation_matches_burn() {
        let rotation = Rotation::new(&[0, 7, 900], &[1.0, 0.3, 0.001], 1.2);
        crate::kernel::parity::check(&rotation, [[3, 18]], &mut StdRng::seed_from_u64(6));
    }
}
