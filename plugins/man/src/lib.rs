//! The man-page source of Namebound.

mod plugin;
pub mod schema;

pub use plugin::ManPlugin;

namebound_entity::export_plugin!(ManPlugin, linkable);
