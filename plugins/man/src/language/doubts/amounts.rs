//! Numbers, sizes and lengths of time, which a command may give in other units.

use std::ops::Range;

use namebound_english::{cardinal, is_in};
use namebound_entity::Rendered;

use super::command::Command;
use super::words::Words;

/// Larger numbers may take several words, as "twenty five" does.
const LARGEST_IN_WORDS: u32 = 12;
pub const DAY: f64 = 86_400.0;
pub const KIB: f64 = 1024.0;

/// Each unit's spellings, without a plural ending, and its worth in bytes or seconds.
const UNITS: [(&str, Measure, f64); 12] = [
    ("b byte", Measure::Size, 1.0),
    ("k kb kib kilobyte", Measure::Size, KIB),
    ("m mb mib meg megabyte", Measure::Size, KIB * KIB),
    ("g gb gib gig gigabyte", Measure::Size, KIB * KIB * KIB),
    ("tb tib terabyte", Measure::Size, KIB * KIB * KIB * KIB),
    ("sec second", Measure::Time, 1.0),
    ("min minute", Measure::Time, 60.0),
    ("h hr hour", Measure::Time, 3600.0),
    ("day", Measure::Time, DAY),
    ("week", Measure::Time, 7.0 * DAY),
    ("month", Measure::Time, 30.0 * DAY),
    ("year", Measure::Time, 365.0 * DAY),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Measure {
    Size,
    Time,
}

pub struct Amount {
    pub words: Range<usize>,
    value: f64,
    unit: Option<(Measure, f64)>,
    /// Whether it is in digits. "One" and "a week" are often just a manner of speaking.
    is_exact: bool,
}

impl Amount {
    pub fn measure(&self) -> Option<Measure> {
        self.unit.map(|(measure, _)| measure)
    }

    /// In bytes or seconds, if it has a unit.
    pub fn total(&self) -> f64 {
        self.value * self.unit.map_or(1.0, |(_, worth)| worth)
    }

    /// Whether a command's `number` can stand for it.
    pub fn fits(&self, number: f64) -> bool {
        // Bounds are often off by one: `tail -n +2` skips 1 line, and `-mtime +6` is 7 days.
        let is_near = |wanted: f64, share: f64| {
            (number - wanted).abs() <= (wanted * share).max(1.0) && (wanted >= 1.0 || number > 0.0)
        };
        let Some((measure, worth)) = self.unit else {
            return number == self.value || number > 0.0 && is_near(self.value, 0.0);
        };
        let (units, share): (&[f64], _) = match measure {
            Measure::Size => (&[1.0, 512.0, KIB, KIB * KIB, KIB * KIB * KIB], 0.08),
            Measure::Time => (&[0.001, 1.0, 60.0, 3600.0, DAY], 0.04),
        };
        let converted = units.iter().map(|unit| self.value * worth / unit);
        number == self.value || converted.filter(|&it| it >= 0.25).any(|it| is_near(it, share))
    }
}

pub fn read(words: &Words) -> Vec<Amount> {
    let amount = |at: usize| {
        let word = words.english(at);
        let is_exact = word.starts_with(|it: char| it.is_ascii_digit());
        let unit_at = at + 1 + usize::from(words.english(at + 1) == "-");
        let unit = unit(words.english(unit_at));
        let value = if is_exact {
            word.replace(',', "").parse().ok()?
        } else if is_in("a an last past this", word) && matches!(unit, Some((Measure::Time, _))) {
            1.0
        } else {
            cardinal(word).filter(|&value| value <= LARGEST_IN_WORDS)?.into()
        };
        // In "7*24 hours", the first number counts days.
        if words.before(at, 1) == "*" {
            return None;
        }
        let end = if unit.is_some() { unit_at } else { at } + 1;
        Some(Amount { words: at..end, value, unit, is_exact })
    };
    words.positions().filter_map(amount).collect()
}

fn unit(word: &str) -> Option<(Measure, f64)> {
    let word = word.strip_suffix('s').unwrap_or(word);
    UNITS.iter().find(|unit| is_in(unit.0, word)).map(|&(_, measure, worth)| (measure, worth))
}

pub fn check(amounts: &[Amount], command: &Command, out: &mut Rendered) {
    for amount in amounts {
        // Flags say these without a digit: `-empty`, `-print0`, `-quit`.
        let is_implied = amount.value <= 1.0 && amount.measure() != Some(Measure::Time);
        let is_inside = amount.unit.is_none() && command.text.contains(&amount.value.to_string());
        if is_implied || is_inside || command.numbers.iter().any(|&number| amount.fits(number)) {
            continue;
        }
        // `head` and `tail` give ten lines unless they are told otherwise.
        if amount.value == 10.0 && command.calls.iter().any(|it| is_in("head tail", &it.name)) {
            continue;
        }
        if amount.is_exact || amount.unit.is_some() && amount.value > 1.0 {
            out.add_unused("number_unused", amount.words.clone());
        } else {
            out.add_doubt("number_unused");
        }
    }
}
