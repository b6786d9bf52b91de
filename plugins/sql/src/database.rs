//! Opens every kind of location with the engine that can hold it.

use namebound_entity::{EntitySource, Options, Result};

use crate::postgres::redact;
use crate::query::{Collector, RowSink, Rows, RunLimits, TimeLimit, Timer, Untimed};
use crate::source::{Settings, SqlSource};
use crate::sqlite::Sqlite;
use crate::{postgres, schema};

/// A database that can be read and never changed.
#[derive(Debug)]
pub struct Database(Engine);

#[derive(Debug)]
enum Engine {
    Sqlite(Box<Sqlite>),
    #[cfg(feature = "postgres")]
    Postgres(Box<postgres::Server>),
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
        #[cfg(feature = "postgres")]
        if let Engine::Postgres(server) = &database.0 {
            server.ping()?;
        }
        Ok(database)
    }

    /// Leaves it to the first use to find that a server cannot be reached.
    pub(crate) fn open_unchecked(location: &str, options: &Options) -> Result<Self> {
        let selection = Settings::new(options)?.selection;
        Ok(Self(match postgres::address(location)? {
            #[cfg(feature = "postgres")]
            Some(rest) => Engine::Postgres(postgres::Server::new(redact(location), rest)?.into()),
            #[cfg(not(feature = "postgres"))]
            Some(_) => {
                let fix = "build namebound-sql with its postgres feature";
                let message = format!("{} needs the PostgreSQL client; {fix}", redact(location));
                return Err(namebound_entity::Error::new(
                    namebound_entity::ErrorKind::Unsupported,
                    message,
                ));
            }
            None => Engine::Sqlite(Sqlite::open(location, &options.limits, &selection)?.into()),
        }))
    }

    /// The dialect that [`query`](Self::query) runs. Dumps are loaded into SQLite, whatever theirs.
    pub fn dialect(&self) -> &'static str {
        if self.sqlite().is_some() { schema::SQLITE } else { schema::POSTGRES }
    }

    /// What was left out while loading, such as a script's bad statements.
    pub fn warnings(&self) -> &[String] {
        self.sqlite().map_or(&[], |sqlite| &sqlite.warnings)
    }

    /// Its names and values as the plugin gives them, without loading a dump a second time.
    pub fn source(&self, options: &Options) -> Result<impl EntitySource + use<>> {
        let settings = Settings::new(options)?;
        let (location, description) = match &self.0 {
            Engine::Sqlite(sqlite) => (&sqlite.location, sqlite.describe(&settings.selection)?),
            #[cfg(feature = "postgres")]
            Engine::Postgres(server) => (&server.location, server.describe(&settings.selection)?),
        };
        SqlSource::new(location, description, &settings, &options.limits)
    }

    /// Runs one `SELECT`. Anything else is refused, and text in double quotes must be a name.
    pub fn query(&self, sql: &str, limits: &RunLimits) -> Result<Rows> {
        let mut collector = Collector::new(limits.rows);
        self.stream(sql, TimeLimit::Total(limits.time), &mut collector)?;
        collector.finish()
    }

    /// Runs what [`query`](Self::query) does, and hands each row on without keeping it, so there
    /// is no limit on their number or size. An error can come after some rows.
    pub fn stream(&self, sql: &str, limit: TimeLimit, sink: &mut dyn RowSink) -> Result<()> {
        let (TimeLimit::Total(time) | TimeLimit::EachRow(time)) = limit;
        let timer = Timer::new(time);
        let sink = &mut Untimed { sink, timer: &timer, limit };
        match &self.0 {
            Engine::Sqlite(sqlite) => sqlite.stream(sql, &timer, sink),
            #[cfg(feature = "postgres")]
            Engine::Postgres(server) => server.stream(sql, &timer, sink),
        }
    }

    pub(crate) fn sqlite(&self) -> Option<&Sqlite> {
        match &self.0 {
            Engine::Sqlite(sqlite) => Some(sqlite),
            #[cfg(feature = "postgres")]
            Engine::Postgres(_) => None,
        }
    }
}
