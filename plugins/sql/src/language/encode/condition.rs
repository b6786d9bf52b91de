//! Reads conditions.

use namebound_entity::Result;
use sqlparser::ast::{self as sql, BinaryOperator as Op};

use super::Encoder;
use super::from::terms;
use super::literal::SqlLiteral;
use crate::language::{Expr, Kw, unsupported};
use crate::lexer::{self, Piece};
use crate::syntax::unwrapped;

impl Encoder<'_> {
    pub(super) fn condition(&mut self, source: &sql::Expr) -> Result<Expr> {
        self.descend(|this| match this.test(source)? {
            Some(test) => Ok(test),
            None => Ok(is(this.value(source)?, Kw::True)),
        })
    }

    /// The terms of a chain of ANDs. Two neighbours that name one period become one test.
    pub(super) fn conjuncts(&mut self, mut terms: &[&sql::Expr]) -> Result<Vec<Expr>> {
        let mut tests: Vec<Expr> = Vec::new();
        while let [term, rest @ ..] = terms {
            if let [next, rest @ ..] = rest
                && let Some(range) = self.range_of_two(term, next)?
            {
                tests.push(range);
                terms = rest;
                continue;
            }
            let test = self.condition(term)?;
            let joint = tests.last().and_then(|last| {
                self.months_of_year(last, &test).or_else(|| self.months_of_year(&test, last))
            });
            tests.truncate(tests.len() - usize::from(joint.is_some()));
            tests.push(joint.unwrap_or(test));
            terms = rest;
        }
        Ok(tests)
    }

    /// The condition that `source` is, or `None` if it is a value.
    pub(super) fn test(&mut self, source: &sql::Expr) -> Result<Option<Expr>> {
        let (test, negated) = match unwrapped(source) {
            sql::Expr::BinaryOp { op: Op::And, .. } => {
                return Ok(Expr::all(self.conjuncts(&terms(source))?));
            }
            sql::Expr::BinaryOp { left, op: Op::Or, right } => {
                (Expr::apply(Kw::Or, [self.condition(left)?, self.condition(right)?]), false)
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
            sql::Expr::Function(call) => return self.period_to_date(call),
            _ => return Ok(None),
        };
        Ok(Some(if negated { negate(test) } else { test }))
    }

    pub(super) fn compare(&mut self, left: &sql::Expr, op: Kw, right: &sql::Expr) -> Result<Expr> {
        if self.written(left).is_some() && self.written(right).is_none() {
            return self.compare(right, mirrored(op), left);
        }
        let subject = self.value(left)?;
        if let Some(test) = self.open_range(&subject, op, right) {
            return Ok(test);
        }
        let object = self.object(right, &subject, matches!(op, Kw::Equal | Kw::NotEqual))?;
        let object = self.or_converted(object, right);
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
        let ends = self.written(low).zip(self.written(high));
        if let Some([low, high]) =
            ends.and_then(|(low, high)| self.find_span(low.text(), high.text()))
        {
            return Ok(Expr::apply(Kw::Between, [subject, low, high]));
        }
        if let Some(test) = self.range(&subject, low, high) {
            return Ok(test);
        }
        let first = self.object(low, &subject, false)?;
        let last = self.object(high, &subject, false)?;
        let low = self.or_converted(first, low);
        let high = self.or_converted(last, high);
        Ok(Expr::apply(Kw::Between, [subject, low, high]))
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
        let is_exact = |written: &SqlLiteral| {
            let pieces = lexer::pieces(written.text(), escape);
            pieces.contains(&Piece::AnyText) && !pieces.contains(&Piece::AnyLetter)
        };
        let written = self.written(pattern).filter(|it| !self.is_verbatim || is_exact(it));
        let read = written.and_then(|written| split_pattern(written.text(), escape));
        let (test, text) =
            read.ok_or_else(|| unsupported(format_args!("the pattern {pattern}")))?;
        let subject = match self.value(value)? {
            // LIKE ignores case already.
            Expr::Apply(Kw::Lower | Kw::Upper, mut operands) => operands.remove(0),
            subject => subject,
        };
        if test == Kw::StartsWith
            && let Some(test) = self.date_prefix(&subject, &text)
        {
            return Ok(test);
        }
        let object = match test {
            Kw::Equal => self.literal(SqlLiteral::Text(text), Some(&subject), true),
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

pub(super) fn is(value: Expr, truth: Kw) -> Expr {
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
    let letter = |piece: &Piece| if let Piece::Letter(letter) = piece { *letter } else { '_' };
    let pieces = lexer::pieces(pattern, escape);
    let runs = pieces.split(|piece| *piece == Piece::AnyText);
    let pieces = Vec::from_iter(runs.map(|run| String::from_iter(run.iter().map(letter))));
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
