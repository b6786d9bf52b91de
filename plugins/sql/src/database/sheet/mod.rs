//! Loads CSV and TSV files as tables in a database that exists only in memory.

mod cell;
mod column;
mod date;
mod layout;
mod notes;
mod number;
mod period;
mod series;
mod totals;
mod units;

use std::convert::identity;

use namebound_entity::{Error, ErrorKind, Limits, Result};
use rusqlite::{Connection, params_from_iter};

use super::guard::{self, Budget};
use super::script::Declared;
use super::text::{Reader, Text};
use super::{Loaded, Origin, quoted, reason};
use crate::source::Selection;
use column::{Evidence, Format};
use layout::Layout;
use series::{Series, Table, stem};

/// A sum of money as any locale writes it.
pub(super) fn amount(text: &str) -> Option<rusqlite::types::Value> {
    number::read(text, number::Mark::Point).or_else(|| number::read(text, number::Mark::Comma))
}

/// A file that is not in the `selection` is not read. In a folder, a bad file is left out with a
/// warning, unless that would leave its series short of rows.
pub(super) fn load(
    location: &str,
    origin: &Origin,
    limits: &Limits,
    selection: &Selection,
) -> Result<Loaded> {
    let mut declared = Declared::default();
    let mut loader = Loader { location, warnings: Vec::new(), first_fault: None };
    let mut reader = Reader::new(&origin.root, limits);
    let mut sheets = Vec::new();
    let mut groups = Vec::new();
    for series in Series::all(&origin.root, &origin.files) {
        for series in series.selected(selection, |name| declared.add_unread(name)) {
            let first = sheets.len();
            let is_alone = series.files.len() == 1;
            for file in series.files {
                match reader.text(file, identity) {
                    Ok(sheet) => sheets.push(sheet),
                    Err(error) if is_alone => loader.leave_out(&stem(file), error),
                    Err(error) => return Err(error),
                }
            }
            groups.push((series.name, first..sheets.len()));
        }
    }
    let budget = Budget::for_sheets(&sheets);
    let (connection, loaded) = guard::build(location, &budget, |connection| {
        let mut loaded = 0;
        for (name, range) in groups {
            for table in loader.tables(&name, &sheets[range])? {
                let outcome = load_table(connection, &table, &mut loader.warnings);
                if budget.is_spent() {
                    return Err(budget.refusal(location, &format!("the table {:?}", table.name)));
                }
                match outcome {
                    Ok(key) => {
                        declared.add_table(&table.name, key);
                        loaded += 1;
                    }
                    Err(fault) => loader.leave_out(&table.name, loader.invalid(None, &fault)),
                }
            }
        }
        Ok(loaded)
    })?;
    match loader.first_fault {
        Some(error) if loaded == 0 => Err(error),
        _ => Ok(Loaded { connection, declared, warnings: loader.warnings }),
    }
}

/// Gathers what goes wrong with the files of one source.
struct Loader<'a> {
    location: &'a str,
    warnings: Vec<String>,
    first_fault: Option<Error>,
}

impl Loader<'_> {
    /// The tables that the files of a series hold, without their totals.
    fn tables<'a>(&mut self, name: &str, sheets: &'a [Text]) -> Result<Vec<Table<'a>>> {
        let mut files = Vec::new();
        for sheet in sheets {
            let label = sheet.label.as_deref().unwrap_or(self.location);
            match Layout::of(sheet, &mut self.warnings) {
                Ok(mut layout) => {
                    let outcome = layout.drop_totals(&mut self.warnings);
                    outcome.map_err(|fault| self.invalid(None, &fault))?;
                    files.push((stem(label.as_ref()), layout));
                }
                Err(fault) if sheets.len() == 1 || sheet.content.trim().is_empty() => {
                    self.leave_out(label, self.invalid(Some(label), &fault));
                }
                Err(fault) => return Err(self.invalid(Some(label), &fault)),
            }
        }
        Table::all(name, files).map_err(|fault| self.invalid(None, &fault))
    }

    fn leave_out(&mut self, name: &str, error: Error) {
        self.warnings.push(format!("{name} was left out: {error}"));
        self.first_fault.get_or_insert(error);
    }

    /// The `fault` follows the name of the file, or of the source.
    fn invalid(&self, file: Option<&str>, fault: &str) -> Error {
        Error::new(ErrorKind::Invalid, format!("{} {fault}", file.unwrap_or(self.location)))
    }
}

/// Gives the column that serves as the primary key. The error follows the file's name.
fn load_table(
    connection: &Connection,
    layout: &Table,
    warnings: &mut Vec<String>,
) -> std::result::Result<Option<String>, String> {
    let name = &layout.name;
    let mut evidence = vec![Evidence::default(); layout.names.len()];
    for (offset, row) in layout.rows() {
        evidence.iter_mut().zip(&row).for_each(|(column, cell)| column.add(cell, offset));
    }
    let (formats, doubts) = column::decide(&evidence, layout.delimiter);
    for doubt in doubts {
        let (column, place) = (&layout.names[doubt.column], layout.place(doubt.offset));
        let (value, cause) = (doubt.value, doubt.cause);
        warnings
            .push(format!("the column {column:?} was read as text: {value:?} on {place} {cause}"));
    }
    for ((column, evidence), format) in layout.names.iter().zip(&evidence).zip(&formats) {
        if let (Some((value, offset)), Format::Number { .. }) = (evidence.serial(), format)
            && date::is_name_of_dates(column)
        {
            let place = layout.place(*offset);
            warnings.push(format!(
                "the column {column:?} was read as numbers, but {value:?} on {place} may be a \
                 spreadsheet's date; if so, format it as YYYY-MM-DD and save it again"
            ));
        }
    }
    (fill(connection, name, layout, &formats))
        .and_then(|()| primary_key(connection, name, &layout.names))
        .map_err(|error| format!("cannot be a table: {}; rename or split it", reason(&error)))
}

fn fill(
    connection: &Connection,
    name: &str,
    layout: &Table,
    formats: &[Format],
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
