//! The real binary, as a user runs it.
//!
//! `contract` and `answers` use the built-in pack, so they download its base model once.

mod answers;
mod contract;
mod entities;
mod failures;
mod sandbox;
mod setup;
mod sources;
mod training;
