//! Proves, without the database, that a query is one SELECT over names that exist.

mod expression;
mod scope;
mod select;
mod sqlite;
mod value;

use std::{panic, thread};

use namebound_entity::{Error, ErrorKind, Result};

pub(super) use self::expression::functions;
pub(super) use self::sqlite::EmptyCopy;
use super::{Dialect, Tables};

const NOT_ONE_QUERY: &str = "the code is not exactly one SELECT statement";
/// The parser bounds its depth, but unoptimised it can need more stack than a thread usually has.
const STACK_BYTES: usize = 32 << 20;

/// SQLite compiles its own queries, on the `copy`. Those of the others are parsed and resolved here.
pub fn query(tables: &Tables, copy: &EmptyCopy, code: &str) -> Result<()> {
    if tables.dialect == Dialect::Sqlite {
        return copy.check(tables, code);
    }
    let check = || {
        let query = expression::parse(tables.dialect, code)?;
        scope::Resolver { tables, scopes: Vec::new(), common_tables: Vec::new() }
            .query(&query)
            .map(drop)
    };
    thread::scope(|scope| {
        match thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, check) {
            Ok(running) => running.join().unwrap_or_else(|panic| panic::resume_unwind(panic)),
            // Some targets have no threads.
            Err(_) => check(),
        }
    })
}

fn invalid(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Invalid, message)
}

/// A construct in which a name could hide from the check.
fn unknown_form(what: &str) -> Error {
    Error::new(ErrorKind::Unsupported, format!("the check does not know this form of {what}"))
}
