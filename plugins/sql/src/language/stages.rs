//! Cuts a select in two where SQL cannot compute it in one: an inner stage that reads the tables,
//! and an outer one that groups and aggregates what the first gives.

use super::{Expr, Item, Kw, Output, Query, Select};
use crate::unique::PushUnique;

/// The select with a stage that computes each `PER(`, if it has any. The error says why it cannot.
pub fn by_inner_groups(select: Select) -> Result<Select, &'static str> {
    let calls = Vec::from_iter(select.parts().filter_map(|expr| expr.operands_of(Kw::Per)));
    let Some(keys) = calls.first().map(|operands| operands[1..].to_vec()) else {
        return Ok(select);
    };
    const MIXED: &str =
        "this query needs its rows grouped in two ways at once; ask for one at a time";
    if calls.iter().any(|operands| operands[1..] != keys) {
        return Err(MIXED);
    }
    let mut group = select.group.clone();
    keys.into_iter().for_each(|key| group.push_unique(key));
    let mut outer = cut(select, "grouped", &mut |call, stage| {
        let Expr::Apply(head, operands) = call else { return Err(MIXED) };
        let first = operands.first().and_then(Expr::head);
        // Some aggregates of all rows can be put together from those of the inner groups.
        let (head, operand) = match (*head, operands.first()) {
            (_, Some(Expr::Apply(Kw::Per, per))) => (*head, &per[0]),
            _ if first == Some(Kw::Distinct) => return Err(MIXED),
            (Kw::CountRows | Kw::CountIf | Kw::Count | Kw::Sum, _) => (Kw::Sum, call),
            (Kw::Min | Kw::Max, _) => (*head, call),
            _ => return Err(MIXED),
        };
        let rest = operands.iter().skip(1).cloned();
        Ok(Expr::Apply(head, std::iter::once(stage.output(operand)).chain(rest).collect()))
    })?;
    if let Some(inner) = &mut outer.inner {
        inner.first.group = group;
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
    cut(select, "numbered", &mut |call, stage| {
        let Expr::Apply(head, operands) = call else { return Ok(call.clone()) };
        let mut lifted = operands.clone();
        lifted.iter_mut().for_each(|operand| stage.lift_columns(operand));
        if head.is_percentile() {
            let half = Expr::Literal(super::Literal::Number(0..0, "50".into()));
            let percent = operands.get(1).cloned().unwrap_or(half);
            let distance = [&[operands[0].clone(), percent], &group[..]].concat();
            lifted.push(stage.output(&Expr::Apply(Kw::Distance, distance)));
        }
        Ok(Expr::Apply(*head, lifted))
    })
}

/// The values that an inner stage gives.
#[derive(Default)]
struct Stage(Vec<Expr>);

/// Makes an aggregate read a stage.
type Lift<'a> = &'a mut dyn FnMut(&Expr, &mut Stage) -> Result<Expr, &'static str>;

impl Stage {
    fn output(&mut self, value: &Expr) -> Expr {
        self.0.push_unique(value.clone());
        let position = self.0.iter().position(|own| own == value).unwrap_or_default();
        Expr::Output(Output::of(position, value))
    }

    fn lift_columns(&mut self, value: &mut Expr) {
        value.rewrite(&mut |part| {
            if is_cell(part) {
                *part = self.output(part);
            }
        });
    }

    fn lift(
        &mut self,
        value: &mut Expr,
        group: &[Expr],
        aggregate: Lift,
    ) -> Result<(), &'static str> {
        if value.is_aggregate() {
            *value = aggregate(value, self)?;
        } else if group.contains(value) || is_cell(value) {
            *value = self.output(value);
        } else if let Expr::Apply(_, operands) = value {
            operands.iter_mut().try_for_each(|operand| self.lift(operand, group, aggregate))?;
        }
        Ok(())
    }
}

/// Whether a value is taken as it is from the row at hand.
fn is_cell(value: &Expr) -> bool {
    matches!(value, Expr::Column(_) | Expr::Through(..) | Expr::Output(_))
        || !value.borrowed_columns().is_empty()
}

/// Moves a select's tables and filter into a stage of that `name`.
fn cut(mut outer: Select, name: &'static str, aggregate: Lift) -> Result<Select, &'static str> {
    if outer.items.iter().any(|item| item.value().is_none()) {
        return Err("whole rows cannot be shown beside this aggregate; name the columns to show");
    }
    let mut first = Select {
        inner: outer.inner.take(),
        hints: std::mem::take(&mut outer.hints),
        from: outer.from.take(),
        filter: outer.filter.take(),
        ..Select::default()
    };
    let group = outer.group.clone();
    let mut stage = Stage::default();
    outer.values_mut().try_for_each(|value| stage.lift(value, &group, aggregate))?;
    first.items = stage.0.into_iter().map(Item::Value).collect();
    outer.inner = Some(Box::new(Query { first, stage: Some(name), ..Query::default() }));
    Ok(outer)
}
