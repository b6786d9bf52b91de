//! The servers' functions and operators, for the statements and views of a script.
//!
//! SQLite's values have no static types, so each function tells a date from a number by its value.

mod arithmetic;
mod calendar;
mod text;

use std::sync::{Arc, Mutex, PoisonError};

use namebound_english::is_in;
use rusqlite::functions::{Context, FunctionFlags};
use rusqlite::types::Value;
use rusqlite::{Connection, Error};

use super::control::session::Session;
use super::value::collation::{Collation, Strength};
use super::value::{ConversionError, DataType, excerpt, size_of_type, text_of};
use crate::lexer::Flavor;
use arithmetic::Total;

/// SQLite's name for all of them. Its first argument says which is meant.
pub(super) const CALL: &str = "namebound_call";
/// The same for those that read or change a sequence.
pub(super) const DRAW: &str = "namebound_draw";
/// `SUM` and `AVG`, for intervals as well as numbers.
pub(super) const SUM: &str = "namebound_sum";
pub(super) const AVERAGE: &str = "namebound_avg";

/// The value, or why there is none.
type Computed<T = Value> = Result<T, String>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Returns {
    Text,
    /// A date, a time or an interval, or else a number.
    Time,
    Integer,
    /// A number from a sequence.
    Serial,
    Any,
}

const NAMES: [(Returns, &str); 5] = [
    (
        Returns::Text,
        "upper lower initcap concat concat_ws left right substr lpad chr unistr to_char uuid \
         pg_get_serial_sequence",
    ),
    (
        Returns::Time,
        "plus minus times ratio quotient interval to_date to_timestamp str_to_date date_trunc \
         trunc dateadd add_months last_day from_unixtime",
    ),
    (
        Returns::Integer,
        "length char_length octet_length len year quarter month day hour minute datediff \
         timestampdiff to_days",
    ),
    (Returns::Serial, "nextval currval setval lastval"),
    (Returns::Any, "like mod round floor ceil power sqrt greatest least date_part hextoraw unhex"),
];

/// What a function gives, if there is one of this name.
pub(super) fn returns(name: &str) -> Option<Returns> {
    NAMES.iter().find(|(_, names)| is_in(names, name)).map(|found| found.0)
}

/// SQL for a text in the form in which a pattern meets it under the collation.
pub(super) fn folded(sql: &str, collation: Collation) -> String {
    match collation.strength {
        Strength::Letters => format!("{CALL}('letters', {sql}, {})", collation.alphabet as u8),
        Strength::Accents => format!("{CALL}('lower', {sql})"),
        Strength::Case | Strength::Bytes => sql.into(),
    }
}

pub(super) fn register(
    connection: &Connection,
    session: &Arc<Mutex<Session>>,
) -> rusqlite::Result<()> {
    let flags = FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_INNOCUOUS;
    let constant = flags | FunctionFlags::SQLITE_DETERMINISTIC;
    for (name, flags) in [(CALL, constant), (DRAW, flags)] {
        let session = Arc::clone(session);
        connection.create_scalar_function(name, -1, flags, move |context: &mut Context| {
            let values = (0..context.len()).map(|at| context.get(at));
            let values: Vec<Value> = values.collect::<Result<_, _>>()?;
            let Some((name, arguments)) = values.split_first() else { return Ok(Value::Null) };
            let mut session = session.lock().unwrap_or_else(PoisonError::into_inner);
            call(&text_of(name), arguments, &mut session).map_err(failure)
        })?;
    }
    connection.create_aggregate_function(SUM, 1, constant, Total { averages: false })?;
    connection.create_aggregate_function(AVERAGE, 1, constant, Total { averages: true })
}

fn failure(reason: String) -> Error {
    Error::UserFunctionError(reason.into())
}

pub(super) fn call(name: &str, arguments: &[Value], session: &mut Session) -> Computed {
    let flavor = session.flavor;
    let skips_nulls = match name {
        "concat" | "greatest" | "least" if flavor == Flavor::MySql => false,
        "greatest" | "least" => flavor != Flavor::Oracle,
        _ => matches!(name, "concat" | "concat_ws" | "array"),
    };
    if !skips_nulls && arguments.contains(&Value::Null) {
        return Ok(Value::Null);
    }
    if let ("cast", [value, Value::Text(kind)]) = (name, arguments) {
        return cast(value.clone(), kind, session);
    }
    let value = (session.sequences.call(name, arguments))
        .or_else(|| text::call(name, arguments, flavor))
        .or_else(|| arithmetic::call(name, arguments, flavor))
        .or_else(|| calendar::call(name, arguments, session));
    value.ok_or_else(|| cannot(name, arguments))
}

fn cast(value: Value, name: &str, session: &Session) -> Computed {
    let kind = DataType::of(name, session.flavor);
    // SQL Server writes a date as `Jan  4 2023`.
    if kind.is_text()
        && session.flavor == Flavor::SqlServer
        && super::value::time::starts_with_date(&text_of(&value))
    {
        return Err(cannot("cast", &[value]));
    }
    let size = size_of_type(name);
    Ok(match (kind, kind.convert(value, session).map_err(ConversionError::reason)?, size) {
        (DataType::Text | DataType::Char, Value::Text(text), Some(size)) => {
            text.chars().take(size).collect::<String>().into()
        }
        (_, value, _) => value,
    })
}

fn cannot(name: &str, arguments: &[Value]) -> String {
    let arguments: Vec<String> = arguments.iter().map(|it| excerpt(&text_of(it))).collect();
    format!("{name}({}) cannot be computed as the server does", arguments.join(", "))
}

fn number(value: &Value) -> Option<f64> {
    match value {
        Value::Integer(number) => Some(*number as f64),
        Value::Real(number) => Some(*number),
        Value::Text(text) => text.trim().parse().ok(),
        Value::Null | Value::Blob(_) => None,
    }
}

pub(super) fn integer(value: &Value) -> Option<i64> {
    match value {
        Value::Integer(number) => Some(*number),
        _ => number(value).filter(|it| it.fract() == 0.0).map(|whole| whole as i64),
    }
}
