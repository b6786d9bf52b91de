//! Reads the part of a file's name that tells it from the others of its series.

use regex::regex;

use crate::calendar::MONTHS;

/// Words that say what the next number counts, with the column that the number goes to.
const COUNTERS: [(&str, &str); 10] = [
    ("q", "quarter"),
    ("h", "half"),
    ("w", "week"),
    ("wk", "week"),
    ("week", "week"),
    ("month", "month"),
    ("m", "month"),
    ("fy", "year"),
    ("day", "day"),
    ("part", "part"),
];
/// Words before the number of a version or a copy, whose rows repeat those of another file.
const VERSIONS: [&str; 6] = ["v", "ver", "version", "rev", "copy", "backup"];

/// A file's name, as `Orders March 2024`, taken apart.
pub(super) struct Period {
    /// The rest of the name, as `Orders`. It may be empty.
    pub subject: String,
    /// What the period is, as `month`. It names the column that keeps it.
    pub unit: &'static str,
    /// As `2024-03`.
    pub value: String,
    /// How many parts it has. A year's file and those of its months are not one series.
    pub parts: usize,
}

#[derive(Clone, Copy)]
enum Part {
    Year(u32),
    Month(usize),
    Number(u32),
}

impl Period {
    pub fn of(stem: &str) -> Option<Self> {
        let tokens: Vec<_> =
            regex!(r"[0-9]+|\p{Lu}?[\p{L}&&\P{Lu}]+|\p{Lu}+").find_iter(stem).collect();
        let mut parts = Vec::new();
        let mut counter = None;
        let mut cut = Vec::new();
        for (at, token) in tokens.iter().enumerate() {
            let before = &stem[..token.start()];
            let previous = at.checked_sub(1).map(|at| tokens[at]);
            let word = previous.map(|it| it.as_str().to_lowercase()).unwrap_or_default();
            let counted = COUNTERS.iter().find(|(own, _)| *own == word).map(|it| it.1);
            let found = match month(token.as_str()) {
                Some(month) => vec![Part::Month(month)],
                None if VERSIONS.contains(&word.as_str()) || before.ends_with('(') => continue,
                None => numbers(token.as_str()),
            };
            // In `address2`, the digit is part of the word.
            let is_suffix = token.len() == 1 && before.ends_with(char::is_alphabetic);
            if found.is_empty() || is_suffix && counted.is_none() && parts.is_empty() {
                continue;
            }
            if let (Some(unit), Some(previous)) = (counted, previous) {
                counter.get_or_insert(unit);
                cut.push(previous.range());
            }
            parts.extend(found);
            cut.push(token.range());
        }
        let whole = cut.first()?.start..cut.last()?.end;
        let mut rest = vec![&stem[..whole.start]];
        rest.extend(cut.windows(2).map(|pair| &stem[pair[0].end..pair[1].start]));
        rest.push(&stem[whole.end..]);
        let is_mark = |character: char| !character.is_alphanumeric();
        let rest = rest.iter().map(|it| it.trim_matches(is_mark)).filter(|it| !it.is_empty());
        let subject = rest.collect::<Vec<_>>().join("_");
        let (unit, value) = match counter {
            None | Some("month") => calendar(&parts),
            Some(_) => None,
        }
        .unwrap_or_else(|| (counter.unwrap_or("file"), stem[whole].into()));
        Some(Self { subject, unit, value, parts: parts.len() })
    }
}

/// From 1, for a month's English name or its usual short form.
fn month(word: &str) -> Option<usize> {
    let word = word.to_lowercase();
    let is_short = word.len() == 3 || word == "sept";
    MONTHS.iter().position(|it| *it == word || is_short && it.starts_with(&word)).map(|at| at + 1)
}

/// `202403` and `20240315` have several parts.
fn numbers(token: &str) -> Vec<Part> {
    let Ok(number) = token.parse::<u64>() else { return Vec::new() };
    let field = |scale: u64, size: u64| (number / scale % size) as u32;
    let is_year = |scale: u64| (1900..2100).contains(&(number / scale));
    match token.len() {
        4 if is_year(1) => vec![Part::Year(field(1, 10_000))],
        6 if is_year(100) => vec![Part::Year(field(100, 10_000)), Part::Number(field(1, 100))],
        8 if is_year(10_000) => vec![
            Part::Year(field(10_000, 10_000)),
            Part::Number(field(100, 100)),
            Part::Number(field(1, 100)),
        ],
        _ => vec![Part::Number(field(1, u32::MAX.into()))],
    }
}

/// The unit and the value, if the parts are a year, a month or a day beyond doubt.
fn calendar(parts: &[Part]) -> Option<(&'static str, String)> {
    use Part::{Month, Number, Year};
    Some(match *parts {
        [Year(year)] => ("year", year.to_string()),
        [Month(month)] => {
            let (initial, rest) = MONTHS[month - 1].split_at(1);
            ("month", initial.to_uppercase() + rest)
        }
        [Year(year), Month(month)] | [Month(month), Year(year)] => {
            ("month", format!("{year}-{month:02}"))
        }
        [Year(year), Number(month @ 1..=12)] | [Number(month @ 1..=12), Year(year)] => {
            ("month", format!("{year}-{month:02}"))
        }
        [Year(year), Number(month @ 1..=12), Number(day @ 1..=31)] => {
            ("date", format!("{year}-{month:02}-{day:02}"))
        }
        [Number(day @ 1..=31), Month(month), Year(year)]
        | [Month(month), Number(day @ 1..=31), Year(year)] => {
            ("date", format!("{year}-{month:02}-{day:02}"))
        }
        _ => return None,
    })
}
