//! The plugin's entry point.

use std::sync::Arc;

use namebound_entity::{EntitySource, Language, Options, Plugin, Result};

use crate::database::Database;
use crate::language::Sql;
use crate::postgres::Server;
use crate::schema;
use crate::source::{self, Settings, SqlSource};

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
        let description = source::describe(&Database::open(location)?, &settings.selection)?;
        Ok(Box::new(SqlSource::new(location, description, &settings, &options.limits)?))
    }

    fn language(&self) -> Option<Arc<dyn Language>> {
        Some(Arc::new(Sql))
    }
}
