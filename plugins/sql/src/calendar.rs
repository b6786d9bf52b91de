//! The names of months and days, for dates in requests and in cells alike.

use jiff::civil::Date;

pub(crate) const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const WEEKDAYS: [&str; 7] =
    ["sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday"];

/// The number of a month's name or its abbreviation, from 1.
pub(crate) fn month(word: &str) -> Option<usize> {
    abbreviated(&MONTHS, word).map(|index| index + 1)
}

/// The number of a day's name, from 0 for Sunday.
pub(crate) fn weekday(word: &str) -> Option<usize> {
    abbreviated(&WEEKDAYS, word.strip_suffix('s').unwrap_or(word))
}

fn abbreviated(names: &[&str], word: &str) -> Option<usize> {
    let starts = |name: &&str| name.get(..word.len()).is_some_and(|s| s.eq_ignore_ascii_case(word));
    names.iter().position(starts).filter(|_| word.len() >= 3)
}

/// The day, if there is such a day.
pub(crate) fn day(year: usize, month: usize, day: usize) -> Option<Date> {
    Date::new(year.try_into().ok()?, month.try_into().ok()?, day.try_into().ok()?).ok()
}
