//! Gives each grain a select of its own, which has each of its rows once in a group.
//!
//! The selects are stacked by `UNION ALL`. Each has the group's columns and its own aggregates'
//! operands, with NULL for those of the others, and the outer select groups and aggregates them.

use super::clause::{Field, FromClause, Routes, routes_in};
use super::grain::Measure;
use super::{fanout, semi};
use crate::language::{Dialect, Expr, Item, Kw, Output, Query, Select, Tables};
use crate::unique::PushUnique;

/// A column of the stacked selects.
#[derive(PartialEq)]
struct Slot {
    value: Expr,
    /// The one select that fills it, unless all do.
    part: Option<usize>,
    /// Whether it marks the rows that a count takes, by 1.
    is_mark: bool,
}

struct Split<'a> {
    tables: &'a Tables,
    select: &'a Select,
    from: &'a FromClause,
    measures: &'a [Measure],
    grains: Vec<&'a Routes>,
    slots: Vec<Slot>,
}

pub fn by_grain(
    tables: &Tables,
    mut select: Select,
    from: &FromClause,
    measures: &[Measure],
) -> Result<Select, String> {
    select.items = fanout::spelled_out(tables, &select.items, from);
    let mut grains = Vec::new();
    measures.iter().for_each(|measure| grains.push_unique(&measure.grain));
    let mut split = Split { tables, select: &select, from, measures, grains, slots: Vec::new() };
    let mut outer = Select { filter: None, hints: Vec::new(), ..select.clone() };
    outer.values_mut().for_each(|value| split.lift(value));
    if !routes_in(tables, outer.values()).is_empty() {
        return Err("this query cannot be written without counting some rows twice, because a \
                    subquery depends on each group; ask for the totals first"
            .into());
    }
    let mut parts = (0..split.grains.len()).map(|part| split.part(part));
    let first = parts.next().expect("a split select has an aggregate");
    let rest = parts.map(|part| (Kw::UnionAll, part)).collect();
    outer.inner = Some(Box::new(Query { first, rest, ..Query::default() }));
    Ok(outer)
}

impl Split<'_> {
    /// Makes a value read the stacked selects in place of tables.
    fn lift(&mut self, value: &mut Expr) {
        if let Some(measure) = self.measures.iter().find(|measure| measure.call == *value) {
            let part = self.grains.iter().position(|grain| **grain == measure.grain);
            *value = self.aggregate(&measure.call, part);
        } else if self.select.group.contains(value) || Field::of(self.tables, value).is_some() {
            *value = self.output(Slot { value: self.nearest(value), part: None, is_mark: false });
        } else if let Expr::Apply(_, operands) = value {
            operands.iter_mut().for_each(|operand| self.lift(operand));
        }
    }

    fn aggregate(&mut self, call: &Expr, part: Option<usize>) -> Expr {
        let one = Expr::constant(Kw::One);
        let mut count =
            |value| Expr::apply(Kw::Count, [self.output(Slot { value, part, is_mark: true })]);
        match call {
            Expr::Apply(Kw::CountRows, _) => count(one),
            Expr::Apply(Kw::CountIf, test) => count(Expr::apply(Kw::Case, [test[0].clone(), one])),
            // A choice between cells is read as a number only where it is computed with.
            Expr::Apply(head @ (Kw::Sum | Kw::Avg | Kw::Median | Kw::Percentile), operands)
                if matches!(operands[0].head(), Some(Kw::Case | Kw::Coalesce | Kw::NullIf)) =>
            {
                let number = Expr::apply(Kw::Plus, [operands[0].clone(), Expr::constant(Kw::Zero)]);
                Expr::apply(*head, [&[self.aggregate(&number, part)], &operands[1..]].concat())
            }
            Expr::Apply(head, operands) if call.is_aggregate() || *head == Kw::Distinct => {
                Expr::apply(*head, [&[self.aggregate(&operands[0], part)], &operands[1..]].concat())
            }
            operand => self.output(Slot { value: operand.clone(), part, is_mark: false }),
        }
    }

    /// The key that a child's column refers to, so that the other children need not join it.
    fn nearest(&self, value: &Expr) -> Expr {
        let field = Field::of(self.tables, value).filter(|it| !self.from.is_left(&it.route));
        let tie =
            self.from.equalities.iter().find(|[own, target]| {
                Some(own) == field.as_ref() && !self.from.is_left(&target.route)
            });
        tie.filter(|_| self.grains.len() > 1).map_or_else(|| value.clone(), |tie| tie[1].expr())
    }

    fn output(&mut self, slot: Slot) -> Expr {
        let position = self.slots.iter().position(|known| *known == slot).unwrap_or_else(|| {
            self.slots.push(slot);
            self.slots.len() - 1
        });
        Expr::Output(Output::of(position, &self.slots[position].value))
    }

    /// The select for one grain.
    fn part(&self, part: usize) -> Select {
        let tables = self.tables;
        let grain = self.grains[part];
        let is_own = |slot: &&Slot| slot.part.is_none_or(|own| own == part);
        let mut needed = routes_in(tables, self.slots.iter().filter(is_own).map(|it| &it.value));
        needed.extend(grain.iter().cloned());
        let mut select = Select { filter: self.select.filter.clone(), ..Select::default() };
        let from = self.from.only(&self.from.span(&self.with_filters(&needed)));
        let loose = select.filter.as_ref().map(|it| semi::loosen(tables, it, &from, &needed));
        semi::narrow(tables, &mut select, &loose.unwrap_or(from), &needed);
        select.group = self.select.group.iter().map(|key| self.nearest(key)).collect();
        let minds = self.measures.iter().any(|it| it.grain == *grain && it.minds_repeats());
        let repeats = minds && fanout::repeats(tables, &select, grain);
        if repeats {
            group_by_row(tables, &mut select, grain);
        } else {
            select.group.clear();
        }
        for slot in &self.slots {
            let value = match slot.value.clone() {
                _ if !is_own(&slot) => self.padding(slot, part),
                value if !repeats || value.is_literal() => value,
                // A row counts if any of its matches passes the test.
                value if slot.is_mark => Expr::apply(Kw::Max, [value]),
                value => {
                    if tables.dialect != Dialect::Sqlite {
                        select.group.push_unique(value.clone());
                    }
                    value
                }
            };
            select.items.push(Item::Value(value));
        }
        select
    }

    /// `needed`, with the sources that restrict all the grains: those that the filter tests, and
    /// those that are joined for nothing else.
    fn with_filters(&self, needed: &Routes) -> Routes {
        let mut used = fanout::shown(self.tables, self.select, self.from);
        used.extend(self.grains.iter().flat_map(|&grain| grain.clone()));
        let mut routes = &self.from.routes() - &self.from.span(&used);
        routes.extend(routes_in(self.tables, &self.select.filter));
        if needed.iter().chain(&routes).any(|route| self.from.is_left(route))
            || !self.select.group.is_empty() && self.from.sources.iter().any(|it| it.is_left)
        {
            routes.insert(self.from.sources[0].route.clone());
        }
        &routes | needed
    }

    /// NULL. PostgreSQL takes it for text where the first two selects both have it, so there the
    /// first gets it from a subquery that has the slot's type and no rows.
    fn padding(&self, slot: &Slot, part: usize) -> Expr {
        if self.tables.dialect != Dialect::Postgres || part > 0 || slot.part < Some(2) {
            return Expr::constant(Kw::Null);
        }
        let value = if slot.is_mark { Expr::constant(Kw::One) } else { slot.value.clone() };
        let first = Select {
            from: Some(self.from.only(&self.from.span(&routes_in(self.tables, [&value])))),
            items: vec![Item::Value(value)],
            filter: Some(Expr::apply(Kw::Equal, [Kw::Zero, Kw::One].map(Expr::constant))),
            ..Select::default()
        };
        Expr::Subquery(Box::new(Query { first, ..Query::default() }))
    }
}

/// Groups a planned select by the rows of the `grain` as well.
pub fn group_by_row(tables: &Tables, select: &mut Select, grain: &Routes) {
    let Some(from) = &mut select.from else { return };
    for at in 0..from.sources.len() {
        let route = &from.sources[at].route;
        if grain.contains(route) {
            let identity = from.identity(tables, route);
            from.sources[at].is_numbered = identity.is_none();
            identity.iter().flatten().for_each(|key| select.group.push_unique(key.expr()));
        }
    }
}
