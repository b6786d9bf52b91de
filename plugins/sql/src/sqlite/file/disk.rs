//! Connects to a SQLite file on a disk, where other programs may be writing it.

use std::ffi::CStr;
use std::path::Path;
use std::time::{Duration, SystemTime};

use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OpenFlags, Result, ffi};

use super::{log_of, vfs};

/// How long to wait for a writer to finish.
const LOCK_WAIT: Duration = Duration::from_secs(1);

/// A connection that is good for the header alone. It takes no lock and creates no file.
pub(super) fn probe(path: &Path) -> Result<Connection> {
    open(path, "immutable=1", vfs::with_locks())
}

/// Lends a read-only connection that takes locks, so each statement sees whole transactions.
/// `path` is canonical, because a log lies beside the real file.
pub(crate) fn read<T>(path: &Path, work: impl FnOnce(&mut Connection) -> Result<T>) -> Result<T> {
    match open(path, "", vfs::with_locks()).and_then(with_schema) {
        Ok(mut connection) => work(&mut connection),
        Err(error) if cannot_create_log(&error) => read_without_locks(path, work),
        Err(error) => Err(error),
    }
}

/// In WAL mode the locks are in a file beside the log, and even a reader creates both.
fn cannot_create_log(error: &rusqlite::Error) -> bool {
    error.sqlite_error_code() == Some(ErrorCode::CannotOpen)
        || (error.sqlite_error())
            .is_some_and(|it| it.extended_code.get() == ffi::SQLITE_READONLY_DIRECTORY)
}

/// No one is connected, or the files would be there. Another user may yet come and write.
fn read_without_locks<T>(
    path: &Path,
    work: impl FnOnce(&mut Connection) -> Result<T>,
) -> Result<T> {
    let log = Some(log_of(path)).filter(|log| log.exists());
    let stamps = || [stamp(path), log.as_deref().and_then(stamp)];
    let before = stamps();
    let connection = if log.is_some() {
        // Exclusive mode keeps the log's index in memory.
        let connection = open(path, "", vfs::without_locks())?;
        connection.pragma_update(None, "locking_mode", "exclusive")?;
        connection
    } else {
        open(path, "immutable=1", vfs::with_locks())?
    };
    let outcome = with_schema(connection).and_then(|mut connection| work(&mut connection));
    if stamps() != before {
        return Err(rusqlite::Error::SqliteFailure(ffi::Error::new(ffi::SQLITE_BUSY), None));
    }
    outcome
}

fn stamp(path: &Path) -> Option<(u64, SystemTime)> {
    let metadata = path.metadata().ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}

fn with_schema(connection: Connection) -> Result<Connection> {
    connection.prepare("SELECT 1 FROM sqlite_schema")?;
    Ok(connection)
}

fn open(path: &Path, parameter: &str, vfs: &CStr) -> Result<Connection> {
    let path = percent_encode(path.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC);
    let uri = format!("file:{path}?{parameter}");
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY
        | OpenFlags::SQLITE_OPEN_URI
        | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let connection = Connection::open_with_flags_and_vfs(uri, flags, vfs)?;
    connection.busy_timeout(LOCK_WAIT)?;
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_DEFENSIVE, true)?;
    Ok(connection)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The superuser can write any folder, so this is called directly.
    #[test]
    fn a_write_during_a_read_without_locks_is_an_error() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.db");
        let write = |sql| Connection::open(&path).unwrap().execute_batch(sql);
        write("PRAGMA journal_mode = wal; CREATE TABLE t (x)").unwrap();
        let count =
            |it: &mut Connection| it.query_row("SELECT count(*) FROM t", [], |it| it.get(0));
        assert_eq!(read_without_locks(&path, count), Ok(0));
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
        let outcome = read_without_locks(&path, |_| write("INSERT INTO t VALUES (zeroblob(9000))"));
        assert_eq!(outcome.unwrap_err().sqlite_error_code(), Some(ErrorCode::DatabaseBusy));
    }
}
