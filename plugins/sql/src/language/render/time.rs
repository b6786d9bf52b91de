//! Makes comparisons with dates mean what a person means by them.

use super::Renderer;
use crate::language::dialect::{Dialect, Term, part_as_text, start_of_other_month};
use crate::language::keyword::Kw;
use crate::language::tree::{Expr, Literal};
use crate::language::types::Type;
use crate::language::{date, period};
use crate::schema;

impl Renderer<'_> {
    /// Whether a value is a date in ISO form, as far as its type, name and values tell.
    pub(super) fn is_time(&self, value: &Expr) -> bool {
        match value {
            Expr::Apply(Kw::Min | Kw::Max, operands) => self.is_time(&operands[0]),
            Expr::Apply(head, _) => {
                head.gives_a_date() || head.gives_a_time() || *head == Kw::YearMonth
            }
            _ => value.column().is_some_and(|column| period::holds_dates(&self.tables[column])),
        }
    }

    /// A value that is only shown, grouped by or sorted by. SQLite needs no cast for a date's part.
    pub(super) fn label(&mut self, value: &Expr) -> String {
        if let Expr::Apply(part, date) = value
            && self.tables.dialect == Dialect::Sqlite
            && part.is_date_part()
            && date[0].column().is_some()
            && let Some(text) = part_as_text(*part, &self.expr(&date[0]))
        {
            return text;
        }
        self.expr(value)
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

    /// Whether SQLite, which compares times as text, would sort the subject's stored `T` after the
    /// space in the object. `text` is the object as it is written.
    pub(super) fn times_differ(&self, subject: &Expr, object: &Expr, text: &str) -> bool {
        let has_mark = |id| self.tables[id].properties.contains_key(schema::HAS_TIME_MARK);
        let is_spaced = match object {
            Expr::Literal(_) => text.contains(':') && !text.contains('T'),
            Expr::Apply(head, _) => head.gives_a_time(),
            _ => false,
        };
        self.tables.dialect == Dialect::Sqlite
            && is_spaced
            && subject.column().is_some_and(has_mark)
    }

    /// A test against a quarter, or against a range whose start leaves its year to its end.
    pub(super) fn span_test(
        &mut self,
        subject: &Expr,
        test: Kw,
        not: &str,
        objects: &[Expr],
    ) -> Option<String> {
        let spans = period::spans(self.request, test, objects)?;
        let is_plain = |object: &Expr| match object {
            Expr::Literal(Literal::Text(words)) => date::readings(self.typed(words)).len() == 1,
            _ => false,
        };
        if !self.is_time(subject) || objects.iter().all(is_plain) {
            return None;
        }
        let (dialect, left) = (self.tables.dialect, self.expr(subject));
        let between = |not: &str, first: &str, last: &str| {
            format!("{left} {not}BETWEEN {} AND {}", dialect.text(first), dialect.text(last))
        };
        let [first, last] = [&spans.first()?[0], &spans.last()?[1]];
        Some(match test {
            Kw::Equal | Kw::Between => between(not, first, last),
            Kw::NotEqual => between("NOT ", first, last),
            Kw::Less | Kw::AtLeast => format!("{left} {} {}", test.text(), dialect.text(first)),
            Kw::In => {
                let each: Vec<_> = spans.iter().map(|[from, to]| between("", from, to)).collect();
                format!("{not}({})", each.join(" OR "))
            }
            _ => format!("{left} {} {}", test.text(), dialect.text(last)),
        })
    }

    /// A call that needs only the month of `MONTHS AGO` or `MONTHS AHEAD`. It counts from the
    /// first of the month, because SQLite takes a month before 31 March to be 3 March.
    pub(super) fn other_month(&mut self, function: Kw, operands: &[Expr]) -> Option<String> {
        let (
            Kw::StartOfMonth | Kw::YearMonth | Kw::Month | Kw::Quarter | Kw::Year,
            [Expr::Apply(shift @ (Kw::MonthsAgo | Kw::MonthsAhead), count)],
        ) = (function, operands)
        else {
            return None;
        };
        if self.tables.dialect != Dialect::Sqlite {
            return None;
        }
        let sign = if *shift == Kw::MonthsAgo { '-' } else { '+' };
        let start = start_of_other_month(sign, &self.expr(&count[0]));
        Some(match function {
            Kw::StartOfMonth => start,
            _ => Dialect::Sqlite.call(function, vec![Term::atom(start, Type::Date)]),
        })
    }
}
