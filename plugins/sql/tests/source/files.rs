use std::path::Path;

use namebound_entity::ErrorKind;
use namebound_sql::{RunLimits, Value};
use rusqlite::Connection;

use crate::{Folder, catalog_of, database, entity, open};

const ONE_ROW: &str = "CREATE TABLE t (x); INSERT INTO t VALUES ('a');";

#[track_caller]
fn assert_refused(path: &Path, kind: ErrorKind, cause: &str) {
    let error = open(path).err().unwrap();
    assert_eq!(error.kind, kind, "{error}");
    assert!(error.message.contains(path.to_str().unwrap()), "{error}");
    assert!(error.message.contains(cause) && error.message.contains("; "), "{error}");
}

#[test]
fn what_is_no_database_is_refused_with_its_cause() {
    let folder = Folder::new();
    let png = [&b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"[..], &Vec::from_iter(0..=255)].concat();
    let whole = std::fs::read(folder.sqlite("whole.db", ONE_ROW)).unwrap();
    for (name, content, cause) in [
        ("logo.db", &png[..], "not a SQLite database"),
        ("notes.sql", b"Dear Sam, don't forget the milk.\n", "not a SQLite database"),
        ("query.sql", b"SELECT 1;", "creates no table"),
        ("typo.sql", b"\nCREATE TABLE t (a,, b);", "line 2"),
        ("empty.db", b"", "is empty"),
        ("stub.db", &whole[..40], "damaged"),
        ("header.db", &whole[..200], "damaged"),
        ("half.db", &whole[..whole.len() / 2], "damaged"),
        ("most.db", &whole[..whole.len() - 100], "damaged"),
    ] {
        assert_refused(&folder.file(name, content), ErrorKind::Invalid, cause);
    }
    let bare = folder.sqlite("bare.db", "PRAGMA user_version = 1");
    assert_refused(&bare, ErrorKind::Invalid, "no tables");
    assert_refused(&Folder::new().path(""), ErrorKind::Invalid, "folder");
}

#[test]
fn a_missing_file_is_not_created() {
    let folder = Folder::new();
    assert_refused(&folder.path("missing.db"), ErrorKind::NotFound, "does not exist");
    assert!(folder.contents().is_empty());
}

#[test]
fn an_oversized_script_is_refused_unread() {
    let folder = Folder::new();
    std::fs::File::create(folder.path("huge.sql")).unwrap().set_len(257 << 20).unwrap();
    assert_refused(&folder.path("huge.sql"), ErrorKind::Limit, "256 MiB");
}

#[test]
fn a_locked_database_opens_once_it_is_free() {
    let folder = Folder::new();
    let path = folder.sqlite("busy.db", ONE_ROW);
    let writer = Connection::open(&path).unwrap();
    writer.execute_batch("BEGIN EXCLUSIVE").unwrap();
    assert_refused(&path, ErrorKind::Locked, "locked");
    drop(writer);
    assert_eq!(entity(&catalog_of(&path), "t.x").values, ["a"]);
}

#[test]
fn odd_paths_and_every_journal_mode_leave_the_folder_as_it_was() {
    for mode in ["delete", "persist", "wal"] {
        for name in ["plain.sql", "a b#c%41.json#é", if cfg!(unix) { "q?mode=rw" } else { "q" }] {
            let folder = Folder::new();
            let path = folder.sqlite(name, &format!("PRAGMA journal_mode = {mode}; {ONE_ROW}"));
            let before = folder.contents();
            assert_eq!(entity(&catalog_of(&path), "t.x").values, ["a"]);
            database(&path).query("SELECT * FROM t", &RunLimits::default()).unwrap();
            assert!(folder.contents() == before, "{mode} {name}");
        }
    }
}

#[test]
fn rows_that_are_only_in_the_log_are_read() {
    let live = Folder::new();
    let path = live.sqlite("a.db", &format!("PRAGMA journal_mode = wal; {ONE_ROW}"));
    let opened_earlier = database(&path);
    let writer = Connection::open(&path).unwrap();
    writer.execute_batch("INSERT INTO t VALUES ('b')").unwrap();
    let count = opened_earlier.query("SELECT count(*) FROM t", &RunLimits::default()).unwrap();
    assert_eq!(count.rows, [[Value::Integer(2)]]);

    for files in [&["a.db", "a.db-wal"][..], &["a.db", "a.db-wal", "a.db-shm"]] {
        let copy = Folder::new();
        for name in files {
            std::fs::copy(live.path(name), copy.path(name)).unwrap();
        }
        let before = copy.contents();
        assert_eq!(entity(&catalog_of(copy.path("a.db")), "t.x").values, ["a", "b"]);
        assert!(copy.contents() == before, "{files:?}");
    }
}

#[cfg(unix)]
#[test]
fn a_read_only_folder_is_enough() {
    use std::os::unix::fs::PermissionsExt;

    let folder = Folder::new();
    let path = folder.sqlite("a.db", &format!("PRAGMA journal_mode = wal; {ONE_ROW}"));
    let set_mode =
        |mode| std::fs::set_permissions(folder.path(""), PermissionsExt::from_mode(mode));
    set_mode(0o555).unwrap();
    let source = open(&path);
    set_mode(0o755).unwrap();
    assert_eq!(entity(source.unwrap().catalog(), "t.x").values, ["a"]);
}
