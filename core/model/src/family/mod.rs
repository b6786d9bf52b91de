//! The pretrained models. Names mirror their checkpoints'.

pub mod bert;
pub mod decoder;
pub mod t5;
