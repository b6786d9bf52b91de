//! Descriptions, synonyms, codes, units and keys.

use std::collections::BTreeSet;

use namebound_entity::Result;

use super::entry::Entry;
use super::{COLUMN_KEYS, FILE_KEYS, Knowledge, TABLE_KEYS, TableNames, unit_in};
use crate::cells::codes::Codes;
use crate::source::{Column, Description, ForeignKey, Table, comment};

impl Knowledge {
    /// Adds to the tables what the file says of them, in place of what the database says.
    pub fn annotate(&self, description: &mut Description) -> Result<()> {
        let names = TableNames::new(description);
        self.file.parse(|whole| {
            for entry in whole.fields(&FILE_KEYS)?.entries("tables")? {
                if let Some(table) = names.find(&entry, entry.key)? {
                    Notes { names: &names, tables: &mut description.tables, table }.read(entry)?;
                }
            }
            Ok(())
        })
    }
}

/// The reader of one table's section.
struct Notes<'a> {
    names: &'a TableNames,
    tables: &'a mut [Table],
    table: usize,
}

impl Notes<'_> {
    fn read(&mut self, section: Entry) -> Result<()> {
        let fields = section.fields(&TABLE_KEYS)?;
        let table = &mut self.tables[self.table];
        if let Some(description) = fields.get("description") {
            table.comment = description.text()?.into();
        }
        table.synonyms.extend(fields.phrases("synonyms")?);
        if let Some(key) = fields.get("primary_key") {
            table.columns.iter_mut().for_each(|column| column.key_position = None);
            for (part, position) in key.items().iter().zip(1..) {
                let at = column_named(table, part, part.text()?)?;
                table.columns[at].key_position = Some(position);
            }
        }
        for key in fields.get("foreign_keys").iter().flat_map(Entry::items) {
            let fields = key.fields(&["columns", "references"])?;
            let table = &self.tables[self.table];
            let columns = fields.require("columns")?.items();
            let columns = columns.iter().map(|part| column_named(table, part, part.text()?));
            self.add_key(&columns.collect::<Result<Vec<_>>>()?, fields.require("references")?)?;
        }
        fields.entries("columns")?.into_iter().try_for_each(|entry| self.read_column(entry))
    }

    fn read_column(&mut self, section: Entry) -> Result<()> {
        let at = column_named(&self.tables[self.table], &section, section.key)?;
        let fields = section.fields(&COLUMN_KEYS)?;
        let column = &mut self.tables[self.table].columns[at];
        if let Some(description) = fields.get("description") {
            // What the database's own comment plainly states still holds, unless this states it too.
            let old = (comment::codes(column), comment::unit(column));
            column.comment = description.text()?.into();
            column.codes = comment::codes(column).is_empty().then_some(old.0);
            column.unit = comment::unit(column).or(old.1);
        }
        column.synonyms.extend(fields.phrases("synonyms")?);
        if let Some(entry) = fields.get("codes") {
            column.codes = Some(codes(&entry, column)?);
        }
        if let Some(entry) = fields.get("unit") {
            column.unit = Some(unit_in(&entry)?);
        }
        fields.get("references").map_or(Ok(()), |targets| self.add_key(&[at], targets))
    }

    /// Makes `columns` refer to the `targets`, in place of whatever they referred to.
    fn add_key(&mut self, columns: &[usize], targets: Entry) -> Result<()> {
        let own = &self.tables[self.table].columns;
        let columns = Vec::from_iter(columns.iter().map(|&at| own[at].name.clone()));
        let mut key = ForeignKey { columns, ..ForeignKey::default() };
        for target in targets.items() {
            let text = target.text()?;
            // Either name may hold a dot.
            let mut splits = text.rmatch_indices('.').map(|(at, _)| (&text[..at], &text[at + 1..]));
            let known = splits.clone().find(|(table, _)| self.names.position(table).is_some());
            let (table, column) = (known.or_else(|| splits.next()))
                .ok_or_else(|| target.fault("write what a key refers to as \"table.column\""))?;
            let Some(table) = self.names.find(&target, table)? else { return Ok(()) };
            let table = &self.tables[table];
            if !key.target_columns.is_empty() && key.target() != table.full_name() {
                return Err(target.fault("the columns of one key must refer to one table"));
            }
            key.target_schema.clone_from(&table.schema);
            key.target_table.clone_from(&table.name);
            let at = column_named(table, &target, column)?;
            key.target_columns.push(table.columns[at].name.clone());
        }
        if key.columns.is_empty() || key.columns.len() != key.target_columns.len() {
            return Err(targets.fault("a key must refer to one column for each of its own"));
        }
        let spelling =
            |key: &ForeignKey| BTreeSet::from_iter(key.columns.iter().map(|it| it.to_lowercase()));
        let keys = &mut self.tables[self.table].foreign_keys;
        keys.retain(|old| spelling(old) != spelling(&key));
        keys.push(key);
        Ok(())
    }
}

/// The position of the column that `entry` calls `name`.
fn column_named(table: &Table, entry: &Entry, name: &str) -> Result<usize> {
    let names = Vec::from_iter(table.columns.iter().map(|column| column.name.as_str()));
    (names.iter().position(|own| *own == name))
        .or_else(|| names.iter().position(|own| own.trim().to_lowercase() == name.to_lowercase()))
        .ok_or_else(|| entry.unknown(&format!("{} has no column", table.full_name()), name, &names))
}

fn codes(entry: &Entry, column: &Column) -> Result<Codes> {
    let code = |entry: Entry| {
        if !column.can_hold(entry.key) {
            let name = &column.name;
            let fix = "write the stored value first, as in 1 = \"new\"";
            return Err(
                entry.fault(format_args!("{name} holds numbers, not {:?}; {fix}", entry.key))
            );
        }
        if entry.key.contains(char::is_control) {
            return Err(entry.fault("a code must be text without control characters"));
        }
        Ok((entry.key.to_owned(), entry.phrases()?))
    };
    entry.entries()?.into_iter().map(code).collect()
}
