//! Writes windows and percentiles.

use super::reading::Need;
use super::scale::rounded;
use super::{Renderer, listed};
use crate::calendar;
use crate::language::window::Window;
use crate::language::{Dialect, Expr, Kw, Precedence, SortKey};

impl Renderer<'_> {
    pub(super) fn window(&mut self, window: &Window) -> String {
        let dialect = self.tables.dialect;
        let partition = self.partition(window.partition);
        let over = |rest: &str| format!("OVER ({})", format!("{partition}{rest}").trim_start());
        let value = &self.of_group(window.value);
        match window.function {
            Kw::Rank | Kw::RankLowest | Kw::Tile => {
                let key = SortKey { value: value.clone(), descending: window.function == Kw::Rank };
                let over = over(&self.order(&[key], &[], Self::expr));
                match window.count {
                    Some(_) => format!("NTILE({}) {over}", self.count(window)),
                    None => format!("RANK() {over}"),
                }
            }
            Kw::GrandTotal | Kw::RunningTotal => {
                let sum = dialect.aggregate(Kw::Sum, "", self.read(value, Need::Number));
                // Rows of one date would otherwise all show that date's last total.
                let is_by_row = !self.scope(0).is_grouped
                    && window.time.is_some_and(|it| it.column().is_some());
                let frame = if is_by_row { " ROWS UNBOUNDED PRECEDING" } else { "" };
                format!("{sum} {}", over(&(self.sequence(window) + frame)))
            }
            Kw::MovingAverage => {
                let average = dialect.aggregate(Kw::Avg, "", self.read(value, Need::Number));
                let back = self.count(window) - 1;
                let frame = match self.calendar(window) {
                    Some((order, step)) => format!("{order} RANGE {} PRECEDING", back * step),
                    None => format!("{} ROWS {back} PRECEDING", self.sequence(window)),
                };
                format!("{average} {}", over(&frame))
            }
            Kw::Previous => {
                let value = self.read(value, Need::Value);
                // LAG would take a period for the one before it across a gap.
                let Some((order, step)) = self.calendar(window) else {
                    return format!("LAG({}) {}", value.text, over(&self.sequence(window)));
                };
                let frame = format!("{order} RANGE BETWEEN {step} PRECEDING AND {step} PRECEDING");
                format!("{} {}", dialect.aggregate(Kw::Max, "", value), over(&frame))
            }
            _ => {
                let value = self.read(value, Need::Number).text;
                let place = over(&format!(" ORDER BY {value} IS NULL, {value}"));
                let fraction = self.fraction(window.count);
                format!(
                    "ABS(ROW_NUMBER() {place} - 1 - (COUNT({value}) {} - 1) * {fraction})",
                    over("")
                )
            }
        }
    }

    /// `PARTITION BY` after a space, unless there are no keys.
    pub(super) fn partition(&mut self, keys: &[Expr]) -> String {
        listed("PARTITION BY", keys.iter().map(|key| self.expr(&self.of_group(key))).collect())
    }

    /// MySQL sees that a computed key has one value in a group only where it is shown as it stands.
    pub(super) fn of_group(&self, value: &Expr) -> Expr {
        let is_computed =
            value.head().is_some() && !value.holds(|it| it.is_aggregate() || it.is_window());
        match self.tables.dialect == Dialect::Mysql && self.scope(0).is_grouped && is_computed {
            true => Expr::apply(Kw::Min, [value.clone()]),
            false => value.clone(),
        }
    }

    fn count(&mut self, window: &Window) -> u64 {
        let count = window.count.and_then(Expr::number).and_then(|digits| digits.parse().ok());
        count.filter(|&count| count > 0).unwrap_or_else(|| {
            self.refuse("the number of periods or of equal parts must be at least 1".into());
            1
        })
    }

    /// The `ORDER BY` that puts a window's rows one after another.
    fn sequence(&mut self, window: &Window) -> String {
        if let Some(column) = window.time.and_then(Expr::column)
            && let values @ [_, ..] = &self.tables[column].values[..]
            && values.iter().all(|value| calendar::month(value.trim()).is_some())
        {
            let label = self.tables.label(column);
            self.refuse(format!(
                "{label} holds names of months, which give no order in time; save them as YYYY-MM"
            ));
        }
        let keys = window.sequence(self.tables, self.scope(0).is_grouped);
        listed(
            "ORDER BY",
            keys.iter().map(|key| self.read(&self.of_group(key), Need::Order).text).collect(),
        )
    }

    /// If a window's time is a period, an `ORDER BY` of its number, and the step between two such.
    fn calendar(&mut self, window: &Window) -> Option<(String, u64)> {
        use Kw::*;
        let period = self.resolved(window.time?).head()?;
        let time = self.of_group(window.time?);
        let of = |part| Expr::apply(part, [time.clone()]);
        let digits = |start, length| {
            Expr::apply(Substr, [time.clone(), Expr::constant(start), Expr::constant(length)])
        };
        let since_year_zero = |year, parts, part| {
            Expr::apply(Plus, [Expr::apply(Times, [year, Expr::constant(parts)]), part])
        };
        let number = match period {
            Date | StartOfWeek => self.tables.dialect.day_number(&self.term(&time)),
            YearMonth => self.expr(&since_year_zero(digits(One, Four), Twelve, digits(Six, Two))),
            YearQuarter => self.expr(&since_year_zero(digits(One, Four), Four, digits(Seven, One))),
            StartOfMonth => self.expr(&since_year_zero(of(Year), Twelve, of(Month))),
            StartOfQuarter => self.expr(&since_year_zero(of(Year), Four, of(Quarter))),
            StartOfYear => self.expr(&of(Year)),
            _ if period.is_date_part() || period == Plus => self.expr(&time),
            _ => return None,
        };
        Some((format!(" ORDER BY {number}"), if period == StartOfWeek { 7 } else { 1 }))
    }

    /// A value with what its inner query computes in place of that query's columns.
    pub(super) fn resolved(&self, value: &Expr) -> Expr {
        let mut resolved = value.clone();
        resolved.rewrite(&mut |part| {
            if let Expr::Output(output) = part
                && let Some(inner) = self.scope(0).output_values.get(output.position)
            {
                *part = inner.clone();
            }
        });
        resolved
    }

    /// A percentile that lies between two rows is interpolated between them.
    pub(super) fn percentile(&mut self, function: Kw, operands: &[Expr]) -> String {
        let dialect = self.tables.dialect;
        if self.is_calendar_date(&operands[0]) {
            self.refuse("a median or percentile needs numbers, and these are dates".into());
        }
        let value = dialect.number(self.read(&operands[0], Need::Number));
        if dialect == Dialect::Postgres {
            let fraction = self.fraction(operands.get(1));
            return format!("PERCENTILE_CONT({fraction}) WITHIN GROUP (ORDER BY {})", value.text);
        }
        let distance = self.expr(&operands[operands.len() - 1]);
        if function == Kw::Median {
            return format!("AVG(CASE WHEN {distance} < 1 THEN {} END)", value.text);
        }
        let value = value.within(Precedence::Multiplicative);
        format!("SUM(CASE WHEN {distance} < 1 THEN {value} * (1 - {distance}) END)")
    }

    /// A percentile as a fraction. With none, it is the median.
    fn fraction(&mut self, percent: Option<&Expr>) -> String {
        let percent = percent.and_then(Expr::number).and_then(|it| it.parse().ok()).unwrap_or(50.0);
        if !(0.0..=100.0).contains(&percent) {
            self.refuse(format!("a percentile lies between 0 and 100, and {percent} does not"));
        }
        rounded(percent / 100.0)
    }
}
