//! Reads conditions.

use namebound_entity::Result;
use sqlparser::ast::{self as sql, BinaryOperator as Op};

use super::literal::Written;
use super::{Encoder, unwrapped};
use crate::language::keyword::Kw;
use crate::language::tree::Expr;
use crate::language::{date, unsupported};

impl Encoder<'_> {
    pub(super) fn condition(&mut self, source: &sql::Expr) -> Result<Expr> {
        self.descend(|this| match this.test(source)? {
            Some(test) => Ok(test),
            None => Ok(is(this.value(source)?, Kw::True)),
        })
    }

    /// The condition that `source` is, or `None` if it is a value.
    pub(super) fn test(&mut self, source: &sql::Expr) -> Result<Option<Expr>> {
        let (test, negated) = match unwrapped(source) {
            sql::Expr::BinaryOp { left, op: op @ (Op::And | Op::Or), right } => {
                let keyword = if *op == Op::And { Kw::And } else { Kw::Or };
                (Expr::apply(keyword, [self.condition(left)?, self.condition(right)?]), false)
            }
            sql::Expr::BinaryOp { left, op, right } => match comparison(op) {
                Some(comparison) => (self.compare(left, comparison, right)?, false),
                None => return Ok(None),
            },
            sql::Expr::UnaryOp { op: sql::UnaryOperator::Not, expr } => {
                (self.condition(expr)?, true)
            }
            sql::Expr::IsNull(value) => (Expr::apply(Kw::IsNull, [self.value(value)?]), false),
            sql::Expr::IsNotNull(value) => (Expr::apply(Kw::IsNull, [self.value(value)?]), true),
            sql::Expr::IsTrue(value) => (self.condition(value)?, false),
            sql::Expr::IsFalse(value) => (self.condition(value)?, true),
            sql::Expr::In { expr, target, negated, .. } => {
                (self.membership(expr, target)?, *negated)
            }
            sql::Expr::Between { expr, negated, low, high } => {
                (self.between(expr, low, high)?, *negated)
            }
            sql::Expr::Like { negated, expr, pattern, escape_char, .. }
            | sql::Expr::ILike { negated, expr, pattern, escape_char, .. } => {
                (self.like(expr, pattern, escape_char.as_deref())?, *negated)
            }
            sql::Expr::Exists { subquery, negated } => {
                (Expr::apply(Kw::Exists, [self.subquery(subquery)?]), *negated)
            }
            _ => return Ok(None),
        };
        Ok(Some(if negated { negate(test) } else { test }))
    }

    pub(super) fn compare(&mut self, left: &sql::Expr, op: Kw, right: &sql::Expr) -> Result<Expr> {
        if self.written(left).is_some() && self.written(right).is_none() {
            return self.compare(right, mirrored(op), left);
        }
        let subject = self.value(left)?;
        let periods = match op {
            Kw::AtLeast | Kw::Less => self.periods(right, Edge::Start),
            Kw::AtMost | Kw::Greater => self.periods(right, Edge::End),
            _ => Vec::new(),
        };
        for (part, period) in periods {
            let subject = Expr::apply(part, [subject.clone()]);
            if let Some(period) = self.period(&period, &subject) {
                return Ok(Expr::apply(op, [subject, period]));
            }
        }
        let object = self.object(right, &subject, matches!(op, Kw::Equal | Kw::NotEqual))?;
        // The text "null", where the request does not say so, is a way of writing a missing value.
        let means_null = object == Expr::constant(Kw::Null)
            || object == Expr::constant(Kw::Placeholder)
                && self
                    .written(right)
                    .is_some_and(|written| written.text().eq_ignore_ascii_case("null"));
        Ok(match op {
            Kw::Equal if means_null => Expr::apply(Kw::IsNull, [subject]),
            Kw::NotEqual if means_null => Expr::apply(Kw::IsNotNull, [subject]),
            _ => Expr::apply(op, [subject, object]),
        })
    }

    fn between(&mut self, value: &sql::Expr, low: &sql::Expr, high: &sql::Expr) -> Result<Expr> {
        let subject = self.value(value)?;
        if let Some([low, high]) = self.find_span(low, high) {
            return Ok(Expr::apply(Kw::Between, [subject, low, high]));
        }
        let ends = self.periods(high, Edge::End);
        for (part, start) in self.periods(low, Edge::Start) {
            let Some((_, end)) = ends.iter().find(|(other, _)| *other == part) else { continue };
            let subject = Expr::apply(part, [subject.clone()]);
            match (self.period(&start, &subject), self.period(end, &subject)) {
                (Some(only), _) if start == *end => {
                    return Ok(Expr::apply(Kw::Equal, [subject, only]));
                }
                (Some(start), Some(end)) => {
                    return Ok(Expr::apply(Kw::Between, [subject, start, end]));
                }
                _ => {}
            }
        }
        let (low, high) = (self.object(low, &subject, false)?, self.object(high, &subject, false)?);
        Ok(Expr::apply(Kw::Between, [subject, low, high]))
    }

    /// The month and year whose first or last day `bound` is, unless the request gives that day:
    /// "since 2023" is written `>= '2023-01-01'`, but only the year can be copied.
    fn periods(&self, bound: &sql::Expr, edge: Edge) -> Vec<(Kw, String)> {
        let Some(Written::Text(text)) = self.written(bound) else { return Vec::new() };
        let day =
            text.trim_end_matches(if edge == Edge::Start { " 00:00:00" } else { " 23:59:59" });
        let fields: Option<Vec<usize>> = day.split('-').map(|field| field.parse().ok()).collect();
        let Some(&[year, month, day_of_month]) = fields.as_deref() else { return Vec::new() };
        let (edge_month, edge_day) =
            if edge == Edge::Start { (1, 1) } else { (12, date::days_in(year, month)) };
        if day_of_month != edge_day || self.find_date(day).is_some() {
            return Vec::new();
        }
        let mut periods = vec![(Kw::YearMonth, format!("{year:04}-{month:02}"))];
        periods.extend((month == edge_month).then(|| (Kw::Year, year.to_string())));
        periods
    }

    fn period(&mut self, period: &str, subject: &Expr) -> Option<Expr> {
        let literal = self.literal(Written::Text(period.to_owned()), Some(subject), false);
        (literal != Expr::constant(Kw::Placeholder)).then_some(literal)
    }

    fn membership(&mut self, value: &sql::Expr, target: &sql::InTarget) -> Result<Expr> {
        let subject = self.value(value)?;
        let (test, members) = match target {
            sql::InTarget::Subquery(query) => (Kw::In, vec![self.subquery(query)?]),
            sql::InTarget::List(list) => {
                let members = list.iter().map(|member| self.object(member, &subject, true));
                let members: Vec<_> = members.collect::<Result<_>>()?;
                (
                    if matches!(members[..], [Expr::Literal(_)]) { Kw::Equal } else { Kw::In },
                    members,
                )
            }
            _ => return Err(unsupported("IN over anything but a list or a query")),
        };
        Ok(Expr::Apply(test, [vec![subject], members].concat()))
    }

    fn like(
        &mut self,
        value: &sql::Expr,
        pattern: &sql::Expr,
        escape: Option<&sql::Expr>,
    ) -> Result<Expr> {
        let escape = escape.and_then(|escape| self.written(escape)?.text().chars().next());
        let read = self.written(pattern).and_then(|written| split_pattern(written.text(), escape));
        let (test, text) =
            read.ok_or_else(|| unsupported(format_args!("the pattern {pattern}")))?;
        let subject = match self.value(value)? {
            // LIKE ignores case already.
            Expr::Apply(Kw::Lower | Kw::Upper, mut operands) => operands.remove(0),
            subject => subject,
        };
        let object = match test {
            Kw::Equal => self.literal(Written::Text(text), Some(&subject), true),
            _ => Expr::Literal(self.text(&text)),
        };
        Ok(Expr::apply(test, [subject, object]))
    }

    /// What `subject` is compared with.
    fn object(&mut self, source: &sql::Expr, subject: &Expr, equality: bool) -> Result<Expr> {
        match self.written(source) {
            Some(written) => Ok(self.literal(written, Some(subject), equality)),
            None => self.value(source),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Edge {
    Start,
    End,
}

fn is(value: Expr, truth: Kw) -> Expr {
    Expr::apply(Kw::Equal, [value, Expr::constant(truth)])
}

fn negate(condition: Expr) -> Expr {
    let Expr::Apply(test, mut operands) = condition else {
        return Expr::apply(Kw::Not, [condition]);
    };
    let opposite = match test {
        Kw::Not => return operands.remove(0),
        Kw::Equal if operands[1] == Expr::constant(Kw::True) => {
            return is(operands.remove(0), Kw::False);
        }
        Kw::Equal => Kw::NotEqual,
        Kw::NotEqual => Kw::Equal,
        Kw::Less => Kw::AtLeast,
        Kw::AtLeast => Kw::Less,
        Kw::Greater => Kw::AtMost,
        Kw::AtMost => Kw::Greater,
        Kw::IsNull => Kw::IsNotNull,
        Kw::IsNotNull => Kw::IsNull,
        _ => return Expr::apply(Kw::Not, [Expr::Apply(test, operands)]),
    };
    Expr::Apply(opposite, operands)
}

fn comparison(op: &Op) -> Option<Kw> {
    Some(match op {
        Op::Eq => Kw::Equal,
        Op::NotEq => Kw::NotEqual,
        Op::Lt => Kw::Less,
        Op::LtEq => Kw::AtMost,
        Op::Gt => Kw::Greater,
        Op::GtEq => Kw::AtLeast,
        _ => return None,
    })
}

/// The comparison that holds when the sides change places.
fn mirrored(comparison: Kw) -> Kw {
    match comparison {
        Kw::Less => Kw::Greater,
        Kw::Greater => Kw::Less,
        Kw::AtMost => Kw::AtLeast,
        Kw::AtLeast => Kw::AtMost,
        symmetric => symmetric,
    }
}

/// The test that a LIKE pattern makes and its text, unless it has a `%` in the middle.
fn split_pattern(pattern: &str, escape: Option<char>) -> Option<(Kw, String)> {
    let mut pieces = vec![String::new()];
    let mut characters = pattern.chars();
    while let Some(character) = characters.next() {
        match character {
            _ if Some(character) == escape => pieces.last_mut()?.push(characters.next()?),
            '%' => pieces.push(String::new()),
            _ => pieces.last_mut()?.push(character),
        }
    }
    let pieces: Vec<_> = pieces.iter().map(String::as_str).collect();
    let (test, text) = match pieces[..] {
        [text] => (Kw::Equal, text),
        [text, ""] => (Kw::StartsWith, text),
        ["", text] => (Kw::EndsWith, text),
        ["", text, ""] => (Kw::Contains, text),
        _ => return None,
    };
    Some((test, text.to_owned()))
}
