//! A FROM clause as a graph, and what its keys say of the rows that it gives.

use std::collections::BTreeSet;

use namebound_entity::EntityId;

use super::shortest::Join;
use crate::language::routes::{self, Route};
use crate::language::{Expr, Hint, Select, Tables};

/// Some of a select's tables and copies.
pub type Routes = BTreeSet<Route>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct FromClause {
    /// Each after one that it is joined to, if a key links it at all.
    pub sources: Vec<Source>,
    /// The referring column comes first.
    pub equalities: Vec<[Field; 2]>,
    /// Whether its select is a semi-join, and so also has the enclosing select's tables.
    pub is_semi_join: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    pub route: Route,
    pub is_left: bool,
    /// Whether its rows get numbers to be grouped by, for want of a key.
    pub is_numbered: bool,
}

/// A column of one source.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Field {
    pub route: Route,
    pub column: EntityId,
}

impl Field {
    fn new(tables: &Tables, keys: &[EntityId], column: EntityId) -> Self {
        Self { route: Route::to(tables, keys, column), column }
    }

    /// The field that `expr` is, if it is no more than that.
    pub fn of(tables: &Tables, expr: &Expr) -> Option<Self> {
        match expr {
            Expr::Column(column) => Some(Self::new(tables, &[], *column)),
            Expr::Through(keys, column) => Some(Self::new(tables, keys, *column)),
            _ => None,
        }
    }

    pub fn expr(&self) -> Expr {
        match &self.route.keys[..] {
            [] => Expr::Column(self.column),
            keys => Expr::Through(keys.to_vec(), self.column),
        }
    }
}

/// The sources that values take columns from, also for their subqueries.
pub fn routes_in<'a>(tables: &Tables, values: impl IntoIterator<Item = &'a Expr>) -> Routes {
    let mut found = Routes::new();
    for expr in values.into_iter().flat_map(Expr::parts) {
        found.extend(Field::of(tables, expr).map(|field| field.route));
        found.extend(expr.borrowed_columns().into_iter().map(|it| Route::to(tables, &[], it)));
    }
    found
}

impl FromClause {
    /// The `joins` of a select, followed by its copies.
    pub fn new(tables: &Tables, select: &Select, joins: &[Join]) -> Self {
        let mut from = Self::default();
        for join in joins {
            let route = Route { keys: Vec::new(), table: join.table };
            from.sources.push(Source { route, is_left: join.left, is_numbered: false });
            for &(own, other) in join.keys.iter().flat_map(|key| &key.pairs) {
                from.equalities.push([own, other].map(|column| Field::new(tables, &[], column)));
            }
        }
        for route in routes::plan(tables, select) {
            let first = route.keys[0];
            let start = tables.owner(route.keys[0]);
            let is_left = select.hints.contains(&Hint::LeftThrough(first))
                || joins.iter().any(|join| join.left && join.table == start);
            let (&key, earlier) = route.keys.split_last().expect("a copy has a key");
            let referent = tables.keys().referent(tables, key, route.table);
            let (column, _) = referent.expect("the parser followed this key");
            let target = Field { route: route.clone(), column };
            from.equalities.push([Field::new(tables, earlier, key), target]);
            from.sources.push(Source { route, is_left, is_numbered: false });
        }
        from
    }

    pub fn routes(&self) -> Routes {
        self.sources.iter().map(|source| source.route.clone()).collect()
    }

    pub fn is_left(&self, route: &Route) -> bool {
        self.sources.iter().any(|source| source.is_left && source.route == *route)
    }

    /// The equalities between `one` and `other`, each with the field of `one` first.
    pub fn ties(&self, one: &Routes, other: &Routes) -> Vec<[&Field; 2]> {
        let both_ways = self.equalities.iter().flat_map(|[from, to]| [[from, to], [to, from]]);
        both_ways
            .filter(|tie| one.contains(&tie[0].route) && other.contains(&tie[1].route))
            .collect()
    }

    /// The sources among `routes` that `route` is joined to.
    pub fn neighbours(&self, route: &Route, routes: &Routes) -> Routes {
        let ties = self.ties(&Routes::from([route.clone()]), routes);
        ties.into_iter().map(|[_, other]| other.route.clone()).collect()
    }

    /// The `needed` sources, with those that join them.
    pub fn span(&self, needed: &Routes) -> Routes {
        let mut kept = self.routes();
        while let Some(leaf) =
            kept.difference(needed).find(|it| self.neighbours(it, &kept).len() < 2).cloned()
        {
            kept.remove(&leaf);
        }
        kept
    }

    /// The parts of `routes` that no equality ties to each other.
    pub fn components(&self, mut routes: Routes) -> Vec<Routes> {
        let mut components = Vec::new();
        while let Some(first) = routes.pop_first() {
            let mut component = Routes::from([first]);
            while let Some(&[_, next]) = self.ties(&component, &routes).first() {
                component.extend(routes.take(&next.route));
            }
            components.push(component);
        }
        components
    }

    /// Only the sources in `routes`, in an order in which they can be joined.
    pub fn only(&self, routes: &Routes) -> Self {
        let mut waiting = self.sources.clone();
        waiting.retain(|source| routes.contains(&source.route));
        let mut part = Self { is_semi_join: self.is_semi_join, ..Self::default() };
        while !waiting.is_empty() {
            let placed = part.routes();
            let is_tied = |source: &Source| !self.neighbours(&source.route, &placed).is_empty();
            let next = waiting.iter().position(is_tied);
            let next = next.or_else(|| waiting.iter().position(|source| !source.is_left));
            let mut source = waiting.remove(next.unwrap_or(0));
            source.is_left &= is_tied(&source);
            part.sources.push(source);
        }
        let is_within = |tie: &&[Field; 2]| tie.iter().all(|it| routes.contains(&it.route));
        part.equalities = self.equalities.iter().filter(is_within).cloned().collect();
        part
    }

    /// The sources of which a joined row has only one row, given one of each of `routes` and the
    /// values of `fields`.
    pub fn determined(&self, tables: &Tables, routes: &Routes, fields: &[Field]) -> Routes {
        let mut routes = routes.clone();
        let mut fields: BTreeSet<_> = fields.iter().cloned().collect();
        loop {
            let before = (routes.len(), fields.len());
            for tie in &self.equalities {
                if tie.iter().any(|it| routes.contains(&it.route) || fields.contains(it)) {
                    fields.extend(tie.iter().cloned());
                }
            }
            for Source { route, .. } in &self.sources {
                let is_known = |column| fields.contains(&Field { route: route.clone(), column });
                if tables.keys().unique(route.table).any(|key| key.iter().copied().all(is_known)) {
                    routes.insert(route.clone());
                }
            }
            if before == (routes.len(), fields.len()) {
                return routes;
            }
        }
    }

    /// The fewest of `routes` that determine them all: an order's line, but not the order too.
    pub fn finest(&self, tables: &Tables, routes: &Routes) -> Routes {
        let mut finest = routes.clone();
        for route in routes.iter().rev() {
            finest.remove(route);
            if !self.determined(tables, &finest, &[]).contains(route) {
                finest.insert(route.clone());
            }
        }
        finest
    }

    /// Fields that tell the rows of a source apart and are never NULL: its primary key, or the
    /// unique columns that it is joined on.
    pub fn identity(&self, tables: &Tables, route: &Route) -> Option<Vec<Field>> {
        let field = |column| Field { route: route.clone(), column };
        let is_known = |&column: &EntityId| {
            tables.primary_key(route.table).any(|part| part == column)
                || self.equalities.iter().any(|tie| {
                    tie.contains(&field(column))
                        && tie.iter().all(|it| it.route == *route || !self.is_left(&it.route))
                })
        };
        let key = tables.keys().unique(route.table).find(|key| key.iter().all(is_known))?;
        Some(key.iter().copied().map(field).collect())
    }
}
