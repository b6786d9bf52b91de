//! Writes tables as entities: each table, followed by its columns.

use std::collections::HashMap;

use namebound_entity::{Catalog, Entity, EntityId, Link, name_words};

use super::{Column, ForeignKey, Table, comment, content};
use crate::cells::{Reading, codes};
use crate::schema;
use crate::unique::PushUnique;

/// How many stored values a description shows, and the longest that it shows.
const EXAMPLES: usize = 3;
const LONGEST_EXAMPLE: usize = 40;

pub(super) fn build(tables: &[Table], warnings: Vec<String>) -> Catalog {
    let mut catalog = Catalog::new(schema::LANGUAGE);
    catalog.warnings = warnings;
    let mut placed = Vec::new();
    for table in tables {
        let id = catalog.entities.len();
        catalog.entities.extend(table_entities(table, id));
        placed.push(Placed { table, id });
    }
    let mut by_name = HashMap::<_, Vec<_>>::new();
    for &it in &placed {
        by_name.entry(folded(&it.table.schema, &it.table.name)).or_default().push(it);
    }
    for &owner in &placed {
        for key in &owner.table.foreign_keys {
            let namesakes = by_name.get(&folded(&key.target_schema, &key.target_table));
            match resolve(owner, key, namesakes.map_or(&[], Vec::as_slice)) {
                Ok(pairs) => link(&mut catalog, key, &pairs),
                Err(fault) => catalog.warnings.push(format!(
                    "the foreign key on {:?} of {:?} was left out: {fault}",
                    key.columns.join(", "),
                    owner.table.full_name(),
                )),
            }
        }
    }
    catalog
}

/// The table that is to have this `id`, and then its columns, without their keys.
pub(crate) fn table_entities(table: &Table, id: EntityId) -> impl Iterator<Item = Entity> {
    let columns = table.columns.iter().zip(content::readings(table));
    let columns = columns.map(move |(column, reading)| column_entity(column, &reading, id));
    [table_entity(table)].into_iter().chain(columns)
}

fn table_entity(table: &Table) -> Entity {
    let mut entity = Entity::new(schema::TABLE, &table.name);
    let kind = if table.is_view { "view" } else { "table" };
    entity.description = format!("{} ({kind})", in_words(&table.name));
    entity.aliases.clone_from(&table.synonyms);
    add_comment(&mut entity, &table.comment);
    entity.tags.extend(table.is_view.then(|| schema::VIEW.into()));
    entity.properties.extend(table.schema.clone().map(|name| (schema::SCHEMA.into(), name)));
    entity
}

fn column_entity(column: &Column, reading: &Reading, table: EntityId) -> Entity {
    let mut entity = Entity::new(schema::COLUMN, &column.name);
    let type_tag = content::tag(column, reading);
    entity.parent = Some(table);
    entity.description = describe(column, type_tag);
    entity.tags.extend(type_tag.map(String::from));
    entity.tags.extend(column.key_position.map(|_| schema::PRIMARY_KEY.into()));
    entity.values = content::values(column);
    let form =
        content::time_form(column, reading).map(|form| (schema::TIME_FORM.into(), form.into()));
    entity.properties.extend(form);
    if *reading != Reading::default() {
        entity
            .properties
            .extend(serde_json::to_string(reading).map(|it| (schema::READING.into(), it)));
    }
    let sample = &column.sample;
    let facts = [
        (schema::HAS_TIME_MARK, content::has_time_mark(column, reading)),
        (schema::HAS_NULLS, sample.may_lack_values && column.key_position.is_none()),
        (schema::HAS_NO_REPEATS, sample.has_no_repeats()),
        (schema::HAS_TEXTS, !sample.texts.is_empty()),
        (schema::HAS_UNREAD_VALUES, sample.partial),
        (schema::HAS_LEGACY_TEXT, sample.has_legacy_text),
    ];
    for (property, _) in facts.into_iter().filter(|(_, holds)| *holds) {
        entity.properties.insert(property.into(), true.to_string());
    }
    if let Some(json) = column.codes.as_ref().and_then(|it| serde_json::to_string(it).ok()) {
        entity.tags.push(schema::CODED.into());
        entity.properties.insert(schema::CODES.into(), json);
    }
    let stated = || comment::unit(column).filter(|_| type_tag == Some(schema::NUMBER));
    entity
        .properties
        .extend(column.unit.clone().or_else(stated).map(|it| (schema::UNIT.into(), it)));
    entity.aliases.clone_from(&column.synonyms);
    add_comment(&mut entity, &column.comment);
    if !column.declared_type.is_empty() {
        entity.properties.insert(schema::DECLARED_TYPE.into(), column.declared_type.clone());
    }
    entity
}

/// As in `home city (text): Lyon, Osaka, Perth`. A code is shown by its meaning.
fn describe(column: &Column, type_tag: Option<&str>) -> String {
    let mut description = in_words(&column.name);
    description.extend(type_tag.map(|tag| format!(" ({tag})")));
    let stored = column.labels.is_empty().then(|| column.sample.examples());
    let values: Box<dyn Iterator<Item = String>> = match &column.codes {
        Some(codes) => Box::new(codes.values().filter_map(|meanings| meanings.first().cloned())),
        None => Box::new(column.labels.iter().cloned().chain(stored.into_iter().flatten())),
    };
    let examples: Vec<String> = values
        .filter(|text| text.chars().count() <= LONGEST_EXAMPLE && !text.contains(char::is_control))
        .take(EXAMPLES)
        .collect();
    if !examples.is_empty() {
        description += &format!(": {}", examples.join(", "));
    }
    description
}

/// Ends an entity's description with its comment, which may also give it another name.
pub(super) fn add_comment(entity: &mut Entity, comment: &str) {
    let comment = Vec::from_iter(comment.split_whitespace()).join(" ");
    if comment.is_empty() {
        return;
    }
    let name = comment::name(&comment, &codes::of(entity));
    name.into_iter()
        .filter(|it| *it != in_words(&entity.name))
        .for_each(|it| entity.aliases.push_unique(it));
    entity.description += &format!(". {comment}");
    entity.properties.insert(schema::COMMENT.into(), comment);
}

pub(super) fn in_words(name: &str) -> String {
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
    fn column(self, name: &str) -> Result<EntityId, String> {
        position(self.table.columns.iter().map(|column| column.name.as_str()), name)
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

/// The name as it is spelt, or else in another case. SQL folds ASCII letters, and no others.
fn position<'a>(mut names: impl Iterator<Item = &'a str> + Clone, wanted: &str) -> Option<usize> {
    (names.clone().position(|name| name == wanted))
        .or_else(|| names.position(|name| name.eq_ignore_ascii_case(wanted)))
}

fn folded(schema: &Option<String>, name: &str) -> [String; 2] {
    [schema.as_deref().unwrap_or_default(), name].map(str::to_ascii_lowercase)
}

/// Pairs each referring column with the one that it refers to, in one of the target's `namesakes`.
fn resolve(
    owner: Placed,
    key: &ForeignKey,
    namesakes: &[Placed],
) -> Result<Vec<(EntityId, EntityId)>, String> {
    let names = namesakes.iter().map(|placed| placed.table.name.as_str());
    let target = position(names, &key.target_table)
        .map(|index| namesakes[index])
        .ok_or_else(|| format!("there is no table {:?}", key.target()))?;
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
    let group = (pairs.len() > 1).then(|| format!("{}({})", key.target(), key.columns.join(", ")));
    for &(from, to) in pairs {
        let mut link = Link::new(schema::FOREIGN_KEY, to);
        link.group = group.clone();
        let links = &mut catalog.entities[from].links;
        links.push_unique(link);
    }
}
