//! Write code from plain language, using only names that exist.

mod base;
mod error;
mod plugins;
mod settings;

pub use base::{BaseState, Progress, fetch_base, inspect_base};
pub use error::{Error, Result};
pub use namebound_entity as entity;
pub use namebound_model::{BaseModel, Checkpoint};
pub use plugins::{Origin, Plugins};
pub use settings::{Limits, Settings};
