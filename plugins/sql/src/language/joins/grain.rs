//! Finds the grain of each aggregate: the sources of whose rows it takes each once in a group.

use std::collections::BTreeSet;

use super::clause::{Field, FromClause, Routes, routes_in};
use super::lookup::Lookup;
use super::mentions::Mentions;
use crate::language::routes::Route;
use crate::language::{Expr, Hint, Item, Kw, Select, Tables};
use crate::schema;
use crate::unique::PushUnique;

/// An aggregate of a select.
pub struct Measure {
    pub call: Expr,
    /// The fewest sources whose rows, taken together, are those that it aggregates.
    pub grain: Routes,
}

impl Measure {
    /// Whether a repeated row would change it.
    pub fn minds_repeats(&self) -> bool {
        minds_repeats(&self.call)
    }
}

/// Whether a repeated row would change an aggregate.
pub fn minds_repeats(call: &Expr) -> bool {
    !matches!(call.head(), Some(Kw::Min | Kw::Max))
        && !call.holds(|expr| expr.head() == Some(Kw::Distinct))
}

/// The aggregates of a select, once each.
pub fn measures(
    tables: &Tables,
    mentions: &Mentions,
    select: &Select,
    from: &FromClause,
    lookups: &[Lookup],
) -> Vec<Measure> {
    let mut calls: Vec<&Expr> = Vec::new();
    select.parts().filter(|it| it.is_aggregate()).for_each(|call| calls.push_unique(call));
    let routes: Vec<_> = from.sources.iter().map(|source| &source.route).collect();
    let fixed = fixed_sources(tables, select, from);
    let mut counted = mentions.counted(&routes);
    counted.retain(|route| !fixed.contains(route));
    let grains = Grains { tables, mentions, select, from, lookups, calls: &calls, fixed, counted };
    let measure = |call: &&Expr| {
        let grain = from.finest(tables, &from.span(&grains.of(call)));
        Measure { call: (*call).clone(), grain }
    };
    calls.iter().map(measure).collect()
}

/// The select with a count of each table that the request counts, if it shows `COUNT(*)` for each.
pub fn with_own_counts(tables: &Tables, mentions: &Mentions, select: &Select) -> Option<Select> {
    let is_count = |item: &Item| item.value().and_then(Expr::head) == Some(Kw::CountRows);
    let width = select.items.iter().filter(|item| is_count(item)).count();
    if width < 2 || select.inner.is_some() {
        return None;
    }
    let all: Vec<_> = tables.tables().map(|table| Route { keys: Vec::new(), table }).collect();
    let counted = mentions.counted(&Vec::from_iter(&all));
    if counted.len() != width || BTreeSet::from_iter(&counted).len() != width {
        return None;
    }
    let mut select = select.clone();
    for (item, route) in select.items.iter_mut().filter(|item| is_count(item)).zip(counted) {
        let columns = tables.columns_of(route.table).iter().copied();
        let filled = columns.filter(|&it| !tables[it].properties.contains_key(schema::HAS_NULLS));
        let keys = tables.keys().of(route.table).filter(|key| key.from == route.table);
        let referring = keys.map(|key| key.pairs[0].0);
        let column = tables.primary_key(route.table).chain(filled).chain(referring).next()?;
        *item = Item::Value(Expr::apply(Kw::Count, [Expr::Column(column)]));
    }
    Some(select)
}

/// The columns that a select groups by as they stand.
pub fn grouped_fields(tables: &Tables, select: &Select) -> Vec<Field> {
    select.group.iter().filter_map(|key| Field::of(tables, key)).collect()
}

/// The sources of which a group has one row.
pub fn fixed_sources(tables: &Tables, select: &Select, from: &FromClause) -> Routes {
    from.determined(tables, &Routes::new(), &grouped_fields(tables, select))
}

struct Grains<'a> {
    tables: &'a Tables,
    mentions: &'a Mentions<'a>,
    select: &'a Select,
    from: &'a FromClause,
    lookups: &'a [Lookup],
    calls: &'a [&'a Expr],
    /// The sources of which a group has one row.
    fixed: Routes,
    /// The other sources that the request counts.
    counted: Vec<&'a Route>,
}

impl Grains<'_> {
    fn of(&self, call: &Expr) -> Routes {
        let own = routes_in(self.tables, [call]);
        let is_counted = self.counted.iter().any(|route| own.contains(route));
        let is_fixed = own.is_subset(&self.fixed);
        let with_rows = || &own | &self.rows();
        match call {
            _ if own.is_empty() => self.rows(),
            _ if self.tables.definitions().has_call(call) => own,
            Expr::Apply(_, operands) if operands[0].head() == Some(Kw::Distinct) => own,
            // A share is of the rows that `COUNT(*)` takes.
            Expr::Apply(Kw::CountIf, _) if self.is_beside_count(call) => self.rows(),
            Expr::Apply(Kw::CountIf, _) if is_counted => own,
            Expr::Apply(Kw::CountIf, _) if is_fixed || self.is_one_line() => self.rows(),
            // The count of a group's own key or name stands for that of its rows.
            Expr::Apply(Kw::Count, _) if is_fixed => with_rows(),
            Expr::Apply(Kw::Count, _) if !is_counted && !self.counted.is_empty() => {
                let is_grouped = own.is_subset(&routes_in(self.tables, &self.select.group));
                if is_grouped { with_rows() } else { own }
            }
            Expr::Apply(Kw::Sum | Kw::Avg, operands) => {
                let is_used = |it: &&Lookup| it.is_per_use && it.field.expr() == operands[0];
                let referrers = self.lookups.iter().filter(is_used).map(|it| it.referrer.clone());
                &own | &referrers.collect()
            }
            _ => own,
        }
    }

    /// The sources whose rows `COUNT(*)` counts.
    fn rows(&self) -> Routes {
        let tables = self.tables;
        let from = self.from;
        let all = self.from.routes();
        if let Some(&counted) = self.counted.first() {
            return Routes::from([counted.clone()]);
        }
        // A table that neither gives a column nor joins two others is there to be counted.
        let used = routes_in(tables, self.select.values());
        let mut named = self.named_in_from();
        named.retain(|it| !used.contains(it) && from.neighbours(it, &all).len() < 2);
        let aggregated = routes_in(tables, self.calls.iter().copied());
        let shown = from.span(&(&aggregated | &routes_in(tables, &self.select.group)));
        let mut choices = vec![named];
        choices.extend((!aggregated.is_subset(&self.fixed)).then_some(shown));
        choices.push(all.clone());
        // Where there are several child tables, the count is of the likeliest one source.
        let mut singles: Vec<_> = from.sources.iter().map(|source| &source.route).collect();
        let tested = routes_in(tables, &self.select.filter);
        singles.sort_by_key(|it| {
            (!aggregated.contains(it), tested.contains(it), !self.mentions.names(it.table))
        });
        choices.extend(singles.into_iter().map(|route| Routes::from([route.clone()])));
        let fits = |routes: &Routes| {
            !routes.is_subset(&self.fixed) && from.finest(tables, &from.span(routes)).len() == 1
        };
        choices.into_iter().find(fits).unwrap_or(all)
    }

    fn named_in_from(&self) -> Routes {
        let route = |hint: &Hint| match *hint {
            Hint::Table(table) => Some(Route { keys: Vec::new(), table }),
            _ => None,
        };
        self.select.hints.iter().filter_map(route).collect()
    }

    /// Whether one source determines all the others, so that the joined rows are its own.
    fn is_one_line(&self) -> bool {
        self.from.finest(self.tables, &self.from.routes()).len() == 1
    }

    fn is_beside_count(&self, call: &Expr) -> bool {
        let has_both = |value: &Expr| {
            value.holds(|it| it == call) && value.holds(|it| it.head() == Some(Kw::CountRows))
        };
        self.select.values().any(has_both)
    }
}
