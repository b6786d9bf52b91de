//! GGUF, the single file in which llama.cpp and Ollama keep a model, read as a [`Checkpoint`].
//!
//! `header` and `value` read the container. `config` and `tokenizer` turn its metadata into the
//! files that Hugging Face would publish, and `tensors` and `blocks` give its weights under the
//! names that they have there. So nothing outside this folder knows the format.

mod blocks;
mod config;
mod header;
mod tensors;
mod tokenizer;
mod value;
mod vocabulary;

use self::config::Config;
use self::header::Header;
use self::vocabulary::Vocabulary;
use super::stored::Tensors;
use super::{Checkpoint, FileBytes};
use crate::{Error, Result};

const MAGIC: &[u8] = b"GGUF";

impl Checkpoint {
    /// Reads a GGUF file of a decoder-only family, with its tokenizer and chat template.
    ///
    /// Only the header is read now, so a mapped file takes no memory for its weights.
    pub fn from_gguf(file: impl Into<FileBytes>) -> Result<Self> {
        let file = file.into();
        let header = Header::read(&file)?;
        let config = Config::read(&header)?;
        let tensors = tensors::find(&header, &config)?;
        let vocabulary = Vocabulary::read(&header)?;
        let chat = tokenizer::chat_config(&header, &vocabulary)?;
        Ok(Self {
            config: config.to_json(&header, &tensors, &vocabulary.ends)?,
            tokenizer: tokenizer::to_json(&header, &vocabulary)?,
            weights: [("model.gguf".to_owned(), file.clone())].into(),
            optional: [(Self::TOKENIZER_CONFIG.to_owned(), chat)].into(),
        })
    }
}

/// Ollama's files have no extension, so only the contents tell.
pub(super) fn is_gguf(file: &[u8]) -> bool {
    file.starts_with(MAGIC)
}

pub(super) fn tensors(file: &[u8]) -> Result<Tensors<'_>> {
    let header = Header::read(file)?;
    tensors::find(&header, &Config::read(&header)?)
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::Checkpoint(format!("the GGUF file is cut short or damaged: {cause}"))
}

fn unsupported(cause: impl std::fmt::Display) -> Error {
    Error::Checkpoint(format!("the GGUF file is not supported: {cause}"))
}

/// A file's own text, made short and harmless enough for a message.
fn quoted(text: &str) -> String {
    format!("{:?}", String::from_iter(text.chars().take(80)))
}
