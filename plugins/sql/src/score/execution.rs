//! Scores a predicted query by running it, as Spider's execution accuracy does.

use std::borrow::Cow;

use regex::regex;

use crate::database::Database;
use crate::lexer::{self, Flavor};
use crate::query::Value;
use crate::sqlite::Sqlite;

/// The steps of SQLite's virtual machine after which a query counts as failed.
const STEPS: u32 = 100_000_000;
/// The placings of a column that are tried before two results count as different.
const PLACINGS: usize = 10_000;

/// Whether `sql` is one query whose every name exists. Text in double quotes must be a name.
pub fn compiles(database: &Database, sql: &str) -> bool {
    database.sqlite().is_some_and(|sqlite| sqlite.accepts(sql))
}

/// Whether two queries give the same result. If either fails, they do not.
///
/// The order of columns is ignored, and that of rows counts only if `gold` has `ORDER BY`.
/// `1` equals `1.0`. Unless `keep_distinct` is set, `DISTINCT` is removed from both. Double quotes
/// may hold text here, as in Spider's queries, so test names with [`compiles`].
pub fn same_result(database: &Database, gold: &str, predicted: &str, keep_distinct: bool) -> bool {
    let clock = regex!(r"(?i)\bjulianday\(\s*'now'\s*\)");
    let Some(database) = database.sqlite() else { return false };
    // It counts milliseconds, so no two runs would agree on it.
    let now = clock.is_match(gold).then(|| julian_day(database)).flatten();
    let run = |sql: &str, rows| {
        let sql = if keep_distinct { sql.into() } else { without_distinct(sql) };
        let sql =
            now.map_or(Cow::Borrowed(&*sql), |day| clock.replace_all(&sql, format!("{day:?}")));
        database.query_within_steps(&sql, STEPS, rows)
    };
    let Some(wanted) = run(gold, usize::MAX) else { return false };
    let Some(got) = run(predicted, wanted.rows.len()) else { return false };
    if got.truncated || got.rows.len() != wanted.rows.len() {
        return false;
    }
    let mut comparison = Comparison {
        wanted: &wanted.rows,
        got: &got.rows,
        is_ordered: regex!(r"(?i)\border\s+by\b").is_match(gold),
        placings_left: PLACINGS,
    };
    wanted.rows.is_empty()
        || (wanted.columns.len() == got.columns.len() && comparison.completes(&mut Vec::new()))
}

fn julian_day(database: &Sqlite) -> Option<f64> {
    match database.query_within_steps("SELECT julianday('now')", STEPS, 1)?.rows.first()?[..] {
        [Value::Real(day)] => Some(day),
        _ => None,
    }
}

/// Leaves the word alone in `IS DISTINCT FROM`.
fn without_distinct(sql: &str) -> String {
    let mut tokens = Vec::from_iter(lexer::tokens(sql, Flavor::Sqlite));
    for at in 0..tokens.len() {
        if tokens[at].is("distinct") && !tokens.get(at + 1).is_some_and(|next| next.is("from")) {
            tokens[at].text = " ".into();
        }
    }
    lexer::joined(&tokens)
}

/// A search for an order of `got`'s columns that makes it `wanted`. Both have one shape, and rows.
struct Comparison<'a> {
    wanted: &'a [Vec<Value>],
    got: &'a [Vec<Value>],
    is_ordered: bool,
    placings_left: usize,
}

impl<'a> Comparison<'a> {
    /// Whether `order`, whose columns agree with the first of `wanted`, extends to all of them.
    fn completes(&mut self, order: &mut Vec<usize>) -> bool {
        let width = self.wanted[0].len();
        if order.len() == width {
            return true;
        }
        let wanted = self.project(self.wanted, &Vec::from_iter(0..=order.len()));
        for column in 0..width {
            if order.contains(&column) || self.placings_left == 0 {
                continue;
            }
            self.placings_left -= 1;
            order.push(column);
            if self.project(self.got, order) == wanted && self.completes(order) {
                return true;
            }
            order.pop();
        }
        false
    }

    fn project(&self, rows: &'a [Vec<Value>], columns: &[usize]) -> Vec<Vec<Cell<'a>>> {
        let cells = |row: &'a Vec<Value>| columns.iter().map(|&at| Cell::of(&row[at])).collect();
        let mut projected: Vec<Vec<Cell>> = rows.iter().map(cells).collect();
        if !self.is_ordered {
            projected.sort_unstable();
        }
        projected
    }
}

/// A value that can be sorted, and in which equal numbers are equal.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Cell<'a> {
    Null,
    Whole(i128),
    OtherNumber(u64),
    Text(&'a str),
    Blob(&'a [u8]),
}

impl<'a> Cell<'a> {
    fn of(value: &'a Value) -> Self {
        match *value {
            Value::Null => Self::Null,
            Value::Integer(number) => Self::Whole(number.into()),
            Value::Real(number) => Self::of_real(number),
            Value::Decimal(ref digits) => digits.parse().map_or(Self::Text(digits), Self::of_real),
            Value::Text(ref text) => Self::Text(text),
            Value::Blob(ref bytes) => Self::Blob(bytes),
        }
    }

    fn of_real(number: f64) -> Self {
        let whole = number as i128;
        if whole as f64 == number {
            Self::Whole(whole)
        } else {
            Self::OtherNumber(number.to_bits())
        }
    }
}
