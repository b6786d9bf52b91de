//! One cache file: its key, a value in postcard's encoding, and a CRC-32 of both.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize, Serializer};

/// The version of the file's own layout, whatever a source keeps in it.
const LAYOUT: u32 = 2;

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
    /// The file starts with this, so neither another release nor a clash of names can mislead.
    header: String,
}

impl Store {
    pub fn new(folder: &Path, key: &str) -> Self {
        Self { folder: folder.to_owned(), name: file_name(key, "catalog"), header: header(key) }
    }

    pub fn read(&self) -> Option<Vec<u8>> {
        std::fs::read(self.folder.join(&self.name)).ok()
    }

    /// The value in what [`read`](Self::read) gave, unless it is damaged or another's.
    pub fn decode<'a, T: Deserialize<'a>>(&self, bytes: &'a [u8]) -> Option<T> {
        let (contents, checksum) = bytes.split_last_chunk()?;
        if crc32fast::hash(contents) != u32::from_le_bytes(*checksum) {
            return None;
        }
        postcard::from_bytes(contents.strip_prefix(self.header.as_bytes())?).ok()
    }

    /// A failure costs only time, on the next reading.
    pub fn save<T: Serialize>(&self, value: &T) {
        let save = || {
            let contents = postcard::to_extend(value, self.header.clone().into_bytes()).ok()?;
            std::fs::create_dir_all(&self.folder).ok()?;
            crate::prune::once(&self.folder);
            let mut file = tempfile::NamedTempFile::new_in(&self.folder).ok()?;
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

pub(crate) fn header(key: &str) -> String {
    format!("namebound {} {LAYOUT} {key:?}\n", env!("CARGO_PKG_VERSION"))
}
