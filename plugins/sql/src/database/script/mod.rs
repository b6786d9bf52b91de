//! Runs a SQL script, statement by statement, in a database that exists only in memory.

mod foreign;
mod split;

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::time::Duration;

use namebound_entity::{Error, ErrorKind, Result};
use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode};

use super::guard::{self, Budget};
use super::{AddedKey, Loaded, failure};
use foreign::Step;
use split::{Statement, Statements};

const LARGEST_BYTES: u64 = 256 << 20;
const TIME: Duration = Duration::from_secs(20);
/// The bad statements that get a warning of their own.
const LISTED_FAULTS: usize = 20;

/// Statements that change no name and no value. Without transactions, no fault can undo others.
const PASSED_OVER: &[&str] = &[
    "analyze",
    "begin",
    "comment on",
    "commit",
    "create database",
    "create extension",
    "create schema",
    "create sequence",
    "alter sequence",
    "create table sqlite_sequence",
    "create table sqlite_stat1",
    "create table sqlite_stat4",
    "drop database",
    "end",
    "explain",
    "grant",
    "lock",
    "pragma",
    "release",
    "revoke",
    "savepoint",
    "select",
    "set",
    "start transaction",
    "unlock",
    "use",
];

pub(super) fn load(path: &Path) -> Result<Loaded> {
    let bytes = read(path)?;
    let location = path.to_string_lossy();
    if bytes.starts_with(b"SQLite format 3\0") {
        return Err(failure::damaged(&location, "its header is cut short or wrong"));
    }
    let (script, _, has_bad_bytes) = encoding_rs::UTF_8.decode(&bytes);
    let mut loaded = run(&location, &script, TIME)?;
    if has_bad_bytes {
        let warning = "some of the script is not UTF-8, so names or values lost characters; \
                       save it as UTF-8";
        loaded.warnings.insert(0, warning.into());
    }
    Ok(loaded)
}

fn read(path: &Path) -> Result<Vec<u8>> {
    let unreadable = |error| failure::of_io(path, &error);
    let file = File::open(path).map_err(unreadable)?;
    let stated_size = file.metadata().map_err(unreadable)?.len();
    let mut bytes = Vec::new();
    if stated_size <= LARGEST_BYTES {
        // A pipe states no size.
        file.take(LARGEST_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    }
    if stated_size.max(bytes.len() as u64) > LARGEST_BYTES {
        let limit =
            format!("is not a SQLite file, and a script may have {} MiB", LARGEST_BYTES >> 20);
        return Err(too_much(&path.to_string_lossy(), &limit));
    }
    Ok(bytes)
}

fn too_much(location: &str, limit: &str) -> Error {
    let fix = "load it with sqlite3 and open that database, or keep only its CREATE statements";
    Error::new(ErrorKind::Limit, format!("{location} {limit}; {fix}"))
}

fn run(location: &str, script: &str, time: Duration) -> Result<Loaded> {
    let failed = |error| failure::of_sqlite(location, &error);
    let mut connection = Connection::open_in_memory().map_err(failed)?;
    // Scripts fill their tables in any order.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_FKEY, false).map_err(failed)?;
    let budget = Budget::new(time);
    let work = |connection: &Connection| Progress::run(connection, script, budget);
    let progress =
        guard::confined(&mut connection, guard::stay_inside, move || budget.is_spent(), work)
            .map_err(failed)?;
    if let Some(line) = progress.stopped_at {
        let (seconds, memory) = (time.as_secs(), guard::MEMORY_BYTES >> 20);
        let limit = format!("passed its limit of {seconds} seconds or {memory} MiB at line {line}");
        return Err(too_much(location, &limit));
    }
    let count = "SELECT count(*) FROM sqlite_schema";
    if connection.query_row(count, [], |row| row.get::<_, i64>(0)).map_err(failed)? == 0 {
        return Err(no_tables(location, script, &progress));
    }
    let Progress { added_keys, mut warnings, faults, .. } = progress;
    if faults > LISTED_FAULTS {
        warnings.push(format!("{} more statements were left out", faults - LISTED_FAULTS));
    }
    Ok(Loaded { connection, added_keys, warnings })
}

fn no_tables(location: &str, script: &str, progress: &Progress) -> Error {
    let general = "name a SQLite file, or a script with CREATE TABLE statements";
    let message = match &progress.first_failed_table {
        Some(fault) => format!("{location} creates no table ({fault}); correct that statement"),
        None if location.ends_with(".json") => {
            format!("{location} names no database; write {location}#DB_ID for a benchmark's schema")
        }
        None if script.trim().is_empty() => format!("{location} is empty; {general}"),
        None => format!("{location} is not a SQLite database and creates no table; {general}"),
    };
    Error::new(ErrorKind::Invalid, message)
}

/// What running a script has given, apart from the database.
#[derive(Default)]
struct Progress {
    added_keys: Vec<AddedKey>,
    warnings: Vec<String>,
    faults: usize,
    first_failed_table: Option<String>,
    /// The line on which the budget ran out.
    stopped_at: Option<usize>,
}

impl Progress {
    fn run(connection: &Connection, script: &str, budget: Budget) -> Self {
        let mut progress = Self::default();
        let mut statements = Statements::new(script);
        while let Some(statement) = statements.next() {
            let error = progress.apply(connection, statement).err();
            let code = error.as_ref().and_then(rusqlite::Error::sqlite_error_code);
            if code == Some(ErrorCode::OperationInterrupted) || budget.is_spent() {
                progress.stopped_at = Some(statement.line);
                break;
            }
            if let Some(error) = error {
                if is_syntax_error(&error) {
                    statements.resume_inside(statement);
                }
                progress.report(statement, &error);
            }
        }
        progress
    }

    fn apply(&mut self, connection: &Connection, statement: Statement) -> rusqlite::Result<()> {
        let is_plain_vacuum = statement.text.eq_ignore_ascii_case("vacuum");
        if is_plain_vacuum || PASSED_OVER.iter().any(|phrase| statement.starts_with(phrase)) {
            return Ok(());
        }
        let sql = statement.text;
        let is_table = statement.starts_with("create table");
        let is_ddl = ["create", "alter", "drop"].iter().any(|verb| statement.starts_with(verb));
        let rewritten = (is_table && foreign::may_count_rows(sql)).then(|| foreign::rewrite(sql));
        let steps = match rewritten.flatten() {
            Some(steps) => steps,
            None => match connection.execute_batch(sql) {
                Err(error) if is_ddl => foreign::rewrite(sql).ok_or(error)?,
                outcome => return outcome,
            },
        };
        for step in steps {
            match step {
                Step::Execute(sql) => connection.execute_batch(&sql)?,
                Step::AddKey(key) => self.added_keys.push(key),
            }
        }
        Ok(())
    }

    fn report(&mut self, statement: Statement, error: &rusqlite::Error) {
        let reason = match error.sqlite_error_code() {
            Some(ErrorCode::AuthorizationForStatementDenied) => {
                "a script may not reach outside its own database".into()
            }
            _ => failure::reason(error),
        };
        let line = statement.line;
        if statement.starts_with("create table") {
            self.first_failed_table.get_or_insert_with(|| format!("line {line}: {reason}"));
        }
        self.faults += 1;
        if self.faults <= LISTED_FAULTS {
            self.warnings.push(format!("the statement on line {line} was left out: {reason}"));
        }
    }
}

fn is_syntax_error(error: &rusqlite::Error) -> bool {
    let reason = failure::reason(error);
    ["near ", "unrecognized token", "incomplete input"].iter().any(|it| reason.starts_with(it))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_endless_statement_is_stopped_and_named() {
        let script = "\nCREATE TABLE t AS \
            WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT max(i) FROM n;";
        let error = run("loop.sql", script, Duration::from_millis(20)).err().unwrap();
        assert_eq!(error.kind, ErrorKind::Limit);
        assert!(error.message.starts_with("loop.sql") && error.message.contains("line 2"));
    }
}
