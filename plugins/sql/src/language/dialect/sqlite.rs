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
    let part = |format| format!("CAST(strftime('{format}', {date}) AS INTEGER)");
    match function {
        Kw::Real => format!("CAST({first} AS REAL)"),
        Kw::Integer => format!("CAST({first} AS INTEGER)"),
        Kw::Today => "date('now')".to_owned(),
        Kw::Now => "datetime('now')".to_owned(),
        Kw::Year => part("%Y"),
        Kw::Quarter => format!("((strftime('%m', {date}) + 2) / 3)"),
        Kw::Month => part("%m"),
        Kw::Week => part("%W"),
        Kw::Day => part("%d"),
        Kw::Weekday => part("%w"),
        Kw::Hour => part("%H"),
        Kw::YearMonth => format!("strftime('%Y-%m', {date})"),
        Kw::Date => format!("date({date})"),
        Kw::StartOfMonth => format!("date({date}, 'start of month')"),
        Kw::StartOfYear => format!("date({date}, 'start of year')"),
        Kw::DaysBetween => format!("julianday({date}) - julianday({})", moment(1)),
        Kw::HoursAgo => format!("datetime('now', '-{first} hours')"),
        Kw::DaysAgo => format!("date('now', '-{first} days')"),
        Kw::WeeksAgo => format!("date('now', '-{} days')", first.parse().unwrap_or(0_u64) * 7),
        Kw::MonthsAgo => format!("date('now', '-{first} months')"),
        Kw::YearsAgo => format!("date('now', '-{first} years')"),
        Kw::DaysLater => later(date, &arguments[1].text, "days"),
        Kw::MonthsLater => later(date, &arguments[1].text, "months"),
        Kw::YearsLater => later(date, &arguments[1].text, "years"),
        _ => plain_call(function, arguments),
    }
}

/// The first day of the month that was `count` months ago.
pub fn start_of_earlier_month(count: &str) -> String {
    format!("date('now', 'start of month', '-{count} months')")
}

fn later(date: &str, amount: &str, unit: &str) -> String {
    match amount.parse::<i64>() {
        Ok(amount) => format!("date({date}, '{amount:+} {unit}')"),
        Err(_) => format!("date({date}, ({amount}) || ' {unit}')"),
    }
}
