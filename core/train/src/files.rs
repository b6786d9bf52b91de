//! Reading text, and writing files that are whole or absent.

use std::io::Write;
use std::path::Path;

use namebound_entity::decode_text;

use crate::{Error, Result};

pub(crate) fn read_text(path: &Path) -> Result<String> {
    let bytes = std::fs::read(path).map_err(Error::file(path))?;
    let text = decode_text(&bytes).map_err(|error| Error::content(path, format!("it {error}")))?;
    Ok(text.into_owned())
}

/// The folder that holds `path`, which for a bare file name is the working directory.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Replaces a file in one step, so that a kill leaves either the old contents or the new.
pub fn write_atomically(path: &Path, contents: &[u8]) -> Result<()> {
    let write = || {
        let mut file = staging_file(path)?;
        file.write_all(contents)?;
        file.as_file().sync_all()?;
        file.persist(path).map(drop).map_err(|error| error.error)
    };
    write().map_err(Error::file(path))
}

/// Fails now if `path` could not be written later.
pub(crate) fn check_writable(path: &Path) -> Result<()> {
    if path.is_dir() {
        return Err(Error::content(path, "it is a folder; name a file"));
    }
    staging_file(path).map(drop).map_err(Error::file(path))
}

fn staging_file(path: &Path) -> std::io::Result<tempfile::NamedTempFile> {
    std::fs::create_dir_all(folder_of(path))?;
    namebound_cache::stage_shared(folder_of(path))
}
