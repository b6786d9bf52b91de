//! What a retriever hands to a T5 generator.

use burn::tensor::Tensor;

use crate::Segments;
use crate::family::t5::EncoderOutput;
use crate::layers::AttentionInputs;

/// The dynamic part of a batch's vocabulary, with the encoded requests that it was made for.
pub struct EntityRows {
    /// The states that the generator writes from.
    pub(crate) encoded: EncoderOutput,
    /// Each request's entities, in catalog order.
    pub(crate) entities: Segments,
    /// `[entities + words, width]`: all entities, then the words of `encoded`.
    pub(crate) rows: Tensor<2>,
    /// Each layer's attention from the entities to their request's words, if there is such.
    pub(crate) attention: Vec<AttentionInputs>,
}
