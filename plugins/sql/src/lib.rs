//! The SQL source and language of Namebound.

mod database;
mod language;
mod plugin;
pub mod schema;
mod source;

pub use database::Database;
pub use language::Sql;
pub use plugin::SqlPlugin;

namebound_entity::export_plugin!(SqlPlugin, linkable);
