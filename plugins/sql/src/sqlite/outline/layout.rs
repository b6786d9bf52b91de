//! What it takes to read a table's values again without the schema.

use namebound_entity::{Catalog, Entity, EntityId};
use rusqlite::types::ValueRef;
use serde::{Deserialize, Serialize};

use crate::cells::codes;
use crate::schema;
use crate::source::{Column, Sample, Sampler, Table, Texts, table_entities};
use crate::sqlite::file::{Pages, Records};

/// A table without its names and comments, which the catalog has, and without its values.
#[derive(Serialize, Deserialize)]
pub(super) struct Layout {
    pub id: EntityId,
    is_view: bool,
    /// Each column's declared type, and its place in the primary key.
    columns: Vec<(String, Option<u32>)>,
    pub access: Access,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) enum Access {
    /// The pages from this root gave all that SQLite did.
    Pages(u32),
    /// SQLite must read it, within the bounds that it had.
    Query(Sampler),
}

impl Layout {
    /// The layout of a table that SQLite has sampled. Its records may take `room` bytes.
    pub fn new(
        table: &Table,
        id: EntityId,
        catalog: &Catalog,
        pages: &mut Pages,
        room: &mut usize,
    ) -> Option<Self> {
        let sampler = table.sampler?;
        let columns = table.columns.iter().map(|it| (it.declared_type.clone(), it.key_position));
        let access = Access::Query(sampler);
        let mut layout = Self { id, is_view: table.is_view, columns: columns.collect(), access };
        if let Some(records) = pages.records(table.root_page)
            && records.bytes() <= *room
            && records.rows().count() <= sampler.rows_with_spare(table)
            && layout.gives_same(table, catalog, &records)
        {
            *room -= records.bytes();
            layout.access = Access::Pages(table.root_page);
        }
        Some(layout)
    }

    fn gives_same(&self, table: &Table, catalog: &Catalog, records: &Records) -> bool {
        let mut own = Texts::default();
        self.add_texts(records, &mut own);
        let mut sampled = Texts::default();
        sampled.add_table(self.id, table);
        own.distinct(|_| true) == sampled.distinct(|_| true)
            && table_entities(&self.sampled(catalog, records), self.id)
                .eq(table_entities(table, self.id))
    }

    /// The table with empty samples.
    pub fn table(&self, catalog: &Catalog) -> Table {
        let comment = |it: &Entity| it.properties.get(schema::COMMENT).cloned().unwrap_or_default();
        let columns = self.columns.iter().zip(&catalog.entities[self.id + 1..]);
        let columns = columns.map(|((declared_type, key_position), entity)| Column {
            name: entity.name.clone(),
            comment: comment(entity),
            codes: Some(codes::of(entity)).filter(|codes| !codes.is_empty()),
            declared_type: declared_type.clone(),
            key_position: *key_position,
            ..Column::default()
        });
        Table {
            name: catalog.entities[self.id].name.clone(),
            comment: comment(&catalog.entities[self.id]),
            is_view: self.is_view,
            columns: columns.collect(),
            ..Table::default()
        }
    }

    /// The table with the samples of all its rows.
    pub fn sampled(&self, catalog: &Catalog, records: &Records) -> Table {
        let mut table = self.table(catalog);
        let sampler = &mut Sampler::new(&[]);
        for (id, mut stored) in records.rows() {
            for column in &mut table.columns {
                let value = as_selected(stored.next().unwrap_or(ValueRef::Null), column, id);
                sampler.add(&mut column.sample, value);
            }
        }
        if records.bytes() == 0 {
            table.columns.iter_mut().for_each(|column| column.sample.may_lack_values = true);
        }
        table
    }

    /// Adds the texts that the samples would keep, without the work of making those.
    pub fn add_texts(&self, records: &Records, texts: &mut Texts) {
        for (_, stored) in records.rows() {
            for (value, column) in stored.take(self.columns.len()).zip(self.id + 1..) {
                if let ValueRef::Text(bytes) = value
                    && let Ok(text) = str::from_utf8(bytes)
                    && Sample::may_keep(text)
                {
                    texts.push(column, text);
                }
            }
        }
    }
}

/// A stored value as the query for a sample gives it.
fn as_selected<'a>(stored: ValueRef<'a>, column: &Column, row_id: i64) -> ValueRef<'a> {
    let is_real = || {
        let declared = column.declared_type.to_ascii_lowercase();
        ["real", "floa", "doub"].iter().any(|part| declared.contains(part))
    };
    match stored {
        // An `INTEGER PRIMARY KEY` is stored only as the row's id.
        ValueRef::Null if column.key_position.is_some() => ValueRef::Integer(row_id),
        ValueRef::Integer(number) if is_real() => ValueRef::Real(number as f64),
        ValueRef::Text(bytes) | ValueRef::Blob(bytes) if bytes.len() > Sampler::LONGEST_BYTES => {
            ValueRef::Blob(&[])
        }
        other => other,
    }
}
