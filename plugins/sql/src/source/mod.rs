//! Reads a database into a catalog and an index of its stored values.

mod catalog;
mod sample;
mod tables;
mod types;
mod values;

use namebound_entity::{Catalog, EntitySource, Error, ErrorKind, Request, Result, ValueMatch};

use crate::database::Database;
use crate::schema;
use values::Values;

/// A snapshot of a database's names and values. It holds no connection.
pub(crate) struct SqlSource {
    catalog: Catalog,
    values: Values,
}

impl SqlSource {
    pub(crate) fn read(database: &Database) -> Result<Self> {
        let mut warnings = database.warnings().to_vec();
        let tables = database.with_connection(|connection| {
            let mut tables = tables::read(connection, &mut warnings)?;
            database.added_keys().iter().for_each(|key| tables::add_key(&mut tables, key));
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
        let catalog = catalog::build(&tables, warnings);
        let ids =
            (0..catalog.entities.len()).filter(|&id| catalog.entities[id].kind == schema::COLUMN);
        let texts = tables.into_iter().flat_map(|table| table.columns).map(|it| it.sample.texts);
        Ok(Self { values: Values::new(&catalog, ids.zip(texts)), catalog })
    }
}

impl EntitySource for SqlSource {
    fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    fn lookup(&self, request: &Request) -> Result<Vec<ValueMatch>> {
        Ok(self.values.lookup(request))
    }
}
