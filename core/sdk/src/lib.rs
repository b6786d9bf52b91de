//! Write code from plain language, using only names that exist.

mod error;
mod plugins;
mod settings;

pub use error::{Error, Result};
pub use namebound_entity as entity;
pub use plugins::{Origin, Plugins};
pub use settings::{Limits, Settings};
