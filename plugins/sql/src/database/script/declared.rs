//! What a script declares and SQLite cannot hold: schemas, comments, enums and late keys.

use std::collections::HashMap;

use super::flavor::Flavor;
use super::{token, translate};
use crate::source::{Column, ForeignKey, Table};

const DEFAULT_SCHEMAS: [&str; 3] = ["public", "dbo", "main"];

/// Notes on the tables that SQLite holds. All keys are names in lower case.
#[derive(Debug, Default)]
pub(crate) struct Declared {
    pub(super) flavor: Flavor,
    /// The MySQL database of the first table, or the empty name if the script gives it none.
    pub(super) home: Option<String>,
    /// By stored name.
    pub(super) tables: HashMap<String, Notes>,
    pub(super) types: HashMap<String, UserType>,
    /// The table that takes each partition's rows.
    pub(super) partitions: HashMap<String, TableName>,
    created: usize,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct TableName {
    /// `None` for the default schema.
    pub schema: Option<String>,
    pub name: String,
}

#[derive(Debug, Default)]
pub(super) struct Notes {
    pub order: usize,
    pub name: TableName,
    pub comment: String,
    /// `None` where SQLite knows it.
    pub primary_key: Option<Named<Vec<String>>>,
    pub foreign_keys: Vec<Named<ForeignKey>>,
    pub columns: HashMap<String, ColumnNotes>,
    /// A view that SQLite does not hold.
    pub view: Option<View>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct ColumnNotes {
    /// `None` where SQLite knows it.
    pub declared_type: Option<String>,
    pub comment: String,
    pub labels: Named<Vec<String>>,
}

/// A constraint, with the name by which it is dropped.
#[derive(Clone, Debug, Default)]
pub(super) struct Named<T> {
    pub name: String,
    pub value: T,
}

#[derive(Debug, Default)]
pub(super) struct View {
    /// What follows the name in SQLite's `CREATE VIEW`.
    pub definition: String,
    /// The columns that could be named without running it.
    pub columns: Vec<String>,
    pub has_unnamed_columns: bool,
}

#[derive(Clone, Debug)]
pub(super) enum UserType {
    Enum(Vec<String>),
    /// Another name for a type.
    Domain(String),
}

impl TableName {
    /// Its name in SQLite, which has no schemas.
    pub fn stored(&self) -> String {
        self.schema.as_ref().map_or_else(|| self.name.clone(), |it| format!("{it}.{}", self.name))
    }

    pub fn key(&self) -> String {
        key(&self.stored())
    }

    pub fn is_target_of(&self, foreign: &ForeignKey) -> bool {
        key(&foreign.target()) == self.key()
    }
}

pub(super) fn key(name: &str) -> String {
    name.to_ascii_lowercase()
}

impl Notes {
    pub fn column(&mut self, name: &str) -> &mut ColumnNotes {
        self.columns.entry(key(name)).or_default()
    }

    fn annotate(&self, table: &mut Table, types: &HashMap<String, UserType>) {
        (table.schema, table.name) = (self.name.schema.clone(), self.name.name.clone());
        table.comment.clone_from(&self.comment);
        table.foreign_keys.retain(|own| self.foreign_keys.iter().all(|noted| noted.value != *own));
        table.foreign_keys.extend(self.foreign_keys.iter().map(|key| key.value.clone()));
        for column in &mut table.columns {
            if let Some(primary) = &self.primary_key {
                let mut places = primary.value.iter().zip(1..);
                let place = places.find(|(name, _)| name.eq_ignore_ascii_case(&column.name));
                column.key_position = place.map(|(_, position)| position);
            }
            if let Some(notes) = self.columns.get(&key(&column.name)).cloned() {
                (column.comment, column.labels) = (notes.comment, notes.labels.value);
                if let Some(declared) = notes.declared_type {
                    column.declared_type = declared;
                }
            }
            if let Some(UserType::Enum(labels)) = types.get(&key(&column.declared_type)) {
                column.labels.clone_from(labels);
            }
        }
    }
}

impl Declared {
    pub(super) fn new(flavor: Flavor) -> Self {
        Self { flavor, ..Self::default() }
    }

    pub fn dialect(&self) -> &'static str {
        self.flavor.dialect()
    }

    /// The name by which a pattern may call the default schema.
    pub fn default_schema(&self) -> &str {
        match self.flavor {
            Flavor::Postgres => "public",
            Flavor::SqlServer => "dbo",
            Flavor::MySql | Flavor::Sqlite => self.home.as_deref().unwrap_or("main"),
        }
    }

    /// Completes the tables that were read from SQLite, and adds the views that it does not hold.
    pub fn annotate(&self, tables: &mut Vec<Table>) {
        for notes in self.tables.values() {
            let Some(view) = &notes.view else { continue };
            let mut table = Table { name: notes.name.stored(), is_view: true, ..Table::default() };
            for name in &view.columns {
                let mut column = Column { name: name.clone(), ..Column::default() };
                column.sample.partial = true;
                table.columns.push(column);
            }
            tables.push(table);
        }
        // SQLite's order is lost where a table was rebuilt, or a view was put off.
        if tables.iter().all(|table| self.tables.contains_key(&key(&table.name))) {
            tables.sort_by_cached_key(|table| self.tables[&key(&table.name)].order);
        }
        for table in tables {
            if let Some(notes) = self.tables.get(&key(&table.name)) {
                notes.annotate(table, &self.types);
            }
        }
    }

    /// A query with each `schema.table` under its stored name, or `None` if it has none.
    pub fn with_stored_names(&self, sql: &str) -> Option<String> {
        if self.tables.is_empty() {
            return None;
        }
        let tokens: Vec<_> = token::tokens(sql, Flavor::Sqlite).collect();
        translate::with_stored_names(&tokens, self).map(|tokens| token::joined(&tokens))
    }

    /// Notes a table of the default schema, with the column that is its primary key.
    pub fn add_table(&mut self, name: &str, primary_key: Option<String>) {
        let value = primary_key.into_iter().collect();
        self.notes(&self.name(None, name)).primary_key = Some(Named { name: String::new(), value });
    }

    /// Notes a table that is left out, so that the pattern which leaves it out still matches it.
    pub fn add_unread(&mut self, name: &str) {
        self.notes(&self.name(None, name)).view = Some(View::default());
    }

    pub(super) fn name(&self, schema: Option<&str>, name: &str) -> TableName {
        let mut defaults = DEFAULT_SCHEMAS.into_iter().chain(self.home.as_deref());
        let schema = schema.filter(|it| !defaults.any(|default| default.eq_ignore_ascii_case(it)));
        TableName { schema: schema.map(String::from), name: name.into() }
    }

    /// The known table of this name.
    pub(super) fn find(&self, schema: &str, name: &str) -> Option<&TableName> {
        let known = |schema| self.tables.get(&self.name(schema, name).key());
        let may_be_home = self.home.as_deref() == Some("");
        Some(&known(Some(schema)).or_else(|| known(None).filter(|_| may_be_home))?.name)
    }

    /// The notes on a table, which are empty at first.
    pub(super) fn notes(&mut self, name: &TableName) -> &mut Notes {
        self.created += 1;
        let new = || Notes { order: self.created, name: name.clone(), ..Notes::default() };
        self.tables.entry(name.key()).or_insert_with(new)
    }

    pub(super) fn foreign_keys(&mut self) -> impl Iterator<Item = &mut ForeignKey> {
        self.tables.values_mut().flat_map(|notes| &mut notes.foreign_keys).map(|it| &mut it.value)
    }
}
