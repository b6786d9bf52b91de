//! The storage of a decoder's cache.

use burn::tensor::Tensor;

/// A matrix that gains rows, with room to spare so that a step does not copy it.
#[derive(Default)]
pub(crate) struct KvBuffer {
    all: Option<Tensor<2>>,
    used: usize,
}

impl KvBuffer {
    /// The whole matrix, which may end in unused rows.
    pub fn append(&mut self, new: Tensor<2>) -> Tensor<2> {
        let [count, width] = new.dims();
        let start = self.used;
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
