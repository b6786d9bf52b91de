//! Runs one read-only statement.

use std::ops::ControlFlow;
use std::time::Duration;

use namebound_entity::{Error, ErrorKind, Result, decode_text};
use rusqlite::config::DbConfig;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, ErrorCode, Statement, ffi};

use super::guard::{self, Budget};
use super::rows::Collector;
use super::{Clock, Database, RowSink, Rows, Value, failure, names};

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

/// How long [`Database::stream`] lets the database work. The sink's own time does not count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TimeLimit {
    /// For all the rows together.
    Total(Duration),
    /// For each next row, so a query runs for as long as its rows keep coming.
    EachRow(Duration),
}

impl Database {
    /// Runs one `SELECT`. Anything else is refused, and text in double quotes must be a name.
    pub fn query(&self, sql: &str, limits: &RunLimits) -> Result<Rows> {
        let mut collector = Collector::new(limits.rows);
        self.stream(sql, TimeLimit::Total(limits.time), &mut collector)?;
        collector.finish()
    }

    /// Runs what [`query`](Self::query) does, and hands each row on without keeping it, so there
    /// is no limit on their number or size. An error can come after some rows.
    pub fn stream(&self, sql: &str, limit: TimeLimit, sink: &mut dyn RowSink) -> Result<()> {
        let (TimeLimit::Total(time) | TimeLimit::EachRow(time)) = limit;
        let clock = Clock::new(time);
        let sink = &mut Untimed { sink, clock: &clock, limit };
        if let Some(server) = self.server() {
            return server.stream(sql, &clock, sink);
        }
        let budget = Budget::for_query(clock.clone());
        let must_stop = move || budget.is_spent();
        let outcome = self.prepared(sql, false, must_stop, |query| fetch(query, sink))?;
        outcome.map_err(|error| self.explain(&error, &clock))
    }

    /// Runs a query as benchmarks write them, with text in double quotes. It is bounded by
    /// SQLite's steps, so a busy machine gives the same answer.
    pub(crate) fn query_within_steps(&self, sql: &str, steps: u32, rows: usize) -> Option<Rows> {
        let budget = Budget::for_query(Clock::new(Duration::MAX));
        let mut steps_left = i64::from(steps);
        let must_stop = move || {
            steps_left -= i64::from(guard::STEPS_PER_CHECK);
            steps_left < 0 || budget.is_spent()
        };
        let mut collector = Collector::new(rows);
        self.prepared(sql, true, must_stop, |query| fetch(query, &mut collector)).ok()?.ok()?;
        collector.finish().ok()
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
        let quoted_text = DbConfig::SQLITE_DBCONFIG_DQS_DML;
        self.with_connection(|connection| {
            // Listing connects the virtual tables, which prepare writes of their own as they do.
            connection.pragma_query(None, "table_list", |_| Ok(()))?;
            if let Some(refusal) = names::refusal(connection, sql)? {
                return Ok(Err(refusal));
            }
            let sql = &match self.declared.runnable(connection, sql) {
                Ok(runnable) => runnable,
                Err(refusal) => return Ok(Err(refusal)),
            };
            connection.set_db_config(quoted_text, quotes_may_hold_text)?;
            let outcome = guard::confined(connection, guard::read_only, must_stop, |connection| {
                work(prepare(connection, sql)?)
            });
            connection.set_db_config(quoted_text, true)?;
            outcome.map(Ok)
        })?
    }

    fn explain(&self, error: &rusqlite::Error, clock: &Clock) -> Error {
        let passed = |limit: &str, mebibytes: i64| {
            let message =
                format!("the query passed its {limit} of {mebibytes} MiB; narrow it with a filter");
            Error::new(ErrorKind::Limit, message)
        };
        let invalid = |message: &str| Error::new(ErrorKind::Invalid, message);
        match error.sqlite_error_code() {
            _ if failure::is_fatal(error) => failure::of_sqlite(&self.location, error),
            Some(ErrorCode::OperationInterrupted) if clock.left().is_zero() => clock.refusal(),
            Some(ErrorCode::OperationInterrupted) => {
                passed("memory limit", guard::MEMORY_BYTES >> 20)
            }
            Some(ErrorCode::TooBig) => {
                passed("limit for one value", (guard::VALUE_BYTES >> 20).into())
            }
            code if code == Some(ErrorCode::AuthorizationForStatementDenied)
                || matches!(error, rusqlite::Error::MultipleStatement) =>
            {
                invalid("the database is read-only; give one SELECT statement")
            }
            _ => invalid(&format!("the query failed: {}", failure::reason(error))),
        }
    }
}

/// A sink whose time is not the database's.
struct Untimed<'a> {
    sink: &'a mut dyn RowSink,
    clock: &'a Clock,
    limit: TimeLimit,
}

impl RowSink for Untimed<'_> {
    fn columns(&mut self, names: Vec<String>) -> ControlFlow<()> {
        self.clock.paused(|| self.sink.columns(names))
    }

    fn row(&mut self, row: Vec<Value>) -> ControlFlow<()> {
        match self.limit {
            TimeLimit::Total(_) => self.clock.paused(|| self.sink.row(row)),
            TimeLimit::EachRow(_) => {
                let flow = self.sink.row(row);
                self.clock.restart();
                flow
            }
        }
    }
}

fn prepare<'a>(connection: &'a Connection, sql: &str) -> rusqlite::Result<Statement<'a>> {
    let statement = connection.prepare(sql)?;
    // The authorizer is not asked about `VACUUM` until it runs, nor about an empty statement.
    if statement.column_count() == 0 || !statement.readonly() || sql.contains('\0') {
        return Err(rusqlite::Error::SqliteFailure(ffi::Error::new(ffi::SQLITE_AUTH), None));
    }
    Ok(statement)
}

fn fetch(mut statement: Statement, sink: &mut dyn RowSink) -> rusqlite::Result<()> {
    let width = statement.column_count();
    let mut flow = sink.columns(statement.column_names().map(String::from).collect());
    let mut cursor = statement.query([])?;
    while flow.is_continue()
        && let Some(row) = cursor.next()?
    {
        let cells = (0..width).map(|index| row.get_ref(index).map(owned));
        flow = sink.row(cells.collect::<rusqlite::Result<_>>()?);
    }
    Ok(())
}

fn owned(cell: ValueRef) -> Value {
    match cell {
        ValueRef::Null => Value::Null,
        ValueRef::Integer(number) => Value::Integer(number),
        ValueRef::Real(number) => Value::Real(number),
        // SQLite says that its text is UTF-8, but stores whatever it was given.
        ValueRef::Text(bytes) => (str::from_utf8(bytes).map(Into::into))
            .or_else(|_| decode_text(bytes))
            .map_or_else(|_| Value::Blob(bytes.to_vec()), |text| Value::Text(text.into())),
        ValueRef::Blob(bytes) => Value::Blob(bytes.to_vec()),
    }
}
