//! Cuts a select in two where SQL cannot compute it in one, or not legibly: an inner stage that
//! reads the tables, and an outer select that goes on from what the stage gives.

use namebound_entity::Request;

use super::window::Window;
use super::{Expr, Item, Kw, Literal, Output, Query, Select, Tables, pinned, ranking, series};
use crate::cells::{Form, Reading};
use crate::unique::PushUnique;

/// The select with a stage that has its windows, if it chooses rows once those are computed. Or else
/// with a stage that has the periods of its series, so that each window can name them.
pub fn by_windows(
    tables: &Tables,
    request: &Request,
    mut outer: Select,
) -> Result<Select, &'static str> {
    if !outer.parts().any(|part| part.is_window() && part.head() != Some(Kw::Distance)) {
        return Ok(outer);
    }
    if outer.aggregates() && outer.group.is_empty() {
        return Err(
            "a rank, share or change needs several groups to compare; say what to group by",
        );
    }
    let pin = pinned::take(tables, request, &mut outer);
    let is_ranked =
        outer.top.is_some() && outer.order.iter().any(|key| key.value.holds(Expr::is_window));
    let chooses = is_ranked || pin.is_some();
    match outer.items.iter().all(|item| item.value().is_some()) {
        false if chooses => return Err("name the columns to show beside a rank, share or change"),
        true if chooses || has_periods(tables, &outer) => {}
        _ => return Ok(outer),
    }
    let mut first = take_rows(&mut outer);
    first.group = std::mem::take(&mut outer.group);
    first.having = outer.having.take();
    let mut stage = Stage::default();
    for value in outer.values_mut() {
        if chooses && value.holds(Expr::is_window) {
            *value = stage.output(value);
        } else {
            stage.lift(value, &first.group, &mut |call, stage| stage.output(call));
        }
    }
    if let Some(pin) = pin {
        let mark = Expr::apply(Kw::Case, [pin, Expr::constant(Kw::One)]);
        let mark = if first.group.is_empty() { mark } else { Expr::apply(Kw::Max, [mark]) };
        ranking::require(&mut outer.filter, stage.output(&mark));
    }
    if is_ranked {
        ranking::require(&mut outer.filter, outer.order[0].value.clone());
    }
    Ok(stage.below(outer, first, if chooses { "compared" } else { "periods" }))
}

/// Whether a select has a series of numbers over periods that it computes. A stage gives bare
/// numbers, which would no longer be shown as dates or durations.
fn has_periods(tables: &Tables, select: &Select) -> bool {
    let is_clock = |part: &Expr| {
        part.column().is_some_and(|it| matches!(Reading::of(&tables[it]).form, Form::Clock(_)))
    };
    let mut times = select.parts().filter_map(|part| Window::of(part)?.time);
    times.any(|time| time.head().is_some() && select.group.contains(time))
        && select.parts().all(|it| !is_clock(it) && (!it.is_aggregate() || it.is_numeric()))
}

/// The select with a stage that computes each `PER(`, if it has any. The error says why it cannot.
pub fn by_inner_groups(tables: &Tables, mut select: Select) -> Result<Select, &'static str> {
    let first = select.parts().find_map(|expr| expr.operands_of(Kw::Per));
    let Some(keys) = first.map(|operands| operands[1..].to_vec()) else { return Ok(select) };
    let mut group = select.group.clone();
    keys.iter().for_each(|key| group.push_unique(key.clone()));
    // The orders with no customer are not one more customer's, but a plain aggregate counts them.
    let is_per = |call: &Expr| matches!(call, Expr::Apply(_, of) if of.first().and_then(Expr::head) == Some(Kw::Per));
    let within = |expr: &Expr| {
        expr.operands_of(Kw::Per)
            .map_or(0, |of| of[0].parts().filter(|it| it.is_aggregate()).count())
    };
    let plain = select.parts().filter(|it| it.is_aggregate() && !is_per(it)).count();
    if plain == select.parts().map(within).sum::<usize>() {
        let cells =
            keys.iter().map(series::cell_of).filter(|cell| ranking::may_be_missing(tables, cell));
        cells.for_each(|cell| ranking::require(&mut select.filter, cell.clone()));
    }
    let mut is_mixed = false;
    let outer = cut(select, "grouped", group, &mut |call, stage| {
        let Expr::Apply(head, operands) = call else { return call.clone() };
        // Some aggregates of all rows can be put together from those of the inner groups.
        let (head, operand) = match (*head, operands.first()) {
            (_, Some(Expr::Apply(Kw::Per, per))) if per[1..] == keys => (*head, &per[0]),
            (Kw::CountRows | Kw::CountIf | Kw::Count, _) => (Kw::Sum, call),
            _ => (*head, call),
        };
        is_mixed |= operand == call
            && (!matches!(head, Kw::Sum | Kw::Min | Kw::Max)
                || call.holds(|it| matches!(it.head(), Some(Kw::Distinct | Kw::Per))));
        Expr::Apply(
            head,
            [&[stage.output(operand)], operands.get(1..).unwrap_or_default()].concat(),
        )
    })?;
    if is_mixed {
        return Err("this query needs its rows grouped in two ways at once; ask for one at a time");
    }
    Ok(outer)
}

pub fn has_percentile(select: &Select) -> bool {
    select.parts().filter_map(Expr::head).any(Kw::is_percentile)
}

/// A planned select with a stage that finds how far each row lies from each percentile of its
/// group. That [distance](Kw::Distance) becomes the percentile's last operand.
pub fn by_numbered_rows(select: Select) -> Result<Select, &'static str> {
    let group = select.group.clone();
    cut(select, "numbered", Vec::new(), &mut |call, stage| {
        let Expr::Apply(head, operands) = call else { return call.clone() };
        let mut lifted = operands.clone();
        lifted.iter_mut().for_each(|operand| stage.lift(operand, &[], &mut |call, _| call.clone()));
        if head.is_percentile() {
            let half = Expr::Literal(Literal::Number(0..0, "50".into()));
            let percent = operands.get(1).cloned().unwrap_or(half);
            let distance = [&[operands[0].clone(), percent], &group[..]].concat();
            lifted.push(stage.output(&Expr::Apply(Kw::Distance, distance)));
        }
        Expr::Apply(*head, lifted)
    })
}

/// The values that an inner stage gives.
#[derive(Default)]
struct Stage(Vec<Expr>);

/// Makes an aggregate read a stage.
type Lift<'a> = &'a mut dyn FnMut(&Expr, &mut Stage) -> Expr;

impl Stage {
    fn output(&mut self, value: &Expr) -> Expr {
        self.0.push_unique(value.clone());
        let position = self.0.iter().position(|own| own == value).unwrap_or_default();
        Expr::Output(Output::of(position, value))
    }

    /// Makes a value read the stage in place of tables.
    fn lift(&mut self, value: &mut Expr, group: &[Expr], aggregate: Lift) {
        let is_cell = matches!(value, Expr::Column(_) | Expr::Through(..) | Expr::Output(_));
        if value.is_aggregate() {
            *value = aggregate(value, self);
        } else if is_cell || group.contains(value) || !value.borrowed_columns().is_empty() {
            *value = self.output(value);
        } else if let Expr::Apply(_, operands) = value {
            operands.iter_mut().for_each(|operand| self.lift(operand, group, aggregate));
        }
    }

    /// `outer` over the select `first`, which gives these values and is called `name`.
    fn below(self, outer: Select, first: Select, name: &'static str) -> Select {
        let first = Select { items: self.0.into_iter().map(Item::Value).collect(), ..first };
        let inner = Query { first, stage: Some(name), ..Query::default() };
        Select { inner: Some(Box::new(inner)), ..outer }
    }
}

/// Moves a select's tables and filter into a new one.
fn take_rows(outer: &mut Select) -> Select {
    Select {
        inner: outer.inner.take(),
        hints: std::mem::take(&mut outer.hints),
        from: outer.from.take(),
        filter: outer.filter.take(),
        ..Select::default()
    }
}

/// Makes a select aggregate the rows of a stage, which has its own `group`.
fn cut(
    mut outer: Select,
    name: &'static str,
    group: Vec<Expr>,
    aggregate: Lift,
) -> Result<Select, &'static str> {
    if outer.items.iter().any(|item| item.value().is_none()) {
        return Err("whole rows cannot be shown beside this aggregate; name the columns to show");
    }
    let first = Select { group, ..take_rows(&mut outer) };
    let keys = outer.group.clone();
    let mut stage = Stage::default();
    outer.values_mut().for_each(|value| stage.lift(value, &keys, aggregate));
    Ok(stage.below(outer, first, name))
}
