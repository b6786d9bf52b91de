//! Reads the text files of one source, within the limit on their size.

use std::io::Read;
use std::path::{Path, PathBuf};

use namebound_entity::{Error, ErrorKind, Limits, Result, decode_text};
use namebound_files::File;

use super::{failure, script};

pub(super) struct Text {
    /// Its path within a folder, or `None` if it is the whole source.
    pub label: Option<String>,
    pub content: String,
}

impl Text {
    /// As in `line 3`, or `line 3 of V1__init.sql`.
    pub fn place(&self, line: usize) -> String {
        let file = self.label.as_ref().map(|label| format!(" of {label}")).unwrap_or_default();
        format!("line {line}{file}")
    }
}

/// Reads scripts, all or none, since any one may change the tables of the others.
pub(super) fn read_scripts(root: &Path, files: &[PathBuf], limits: &Limits) -> Result<Vec<Text>> {
    let mut reader = Reader::new(root, limits);
    files.iter().map(|path| reader.text(path, script::with_hex_literals)).collect()
}

/// Reads the files of one source, which share the limit on size.
pub(super) struct Reader<'a> {
    root: &'a Path,
    limits: &'a Limits,
    room: u64,
}

impl<'a> Reader<'a> {
    pub fn new(root: &'a Path, limits: &'a Limits) -> Self {
        Self { root, limits, room: limits.data_bytes }
    }

    /// `prepare` may rewrite the bytes that are not meant as text, before the rest is decoded.
    pub fn text(&mut self, path: &Path, prepare: fn(Vec<u8>) -> Vec<u8>) -> Result<Text> {
        let bytes = read(path, self.room, self.limits)?;
        self.room -= bytes.len() as u64;
        let bytes = prepare(bytes);
        let content = decode_text(&bytes)
            .map_err(|error| Error::new(error.kind, format!("{} {error}", path.display())))?;
        // Lines that end in a carriage return alone would hide where a dump's rows end.
        let has_old_endings = !content.contains('\n') && content.contains(";\r");
        let content = if has_old_endings { content.replace('\r', "\n") } else { content.into() };
        Ok(Text { label: self.label(path), content })
    }

    fn label(&self, path: &Path) -> Option<String> {
        let within = path.strip_prefix(self.root).unwrap_or(path);
        (path != self.root).then(|| within.display().to_string())
    }
}

/// The bytes of a file, if they are at most `room`.
fn read(path: &Path, room: u64, limits: &Limits) -> Result<Vec<u8>> {
    let unreadable = |error| failure::of_io(path, &error);
    let file = File::open(path).map_err(unreadable)?;
    let stated_size = file.metadata().map_err(unreadable)?.len();
    let mut bytes = Vec::new();
    if stated_size <= room {
        // A pipe states no size.
        file.take(room.saturating_add(1)).read_to_end(&mut bytes).map_err(unreadable)?;
    }
    if stated_size.max(bytes.len() as u64) > room {
        let limit = match limits.data_bytes {
            bytes if bytes.is_multiple_of(1 << 20) => format!("{} MiB", bytes >> 20),
            bytes => format!("{bytes} bytes"),
        };
        let message = format!(
            "{} passes the limit data_bytes, {limit} of scripts or CSV files; \
             load it into a database and open that, or raise the limit",
            path.display()
        );
        return Err(Error::new(ErrorKind::Limit, message));
    }
    if bytes.starts_with(b"SQLite format 3\0") {
        return Err(failure::damaged(&path.to_string_lossy(), "its header is cut short or wrong"));
    }
    match PACKED.iter().find(|(start, _)| bytes.starts_with(start)) {
        Some((_, problem)) => {
            Err(Error::new(ErrorKind::Unsupported, format!("{} is {problem}", path.display())))
        }
        None => Ok(bytes),
    }
}

/// How the files that are often mistaken for a dump or a CSV file start.
const PACKED: [(&[u8], &str); 3] = [
    (b"PGDMP", "a pg_dump archive; turn it into a script with pg_restore -f"),
    (b"\x1f\x8b", "compressed; unpack it with gunzip"),
    (b"PK\x03\x04", "a workbook or a zip file; save it as CSV, or unpack it"),
];
