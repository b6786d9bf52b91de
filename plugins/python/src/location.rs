//! Paths as they are shown, in errors and in the catalog.

use std::io;
use std::path::{MAIN_SEPARATOR, Path};

use namebound_entity::{Error, ErrorKind};

/// The path with `/` between its parts, on every system.
pub(crate) fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

pub(crate) fn failure(path: &Path, kind: ErrorKind, cause: &str) -> Error {
    Error::new(kind, format!("{}: {cause}", path.display()))
}

/// The error for a path that should have been `expected`, such as a "folder".
pub(crate) fn unreadable(path: &Path, expected: &str, error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::NotFound => {
            failure(path, ErrorKind::NotFound, &format!("no such {expected}"))
        }
        _ => failure(path, ErrorKind::Other, &format!("cannot be read: {error}")),
    }
}

pub(crate) fn unwritable(path: &Path, error: io::Error) -> Error {
    failure(path, ErrorKind::Other, &format!("cannot be written: {error}"))
}
