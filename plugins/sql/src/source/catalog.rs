//! Writes tables as entities: each table, followed by its columns.

use namebound_entity::{Catalog, Entity, EntityId, Link, name_words};

use super::tables::{Column, Table};
use super::types;
use crate::database::ForeignKey;
use crate::schema;

/// How many stored values a description shows, and the longest that it shows.
const EXAMPLES: usize = 3;
const LONGEST_EXAMPLE: usize = 40;

pub(super) fn build(tables: &[Table], warnings: Vec<String>) -> Catalog {
    let mut catalog = Catalog::new(schema::LANGUAGE);
    catalog.warnings = warnings;
    let mut placed = Vec::new();
    for table in tables {
        let id = catalog.push(table_entity(table));
        catalog.entities.extend(table.columns.iter().map(|column| column_entity(column, id)));
        placed.push(Placed { table, id });
    }
    for &owner in &placed {
        for key in &owner.table.foreign_keys {
            match resolve(owner, key, &placed) {
                Ok(pairs) => link(&mut catalog, key, &pairs),
                Err(fault) => catalog.warnings.push(format!(
                    "the foreign key on {:?} of {:?} was left out: {fault}",
                    key.columns.join(", "),
                    owner.table.name,
                )),
            }
        }
    }
    catalog
}

fn table_entity(table: &Table) -> Entity {
    let mut entity = Entity::new(schema::TABLE, &table.name);
    let kind = if table.is_view { "view" } else { "table" };
    entity.description = format!("{} ({kind})", in_words(&table.name));
    entity
}

fn column_entity(column: &Column, table: EntityId) -> Entity {
    let mut entity = Entity::new(schema::COLUMN, &column.name);
    let type_tag = types::tag(&column.declared_type);
    entity.parent = Some(table);
    entity.description = describe(column, type_tag);
    entity.tags.extend(type_tag.map(String::from));
    entity.tags.extend(column.key_position.map(|_| schema::PRIMARY_KEY.into()));
    entity.values = column.sample.few_values();
    if !column.declared_type.is_empty() {
        entity.properties.insert(schema::DECLARED_TYPE.into(), column.declared_type.clone());
    }
    entity
}

/// As in `home city (text): Lyon, Osaka, Perth`.
fn describe(column: &Column, type_tag: Option<&str>) -> String {
    let mut description = in_words(&column.name);
    description.extend(type_tag.map(|tag| format!(" ({tag})")));
    let examples: Vec<String> = (column.sample.examples())
        .filter(|text| text.chars().count() <= LONGEST_EXAMPLE && !text.contains(char::is_control))
        .take(EXAMPLES)
        .collect();
    if !examples.is_empty() {
        description += &format!(": {}", examples.join(", "));
    }
    description
}

fn in_words(name: &str) -> String {
    let words = name_words(name);
    if words.is_empty() { name.into() } else { words.join(" ") }
}

/// A table and where it lies in the catalog.
#[derive(Clone, Copy)]
struct Placed<'a> {
    table: &'a Table,
    id: EntityId,
}

impl Placed<'_> {
    /// SQLite ignores the case of ASCII letters in names, and of no others.
    fn column(self, name: &str) -> Result<EntityId, String> {
        (self.table.columns.iter())
            .position(|column| column.name.eq_ignore_ascii_case(name))
            .map(|index| self.id + 1 + index)
            .ok_or_else(|| format!("{:?} has no column {name:?}", self.table.name))
    }

    fn primary_key(self) -> Vec<EntityId> {
        let mut key: Vec<_> = (self.table.columns.iter().zip(self.id + 1..))
            .filter_map(|(column, id)| Some((column.key_position?, id)))
            .collect();
        key.sort_unstable();
        key.into_iter().map(|(_, id)| id).collect()
    }
}

/// Pairs each referring column with the one that it refers to.
fn resolve(
    owner: Placed,
    key: &ForeignKey,
    tables: &[Placed],
) -> Result<Vec<(EntityId, EntityId)>, String> {
    let target = (tables.iter())
        .find(|placed| placed.table.name.eq_ignore_ascii_case(&key.target_table))
        .ok_or_else(|| format!("there is no table {:?}", key.target_table))?;
    let targets = if key.target_columns.is_empty() {
        target.primary_key()
    } else {
        key.target_columns.iter().map(|name| target.column(name)).collect::<Result<_, _>>()?
    };
    if targets.len() != key.columns.len() {
        return Err(format!("{:?} has no primary key that fits it", target.table.name));
    }
    key.columns.iter().zip(targets).map(|(name, to)| Ok((owner.column(name)?, to))).collect()
}

fn link(catalog: &mut Catalog, key: &ForeignKey, pairs: &[(EntityId, EntityId)]) {
    let group =
        (pairs.len() > 1).then(|| format!("{}({})", key.target_table, key.columns.join(", ")));
    for &(from, to) in pairs {
        let mut link = Link::new(schema::FOREIGN_KEY, to);
        link.group = group.clone();
        let links = &mut catalog.entities[from].links;
        if !links.contains(&link) {
            links.push(link);
        }
    }
}
