//! The plugin's entry point.

use namebound_entity::{EntitySource, Error, ErrorKind, Options, Plugin, Result};

/// The `man` plugin.
#[derive(Clone, Copy, Debug, Default)]
pub struct ManPlugin;

impl Plugin for ManPlugin {
    fn name(&self) -> &str {
        "man"
    }

    fn open(&self, _location: &str, _options: &Options) -> Result<Box<dyn EntitySource>> {
        Err(Error::new(ErrorKind::Unsupported, "man pages cannot be read yet"))
    }
}
