//! The SQL source and language of Namebound.

mod database;
mod language;
mod plugin;
pub mod schema;
mod score;
mod source;

pub use language::Sql;
pub use plugin::SqlPlugin;

namebound_entity::export_plugin!(SqlPlugin, linkable);
pub use database::{Database, Rows, RunLimits, Value};
pub use score::{compiles, same_result};
