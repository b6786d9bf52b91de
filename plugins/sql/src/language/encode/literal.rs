//! Finds the request words, or failing that the keyword, that a literal comes from.

use std::ops::Range;

use namebound_entity::{Entity, Likeness, word_spans};
use sqlparser::ast as sql;

use super::{Encoder, declared};
use crate::cells::truth;
use crate::language::{Expr, Kw, Literal, Role, date, number};
use crate::schema;
use crate::syntax::unwrapped;

/// The least similarity, from 0 to 1, at which words still stand for a text.
const LEAST_SIMILARITY: f64 = 0.6;
/// The most words in a date: `5th of March, 2021 at 9:30 pm`.
const LONGEST_DATE: usize = 9;

/// A literal as the SQL text has it.
pub(super) enum SqlLiteral {
    Number(String),
    Text(String),
    Constant(Kw),
}

impl SqlLiteral {
    pub fn text(&self) -> &str {
        match self {
            Self::Number(text) | Self::Text(text) => text,
            Self::Constant(keyword) => keyword.text(),
        }
    }
}

impl Encoder<'_> {
    /// The literal that `source` is, if it is one.
    pub(super) fn written(&self, source: &sql::Expr) -> Option<SqlLiteral> {
        match unwrapped(source) {
            sql::Expr::Value(value) => match &value.value {
                sql::Value::Number(digits, _) => Some(SqlLiteral::Number(digits.clone())),
                sql::Value::Boolean(truth) => Some(SqlLiteral::Constant(truth_keyword(*truth))),
                sql::Value::Null => Some(SqlLiteral::Constant(Kw::Null)),
                other => other.clone().into_string().map(SqlLiteral::Text),
            },
            // As in SQLite, double quotes hold text when they hold no name.
            sql::Expr::Identifier(name) if name.quote_style == Some('"') && !self.is_verbatim => {
                self.resolve(None, &name.value)
                    .is_none()
                    .then(|| SqlLiteral::Text(name.value.clone()))
            }
            sql::Expr::UnaryOp { op: sql::UnaryOperator::Minus, expr } => {
                match self.written(expr)? {
                    SqlLiteral::Number(digits) if !digits.starts_with('-') => {
                        Some(SqlLiteral::Number(format!("-{digits}")))
                    }
                    _ => None,
                }
            }
            _ => None,
        }
    }

    /// A literal that is compared with `subject`, for `equality` or otherwise.
    pub(super) fn literal(
        &mut self,
        written: SqlLiteral,
        subject: Option<&Expr>,
        equality: bool,
    ) -> Expr {
        let coded =
            subject.and_then(Expr::column).filter(|&id| self.tables[id].has_tag(schema::CODED));
        if let Some(words) = coded.and_then(|id| self.words_for_code(id, written.text())) {
            return Expr::Literal(words);
        }
        let column = subject.and_then(Expr::column).map(|id| &self.tables[id]);
        if let Some(truth) = column.filter(|_| equality).and_then(|c| truth_of(c, written.text())) {
            return Expr::constant(truth_keyword(truth));
        }
        let part = subject.and_then(Expr::head);
        // A column converts between `5` and `'5'` by itself, so both are the number.
        let converts = column.is_some() || subject.is_some_and(Expr::is_numeric);
        match written {
            SqlLiteral::Constant(keyword) => Expr::constant(keyword),
            SqlLiteral::Number(digits) => self.signed(&digits, part),
            SqlLiteral::Text(text) if converts && number::is_plain(&text) => {
                self.signed(&text, part)
            }
            SqlLiteral::Text(text) => Expr::Literal(self.text(&text)),
        }
    }

    pub(super) fn signed(&mut self, digits: &str, part: Option<Kw>) -> Expr {
        if self.is_verbatim {
            return declared::number(digits).map_or(Expr::constant(Kw::Placeholder), Expr::Literal);
        }
        let value = digits.parse().unwrap_or(f64::NAN);
        if let Some(number) = self.number(value, part, 2) {
            return Expr::Literal(number);
        }
        match self.number(-value, part, 2).filter(|_| value < 0.0) {
            Some(size) => Expr::apply(Kw::Negative, [Expr::Literal(size)]),
            None => Expr::constant(Kw::Placeholder),
        }
    }

    /// `object`, or for a number that the request gives in another unit, the conversion.
    pub(super) fn or_converted(&self, object: Expr, source: &sql::Expr) -> Expr {
        let (true, Some(SqlLiteral::Number(digits))) =
            (object == Expr::constant(Kw::Placeholder), self.written(source))
        else {
            return object;
        };
        let size = |digits: &str| digits.parse().unwrap_or(f64::NAN);
        let is_wanted = |value: f64| (value / size(&digits) - 1.0).abs() < 1e-9;
        for at in 0..self.request.len() {
            let Some(value) = number::read(self.request, at, None) else { continue };
            for factor in number::factors(self.request, at) {
                let own = size(&value);
                let by = size(factor.text());
                let results = [(Kw::Times, own * by), (Kw::Divide, own / by)];
                if let Some((operator, _)) = results.into_iter().find(|(_, it)| is_wanted(*it)) {
                    let typed = Expr::Literal(Literal::Number(at..at + 1, value));
                    return Expr::apply(operator, [typed, Expr::constant(factor)]);
                }
            }
        }
        object
    }

    /// Both ends of a range, if one word gives them.
    pub(super) fn find_span(&self, low: &str, high: &str) -> Option<[Expr; 2]> {
        let word = format!("{low}-{high}");
        let at = self.request.words().position(|own| own == word)?;
        number::span(self.request, at).map(|ends| ends.map(Expr::Literal))
    }

    /// A number of rows or days.
    pub(super) fn count(&mut self, count: u32) -> Literal {
        if count == 1 {
            return Literal::Keyword(Kw::One);
        }
        if self.is_verbatim {
            return Literal::DeclaredNumber(count.to_string());
        }
        let found = self.number(count.into(), None, 1);
        let whole = found.filter(|found| found.number().is_some_and(number::is_whole));
        whole.unwrap_or(Literal::Keyword(Kw::Placeholder))
    }

    /// At most `longest` words that spell `wanted`, or else its keyword.
    fn number(&mut self, wanted: f64, part: Option<Kw>, longest: usize) -> Option<Literal> {
        let request = self.request;
        let mut found = Vec::new();
        for (at, word) in request.words().enumerate() {
            let Some(value) = number::read(request, at, part) else { continue };
            let in_digits = word.starts_with(|c: char| c.is_ascii_digit());
            let is_a_name = number::read(request, at, None).is_none();
            if let Some(scaled) = number::scale(&value, request, at + 1).filter(|_| longest > 1) {
                found.push((false, at..at + 2, scaled));
            }
            // "One" and "first" are mostly there for other reasons.
            if in_digits || is_a_name || value != "1" {
                found.push((!in_digits && !is_a_name, at..at + 1, value));
            }
        }
        found.retain(|(_, _, value)| value.parse() == Ok(wanted));
        found.sort_by_key(|(spelled, words, _)| (*spelled, self.copied.contains(&words.start)));
        if let Some((_, words, value)) = found.into_iter().next() {
            self.copied.push(words.start);
            return Some(Literal::Number(words, value));
        }
        Kw::with_role(Role::Whole)
            .find(|own| own.text().parse() == Ok(wanted))
            .map(Literal::Keyword)
    }

    pub(super) fn text(&mut self, text: &str) -> Literal {
        if self.is_verbatim {
            return Literal::DeclaredText(text.into());
        }
        let code = Kw::with_role(Role::Code).find(|code| code.code().eq_ignore_ascii_case(text));
        let words = match code {
            // A comma or a "no" in a request is seldom the value, unless it is in quotes.
            Some(code) => self.find_same(text).filter(|words| {
                self.is_quoted(words) || code.code().len() == 1 && !squeezed(text).is_empty()
            }),
            None => (self.find_same(text).or_else(|| self.find_stored(text)))
                .or_else(|| {
                    self.find_date(text.trim_end_matches(".0").trim_end_matches(" 00:00:00"))
                })
                .or_else(|| self.find_similar(text)),
        };
        self.copied.extend(words.as_ref().map(|words| words.start));
        words.map_or(Literal::Keyword(code.unwrap_or(Kw::Placeholder)), Literal::Text)
    }

    /// Every run of at most `longest` words, shortest first.
    pub(super) fn runs(&self, longest: usize) -> impl Iterator<Item = (Range<usize>, &str)> {
        let starts = move |length| (0..self.request.len()).map(move |start| start..start + length);
        let runs = (1..=longest.min(self.request.len())).flat_map(starts);
        runs.filter_map(|words| Some((words.clone(), self.request.slice(words)?)))
    }

    /// The words that are `text` but for case, spacing and punctuation.
    fn find_same(&self, text: &str) -> Option<Range<usize>> {
        let text = text.trim();
        let lower = text.to_lowercase();
        let bare = squeezed(text);
        let runs = self.runs(word_spans(text).len() + 3);
        let same = runs.filter(|(words, run)| {
            let after_apostrophe = self.word_before(words) == Some("'") && !self.is_quoted(words);
            let is_an_ending = after_apostrophe && ["s", "t", "m", "d"].contains(run);
            !is_an_ending && if bare.is_empty() { *run == text } else { squeezed(run) == bare }
        });
        let rank = |(words, run): &(Range<usize>, &str)| {
            let copied = self.copied.contains(&words.start);
            (run.to_lowercase() != lower, !self.is_quoted(words), *run != text, copied)
        };
        same.min_by_key(rank).map(|(words, _)| words)
    }

    fn find_stored(&self, text: &str) -> Option<Range<usize>> {
        let matches = self.request.values().iter();
        let fitting =
            matches.filter(|found| found.value == text && found.likeness < Likeness::Part);
        fitting.min_by_key(|found| found.likeness).map(|found| found.words.clone())
    }

    pub(super) fn find_date(&self, text: &str) -> Option<Range<usize>> {
        let wanted = date::readings(text).into_iter().next()?;
        let mut runs = self.runs(LONGEST_DATE);
        runs.find(|(_, run)| date::readings(run).contains(&wanted)).map(|(words, _)| words)
    }

    fn find_similar(&self, text: &str) -> Option<Range<usize>> {
        let bare = squeezed(text);
        let digits = |text: &str| text.matches(char::is_numeric).collect::<String>();
        let mut best = (LEAST_SIMILARITY, None);
        for (words, run) in self.runs(word_spans(text).len() + 1) {
            let run = squeezed(run);
            if bare.len() > 3 && digits(&run) == digits(&bare) {
                let similarity = strsim::normalized_levenshtein(&run, &bare);
                if similarity > best.0 {
                    best = (similarity, Some(words));
                }
            }
        }
        best.1
    }

    fn word_before(&self, words: &Range<usize>) -> Option<&str> {
        self.request.slice(words.start.checked_sub(1)?..words.start)
    }

    fn is_quoted(&self, words: &Range<usize>) -> bool {
        let is_quote = |word: Option<&str>| word.is_some_and(|word| "'\"‘’“”`".contains(word));
        is_quote(self.word_before(words)) && is_quote(self.request.slice(words.end..words.end + 1))
    }
}

/// Whether a literal says yes or no to this column. `'F'` and `1` need a yes/no column to do so.
fn truth_of(column: &Entity, literal: &str) -> Option<bool> {
    let truth = truth::meaning(literal)?;
    let is_stored = truth::stored(column, truth).is_some_and(|s| s.eq_ignore_ascii_case(literal));
    let is_a_word = literal.len() > 1 && (is_stored || column.values.is_empty());
    (truth::is_yes_no(column) || is_a_word).then_some(truth)
}

fn truth_keyword(truth: bool) -> Kw {
    if truth { Kw::True } else { Kw::False }
}

/// The letters and digits of `text`, in lower case.
fn squeezed(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
