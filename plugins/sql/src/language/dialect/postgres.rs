//! How PostgreSQL spells calls, and the casts that its strict types need.

use super::{Term, listed, plain_call};
use crate::cells::truth;
use crate::language::{Kw, Precedence, Role, Type};
use crate::lexer::quoted_with;

pub(super) fn call(function: Kw, arguments: Vec<Term>) -> String {
    let common = Type::common(arguments.iter().map(|term| term.kind));
    let converted = |(position, term)| argument(function, position, term, common);
    let arguments: Vec<_> = arguments.into_iter().enumerate().map(converted).collect();
    let first = arguments.first().map_or("", |term| term.text.as_str());
    let part = |field| format!("EXTRACT({field} FROM {first})");
    let start = |unit| format!("CAST(DATE_TRUNC('{unit}', {first}) AS date)");
    let apart = |field| format!("EXTRACT({field} FROM AGE({}))", listed(&arguments));
    // The ISO week would put the first days of a year in its week 52.
    let week = || format!("FLOOR(({} + 7 - {}) / 7)", part("DOY"), part("ISODOW"));
    match function {
        Kw::Instr => format!("STRPOS({})", listed(&arguments)),
        Kw::Real => format!("CAST({first} AS float)"),
        // A cast alone would round.
        Kw::Integer => format!("CAST(TRUNC({first}) AS bigint)"),
        Kw::Today => "CURRENT_DATE".to_owned(),
        Kw::Now => "NOW()".to_owned(),
        Kw::Year => part("YEAR"),
        Kw::Quarter => part("QUARTER"),
        Kw::Month => part("MONTH"),
        Kw::Week => week(),
        Kw::YearWeek => format!("(TO_CHAR({first}, 'YYYY-') || TO_CHAR({}, 'FM00'))", week()),
        Kw::Day => part("DAY"),
        Kw::Weekday => part("DOW"),
        Kw::Hour => part("HOUR"),
        Kw::Minute => part("MINUTE"),
        Kw::YearQuarter => format!("TO_CHAR({first}, 'YYYY-\"Q\"Q')"),
        Kw::YearMonth => format!("TO_CHAR({first}, 'YYYY-MM')"),
        Kw::Date => format!("CAST({first} AS date)"),
        Kw::Age => format!("EXTRACT(YEAR FROM AGE(CAST({first} AS date)))"),
        Kw::YearsSince => format!("(EXTRACT(EPOCH FROM NOW() - ({first})) / 31557600)"),
        Kw::StartOfWeek => start("week"),
        Kw::StartOfMonth => start("month"),
        Kw::StartOfQuarter => start("quarter"),
        Kw::StartOfYear => start("year"),
        Kw::DaysBetween => days_between(&arguments[0], &arguments[1]),
        _ if let Some(size) = function.seconds_in_unit() => {
            let earlier = arguments[1].within(Precedence::Multiplicative);
            let seconds = format!("EXTRACT(EPOCH FROM {first} - {earlier})");
            if size == 1 { seconds } else { format!("{seconds} / {size}") }
        }
        Kw::MonthsBetween => format!("{} * 12 + {}", apart("YEAR"), apart("MONTH")),
        Kw::YearsBetween => apart("YEAR"),
        _ if let Some((sign, units)) = function.shift() => match &*units {
            _ if function.gives_a_time() => format!("NOW() {sign} INTERVAL '{first} {units}'"),
            "quarters" => {
                format!("CAST(CURRENT_DATE {sign} {first} * INTERVAL '3 months' AS date)")
            }
            "days" => format!("CURRENT_DATE {sign} {first}"),
            "weeks" => format!("CURRENT_DATE {sign} {first} * 7"),
            _ => format!("CAST(CURRENT_DATE {sign} INTERVAL '{first} {units}' AS date)"),
        },
        Kw::DaysLater => format!("{first} + {}", arguments[1].within(Precedence::Multiplicative)),
        Kw::MonthsLater => later(first, &arguments[1], "month"),
        Kw::YearsLater => later(first, &arguments[1], "year"),
        _ => plain_call(function, &arguments),
    }
}

/// An argument, in the type that the function takes there.
fn argument(function: Kw, position: usize, term: Term, common: Type) -> Term {
    use Kw::*;
    match (function, position) {
        _ if function.role() == Role::Ago => term,
        (Coalesce | NullIf, _) => one_of(term, common),
        (Round | Substr | DaysLater, 1..) => integer(term),
        (Length | Lower | Upper | Trim | Instr | Replace | Substr, _) => text(term),
        // No ROUND takes a float and a number of places.
        (Round, _) => exact(term),
        (Real, _) if term.kind == Type::Text => term,
        (Abs | Real | Integer, _) | (MonthsLater | YearsLater, 1) => number(term),
        (Date | Age, _) => term,
        (DaysLater | MonthsBetween | YearsBetween, _) if term.kind != Type::Date => {
            cast(term, "date", Type::Date)
        }
        (Hour | Minute | HoursBetween | MinutesBetween | SecondsBetween, _)
            if term.kind == Type::Date =>
        {
            cast(term, "timestamp", Type::Timestamp)
        }
        _ => moment(term),
    }
}

fn days_between(last: &Term, first: &Term) -> String {
    let difference = format!("{} - {}", last.text, first.within(Precedence::Multiplicative));
    match (last.kind, first.kind) {
        (Type::Date, Type::Date) => difference,
        _ => format!("EXTRACT(EPOCH FROM {difference}) / 86400"),
    }
}

fn later(date: &str, amount: &Term, unit: &str) -> String {
    let interval = match amount.text.parse::<i64>() {
        Ok(amount) => format!("INTERVAL '{amount} {unit}s'"),
        Err(_) => format!("{} * INTERVAL '1 {unit}'", amount.within(Precedence::Multiplicative)),
    };
    format!("CAST({date} + {interval} AS date)")
}

pub(super) fn aggregate(function: Kw, distinct: &str, value: Term) -> String {
    let value = match (function, value.kind) {
        (Kw::GroupConcat, _) => return format!("STRING_AGG({distinct}{}, ',')", text(value).text),
        (Kw::Sum | Kw::Avg, _) | (Kw::Min | Kw::Max, Type::Boolean) => number(value),
        _ => value,
    };
    format!("{}{distinct}{})", function.text(), value.text)
}

pub(super) fn operands(left: Term, operator: Kw, right: Term) -> (Term, Term) {
    let may_be_whole = |term: &Term| matches!(term.kind, Type::Whole | Type::Unknown);
    match operator {
        Kw::And | Kw::Or => (left, right),
        Kw::Concat if right.kind == Type::Text => (left, right),
        Kw::Concat => (text(left), right),
        Kw::Modulo => (exact(left), divisor(exact(right))),
        Kw::PercentOf => (number(left), divisor(number(right))),
        Kw::Divide => match (number(left), number(right)) {
            (left, right) if may_be_whole(&left) && may_be_whole(&right) => {
                (cast(left, "numeric", Type::Decimal), divisor(right))
            }
            (left, right) => (left, divisor(right)),
        },
        _ => (number(left), number(right)),
    }
}

/// Dividing by zero would end the query, where the other dialects give NULL.
fn divisor(term: Term) -> Term {
    if term.text.parse::<f64>().is_ok_and(f64::is_normal) {
        return term;
    }
    Term::atom(format!("NULLIF({}, 0)", term.text), term.kind)
}

pub(super) fn beside(value: Term, other: Type, as_text: bool) -> Term {
    match (value.kind, other) {
        (Type::Text, Type::Date | Type::Timestamp) => moment(value),
        (Type::Text, _) if other.is_number() && !as_text => number(value),
        (own, Type::Text) if own.is_number() && as_text => text(value),
        (Type::Other | Type::Boolean, Type::Text) => text(value),
        (Type::Boolean | Type::Money, _) if other.is_number() => number(value),
        _ => value,
    }
}

pub(super) fn literal_beside(subject: &mut Term, literal: String) -> String {
    let is_number = literal.parse::<f64>().is_ok();
    let is_truth = matches!(literal.as_str(), "TRUE" | "FALSE");
    match (subject.kind, truth::meaning(literal.trim_matches('\''))) {
        (Type::Boolean, Some(truth)) => truth.to_string().to_uppercase(),
        (Type::Text, Some(truth)) if is_truth => format!("'{truth}'"),
        (Type::Other, Some(truth)) if is_truth => format!("'{}'", u8::from(truth)),
        (kind, Some(truth)) if is_truth && kind.is_number() => u8::from(truth).to_string(),
        // In quotes, it takes whatever type it is compared with.
        (Type::Text | Type::Other, _) if is_number => quoted_with(&literal, '\''),
        (Type::Money, _) if is_number => {
            *subject = Term::atom(format!("CAST({} AS numeric)", subject.text), Type::Decimal);
            literal
        }
        _ => literal,
    }
}

pub(super) fn one_of(value: Term, common: Type) -> Term {
    match common {
        Type::Text => text(value),
        _ if common.is_number() => number(value),
        _ => value,
    }
}

pub(super) fn text(term: Term) -> Term {
    match term.kind {
        Type::Text | Type::Unknown => term,
        _ => cast(term, "text", Type::Text),
    }
}

pub(super) fn number(term: Term) -> Term {
    match term.kind {
        Type::Text | Type::Money => cast(term, "numeric", Type::Decimal),
        Type::Boolean => cast(term, "integer", Type::Whole),
        _ => term,
    }
}

fn exact(term: Term) -> Term {
    match term.kind {
        Type::Float | Type::Unknown => cast(term, "numeric", Type::Decimal),
        _ => number(term),
    }
}

/// A count such as `COUNT(*)` is a `bigint`, which functions of an `integer` do not take.
fn integer(term: Term) -> Term {
    if term.text.parse::<i32>().is_ok() { term } else { cast(term, "integer", Type::Whole) }
}

fn moment(term: Term) -> Term {
    match term.kind {
        Type::Text | Type::Unknown => cast(term, "timestamp", Type::Timestamp),
        _ => term,
    }
}

fn cast(term: Term, name: &str, kind: Type) -> Term {
    Term::atom(format!("CAST({} AS {name})", term.text), kind)
}
