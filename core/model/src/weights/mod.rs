//! What a pretrained model is loaded from: a checkpoint's files, or its part of a bundle.

mod bundle;
mod checkpoint;
mod file;
mod gguf;
mod stored;

use std::collections::BTreeMap;
use std::sync::Arc;

use namebound_kernels::{Precision, dot};

use self::bundle::Part;
pub use self::bundle::{Bundle, Quantization};
pub use self::checkpoint::Checkpoint;
pub(crate) use self::checkpoint::{tokenizer, tokenizer_fault};
pub use self::file::{FileBytes, MappedFile};
use self::stored::Tensors;
use crate::tensor::WeightMatrix;
use crate::{Error, HostMatrix, Result};

/// The names that `transformers` gives a decoder-only model's embeddings, and any output layer.
const EMBEDDINGS: &str = "model.embed_tokens.weight";
const OUTPUT: &str = "lm_head.weight";
/// A model with more weights is *large*. It needs four bits to fit in memory, one prompt's keys and
/// values may take hundreds of megabytes, and an answer takes seconds.
pub(crate) const LARGE_WEIGHT_COUNT: f64 = 1e9;

pub(crate) struct Weights<'a> {
    /// `config.json`
    pub config: &'a [u8],
    /// `tokenizer.json`
    pub tokenizer: &'a [u8],
    /// As [`Checkpoint::optional`].
    pub optional: BTreeMap<&'a str, &'a [u8]>,
    tensors: Origin<'a>,
}

enum Origin<'a> {
    Files(&'a Checkpoint, Tensors<'a>, Precision),
    Bundled(&'a Bundle, &'a Part),
}

/// A linear layer's weights.
pub(crate) struct Layer {
    pub table: WeightMatrix,
    /// See [`adapter_scale`].
    pub adapter_scale: f32,
    /// Whether a pack's adapter is merged into them already.
    pub is_adapted: bool,
}

impl<'a> Weights<'a> {
    /// `precision` is what linear layers will multiply in.
    pub fn new(checkpoint: &'a Checkpoint, precision: Precision) -> Result<Self> {
        let tensors = Origin::Files(checkpoint, checkpoint.tensors()?, precision);
        let optional = checkpoint.optional.iter().map(|(name, file)| (&**name, &**file)).collect();
        Ok(Self { config: &checkpoint.config, tokenizer: &checkpoint.tokenizer, optional, tensors })
    }

    pub fn bundled(bundle: &'a Bundle, part: &'a Part) -> Self {
        let [config, tokenizer] = [&part.config, &part.tokenizer].map(|at| bundle.slice(at));
        let optional = part.optional.iter().map(|(name, at)| (&**name, bundle.slice(at))).collect();
        Self { config, tokenizer, optional, tensors: Origin::Bundled(bundle, part) }
    }

    /// See [`weight_count`].
    pub fn count(&self) -> f64 {
        match &self.tensors {
            Origin::Files(_, tensors, _) => {
                weight_count(tensors.iter().map(|(name, tensor)| (name, tensor.shape())))
            }
            Origin::Bundled(_, part) => {
                weight_count(part.tensors.iter().map(|(name, entry)| (name, entry.shape)))
            }
        }
    }

    /// A tensor in f32. A vector is read as one row.
    pub fn get(&self, name: &str, shape: [usize; 2]) -> Result<HostMatrix> {
        Ok(self.table(name, shape)?.into_values())
    }

    /// As [`get`](Self::get), for a tensor that only some checkpoints have.
    pub fn find(&self, name: &str, shape: [usize; 2]) -> Result<Option<HostMatrix>> {
        Ok(self.find_table(name, shape)?.map(WeightMatrix::into_values))
    }

    /// A tensor, rounded if it is stored so.
    pub fn table(&self, name: &str, shape: [usize; 2]) -> Result<WeightMatrix> {
        self.find_table(name, shape)?
            .ok_or_else(|| fault(name, "is missing, or holds no floating-point numbers"))
    }

    /// The output layer, unless it is the `embeddings`. As in `transformers`, a stored one that
    /// differs from them counts even where `config.json` says that they are tied.
    pub fn output_layer(
        &self,
        embeddings: &WeightMatrix,
        is_tied: bool,
    ) -> Result<Option<WeightMatrix>> {
        let shape = embeddings.shape();
        if !is_tied {
            return self.table(OUTPUT, shape).map(Some);
        }
        // Training moves every row of an output layer, so a sample tells a copy.
        let sample = || (0..shape[0]).step_by(shape[0] / 64 + 1);
        let differs = |head: &WeightMatrix| sample().any(|at| head.row(at) != embeddings.row(at));
        Ok(self.find_table(OUTPUT, shape)?.filter(differs))
    }

    pub fn layer(&self, name: &str, shape: [usize; 2]) -> Result<Layer> {
        let table = self.table(name, shape)?;
        let (adapter_scale, is_adapted) = match &self.tensors {
            Origin::Files(..) => (adapter_scale(&table), false),
            Origin::Bundled(_, part) => {
                (part.tensors[name].adapter_scale, part.tensors[name].is_adapted)
            }
        };
        Ok(Layer { table, adapter_scale, is_adapted })
    }

    fn find_table(&self, name: &str, shape: [usize; 2]) -> Result<Option<WeightMatrix>> {
        let misfit = |found: &[usize]| {
            fault(name, &format!("is {found:?}, and config.json implies {shape:?}"))
        };
        match &self.tensors {
            Origin::Files(checkpoint, tensors, precision) => {
                let Some(tensor) = tensors.get(name) else { return Ok(None) };
                if tensor.shape() != shape {
                    return Err(misfit(&tensor.shape()));
                }
                let values = tensor.to_host();
                checkpoint.release();
                Ok(Some(WeightMatrix::Float(Arc::new(values), *precision)))
            }
            Origin::Bundled(bundle, part) => match part.tensors.get(name) {
                Some(entry) if entry.shape != shape => Err(misfit(&entry.shape)),
                entry => entry.map(|entry| bundle.table(entry)).transpose(),
            },
        }
    }
}

/// The size of a model with tensors of these names and shapes. The output layer is left out, since
/// a checkpoint may or may not store one that is tied.
fn weight_count<'a>(tensors: impl Iterator<Item = (&'a String, [usize; 2])>) -> f64 {
    let counted = tensors.filter(|(name, _)| *name != OUTPUT);
    counted.map(|(_, [rows, columns])| rows as f64 * columns as f64).sum()
}

/// T5's layers differ in size a hundredfold. Scaling each adapter by its layer's own size lets one
/// learning rate suit them all.
pub(crate) fn adapter_scale(table: &WeightMatrix) -> f32 {
    let rows = (0..table.shape()[0]).map(|row| table.row(row));
    adapter_scale_of(rows.map(|row| dot(&row, &row)).sum(), table.shape())
}

fn adapter_scale_of(squares: f32, [rows, columns]: [usize; 2]) -> f32 {
    2.0 * (squares / (rows * columns) as f32).sqrt()
}

fn fault(name: &str, fault: &str) -> Error {
    Error::Checkpoint(format!("the tensor {name} {fault}"))
}
