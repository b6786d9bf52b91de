//! Scores a predicted query by running it, as Spider's execution accuracy does.

use std::borrow::Cow;

use regex::{NoExpand, regex};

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
    let prepared = |sql: &str| if keep_distinct { sql.into() } else { without_distinct(sql) };
    let Some([wanted, got]) = results(database, &prepared(gold), &prepared(predicted)) else {
        return false;
    };
    let is_ordered = regex!(r"(?i)\border\s+by\b").is_match(gold);
    wanted.first().is_none_or(|row| row.len() == got[0].len() && holds(&got, &wanted, is_ordered))
}

/// Whether some columns of the predicted query's result are the rows of `gold`, in any order.
///
/// Numbers are compared to two decimal places, and a text of digits equals its number.
pub fn holds_result(database: &Database, gold: &str, predicted: &str) -> bool {
    let Some(mut results) = results(database, gold, predicted) else { return false };
    for value in results.iter_mut().flatten().flatten() {
        let number = match value {
            Value::Real(number) => Some(*number),
            Value::Text(text) if text.bytes().all(|it| it.is_ascii_digit()) => text.parse().ok(),
            _ => None,
        };
        // Printing rounds the exact value, which multiplying by a hundred would not.
        if let Some(rounded) = number.and_then(|number| format!("{number:.2}").parse().ok()) {
            *value = Value::Real(rounded);
        }
    }
    let [wanted, got] = results;
    wanted.is_empty() || holds(&got, &wanted, false)
}

/// The query with its clock stopped at half past midnight of a day such as `2024-01-31`.
pub fn on_day(sql: &str, day: &str) -> String {
    let sql =
        regex!(r"(?i)\b(unixepoch|julianday|date|datetime)\(\)").replace_all(sql, "$1('now')");
    let instant = format!("'{day} 00:30:00'");
    let sql = regex!(r"(?i)'now'|\bcurrent_timestamp\b").replace_all(&sql, NoExpand(&instant));
    regex!(r"(?i)\bcurrent_date\b").replace_all(&sql, NoExpand(&format!("'{day}'"))).into_owned()
}

/// Whether a reference says that the database lacks something, as `SELECT missing('email')` does.
pub fn is_refusal(gold: &str) -> bool {
    let tokens = Vec::from_iter(lexer::tokens(gold, Flavor::Sqlite));
    tokens.windows(2).any(|pair| pair[0].is("missing") && pair[1].text == "(")
}

/// The rows of both queries, if both run and give equally many.
fn results(database: &Database, gold: &str, predicted: &str) -> Option<[Vec<Vec<Value>>; 2]> {
    let clock = regex!(r"(?i)\bjulianday\(\s*'now'\s*\)");
    let database = database.sqlite()?;
    // It counts milliseconds, so no two runs would agree on it.
    let now = clock.is_match(gold).then(|| julian_day(database)).flatten();
    let run = |sql: &str, rows| {
        let sql = now.map_or(Cow::Borrowed(sql), |day| clock.replace_all(sql, format!("{day:?}")));
        database.query_within_steps(&sql, STEPS, rows)
    };
    let wanted = run(gold, usize::MAX)?;
    let got = run(predicted, wanted.rows.len())?;
    (!got.truncated && got.rows.len() == wanted.rows.len()).then_some([wanted.rows, got.rows])
}

fn holds(got: &[Vec<Value>], wanted: &[Vec<Value>], is_ordered: bool) -> bool {
    Comparison { wanted, got, is_ordered, placings_left: PLACINGS }.completes(&mut Vec::new())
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

/// A search for columns of `got` that make it `wanted`. Both have equally many rows, and some.
struct Comparison<'a> {
    wanted: &'a [Vec<Value>],
    got: &'a [Vec<Value>],
    is_ordered: bool,
    placings_left: usize,
}

impl<'a> Comparison<'a> {
    /// Whether `order`, whose columns agree with the first of `wanted`, extends to all of them.
    fn completes(&mut self, order: &mut Vec<usize>) -> bool {
        if order.len() == self.wanted[0].len() {
            return true;
        }
        let wanted = self.project(self.wanted, &Vec::from_iter(0..=order.len()));
        for column in 0..self.got[0].len() {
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
