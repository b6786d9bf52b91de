//! Asks SQLite for a database's tables, columns and keys.

use std::collections::HashSet;

use rusqlite::{Connection, Result, Row};

use super::{Column, ForeignKey, Table};
use crate::database::{is_fatal, reason};

/// The user's tables and views in the order of their creation, without values.
pub(super) fn read(connection: &Connection, warnings: &mut Vec<String>) -> Result<Vec<Table>> {
    let shadows = shadow_tables(connection)?;
    let mut listing = connection.prepare(
        r"SELECT name, type FROM sqlite_schema
          WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite\_%' ESCAPE '\' ORDER BY rowid",
    )?;
    let mut tables = Vec::new();
    for entry in listing.query_map([], |row| Ok((text(row, 0)?, text(row, 1)?)))? {
        let (name, kind) = entry?;
        if shadows.contains(&name) {
            continue;
        }
        match read_table(connection, &name, kind == "view") {
            Ok(table) => tables.push(table),
            Err(error) if is_fatal(&error) => return Err(error),
            Err(error) => {
                warnings.push(format!("{kind} {name:?} was left out: {}", reason(&error)));
            }
        }
    }
    Ok(tables)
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

fn read_table(connection: &Connection, name: &str, is_view: bool) -> Result<Table> {
    let columns = read_columns(connection, name)?;
    if columns.is_empty() {
        // Only a name that is not UTF-8 fails to find its own table.
        return Err(rusqlite::Error::QueryReturnedNoRows);
    }
    let foreign_keys = read_foreign_keys(connection, name)?;
    Ok(Table { name: name.into(), is_view, columns, foreign_keys, ..Table::default() })
}

fn read_columns(connection: &Connection, table: &str) -> Result<Vec<Column>> {
    // Hidden 1 is a virtual table's machinery; 2 and 3 are generated columns.
    let sql = "SELECT name, type, nullif(pk, 0) FROM pragma_table_xinfo(?) WHERE hidden != 1";
    let column = |row: &Row| {
        Ok(Column {
            name: text(row, 0)?,
            declared_type: text(row, 1)?,
            key_position: row.get(2)?,
            ..Column::default()
        })
    };
    connection.prepare(sql)?.query_map([table], column)?.collect()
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
    Ok(String::from_utf8_lossy(bytes).into_owned())
}
