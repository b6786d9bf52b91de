//! Reads a page's bytes, within the limits.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use flate2::bufread::MultiGzDecoder;
use namebound_entity::{Error, ErrorKind, Limits, Result};

const GZIP_MAGIC: &[u8] = b"\x1f\x8b";

/// The roff source in a plain or gzipped file.
pub fn read(path: &Path, limits: &Limits) -> Result<Vec<u8>> {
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
    if bytes.starts_with(GZIP_MAGIC) {
        let limit = limits.decompressed_bytes;
        bytes = at_most(MultiGzDecoder::new(&bytes[..]), limit)
            .map_err(|error| {
                let message = format!("{path:?} is a damaged gzip file ({error}); reinstall it");
                Error::new(ErrorKind::Invalid, message)
            })?
            .ok_or_else(|| too_large(path, "expands to", limit, "decompressed_bytes"))?;
    }
    // The parser would take a NUL for the end of the page.
    if bytes.contains(&0) {
        let message = format!(
            "{path:?} is neither text nor gzip; decompress it, or save it as UTF-8 or Latin-1"
        );
        return Err(Error::new(ErrorKind::Unsupported, message));
    }
    Ok(bytes)
}

/// The error for a file that the system would not give.
pub fn unreadable(path: &Path, error: &io::Error) -> Error {
    if error.kind() == io::ErrorKind::NotFound {
        let fault = if path.is_symlink() { "links to nothing" } else { "does not exist" };
        return Error::new(ErrorKind::NotFound, format!("{path:?} {fault}; check the path"));
    }
    Error::new(ErrorKind::Other, format!("cannot read {path:?}: {error}"))
}

fn at_most(reader: impl Read, limit: u64) -> io::Result<Option<Vec<u8>>> {
    let mut bytes = Vec::with_capacity(16 << 10);
    let length = reader.take(limit.saturating_add(1)).read_to_end(&mut bytes)?;
    Ok((length as u64 <= limit).then_some(bytes))
}

fn too_large(path: &Path, verb: &str, limit: u64, field: &str) -> Error {
    let message = format!("{path:?} {verb} more than {limit} bytes; raise the limit {field}");
    Error::new(ErrorKind::Limit, message)
}
