use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use namebound_entity::ErrorKind;
use namebound_sql::{RunLimits, Value};
use rusqlite::Connection;

use crate::{Folder, catalog_of, database, entity, open, rows};

const ONE_ROW: &str = "CREATE TABLE t (x); INSERT INTO t VALUES ('a');";

#[track_caller]
fn assert_refused(path: &Path, kind: ErrorKind, cause: &str) {
    let error = open(path).err().unwrap();
    assert_eq!(error.kind, kind, "{error}");
    assert!(error.message.contains(path.to_str().unwrap()), "{error}");
    assert!(error.message.contains(cause) && error.message.contains("; "), "{error}");
}

/// The folder's files, but for the index and the empty log that a reader in WAL mode creates.
fn without_locks(folder: &Folder) -> Vec<(PathBuf, Vec<u8>)> {
    let mut files = folder.contents();
    files.retain(|(path, bytes)| {
        let name = path.to_str().unwrap();
        !(name.ends_with("-shm") || name.ends_with("-wal") && bytes.is_empty())
    });
    files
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
fn odd_paths_and_every_journal_mode_leave_the_database_as_it_was() {
    for mode in ["delete", "persist", "wal"] {
        for name in ["plain.sql", "a b#c%41.json#é", if cfg!(unix) { "q?mode=rw" } else { "q" }] {
            let folder = Folder::new();
            let path = folder.sqlite(name, &format!("PRAGMA journal_mode = {mode}; {ONE_ROW}"));
            let before = folder.contents();
            assert_eq!(entity(&catalog_of(&path), "t.x").values, ["a"]);
            database(&path).query("SELECT * FROM t", &RunLimits::default()).unwrap();
            assert!(without_locks(&folder) == before, "{mode} {name}");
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
        let before = without_locks(&copy);
        assert_eq!(entity(&catalog_of(copy.path("a.db")), "t.x").values, ["a", "b"]);
        assert!(without_locks(&copy) == before, "{files:?}");
    }
}

/// The writer connects for each transfer, so the log and its index come and go.
#[test]
fn a_total_that_a_writer_keeps_is_never_seen_changed() {
    const ACCOUNTS: usize = 2000;
    let folder = Folder::new();
    let script = format!(
        "PRAGMA journal_mode = wal; CREATE TABLE account (id INTEGER PRIMARY KEY, balance, pad);
         WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {ACCOUNTS})
         INSERT INTO account SELECT i, 100, zeroblob(400) FROM n"
    );
    let path = folder.sqlite("bank.db", &script);
    let transfer = format!(
        "PRAGMA synchronous = off; BEGIN IMMEDIATE;
         UPDATE account SET balance = balance - 1 WHERE id = 1;
         UPDATE account SET balance = balance + 1 WHERE id = {ACCOUNTS}; COMMIT"
    );
    let bank = database(&path);
    let is_done = AtomicBool::new(false);
    let sql = "SELECT sum(balance), max(balance) FROM account";
    let seen = std::thread::scope(|scope| {
        let writer = scope.spawn(|| {
            while !is_done.load(Ordering::Relaxed) {
                Connection::open(&path).unwrap().execute_batch(&transfer).unwrap();
                std::thread::sleep(std::time::Duration::from_micros(300));
            }
        });
        let mut seen = Vec::new();
        while seen.len() < 60 && !writer.is_finished() {
            seen.push(bank.query(sql, &RunLimits::default()).map(|mut it| it.rows.remove(0)));
            seen.dedup_by(|later, earlier| later.is_ok() && later == earlier);
        }
        is_done.store(true, Ordering::Relaxed);
        seen
    });
    for row in seen {
        assert_eq!(row.unwrap()[0], Value::Integer(100 * ACCOUNTS as i64));
    }
}

#[test]
fn text_files_are_decoded_whole_or_refused() {
    let folder = Folder::new();
    let text = "name,city,note\r\nZoë,Zürich,“5 €”\r\n";
    let utf16 = [0xfeff].into_iter().chain(text.encode_utf16()).flat_map(u16::to_le_bytes);
    let excel = b"name,city,note\r\nZo\xeb,Z\xfcrich,\x935 \x80\x94\r\n";
    for bytes in [text.as_bytes(), &Vec::from_iter(utf16), excel] {
        let path = folder.file("t.csv", bytes);
        assert_eq!(rows(&path, "SELECT * FROM t"), ["Zoë|Zürich|“5 €”"]);
    }
    let mixed = folder.file("t.csv", [&b"\xef\xbb\xbf"[..], excel].concat());
    assert_refused(&mixed, ErrorKind::Invalid, "UTF-8");
}

#[test]
fn a_name_that_is_not_utf8_refuses_only_the_queries_that_read_it() {
    let script =
        "CREATE TABLE t (a, size); INSERT INTO t VALUES (1, 2); PRAGMA writable_schema = on;
        UPDATE sqlite_schema SET sql = replace(sql, 'size', CAST(x'4772f6df65' AS TEXT))";
    let folder = Folder::new();
    let path = folder.sqlite("a.db", script);
    assert_eq!(rows(&path, "SELECT a FROM t"), ["1"]);
    let error = database(&path).query("SELECT * FROM t", &RunLimits::default()).unwrap_err();
    assert!(error.kind == ErrorKind::Refused && error.message.contains("Größe"), "{error}");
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
