//! The Python source of Namebound. It parses code and never imports or runs it.
//!
//! ```
//! use namebound_entity::{Options, Plugin};
//! use namebound_python::PythonPlugin;
//!
//! let project = tempfile::tempdir()?;
//! std::fs::write(project.path().join("orders.py"), "def refund_total(order): ...")?;
//! let source = PythonPlugin.open(&project.path().to_string_lossy(), &Options::default())?;
//! let function = &source.catalog().entities[1];
//! assert_eq!(function.properties["import"], "from orders import refund_total");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod module;
mod plugin;
mod project;

pub use plugin::PythonPlugin;

namebound_entity::export_plugin!(PythonPlugin, linkable);
