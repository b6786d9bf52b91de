//! A T5's dynamic vocabulary: the rows that a retriever makes for a batch, and decoding over them.

mod decoder;
mod layout;
mod rows;

pub(crate) use decoder::{Decoder, DecoderInput, log_sum_exp, losses};
pub(crate) use layout::Vocabulary;
pub use rows::EntityRows;
