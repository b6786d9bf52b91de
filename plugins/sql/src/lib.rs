//! The SQL source and language of Namebound.

mod calendar;
mod cells;
mod database;
mod language;
mod plugin;
mod postgres;
pub mod schema;
mod score;
mod source;

pub use database::{Database, RowSink, Rows, RunLimits, TimeLimit, Value};
pub use language::Sql;
pub use plugin::SqlPlugin;
pub use postgres::redact;
pub use score::{compiles, same_result, same_sets};

namebound_entity::export_plugin!(SqlPlugin, linkable);
