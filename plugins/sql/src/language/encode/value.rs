//! Reads values other than calls.

use namebound_entity::Result;
use sqlparser::ast::{self as sql, BinaryOperator as Op};

use super::Encoder;
use super::analytic::bucket;
use super::condition::is;
use super::function::part;
use crate::cells::truth;
use crate::language::{Expr, Kw, shorthand, unsupported};
use crate::schema;
use crate::syntax::{column_name, unwrapped};

impl Encoder<'_> {
    pub(super) fn value(&mut self, source: &sql::Expr) -> Result<Expr> {
        if let Some(written) = self.written(source) {
            return Ok(self.literal(written, None, false));
        }
        if let Some(metric) = self.metric(unwrapped(source)) {
            return Ok(Expr::Column(metric));
        }
        self.descend(|this| match this.test(source)? {
            Some(test) => {
                Ok(Expr::apply(Kw::Case, [test, Expr::constant(Kw::One), Expr::constant(Kw::Zero)]))
            }
            None => this.computed(unwrapped(source)),
        })
    }

    pub(super) fn subquery(&mut self, query: &sql::Query) -> Result<Expr> {
        if self.is_verbatim {
            return Err(unsupported("a subquery here"));
        }
        Ok(Expr::Subquery(Box::new(self.query(query)?)))
    }

    fn computed(&mut self, source: &sql::Expr) -> Result<Expr> {
        if let Some((qualifier, name)) = column_name(source) {
            return self.resolve(qualifier, name).ok_or_else(|| self.unknown_column(source, name));
        }
        if let Some(call) = self.spelled_call(source)? {
            return Ok(call);
        }
        match source {
            sql::Expr::Subquery(query) => self.subquery(query),
            sql::Expr::BinaryOp { left, op, right } => self.arithmetic(left, op, right),
            sql::Expr::UnaryOp { op: sql::UnaryOperator::Minus, expr } => {
                Ok(Expr::apply(Kw::Negative, [self.value(expr)?]))
            }
            sql::Expr::UnaryOp { op: sql::UnaryOperator::Plus, expr } => self.value(expr),
            sql::Expr::Cast { expr, data_type, .. } => self.cast(expr, &data_type.to_string()),
            sql::Expr::Case { conditions, .. } if let Some(bands) = self.bands(conditions)? => {
                Ok(bands)
            }
            sql::Expr::Case { operand, conditions, else_result, .. } => {
                let mut operands = Vec::new();
                for arm in conditions {
                    operands.push(match operand {
                        Some(subject) => self.compare(subject, Kw::Equal, &arm.condition)?,
                        None => self.condition(&arm.condition)?,
                    });
                    operands.push(self.value(&arm.result)?);
                }
                self.case(operands, else_result.as_deref())
            }
            sql::Expr::Substring { expr, substring_from: Some(start), substring_for, .. } => {
                let arguments = [Some(expr), Some(start), substring_for.as_ref()];
                self.call(
                    "substr",
                    &arguments.into_iter().flatten().map(|a| &**a).collect::<Vec<_>>(),
                )
            }
            sql::Expr::Trim { expr, trim_where: None, trim_what: None, trim_characters: None } => {
                self.call("trim", &[expr])
            }
            sql::Expr::Extract { field, expr, .. } => {
                self.call(&field.to_string().to_lowercase(), &[expr])
            }
            sql::Expr::Function(function) => self.function(function),
            _ => Err(unsupported(source)),
        }
    }

    pub(super) fn case(
        &mut self,
        mut arms: Vec<Expr>,
        otherwise: Option<&sql::Expr>,
    ) -> Result<Expr> {
        let otherwise = otherwise.map(|otherwise| self.value(otherwise)).transpose()?;
        arms.extend(otherwise.filter(|otherwise| *otherwise != Expr::constant(Kw::Null)));
        Ok(Expr::Apply(Kw::Case, arms))
    }

    fn cast(&mut self, source: &sql::Expr, target: &str) -> Result<Expr> {
        let value = self.value(source)?;
        let is_any = |names: &[&str]| names.iter().any(|name| target.to_uppercase().contains(name));
        if is_any(&["INT"]) {
            Ok(match value {
                Expr::Apply(Kw::YearsSince, date) => Expr::Apply(Kw::Age, date),
                _ if value.head().is_some_and(Kw::is_date_part) => value,
                _ => Expr::apply(Kw::Integer, [value]),
            })
        } else if target.eq_ignore_ascii_case("date") {
            Ok(part(Kw::Date, value))
        } else if is_any(&["TEXT"]) && value.head() == Some(Kw::Year) {
            Ok(value)
        } else if is_any(&["REAL", "FLOAT", "DOUBLE", "DECIMAL", "NUMERIC"]) {
            let tagged = value.column().is_some_and(|id| self.tables[id].has_tag(schema::NUMBER));
            Ok(if tagged || value.is_numeric() { value } else { Expr::apply(Kw::Real, [value]) })
        } else {
            Err(unsupported(format_args!("a cast to {target}")))
        }
    }

    fn arithmetic(&mut self, left: &sql::Expr, op: &Op, right: &sql::Expr) -> Result<Expr> {
        let operator = match op {
            Op::Plus => Kw::Plus,
            Op::Minus => Kw::Minus,
            Op::Multiply => Kw::Times,
            Op::Divide => Kw::Divide,
            Op::Modulo => Kw::Modulo,
            Op::StringConcat => {
                return Ok(Expr::apply(Kw::Concat, [self.value(left)?, self.value(right)?]));
            }
            _ => return Err(unsupported(format_args!("the operator {op}"))),
        };
        if operator == Kw::Minus
            && let Some(days) = self.days_between(left, right)?
        {
            return Ok(days);
        }
        let left = without_cast(self.value(left)?);
        if let (Kw::Divide, Some([now, date])) = (operator, left.operands_of(Kw::DaysBetween))
            && matches!(now.head(), Some(Kw::Now | Kw::Today))
            && self.written(right).is_some_and(|days| days.text() == "365.25")
        {
            return Ok(Expr::apply(Kw::YearsSince, [date.clone()]));
        }
        if let Some(span) =
            self.written(right).and_then(|it| in_other_unit(&left, operator, it.text()))
        {
            return Ok(span);
        }
        let right = without_cast(self.value(right)?);
        let result = match operator {
            Kw::Times => product(left, right),
            Kw::Divide => quotient(left, right),
            _ => Expr::apply(operator, [left, right]),
        };
        Ok(self
            .share_of_yes(&result)
            .or_else(|| date_idiom(&result))
            .or_else(|| bucket(&result))
            .unwrap_or(result))
    }

    /// The sum of a yes/no column over the count of rows.
    fn share_of_yes(&self, value: &Expr) -> Option<Expr> {
        let Expr::Apply(operator @ (Kw::Divide | Kw::PercentOf), operands) = value else {
            return None;
        };
        let [Expr::Apply(Kw::Sum, summed), Expr::Apply(Kw::CountRows, _)] = &operands[..] else {
            return None;
        };
        let share = if *operator == Kw::Divide { Kw::ShareIf } else { Kw::PercentIf };
        truth::is_yes_no(&self.tables[summed[0].column()?])
            .then(|| shorthand::share(share, is(summed[0].clone(), Kw::True)))
    }
}

pub(super) fn is_number(expr: &Expr, wanted: &str) -> bool {
    expr.number() == Some(wanted)
}

/// The quarter of a date or the year before this one, if that is what some arithmetic computes.
fn date_idiom(value: &Expr) -> Option<Expr> {
    fn undo<'e>(value: &'e Expr, operator: Kw, number: &str) -> Option<&'e Expr> {
        let [left, right] = value.operands_of(operator)? else { return None };
        is_number(right, number).then_some(left)
    }
    if undo(value, Kw::Minus, "1") == Some(&shorthand::period(Kw::ThisYear)) {
        return Some(shorthand::period(Kw::LastYear));
    }
    let rounded_up = || undo(undo(value, Kw::Divide, "3")?, Kw::Plus, "2");
    let from_zero = || undo(undo(undo(value, Kw::Plus, "1")?, Kw::Divide, "3")?, Kw::Minus, "1");
    let date = rounded_up().or_else(from_zero)?.operands_of(Kw::Month)?;
    Some(Expr::apply(Kw::Quarter, date))
}

/// The span that another becomes by arithmetic with a number, as days become hours by 24.
fn in_other_unit(span: &Expr, operator: Kw, number: &str) -> Option<Expr> {
    let Expr::Apply(unit, dates) = span else { return None };
    let seconds = |unit: Kw| {
        unit.seconds_in_unit().or((unit == Kw::DaysBetween).then_some(86_400)).map(f64::from)
    };
    let number: f64 = number.parse().ok()?;
    let size = match operator {
        Kw::Times => seconds(*unit)? / number,
        Kw::Divide => seconds(*unit)? * number,
        _ => return None,
    };
    let unit = Kw::ALL.iter().find(|&&other| seconds(other) == Some(size))?;
    Some(Expr::Apply(*unit, dates.clone()))
}

/// Arithmetic converts text by itself, and division is always exact.
fn without_cast(expr: Expr) -> Expr {
    match expr {
        Expr::Apply(Kw::Real, mut operands) => operands.remove(0),
        other => other,
    }
}

/// A product with any literal last, no `* 1.0`, and `a / b * 100` as a percentage.
fn product(left: Expr, right: Expr) -> Expr {
    let (left, right) = if left.is_literal() { (right, left) } else { (left, right) };
    match left {
        _ if is_number(&right, "1") => left,
        Expr::Apply(Kw::Divide, operands) if is_number(&right, "100") => {
            Expr::Apply(Kw::PercentOf, operands)
        }
        _ => Expr::apply(Kw::Times, [left, right]),
    }
}

/// A quotient with no guard against zero, and `a * 100 / b` as a percentage.
fn quotient(left: Expr, right: Expr) -> Expr {
    let right = match right {
        Expr::Apply(Kw::NullIf, mut operands)
            if operands.get(1).is_some_and(|o| is_number(o, "0")) =>
        {
            operands.remove(0)
        }
        other => other,
    };
    match left {
        Expr::Apply(Kw::Times, mut operands) if is_number(&operands[1], "100") => {
            Expr::apply(Kw::PercentOf, [operands.remove(0), right])
        }
        _ => Expr::apply(Kw::Divide, [left, right]),
    }
}
