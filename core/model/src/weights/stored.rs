//! A tensor as it lies in a checkpoint's file, from which a few rows are read at a time.

use std::collections::BTreeMap;
use std::ops::Range;

use half::{bf16, f16};
use namebound_kernels::{BlockFormat, Superblock};
use safetensors::{Dtype, SafeTensorError, SafeTensors};

use crate::HostMatrix;
use crate::tensor::decode;

/// A checkpoint's tensors, by the names that `transformers` gives them.
pub(crate) type Tensors<'a> = BTreeMap<String, Box<dyn StoredTensor + 'a>>;

/// Its size was checked when it was found, so reading cannot fail.
pub(crate) trait StoredTensor: Sync {
    /// `[rows, columns]`. A vector is one row.
    fn shape(&self) -> [usize; 2];

    /// Some rows in f32 whatever they are stored as, because T5 overflows half precision.
    fn values(&self, rows: Range<usize>) -> Vec<f32>;

    /// The blocks that it is rounded to already, if any. Its rows are then whole blocks.
    fn block_format(&self) -> Option<BlockFormat> {
        None
    }

    /// Some rows of a tensor that has a [`block_format`](Self::block_format).
    fn superblocks(&self, _rows: Range<usize>) -> Vec<Superblock> {
        Vec::new()
    }

    fn to_host(&self) -> HostMatrix {
        let shape = self.shape();
        HostMatrix { shape, data: self.values(0..shape[0]) }
    }
}

impl StoredTensor for HostMatrix {
    fn shape(&self) -> [usize; 2] {
        self.shape
    }

    fn values(&self, rows: Range<usize>) -> Vec<f32> {
        self.data[rows.start * self.shape[1]..rows.end * self.shape[1]].to_vec()
    }
}

/// The vectors and matrices of floating-point numbers in a safetensors file. Anything else is no
/// part of a model that can be loaded.
pub(super) fn safetensors(file: &[u8]) -> Result<Tensors<'_>, SafeTensorError> {
    let mut tensors = Tensors::new();
    for (name, view) in SafeTensors::deserialize(file)?.tensors() {
        let shape = match *view.shape() {
            [columns] => [1, columns],
            [rows, columns] => [rows, columns],
            _ => continue,
        };
        let decode: fn(&[u8]) -> Vec<f32> = match view.dtype() {
            Dtype::F32 => |bytes| decode(bytes, f32::from_le_bytes),
            Dtype::F16 => |bytes| decode(bytes, |raw| f16::from_le_bytes(raw).to_f32()),
            Dtype::BF16 => |bytes| decode(bytes, |raw| bf16::from_le_bytes(raw).to_f32()),
            _ => continue,
        };
        tensors.insert(name, Box::new(Floats { bytes: view.data(), shape, decode }));
    }
    Ok(tensors)
}

struct Floats<'a> {
    bytes: &'a [u8],
    shape: [usize; 2],
    decode: fn(&[u8]) -> Vec<f32>,
}

impl StoredTensor for Floats<'_> {
    fn shape(&self) -> [usize; 2] {
        self.shape
    }

    fn values(&self, rows: Range<usize>) -> Vec<f32> {
        let per_row = self.bytes.len() / self.shape[0].max(1);
        (self.decode)(&self.bytes[rows.start * per_row..rows.end * per_row])
    }
}
