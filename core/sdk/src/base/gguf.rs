//! A model in a GGUF file of the user's own.

use std::path::Path;

use namebound_model::Checkpoint;

use super::file::contents;
use crate::{Error, Result};

/// Whether a generator's name is that of a file. Ollama's have no extension, and one that has it is
/// no name on the hub even if the file is missing.
pub(crate) fn names_gguf(name: &Path) -> bool {
    let has_extension = name.extension().is_some_and(|it| it.eq_ignore_ascii_case("gguf"));
    name.is_file() || has_extension && !name.is_dir()
}

/// Reads a GGUF file, and refuses one that is damaged or not supported. A large one is mapped, and
/// must not be changed while the checkpoint is in use.
pub fn read_gguf(path: &Path) -> Result<Checkpoint> {
    let refuse = |reason| Error::BaseModel { model: format!("in {}", path.display()), reason };
    // A pipe or a device might never end.
    if !path.is_file() {
        return Err(refuse("there is no such file; check the path".into()));
    }
    let file = contents(path).map_err(|error| refuse(format!("it cannot be read ({error})")))?;
    Checkpoint::from_gguf(file).map_err(|error| match error {
        namebound_model::Error::Checkpoint(reason) => refuse(reason),
        other => other.into(),
    })
}
