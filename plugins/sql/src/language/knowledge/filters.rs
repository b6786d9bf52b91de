//! Chooses the terms of a table's default filter that apply where a query reads it.

use namebound_entity::{EntityId, Error, ErrorKind};

use crate::language::joins::Field;
use crate::language::routes::Route;
use crate::language::{Expr, Kw, Query, Role, Select, Tables};
use crate::schema;

/// The columns that a query tests by itself, anywhere within it.
#[derive(Default)]
pub struct Filters {
    tested: Vec<Field>,
}

impl Filters {
    pub(super) fn new(tables: &Tables, query: &Query) -> Self {
        let is_test = |head: Kw| {
            matches!(head.role(), Role::Comparison | Role::Pattern)
                || matches!(head, Kw::In | Kw::Between | Kw::IsNull | Kw::IsNotNull)
        };
        let field = |expr: &Expr| {
            Field::of(tables, expr).or_else(|| Field::of(tables, &Expr::Column(expr.column()?)))
        };
        let parts = query.all_selects().into_iter().flat_map(Select::parts);
        let tests = parts.filter(|expr| expr.head().is_some_and(is_test));
        // `SUM(total) > 100` tests a group, and says nothing of which rows count.
        let tests = tests.filter(|test| !test.holds(Expr::is_aggregate));
        Self { tested: tests.flat_map(Expr::parts).filter_map(field).collect() }
    }

    /// The terms that apply to one source of a FROM clause, and the columns that lift the others.
    pub fn of(&self, tables: &Tables, route: &Route) -> Result<(Vec<Expr>, Vec<EntityId>), String> {
        let mut terms = Vec::new();
        let mut lifting = Vec::new();
        for term in tables.definitions().filter(route.table)? {
            let is_tested =
                |&column: &EntityId| self.tested.contains(&Field { route: route.clone(), column });
            match term.parts().filter_map(Expr::column).find(is_tested) {
                Some(column) => lifting.push(column),
                None => terms.push(on_route(term.clone(), route)),
            }
        }
        Ok((terms, lifting))
    }
}

/// Rejects a query that was spelled out, if its `entities` have a table and no column of some term of
/// that table's filter. No rule can add the term to its text.
pub fn expect_filtered(tables: &Tables, entities: &[EntityId]) -> namebound_entity::Result<()> {
    let invalid = |message| Error::new(ErrorKind::Invalid, message);
    for &table in entities.iter().filter(|&&id| tables.is_table(id)) {
        let is_heeded =
            |term: &Expr| term.parts().filter_map(Expr::column).any(|it| entities.contains(&it));
        if !tables.definitions().filter(table).map_err(invalid)?.iter().all(is_heeded) {
            let name = tables.name_in_sqlite(table);
            let filter = &tables[table].properties[schema::FILTER];
            return Err(invalid(format!(
                "the query must read only the rows of {name} where {filter}"
            )));
        }
    }
    Ok(())
}

/// A term about one copy of its table, whose columns are all qualified.
fn on_route(mut term: Expr, route: &Route) -> Expr {
    term.rewrite(&mut |expr| {
        if let Expr::Column(column) = *expr {
            *expr = Expr::Through(route.keys.clone(), column);
        }
    });
    term
}
