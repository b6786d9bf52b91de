//! Reads comparisons with ISO dates as the years, quarters, months and days that a request names.

use namebound_entity::Result;
use sqlparser::ast::{self as sql, BinaryOperator as Op};

use super::Encoder;
use super::literal::SqlLiteral;
use crate::language::{Expr, Kw, Literal, date, period};

/// The most words in a quarter, as in `the 1st quarter of 2024`, or in the start of a range.
const LONGEST_PERIOD: usize = 6;

#[derive(Clone, Copy, PartialEq)]
enum Edge {
    Start,
    End,
}

impl Encoder<'_> {
    /// A comparison with the first or last day of a period, unless the request gives that day:
    /// "since 2023" is written `>= '2023-01-01'`, but only the year can be copied.
    pub(super) fn open_range(&mut self, subject: &Expr, op: Kw, bound: &sql::Expr) -> Option<Expr> {
        let (edge, after) = match op {
            Kw::AtLeast => (Edge::Start, Some(Kw::Greater)),
            Kw::Less => (Edge::Start, Some(Kw::AtMost)),
            Kw::AtMost | Kw::Greater => (Edge::End, None),
            _ => return None,
        };
        let day = self.bound(bound, edge).filter(|day| self.find_date(day).is_none())?;
        let mut readings = vec![(op, edge, day.clone())];
        // "After 2020" may be written `>= '2021-01-01'`.
        readings.extend(after.zip(date::day_before(&day)).map(|(op, day)| (op, Edge::End, day)));
        readings.into_iter().find_map(|(op, edge, day)| {
            periods(&day, edge).into_iter().find_map(|(part, name)| {
                let subject = Expr::apply(part, [undated(subject).clone()]);
                let quarter = self.find_months(|span| span[usize::from(edge == Edge::End)] == name);
                let object = self.period(&name, &subject).or(quarter)?;
                Some(Expr::apply(op, [subject, object]))
            })
        })
    }

    /// `BETWEEN` two ISO days or months.
    pub(super) fn range(
        &mut self,
        subject: &Expr,
        low: &sql::Expr,
        high: &sql::Expr,
    ) -> Option<Expr> {
        self.closed_range(subject, &self.bound(low, Edge::Start)?, &self.bound(high, Edge::End)?)
    }

    /// Two comparisons that hold one value between dates, as one test.
    pub(super) fn range_of_two(
        &mut self,
        one: &sql::Expr,
        other: &sql::Expr,
    ) -> Result<Option<Expr>> {
        let (
            sql::Expr::BinaryOp { left, op: Op::GtEq, right: low },
            sql::Expr::BinaryOp { left: same, op: op @ (Op::Lt | Op::LtEq), right: high },
        ) = (one, other)
        else {
            return Ok(None);
        };
        let last = match op {
            Op::LtEq => self.bound(high, Edge::End),
            _ => (self.bound(high, Edge::Start))
                .filter(|day| self.find_date(day).is_none())
                .and_then(|day| date::day_before(&day)),
        };
        let Some((first, last)) =
            self.bound(low, Edge::Start).zip(last).filter(|_| left.to_string() == same.to_string())
        else {
            return Ok(None);
        };
        let subject = self.value(left)?;
        Ok(self.closed_range(&subject, &first, &last))
    }

    fn closed_range(&mut self, subject: &Expr, first: &str, last: &str) -> Option<Expr> {
        if date::numbers(first).is_some()
            && let Some([low, high]) = self.ends(subject, first, last)
        {
            return Some(Expr::apply(Kw::Between, [subject.clone(), low, high]));
        }
        let ends = periods(last, Edge::End);
        periods(first, Edge::Start).into_iter().find_map(|(part, start)| {
            let (_, end) = ends.iter().find(|(other, _)| *other == part)?;
            let subject = Expr::apply(part, [undated(subject).clone()]);
            let whole = match start == *end {
                true => self.period(&start, &subject),
                false => self.find_months(|[from, to]| *from == start && to == end),
            };
            if let Some(whole) = whole {
                return Some(Expr::apply(Kw::Equal, [subject, whole]));
            }
            let [low, high] = self.ends(&subject, &start, end)?;
            Some(Expr::apply(Kw::Between, [subject, low, high]))
        })
    }

    /// The words for both ends of a range. The first may leave its year to the second.
    fn ends(&mut self, subject: &Expr, first: &str, last: &str) -> Option<[Expr; 2]> {
        if let Some(ends) = self.find_span(first, last) {
            return Some(ends);
        }
        let low =
            self.period(first, subject).or_else(|| self.find_months(|[from, _]| from == first));
        let high = self.period(last, subject).or_else(|| self.find_months(|[_, to]| to == last))?;
        let borrowed = || {
            let mut runs = self.runs(LONGEST_PERIOD);
            let found =
                runs.find(|(_, run)| date::start_of_range(run, last).is_some_and(|it| it == first));
            found.map(|(words, _)| Expr::Literal(Literal::Text(words)))
        };
        Some([low.or_else(borrowed)?, high])
    }

    /// `LIKE '2023-03%'` on a column of ISO dates.
    pub(super) fn date_prefix(&mut self, subject: &Expr, prefix: &str) -> Option<Expr> {
        let column = &self.tables[subject.column()?];
        period::time_form(column).filter(|_| period::holds_dates(column))?;
        let prefix = prefix.trim_end_matches(['-', ' ']);
        let part = match prefix.len() {
            4 if prefix.bytes().all(|byte| byte.is_ascii_digit()) => Kw::Year,
            7 if date::numbers(&format!("{prefix}-01")).is_some() => Kw::YearMonth,
            _ => date::numbers(prefix).map(|_| Kw::Date)?,
        };
        let subject = Expr::apply(part, [subject.clone()]);
        let object = self.period(prefix, &subject)?;
        Some(Expr::apply(Kw::Equal, [subject, object]))
    }

    /// The year of a date and then its months, as one month or quarter that the request names.
    pub(super) fn months_of_year(&self, year: &Expr, months: &Expr) -> Option<Expr> {
        let number = |expr: &Expr| expr.number()?.parse::<usize>().ok();
        let [Expr::Apply(Kw::Year, date), year] = year.operands_of(Kw::Equal)? else { return None };
        let Expr::Apply(test, operands) = months else { return None };
        let (Expr::Apply(part, same), objects) = operands.split_first()? else { return None };
        let numbers: Vec<_> = objects.iter().map(number).collect::<Option<_>>()?;
        let span = match (part, test, &numbers[..]) {
            (Kw::Quarter, Kw::Equal, &[quarter @ 1..=4]) => [3 * quarter - 2, 3 * quarter],
            (Kw::Month, Kw::Equal, &[only]) => [only, only],
            (Kw::Month, Kw::Between, &[first, last]) => [first, last],
            (Kw::Month, Kw::In, &[first, .., last]) if numbers.iter().copied().eq(first..=last) => {
                [first, last]
            }
            _ => return None,
        };
        let year = number(year).filter(|_| date == same)?;
        let span = span.map(|month| format!("{year:04}-{month:02}"));
        let words = match span[0] == span[1] {
            true => Expr::Literal(Literal::Text(self.find_date(&span[0])?)),
            false => self.find_months(|found| *found == span)?,
        };
        Some(Expr::apply(Kw::Equal, [Expr::Apply(Kw::YearMonth, date.clone()), words]))
    }

    /// The ISO day or month that a bound is, without a time at that `edge` of the day.
    fn bound(&self, bound: &sql::Expr, edge: Edge) -> Option<String> {
        let SqlLiteral::Text(text) = self.written(bound).filter(|_| !self.is_verbatim)? else {
            return None;
        };
        let day =
            text.trim_end_matches(if edge == Edge::Start { " 00:00:00" } else { " 23:59:59" });
        date::numbers(day).or_else(|| date::numbers(&format!("{day}-01"))).map(|_| day.to_owned())
    }

    fn period(&mut self, period: &str, subject: &Expr) -> Option<Expr> {
        let literal = self.literal(SqlLiteral::Text(period.to_owned()), Some(subject), false);
        (literal != Expr::constant(Kw::Placeholder)).then_some(literal)
    }

    /// The words for a quarter or half of a year whose first and last month fit.
    fn find_months(&self, fits: impl Fn(&[String; 2]) -> bool) -> Option<Expr> {
        let mut runs = self.runs(LONGEST_PERIOD);
        let (words, _) = runs.find(|(_, run)| date::months(run).is_some_and(|span| fits(&span)))?;
        Some(Expr::Literal(Literal::Text(words)))
    }
}

/// The month and year that start or end with an ISO day or month.
fn periods(bound: &str, edge: Edge) -> Vec<(Kw, String)> {
    let (year, month) = match (date::numbers(bound), date::numbers(&format!("{bound}-01"))) {
        (Some([year, month, 1]), _) if edge == Edge::Start => (year, month),
        (Some([year, month, day]), _)
            if edge == Edge::End && crate::calendar::day(year, month, day + 1).is_none() =>
        {
            (year, month)
        }
        (_, Some([year, month, _])) => (year, month),
        _ => return Vec::new(),
    };
    let mut periods = vec![(Kw::YearMonth, format!("{year:04}-{month:02}"))];
    let edge_month = if edge == Edge::Start { 1 } else { 12 };
    periods.extend((month == edge_month).then(|| (Kw::Year, year.to_string())));
    periods
}

/// A moment without the call that takes its day or month.
fn undated(subject: &Expr) -> &Expr {
    match subject {
        Expr::Apply(Kw::Date | Kw::YearMonth, operands) if operands.len() == 1 => &operands[0],
        _ => subject,
    }
}
