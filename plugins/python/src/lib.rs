//! The Python source of Namebound.

mod plugin;

pub use plugin::PythonPlugin;

namebound_entity::export_plugin!(PythonPlugin, linkable);
