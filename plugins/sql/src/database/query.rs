//! Runs one read-only statement.

use std::time::Duration;

use namebound_entity::{Error, ErrorKind, Result};
use rusqlite::config::DbConfig;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, ErrorCode, Statement, ffi};

use super::guard::{self, Budget};
use super::{Database, Store, failure};

/// The most that the rows of one result may hold.
pub(crate) const RESULT_BYTES: usize = 256 << 20;

/// How far [`Database::query`] may go. The default is 10 seconds and 1,000 rows.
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

/// A query's result.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Rows {
    /// The columns' names.
    pub columns: Vec<String>,
    /// The rows, each with a value for every column.
    pub rows: Vec<Vec<Value>>,
    /// Whether there were more rows than [`RunLimits::rows`].
    pub truncated: bool,
}

/// One cell of a result.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// No value.
    Null,
    /// A whole number.
    Integer(i64),
    /// A floating-point number. It may be infinite, but is never NaN.
    Real(f64),
    /// Text as it is stored, control characters included. Bytes that are not UTF-8 become U+FFFD.
    Text(String),
    /// Bytes.
    Blob(Vec<u8>),
}

impl Database {
    /// Runs one `SELECT`. Anything else is refused, and text in double quotes must be a name.
    pub fn query(&self, sql: &str, limits: &RunLimits) -> Result<Rows> {
        if let Store::Server(server) = &self.store {
            return server.query(sql, limits);
        }
        let budget = Budget::new(limits.time);
        let must_stop = move || budget.is_spent();
        let outcome = self.prepared(sql, false, must_stop, |query| fetch(query, limits.rows))?;
        outcome
            .map_err(|error| self.explain(&error, budget.is_out_of_time().then_some(limits.time)))
    }

    /// Runs a query as benchmarks write them, with text in double quotes. It is bounded by
    /// SQLite's steps, so a busy machine gives the same answer.
    pub(crate) fn query_within_steps(&self, sql: &str, steps: u32, rows: usize) -> Option<Rows> {
        let budget = Budget::new(Duration::MAX);
        let mut steps_left = i64::from(steps);
        let must_stop = move || {
            steps_left -= i64::from(guard::STEPS_PER_CHECK);
            steps_left < 0 || budget.is_spent()
        };
        self.prepared(sql, true, must_stop, |query| fetch(query, rows)).ok()?.ok()
    }

    /// Whether [`query`](Self::query) would start to run it.
    pub(crate) fn accepts(&self, sql: &str) -> bool {
        matches!(self.prepared(sql, false, || false, |_| Ok(())), Ok(Ok(())))
    }

    /// The outer error is the database's, and the inner one the statement's.
    fn prepared<T>(
        &self,
        sql: &str,
        quotes_may_hold_text: bool,
        must_stop: impl FnMut() -> bool + Send + 'static,
        work: impl FnOnce(Statement) -> rusqlite::Result<T>,
    ) -> Result<rusqlite::Result<T>> {
        let renamed = self.declared.with_stored_names(sql);
        let sql = renamed.as_deref().unwrap_or(sql);
        let quoted_text = DbConfig::SQLITE_DBCONFIG_DQS_DML;
        self.with_connection(|connection| {
            // Listing connects the virtual tables, which prepare writes of their own as they do.
            connection.pragma_query(None, "table_list", |_| Ok(()))?;
            connection.set_db_config(quoted_text, quotes_may_hold_text)?;
            let outcome = guard::confined(connection, guard::read_only, must_stop, |connection| {
                work(prepare(connection, sql)?)
            });
            connection.set_db_config(quoted_text, true)?;
            outcome
        })
    }

    fn explain(&self, error: &rusqlite::Error, time_spent: Option<Duration>) -> Error {
        const NARROW_IT: &str = "narrow it with a filter";
        let code = error.sqlite_error_code();
        let (kind, message) = match (code, time_spent) {
            _ if failure::is_fatal(error) => return failure::of_sqlite(&self.location, error),
            (Some(ErrorCode::OperationInterrupted), Some(time)) => (
                ErrorKind::Limit,
                format!(
                    "the query ran past its time limit of {time:?}; {NARROW_IT}, or allow more time"
                ),
            ),
            (Some(ErrorCode::OperationInterrupted | ErrorCode::TooBig), _) => {
                (ErrorKind::Limit, format!("the query passed its memory limit; {NARROW_IT}"))
            }
            _ if code == Some(ErrorCode::AuthorizationForStatementDenied)
                || matches!(error, rusqlite::Error::MultipleStatement) =>
            {
                (ErrorKind::Invalid, "the database is read-only; give one SELECT statement".into())
            }
            _ => (ErrorKind::Invalid, format!("the query failed: {}", failure::reason(error))),
        };
        Error::new(kind, message)
    }
}

fn prepare<'a>(connection: &'a Connection, sql: &str) -> rusqlite::Result<Statement<'a>> {
    let statement = connection.prepare(sql)?;
    // The authorizer is not asked about `VACUUM` until it runs, nor about an empty statement.
    if statement.column_count() == 0 || !statement.readonly() || sql.contains('\0') {
        return Err(sqlite_error(ffi::SQLITE_AUTH));
    }
    Ok(statement)
}

fn fetch(mut statement: Statement, limit: usize) -> rusqlite::Result<Rows> {
    let columns: Vec<String> = statement.column_names().map(String::from).collect();
    let mut cursor = statement.query([])?;
    let (mut rows, mut bytes) = (Vec::new(), 0);
    while let Some(row) = cursor.next()? {
        if rows.len() == limit {
            return Ok(Rows { columns, rows, truncated: true });
        }
        let mut values = Vec::with_capacity(columns.len());
        for index in 0..columns.len() {
            let cell = row.get_ref(index)?;
            bytes += size_of::<Value>() + cell.as_bytes().map_or(0, <[u8]>::len);
            if bytes > RESULT_BYTES {
                return Err(sqlite_error(ffi::SQLITE_TOOBIG));
            }
            values.push(owned(cell));
        }
        rows.push(values);
    }
    Ok(Rows { columns, rows, truncated: false })
}

fn owned(cell: ValueRef) -> Value {
    match cell {
        ValueRef::Null => Value::Null,
        ValueRef::Integer(number) => Value::Integer(number),
        ValueRef::Real(number) => Value::Real(number),
        ValueRef::Text(bytes) => Value::Text(String::from_utf8_lossy(bytes).into_owned()),
        ValueRef::Blob(bytes) => Value::Blob(bytes.to_vec()),
    }
}

fn sqlite_error(code: i32) -> rusqlite::Error {
    rusqlite::Error::SqliteFailure(ffi::Error::new(code), None)
}
