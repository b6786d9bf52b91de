//! Forgets the sources that are no longer opened. Their files hold names and sampled values.

use std::path::Path;
use std::sync::Once;
use std::time::Duration;

const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// Prunes the first folder that a process writes to.
pub(crate) fn once(folder: &Path) {
    static PRUNED: Once = Once::new();
    PRUNED.call_once(|| prune(folder));
}

fn prune(folder: &Path) {
    let paths = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    for path in paths.filter(|path| is_unused(path).unwrap_or(false)) {
        std::fs::remove_file(path).ok();
    }
}

/// Where the file system does not note reads, a file in use goes too, and is made again.
fn is_unused(path: &Path) -> Option<bool> {
    // The user chooses the folder, so it may hold other files.
    let (stem, extension) = path.file_name()?.to_str()?.split_at_checked(16)?;
    let is_ours =
        u64::from_str_radix(stem, 16).is_ok() && matches!(extension, ".catalog" | ".journal");
    let metadata = is_ours.then(|| path.metadata().ok())??;
    let used = metadata.modified().ok().max(metadata.accessed().ok())?;
    Some(used.elapsed().ok()? > KEPT_FOR)
}

#[cfg(test)]
mod tests {
    use std::fs::{File, FileTimes};
    use std::time::SystemTime;

    use super::*;
    use crate::store::file_name;

    #[test]
    fn only_our_own_files_go_and_only_when_they_are_not_read() {
        let (folder, now) = (tempfile::tempdir().unwrap(), SystemTime::now());
        let long_ago = now - 2 * KEPT_FOR;
        let files = [
            (file_name("old", "catalog"), long_ago, false),
            (file_name("old", "journal"), long_ago, false),
            (file_name("read", "catalog"), now, true),
            ("my-own-old-notes.journal".into(), long_ago, true),
        ];
        for (name, read, _) in &files {
            let times = FileTimes::new().set_modified(long_ago).set_accessed(*read);
            File::create(folder.path().join(name)).unwrap().set_times(times).unwrap();
        }
        prune(folder.path());
        for (name, _, stays) in files {
            assert_eq!(folder.path().join(&name).exists(), stays, "{name}");
        }
    }
}
