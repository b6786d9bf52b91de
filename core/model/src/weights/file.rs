//! The contents of a file that may be larger than the memory to spare.

use std::ops::Deref;
use std::sync::Arc;

/// A file that is mapped into memory.
pub trait MappedFile: AsRef<[u8]> + Send + Sync + 'static {
    /// Gives back the memory of what has been read. It can all be read again.
    fn release(&self);
}

/// A file's bytes, from a `Vec<u8>` or a [`MappedFile`]. Clones share them.
#[derive(Clone)]
pub struct FileBytes(Contents);

#[derive(Clone)]
enum Contents {
    Owned(Arc<Vec<u8>>),
    Mapped(Arc<dyn MappedFile>),
}

impl FileBytes {
    /// Reads the file where it lies.
    pub fn mapped(file: impl MappedFile) -> Self {
        Self(Contents::Mapped(Arc::new(file)))
    }

    /// Visits all of it in order, with only a small part in memory at any time.
    pub fn for_each_part(&self, mut visit: impl FnMut(&[u8])) {
        for part in self.chunks(32 << 20) {
            visit(part);
            self.release();
        }
    }

    pub(crate) fn release(&self) {
        if let Contents::Mapped(file) = &self.0 {
            file.release();
        }
    }
}

impl From<Vec<u8>> for FileBytes {
    fn from(bytes: Vec<u8>) -> Self {
        Self(Contents::Owned(Arc::new(bytes)))
    }
}

impl Deref for FileBytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match &self.0 {
            Contents::Owned(bytes) => bytes,
            Contents::Mapped(file) => (**file).as_ref(),
        }
    }
}

impl AsRef<[u8]> for FileBytes {
    fn as_ref(&self) -> &[u8] {
        self
    }
}

impl std::fmt::Debug for FileBytes {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "FileBytes({} bytes)", self.len())
    }
}
