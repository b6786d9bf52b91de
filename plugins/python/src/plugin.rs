//! The plugin's entry point.

use namebound_entity::{EntitySource, Error, ErrorKind, Options, Plugin, Result};

/// The `python` plugin.
#[derive(Clone, Copy, Debug, Default)]
pub struct PythonPlugin;

impl Plugin for PythonPlugin {
    fn name(&self) -> &str {
        "python"
    }

    fn open(&self, _location: &str, _options: &Options) -> Result<Box<dyn EntitySource>> {
        Err(Error::new(ErrorKind::Unsupported, "this build cannot read Python yet"))
    }
}
