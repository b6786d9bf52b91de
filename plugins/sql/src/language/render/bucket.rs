//! Writes the ranges that values fall in. Each range has its lower edge and lacks its upper one.

use super::Renderer;
use super::reading::Need;
use crate::language::dialect::Term;
use crate::language::{Dialect, Expr, Kw, Precedence, Type};

impl Renderer<'_> {
    /// The lower edge of a value's range, in the unit that the request gives the `width` in.
    pub(super) fn bucket(&mut self, value: &Expr, width: &Expr) -> String {
        let dialect = self.tables.dialect;
        let typed = width.number().unwrap_or_default();
        if size(width) <= 0.0 {
            self.refuse(format!("a bucket must be wider than 0, and {typed} is not"));
        }
        if self.is_calendar_date(value) {
            self.refuse(
                "buckets of one width need numbers; group dates by week, month or year".into(),
            );
        }
        let stored = self.scaled(value, width).unwrap_or(typed.to_owned());
        let is_whole = !stored.contains('.');
        let number =
            dialect.number(self.read(value, Need::Number)).within(Precedence::Multiplicative);
        let keeps_fraction = !is_whole || dialect == Dialect::Mysql || self.is_real(value);
        let quotient = format!("{number} / {stored}{}", if keeps_fraction { "" } else { ".0" });
        if is_whole && !typed.contains('.') {
            return format!("{} * {typed}", dialect.floor(&quotient));
        }
        // In binary fractions, 0.3 / 0.1 falls short of 3, and 3 * 0.1 exceeds 0.3.
        let tidied = |number| {
            let places = Term::atom("9".into(), Type::Whole);
            dialect.call(Kw::Round, vec![Term::atom(number, Type::Float), places])
        };
        tidied(format!("{} * {typed}", dialect.floor(&tidied(quotient))))
    }

    /// A label for the range between `edges` that a value lies in. A missing value has none.
    pub(super) fn bands(&mut self, value: &Expr, edges: &[Expr]) -> String {
        let mut edges = Vec::from_iter(edges);
        edges.sort_by(|one, other| size(one).total_cmp(&size(other)));
        edges.dedup_by_key(|edge| size(edge));
        let mut text = "CASE".to_owned();
        let mut arm = |test, edge: &Expr, label: String| {
            let test = self.test(test, "", &[value.clone(), edge.clone()]);
            text += &format!(" WHEN {test} THEN {}", self.tables.dialect.text(&label));
        };
        let mut lead = String::new();
        for edge in &edges {
            let number = edge.number().unwrap_or_default();
            arm(Kw::Less, edge, format!("{lead}under {number}"));
            lead = format!("{number} to ");
        }
        if let Some(last) = edges.last() {
            arm(Kw::AtLeast, last, format!("{} and over", last.number().unwrap_or_default()));
        }
        text + " END"
    }
}

fn size(number: &Expr) -> f64 {
    number.number().and_then(|digits| digits.parse().ok()).unwrap_or_default()
}
