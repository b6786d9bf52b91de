//! The real binary, as a user runs it.
//!
//! Tests that write code use the built-in packs, so they download the base models once.

mod answers;
mod bindings;
mod changes;
mod check;
mod confidence;
mod contract;
#[cfg(target_os = "linux")]
mod devices;
mod entities;
mod export;
mod failures;
mod follow_ups;
mod gguf;
mod json;
mod leftovers;
mod mcp;
#[cfg(target_os = "linux")]
mod plugins;
mod prompt;
mod published;
mod pull;
mod python;
mod sandbox;
mod server;
mod setup;
mod shell;
mod sources;
mod terminal;
mod training;
mod weights;
