//! A pretrained model, as Hugging Face publishes it.

use std::collections::BTreeMap;

use half::{bf16, f16};
use namebound_kernels::Precision;
use safetensors::{Dtype, SafeTensors};
use serde::{Deserialize, Serialize};
use tokenizers::Tokenizer;

use crate::{Error, Result, Values};

/// Which pretrained model a pack adapts.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct BaseModel {
    /// A model id on huggingface.co, or a folder.
    pub id: String,
    /// The commit that the id is pinned to.
    #[serde(default)]
    pub revision: String,
    /// Each file's SHA-256 in hexadecimal, by file name, where it is known.
    #[serde(default)]
    pub sha256: BTreeMap<String, String>,
}

/// The contents of a base model's files.
#[derive(Clone)]
pub struct Checkpoint {
    /// `config.json`
    pub config: Vec<u8>,
    /// `tokenizer.json`
    pub tokenizer: Vec<u8>,
    /// `model.safetensors`, or the shards that stand for it, by file name.
    pub weights: BTreeMap<String, Vec<u8>>,
}

impl std::fmt::Debug for Checkpoint {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let bytes: usize = self.weights.values().map(Vec::len).sum();
        write!(formatter, "Checkpoint({bytes} bytes of weights)")
    }
}

/// The tensors of a checkpoint, by name.
pub(crate) struct Weights<'a> {
    shards: Vec<SafeTensors<'a>>,
    /// What its linear layers are loaded in.
    pub precision: Precision,
}

impl<'a> Weights<'a> {
    pub fn new(checkpoint: &'a Checkpoint, precision: Precision) -> Result<Self> {
        let shards = checkpoint.weights.iter().map(|(file, bytes)| {
            SafeTensors::deserialize(bytes)
                .map_err(|error| Error::Checkpoint(format!("{file}: {error}")))
        });
        Ok(Self { shards: shards.collect::<Result<_>>()?, precision })
    }

    /// Reads a tensor as f32 whatever it is stored as, because T5 overflows half precision.
    /// A vector is read as one row.
    pub fn get(&self, name: &str, shape: [usize; 2]) -> Result<Values> {
        let missing = || Error::Checkpoint(format!("the tensor {name} is missing"));
        self.find(name, shape)?.ok_or_else(missing)
    }

    /// As [`get`](Self::get), for a tensor that only some checkpoints have.
    pub fn find(&self, name: &str, shape: [usize; 2]) -> Result<Option<Values>> {
        let fault = |fault: String| Error::Checkpoint(format!("the tensor {name} {fault}"));
        let Some(tensor) = self.shards.iter().find_map(|shard| shard.tensor(name).ok()) else {
            return Ok(None);
        };
        if tensor.shape() != shape && (shape[0] != 1 || tensor.shape() != &shape[1..]) {
            return Err(fault(format!(
                "is {:?}, and config.json implies {shape:?}",
                tensor.shape()
            )));
        }
        let bytes = tensor.data();
        let data = match tensor.dtype() {
            Dtype::F32 => decode(bytes, f32::from_le_bytes),
            Dtype::F16 => decode(bytes, |raw| f16::from_le_bytes(raw).to_f32()),
            Dtype::BF16 => decode(bytes, |raw| bf16::from_le_bytes(raw).to_f32()),
            other => return Err(fault(format!("holds {other:?}, not floating-point numbers"))),
        };
        Ok(Some(Values { shape, data }))
    }
}

pub(crate) fn decode<const N: usize>(bytes: &[u8], number: impl Fn([u8; N]) -> f32) -> Vec<f32> {
    bytes.as_chunks().0.iter().map(|&raw| number(raw)).collect()
}

/// A tokenizer for a model with `rows` embeddings. It neither pads nor cuts, and takes the
/// spelling of a control piece for plain text.
pub(crate) fn tokenizer(json: &[u8], rows: usize) -> Result<Tokenizer> {
    let mut tokenizer = Tokenizer::from_bytes(json).map_err(tokenizer_fault)?;
    if tokenizer.get_vocab(true).into_values().any(|id| id as usize >= rows) {
        return Err(tokenizer_fault("it has more pieces than the model has embeddings"));
    }
    tokenizer.with_padding(None).with_truncation(None).map_err(tokenizer_fault)?;
    tokenizer.set_encode_special_tokens(true);
    Ok(tokenizer)
}

pub(crate) fn tokenizer_fault(cause: impl std::fmt::Display) -> Error {
    Error::Checkpoint(format!("tokenizer.json: {cause}"))
}
