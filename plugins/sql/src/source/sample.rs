//! Reads a bounded sample of each column's values.
//!
//! The bounds count work and never time, so a database always gives the same sample.

use std::collections::HashSet;

use rusqlite::types::ValueRef;
use rusqlite::{Connection, ErrorCode, Result};

use super::tables::Table;
use crate::database::{is_fatal, quoted, reason};

/// The rows read from one table, unless [`CELLS`] allows fewer.
const ROWS: usize = 100_000;
/// The cells read from a whole database.
const CELLS: usize = 10_000_000;
/// The steps of SQLite's virtual machine that all views share, beyond the cost of their cells.
const VIEW_STEPS: usize = 20_000_000;
/// Ample for reading one stored cell.
const STEPS_PER_CELL: usize = 20;
/// The distinct texts kept for one column.
const COLUMN_TEXTS: usize = 20_000;
/// The distinct texts kept in all, after which each column keeps only [`LEAST_TEXTS`].
const TOTAL_TEXTS: usize = 300_000;
const LEAST_TEXTS: usize = 100;
/// The longest text kept, in characters.
const LONGEST_TEXT: usize = 100;
/// The most values that count as few.
const FEW: usize = 12;

/// Distinct values of one column, in the order of its rows.
#[derive(Default)]
pub(super) struct Sample {
    pub texts: Vec<String>,
    integers: Vec<i64>,
    reals: Vec<f64>,
    /// Whether a row or a value was passed over.
    partial: bool,
}

impl Sample {
    /// Every value in order, if they are few, all known, and all text or integers.
    pub fn few_values(&self) -> Vec<String> {
        if self.partial || !self.reals.is_empty() || self.texts.len() + self.integers.len() > FEW {
            return Vec::new();
        }
        let (mut integers, mut texts) = (self.integers.clone(), self.texts.clone());
        integers.sort_unstable();
        texts.sort_unstable();
        integers.iter().map(i64::to_string).chain(texts).collect()
    }

    /// The values that are not blank, as text.
    pub fn examples(&self) -> impl Iterator<Item = String> {
        (self.integers.iter().map(i64::to_string))
            .chain(self.reals.iter().map(f64::to_string))
            .chain(self.texts.iter().filter(|text| !text.trim().is_empty()).cloned())
    }

    fn add(&mut self, value: ValueRef, seen: &mut HashSet<String>, texts_left: &mut usize) {
        let known = match value {
            ValueRef::Null => true,
            ValueRef::Integer(number) => add_number(&mut self.integers, number),
            ValueRef::Real(number) => add_number(&mut self.reals, number),
            ValueRef::Text(bytes) => {
                str::from_utf8(bytes).is_ok_and(|text| self.add_text(text, seen, texts_left))
            }
            ValueRef::Blob(_) => false,
        };
        self.partial |= !known;
    }

    fn add_text(&mut self, text: &str, seen: &mut HashSet<String>, left: &mut usize) -> bool {
        if self.texts.len() >= if *left > 0 { COLUMN_TEXTS } else { LEAST_TEXTS } {
            return false;
        }
        if !seen.contains(text) {
            if text.chars().count() > LONGEST_TEXT || text.contains('\0') {
                return false;
            }
            seen.insert(text.into());
            self.texts.push(text.into());
            *left = left.saturating_sub(1);
        }
        true
    }
}

fn add_number<T: PartialEq>(numbers: &mut Vec<T>, number: T) -> bool {
    let has_room = numbers.len() <= FEW;
    if has_room && !numbers.contains(&number) {
        numbers.push(number);
    }
    has_room
}

/// Fills in the sample of every column.
pub(super) fn fill(
    connection: &mut Connection,
    tables: &mut [Table],
    warnings: &mut Vec<String>,
) -> Result<()> {
    let columns: usize = tables.iter().map(|table| table.columns.len()).sum();
    let rows = (CELLS / columns.max(1)).clamp(1, ROWS);
    let spare_steps = VIEW_STEPS / tables.iter().filter(|table| table.is_view).count().max(1);
    let mut texts_left = TOTAL_TEXTS;
    for table in tables {
        let steps = spare_steps + rows * table.columns.len() * STEPS_PER_CELL;
        limit_steps(connection, Some(steps))?;
        let outcome = scan(connection, table, rows, &mut texts_left);
        limit_steps(connection, None)?;
        let reached_end = match outcome {
            Ok(reached_end) => reached_end,
            Err(error) if is_fatal(&error) => return Err(error),
            Err(error) => {
                if error.sqlite_error_code() != Some(ErrorCode::OperationInterrupted) {
                    let (name, reason) = (&table.name, reason(&error));
                    warnings.push(format!("the values of {name:?} could not be read: {reason}"));
                }
                false
            }
        };
        table.columns.iter_mut().for_each(|column| column.sample.partial |= !reached_end);
    }
    Ok(())
}

fn limit_steps(connection: &mut Connection, steps: Option<usize>) -> Result<()> {
    let period = steps.map_or(0, |steps| i32::try_from(steps).unwrap_or(i32::MAX));
    connection.progress_handler(period, steps.map(|_| || true))
}

/// Reads up to `limit` rows, and says whether those were all.
fn scan(
    connection: &Connection,
    table: &mut Table,
    limit: usize,
    texts_left: &mut usize,
) -> Result<bool> {
    let mut statement = connection.prepare(&select(table))?;
    let mut rows = statement.query([])?;
    let mut seen = vec![HashSet::new(); table.columns.len()];
    for _ in 0..limit {
        let Some(row) = rows.next()? else { return Ok(true) };
        for (index, (column, seen)) in table.columns.iter_mut().zip(&mut seen).enumerate() {
            column.sample.add(row.get_ref(index)?, seen, texts_left);
        }
    }
    Ok(rows.next()?.is_none())
}

/// A long cell comes back as an empty blob: `octet_length` measures it without loading it.
fn select(table: &Table) -> String {
    let longest = LONGEST_TEXT * char::MAX.len_utf8();
    let cells: Vec<String> = (table.columns.iter())
        .map(|column| format!("t.{}", quoted(&column.name)))
        .map(|name| format!("CASE WHEN octet_length({name}) > {longest} THEN x'' ELSE {name} END"))
        .collect();
    format!("SELECT {} FROM {} AS t", cells.join(", "), quoted(&table.name))
}
