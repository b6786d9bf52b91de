//! Opens every kind of location as a SQLite database, and runs queries on it.

mod benchmark;
mod failure;
mod file;

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use namebound_entity::Result;
use rusqlite::Connection;

/// A database that can be read and never changed.
#[derive(Debug)]
pub struct Database {
    location: String,
    store: Store,
    warnings: Vec<String>,
}

#[derive(Debug)]
enum Store {
    /// Each use connects afresh, so it sees current rows and no lock outlives it.
    File(PathBuf),
    Memory(Mutex<Connection>),
}

/// A database that was built in memory, with what could not be built.
struct Loaded {
    connection: Connection,
    warnings: Vec<String>,
}

impl Database {
    /// Opens a SQLite file, a SQL script, or `tables.json#db_id` from Spider or BIRD.
    ///
    /// A file is recognised by its content. No file is created or changed.
    pub fn open(location: &str) -> Result<Self> {
        if let Some((path, id)) = benchmark::split_location(location) {
            return Ok(Self::in_memory(location, benchmark::load(path, id)?));
        }
        let path = Path::new(location);
        file::check_exists(path)?;
        let store = Store::File(path.canonicalize().map_err(|e| failure::of_io(path, &e))?);
        let database = Self { location: location.into(), store, warnings: Vec::new() };
        database.with_connection(|_| Ok(()))?;
        Ok(database)
    }

    /// What was left out while loading, such as a script's bad statements.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    fn in_memory(location: &str, loaded: Loaded) -> Self {
        let store = Store::Memory(Mutex::new(loaded.connection));
        Self { location: location.into(), store, warnings: loaded.warnings }
    }

    pub(crate) fn location(&self) -> &str {
        &self.location
    }

    /// Lends a connection. `work` must remove any hook that it sets.
    pub(crate) fn with_connection<T>(
        &self,
        work: impl FnOnce(&mut Connection) -> rusqlite::Result<T>,
    ) -> Result<T> {
        let outcome = match &self.store {
            Store::File(path) => file::connect(path).and_then(|mut opened| work(&mut opened)),
            Store::Memory(shared) => {
                work(&mut shared.lock().unwrap_or_else(PoisonError::into_inner))
            }
        };
        outcome.map_err(|error| failure::of_sqlite(&self.location, &error))
    }
}

pub(crate) use failure::{is_fatal, reason};

/// A name in double quotes, safe to put in a statement.
pub(crate) fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}
