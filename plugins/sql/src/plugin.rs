//! The plugin's entry point.

use std::sync::Arc;

use namebound_entity::{EntitySource, Language, Options, Plugin, Result};

use crate::database::Database;
use crate::language::Sql;
use crate::schema;

/// The `sql` plugin. It opens whatever [`Database::open`] does.
///
/// Its options are [`schema::DIALECT`], [`schema::INCLUDE`], [`schema::EXCLUDE`] and
/// [`schema::KNOWLEDGE`]. It keeps no stored value in [`Options::cache`], but only the
/// [outline](Options::outline) of a large SQLite file.
#[derive(Clone, Copy, Debug, Default)]
pub struct SqlPlugin;

impl Plugin for SqlPlugin {
    fn name(&self) -> &str {
        schema::LANGUAGE
    }

    fn open(&self, location: &str, options: &Options) -> Result<Box<dyn EntitySource>> {
        Ok(Box::new(Database::open_unchecked(location, options)?.source(options)?))
    }

    fn language(&self) -> Option<Arc<dyn Language>> {
        Some(Arc::new(Sql))
    }
}
