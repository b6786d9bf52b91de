//! Reads calls: aggregates, plain functions, and SQLite's date functions.

use namebound_entity::Result;
use sqlparser::ast as sql;

use super::Encoder;
use super::value::is_number;
use crate::language::dialect::part_of_format;
use crate::language::{Expr, Kw, Literal, Role, shorthand, unsupported};
use crate::schema;
use crate::syntax::{self, last_part, unwrapped};

impl Encoder<'_> {
    pub(super) fn function(&mut self, function: &sql::Function) -> Result<Expr> {
        if function.over.is_some() {
            return self.window(function);
        }
        if let Some(distance) = self.distance(function) {
            return Ok(distance);
        }
        let (name, arguments) = signature(function).ok_or_else(|| unsupported(function))?;
        let name = if name == "total" { "sum" } else { &name };
        let Some(aggregate) = spelled(name).filter(|found| found.role() == Role::Aggregate) else {
            return self.call(name, &arguments);
        };
        let mut operand = match arguments[..] {
            [] if aggregate == Kw::Count => Expr::constant(Kw::One),
            [value, percent] if aggregate == Kw::Percentile => {
                let percent = self.written(percent).ok_or_else(|| unsupported(function))?;
                let operands = [self.value(value)?, self.signed(percent.text(), Some(aggregate))];
                return Ok(Expr::apply(aggregate, operands));
            }
            // The second day only keeps the first from running over into the next month.
            [day, last]
                if aggregate == Kw::Min && last.to_string().ends_with(" months', '-1 day')") =>
            {
                return self.value(day);
            }
            [value, separator]
                if aggregate == Kw::GroupConcat
                    && self.written(separator).is_some_and(|it| it.text().trim() == ",") =>
            {
                self.value(value)?
            }
            [argument] => self.value(argument)?,
            _ => return Err(unsupported(function)),
        };
        if let Some(filter) = &function.filter {
            operand = Expr::apply(Kw::Case, [self.condition(filter)?, operand]);
        }
        let distinct = matches!(&function.args, sql::FunctionArguments::List(list)
            if list.duplicate_treatment == Some(sql::DuplicateTreatment::Distinct));
        if distinct && !matches!(aggregate, Kw::Min | Kw::Max) {
            return Ok(Expr::apply(aggregate, [Expr::apply(Kw::Distinct, [operand])]));
        }
        Ok(self.aggregate(aggregate, operand))
    }

    /// Gives the many ways of counting rows, and rows that pass a test, one form each.
    fn aggregate(&mut self, aggregate: Kw, operand: Expr) -> Expr {
        if aggregate == Kw::Count && self.is_never_null(&operand) {
            return Expr::apply(Kw::CountRows, []);
        }
        if let (Kw::Avg, Some([test, yes, no])) = (aggregate, operand.operands_of(Kw::Case))
            && is_number(no, "0")
            && (is_number(yes, "1") || is_number(yes, "100"))
        {
            let share = if is_number(yes, "1") { Kw::ShareIf } else { Kw::PercentIf };
            return shorthand::share(share, test.clone());
        }
        if let Expr::Apply(Kw::Case, arms) = &operand {
            let counts = match (aggregate, &arms[1..]) {
                (Kw::Count, [result]) => self.is_never_null(result),
                (Kw::Sum, [one]) => is_number(one, "1"),
                (Kw::Sum, [one, zero]) => is_number(one, "1") && is_number(zero, "0"),
                _ => false,
            };
            if counts {
                return Expr::apply(Kw::CountIf, [arms[0].clone()]);
            }
        }
        Expr::apply(aggregate, [operand])
    }

    fn is_never_null(&mut self, expr: &Expr) -> bool {
        match *expr {
            Expr::Column(id) => {
                self.tables[id].has_tag(schema::PRIMARY_KEY)
                    && !self.scope().has_left_join
                    && !self.is_verbatim
            }
            _ => expr.is_literal() && *expr != Expr::constant(Kw::Null),
        }
    }

    pub(super) fn call(&mut self, name: &str, arguments: &[&sql::Expr]) -> Result<Expr> {
        match (name, arguments) {
            ("current_date", []) => Ok(Expr::apply(Kw::Today, [])),
            ("current_timestamp" | "now", []) => Ok(Expr::apply(Kw::Now, [])),
            ("iif", [test, result, otherwise]) => {
                let arm = vec![self.condition(test)?, self.value(result)?];
                self.case(arm, Some(otherwise))
            }
            ("missing", [words]) => {
                let words = self.written(words).map(|words| self.text(words.text()));
                let words = words.filter(|words| matches!(words, Literal::Text(_)));
                let words = words
                    .ok_or_else(|| unsupported("a refusal of words that the request lacks"))?;
                Ok(Expr::apply(Kw::Missing, [Expr::Literal(words)]))
            }
            ("ifnull", _) => self.call("coalesce", arguments),
            ("datetime", [moment, modifiers @ ..]) => self.moment(moment, modifiers),
            ("date", [moment, modifiers @ ..]) => {
                Ok(part(Kw::Date, self.moment(moment, modifiers)?))
            }
            ("strftime", [format, moment, modifiers @ ..]) => {
                let found = self.written(format).and_then(|format| part_of_format(format.text()));
                let found =
                    found.ok_or_else(|| unsupported(format_args!("the format {format}")))?;
                Ok(part(found, self.moment(moment, modifiers)?))
            }
            _ => {
                let function =
                    spelled(name).ok_or_else(|| unsupported(format_args!("{name}()")))?;
                let operands = arguments.iter().map(|argument| self.value(argument));
                let operands: Vec<_> = operands.collect::<Result<_>>()?;
                match (function.role(), operands.len()) {
                    (Role::Period, 0) => Ok(shorthand::period(function)),
                    (Role::Window, 1..) => Ok(shorthand::window(function, &operands)),
                    (Role::Function(least, most), count) if (least..=most).contains(&count) => {
                        Ok(self.plain_call(function, operands))
                    }
                    (Role::Ago, 1) | (Role::Bucket, 2..) => Ok(Expr::Apply(function, operands)),
                    (_, 2..) if function == Kw::Per => Ok(Expr::Apply(function, operands)),
                    (_, count) => Err(unsupported(format_args!("{name}() of {count} values"))),
                }
            }
        }
    }

    fn plain_call(&self, function: Kw, operands: Vec<Expr>) -> Expr {
        if let (Kw::Substr, [date, start, length]) = (function, &operands[..])
            && date.column().is_some_and(|id| self.tables[id].has_tag(schema::TIME))
        {
            let parts = [("1", "4", Kw::Year), ("1", "7", Kw::YearMonth), ("6", "2", Kw::Month)];
            for (from, count, found) in parts.into_iter().chain([("1", "10", Kw::Date)]) {
                if is_number(start, from) && is_number(length, count) {
                    return part(found, date.clone());
                }
            }
        }
        Expr::Apply(function, operands)
    }

    /// `julianday(later) - julianday(earlier)`, if that is what the two sides are.
    pub(super) fn days_between(
        &mut self,
        left: &sql::Expr,
        right: &sql::Expr,
    ) -> Result<Option<Expr>> {
        let Some((later, earlier)) = self.julian_day(left).zip(self.julian_day(right)) else {
            return Ok(None);
        };
        Ok(Some(Expr::apply(
            Kw::DaysBetween,
            [self.moment(later, &[])?, self.moment(earlier, &[])?],
        )))
    }

    pub(super) fn julian_day<'s>(&self, source: &'s sql::Expr) -> Option<&'s sql::Expr> {
        let sql::Expr::Function(function) = unwrapped(source) else { return None };
        let (name, arguments) = signature(function)?;
        match (name.as_str(), &arguments[..]) {
            ("julianday", [moment]) => Some(moment),
            ("strftime", [format, moment]) if self.written(format)?.text() == "%J" => Some(moment),
            _ => None,
        }
    }

    /// A time value with SQLite's modifiers applied.
    pub(super) fn moment(&mut self, source: &sql::Expr, modifiers: &[&sql::Expr]) -> Result<Expr> {
        let mut moment = match self.written(source) {
            Some(written) if written.text().eq_ignore_ascii_case("now") => Expr::apply(Kw::Now, []),
            _ => self.value(source)?,
        };
        let text = |modifier: &&sql::Expr| match self.written(modifier) {
            Some(written) => written.text().to_lowercase(),
            None => modifier.to_string(),
        };
        let texts: Vec<_> = modifiers.iter().map(text).collect();
        let mut rest = &texts.iter().map(String::as_str).collect::<Vec<_>>()[..];
        loop {
            (moment, rest) = match rest {
                ["weekday 0", "-6 days", rest @ ..] | ["-6 days", "weekday 1", rest @ ..] => {
                    (part(Kw::StartOfWeek, moment), rest)
                }
                [modifier, rest @ ..] => match self.modified(moment, modifier) {
                    Some(moment) => (moment, rest),
                    None => return Err(unsupported(format_args!("the date modifier {modifier}"))),
                },
                [] => break,
            };
        }
        Ok(moment)
    }

    fn modified(&mut self, moment: Expr, modifier: &str) -> Option<Expr> {
        match modifier {
            "localtime" => Some(moment),
            "start of day" => Some(part(Kw::Date, moment)),
            "start of month" => Some(part(Kw::StartOfMonth, moment)),
            "start of year" => Some(part(Kw::StartOfYear, moment)),
            _ => {
                let (amount, unit) = modifier.split_once(' ')?;
                self.shifted(moment, amount.parse().ok()?, unit.trim_end_matches('s'))
            }
        }
    }

    fn shifted(&mut self, moment: Expr, amount: i32, unit: &str) -> Option<Expr> {
        if let (Expr::Apply(start @ Kw::StartOfMonth, of), "month" | "year")
        | (Expr::Apply(start @ Kw::StartOfYear, of), "year") = (&moment, unit)
        {
            return Some(part(*start, self.shifted(of[0].clone(), amount, unit)?));
        }
        let (ago, ahead, later) = match unit {
            "second" => (Kw::SecondsAgo, Kw::SecondsAhead, None),
            "minute" => (Kw::MinutesAgo, Kw::MinutesAhead, None),
            "hour" => (Kw::HoursAgo, Kw::HoursAhead, None),
            "day" => (Kw::DaysAgo, Kw::DaysAhead, Some(Kw::DaysLater)),
            "month" => (Kw::MonthsAgo, Kw::MonthsAhead, Some(Kw::MonthsLater)),
            "year" => (Kw::YearsAgo, Kw::YearsAhead, Some(Kw::YearsLater)),
            _ => return None,
        };
        let size = amount.unsigned_abs();
        let count = self.count(size);
        if amount != 0 && moment.head().is_some_and(|head| head.role() == Role::Clock) {
            let (shift, weeks) =
                if amount < 0 { (ago, Kw::WeeksAgo) } else { (ahead, Kw::WeeksAhead) };
            return Some(match count {
                Literal::Keyword(_) if unit == "day" && size.is_multiple_of(7) => {
                    Expr::apply(weeks, [Expr::Literal(self.count(size / 7))])
                }
                _ => Expr::apply(shift, [Expr::Literal(count)]),
            });
        }
        let count = Expr::Literal(count);
        let signed = if amount < 0 { Expr::apply(Kw::Negative, [count]) } else { count };
        Some(Expr::apply(later?, [day_of(moment), signed]))
    }
}

/// A function's lower-case name and its arguments.
pub(super) fn signature(function: &sql::Function) -> Option<(String, Vec<&sql::Expr>)> {
    Some((last_part(&function.name).to_lowercase(), syntax::arguments(function)?))
}

/// The keyword that a call of this name stands for, where `_` stands for a space.
pub(super) fn spelled(name: &str) -> Option<Kw> {
    Kw::ALL.iter().copied().find(|keyword| {
        let own = match keyword.role() {
            Role::Period | Role::Ago | Role::ToDate => Some(keyword.text()),
            _ => keyword.text().strip_suffix('('),
        };
        own.is_some_and(|own| own.replace(' ', "_").eq_ignore_ascii_case(name))
    })
}

/// A part of a moment, without conversions that change nothing.
pub(super) fn part(part: Kw, moment: Expr) -> Expr {
    let moment = if matches!(part, Kw::Hour | Kw::Minute) { moment } else { day_of(moment) };
    let moment = match (part, moment) {
        (Kw::Year, Expr::Apply(Kw::StartOfYear, mut of))
        | (
            Kw::Year | Kw::YearQuarter | Kw::YearMonth | Kw::Month,
            Expr::Apply(Kw::StartOfMonth, mut of),
        ) => of.remove(0),
        (_, moment) => moment,
    };
    let is_a_date = moment.head().is_some_and(Kw::gives_a_date);
    if part == Kw::Date && is_a_date { moment } else { Expr::apply(part, [moment]) }
}

/// A moment as the operand of something that ignores the time of day.
fn day_of(moment: Expr) -> Expr {
    match moment {
        Expr::Apply(Kw::Now, _) => Expr::apply(Kw::Today, []),
        Expr::Apply(Kw::Date, mut operands) if operands.len() == 1 => operands.remove(0),
        other => other,
    }
}
