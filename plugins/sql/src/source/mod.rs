//! Reads a database into a catalog and an index of its stored values.

mod catalog;
mod sample;
mod tables;
mod types;

use namebound_entity::{Catalog, EntitySource, Error, ErrorKind, Result};

use crate::database::Database;

/// A snapshot of a database's names and values. It holds no connection.
pub(crate) struct SqlSource {
    catalog: Catalog,
}

impl SqlSource {
    pub(crate) fn read(database: &Database) -> Result<Self> {
        let mut warnings = database.warnings().to_vec();
        let tables = database.with_connection(|connection| {
            let mut tables = tables::read(connection, &mut warnings)?;
            sample::fill(connection, &mut tables, &mut warnings)?;
            Ok(tables)
        })?;
        if tables.is_empty() {
            let cause = warnings.first().map(|first| format!(" ({first})")).unwrap_or_default();
            let message = format!(
                "{} has no tables{cause}; check that it is the database you meant",
                database.location()
            );
            return Err(Error::new(ErrorKind::Invalid, message));
        }
        Ok(Self { catalog: catalog::build(&tables, warnings) })
    }
}

impl EntitySource for SqlSource {
    fn catalog(&self) -> &Catalog {
        &self.catalog
    }
}
