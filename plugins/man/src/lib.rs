//! The man-page source of Namebound.
//!
//! A page goes from `search` (which file) through `file` (its text), `roff` (its paragraphs) and
//! `page` (its flags) to `catalog`. `reader` caches the middle three and follows redirects.
//!
//! libmandoc does not build for WebAssembly, so there the crate holds only the language.

#[cfg(not(target_family = "wasm"))]
mod catalog;
#[cfg(not(target_family = "wasm"))]
mod compression;
#[cfg(not(target_family = "wasm"))]
mod file;
mod language;
#[cfg(not(target_family = "wasm"))]
mod page;
#[cfg(not(target_family = "wasm"))]
mod plugin;
#[cfg(not(target_family = "wasm"))]
mod reader;
#[cfg(not(target_family = "wasm"))]
mod roff;
pub mod schema;
#[cfg(not(target_family = "wasm"))]
mod search;
#[cfg(not(target_family = "wasm"))]
mod source;
#[cfg(not(target_family = "wasm"))]
mod subcommand;

pub use language::{Scorer, Scores, ShellLanguage};
#[cfg(not(target_family = "wasm"))]
pub use plugin::ManPlugin;

#[cfg(not(target_family = "wasm"))]
namebound_entity::export_plugin!(ManPlugin, linkable);
