//! Asks SQLite for a database's tables, columns and keys.

use std::collections::HashSet;

use namebound_entity::decode_text;
use rusqlite::{Connection, Result, Row};

use crate::lexer::Flavor;
use crate::source::{Column, ForeignKey, Table};
use crate::sqlite::comments;
use crate::sqlite::failure::{is_fatal, reason};

const NOT_UTF8: &str = "its name is not UTF-8, so no query can spell it";

/// The user's tables and views in the order of their creation, without values.
pub(super) fn read(connection: &Connection, warnings: &mut Vec<String>) -> Result<Vec<Table>> {
    let shadows = shadow_tables(connection)?;
    let mut listing = connection.prepare(
        r"SELECT name, type, rootpage, sql FROM sqlite_schema
          WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite\_%' ESCAPE '\' ORDER BY rowid",
    )?;
    let mut tables = Vec::new();
    let mut rows = listing.query([])?;
    while let Some(row) = rows.next()? {
        let name = text(row, 0)?;
        if !is_utf8(row, 0)? {
            warnings.push(format!("{name:?} was left out: {NOT_UTF8}"));
        } else if !shadows.contains(&name) {
            let is_view = text(row, 1)? == "view";
            let root_page = row.get(2).unwrap_or_default();
            let mut table = Table { name, is_view, root_page, ..Table::default() };
            match fill(connection, &mut table, warnings) {
                Ok(()) if table.columns.is_empty() => {}
                Ok(()) => tables.push(with_comments(table, &text(row, 3)?)),
                Err(error) if is_fatal(&error) => return Err(error),
                Err(error) => {
                    warnings.push(format!("{:?} was left out: {}", table.name, reason(&error)));
                }
            }
        }
    }
    Ok(tables)
}

fn with_comments(mut table: Table, statement: &str) -> Table {
    let comments = comments::read(statement, Flavor::Sqlite);
    table.comment = comments.table;
    for (name, comment) in comments.columns {
        if let Some(column) = table.columns.iter_mut().find(|column| column.name == name) {
            column.comment = comment;
        }
    }
    table
}

/// The tables in which a virtual table, such as a full-text index, keeps its data.
fn shadow_tables(connection: &Connection) -> Result<HashSet<String>> {
    let mut names = HashSet::new();
    connection.pragma_query(None, "table_list", |row| {
        if text(row, "type")? == "shadow" {
            names.insert(text(row, "name")?);
        }
        Ok(())
    })?;
    Ok(names)
}

/// Reads a table's columns and keys.
fn fill(connection: &Connection, table: &mut Table, warnings: &mut Vec<String>) -> Result<()> {
    // Hidden 1 is a virtual table's machinery; 2 and 3 are generated columns.
    let sql = "SELECT name, type, nullif(pk, 0) FROM pragma_table_xinfo(?) WHERE hidden != 1";
    let mut statement = connection.prepare(sql)?;
    let mut rows = statement.query([&table.name])?;
    let mut has_whole_key = true;
    while let Some(row) = rows.next()? {
        let name = text(row, 0)?;
        let key_position: Option<u32> = row.get(2)?;
        if is_utf8(row, 0)? {
            let declared_type = text(row, 1)?;
            table.columns.push(Column { name, declared_type, key_position, ..Column::default() });
        } else {
            has_whole_key &= key_position.is_none();
            warnings.push(format!("{name:?} of {:?} was left out: {NOT_UTF8}", table.name));
        }
    }
    for column in &mut table.columns {
        column.key_position.take_if(|_| !has_whole_key);
    }
    table.foreign_keys = read_foreign_keys(connection, &table.name)?;
    Ok(())
}

pub(crate) fn read_foreign_keys(connection: &Connection, table: &str) -> Result<Vec<ForeignKey>> {
    // SQLite numbers keys from the last declared.
    let mut statement = connection.prepare(
        r#"SELECT seq, "table", "from", "to" FROM pragma_foreign_key_list(?) ORDER BY id DESC, seq"#,
    )?;
    let mut rows = statement.query([table])?;
    let mut keys = Vec::new();
    while let Some(row) = rows.next()? {
        if row.get::<_, i64>(0)? == 0 {
            let target_table = text(row, 1)?;
            keys.push(ForeignKey { target_table, ..ForeignKey::default() });
        }
        if let Some(key) = keys.last_mut() {
            key.columns.push(text(row, 2)?);
            key.target_columns.extend(Some(text(row, 3)?).filter(|name| !name.is_empty()));
        }
    }
    Ok(keys)
}

/// A cell as text, which is empty for NULL.
fn text(row: &Row, index: impl rusqlite::RowIndex) -> Result<String> {
    let bytes = row.get_ref(index)?.as_bytes().unwrap_or_default();
    Ok(decode_text(bytes).map_or_else(|_| bytes.escape_ascii().to_string(), Into::into))
}

fn is_utf8(row: &Row, index: usize) -> Result<bool> {
    Ok(str::from_utf8(row.get_ref(index)?.as_bytes().unwrap_or_default()).is_ok())
}
