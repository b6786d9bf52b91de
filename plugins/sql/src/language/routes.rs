//! The extra copies of tables that `THROUGH` joins, as for an employee's manager.

use namebound_entity::EntityId;

use super::{Expr, Select, Tables};
use crate::unique::PushUnique;

/// The most keys that lead to one column.
pub const MAX_KEYS: usize = 3;

/// A copy of a table, known by the referring columns that lead to it. With none, it is the table.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Route {
    pub keys: Vec<EntityId>,
    pub table: EntityId,
}

impl Route {
    /// The copy that holds `column`, at the end of `keys`.
    pub fn to(tables: &Tables, keys: &[EntityId], column: EntityId) -> Self {
        Self { keys: keys.to_vec(), table: tables.owner(column) }
    }
}

/// The copies that a select uses, each after the one that leads to it.
pub fn plan(tables: &Tables, select: &Select) -> Vec<Route> {
    let mut routes = Vec::new();
    for expr in select.parts() {
        let Expr::Through(keys, column) = expr else { continue };
        for length in 1..=keys.len() {
            routes.push_unique(Route::to(
                tables,
                &keys[..length],
                *keys.get(length).unwrap_or(column),
            ));
        }
    }
    routes
}
