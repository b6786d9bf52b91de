//! Reads dates as spreadsheets display them, and writes them as SQLite's functions need them.

use std::sync::LazyLock;

use namebound_entity::name_words;
use regex::{Captures, Regex};
use rusqlite::types::Value;

use crate::calendar::{MONTHS, days_in};

/// How `01/02/2024` is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Order {
    DayFirst,
    MonthFirst,
}

fn parts(cell: &str) -> Option<Captures<'_>> {
    static DATE: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"(?xi-u)^
            (?<one>\d{1,4}|[a-z]{3,9}) (?<mark>[-/.\x20])\x20?
            (?<two>\d{1,2}|[a-z]{3,9}) (?:[-/.,]\x20?|\x20) (?<three>\d{1,4})
            (?: (?:T|,?\x20) (?<hour>\d{1,2}) (?<minutes>:[0-5]\d) (?<seconds>:[0-5]\d(?:\.\d+)?)?
                \x20? (?<half>[ap]m)? (?:Z|UTC|(?<zone>[-+]\d\d):?(?<zone_minutes>\d\d)?)? )?$";
        Regex::new(pattern).expect("the pattern is a valid constant")
    });
    // Most cells are ruled out far more cheaply than by the pattern.
    let may_fit = (6..=40).contains(&cell.len())
        && cell.bytes().filter(u8::is_ascii_digit).count() >= 3
        && cell.bytes().filter(|byte| b"-/., ".contains(byte)).count() >= 2;
    may_fit.then(|| DATE.captures(cell)).flatten()
}

/// As `2024-02-01` or `2024-02-01 13:05:00`.
pub(super) fn read(cell: &str, order: Order) -> Option<String> {
    let parts = parts(cell)?;
    let (one, two, three) = (&parts["one"], &parts["two"], &parts["three"]);
    let is_word = |part: &str| part.starts_with(char::is_alphabetic);
    let (year, month, day) = match order {
        _ if is_word(one) => (three, one, two),
        _ if one.len() == 4 => (one, two, three),
        // Only countries that put the day first part a date with dots.
        _ if is_word(two) || &parts["mark"] == "." => (three, two, one),
        Order::DayFirst => (three, two, one),
        Order::MonthFirst => (three, one, two),
    };
    let named =
        || MONTHS.iter().position(|it| it.starts_with(&month.to_lowercase())).map(|at| at + 1);
    let month = month.parse().ok().or_else(named)?;
    let (year, day): (usize, usize) =
        (year.parse().ok().filter(|&it| it >= 1000)?, day.parse().ok()?);
    let time = time(&parts)?;
    (1..=days_in(year, month)).contains(&day).then(|| format!("{year}-{month:02}-{day:02}{time}"))
}

fn time(parts: &Captures) -> Option<String> {
    let part = |name| parts.name(name).map(|it| it.as_str());
    let Some(hour) = part("hour") else { return Some(String::new()) };
    let hour: u8 = hour.parse().ok().filter(|&hour| hour < 24)?;
    let hour =
        part("half").map_or(hour, |it| hour % 12 + 12 * u8::from(it.starts_with(['p', 'P'])));
    let zone = part("zone").map(|zone| format!("{zone}:{}", part("zone_minutes").unwrap_or("00")));
    let seconds = part("seconds").unwrap_or(":00");
    Some(format!(" {hour:02}{}{seconds}{}", &parts["minutes"], zone.unwrap_or_default()))
}

/// Whether a spreadsheet would show this number as a date from 1927 to 2099.
pub(super) fn is_serial(number: &Value) -> bool {
    let days = match *number {
        Value::Integer(days) => days as f64,
        Value::Real(days) => days,
        _ => return false,
    };
    (10_000.0..73_051.0).contains(&days)
}

/// Whether a column's name promises dates, as `Date of birth` and `shipped_at` do.
pub(super) fn is_name_of_dates(name: &str) -> bool {
    const FIRST: &str = "date datetime timestamp";
    const LAST: &str = "at birthdate birthday born created date datetime day deadline dob joined \
                        modified on timestamp updated";
    let words = name_words(name);
    let is_among = |word: Option<&String>, list: &str| {
        word.is_some_and(|word| list.split(' ').any(|it| it.eq_ignore_ascii_case(word)))
    };
    is_among(words.first(), FIRST) || is_among(words.last(), LAST)
}

/// Whether it looks like `01/02/24`.
pub(super) fn has_short_year(cell: &str) -> bool {
    parts(cell)
        .is_some_and(|it| it["three"].len() == 2 && it["one"].len() <= 2 && &it["mark"] != " ")
}
