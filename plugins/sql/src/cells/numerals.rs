//! Tells whether a column's plain numbers are dates, such as Unix seconds or `20240115`.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::name::Name;

/// How many ticks make a second in the forms of Unix time.
const TICKS: [u32; 4] = [1, 1000, 1_000_000, 1_000_000_000];

/// What a number counts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Count {
    /// Unix time, with so many to a second.
    Ticks(u32),
    /// Days since the end of 1899.
    SpreadsheetDays,
    JulianDays,
}

/// The cells that are digits alone, apart from zeros.
#[derive(Clone, Debug, Default)]
pub(super) struct Numerals {
    count: usize,
    /// Whether one is zero, which programs store for no date.
    pub has_zeros: bool,
    range: Option<(f64, f64)>,
    has_fraction: bool,
    /// For each of [`TICKS`], whether a number is other than a midnight in UTC.
    has_times: [bool; 4],
    /// How many are a compact date.
    compact: usize,
}

impl Numerals {
    pub fn add(&mut self, value: f64) {
        if value == 0.0 {
            self.has_zeros = true;
            return;
        }
        let (least, most) = self.range.unwrap_or((value, value));
        self.range = Some((least.min(value), most.max(value)));
        self.has_fraction |= value.fract() != 0.0;
        self.compact += usize::from(self.compact == self.count && is_compact(value));
        self.count += 1;
        for (has_times, ticks) in self.has_times.iter_mut().zip(TICKS) {
            *has_times = *has_times || value % (86_400.0 * f64::from(ticks)) != 0.0;
        }
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// How many digits each has, if all are compact dates of one length.
    pub fn compact_digits(&self) -> Option<u32> {
        let (least, most) = self.range.filter(|_| self.compact == self.count)?;
        let digits = |value: f64| (value as u64).ilog10() + 1;
        Some(digits(most)).filter(|&longest| longest == digits(least))
    }

    /// What they count, if under this name they are dates.
    pub fn count(&self, name: &Name) -> Option<Count> {
        let (least, most) = self.range?;
        counted(least, most, name).filter(|_| !name.is_of_quantities())
    }

    pub fn least(&self) -> Option<f64> {
        self.range.map(|(least, _)| least)
    }

    pub fn have_times(&self, count: Count) -> bool {
        match count {
            Count::Ticks(ticks) => self.has_times[ticks.ilog10() as usize / 3],
            _ => self.has_fraction,
        }
    }
}

fn is_compact(value: f64) -> bool {
    let day = match value as i64 {
        month @ 190_001..=210_012 => month * 100 + 1,
        day @ 19_000_101..=21_001_231 => day,
        moment @ 19_000_101_000_000..=21_001_231_235_959 => moment / 1_000_000,
        _ => return false,
    };
    let date = Date::new((day / 10_000) as i16, (day / 100 % 100) as i8, (day % 100) as i8);
    value.fract() == 0.0 && date.is_ok()
}

fn counted(least: f64, most: f64, name: &Name) -> Option<Count> {
    let lie_in = |from: f64, to: f64| from <= least && most < to;
    // From 1980 to 2039, or under a sure name from 1927 to 2099. Numbers that all stay below 1980
    // are as likely to be days since 1970.
    let is_wide = name.is_of_births() || name.promises_dates() && most >= 29_221.0;
    let (from, to) = if is_wide { (10_000.0, 73_051.0) } else { (29_221.0, 51_136.0) };
    if name.suggests_dates() && lie_in(from, to) {
        return Some(Count::SpreadsheetDays);
    }
    if name.suggests_dates() && lie_in(2_400_000.0, 2_490_000.0) {
        return Some(Count::JulianDays);
    }
    let fits = |&ticks: &u32| {
        let seconds = |value: f64| value / f64::from(ticks);
        // From 1985 to 2100. A sure name allows earlier ones, such as births, beside those.
        let is_late = |value: f64| (4.7e8..4.2e9).contains(&seconds(value).abs());
        let is_wide = name.promises_dates() && (1e8..4.2e9).contains(&seconds(most.max(-least)));
        // Nanoseconds that end before 2001 are rather the ticks of .NET or of Apple's clock.
        let is_foreign = ticks == TICKS[3] && seconds(most) < 1e9;
        !is_foreign && (is_wide || name.allows_dates() && is_late(least) && is_late(most))
    };
    TICKS.into_iter().find(fits).map(Count::Ticks)
}
