//! Counts values and reads the definitions of views, so that undeclared keys can be inferred.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use super::failure::Failure;
use super::session::Session;
use crate::lexer::quoted;
use crate::query::Value;
use crate::source::Probe;

const QUERY_TIME: Duration = Duration::from_secs(2);
/// The time after which no further query is started.
const TOTAL_TIME: Duration = Duration::from_secs(10);

const VIEWS: &str = "
    SELECT CASE WHEN n.nspname = current_schema() AND pg_table_is_visible(c.oid) THEN c.relname::text
        ELSE n.nspname || '.' || c.relname END, pg_get_viewdef(c.oid)
    FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
    WHERE c.relkind IN ('v', 'm') AND n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'";

pub(super) struct ServerProbe<'a> {
    /// Nothing, once the session has failed.
    session: Option<&'a Session>,
    start: Instant,
}

impl<'a> ServerProbe<'a> {
    pub fn new(session: &'a Session) -> Self {
        Self { session: Some(session), start: Instant::now() }
    }

    /// The rows of a query, as far as they come in time.
    fn rows(&mut self, sql: &str) -> Vec<Vec<Value>> {
        let mut rows = Vec::new();
        if let Some(session) = self.session.filter(|_| self.start.elapsed() < TOTAL_TIME) {
            match session.read(sql, QUERY_TIME, |row| rows.push(row)) {
                Ok(()) | Err(Failure::Statement(..)) => {}
                Err(_) => self.session = None,
            }
        }
        rows
    }
}

impl Probe for ServerProbe<'_> {
    fn table(&self, schema: Option<&str>, name: &str) -> String {
        schema.map(|schema| quoted(schema) + ".").unwrap_or_default() + &quoted(name)
    }

    fn views(&mut self) -> HashMap<String, String> {
        let view = |row: Vec<Value>| match <[_; 2]>::try_from(row) {
            Ok([Value::Text(name), Value::Text(query)]) => Some((name, query)),
            _ => None,
        };
        self.rows(VIEWS).into_iter().filter_map(view).collect()
    }

    fn counts(&mut self, sql: &str) -> Option<(i64, i64)> {
        match self.rows(sql).first()?[..] {
            [Value::Integer(one), Value::Integer(other)] => Some((one, other)),
            _ => None,
        }
    }
}
