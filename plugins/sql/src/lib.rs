//! The SQL source and language of Namebound.

mod database;
mod plugin;
pub mod schema;
mod source;

pub use database::Database;
pub use plugin::SqlPlugin;

namebound_entity::export_plugin!(SqlPlugin, linkable);
