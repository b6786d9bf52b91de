//! Writes literals in the form that the compared column stores.

use std::ops::Range;

use namebound_entity::{Entity, EntityId, Likeness, Request, ValueMatch};

use super::Renderer;
use crate::language::dialect::Dialect;
use crate::language::keyword::{Kw, Role};
use crate::language::tree::{Expr, Literal};
use crate::language::{date, number, truth};
use crate::schema;

impl<'a> Renderer<'a> {
    /// A literal, given what it is compared with and by which test.
    pub(super) fn literal(&mut self, literal: &Literal, against: Option<(&Expr, Kw)>) -> String {
        let subject = against.map(|(subject, _)| subject);
        let column = subject.and_then(Expr::column).map(|id| &self.tables[id]);
        let dialect = self.tables.dialect;
        match literal {
            Literal::Text(words) => self.text(words, against),
            Literal::Keyword(keyword @ (Kw::True | Kw::False)) => {
                match column.and_then(|column| stored_truth(column, *keyword == Kw::True)) {
                    Some(stored) if number::is_plain(&stored) => self.number(&stored, column),
                    Some(stored) => dialect.text(&stored),
                    None => keyword.text().to_owned(),
                }
            }
            Literal::Keyword(code) if code.role() == Role::Code => {
                let stored = column.and_then(|column| stored_code(column, *code));
                dialect.text(stored.unwrap_or(code.code()))
            }
            Literal::Keyword(keyword) if keyword.role() != Role::Whole => keyword.text().to_owned(),
            Literal::Keyword(keyword) => self.number(keyword.text(), column),
            Literal::Number(_, value) => self.number(value, column),
        }
    }

    /// A number, in quotes for a column of text, where `02134` is not `2134`.
    fn number(&self, value: &str, column: Option<&Entity>) -> String {
        let is_padded = value.len() > 1 && value.starts_with('0') && !value.contains('.');
        match column {
            Some(column) if is_padded || column.has_tag(schema::TEXT) => {
                self.tables.dialect.text(value)
            }
            _ => value.to_owned(),
        }
    }

    fn text(&mut self, words: &Range<usize>, against: Option<(&Expr, Kw)>) -> String {
        let (dialect, typed) = (self.tables.dialect, self.typed(words));
        let Some((subject, test)) = against else { return dialect.text(typed) };

        let is_equality = matches!(test, Kw::Equal | Kw::NotEqual | Kw::In);
        let stored = subject.column().and_then(|column| self.stored_value(column, words));
        let column = subject.column().map(|id| &self.tables[id]);
        // Any text sorts after every number, so `> '1,200'` would match nothing.
        if (subject.is_numeric() || column.is_some_and(|column| column.has_tag(schema::NUMBER)))
            && stored.is_none()
            && let Some(value) = number::read_run(self.request, words, subject.head())
        {
            return self.number(&value, column);
        }
        let text = match stored {
            Some(found) if found.likeness == Likeness::Exact && is_quoted(typed, &found.value) => {
                found.value.clone()
            }
            // The words are the value but for punctuation at its ends, which the request has too.
            Some(found) if found.likeness == Likeness::Exact && found.value.contains(typed) => {
                found.value.clone()
            }
            // Other punctuation makes another number or date: 1.5 is not 15.
            Some(found) if is_equality && typed.contains(char::is_alphabetic) => {
                let (value, column) = (&found.value, self.tables.label(found.entity));
                self.warn(format!("changed {typed:?} to {value:?}, as it is stored in {column}"));
                value.clone()
            }
            _ if self.is_time(subject) => self.date(typed),
            _ => match subject.head() {
                Some(Kw::Lower) => typed.to_ascii_lowercase(),
                Some(Kw::Upper) => typed.to_ascii_uppercase(),
                _ => typed.to_owned(),
            },
        };
        dialect.text(&text)
    }

    pub(super) fn typed(&self, words: &Range<usize>) -> &'a str {
        self.request.slice(words.clone()).unwrap_or_default()
    }

    /// The closest value of `column` that the words stand for.
    pub(super) fn stored_value(
        &self,
        column: EntityId,
        words: &Range<usize>,
    ) -> Option<&'a ValueMatch> {
        let typed = self.typed(words);
        let core = |text: &'a str| text.trim_matches(|c: char| !c.is_alphanumeric());
        let fitting = self.request.values().iter().filter(|found| {
            found.entity == column
                && found.likeness < Likeness::Part
                && (found.likeness < Likeness::Typo || !changes_a_quantity(typed, &found.value))
                && (found.words == *words
                    || !core(typed).is_empty() && core(self.typed(&found.words)) == core(typed))
        });
        fitting.min_by_key(|found| (found.value != typed, found.words != *words, found.likeness))
    }

    /// A LIKE pattern in which the user's `%` and `_` are plain text.
    pub(super) fn pattern(&mut self, test: Kw, literal: &Literal) -> String {
        let text = match literal {
            Literal::Text(words) | Literal::Number(words, _) => self.typed(words),
            Literal::Keyword(code) => code.code(),
        };
        // Elsewhere a backslash escapes, unless another character is named for that.
        let has_escape = self.tables.dialect != Dialect::Sqlite && text.contains('\\');
        let (text, escape) = if has_escape || text.contains(['%', '_']) {
            (text.replace('!', "!!").replace('%', "!%").replace('_', "!_"), " ESCAPE '!'")
        } else {
            (text.to_owned(), "")
        };
        let before = if test == Kw::StartsWith { "" } else { "%" };
        let after = if test == Kw::EndsWith { "" } else { "%" };
        self.tables.dialect.text(&format!("{before}{text}{after}")) + escape
    }
}

/// Whether `typed` is `value`, with at most quotes around it and the end of a sentence after it.
fn is_quoted(typed: &str, value: &str) -> bool {
    let is_mark = |c: char| "'\"‘’“”` ".contains(c);
    typed.split_once(value).is_some_and(|(before, after)| {
        before.chars().all(is_mark) && after.chars().all(|c| is_mark(c) || ".,?".contains(c))
    })
}

/// Whether a slip would put one number or date for another, as `15 July` for `15 June`.
fn changes_a_quantity(typed: &str, stored: &str) -> bool {
    let (typed, stored) = (quantities(typed), quantities(stored));
    typed.len() == stored.len() && typed != stored
}

/// The numbers, months and weekdays in a text.
fn quantities(text: &str) -> Vec<(Option<String>, Option<usize>, Option<usize>)> {
    let text = Request::new(text);
    let read = |(at, word)| (number::read(&text, at, None), date::month(word), date::weekday(word));
    text.words().enumerate().map(read).filter(|found| *found != (None, None, None)).collect()
}

/// How `column` stores `truth`, or `None` if `TRUE` and `FALSE` will do.
fn stored_truth(column: &Entity, truth: bool) -> Option<String> {
    let is_text = column.has_tag(schema::TEXT) && column.values.is_empty();
    (truth::stored(column, truth).map(str::to_owned))
        .or_else(|| truth::stored(column, !truth).and_then(truth::opposite))
        .or_else(|| is_text.then(|| truth.to_string()))
}

/// The known value that a code stands for: itself in any case, or its gloss, as `'F'` is `Female`.
fn stored_code(column: &Entity, code: Kw) -> Option<&str> {
    let values = || column.values.iter().map(String::as_str);
    let like = |text: &str| values().find(|value| value.eq_ignore_ascii_case(text));
    values().find(|value| *value == code.code()).or_else(|| like(code.code())).or_else(
        || match code {
            Kw::CodeF | Kw::CodeM if !truth::is_yes_no(column) => like(code.gloss()),
            _ if truth::is_yes_no(column) => truth::stored(column, truth::meaning(code.code())?),
            _ => None,
        },
    )
}
