//! Opens every kind of location as a SQLite database, and runs queries on it.

mod benchmark;
mod clock;
mod failure;
mod file;
mod guard;
mod names;
mod origin;
mod query;
mod rows;
mod script;
mod sheet;
mod text;

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use namebound_entity::{Error, ErrorKind, Limits, Options, Result};
use rusqlite::Connection;

use crate::postgres::Server;
use crate::source::{Selection, Settings};
pub(crate) use clock::Clock;
#[cfg(feature = "postgres")]
pub(crate) use failure::one_line;
pub(crate) use failure::{is_fatal, reason};
use guard::Budget;
use origin::{Kind, Origin};
pub use query::{RunLimits, TimeLimit};
pub use rows::{RowSink, Rows, Value};
use script::Declared;

/// A database that can be read and never changed.
#[derive(Debug)]
pub struct Database {
    location: String,
    store: Store,
    declared: Declared,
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
    declared: Declared,
    warnings: Vec<String>,
}

impl Database {
    /// Opens a SQLite file, a SQL script or dump, a CSV file, a folder of migrations or of CSV
    /// files, or `tables.json#db_id` from Spider or BIRD. The database is never changed.
    ///
    /// A `postgres://` URL opens that server.
    pub fn open(location: &str) -> Result<Self> {
        Self::open_with(location, &Options::default())
    }

    /// Does what [`open`](Self::open) does, within [`Options::limits`], and without the CSV files
    /// that the options leave out.
    pub fn open_with(location: &str, options: &Options) -> Result<Self> {
        let database = Self::open_unchecked(location, options)?;
        database.server().map_or(Ok(()), Server::ping)?;
        Ok(database)
    }

    /// Leaves it to the first use to find that a server cannot be reached.
    pub(crate) fn open_unchecked(location: &str, options: &Options) -> Result<Self> {
        let selection = Settings::new(options)?.selection;
        if let Some(server) = Server::at(location)? {
            let location = server.location().into();
            let store = Store::Server(Box::new(server));
            return Ok(Self {
                location,
                store,
                declared: Declared::default(),
                warnings: Vec::new(),
            });
        }
        let origin = Origin::find(location, &options.limits)?;
        Self::load(location, &origin, &options.limits, &selection)
    }

    /// A CSV file whose table is not in the `selection` is not read.
    fn load(
        location: &str,
        origin: &Origin,
        limits: &Limits,
        selection: &Selection,
    ) -> Result<Self> {
        let root = &origin.root;
        let mut warnings = origin.warnings.clone();
        let mut loaded = match &origin.kind {
            Kind::Sqlite(path) => {
                warnings.extend(file::warning(path));
                let store = Store::File(path.clone());
                let declared = Declared::default();
                let database = Self { location: location.into(), store, declared, warnings };
                database.with_connection(|_| Ok(()))?;
                return Ok(database);
            }
            Kind::Benchmark(id) => benchmark::load(root, id, limits)?,
            Kind::Scripts => {
                let scripts = text::read_scripts(root, &origin.files, limits)?;
                let budget = Budget::for_scripts(&scripts);
                script::load(location, scripts, limits, &budget)?
            }
            Kind::Sheets => sheet::load(location, origin, limits, selection)?,
        };
        loaded.warnings.splice(..0, warnings);
        Ok(Self::in_memory(location, loaded))
    }

    /// The dialect that [`query`](Self::query) runs. Dumps are loaded into SQLite, whatever theirs.
    pub fn dialect(&self) -> &'static str {
        match self.store {
            Store::File(_) | Store::Memory(_) => crate::schema::SQLITE,
            Store::Server(_) => crate::schema::POSTGRES,
        }
    }

    /// What was left out while loading, such as a script's bad statements.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    fn in_memory(location: &str, loaded: Loaded) -> Self {
        let Loaded { connection, declared, warnings } = loaded;
        let store = Store::Memory(Mutex::new(connection));
        Self { location: location.into(), store, declared, warnings }
    }

    /// The server, if it is not held by SQLite.
    pub(crate) fn server(&self) -> Option<&Server> {
        match &self.store {
            Store::Server(server) => Some(server),
            Store::File(_) | Store::Memory(_) => None,
        }
    }

    /// The location, without any password.
    pub(crate) fn location(&self) -> &str {
        &self.location
    }

    pub(crate) fn declared(&self) -> &Declared {
        &self.declared
    }

    /// Lends a connection. `work` must remove any hook that it sets.
    pub(crate) fn with_connection<T>(
        &self,
        work: impl FnOnce(&mut Connection) -> rusqlite::Result<T>,
    ) -> Result<T> {
        let outcome = match &self.store {
            Store::File(path) => file::read(path, work),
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
