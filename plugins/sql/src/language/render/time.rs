//! Makes comparisons with dates mean what a person means by them.

use namebound_entity::{Entity, Likeness, name_words};

use super::Renderer;
use crate::language::dialect::{Dialect, Term, start_of_earlier_month};
use crate::language::keyword::{Kw, Role};
use crate::language::tree::{Expr, Literal};
use crate::language::types::Type;
use crate::language::{date, number};
use crate::schema;

impl Renderer<'_> {
    /// Whether a value is a date in ISO form, as far as its type, name and values tell.
    pub(super) fn is_time(&self, value: &Expr) -> bool {
        match value {
            Expr::Apply(Kw::Min | Kw::Max, operands) => self.is_time(&operands[0]),
            Expr::Apply(head, _) => {
                head.gives_a_date() || matches!(head, Kw::YearMonth | Kw::Now | Kw::HoursAgo)
            }
            _ => value.column().is_some_and(|column| holds_dates(&self.tables[column])),
        }
    }

    /// Typed text as an ISO date, if it can only be one.
    pub(super) fn date(&mut self, typed: &str) -> String {
        match &date::readings(typed)[..] {
            [only] => return only.clone(),
            [one, other] => self.warn(format!(
                "{typed:?} could be {one} or {other}, so it was left as typed; write one of those"
            )),
            _ => {}
        }
        typed.to_owned()
    }

    /// The part of a date column to compare, when all `objects` are coarser than it is.
    /// No date equals `2023`, and no noon is on or before its own day.
    pub(super) fn coarser_part(&self, subject: &Expr, test: Kw, objects: &[Expr]) -> Option<Kw> {
        let id = subject.column()?;
        let column = &self.tables[id];
        let is_stored = |object: &Expr| match object {
            Expr::Literal(Literal::Text(words) | Literal::Number(words, _)) => {
                self.stored_value(id, words).is_some_and(|found| found.likeness == Likeness::Exact)
            }
            _ => false,
        };
        let part = self.precision(objects.first()?)?;
        let is_needed = match part {
            Kw::Date => holds_times_of_day(column) && !matches!(test, Kw::Less | Kw::AtLeast),
            _ => !has_word(column, &["year", "month"]),
        };
        let agree =
            objects.iter().all(|object| self.precision(object) == Some(part) && !is_stored(object));
        (holds_dates(column) && test.role() != Role::Pattern && is_needed && agree).then_some(part)
    }

    /// Whether a value names a year, a month or a day.
    fn precision(&self, value: &Expr) -> Option<Kw> {
        let text = match value {
            Expr::Literal(Literal::Text(words)) => self.typed(words),
            Expr::Literal(Literal::Number(_, digits)) => digits,
            _ => return value.head()?.gives_a_date().then_some(Kw::Date),
        };
        if text.len() == "YYYY".len() && number::is_whole(text) {
            return Some(Kw::Year);
        }
        match &date::readings(text)[..] {
            [only] if only.len() == "YYYY-MM".len() => Some(Kw::YearMonth),
            [only] if only.len() == "YYYY-MM-DD".len() => Some(Kw::Date),
            _ => None,
        }
    }

    /// A call that needs only the month of `N MONTHS AGO`. It counts from the first of the month,
    /// because SQLite takes a month before 31 March to be 3 March.
    pub(super) fn earlier_month(&mut self, function: Kw, operands: &[Expr]) -> Option<String> {
        let (
            Kw::StartOfMonth | Kw::YearMonth | Kw::Month | Kw::Quarter | Kw::Year,
            [Expr::Apply(Kw::MonthsAgo, count)],
        ) = (function, operands)
        else {
            return None;
        };
        if self.tables.dialect != Dialect::Sqlite {
            return None;
        }
        let start = start_of_earlier_month(&self.expr(&count[0]));
        Some(match function {
            Kw::StartOfMonth => start,
            _ => Dialect::Sqlite.call(function, vec![Term::atom(start, Type::Date)]),
        })
    }
}

fn holds_dates(column: &Entity) -> bool {
    // SQLite has no date type, so text columns with such names hold most of its dates.
    let is_named_so = has_word(column, &["date"]) || is_named_as_a_moment(column);
    let is_iso = |value: &String| {
        let day: String = value.chars().take("YYYY-MM-DD".len()).collect();
        day.is_empty() || date::readings(&day).contains(&day)
    };
    (column.has_tag(schema::TIME) || is_named_so && !column.has_tag(schema::NUMBER))
        && column.values.iter().all(is_iso)
}

fn holds_times_of_day(column: &Entity) -> bool {
    let declared = column.properties.get(schema::DECLARED_TYPE);
    declared.is_some_and(|declared| declared.to_uppercase().contains("TIME"))
        || is_named_as_a_moment(column)
        || column.values.iter().any(|value| value.contains(':'))
}

fn is_named_as_a_moment(column: &Entity) -> bool {
    has_word(column, &["timestamp", "datetime"])
        || name_words(&column.name).last().is_some_and(|word| word == "at")
}

fn has_word(column: &Entity, words: &[&str]) -> bool {
    name_words(&column.name).iter().any(|word| words.contains(&word.as_str()))
}
