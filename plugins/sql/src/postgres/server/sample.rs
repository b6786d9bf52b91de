//! Reads the first rows of each table, within bounds of rows and of time.

use std::time::{Duration, Instant};

use rusqlite::types::ValueRef;
use tokio_postgres::error::SqlState;

use super::describe::listed;
use super::failure::Failure;
use super::session::Session;
use crate::lexer::quoted;
use crate::query::Value;
use crate::schema;
use crate::source::{Column, Description, Sampler, Table, tag_of};

const TABLE_TIME: Duration = Duration::from_secs(3);
/// The time after which no further table is started.
const TOTAL_TIME: Duration = Duration::from_secs(30);

/// Fills in the sample of every column.
pub(super) fn fill(session: &Session, description: &mut Description) -> Result<(), Failure> {
    let Description { tables, warnings, .. } = description;
    let mut sampler = Sampler::new(tables);
    // Views come last, since a few slow ones could use all the time.
    let mut queue: Vec<_> = tables.iter_mut().collect();
    queue.sort_by_key(|table| table.is_view);
    let start = Instant::now();
    let mut unread = Vec::new();
    for table in queue {
        let is_late = start.elapsed() > TOTAL_TIME;
        let reached_end = !is_late
            && match scan(session, table, &mut sampler) {
                Ok(reached_end) => reached_end,
                Err(Failure::Statement(code, reason)) => {
                    let reason = match code {
                        SqlState::LOCK_NOT_AVAILABLE => "another program has locked it".into(),
                        SqlState::QUERY_CANCELED => format!("it took over {TABLE_TIME:?}"),
                        _ => reason,
                    };
                    let name = table.full_name();
                    warnings.push(format!("the values of {name:?} could not be read: {reason}"));
                    false
                }
                Err(failure) => return Err(failure),
            };
        if !reached_end {
            table.columns.iter_mut().for_each(|column| column.sample.cut_short());
        }
        unread.extend(is_late.then_some(&*table));
    }
    warnings.extend(listed(unread).map(|names| {
        format!("the values of {names} were not read within {TOTAL_TIME:?}; include fewer tables")
    }));
    Ok(())
}

/// Reads as many rows as are allowed, and says whether those were all.
fn scan(session: &Session, table: &mut Table, sampler: &mut Sampler) -> Result<bool, Failure> {
    let cells: Vec<_> = table.columns.iter().map(cell).collect();
    let schema = table.schema.as_deref().map(|name| quoted(name) + ".").unwrap_or_default();
    let name = quoted(&table.name);
    let limit = sampler.rows + 1;
    let sql = format!("SELECT {} FROM {schema}{name} LIMIT {limit}", cells.join(", "));
    let mut count = 0;
    session.read(&sql, TABLE_TIME, |row| {
        count += 1;
        for (column, value) in table.columns.iter_mut().zip(&row) {
            let value = match value {
                _ if tag_of(column).is_none() => ValueRef::Blob(&[]),
                Value::Null => ValueRef::Null,
                Value::Integer(number) => ValueRef::Integer(*number),
                Value::Real(number) => ValueRef::Real(*number),
                Value::Decimal(digits) => digits.parse().map_or(ValueRef::Null, ValueRef::Real),
                Value::Text(text) => ValueRef::Text(text.as_bytes()),
                Value::Blob(bytes) => ValueRef::Blob(bytes),
            };
            sampler.add(&mut column.sample, value);
        }
    })?;
    Ok(count < limit)
}

/// Long text is cut to a length that is still too long to keep. Documents, arrays and bytes are
/// not fetched.
fn cell(column: &Column) -> String {
    let name = quoted(&column.name);
    match tag_of(column) {
        None => "NULL".into(),
        Some(schema::NUMBER) if column.declared_type == "money" => format!("{name}::numeric"),
        Some(schema::NUMBER) => name,
        Some(_) => format!("left({name}::text, {})", Sampler::LONGEST_BYTES),
    }
}
