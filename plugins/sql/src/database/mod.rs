//! Opens every kind of location as a SQLite database, and runs queries on it.

mod benchmark;
mod failure;
mod file;
mod guard;
mod keys;
mod query;
mod script;

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use namebound_entity::{Error, ErrorKind, Result};
use rusqlite::Connection;

use crate::postgres::Server;
pub(crate) use failure::{is_fatal, reason};
pub(crate) use keys::{AddedKey, Key};
pub use query::{Rows, RunLimits, Value};

/// A database that can be read and never changed.
#[derive(Debug)]
pub struct Database {
    location: String,
    store: Store,
    added_keys: Vec<AddedKey>,
    warnings: Vec<String>,
}

#[derive(Debug)]
enum Store {
    /// Each use connects afresh, so it sees current rows and no lock outlives it.
    File(PathBuf),
    Memory(Mutex<Connection>),
    Server(Box<Server>),
}

/// A database that was built in memory, with what could not be built.
struct Loaded {
    connection: Connection,
    added_keys: Vec<AddedKey>,
    warnings: Vec<String>,
}

impl Database {
    /// Opens a SQLite file, a SQL script, or `tables.json#db_id` from Spider or BIRD.
    ///
    /// A file is recognised by its content. No file is created or changed.
    /// A `postgres://` URL opens that server.
    pub fn open(location: &str) -> Result<Self> {
        if let Some(server) = Server::at(location)? {
            server.ping()?;
            let (location, store) = (server.location().into(), Store::Server(Box::new(server)));
            return Ok(Self { location, store, added_keys: Vec::new(), warnings: Vec::new() });
        }
        if let Some((path, id)) = benchmark::split_location(location) {
            return Ok(Self::in_memory(location, benchmark::load(path, id)?));
        }
        let path = Path::new(location);
        let Some(path) = file::find(path)? else {
            return Ok(Self::in_memory(location, script::load(path)?));
        };
        let (store, added_keys, warnings) = (Store::File(path), Vec::new(), Vec::new());
        let database = Self { location: location.into(), store, added_keys, warnings };
        database.with_connection(|_| Ok(()))?;
        Ok(database)
    }

    /// What was left out while loading, such as a script's bad statements.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    fn in_memory(location: &str, loaded: Loaded) -> Self {
        let Loaded { connection, added_keys, warnings } = loaded;
        let store = Store::Memory(Mutex::new(connection));
        Self { location: location.into(), store, added_keys, warnings }
    }

    pub(crate) fn added_keys(&self) -> &[AddedKey] {
        &self.added_keys
    }

    /// Lends a connection. `work` must remove any hook that it sets.
    pub(crate) fn with_connection<T>(
        &self,
        work: impl FnOnce(&mut Connection) -> rusqlite::Result<T>,
    ) -> Result<T> {
        let outcome = match &self.store {
            Store::File(path) => file::connect(path).and_then(|mut opened| work(&mut opened)),
            Store::Server(_) => {
                let message = format!("{} is not a SQLite database", self.location);
                return Err(Error::new(ErrorKind::Unsupported, message));
            }
            Store::Memory(shared) => {
                work(&mut shared.lock().unwrap_or_else(PoisonError::into_inner))
            }
        };
        outcome.map_err(|error| failure::of_sqlite(&self.location, &error))
    }
}

/// A name in double quotes, safe to put in a statement.
pub(crate) fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}
