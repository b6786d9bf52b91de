//! How SQLite spells calls.

use super::{Term, plain_call};
use crate::language::Kw;

/// The present on the user's clock, as the arguments of a date function.
const LOCAL_NOW: &str = "'now', 'localtime'";
const FORMATS: [(Kw, &str); 10] = [
    (Kw::Year, "%Y"),
    (Kw::Month, "%m"),
    (Kw::Week, "%W"),
    (Kw::Day, "%d"),
    (Kw::Weekday, "%w"),
    (Kw::Hour, "%H"),
    (Kw::Minute, "%M"),
    (Kw::YearMonth, "%Y-%m"),
    (Kw::YearWeek, "%Y-%W"),
    (Kw::Date, "%Y-%m-%d"),
];

pub(super) fn call(function: Kw, arguments: &[Term]) -> String {
    let first = arguments.first().map_or("", |term| term.text.as_str());
    // Date functions take `'now'` as it is. Only a span of time does not depend on the zone.
    let is_span = matches!(function, Kw::DaysBetween | Kw::YearsSince)
        || function.seconds_in_unit().is_some();
    let moment = |at: usize| match arguments.get(at).map_or("", |term| term.text.as_str()) {
        "date('now', 'localtime')" if !is_span && !matches!(function, Kw::Hour | Kw::Minute) => {
            LOCAL_NOW
        }
        "datetime('now')" if is_span => "'now'",
        "datetime('now')" => LOCAL_NOW,
        other => other,
    };
    let days = |count: i64| format!("date({LOCAL_NOW}, '{count:+} days')");
    let date = moment(0);
    let apart =
        |format| format!("strftime('{format}', {date}) - strftime('{format}', {})", moment(1));
    if let Some(part) = part_as_text(function, date) {
        return format!("CAST({part} AS INTEGER)");
    }
    match function {
        Kw::Real => format!("CAST({first} AS REAL)"),
        Kw::Integer => format!("CAST({first} AS INTEGER)"),
        Kw::Today => format!("date({LOCAL_NOW})"),
        Kw::Now => "datetime('now')".to_owned(),
        Kw::Quarter => format!("((strftime('%m', {date}) + 2) / 3)"),
        Kw::YearQuarter => {
            format!("(strftime('%Y', {date}) || '-Q' || {})", call(Kw::Quarter, arguments))
        }
        Kw::YearMonth => format!("strftime('%Y-%m', {date})"),
        Kw::YearWeek => format!("strftime('%Y-%W', {date})"),
        Kw::Age => {
            format!("((strftime('%Y%m%d', {LOCAL_NOW}) - strftime('%Y%m%d', {date})) / 10000)")
        }
        Kw::YearsSince => format!("((julianday('now') - julianday({date})) / 365.25)"),
        Kw::StartOfWeek => format!("date({date}, 'weekday 0', '-6 days')"),
        Kw::Date => format!("date({date})"),
        Kw::StartOfMonth => format!("date({date}, 'start of month')"),
        Kw::StartOfQuarter => format!(
            "date({date}, 'start of month', '-' || ((strftime('%m', {date}) - 1) % 3) || ' months')"
        ),
        Kw::StartOfYear => format!("date({date}, 'start of year')"),
        Kw::DaysBetween => format!("julianday({date}) - julianday({})", moment(1)),
        Kw::SecondsBetween => apart("%s"),
        _ if let Some(size) = function.seconds_in_unit() => format!("({}) / {size}.0", apart("%s")),
        // The days fill the last two digits, which the division drops.
        Kw::MonthsBetween => format!("(({}) * 1200 + {}) / 100", apart("%Y"), apart("%m%d")),
        Kw::YearsBetween => format!("({}) / 10000", apart("%Y%m%d")),
        _ if let Some((sign, units)) = function.shift() => {
            let count = first.parse().unwrap_or(0_i64) * if sign == '-' { -1 } else { 1 };
            match &*units {
                _ if function.gives_a_time() => format!("datetime('now', '{sign}{first} {units}')"),
                "days" => days(count),
                "weeks" => days(7 * count),
                "months" => months_later(LOCAL_NOW, &count.to_string(), 1),
                "quarters" => months_later(LOCAL_NOW, &count.to_string(), 3),
                _ => months_later(LOCAL_NOW, &count.to_string(), 12),
            }
        }
        Kw::DaysLater => format!("date({date}, {})", shift(&arguments[1].text, 1, 0, "days")),
        Kw::MonthsLater => months_later(date, &arguments[1].text, 1),
        Kw::YearsLater => months_later(date, &arguments[1].text, 12),
        _ => plain_call(function, arguments),
    }
}

/// The digits of a part of a date, if `strftime` has that part.
pub fn part_as_text(part: Kw, date: &str) -> Option<String> {
    let (_, format) = FORMATS.iter().find(|(own, _)| *own == part && part.is_date_part())?;
    Some(format!("strftime('{format}', {date})"))
}

pub fn part_of_format(format: &str) -> Option<Kw> {
    FORMATS.iter().find(|(_, own)| *own == format).map(|&(part, _)| part)
}

/// The first day of the month that a shift such as `-2 months` leads to from this one.
pub fn start_of_other_month(shift: &str) -> String {
    format!("date({LOCAL_NOW}, 'start of month', '{shift}')")
}

/// `count` times `size` months later. SQLite lets a day that the month lacks run over into the
/// next, so the result is held to the month's last day.
fn months_later(date: &str, count: &str, size: i64) -> String {
    let same_day = shift(count, size, 0, "months");
    let next_month = shift(count, size, 1, "months");
    format!("MIN(date({date}, {same_day}), date({date}, 'start of month', {next_month}, '-1 day'))")
}

/// The modifier for `count * size + more` of a unit.
fn shift(count: &str, size: i64, more: i64, unit: &str) -> String {
    match count.parse::<i32>() {
        Ok(count) => format!("'{:+} {unit}'", i64::from(count) * size + more),
        Err(_) if (size, more) == (1, 0) => format!("({count}) || ' {unit}'"),
        Err(_) => format!("(({count}) * {size} + {more}) || ' {unit}'"),
    }
}
