//! A pretrained model, as Hugging Face publishes it.

use std::collections::BTreeMap;

use half::{bf16, f16};
use safetensors::{Dtype, SafeTensors};
use serde::{Deserialize, Serialize};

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
    /// `model.safetensors`
    pub weights: Vec<u8>,
}

impl std::fmt::Debug for Checkpoint {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Checkpoint({} bytes of weights)", self.weights.len())
    }
}

/// The tensors of a checkpoint, by name.
pub(crate) struct Weights<'a>(SafeTensors<'a>);

impl<'a> Weights<'a> {
    pub fn new(bytes: &'a [u8]) -> Result<Self> {
        let tensors = SafeTensors::deserialize(bytes);
        tensors.map(Self).map_err(|error| Error::Checkpoint(format!("model.safetensors: {error}")))
    }

    /// Reads a tensor as f32 whatever it is stored as, because T5 overflows half precision.
    /// A vector is read as one row.
    pub fn get(&self, name: &str, shape: [usize; 2]) -> Result<Values> {
        let fault = |fault: String| Error::Checkpoint(format!("the tensor {name} {fault}"));
        let tensor = self.0.tensor(name).map_err(|_| fault("is missing".into()))?;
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
        Ok(Values { shape, data })
    }
}

pub(crate) fn decode<const N: usize>(bytes: &[u8], number: impl Fn([u8; N]) -> f32) -> Vec<f32> {
    bytes.as_chunks().0.iter().map(|&raw| number(raw)).collect()
}
