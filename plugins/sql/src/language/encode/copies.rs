//! Finds the keys that lead to the further copies of a table in one FROM clause.

use namebound_entity::{EntityId, Result};
use sqlparser::ast as sql;

use super::Encoder;
use crate::language::routes::{MAX_KEYS, Route};
use crate::language::unsupported;
use crate::syntax::{column_name, qualifies, unwrapped};

/// An equality that joins two places in the FROM clause.
struct Edge<'s> {
    term: &'s sql::Expr,
    from: usize,
    to: usize,
    /// The column of `from` that refers to `to`, if there is one.
    key: Option<EntityId>,
}

/// What became of a FROM clause.
pub(super) struct Copies<'s> {
    /// The keys that lead to each place. A table that stands for itself has none.
    pub keys: Vec<Vec<EntityId>>,
    /// The equalities that those keys stand for.
    pub terms: Vec<&'s sql::Expr>,
}

impl Encoder<'_> {
    /// Moves tables from the scope's own to its routes, until none of its own repeats.
    pub(super) fn separate_copies<'s>(&mut self, terms: &[&'s sql::Expr]) -> Result<Copies<'s>> {
        let tables: Vec<_> = self.scope().tables.iter().map(|&(_, table)| table).collect();
        let edges: Vec<_> = terms.iter().filter_map(|term| self.edge(term)).collect();
        let mut copies = Copies { keys: vec![Vec::new(); tables.len()], terms: Vec::new() };
        loop {
            let own = || (0..tables.len()).filter(|&place| copies.keys[place].is_empty());
            let repeats =
                |&at: &usize| own().any(|other| other != at && tables[other] == tables[at]);
            let repeated: Vec<_> = own().filter(repeats).collect();
            if repeated.is_empty() {
                break;
            }
            let branches = branches(&tables, &edges, &repeated);
            if branches.is_empty() {
                return Err(unsupported("a table joined twice, unless a key leads to the copy"));
            }
            for edge in branches.into_iter().flatten() {
                copies.keys[edge.to] =
                    copies.keys[edge.from].iter().copied().chain(edge.key).collect();
                copies.terms.push(edge.term);
            }
        }
        let scope = self.scope();
        for ((alias, table), keys) in
            std::mem::take(&mut scope.tables).into_iter().zip(&copies.keys)
        {
            if keys.is_empty() {
                scope.tables.push((alias, table));
            } else {
                scope.routes.push((alias, Route { keys: keys.clone(), table }));
            }
        }
        Ok(copies)
    }

    fn edge<'s>(&self, term: &'s sql::Expr) -> Option<Edge<'s>> {
        let sql::Expr::BinaryOp { left, op: sql::BinaryOperator::Eq, right } = term else {
            return None;
        };
        let tables = self.tables;
        let one = self.place(left)?;
        let other = self.place(right)?;
        let leads = |((from, key), (to, target)): ((usize, EntityId), (usize, EntityId))| {
            let (referent, guessed) = tables.keys().referent(tables, key, tables.owner(target))?;
            (referent == target).then_some((guessed, Edge { term, from, to, key: Some(key) }))
        };
        let directed = [(one, other), (other, one)].into_iter().filter_map(leads);
        let edge = directed.min_by_key(|(guessed, _)| *guessed).map(|(_, edge)| edge);
        (one.0 != other.0)
            .then(|| edge.unwrap_or(Edge { term, from: one.0, to: other.0, key: None }))
    }

    /// The column that a name means, and the place of its table in the FROM clause.
    fn place(&self, name: &sql::Expr) -> Option<(usize, EntityId)> {
        let (qualifier, name) = column_name(unwrapped(name))?;
        let places = self.scopes.last()?.tables.iter().enumerate();
        places
            .filter(|(_, (alias, _))| qualifies(qualifier, alias))
            .find_map(|(place, &(_, table))| Some((place, self.tables.column_named(table, name)?)))
    }
}

/// The branches to make into routes next. Each starts with the edge to a `repeated` place.
fn branches<'e, 's>(
    tables: &[EntityId],
    edges: &'e [Edge<'s>],
    repeated: &[usize],
) -> Vec<Vec<&'e Edge<'s>>> {
    let starts = edges.iter().filter(|edge| repeated.contains(&edge.to));
    let mut found: Vec<_> = starts.filter_map(|edge| branch(edges, edge, MAX_KEYS)).collect();
    // With a sale, its seller and the seller's manager, only the manager is a copy.
    let is_to_own_table = |branch: &Vec<&Edge>| tables[branch[0].from] == tables[branch[0].to];
    if found.iter().any(is_to_own_table) {
        found.retain(is_to_own_table);
    } else {
        found.retain(|branch| branch[1..].iter().all(|it| tables[it.to] != tables[branch[0].to]));
    }
    let inner: Vec<_> = found.iter().flat_map(|branch| &branch[1..]).map(|edge| edge.to).collect();
    found.retain(|branch| !inner.contains(&branch[0].to));
    found
}

/// An edge and all beyond it, if they are keys that lead away from it, at most `depth` deep.
fn branch<'e, 's>(
    edges: &'e [Edge<'s>],
    first: &'e Edge<'s>,
    depth: usize,
) -> Option<Vec<&'e Edge<'s>>> {
    let depth = first.key.and(depth.checked_sub(1))?;
    let mut found = vec![first];
    for edge in edges.iter().filter(|edge| !std::ptr::eq(*edge, first)) {
        if edge.to == first.to {
            return None;
        } else if edge.from == first.to {
            found.extend(branch(edges, edge, depth)?);
        }
    }
    Some(found)
}
