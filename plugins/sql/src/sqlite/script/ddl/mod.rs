//! Applies the statements that define tables, views, types and keys.

pub(super) mod alter;
mod column;
mod comment;
mod constraint;
pub(super) mod create;
pub(super) mod definition;
mod drop;
pub(super) mod inherit;
pub(super) mod keys;
mod rebuild;
mod rename;
pub(super) mod sequence;
mod types;
mod view;
