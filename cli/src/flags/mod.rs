//! The flags that several commands share.

mod global;
mod source;

pub use global::{BadFlag, GlobalFlags, engine, validate_flags};
pub use source::SourceFlags;
