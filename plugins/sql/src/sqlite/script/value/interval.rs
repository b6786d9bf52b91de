//! Intervals, read and written as PostgreSQL does.

use std::fmt;
use std::sync::LazyLock;

use jiff::civil::DateTime;
use jiff::{SignedDuration, Span};
use regex::Regex;

const SECOND: i64 = 1_000_000;
const HOUR: i64 = 3600 * SECOND;
const DAY: i64 = 24 * HOUR;
const DAYS_IN_MONTH: i64 = 30;

/// Each unit's names, without a plural's `s`, and its months, days and microseconds.
const UNITS: [(&str, [i64; 3]); 12] = [
    ("century centurie", [1200, 0, 0]),
    ("decade", [120, 0, 0]),
    ("year yr y", [12, 0, 0]),
    ("quarter", [3, 0, 0]),
    ("month mon", [1, 0, 0]),
    ("week w", [0, 7, 0]),
    ("day d", [0, 1, 0]),
    ("hour hr h", [0, 0, HOUR]),
    ("minute min m", [0, 0, 60 * SECOND]),
    ("second sec s", [0, 0, SECOND]),
    ("millisecond msec ms", [0, 0, 1000]),
    ("microsecond usec us", [0, 0, 1]),
];

/// Months and days have no fixed length, so each is kept apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Interval {
    pub months: i64,
    pub days: i64,
    pub microseconds: i64,
}

impl Interval {
    /// Reads `2 days 01:30:00`, `1.5 hours`, `1-6`, `3 04:05:06` and `P1DT2H`.
    pub fn read(text: &str) -> Option<Self> {
        static PART: LazyLock<Regex> = LazyLock::new(|| {
            let clock = r"(?<hours>[0-9]+):(?<minutes>[0-9]+)(?::(?<seconds>[0-9.]+))?";
            let years = "(?<years>[0-9]+)-(?<months>[0-9]+)";
            let count = "(?<count>[0-9.]+) *(?<unit>[a-z]*)";
            Regex::new(&format!("^(?<sign>[-+]?) *(?:{clock}|{years}|{count})[, ]*"))
                .expect("the pattern is a valid constant")
        });
        if text.starts_with('P') {
            return Self::of_span(text.parse().ok()?);
        }
        let text = text.to_ascii_lowercase();
        let mut rest = text.trim_start_matches(['@', ' ']);
        let mut sum = None;
        while !rest.is_empty() {
            if rest == "ago" {
                return Self::times(sum?, -1.0);
            }
            let part = PART.captures(rest)?;
            rest = &rest[part[0].len()..];
            let of = |name, unit| match part.name(name) {
                Some(count) => Self::unit(unit)?.times(count.as_str().parse().ok()?),
                None => Some(Self::default()),
            };
            let unit = match part.name("unit").map_or("", |it| it.as_str()) {
                "" if rest.is_empty() => "second",
                "" => "day",
                unit => unit,
            };
            let mut size = of("count", unit)?;
            for name in ["years", "months", "hours", "minutes", "seconds"] {
                size = size.plus(of(name, name)?)?;
            }
            let signed = if &part["sign"] == "-" { size.times(-1.0)? } else { size };
            sum = Some(signed.plus(sum.unwrap_or_default())?);
        }
        sum
    }

    /// One of the named unit.
    pub fn unit(name: &str) -> Option<Self> {
        let is_it = |own: &str| own == name || own.len() > 1 && name.strip_suffix('s') == Some(own);
        let found = UNITS.iter().find(|(names, _)| names.split(' ').any(is_it))?;
        let [months, days, microseconds] = found.1;
        Some(Self { months, days, microseconds })
    }

    fn of_span(span: Span) -> Option<Self> {
        let seconds = [(span.get_minutes(), 60), (span.get_seconds(), 1)]
            .into_iter()
            .try_fold(i64::from(span.get_hours()) * 3600, |sum, (count, size)| {
                sum.checked_add(count.checked_mul(size)?)
            })?;
        let fraction = span.get_milliseconds() * 1000 + span.get_microseconds();
        Some(Self {
            months: i64::from(span.get_years()) * 12 + i64::from(span.get_months()),
            days: i64::from(span.get_weeks()) * 7 + i64::from(span.get_days()),
            microseconds: seconds.checked_mul(SECOND)?.checked_add(fraction)?,
        })
    }

    pub fn between(start: DateTime, end: DateTime) -> Self {
        let all = end.duration_since(start).as_micros() as i64;
        Self { months: 0, days: all / DAY, microseconds: all % DAY }
    }

    /// The microseconds by which intervals are compared. A month counts as 30 days.
    pub fn length(self) -> i128 {
        let days = i128::from(self.months) * i128::from(DAYS_IN_MONTH) + i128::from(self.days);
        days * i128::from(DAY) + i128::from(self.microseconds)
    }

    /// The same length with no days.
    pub fn in_hours(self) -> Option<Self> {
        Some(Self { microseconds: self.length().try_into().ok()?, ..Self::default() })
    }

    pub fn plus(self, other: Self) -> Option<Self> {
        Some(Self {
            months: self.months.checked_add(other.months)?,
            days: self.days.checked_add(other.days)?,
            microseconds: self.microseconds.checked_add(other.microseconds)?,
        })
    }

    /// A month's fraction becomes days, and a day's becomes hours.
    pub fn times(self, factor: f64) -> Option<Self> {
        let tidy = |number: f64| (number * 1e6).round() / 1e6;
        let months = self.months as f64 * factor;
        let own_days = self.days as f64 * factor;
        let days = own_days.fract() + tidy(months.fract() * DAYS_IN_MONTH as f64);
        let microseconds = self.microseconds as f64 * factor + days.fract() * DAY as f64;
        let whole = |number: f64| (number.abs() < 9e18).then_some(number as i64);
        Some(Self {
            months: whole(months)?,
            days: whole(own_days.trunc() + days.trunc())?,
            microseconds: whole(microseconds.round())?,
        })
    }

    /// A month after 31 January is the last of February.
    pub fn after(self, start: DateTime) -> Option<DateTime> {
        let moved = start.checked_add(Span::new().try_months(self.months).ok()?).ok()?;
        let moved = moved.checked_add(Span::new().try_days(self.days).ok()?).ok()?;
        moved.checked_add(SignedDuration::from_micros(self.microseconds)).ok()
    }
}

impl fmt::Display for Interval {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut parts = Vec::new();
        let mut follows_negative = false;
        let counts = [(self.months / 12, "year"), (self.months % 12, "mon"), (self.days, "day")];
        for (count, unit) in counts.into_iter().filter(|(count, _)| *count != 0) {
            let sign = if follows_negative && count > 0 { "+" } else { "" };
            parts.push(format!("{sign}{count} {unit}{}", if count == 1 { "" } else { "s" }));
            follows_negative = count < 0;
        }
        if self.microseconds != 0 || parts.is_empty() {
            let sign = match self.microseconds {
                ..0 => "-",
                _ if follows_negative => "+",
                _ => "",
            };
            let size = self.microseconds.unsigned_abs();
            let seconds = size / 1_000_000;
            let clock =
                format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
            let fraction = format!(".{:06}", size % 1_000_000);
            let fraction = fraction.trim_end_matches('0').trim_end_matches('.');
            parts.push(format!("{sign}{clock}{fraction}"));
        }
        formatter.write_str(&parts.join(" "))
    }
}
