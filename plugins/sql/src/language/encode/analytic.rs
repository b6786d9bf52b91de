//! Reads windows and buckets as SQL spells them.

use namebound_entity::Result;
use sqlparser::ast::{self as sql, BinaryOperator as Op, WindowFrameBound as Bound};

use super::Encoder;
use super::function::{signature, spelled};
use super::query::whole;
use crate::language::{Expr, Kw, Role, shorthand, unsupported};
use crate::{schema, syntax};

impl Encoder<'_> {
    /// A call such as `year_to_date(sold)`, as the test that it stands for.
    pub(super) fn period_to_date(&mut self, call: &sql::Function) -> Result<Option<Expr>> {
        let Some((name, arguments)) = signature(call) else { return Ok(None) };
        match (spelled(&name).filter(|it| it.role() == Role::ToDate), &arguments[..]) {
            (Some(period), [date]) => Ok(Some(shorthand::to_date(period, self.value(date)?))),
            _ => Ok(None),
        }
    }

    /// A call with `OVER`.
    pub(super) fn window(&mut self, call: &sql::Function) -> Result<Expr> {
        let unknown = || unsupported(format_args!("the window {call}"));
        let (Some(sql::WindowType::WindowSpec(over)), Some((name, arguments)), None) =
            (&call.over, signature(call), &call.filter)
        else {
            return Err(unknown());
        };
        let descends = over.order_by.first().is_some_and(syntax::descends);
        let (key, step) = match &over.order_by[..] {
            [] => (None, 1),
            [first, rest @ ..] if rest.iter().all(|key| self.is_primary_key(&key.expr)) => {
                let (key, step) = self.time(&first.expr, over.window_frame.as_ref())?;
                (Some(key), step)
            }
            _ => return Err(unknown()),
        };
        let frame = over.window_frame.as_ref().map(|frame| {
            let end = frame.end_bound.as_ref().map_or(Some(0), rows_back);
            (rows_back(&frame.start_bound).map(|start| start / step), end.map(|end| end / step))
        });
        let is_from_start = over.window_frame.as_ref().is_none_or(|frame| {
            matches!(
                (&frame.start_bound, &frame.end_bound),
                (Bound::Preceding(None), None | Some(Bound::CurrentRow))
            )
        });
        let (function, mut operands) = match (name.as_str(), &arguments[..], key, frame) {
            ("rank", [], Some(key), _) => {
                (if descends { Kw::Rank } else { Kw::RankLowest }, vec![key])
            }
            _ if descends => return Err(unknown()),
            ("ntile", [count], Some(key), _) => (Kw::Tile, vec![key, self.value(count)?]),
            ("sum", [value], None, None) => (Kw::GrandTotal, vec![self.value(value)?]),
            ("sum", [value], Some(time), _) if is_from_start => {
                (Kw::RunningTotal, vec![self.value(value)?, time])
            }
            ("avg", [value], Some(time), Some((Some(back), Some(0)))) => {
                let count = Expr::Literal(self.count(back.saturating_add(1)));
                (Kw::MovingAverage, vec![self.value(value)?, time, count])
            }
            ("lag", [value], Some(time), _)
            | ("max", [value], Some(time), Some((Some(1), Some(1)))) => {
                (Kw::Previous, vec![self.value(value)?, time])
            }
            _ => return Err(unknown()),
        };
        for key in &over.partition_by {
            operands.push(self.value(key)?);
        }
        Ok(Expr::Apply(function, operands))
    }

    fn is_primary_key(&self, key: &sql::Expr) -> bool {
        let column =
            syntax::column_name(key).and_then(|(table, name)| self.resolve(table, name)?.column());
        column.is_some_and(|column| self.tables[column].has_tag(schema::PRIMARY_KEY))
    }

    /// What a window is ordered by, and the step between two periods. A range of periods is ordered
    /// by their numbers.
    fn time(&mut self, key: &sql::Expr, frame: Option<&sql::WindowFrame>) -> Result<(Expr, u32)> {
        let is_range = frame.is_some_and(|frame| frame.units == sql::WindowFrameUnits::Range);
        let key = self.value(self.julian_day(key).filter(|_| is_range).unwrap_or(key))?;
        let year = key.operands_of(Kw::Plus).and_then(|sum| sum[0].operands_of(Kw::Times));
        let time = match year.filter(|_| is_range) {
            Some([Expr::Apply(Kw::Substr, of), _]) => of[0].clone(),
            Some([Expr::Apply(Kw::Year, of), _]) if matches!(of[0], Expr::Output(_)) => {
                of[0].clone()
            }
            Some([Expr::Apply(Kw::Year, of), months]) if months.number() == Some("12") => {
                Expr::Apply(Kw::StartOfMonth, of.clone())
            }
            Some([Expr::Apply(Kw::Year, of), _]) => of[0].clone(),
            _ => key,
        };
        let period = match &time {
            Expr::Output(output) => self.scope().periods.get(output.position).copied().flatten(),
            _ => time.head(),
        };
        Ok((time, if is_range && period == Some(Kw::StartOfWeek) { 7 } else { 1 }))
    }

    /// A row's [distance](Kw::Distance) from a percentile, with only that percentile as its operand.
    pub(super) fn distance(&mut self, call: &sql::Function) -> Option<Expr> {
        let (name, arguments) = signature(call)?;
        let ("abs", [sql::Expr::BinaryOp { left, op: Op::Minus, right }]) =
            (name.as_str(), &arguments[..])
        else {
            return None;
        };
        let sql::Expr::BinaryOp { op: Op::Multiply, right: fraction, .. } = &**right else {
            return None;
        };
        let fraction =
            self.written(fraction).filter(|_| left.to_string().starts_with("ROW_NUMBER()"))?;
        let percent: f64 = format!("{}e2", fraction.text()).parse().ok()?;
        Some(Expr::apply(Kw::Distance, [self.signed(&percent.to_string(), Some(Kw::Percentile))]))
    }

    /// The arms of a `CASE`, if their labels are those of bands.
    pub(super) fn bands(&mut self, arms: &[sql::CaseWhen]) -> Result<Option<Expr>> {
        let label = |arm: &sql::CaseWhen| Some(self.written(&arm.result)?.text().to_owned());
        let edge = |arm| Some(label(arm)?.rsplit_once("under ")?.1.to_owned());
        let [first @ .., last] = arms else { return Ok(None) };
        let edges = first.iter().map(edge).collect::<Option<Vec<_>>>().unwrap_or_default();
        let is_last =
            edges.last().is_some_and(|edge| label(last) == Some(format!("{edge} and over")));
        let (true, sql::Expr::BinaryOp { left, op: Op::GtEq, .. }) = (is_last, &last.condition)
        else {
            return Ok(None);
        };
        let mut operands = vec![self.value(left)?];
        operands.extend(edges.into_iter().map(|edge| self.signed(&edge, None)));
        Ok(Some(Expr::Apply(Kw::Bands, operands)))
    }
}

/// The bucket that some arithmetic finds: a quotient, rounded down, times its divisor.
pub(super) fn bucket(value: &Expr) -> Option<Expr> {
    let [floor, width] = value.operands_of(Kw::Times)? else { return None };
    let whole = match floor.operands_of(Kw::Minus) {
        Some([whole, Expr::Apply(Kw::Case, _)]) => whole,
        _ => floor,
    };
    let [number, divisor] = whole.operands_of(Kw::Integer)?[0].operands_of(Kw::Divide)? else {
        return None;
    };
    (divisor.number()? == width.number()?)
        .then(|| Expr::apply(Kw::Bucket, [number.clone(), divisor.clone()]))
}

/// How far before the current row an end of a frame lies.
fn rows_back(bound: &Bound) -> Option<u32> {
    match bound {
        Bound::CurrentRow => Some(0),
        Bound::Preceding(Some(count)) => whole(count),
        _ => None,
    }
}
