//! Dates and times, in the forms that the servers read.

use std::sync::LazyLock;

use jiff::civil::{Date, DateTime, DateTimeRound, Time};
use jiff::tz::{Offset, TimeZone};
use jiff::{RoundMode, Unit};
use regex::{Captures, Regex};

use super::interval::Interval;
use crate::calendar;
use crate::lexer::Flavor;

/// The abbreviations that stand for one offset, in hours, on every server.
const ZONES: [(&str, i8); 9] = [
    ("z utc gmt wet", 0),
    ("cet", 1),
    ("cest eet", 2),
    ("jst", 9),
    ("edt", -4),
    ("est cdt", -5),
    ("cst mdt", -6),
    ("mst pdt", -7),
    ("pst", -8),
];

const CLOCK: &str = r"(?<hour>[0-9]{1,2})(?:[:.]?(?<minute>[0-9]{1,2})(?:[:.]?(?<second>[0-9]{1,2})(?:[.:](?<fraction>[0-9]+))?)?)? *(?<half>[AaPp][Mm])?";

/// How the fields of a date such as `01/02/03` are read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum DateOrder {
    #[default]
    Mdy,
    Dmy,
    Ymd,
}

/// A date as it was written, perhaps with a time of day and a zone.
#[derive(Clone, Debug)]
pub(crate) struct Moment {
    pub civil: DateTime,
    pub has_time: bool,
    pub zone: Option<TimeZone>,
}

impl Moment {
    pub fn read(text: &str, flavor: Flavor, order: DateOrder) -> Option<Self> {
        static FORM: LazyLock<Regex> = LazyLock::new(|| {
            let field = "([0-9]+|[A-Za-z]+)";
            let gap = "[[:punct:] ]+";
            let date = format!("{field}{gap}{field}{gap}{field}|([0-9]{{8}}|[0-9]{{6}})");
            let form = format!("^(?:{date})(?:[ T]+{CLOCK})? *(?<zone>[-+A-Za-z].*)?$");
            Regex::new(&form).expect("the pattern is a valid constant")
        });
        // Dumps write nearly all of their dates so.
        if starts_with_date(text)
            && matches!(text.as_bytes()[10..], [] | [_, _, _, b':', _, _, b':', _, _])
        {
            let has_time = text.len() > 10;
            if let Ok(civil) = text.parse() {
                return Some(Self { civil, has_time, zone: None });
            }
        }
        if matches!(text.len(), 12 | 14) && text.bytes().all(|byte| byte.is_ascii_digit()) {
            let (date, time) = text.split_at(text.len() - 6);
            return Self::read(&format!("{date} {time}"), flavor, order);
        }
        let is_clock = text.find(':').is_some_and(|at| at < 4);
        let parts = FORM.captures(text).filter(|_| !is_clock)?;
        let date = match parts.get(4).map(|it| it.as_str()) {
            Some(digits) => {
                let (year, rest) = digits.split_at(digits.len() - 4);
                date([year, &rest[..2], &rest[2..]], flavor, DateOrder::Ymd)?
            }
            None => date([&parts[1], &parts[2], &parts[3]], flavor, order)?,
        };
        let has_time = parts.name("hour").is_some();
        let time = if has_time { clock(&parts)? } else { Time::midnight() };
        let zone = match parts.name("zone") {
            Some(name) => Some(zone(name.as_str())?),
            None => None,
        };
        Some(Self { civil: date.to_datetime(time), has_time, zone })
    }

    /// `usual` is the zone of a moment that names none.
    pub fn in_utc(&self, usual: Option<&TimeZone>) -> Option<DateTime> {
        let zone = self.zone.as_ref().or(usual)?;
        // A `Timestamp` ends before 9999-12-31, which many tables hold for "no end".
        if let Ok(offset) = zone.to_fixed_offset() {
            return self.civil.checked_sub(offset.duration_since(Offset::UTC)).ok();
        }
        Some(Offset::UTC.to_datetime(zone.to_timestamp(self.civil).ok()?))
    }
}

fn date(fields: [&str; 3], flavor: Flavor, order: DateOrder) -> Option<Date> {
    let [first, second, third] = fields;
    let is_name = |field: &str| field.starts_with(char::is_alphabetic);
    let [year, month, day] = match order {
        _ if is_name(first) => [third, first, second],
        _ if first.len() > 2 || flavor == Flavor::MySql => fields,
        DateOrder::Ymd if third.len() <= 2 => fields,
        _ if is_name(second) => [third, second, first],
        DateOrder::Dmy => [third, second, first],
        _ => [third, first, second],
    };
    let number = year.parse().ok()?;
    let year = if year.len() <= 2 { full_year(number, flavor) } else { number };
    let month = if is_name(month) { calendar::month(month)? as i8 } else { month.parse().ok()? };
    Date::new(year, month, day.parse().ok()?).ok()
}

fn clock(parts: &Captures) -> Option<Time> {
    let number = |name| parts.name(name).map_or(Some(0), |it| it.as_str().parse::<i8>().ok());
    let hour = match parts.name("half") {
        Some(half) => hour_of_half(number("hour")?, half.as_str()),
        None => number("hour")?,
    };
    let fraction = parts.name("fraction").map_or(Some(0), |it| nanoseconds(it.as_str()))?;
    Time::new(hour, number("minute")?, number("second")?, fraction).ok()
}

/// `half` is AM or PM.
pub(super) fn hour_of_half(hour: i8, half: &str) -> i8 {
    if half.starts_with(['p', 'P']) { hour % 12 + 12 } else { hour % 12 }
}

/// What the digits after a second's point stand for.
pub(super) fn nanoseconds(digits: &str) -> Option<i32> {
    format!("{digits:0<9.9}").parse().ok()
}

/// The year that two digits stand for.
pub(super) fn full_year(short: i16, flavor: Flavor) -> i16 {
    let pivot = if matches!(flavor, Flavor::SqlServer | Flavor::Oracle) { 50 } else { 70 };
    short + if short < pivot { 2000 } else { 1900 }
}

/// A zone by its offset east of Greenwich, its abbreviation or its name.
pub(crate) fn zone(name: &str) -> Option<TimeZone> {
    if let Some(digits) = name.strip_prefix(['+', '-']) {
        let fields: Vec<&str> = match digits.split_at_checked(2) {
            Some((hours, minutes)) if digits.len() == 4 && !digits.contains(':') => {
                vec![hours, minutes]
            }
            _ => digits.split(':').collect(),
        };
        let mut seconds = 0;
        for (field, unit) in fields.into_iter().zip([3600, 60, 1]) {
            seconds += i32::from(field.parse::<u8>().ok()?) * unit;
        }
        let sign = if name.starts_with('-') { -1 } else { 1 };
        return Offset::from_seconds(sign * seconds).ok().map(TimeZone::fixed);
    }
    let is_it = |own: &str| own.eq_ignore_ascii_case(name);
    match ZONES.iter().find(|(names, _)| names.split(' ').any(is_it)) {
        Some(&(_, hours)) => Some(TimeZone::fixed(Offset::constant(hours))),
        None => TimeZone::get(name).ok(),
    }
}

/// A `TIME` as `HH:MM:SS`. MySQL's is a duration, which may pass a day.
pub(super) fn of_day(text: &str, flavor: Flavor) -> Option<String> {
    static FORM: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(&format!("^{CLOCK}$")).expect("the pattern is a valid constant")
    });
    if flavor == Flavor::MySql && text.len() < 6 && text.parse::<u32>().is_ok() {
        return of_day(&format!("{text:0>6}"), flavor);
    }
    let duration = || Some(Interval::read(text)?.in_hours()?.to_string());
    if flavor == Flavor::MySql && text.contains(':') && !starts_with_date(text) {
        return duration();
    }
    let time = match FORM.captures(text) {
        Some(parts) => clock(&parts),
        None => Moment::read(text, flavor, DateOrder::default()).map(|it| it.civil.time()),
    };
    time.map(|time| time.to_string()).or_else(duration)
}

/// SQL Server's bytes of a `date`, or else of a `datetime` or a `smalldatetime`, as its older tools
/// wrote them into scripts.
pub(super) fn unpacked(bytes: &[u8], is_date: bool) -> Option<DateTime> {
    let (year, days, milliseconds) = match *bytes {
        [a, b, c] | [a, b, c, 0] if is_date => (1, i32::from_le_bytes([a, b, c, 0]), 0),
        [a, b, c, d] if !is_date => {
            let minutes = i64::from(u16::from_be_bytes([c, d]));
            (1900, u16::from_be_bytes([a, b]).into(), minutes * 60_000)
        }
        [a, b, c, d, e, f, g, h] if !is_date => {
            // A second has 300 ticks.
            let ticks = i64::from(u32::from_be_bytes([e, f, g, h]));
            (1900, i32::from_be_bytes([a, b, c, d]), (ticks * 10 + 1) / 3)
        }
        _ => return None,
    };
    let since = Interval { months: 0, days: days.into(), microseconds: milliseconds * 1000 };
    since.after(Date::constant(year, 1, 1).into())
}

/// Whether it is what a server holds in place of a date. Each sorts rightly as text.
pub(super) fn is_no_date(text: &str, flavor: Flavor) -> bool {
    let has_zeros = || starts_with_date(text) && [&text[5..7], &text[8..10]].contains(&"00");
    matches!(text, "infinity" | "-infinity") || flavor == Flavor::MySql && has_zeros()
}

/// Whether it is a word that the server reads as a date.
pub(super) fn is_word(text: &str, flavor: Flavor) -> bool {
    let mut words = ["now", "today", "yesterday", "tomorrow", "epoch"].into_iter();
    flavor == Flavor::Postgres && words.any(|word| word.eq_ignore_ascii_case(text))
}

/// Whether it starts with the form `2024-01-31`.
pub(crate) fn starts_with_date(text: &str) -> bool {
    let fits = |(byte, form): (u8, u8)| byte == form || form == b'0' && byte.is_ascii_digit();
    text.len() >= 10 && text.bytes().zip(*b"0000-00-00").all(fits)
}

/// Keeps so many digits after the second.
pub(super) fn with_digits(civil: DateTime, digits: u8, rounds: bool) -> Option<DateTime> {
    if digits >= 9 || civil.subsec_nanosecond() == 0 {
        return Some(civil);
    }
    let unit = [Unit::Second, Unit::Millisecond, Unit::Microsecond, Unit::Nanosecond];
    let groups = digits.div_ceil(3);
    let options = DateTimeRound::new()
        .smallest(unit[usize::from(groups)])
        .increment(10_i64.pow(u32::from(groups * 3 - digits)))
        .mode(if rounds { RoundMode::HalfExpand } else { RoundMode::Trunc });
    civil.round(options).ok()
}

pub(crate) fn timestamp_text(civil: DateTime) -> String {
    format!("{} {}", civil.date(), civil.time())
}

/// The date alone at midnight, and otherwise the timestamp.
pub(crate) fn shortest_text(civil: DateTime) -> String {
    if civil.time() == Time::midnight() { civil.date().to_string() } else { timestamp_text(civil) }
}
