//! Reads a page's text, within the limits.

use std::fs::File;
use std::io;
use std::path::Path;

use namebound_entity::{Error, ErrorKind, Limits, Result, decode_text};

use super::compression::{Compression, at_most};

/// The roff source in a plain or compressed file.
pub fn read(path: &Path, limits: &Limits) -> Result<String> {
    // Opening a named pipe would wait for ever.
    if !path.metadata().map_err(|error| unreadable(path, &error))?.is_file() {
        let message = format!(
            "{path:?} is not a regular file; name a page, or give a manual's folder as MANPATH"
        );
        return Err(Error::new(ErrorKind::Invalid, message));
    }
    let mut bytes = File::open(path)
        .and_then(|file| at_most(file, limits.file_bytes))
        .map_err(|error| unreadable(path, &error))?
        .ok_or_else(|| too_large(path, "holds", limits.file_bytes, "file_bytes"))?;
    if let Some(compression) = Compression::of(&bytes) {
        let limit = limits.decompressed_bytes;
        bytes = compression
            .expand(&bytes, limit)
            .map_err(|error| {
                let format = compression.name();
                let message =
                    format!("{path:?} is a damaged {format} file ({error}); reinstall it");
                Error::new(ErrorKind::Invalid, message)
            })?
            .ok_or_else(|| too_large(path, "expands to", limit, "decompressed_bytes"))?;
    }
    let text = decode_text(&bytes)
        .map_err(|error| Error::new(error.kind, format!("{path:?} {}", error.message)))?;
    // The parser would take a NUL for the end of the page.
    if text.contains('\0') {
        let message = format!(
            "{path:?} is not text, gzip, bzip2, xz or zstd; decompress it, or save it as UTF-8"
        );
        return Err(Error::new(ErrorKind::Unsupported, message));
    }
    Ok(text.into_owned())
}

/// The error for a file that the system would not give.
pub fn unreadable(path: &Path, error: &io::Error) -> Error {
    if error.kind() == io::ErrorKind::NotFound {
        let fault = if path.is_symlink() { "links to nothing" } else { "does not exist" };
        return Error::new(ErrorKind::NotFound, format!("{path:?} {fault}; check the path"));
    }
    Error::new(ErrorKind::Other, format!("{path:?} cannot be read: {error}"))
}

fn too_large(path: &Path, verb: &str, limit: u64, field: &str) -> Error {
    let message = format!("{path:?} {verb} more than {limit} bytes; raise the limit {field}");
    Error::new(ErrorKind::Limit, message)
}
