//! Loads CSV and TSV files, each as a table in a database that exists only in memory.

mod layout;

use std::path::Path;

use namebound_entity::{Error, ErrorKind, Result};
use rusqlite::{Connection, params_from_iter};

use super::guard::{self, Budget};
use super::script::Declared;
use super::text::Text;
use super::{Loaded, quoted, reason};
use crate::cells::Converter;
use layout::Layout;

/// The table that a file becomes.
pub(super) fn table_name(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

pub(super) fn load(location: &str, sheets: &[Text], budget: &Budget) -> Result<Loaded> {
    let (connection, (declared, warnings)) = guard::build(location, budget, |connection| {
        let (mut declared, mut warnings, mut loaded) = (Declared::default(), Vec::new(), 0);
        for sheet in sheets {
            let name = table_name(Path::new(sheet.label.as_deref().unwrap_or(location)));
            let outcome = load_sheet(connection, &name, sheet, &mut warnings);
            if budget.is_spent() {
                return Err(budget.refusal(location, &format!("the table {name:?}")));
            }
            match (outcome, &sheet.label) {
                (Ok(key), _) => {
                    declared.add_table(&name, key);
                    loaded += 1;
                }
                (Err(fault), Some(label)) => {
                    warnings.push(format!("{label} was left out: it {fault}"))
                }
                (Err(fault), None) => {
                    return Err(Error::new(ErrorKind::Invalid, format!("{location} {fault}")));
                }
            }
        }
        match warnings.first() {
            Some(first) if loaded == 0 => {
                Err(Error::new(ErrorKind::Invalid, format!("{location} has no tables; {first}")))
            }
            _ => Ok((declared, warnings)),
        }
    })?;
    Ok(Loaded { connection, declared, warnings })
}

/// Gives the column that serves as the primary key. The error follows the file's name.
fn load_sheet(
    connection: &Connection,
    name: &str,
    sheet: &Text,
    warnings: &mut Vec<String>,
) -> std::result::Result<Option<String>, String> {
    let layout = Layout::of(sheet, warnings)?;
    let formats =
        Converter::of_table(&layout.names, layout.rows().map(|(_, row)| row), layout.delimiter);
    (fill(connection, name, &layout, &formats))
        .and_then(|()| primary_key(connection, name, &layout.names))
        .map_err(|error| format!("cannot be a table: {}; rename or split it", reason(&error)))
}

fn fill(
    connection: &Connection,
    name: &str,
    layout: &Layout,
    formats: &[Converter],
) -> rusqlite::Result<()> {
    let table = quoted(name);
    let columns: Vec<String> = (layout.names.iter().zip(formats))
        .map(|(name, format)| format!("{} {}", quoted(name), format.declared_type()))
        .collect();
    connection.execute_batch(&format!("CREATE TABLE {table} ({})", columns.join(", ")))?;
    let places = vec!["?"; formats.len()].join(", ");
    let mut insert = connection.prepare(&format!("INSERT INTO {table} VALUES ({places})"))?;
    for (_, row) in layout.rows() {
        let cells = row.iter().chain(std::iter::repeat(""));
        insert.execute(params_from_iter(
            formats.iter().zip(cells).map(|(it, cell)| it.convert(cell)),
        ))?;
    }
    Ok(())
}

/// A column that is named as the table's id, if each row has a value of its own there.
fn primary_key(
    connection: &Connection,
    table: &str,
    names: &[String],
) -> rusqlite::Result<Option<String>> {
    let Some(name) = names.iter().find(|name| crate::source::is_id_of(table, name)) else {
        return Ok(None);
    };
    let sql = format!("SELECT count(DISTINCT {}) = count(*) FROM {}", quoted(name), quoted(table));
    Ok(connection.query_row(&sql, [], |row| row.get::<_, bool>(0))?.then(|| name.clone()))
}
