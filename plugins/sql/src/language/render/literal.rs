//! Writes literals in the form that the compared column stores.

use std::ops::Range;

use namebound_entity::{Entity, EntityId};

use super::Renderer;
use crate::cells::truth;
use crate::language::stored::StoredValues;
use crate::language::{Expr, Kw, Literal, Role, number};
use crate::{schema, spelling};

impl<'a> Renderer<'a> {
    /// A literal, given what it is compared with and by which test.
    pub(super) fn literal(&mut self, literal: &Literal, against: Option<(&Expr, Kw)>) -> String {
        let subject = against.map(|(subject, _)| subject);
        let column = subject.and_then(Expr::column).map(|id| &self.tables[id]);
        let dialect = self.tables.dialect;
        match literal {
            Literal::Text(words) => self.text(words, subject),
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
            Literal::Number(_, value) | Literal::DeclaredNumber(value) => {
                self.number(value, column)
            }
            Literal::DeclaredText(text) => dialect.text(text),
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

    /// Text that is no part of a [test of text](Self::text_test).
    fn text(&mut self, words: &Range<usize>, subject: Option<&Expr>) -> String {
        let dialect = self.tables.dialect;
        let typed = self.typed(words);
        let Some(subject) = subject else { return dialect.text(typed) };

        let column = subject.column().map(|id| &self.tables[id]);
        if let Some(stored) = subject.column().and_then(|id| self.stored_value(id, words)) {
            return dialect.text(stored);
        }
        // Any text sorts after every number, so `> '1,200'` would match nothing.
        if (subject.is_numeric() || column.is_some_and(|column| column.has_tag(schema::NUMBER)))
            && let Some(value) = number::read_run(self.request, words, subject.head())
        {
            return self.number(&value, column);
        }
        dialect.text(&match subject.head() {
            _ if self.is_time(subject) => self.date(typed),
            Some(Kw::Lower) => typed.to_ascii_lowercase(),
            Some(Kw::Upper) => typed.to_ascii_uppercase(),
            _ => self.typed_value(subject.column(), words).to_owned(),
        })
    }

    pub(super) fn typed(&self, words: &Range<usize>) -> &'a str {
        self.request.slice(words.clone()).unwrap_or_default()
    }

    /// The words with the marks beside them that belong to the value, which a model may leave
    /// out: its signs, and whatever a value of `column` starts or ends with.
    pub(super) fn typed_value(&self, column: Option<EntityId>, words: &Range<usize>) -> &'a str {
        let signed = spelling::with_signs(self.request, words.clone());
        let letters = spelling::bare(self.typed(words));
        // A hyphen that is no sign only leads on to other words.
        let leads_on = self.typed(&(signed.end..signed.end + 1)) == "-";
        let wider = self.request.values().iter().filter(|found| {
            Some(found.entity) == column
                && found.words.start <= signed.start
                && (found.words.end == signed.end || found.words.end > signed.end && !leads_on)
                && spelling::bare(self.typed(&found.words)) == letters
        });
        self.typed(
            wider.map(|found| &found.words).max_by_key(|words| words.len()).unwrap_or(&signed),
        )
    }

    /// The value of `column` that the words spell, if there is only one. A number or a date must
    /// be typed as it is stored.
    pub(super) fn stored_value(&self, column: EntityId, words: &Range<usize>) -> Option<&'a str> {
        let typed = self.typed_value(Some(column), words);
        let same = StoredValues::new(self.tables, self.request, column).same(typed);
        let is_worded = same.len() == 1 && typed.contains(char::is_alphabetic);
        same.into_iter().find(|value| is_worded || typed.contains(value))
    }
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
