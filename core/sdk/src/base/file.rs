//! Reading a model's file, which may be larger than the memory to spare.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use namebound_cache::MappedBytes;
use namebound_model::{FileBytes, MappedFile};

/// A smaller file is copied, which is safe from whatever happens to it later.
const MAPPED_FROM: u64 = 512 << 20;

/// A file's contents. A large one is mapped, so that only what is being read takes memory.
pub(crate) fn contents(path: &Path) -> io::Result<FileBytes> {
    let mut file = File::open(path)?;
    if file.metadata()?.len() < MAPPED_FROM {
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        return Ok(bytes.into());
    }
    // SAFETY: the hub's clients replace a file and never write into a finished one. That a file of
    // the user's own is not rewritten while it loads cannot be checked, and the manual asks for it.
    let mapped = unsafe { MappedBytes::of(&file) }?;
    Ok(FileBytes::mapped(Mapped(mapped)))
}

struct Mapped(MappedBytes);

impl AsRef<[u8]> for Mapped {
    fn as_ref(&self) -> &[u8] {
        self.0.as_ref()
    }
}

impl MappedFile for Mapped {
    fn release(&self) {
        self.0.release();
    }
}
