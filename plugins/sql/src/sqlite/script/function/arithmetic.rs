//! Operators and sums, on numbers, dates and intervals.

use rusqlite::functions::{Aggregate, Context};
use rusqlite::types::Value;

use super::{cannot, failure, integer, number};
use crate::lexer::Flavor;
use crate::sqlite::script::value::interval::Interval;
use crate::sqlite::script::value::time::{self, DateOrder, Moment};
use crate::sqlite::script::value::{rounded, text_of};

/// The digits of a float that are sure to be those of the decimal that it stands for.
const DIGITS: i32 = 15;

enum Operand {
    Number(f64),
    Moment(Moment),
    Interval(Interval),
}

impl Operand {
    fn of(value: &Value, flavor: Flavor) -> Option<Self> {
        number(value).map(Self::Number).or_else(|| {
            let text = text_of(value);
            let moment = Moment::read(&text, flavor, DateOrder::default()).map(Self::Moment);
            let is_dated = time::starts_with_date(&text);
            let interval = Interval::read(&text).filter(|_| !is_dated).map(Self::Interval);
            if text.contains(char::is_alphabetic) {
                interval.or(moment)
            } else {
                moment.or(interval)
            }
        })
    }
}

pub(super) fn call(name: &str, arguments: &[Value], flavor: Flavor) -> Option<Value> {
    // A whole number stays one.
    let like = |given: &Value, result: f64| match given {
        Value::Integer(_) if result.abs() < 9e15 => Value::Integer(result as i64),
        _ => Value::Real(result),
    };
    Some(match (name, arguments) {
        ("plus" | "minus" | "times" | "ratio" | "quotient" | "mod", [left, right]) => {
            operate(name, left, right, flavor)?
        }
        ("round" | "floor" | "ceil" | "trunc", [whole @ Value::Integer(_)]) => whole.clone(),
        ("round", [value]) => rounded(number(value)?, 0).into(),
        ("round", [value, places]) => {
            like(value, rounded(number(value)?, integer(places)?.try_into().ok()?))
        }
        ("floor", [value]) => like(&Value::Integer(0), number(value)?.floor()),
        ("ceil", [value]) => like(&Value::Integer(0), number(value)?.ceil()),
        ("trunc", [value]) => like(&Value::Integer(0), number(value)?.trunc()),
        ("trunc", [value, places]) => {
            let scale = 10_f64.powi(integer(places)?.try_into().ok()?);
            let scaled = number(value)? * scale;
            like(value, decimal(scaled, scaled).trunc() / scale)
        }
        ("power", [base, exponent]) => number(base)?.powf(number(exponent)?).into(),
        ("sqrt", [value]) => number(value)?.sqrt().into(),
        ("greatest" | "least", _) => {
            let mut ranked = Vec::new();
            for value in arguments.iter().filter(|value| **value != Value::Null) {
                ranked.push(match Operand::of(value, flavor)? {
                    Operand::Number(number) => ((number, None), value),
                    Operand::Moment(moment) => ((0.0, Some(moment.civil)), value),
                    Operand::Interval(interval) => ((interval.length() as f64, None), value),
                });
            }
            ranked.sort_by(|(one, _), (other, _)| {
                one.0.total_cmp(&other.0).then(one.1.cmp(&other.1))
            });
            let chosen = if name == "least" { ranked.first() } else { ranked.last() };
            chosen.map_or(Value::Null, |(_, value)| (*value).clone())
        }
        _ => return None,
    })
}

fn operate(name: &str, left: &Value, right: &Value, flavor: Flavor) -> Option<Value> {
    if matches!(name, "ratio" | "quotient" | "mod") && number(right) == Some(0.0) {
        return matches!(flavor, Flavor::MySql | Flavor::Sqlite).then_some(Value::Null);
    }
    if let (&Value::Integer(left), &Value::Integer(right)) = (left, right) {
        let exact = match name {
            "plus" => left.checked_add(right),
            "minus" => left.checked_sub(right),
            "times" => left.checked_mul(right),
            "quotient" => left.checked_div(right),
            "mod" => left.checked_rem(right),
            _ => None,
        };
        if let Some(exact) = exact {
            return Some(exact.into());
        }
    }
    let sign = if name == "minus" { -1.0 } else { 1.0 };
    let adds = matches!(name, "plus" | "minus");
    let text = |interval: Option<Interval>| Some(interval?.to_string().into());
    match (Operand::of(left, flavor)?, Operand::of(right, flavor)?) {
        (Operand::Number(left), Operand::Number(right)) => Some(Value::Real(match name {
            "plus" | "minus" => decimal(left + sign * right, left.abs().max(right.abs())),
            "times" => decimal(left * right, left * right),
            "mod" => decimal(left % right, left),
            _ => decimal(left / right, left / right),
        })),
        (Operand::Interval(left), Operand::Interval(right)) if adds => {
            text(left.plus(right.times(sign)?))
        }
        (Operand::Interval(interval), Operand::Number(factor))
        | (Operand::Number(factor), Operand::Interval(interval))
            if name == "times" =>
        {
            text(interval.times(factor))
        }
        (Operand::Interval(interval), Operand::Number(divisor)) if !adds && name != "mod" => {
            text(interval.times(1.0 / divisor))
        }
        (Operand::Moment(start), Operand::Interval(interval)) if adds => {
            later(&start, interval.times(sign)?, flavor != Flavor::Postgres)
        }
        // MySQL would add to the date's digits.
        (Operand::Moment(start), Operand::Number(days)) if adds && flavor != Flavor::MySql => {
            later(&start, Interval::unit("day")?.times(sign * days)?, true)
        }
        (Operand::Moment(end), Operand::Moment(start)) if name == "minus" => {
            let interval = Interval::between(start.civil, end.civil);
            match flavor {
                Flavor::Postgres if end.has_time || start.has_time => text(Some(interval)),
                Flavor::Postgres => Some(interval.days.into()),
                Flavor::Oracle => Some((interval.length() as f64 / 864e8).into()),
                _ => None,
            }
        }
        _ => None,
    }
}

/// With `keeps_date`, a date stays one if whole days are added.
pub(super) fn later(start: &Moment, interval: Interval, keeps_date: bool) -> Option<Value> {
    let end = interval.after(start.civil)?;
    let is_date = keeps_date && !start.has_time && interval.microseconds == 0;
    Some(if is_date { end.date().to_string() } else { time::timestamp_text(end) }.into())
}

/// A result without the noise of binary floats, which the servers' decimals do not have.
fn decimal(result: f64, size: f64) -> f64 {
    if size.is_normal() { rounded(result, DIGITS - 1 - size.abs().log10() as i32) } else { result }
}

/// A sum or an average.
pub(super) struct Total {
    pub averages: bool,
}

/// The sum so far, and how many values it has.
type Running = Option<(Value, i64)>;

impl Aggregate<Running, Value> for Total {
    fn init(&self, _: &mut Context) -> rusqlite::Result<Running> {
        Ok(None)
    }

    fn step(&self, context: &mut Context, running: &mut Running) -> rusqlite::Result<()> {
        *running = match (running.take(), context.get(0)?) {
            (running, Value::Null) => running,
            (None, first) => Some((first, 1)),
            (Some((sum, count)), next) => Some((postgres("plus", sum, next)?, count + 1)),
        };
        Ok(())
    }

    fn finalize(&self, _: &mut Context, running: Option<Running>) -> rusqlite::Result<Value> {
        match running.flatten() {
            Some((sum, count)) if self.averages => postgres("ratio", sum, count.into()),
            running => Ok(running.map_or(Value::Null, |(sum, _)| sum)),
        }
    }
}

fn postgres(operator: &str, left: Value, right: Value) -> rusqlite::Result<Value> {
    operate(operator, &left, &right, Flavor::Postgres)
        .ok_or_else(|| failure(cannot(operator, &[left, right])))
}
