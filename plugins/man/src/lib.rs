//! The man-page source of Namebound.
//!
//! A page goes from `search` (which file) through `file` (its bytes), `roff` (its paragraphs) and
//! `page` (its flags) to `catalog`. `reader` caches the middle three and follows redirects.

mod catalog;
mod file;
mod language;
mod page;
mod plugin;
mod reader;
mod roff;
pub mod schema;
mod search;
mod source;
mod subcommand;

pub use language::{Scorer, Scores, ShellLanguage};
pub use plugin::ManPlugin;

namebound_entity::export_plugin!(ManPlugin, linkable);
