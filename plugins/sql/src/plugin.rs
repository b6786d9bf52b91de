//! The plugin's entry point.

use std::sync::Arc;

use namebound_entity::{EntitySource, Language, Options, Plugin, Result};

use crate::database::Database;
use crate::language::Sql;
use crate::schema;
use crate::source::SqlSource;

/// The `sql` plugin. It opens whatever [`Database::open`] does, and takes no options.
#[derive(Clone, Copy, Debug, Default)]
pub struct SqlPlugin;

impl Plugin for SqlPlugin {
    fn name(&self) -> &str {
        schema::LANGUAGE
    }

    fn open(&self, location: &str, options: &Options) -> Result<Box<dyn EntitySource>> {
        options.expect_only(schema::LANGUAGE, &[])?;
        Ok(Box::new(SqlSource::read(&Database::open(location)?)?))
    }

    fn language(&self) -> Option<Arc<dyn Language>> {
        Some(Arc::new(Sql))
    }
}
