//! What running a query means for every engine: its limits, its rows and its errors.

mod rows;
mod timer;

use std::time::Duration;

use namebound_entity::{Error, ErrorKind};

pub(crate) use rows::Collector;
pub use rows::{RowSink, Rows, Value};
pub(crate) use timer::{Timer, Untimed};

/// How far [`Database::query`](crate::Database::query) may go. The default is 10 seconds and
/// 1,000 rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RunLimits {
    /// A query that takes longer fails with [`ErrorKind::Limit`].
    pub time: Duration,
    /// Rows past this many are left out, and [`Rows::truncated`] says so.
    pub rows: usize,
}

impl Default for RunLimits {
    fn default() -> Self {
        Self { time: Duration::from_secs(10), rows: 1000 }
    }
}

/// How long [`Database::stream`](crate::Database::stream) lets the database work. The sink's own
/// time does not count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TimeLimit {
    /// For all the rows together.
    Total(Duration),
    /// For each next row, so a query runs for as long as its rows keep coming.
    EachRow(Duration),
}

/// The error for a statement that is anything but one query.
pub(crate) fn not_a_query() -> Error {
    Error::new(ErrorKind::Invalid, "the database is read-only; give one SELECT statement")
}

/// The error for a query that the database turns down.
pub(crate) fn failed(reason: &str) -> Error {
    Error::new(ErrorKind::Invalid, format!("the query failed: {reason}"))
}

/// The error for a query that takes more memory than `limit` allows.
pub(crate) fn too_large(limit: &str, bytes: u64) -> Error {
    let message = format!("{limit} of {} MiB; narrow it with a filter", bytes >> 20);
    Error::new(ErrorKind::Limit, message)
}

/// A database's message on one short line. It can quote any amount of the user's text.
pub(crate) fn one_line(message: &str) -> String {
    const LONGEST: usize = 240;
    let mut characters = message.chars().map(|c| if c.is_control() { ' ' } else { c });
    let mut line: String = characters.by_ref().take(LONGEST).collect();
    line.extend(characters.next().map(|_| '…'));
    line
}
