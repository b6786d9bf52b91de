//! Reads the samples of a database that SQLite holds.

use rusqlite::{Connection, ErrorCode, Result};

use super::{Sampler, Table};
use crate::database::{is_fatal, quoted, reason};

/// The steps of SQLite's virtual machine that all views share, beyond the cost of their cells.
const VIEW_STEPS: usize = 20_000_000;
/// Ample for reading one stored cell.
const STEPS_PER_CELL: usize = 20;

/// Fills in the sample of every column.
pub(super) fn fill(
    connection: &mut Connection,
    tables: &mut [Table],
    warnings: &mut Vec<String>,
) -> Result<()> {
    let mut sampler = Sampler::new(tables);
    let spare_steps = VIEW_STEPS / tables.iter().filter(|table| table.is_view).count().max(1);
    // A view that SQLite does not hold is marked as partial from the start.
    for table in tables.iter_mut().filter(|it| it.columns.iter().any(|it| !it.sample.partial)) {
        let rows = if table.is_view { sampler.rows } else { sampler.rows_with_spare(table) };
        let steps = spare_steps + rows * table.columns.len() * STEPS_PER_CELL;
        limit_steps(connection, Some(steps))?;
        let outcome = scan(connection, table, rows, &mut sampler);
        limit_steps(connection, None)?;
        let reached_end = match outcome {
            Ok(reached_end) => reached_end,
            Err(error) if is_fatal(&error) => return Err(error),
            Err(error) => {
                if error.sqlite_error_code() != Some(ErrorCode::OperationInterrupted) {
                    let (name, reason) = (table.full_name(), reason(&error));
                    warnings.push(format!("the values of {name:?} could not be read: {reason}"));
                }
                false
            }
        };
        if !reached_end {
            table.columns.iter_mut().for_each(|column| column.sample.cut_short());
        }
    }
    Ok(())
}

fn limit_steps(connection: &mut Connection, steps: Option<usize>) -> Result<()> {
    let period = steps.map_or(0, |steps| i32::try_from(steps).unwrap_or(i32::MAX));
    connection.progress_handler(period, steps.map(|_| || true))
}

/// Reads at most `most` rows, and says whether those were all.
fn scan(
    connection: &Connection,
    table: &mut Table,
    most: usize,
    sampler: &mut Sampler,
) -> Result<bool> {
    let mut statement = connection.prepare(&select(table))?;
    let mut rows = statement.query([])?;
    for read in 0..most {
        let Some(row) = rows.next()? else {
            // A schema without rows stands for a database whose rows are unknown.
            table.columns.iter_mut().for_each(|column| column.sample.may_lack_values |= read == 0);
            sampler.spend(table, read);
            return Ok(true);
        };
        for (index, column) in table.columns.iter_mut().enumerate() {
            sampler.add(&mut column.sample, row.get_ref(index)?);
        }
    }
    sampler.spend(table, most);
    Ok(rows.next()?.is_none())
}

/// A long cell comes back as an empty blob: `octet_length` measures it without loading it.
fn select(table: &Table) -> String {
    let longest = Sampler::LONGEST_BYTES;
    let cells: Vec<String> = (table.columns.iter())
        .map(|column| format!("t.{}", quoted(&column.name)))
        .map(|name| format!("CASE WHEN octet_length({name}) > {longest} THEN x'' ELSE {name} END"))
        .collect();
    format!("SELECT {} FROM {} AS t", cells.join(", "), quoted(&table.full_name()))
}
