//! How a change to a file is noticed without reading it.

use std::fs::Metadata;
use std::path::Path;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

/// File systems round times, FAT to two seconds. A file this young could change again unseen.
pub(crate) const SETTLING: Duration = Duration::from_secs(2);

/// One state of one file.
#[derive(Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Stamp {
    path: Vec<u8>,
    length: u64,
    modified: SystemTime,
    identity: [i64; 3],
}

impl Stamp {
    /// `None` for what cannot be vouched for: a missing file, a pipe, or a file that just changed.
    pub fn of(path: &Path) -> Option<Self> {
        let metadata = path.metadata().ok().filter(Metadata::is_file)?;
        let modified = metadata.modified().ok()?;
        (modified.elapsed().ok()? >= SETTLING).then(|| Self {
            path: path.as_os_str().as_encoded_bytes().into(),
            length: metadata.len(),
            modified,
            identity: identity(&metadata),
        })
    }
}

/// Changes even where a tool puts the old modification time back, as `cp -p` and `rsync` do.
#[cfg(unix)]
fn identity(metadata: &Metadata) -> [i64; 3] {
    use std::os::unix::fs::MetadataExt;
    [metadata.ino() as i64, metadata.ctime(), metadata.ctime_nsec()]
}

#[cfg(not(unix))]
fn identity(_: &Metadata) -> [i64; 3] {
    [0; 3]
}
