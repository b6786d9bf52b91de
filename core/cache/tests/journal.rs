//! The journal, on real files.

use std::fs;
use std::path::{Path, PathBuf};

use namebound_cache::Journal;
use tempfile::tempdir;

/// A length, three letters and a checksum.
const RECORD_BYTES: usize = 11;

fn records(journal: &Journal) -> Vec<String> {
    let mut records = Vec::new();
    journal.read(|record| records.push(String::from_utf8(record.into()).unwrap()));
    records
}

fn only_file(folder: &Path) -> PathBuf {
    fs::read_dir(folder).unwrap().next().unwrap().unwrap().path()
}

#[test]
fn no_damage_gives_a_wrong_record_or_hides_later_ones() {
    let folder = tempdir().unwrap();
    let journal = Journal::new(folder.path(), "key", None);
    let written = ["one", "two"];
    written.iter().for_each(|record| journal.append(record.as_bytes()));
    assert_eq!(records(&journal), written);
    let path = only_file(folder.path());
    let whole = fs::read(only_file(folder.path())).unwrap();
    for at in 0..whole.len() {
        let mut flipped = whole.clone();
        flipped[at] ^= 0x10;
        for damaged in [&flipped[..], &whole[..at]] {
            fs::write(&path, damaged).unwrap();
            let sound = &written[..usize::from(at >= whole.len() - RECORD_BYTES)];
            assert_eq!(records(&journal), sound);
            journal.append(b"new");
            assert_eq!(records(&journal), [sound, &["new"]].concat());
        }
    }
}

#[test]
fn another_keys_file_is_not_believed() {
    let [first, second] = [(); 2].map(|()| tempdir().unwrap());
    let own = Journal::new(first.path(), "int8", None);
    own.append(b"mine");
    Journal::new(second.path(), "exact", None).append(b"theirs");
    fs::copy(only_file(second.path()), only_file(first.path())).unwrap();
    assert!(records(&own).is_empty());
}

#[test]
fn writers_at_once_lose_nothing() {
    let folder = tempdir().unwrap();
    let journal = || Journal::new(folder.path(), "key", None);
    std::thread::scope(|scope| {
        for letter in ["a", "b", "c", "d"] {
            scope.spawn(move || {
                for _ in 0..5 {
                    journal().append(letter.repeat(50_000).as_bytes());
                    records(&journal());
                }
            });
        }
    });
    assert_eq!(records(&journal()).len(), 20);
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        assert_eq!(only_file(folder.path()).metadata().unwrap().permissions().mode() & 0o77, 0);
    }
    journal().clear();
    assert!(records(&journal()).is_empty());
}
