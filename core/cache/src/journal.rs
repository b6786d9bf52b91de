//! A cache file that grows by appending, so that keeping a little more costs only that little.

use std::fs::OpenOptions;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use crate::{entry, label};

/// Records that any number of processes add to. Each has its length before it, and after it a
/// CRC-32 that also covers the key, so a clash of names cannot mislead.
#[derive(Debug)]
pub struct Journal {
    path: PathBuf,
    label: Vec<u8>,
    key: String,
}

impl Journal {
    /// The journal for `key` in `folder`. `key` must hold everything that decides what a record
    /// means, and no secret. It is [pruned](crate::prune) once `source` is gone.
    pub fn new(folder: &Path, key: &str, source: Option<&Path>) -> Self {
        let path = entry::path(folder, key, entry::JOURNAL);
        Self { path, label: label::write(source), key: key.into() }
    }

    /// Shows `take` each record in order. A damaged one is dropped, with all that follow it.
    pub fn read(&self, mut take: impl FnMut(&[u8])) {
        let mut read = || {
            let mut file = entry::open(&self.path)?;
            file.lock_shared().ok()?;
            let mut contents = Vec::new();
            file.read_to_end(&mut contents).ok()?;
            // Without the label, nothing splits off and all is dropped.
            let mut rest = contents.strip_prefix(&*self.label).unwrap_or(&contents);
            while let Some((record, after)) = self.split(rest) {
                take(record);
                rest = after;
            }
            let sound = (contents.len() - rest.len()) as u64;
            (!rest.is_empty())
                .then(|| OpenOptions::new().write(true).open(&self.path)?.set_len(sound))
        };
        read();
    }

    /// Adds a record. A failure costs only time, in a later run.
    pub fn append(&self, record: &[u8]) {
        let append = || {
            let length = u32::try_from(record.len()).ok()?.to_le_bytes();
            std::fs::create_dir_all(self.path.parent()?).ok()?;
            let mut options = OpenOptions::new();
            #[cfg(unix)]
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
            let mut file = options.create(true).read(true).append(true).open(&self.path).ok()?;
            file.lock().ok()?;
            let label = if file.metadata().ok()?.len() == 0 { &self.label[..] } else { &[] };
            file.write_all(&[label, &length, record, &self.checksum(record)].concat()).ok()
        };
        append();
    }

    /// Forgets every record.
    pub fn clear(&self) {
        std::fs::remove_file(&self.path).ok();
    }

    fn split<'a>(&self, bytes: &'a [u8]) -> Option<(&'a [u8], &'a [u8])> {
        let (length, rest) = bytes.split_first_chunk()?;
        let (record, rest) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        Some((record, rest.strip_prefix(&self.checksum(record))?))
    }

    fn checksum(&self, record: &[u8]) -> [u8; 4] {
        let mut hasher = crc32fast::Hasher::new();
        hasher.update(self.key.as_bytes());
        hasher.update(record);
        hasher.finalize().to_le_bytes()
    }
}
