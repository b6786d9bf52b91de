//! The plugin's entry point.

use std::sync::Arc;

use namebound_cache::Cache;
use namebound_entity::{EntitySource, Language, Options, Plugin, Result};

use crate::database::{Database, Origin};
use crate::language::Sql;
use crate::postgres::Server;
use crate::schema;
use crate::source::{self, Description, Selection, Settings, SqlSource};

/// Changes whenever the same files would be described differently.
const CACHE_VERSION: u32 = 4;

/// The `sql` plugin. It opens whatever [`Database::open`] does.
///
/// Its options are [`schema::DIALECT`], [`schema::INCLUDE`] and [`schema::EXCLUDE`].
#[derive(Clone, Copy, Debug, Default)]
pub struct SqlPlugin;

impl Plugin for SqlPlugin {
    fn name(&self) -> &str {
        schema::LANGUAGE
    }

    fn open(&self, location: &str, options: &Options) -> Result<Box<dyn EntitySource>> {
        let settings = Settings::new(options)?;
        if let Some(server) = Server::at(location)? {
            let description = server.describe(&settings.selection)?;
            return Ok(Box::new(SqlSource::new(
                server.location(),
                description,
                &settings,
                &options.limits,
            )?));
        }
        let description = describe_files(location, options, &settings.selection)?;
        Ok(Box::new(SqlSource::new(location, description, &settings, &options.limits)?))
    }

    fn language(&self) -> Option<Arc<dyn Language>> {
        Some(Arc::new(Sql))
    }
}

/// Reads the files that a location stands for, unless the cache has them as they are.
fn describe_files(location: &str, options: &Options, selection: &Selection) -> Result<Description> {
    let origin = Origin::find(location, &options.limits)?;
    let patterns = [schema::INCLUDE, schema::EXCLUDE].map(|name| options.values(name));
    let place = std::path::absolute(location).unwrap_or_else(|_| location.into());
    let limits = (options.limits.data_bytes, options.limits.nesting);
    let key = format!("sql {CACHE_VERSION} {:?}", (place, patterns, limits, &origin.warnings));
    Cache::new(options.cache.as_deref(), &key).all(&origin.files, || {
        source::describe(&Database::load(location, &origin, &options.limits, selection)?, selection)
    })
}
