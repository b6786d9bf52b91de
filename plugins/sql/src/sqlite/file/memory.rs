//! Connects to a SQLite file that a browser holds in memory. SQLite takes a copy.

use std::path::Path;

use rusqlite::config::DbConfig;
use rusqlite::{Connection, Result};

use super::image;
use crate::sqlite::guard;

/// A connection that has read nothing yet.
pub(super) fn probe(path: &Path) -> Result<Connection> {
    let (size, bytes) = image::read(path).map_err(|_| rusqlite::Error::InvalidPath(path.into()))?;
    let mut connection = guard::open_in_memory()?;
    connection.deserialize_read_exact("main", bytes, size, true)?;
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_DEFENSIVE, true)?;
    Ok(connection)
}

/// Lends a read-only connection.
pub(crate) fn read<T>(path: &Path, work: impl FnOnce(&mut Connection) -> Result<T>) -> Result<T> {
    let mut connection = probe(path)?;
    connection.prepare("SELECT 1 FROM sqlite_schema")?;
    work(&mut connection)
}
