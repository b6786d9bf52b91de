//! Temporary files that do not outlast a killed process for long.
//!
//! Their writer holds a lock on them, which the system releases however it ends. So one that can
//! be locked is abandoned.

use std::fs::{DirEntry, File, Metadata, OpenOptions};
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use tempfile::NamedTempFile;

const PREFIX: &str = ".namebound-";
const SUFFIX: &str = ".tmp";
const TIME_TO_LOCK: Duration = Duration::from_secs(10);

/// A new file in `folder` that only its owner can read, to be filled and then renamed into place.
///
/// This first removes those that killed processes left there.
pub fn stage(folder: &Path) -> io::Result<NamedTempFile> {
    stage_with_mode(folder, 0o600)
}

/// As [`stage`], with the permissions that any new file gets.
pub fn stage_shared(folder: &Path) -> io::Result<NamedTempFile> {
    stage_with_mode(folder, 0o666)
}

/// Puts a file of these parts at `path` in one step, or gives `None`.
pub(crate) fn replace(path: &Path, parts: &[&[u8]]) -> Option<File> {
    let folder = path.parent()?;
    std::fs::create_dir_all(folder).ok()?;
    let mut file = stage(folder).ok()?;
    parts.iter().try_for_each(|part| file.write_all(part)).ok()?;
    file.persist(path).ok()
}

#[cfg_attr(not(unix), allow(unused_variables))]
fn stage_with_mode(folder: &Path, mode: u32) -> io::Result<NamedTempFile> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    for entry in entries.filter(is_abandoned) {
        std::fs::remove_file(entry.path()).ok();
    }
    let mut options = OpenOptions::new();
    options.read(true).write(true).create_new(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, mode);
    let mut builder = tempfile::Builder::new();
    builder.prefix(PREFIX).suffix(SUFFIX);
    // Where locks fail, no other process can take one either.
    builder.make_in(folder, |path| options.open(path).inspect(|file| drop(file.lock())))
}

pub(crate) fn is_abandoned(entry: &DirEntry) -> bool {
    let is_staged = |name: &str| name.starts_with(PREFIX) && name.ends_with(SUFFIX);
    if !entry.file_name().to_str().is_some_and(is_staged) {
        return false;
    }
    // A writer takes its lock after it makes the file, and before it writes.
    let was_locked = |file: Metadata| {
        let age = file.modified().ok().and_then(|time| time.elapsed().ok());
        file.is_file() && (file.len() > 0 || age.is_some_and(|age| age > TIME_TO_LOCK))
    };
    entry.metadata().is_ok_and(was_locked)
        && File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok())
}
