//! Reduces a FROM clause to the fewest hints from which the same joins are derived.

use std::collections::BTreeSet;

use namebound_entity::{EntityId, Result};
use sqlparser::ast as sql;

use super::query::named_outputs;
use super::{Encoder, unknown};
use crate::language::{Expr, Hint, Kw, Query, Select, joins, knowledge, routes, unsupported};
use crate::syntax::{last_part, parts, unwrapped};
use crate::unique::PushUnique;

/// A FROM clause as it was written. Its tables are in the scope.
#[derive(Default)]
pub(super) struct Sources<'s> {
    pub inner: Option<Box<Query>>,
    /// The places of the tables that are left-joined.
    left: Vec<usize>,
    /// The hints that say so.
    left_hints: Vec<Hint>,
    /// The equalities that join further copies of tables.
    routed: Vec<&'s sql::Expr>,
    /// The ON conditions, each with whether its join is a left one.
    conditions: Vec<(&'s sql::Expr, bool)>,
    /// The columns that joins make equal.
    pairs: Vec<(EntityId, EntityId)>,
}

impl Encoder<'_> {
    /// The FROM clause of a select, which may be no more than the query `sole`.
    pub(super) fn sources<'s>(
        &mut self,
        select: &'s sql::Select,
        sole: Option<&sql::Query>,
    ) -> Result<Sources<'s>> {
        let mut sources = Sources::default();
        for part in &select.from {
            if let Some(subquery) = sole {
                let inner = self.query(subquery)?;
                self.scope().outputs = named_outputs(subquery, &inner);
                self.scope().periods =
                    inner.first.items.iter().map(|it| it.value()?.head()).collect();
                sources.inner = Some(Box::new(inner));
                break;
            }
            self.table(&part.relation)?;
            part.joins.iter().try_for_each(|join| self.join(join, &mut sources))?;
        }
        self.route(&mut sources, select.selection.as_ref())?;
        Ok(sources)
    }

    /// Tells the tables that stand for themselves from their further copies.
    fn route<'s>(
        &mut self,
        sources: &mut Sources<'s>,
        selection: Option<&'s sql::Expr>,
    ) -> Result<()> {
        let places: Vec<_> = self.scope().tables.iter().map(|&(_, table)| table).collect();
        let uses_commas = sources.conditions.len() + 1 < places.len();
        let conditions = sources.conditions.iter().map(|&(condition, _)| condition);
        let joining = conditions.chain(selection.filter(|_| uses_commas)).flat_map(terms);
        let copies = self.separate_copies(&joining.collect::<Vec<_>>())?;
        for &place in &sources.left {
            let hint = match copies.keys[place].first() {
                Some(&key) => Hint::LeftThrough(key),
                None => Hint::Left(places[place]),
            };
            sources.left_hints.push_unique(hint);
        }
        // One hint speaks for a whole route, and a route from a left-joined table is left too.
        let is_left = |key| {
            let hints = [Hint::LeftThrough(key), Hint::Left(self.tables.owner(key))];
            hints.iter().any(|hint| sources.left_hints.contains(hint))
        };
        let mut firsts = copies.keys.iter().map(|keys| keys.first()).enumerate();
        if firsts.any(|(place, key)| {
            key.is_some_and(|&key| is_left(key) != sources.left.contains(&place))
        }) {
            return Err(unsupported("these left joins"));
        }
        sources.routed = copies.terms;
        Ok(())
    }

    fn table(&mut self, factor: &sql::TableFactor) -> Result<EntityId> {
        let sql::TableFactor::Table { name, alias, args: None, .. } = factor else {
            return Err(unsupported("a join with anything but a table"));
        };
        let dotted = parts(name);
        let schema = dotted.iter().rev().nth(1).copied();
        let table = (self.tables.table_named(None, &dotted.join(".")))
            .or_else(|| self.tables.table_named(schema, last_part(name)))
            .ok_or_else(|| unknown("table", name))?;
        let alias = alias.as_ref().map_or(last_part(name), |alias| &alias.name.value);
        self.scope().tables.push((alias.to_owned(), table));
        Ok(table)
    }

    fn join<'s>(&mut self, join: &'s sql::Join, sources: &mut Sources<'s>) -> Result<()> {
        use sql::JoinOperator::{CrossJoin, Inner, Join, Left, LeftOuter};
        let (constraint, left) = match &join.join_operator {
            Join(constraint) | Inner(constraint) | CrossJoin(constraint) => (constraint, false),
            Left(constraint) | LeftOuter(constraint) => (constraint, true),
            _ => return Err(unsupported("a right or full join")),
        };
        let tables = self.tables;
        let table = self.table(&join.relation)?;
        if left {
            sources.left.push(self.scope().tables.len() - 1);
            self.scope().has_left_join = true;
        }
        match constraint {
            sql::JoinConstraint::On(condition) => sources.conditions.push((condition, left)),
            sql::JoinConstraint::Using(names) => {
                for name in names.iter().map(last_part) {
                    let earlier = self.scope().column(tables, None, name);
                    let pair = earlier.zip(tables.column_named(table, name));
                    sources.pairs.push(pair.ok_or_else(|| unknown("column", name))?);
                }
            }
            sql::JoinConstraint::None => {}
            _ => return Err(unsupported("a natural join")),
        }
        Ok(())
    }

    /// Sorts the terms of ON and WHERE into join pairs and a filter.
    pub(super) fn filter<'s>(
        &mut self,
        sources: &mut Sources<'s>,
        selection: Option<&'s sql::Expr>,
    ) -> Result<Option<Expr>> {
        let mut kept = Vec::new();
        let routed = sources.routed.clone();
        let unrouted = |condition| {
            let mut terms = terms(condition);
            terms.retain(|term| !routed.iter().any(|other| std::ptr::eq(*term, *other)));
            terms
        };
        for &(condition, left) in &sources.conditions {
            for term in unrouted(condition) {
                if self.is_default(term) {
                    continue;
                }
                let term = self.condition(term)?;
                match self.join_pair(&term) {
                    Some(pair) => sources.pairs.push(pair),
                    None if is_a_tautology(&term) => {}
                    None if left || self.spans_tables(&term) => {
                        return Err(unsupported(format_args!("a join on {condition}")));
                    }
                    None => kept.push(term),
                }
            }
        }
        // With commas for joins, the WHERE clause holds their conditions.
        let joins_here = sources.pairs.len() + 1 < self.scope().tables.len();
        let mut own = selection.map(unrouted).unwrap_or_default();
        own.retain(|term| !self.is_default(term));
        for term in self.conjuncts(&own)? {
            match self.join_pair(&term).filter(|_| joins_here) {
                Some(pair) => sources.pairs.push(pair),
                None => kept.push(term),
            }
        }
        Ok(Expr::all(kept))
    }

    fn join_pair(&self, term: &Expr) -> Option<(EntityId, EntityId)> {
        let Expr::Apply(Kw::Equal, operands) = term else { return None };
        let [Expr::Column(one), Expr::Column(other)] = operands[..] else { return None };
        self.spans_tables(term).then_some((one, other))
    }

    fn spans_tables(&self, term: &Expr) -> bool {
        let owners = term.parts().filter_map(Expr::column).map(|id| self.tables.owner(id));
        BTreeSet::from_iter(owners).len() > 1
    }

    /// Starts from hints that spell everything out, and drops each one that changes nothing.
    pub(super) fn hint(&mut self, select: &mut Select, sources: &Sources) -> Result<()> {
        let written: Vec<_> = self.scope().tables.iter().map(|&(_, table)| table).collect();
        select.hints = written.iter().copied().map(Hint::Table).collect();
        select.hints.extend(&sources.left_hints);
        if routes::plan(self.tables, select).len() != self.scope().routes.len() {
            return Err(unsupported("a second copy of a table that gives no column"));
        }
        for hint in sources.pairs.iter().flat_map(|&(one, other)| self.key_hints(one, other)) {
            select.hints.push_unique(hint);
        }
        let wanted = self.shape(select);
        for index in (0..select.hints.len()).rev() {
            let hint = select.hints.remove(index);
            if self.is_a_choice(hint, &select.hints) || self.shape(select) != wanted {
                select.hints.insert(index, hint);
            }
        }
        let made = |&(one, other): &(EntityId, EntityId)| {
            [one, other].iter().all(|id| wanted.pairs.iter().any(|pair| pair.contains(id)))
        };
        sources.pairs.iter().all(made).then_some(()).ok_or_else(|| unsupported("these joins"))
    }

    fn key_hints(&self, one: EntityId, other: EntityId) -> Vec<Hint> {
        let tables = self.tables;
        let keys = |column| tables.keys().of(tables.owner(column));
        if let Some(key) = keys(one).find(|key| key.equates(one, other)) {
            // The parts of composite keys overlap, so name one that only this key has.
            let shared = |id| keys(id).filter(|key| key.refers_with(id)).count();
            let column = key.pairs.iter().map(|&(from, _)| from).min_by_key(|&id| shared(id));
            return column.map(Hint::Via).into_iter().collect();
        }
        // Two columns that refer to the same one are equal through its table.
        let target = |column| {
            keys(column).find_map(|key| match key.pairs[..] {
                [(from, to)] if from == column && !key.guessed => Some(to),
                _ => None,
            })
        };
        if target(one).is_some() && target(one) == target(other) {
            return vec![Hint::Via(one), Hint::Via(other)];
        }
        vec![Hint::On(one.min(other), one.max(other))]
    }

    /// Whether the hint picks one of several keys or bears on a route, which is never left implied.
    fn is_a_choice(&self, hint: Hint, others: &[Hint]) -> bool {
        let Hint::Via(column) = hint else { return matches!(hint, Hint::LeftThrough(_)) };
        let keys = &self.tables.keys();
        let mut own = keys.of(self.tables.owner(column)).filter(|key| key.refers_with(column));
        own.any(|key| {
            others.contains(&Hint::Table(key.to)) && keys.between(key.from, key.to).count() > 1
        })
    }

    fn shape(&self, select: &Select) -> Shape {
        let joins = joins::plan(self.tables, &knowledge::with_formulas(self.tables, select));
        let pairs = joins.iter().flat_map(|join| &join.keys).flat_map(|key| &key.pairs);
        Shape {
            tables: joins.iter().map(|join| (join.table, join.left)).collect(),
            pairs: pairs.map(|&(one, other)| [one.min(other), one.max(other)]).collect(),
        }
    }
}

/// What a FROM clause means, whatever its order.
#[derive(PartialEq)]
struct Shape {
    tables: BTreeSet<(EntityId, bool)>,
    pairs: BTreeSet<[EntityId; 2]>,
}

fn is_a_tautology(term: &Expr) -> bool {
    matches!(term, Expr::Apply(Kw::Equal, sides) if sides[0] == sides[1])
}

/// The operands of a chain of ANDs.
pub(super) fn terms(condition: &sql::Expr) -> Vec<&sql::Expr> {
    let mut found = Vec::new();
    let mut pending = vec![condition];
    while let Some(expr) = pending.pop() {
        match unwrapped(expr) {
            sql::Expr::BinaryOp { left, op: sql::BinaryOperator::And, right } => {
                pending.extend([&**right, left]);
            }
            term => found.push(term),
        }
    }
    found
}
