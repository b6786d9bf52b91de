//! A file's text, and how to put other text in its place without disturbing anything else.

use std::collections::HashSet;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use namebound_entity::{ErrorKind, Limits, Result};

use crate::location::{failure, unreadable, unwritable};
use crate::module::{declared_encoding, is_exact};

#[derive(Debug)]
pub(super) struct SourceFile {
    /// As the user wrote it.
    pub shown: PathBuf,
    /// Absolute. If the file is a link, this is the link, since it is imported by that name.
    pub path: PathBuf,
    /// With its line endings as they are, and no byte-order mark.
    pub text: String,
    bytes: Vec<u8>,
    mark_length: usize,
    encoding: &'static Encoding,
}

impl SourceFile {
    pub fn read(shown: &Path, limits: &Limits) -> Result<Self> {
        let fail = |kind, cause: &str| failure(shown, kind, cause);
        let refused = |error| unreadable(shown, "file", error);
        let metadata = shown.metadata().map_err(refused)?;
        let parts = shown.parent().zip(shown.file_name()).filter(|_| metadata.is_file());
        let (folder, name) =
            parts.ok_or_else(|| fail(ErrorKind::Invalid, "is not an ordinary file"))?;
        if metadata.len() > limits.file_bytes {
            let cause = format!("is larger than limits.file_bytes ({})", limits.file_bytes);
            return Err(fail(ErrorKind::Limit, &cause));
        }
        let path = Path::new(".").join(folder).canonicalize().map_err(refused)?.join(name);
        let bytes = fs::read(&path).map_err(refused)?;
        let (encoding, mark_length) = match Encoding::for_bom(&bytes) {
            Some(marked) => marked,
            None => (declared_encoding(&bytes).map_err(|it| fail(it.kind, &it.message))?, 0),
        };
        let text =
            encoding.decode_without_bom_handling_and_without_replacement(&bytes[mark_length..]);
        let Some(text) = text.map(String::from) else {
            let cause = format!(
                "is not valid {}; name its encoding in a `# coding:` line",
                encoding.name()
            );
            return Err(fail(ErrorKind::Invalid, &cause));
        };
        Ok(Self { shown: shown.into(), path, text, bytes, mark_length, encoding })
    }

    fn encode(&self, text: &str) -> Option<Vec<u8>> {
        let (bytes, _, has_gaps) = self.encoding.encode(text);
        (!has_gaps).then(|| [&self.bytes[..self.mark_length], &bytes].concat())
    }

    /// Writes a new file beside this one and renames it, so a reader sees one or the other whole.
    pub fn replace(&self, text: &str) -> Result<()> {
        let fail = |kind, cause: &str| failure(&self.shown, kind, cause);
        let is_faithful = self.encode(&self.text).is_some_and(|bytes| bytes == self.bytes);
        let Some(bytes) = self.encode(text).filter(|_| is_faithful) else {
            let cause =
                format!("cannot be written exactly in {}; save it as UTF-8", self.encoding.name());
            return Err(fail(ErrorKind::Unsupported, &cause));
        };
        let known: HashSet<char> = self.text.chars().filter(|it| !it.is_ascii()).collect();
        let mut new = text.chars().filter(|it| !it.is_ascii() && !known.contains(it));
        if let Some(character) = new.find(|&it| self.mark_length == 0 && !is_exact(&self.bytes, it))
        {
            let cause =
                format!("may not hold `{character}` in its declared encoding; save it as UTF-8");
            return Err(fail(ErrorKind::Unsupported, &cause));
        }
        let refused = |error| unwritable(&self.shown, error);
        let real = self.path.canonicalize().map_err(refused)?;
        let metadata = real.metadata().map_err(refused)?;
        // A rename would get round the file's own permissions.
        if metadata.permissions().readonly() {
            return Err(fail(ErrorKind::Other, "is read-only"));
        }
        fs::OpenOptions::new().write(true).open(&real).map_err(refused)?;
        let mut new = namebound_cache::stage(real.parent().unwrap_or(&real)).map_err(refused)?;
        new.write_all(&bytes).map_err(refused)?;
        keep_owner(new.as_file(), &metadata);
        new.as_file().set_permissions(metadata.permissions()).map_err(refused)?;
        new.as_file().sync_all().map_err(refused)?;
        if fs::read(&real).map_err(refused)? != self.bytes {
            return Err(fail(
                ErrorKind::Locked,
                "changed while its body was being written; try again",
            ));
        }
        new.persist(&real).map_err(|error| refused(error.error))?;
        Ok(())
    }
}

/// Only the superuser may give a file away, and only a member may give it to a group.
#[cfg(unix)]
fn keep_owner(file: &fs::File, old: &fs::Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};
    _ = fchown(file, None, Some(old.gid()));
    _ = fchown(file, Some(old.uid()), None);
}

#[cfg(not(unix))]
fn keep_owner(_: &fs::File, _: &fs::Metadata) {}
