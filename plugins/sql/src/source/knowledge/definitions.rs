//! Default filters and metrics.

use namebound_entity::{Catalog, Entity, EntityId, Result};

use super::entry::Entry;
use super::{FILE_KEYS, Knowledge, METRIC_KEYS, TABLE_KEYS, TableNames, unit_in};
use crate::lexer::{self, Flavor};
use crate::schema;
use crate::source::{Description, catalog};

/// Why the language cannot use the SQL in one property of an entity.
#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub entity: EntityId,
    pub property: &'static str,
    pub cause: String,
}

impl Knowledge {
    /// Adds the filters and metrics to a finished description's catalog, which must pass `check`.
    pub fn define(
        &self,
        description: &mut Description,
        check: impl FnOnce(&Catalog) -> Option<Fault>,
    ) -> Result<()> {
        let names = TableNames::new(description);
        let catalog = &mut description.catalog;
        let ids = (0..catalog.entities.len()).filter(|&id| catalog.entities[id].parent.is_none());
        let ids = Vec::from_iter(ids);
        self.file.parse(|whole| {
            let sections = whole.fields(&FILE_KEYS)?;
            let mut texts = Vec::new();
            for section in sections.entries("tables")? {
                if let Some(table) = names.find(&section, section.key)? {
                    let filter = section.fields(&TABLE_KEYS)?.get(schema::FILTER);
                    texts.extend(filter.map(|entry| (ids[table], entry)));
                }
            }
            for section in sections.entries("metrics")? {
                let fields = section.fields(&METRIC_KEYS)?;
                let table = fields.require("table")?;
                let sql = [Some(fields.require(schema::SQL)?), fields.get(schema::FILTER)];
                let sql = Vec::from_iter(sql.into_iter().flatten());
                match names.find(&table, table.text()?)? {
                    Some(table) if !sql.iter().any(|it| reads_left_out(it, &names)) => {
                        let id = catalog.push(metric(&section, ids[table])?);
                        texts.extend(sql.into_iter().map(|entry| (id, entry)));
                    }
                    _ => catalog.warnings.push(format!(
                        "the metric {:?} was left out, as a table that it reads is",
                        section.key
                    )),
                }
            }
            for (id, entry) in &texts {
                catalog.entities[*id].properties.insert(entry.key.into(), entry.text()?.into());
            }
            let Some(fault) = (!texts.is_empty()).then(|| check(catalog)).flatten() else {
                return Ok(());
            };
            let found = texts.iter().find(|it| it.0 == fault.entity && it.1.key == fault.property);
            Err(found.map_or(&whole, |(_, entry)| entry).fault(fault.cause))
        })
    }
}

fn metric(section: &Entry, table: EntityId) -> Result<Entity> {
    let name = section.key;
    if !name.contains(char::is_alphabetic) || name.contains(char::is_control) {
        return Err(section.fault("a metric's name must be words"));
    }
    let fields = section.fields(&METRIC_KEYS)?;
    let comment = fields.get("description").map(|entry| entry.text()).transpose()?;
    let mut entity = Entity::new(schema::METRIC, name);
    entity.parent = Some(table);
    entity.tags.push(schema::NUMBER.into());
    entity.description = format!("{} ({})", catalog::in_words(name), schema::NUMBER);
    entity.aliases = fields.phrases("synonyms")?;
    catalog::add_comment(&mut entity, comment.unwrap_or_default());
    if let Some(entry) = fields.get("unit") {
        entity.properties.insert(schema::UNIT.into(), unit_in(&entry)?);
    }
    Ok(entity)
}

fn reads_left_out(sql: &Entry, names: &TableNames) -> bool {
    let paths = lexer::qualifiers(sql.text().unwrap_or_default(), Flavor::Sqlite);
    paths.iter().any(|path| names.is_left_out(&path.join(".")))
}
