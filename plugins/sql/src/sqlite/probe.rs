//! Counts values in a database that SQLite holds, within a bound on the work.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rusqlite::Connection;

use crate::lexer::quoted;
use crate::schema;
use crate::source::Probe;

/// The steps of SQLite's virtual machine between two looks at the bounds.
const PERIOD: i32 = 1_000;
/// The periods that one query may take, and that all may.
const QUERY_PERIODS: usize = 30_000;
const TOTAL_PERIODS: usize = 150_000;

pub(super) struct SqliteProbe<'a> {
    connection: &'a mut Connection,
    periods: Arc<AtomicUsize>,
}

impl<'a> SqliteProbe<'a> {
    pub fn new(connection: &'a mut Connection) -> Self {
        Self { connection, periods: Arc::default() }
    }
}

impl Probe for SqliteProbe<'_> {
    fn table(&self, schema: Option<&str>, name: &str) -> String {
        quoted(&schema::full_name(schema, name))
    }

    fn views(&mut self) -> HashMap<String, String> {
        let sql = "SELECT name, sql FROM sqlite_schema WHERE type = 'view'";
        let Ok(mut statement) = self.connection.prepare(sql) else { return HashMap::new() };
        let rows = statement.query_map([], |row| Ok((row.get(0)?, row.get(1)?)));
        rows.into_iter().flatten().flatten().collect()
    }

    fn counts(&mut self, sql: &str) -> Option<(i64, i64)> {
        let periods = Arc::clone(&self.periods);
        let end = (periods.load(Ordering::Relaxed) + QUERY_PERIODS).min(TOTAL_PERIODS);
        let must_stop = move || periods.fetch_add(1, Ordering::Relaxed) >= end;
        self.connection.progress_handler(PERIOD, Some(must_stop)).ok()?;
        let counts = self.connection.query_row(sql, [], |row| Ok((row.get(0)?, row.get(1)?)));
        self.connection.progress_handler(0, None::<fn() -> bool>).ok()?;
        counts.ok()
    }
}
