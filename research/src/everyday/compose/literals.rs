//! Chooses literals, and says them in the ways that the model can copy.

use super::slots::class;
use super::{Binding, Composition, Filling, Place};
use crate::everyday::domain::{Content, Period};
use crate::everyday::english::{MONTHS, NUMBERS, WEEKDAYS};
use crate::everyday::query::quoted;
use crate::everyday::rows::{Cell, Pool};

/// The years that questions about recent dates name. They do not follow the clock.
const YEARS: (i64, i64) = (2019, 2026);

impl Composition<'_> {
    /// A literal for a column. `value2` differs from `value`, and `year2` is later than `year`.
    pub(super) fn literal(&mut self, what: &str, place: Place, at: usize) -> Option<Filling> {
        let source = place.source;
        let is_second = what != class(what);
        match (class(what), &self.table(source).columns[at].content) {
            ("value" | "low" | "high" | "exact", &Content::Number { low, high, is_whole }) => {
                let value = self.threshold(class(what), low, high, is_whole)?;
                let phrasing = &self.glossary(source).columns[at];
                let words = match phrasing.contains_key("ordinal") {
                    true => value.to_string(),
                    false => self.number_words(value, phrasing.contains_key("money")),
                };
                Some(Filling::new(words, value.to_string()))
            }
            ("year" | "month" | "day", &Content::Date { period, .. }) => {
                Some(self.date(class(what), period, is_second))
            }
            ("value" | "adjective", Content::Listed(_) | Content::Pooled(_)) => {
                (0..4).find_map(|_| self.text_value(what == "adjective", place, at))
            }
            ("prefix" | "suffix" | "word" | "host", content) => {
                let is_email = *content == Content::Pooled(Pool::Email);
                let text = self.stored(source, at)?;
                self.fragment(what, &text, is_email)
            }
            _ => None,
        }
    }

    /// `2..10`, or one of `7,14,30`.
    pub(super) fn whole_number(&mut self, choices: &str) -> Option<Filling> {
        let value: i64 = match choices.split_once("..") {
            Some((low, high)) => self.random.within(low.parse().ok()?..=high.parse().ok()?),
            None => self.random.one(&choices.split(',').collect::<Vec<_>>()).parse().ok()?,
        };
        let word = NUMBERS.get(value as usize).filter(|_| self.random.percent(30));
        Some(Filling::new(word.map_or(value.to_string(), |it| it.to_string()), value.to_string()))
    }

    pub(super) fn calendar_name(&mut self, what: &str) -> Filling {
        if what == "month" {
            let month = self.random.index(12);
            return Filling::new(MONTHS[month], format!("'{:02}'", month + 1));
        }
        let day = self.random.index(7);
        Filling::new(WEEKDAYS[day], format!("'{day}'"))
    }

    /// The label of some row, and the test for it.
    pub(super) fn named(&mut self, source: usize) -> Option<Filling> {
        let label = &self.glossary(source).label;
        let cells = &self.cells[self.sources[source].table];
        // The first rows are those that other tables refer to.
        let row = self.random.index(cells[*label.first()?].len() * 2 / 3);
        let mut words = Vec::new();
        let mut tests = Vec::new();
        for &at in label {
            let Cell::Text(text) = &cells[at][row] else { return None };
            (!self.taken.contains(&(source, at))).then_some(())?;
            self.taken.push((source, at));
            words.push(text.as_str());
            tests.push(format!("{} = {}", self.column_sql(source, at), quoted(text)));
        }
        Some(Filling::new(words.join(" "), tests.join(" AND ")))
    }

    fn stored(&mut self, source: usize, at: usize) -> Option<String> {
        self.random.pick(&self.cells[self.sources[source].table][at])?.text().cloned()
    }

    fn text_value(&mut self, is_adjective: bool, place: Place, at: usize) -> Option<Filling> {
        let text = self.stored(place.source, at)?;
        let sql = quoted(&text);
        let is_repeat =
            |(_, _, it): &(_, _, Binding)| matches!(it, Binding::Filling(it) if it.sql == sql);
        // With no column named, the value has to tell which is meant.
        let columns = self.table(place.source).columns.iter();
        let holders =
            columns.filter(|it| matches!(&it.content, Content::Listed(all) if all.contains(&text)));
        let is_word = text.len() > 2 && !text.contains(|c: char| c.is_ascii_digit());
        if self.bound.iter().any(is_repeat) || is_adjective && (holders.count() > 1 || !is_word) {
            return None;
        }
        let words = match self.random.index(12) {
            0 if !is_adjective && !text.contains('\'') => format!("'{text}'"),
            1 if !is_adjective => format!("\"{text}\""),
            _ if text.contains('@') => text,
            _ => text.replace('_', " "),
        };
        Some(Filling::new(words, sql))
    }

    /// A piece of a stored text. Its SQL has no quotes, since it goes inside a pattern.
    fn fragment(&mut self, what: &str, text: &str, is_email: bool) -> Option<Filling> {
        let words: Vec<&str> = text.split(|c: char| !c.is_ascii_alphanumeric()).collect();
        let first = *words.first()?;
        let last = *words.last()?;
        let length = self.random.one(&[1, 1, 2, 3, 3, 20, 20]);
        let piece = match what {
            "host" => &text[text.find('@').filter(|_| is_email)? + self.random.index(2)..],
            "prefix" => &first[..length.min(first.len())],
            "suffix" if is_email || text.contains("://") => &text[text.rfind('.')?..],
            "suffix" => &last[last.len().saturating_sub(length.max(2))..],
            _ => Some(self.random.one(&words)).filter(|word| word.len() > 2)?,
        };
        (!piece.is_empty() && piece != text && !piece.starts_with("http")).then_some(())?;
        let mark = self.random.one(&["", "", "", "'", "\""]);
        Some(Filling::new(format!("{mark}{piece}{mark}"), piece))
    }

    /// A round number inside a range. `low` is always below `high`.
    fn threshold(&mut self, what: &str, low: f64, high: f64, is_whole: bool) -> Option<f64> {
        let middle = (low + high) / 2.0;
        let (from, to) = match what {
            "low" => (low, middle),
            "high" => (middle, high),
            "exact" if is_whole && high - low <= 200.0 => (low, high),
            "exact" => return None,
            _ => (low, high),
        };
        (0..4).find_map(|_| {
            let value = self.random.between(from, to);
            let scale = value.abs().min(high - low).max(0.1).log10().floor() as i32;
            let step = 10f64.powi(scale) * self.random.one(&[1.0, 1.0, 0.5, 0.5, 0.1]);
            let step = if is_whole { step.max(1.0) } else { step };
            let value = ((value / step).round() * step * 100.0).round() / 100.0;
            (from < value && value < to && value != 0.0).then_some(value)
        })
    }

    fn number_words(&mut self, value: f64, is_money: bool) -> String {
        let whole = value as i64;
        let is_whole = value.fract() == 0.0;
        let words = match (whole, self.random.index(6)) {
            (1_000_000.., 0..=2) => format!("{} million", value / 1e6),
            (1000..1_000_000, 0) if whole % 1000 == 0 => format!("{}k", whole / 1000),
            (1000..1_000_000, 1) if is_whole => format!("{},{:03}", whole / 1000, whole % 1000),
            (2..=12, 0) if is_whole && !is_money => NUMBERS[whole as usize].to_owned(),
            _ => value.to_string(),
        };
        match self.random.index(12) {
            0 | 1 if is_money && value > 0.0 => format!("${words}"),
            2 if is_money => format!("{words} {}", self.random.one(&["dollars", "euros"])),
            _ => words,
        }
    }

    fn date(&mut self, what: &str, period: Period, is_second: bool) -> Filling {
        let (low, high) = match period {
            Period::Years(low, high) => (low, high.max(low + 1)),
            Period::Soon => (YEARS.1 - 2, YEARS.1 + 1),
            Period::Recent => YEARS,
        };
        let middle = (low + 3 * high) / 4;
        let year = self.random.within(if is_second { middle + 1..=high } else { low..=middle });
        let month = self.random.index(12);
        let day = self.random.within(1..=28);
        let name = if self.random.percent(25) { &MONTHS[month][..3] } else { MONTHS[month] };
        let iso = format!("{year}-{:02}-{day:02}", month + 1);
        let (words, sql) = match (what, self.random.index(6)) {
            ("year", _) => (year.to_string(), &iso[..4]),
            ("month", 0) => (iso[..7].to_owned(), &iso[..7]),
            ("month", _) => (format!("{name} {year}"), &iso[..7]),
            (_, 0 | 1) => (format!("{name} {day}, {year}"), &iso[..]),
            (_, 2) => (format!("{day} {name} {year}"), &iso[..]),
            (_, 3) => (format!("{name} {day} {year}"), &iso[..]),
            _ => (iso.clone(), &iso[..]),
        };
        Filling::new(words, quoted(sql))
    }
}
