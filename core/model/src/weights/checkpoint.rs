//! A pretrained model, as Hugging Face publishes it.

use std::collections::BTreeMap;

use tokenizers::Tokenizer;

use super::stored::{self, Tensors};
use super::{FileBytes, gguf};
use crate::{Error, Result};

/// The contents of a base model's files.
#[derive(Clone)]
pub struct Checkpoint {
    /// `config.json`
    pub config: Vec<u8>,
    /// `tokenizer.json`
    pub tokenizer: Vec<u8>,
    /// `model.safetensors`, or the shards or the GGUF file that stand for it, by file name.
    pub weights: BTreeMap<String, FileBytes>,
    /// Those of the [`CHAT_FILES`](Self::CHAT_FILES) that it has, by name. Only a model that is
    /// prompted reads them.
    pub optional: BTreeMap<String, Vec<u8>>,
}

impl std::fmt::Debug for Checkpoint {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let bytes: usize = self.weights.values().map(|file| file.len()).sum();
        write!(formatter, "Checkpoint({bytes} bytes of weights)")
    }
}

impl Checkpoint {
    /// The file that holds a chat template.
    pub const CHAT_TEMPLATE: &str = "chat_template.jinja";
    /// The file that names the tokens of a chat template, and in older checkpoints holds it too.
    pub const TOKENIZER_CONFIG: &str = "tokenizer_config.json";
    /// The file that names the tokens that end a reply.
    pub const GENERATION_CONFIG: &str = "generation_config.json";
    /// The files that say how to chat with a model. Any of them may be absent.
    pub const CHAT_FILES: [&str; 3] =
        [Self::CHAT_TEMPLATE, Self::TOKENIZER_CONFIG, Self::GENERATION_CONFIG];

    pub(super) fn tensors(&self) -> Result<Tensors<'_>> {
        let mut tensors = Tensors::new();
        for (file, bytes) in &self.weights {
            if gguf::is_gguf(bytes) {
                tensors.extend(gguf::tensors(bytes)?);
                continue;
            }
            let found = stored::safetensors(bytes);
            tensors.extend(found.map_err(|error| Error::Checkpoint(format!("{file}: {error}")))?);
        }
        Ok(tensors)
    }

    /// Gives back the memory of what was read from mapped files.
    pub(super) fn release(&self) {
        self.weights.values().for_each(FileBytes::release);
    }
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
