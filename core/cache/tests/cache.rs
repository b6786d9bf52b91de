//! The cache, on real files.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, SystemTime};

use namebound_cache::Cache;
use tempfile::{TempDir, tempdir};

/// Writes a file that looks an hour old, always to the same second.
fn write(folder: &TempDir, name: &str, text: &str) -> PathBuf {
    static THEN: std::sync::LazyLock<SystemTime> =
        std::sync::LazyLock::new(|| SystemTime::now() - Duration::from_secs(3600));
    let path = folder.path().join(name);
    fs::write(&path, text).unwrap();
    File::options().write(true).open(&path).unwrap().set_modified(*THEN).unwrap();
    path
}

/// The texts of the files, and those that had to be read.
fn open(cache: &Path, files: &[PathBuf]) -> (String, String) {
    let read = Mutex::new(Vec::new());
    let texts = Cache::new(Some(cache), "test").each(files, |file| {
        let text = fs::read_to_string(file).unwrap();
        read.lock().unwrap().push(text.clone());
        text
    });
    let mut read = read.into_inner().unwrap();
    read.sort();
    (texts.concat(), read.concat())
}

#[test]
fn only_what_changed_is_read_again() {
    let folder = tempdir().unwrap();
    let cache = tempdir().unwrap();
    let mut files = vec![write(&folder, "1", "a"), write(&folder, "2", "b")];
    assert_eq!(open(cache.path(), &files), ("ab".into(), "ab".into()));
    assert_eq!(open(cache.path(), &files), ("ab".into(), "".into()));
    write(&folder, "2", "BB");
    files.push(write(&folder, "3", "c"));
    assert_eq!(open(cache.path(), &files), ("aBBc".into(), "BBc".into()));
    assert_eq!(open(cache.path(), &files[1..]), ("BBc".into(), "".into()));
}

#[test]
#[cfg(unix)]
fn a_file_replaced_by_one_of_the_same_size_and_age_is_read_again() {
    let folder = tempdir().unwrap();
    let cache = tempdir().unwrap();
    let files = [write(&folder, "1", "a")];
    open(cache.path(), &files);
    fs::rename(write(&folder, "new", "z"), &files[0]).unwrap();
    assert_eq!(open(cache.path(), &files).0, "z");
}

#[test]
fn a_cache_damaged_anywhere_is_rebuilt() {
    let folder = tempdir().unwrap();
    let cache = tempdir().unwrap();
    let files = [write(&folder, "1", "a")];
    open(cache.path(), &files);
    let path = fs::read_dir(cache.path()).unwrap().next().unwrap().unwrap().path();
    let whole = fs::read(&path).unwrap();
    for at in 0..whole.len() {
        let mut changed = whole.clone();
        changed[at] ^= 1;
        for damaged in [&changed, &whole[..at]] {
            fs::write(&path, damaged).unwrap();
            assert_eq!(open(cache.path(), &files), ("a".into(), "a".into()));
            assert_eq!(fs::read(&path).unwrap(), whole);
        }
    }
}

#[test]
fn writers_that_race_never_mislead_each_other() {
    let folder = tempdir().unwrap();
    let cache = tempdir().unwrap();
    let files = [write(&folder, "1", "a"), write(&folder, "2", "b")];
    std::thread::scope(|scope| {
        for (own, text) in files.chunks(1).zip(["a", "b"]) {
            let cache = cache.path();
            scope.spawn(move || (0..100).for_each(|_| assert_eq!(open(cache, own).0, text)));
        }
    });
    assert_eq!(fs::read_dir(cache.path()).unwrap().count(), 1);
}

#[test]
fn a_folder_that_cannot_be_made_costs_only_time() {
    let folder = tempdir().unwrap();
    let files = [write(&folder, "1", "a")];
    assert_eq!(open(&files[0].join("cache"), &files).0, "a");
}
