//! One cache file: its label, its key, a value in postcard's encoding, and a CRC-32 of them all.

use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize, Serializer};

use crate::{label, prune, stage};

pub(crate) const EXTENSION: &str = "catalog";

/// Bytes that are written in one piece, and can be read back without a copy as `&[u8]`.
pub(crate) struct Encoded(pub Vec<u8>);

impl Serialize for Encoded {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.0)
    }
}

#[derive(Debug)]
pub(crate) struct Store {
    folder: PathBuf,
    name: String,
    /// The file holds this, so a clash of names cannot mislead.
    key: String,
}

impl Store {
    pub fn new(folder: &Path, key: &str) -> Self {
        Self { folder: folder.to_owned(), name: file_name(key, EXTENSION), key: format!("{key:?}") }
    }

    pub fn read(&self) -> Option<Vec<u8>> {
        let mut file = File::open(self.folder.join(&self.name)).ok()?;
        prune::touch(&file);
        let mut contents = Vec::new();
        file.read_to_end(&mut contents).ok()?;
        Some(contents)
    }

    /// The value in what [`read`](Self::read) gave, unless it is damaged or another's.
    pub fn decode<'a, T: Deserialize<'a>>(&self, bytes: &'a [u8]) -> Option<T> {
        let (contents, checksum) = bytes.split_last_chunk()?;
        if crc32fast::hash(contents) != u32::from_le_bytes(*checksum) {
            return None;
        }
        let (_, rest) = label::read(contents)?;
        postcard::from_bytes(rest.strip_prefix(self.key.as_bytes())?).ok()
    }

    /// A failure costs only time, on the next reading.
    pub fn save<T: Serialize>(&self, source: Option<&Path>, value: &T) {
        let save = || {
            let header = [&label::write(source), self.key.as_bytes()].concat();
            let contents = postcard::to_extend(value, header).ok()?;
            std::fs::create_dir_all(&self.folder).ok()?;
            let mut file = stage(&self.folder).ok()?;
            file.write_all(&contents).ok()?;
            file.write_all(&crc32fast::hash(&contents).to_le_bytes()).ok()?;
            file.persist(self.folder.join(&self.name)).ok()
        };
        save();
    }
}

pub(crate) fn file_name(key: &str, extension: &str) -> String {
    let mut hasher = DefaultHasher::new();
    key.hash(&mut hasher);
    format!("{:016x}.{extension}", hasher.finish())
}
