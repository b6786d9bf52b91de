//! How SQLite spells calls.

use super::{Term, plain_call};
use crate::language::keyword::Kw;

pub(super) fn call(function: Kw, arguments: &[Term]) -> String {
    let first = arguments.first().map_or("", |term| term.text.as_str());
    // Date functions take `'now'` as it is.
    let moment = |at: usize| match arguments.get(at).map_or("", |term| term.text.as_str()) {
        "date('now')" if function != Kw::DaysBetween && function != Kw::Hour => "'now'",
        "datetime('now')" => "'now'",
        other => other,
    };
    let date = moment(0);
    if let Some(part) = part_as_text(function, date) {
        return format!("CAST({part} AS INTEGER)");
    }
    match function {
        Kw::Real => format!("CAST({first} AS REAL)"),
        Kw::Integer => format!("CAST({first} AS INTEGER)"),
        Kw::Today => "date('now')".to_owned(),
        Kw::Now => "datetime('now')".to_owned(),
        Kw::Quarter => format!("((strftime('%m', {date}) + 2) / 3)"),
        Kw::YearMonth => format!("strftime('%Y-%m', {date})"),
        Kw::YearWeek => format!("strftime('%Y-%W', {date})"),
        Kw::Age => format!("((strftime('%Y%m%d', 'now') - strftime('%Y%m%d', {date})) / 10000)"),
        Kw::YearsSince => format!("((julianday('now') - julianday({date})) / 365.25)"),
        Kw::StartOfWeek => format!("date({date}, 'weekday 0', '-6 days')"),
        Kw::Date => format!("date({date})"),
        Kw::StartOfMonth => format!("date({date}, 'start of month')"),
        Kw::StartOfYear => format!("date({date}, 'start of year')"),
        Kw::DaysBetween => format!("julianday({date}) - julianday({})", moment(1)),
        Kw::HoursAgo => format!("datetime('now', '-{first} hours')"),
        Kw::DaysAgo => format!("date('now', '-{first} days')"),
        Kw::WeeksAgo => format!("date('now', '-{} days')", first.parse().unwrap_or(0_u64) * 7),
        Kw::MonthsAgo => format!("date('now', '-{first} months')"),
        Kw::YearsAgo => format!("date('now', '-{first} years')"),
        Kw::HoursAhead => format!("datetime('now', '+{first} hours')"),
        Kw::DaysAhead => format!("date('now', '+{first} days')"),
        Kw::WeeksAhead => format!("date('now', '+{} days')", first.parse().unwrap_or(0_u64) * 7),
        Kw::MonthsAhead => format!("date('now', '+{first} months')"),
        Kw::YearsAhead => format!("date('now', '+{first} years')"),
        Kw::DaysLater => later(date, &arguments[1].text, "days"),
        Kw::MonthsLater => later(date, &arguments[1].text, "months"),
        Kw::YearsLater => later(date, &arguments[1].text, "years"),
        _ => plain_call(function, arguments),
    }
}

/// The digits of a part of a date, if `strftime` has that part.
pub fn part_as_text(part: Kw, date: &str) -> Option<String> {
    let format = match part {
        Kw::Year => "%Y",
        Kw::Month => "%m",
        Kw::Week => "%W",
        Kw::Day => "%d",
        Kw::Weekday => "%w",
        Kw::Hour => "%H",
        _ => return None,
    };
    Some(format!("strftime('{format}', {date})"))
}

/// The first day of the month that is `count` months from this one, in the direction of `sign`.
pub fn start_of_other_month(sign: char, count: &str) -> String {
    format!("date('now', 'start of month', '{sign}{count} months')")
}

fn later(date: &str, amount: &str, unit: &str) -> String {
    match amount.parse::<i64>() {
        Ok(amount) => format!("date({date}, '{amount:+} {unit}')"),
        Err(_) => format!("date({date}, ({amount}) || ' {unit}')"),
    }
}
