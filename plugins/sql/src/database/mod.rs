//! Opens every kind of location as a SQLite database, and runs queries on it.

mod benchmark;
mod failure;
mod file;
mod guard;
mod origin;
mod query;
mod script;
mod sheet;
mod text;

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use namebound_entity::{Error, ErrorKind, Limits, Options, Result};
use rusqlite::Connection;

use crate::postgres::Server;
use crate::source::{Selection, Settings};
pub(crate) use failure::{is_fatal, reason};
use origin::Kind;
pub(crate) use origin::Origin;
pub use query::{Rows, RunLimits, Value};
use script::Declared;
#[cfg(feature = "postgres")]
pub(crate) use {failure::one_line, query::RESULT_BYTES};

/// How long scripts or CSV files may take to load.
const LOAD_TIME: Duration = Duration::from_secs(60);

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
    /// files, or `tables.json#db_id` from Spider or BIRD. No file is created or changed.
    ///
    /// A `postgres://` URL opens that server.
    pub fn open(location: &str) -> Result<Self> {
        Self::open_with(location, &Options::default())
    }

    /// Does what [`open`](Self::open) does, within [`Options::limits`], and without the CSV files
    /// that the options leave out.
    pub fn open_with(location: &str, options: &Options) -> Result<Self> {
        if let Some(server) = Server::at(location)? {
            server.ping()?;
            let (location, store) = (server.location().into(), Store::Server(Box::new(server)));
            return Ok(Self {
                location,
                store,
                declared: Declared::default(),
                warnings: Vec::new(),
            });
        }
        let origin = Origin::find(location, &options.limits)?;
        let selection = Settings::new(options)?.selection;
        Self::load(location, &origin, &options.limits, &selection)
    }

    /// A CSV file whose table is not in the `selection` is not read.
    pub(crate) fn load(
        location: &str,
        origin: &Origin,
        limits: &Limits,
        selection: &Selection,
    ) -> Result<Self> {
        let (root, mut warnings) = (&origin.root, origin.warnings.clone());
        let mut loaded = match &origin.kind {
            Kind::Sqlite(path) => {
                let (store, declared) = (Store::File(path.clone()), Declared::default());
                let database = Self { location: location.into(), store, declared, warnings };
                database.with_connection(|_| Ok(()))?;
                return Ok(database);
            }
            Kind::Benchmark(id) => benchmark::load(root, id, limits)?,
            Kind::Scripts => {
                let scripts = text::read_all(root, &origin.files, limits, &mut warnings)?;
                script::load(location, scripts, limits, LOAD_TIME)?
            }
            Kind::Sheets => {
                let is_kept = |file: &PathBuf| selection.keeps("main", &sheet::table_name(file));
                let (files, unread): (Vec<_>, Vec<_>) =
                    origin.files.iter().cloned().partition(is_kept);
                let sheets = text::read_all(root, &files, limits, &mut warnings)?;
                let mut loaded = sheet::load(location, &sheets, LOAD_TIME)?;
                unread.iter().for_each(|it| loaded.declared.add_unread(&sheet::table_name(it)));
                loaded
            }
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

    pub(crate) fn declared(&self) -> &Declared {
        &self.declared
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
