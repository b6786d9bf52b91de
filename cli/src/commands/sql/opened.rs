//! A source of the `sql` command, with the database that runs its queries.

use std::cell::OnceCell;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use namebound::entity::Options;
use namebound::{Engine, Source};
use namebound_sql::Database;
use namebound_sql::schema::{DIALECT, LANGUAGE};

/// The names of a database and, if queries are run, its rows from the same reading.
pub struct Opened {
    pub source: Source,
    database: OnceCell<Database>,
    /// Whether another plugin gave the names, so that there are no rows.
    is_foreign: bool,
}

impl Opened {
    pub fn new(engine: &Engine, location: &str, options: &Options, runs: bool) -> Result<Self> {
        let prefix = location.split_once(':').map(|(prefix, _)| prefix);
        let plugin = engine.plugins().list().find(|&(name, _)| Some(name) == prefix);
        let is_own = location.contains("://") || Path::new(location).exists();
        if let Some((plugin, _)) = plugin.filter(|_| !is_own) {
            ensure!(!runs, "a source of the plugin {plugin} has no rows; leave out --run");
            let source = engine.open_with(location, options)?;
            let language = &source.catalog().language;
            ensure!(language == LANGUAGE, "the source's language is {language}; use generate");
            return Ok(Self { source, database: OnceCell::new(), is_foreign: true });
        }
        if !runs {
            let source = engine.open_with(&format!("{LANGUAGE}:{location}"), options)?;
            return Ok(Self { source, database: OnceCell::new(), is_foreign: false });
        }
        let database = Database::open_with(location, options)?;
        let options = for_running(options.clone(), database.dialect())?;
        let source = engine.open_source_at(database.source(&options)?, location)?;
        Ok(Self { source, database: database.into(), is_foreign: false })
    }

    /// The database at the same location. Without `--run`, the first call opens it.
    pub fn database(&self, location: &str, options: &Options) -> Result<&Database> {
        if let Some(database) = self.database.get() {
            return Ok(database);
        }
        ensure!(!self.is_foreign, "this source has names and no rows, so no query can run");
        let database = Database::open_with(location, options)?;
        let runs = database.dialect();
        if let Some(written) =
            self.source.catalog().properties.get(DIALECT).filter(|it| *it != runs)
        {
            bail!(
                "this source runs {runs} queries, and these are {written}; start again with --run"
            );
        }
        Ok(self.database.get_or_init(|| database))
    }
}

/// Asks for the dialect that will run the query, which for a dump is not the dump's own.
pub fn for_running(options: Options, dialect: &str) -> Result<Options> {
    // `postgresql` is another name for `postgres`.
    let differs = |given: &&String| !given.to_lowercase().starts_with(dialect);
    match options.values(DIALECT).iter().find(differs) {
        Some(given) => {
            bail!("this source runs {dialect} queries, not {given}; leave out --dialect or --run")
        }
        None => Ok(options.with(DIALECT, dialect)),
    }
}
