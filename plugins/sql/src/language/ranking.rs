//! Keeps a row that has no value from being the lowest or the highest.

use super::{Expr, Kw, Query, Tables};
use crate::cells::{Form, Reading};
use crate::schema;

/// The query, less the rows that its limit would take although they lack what it ranks them by.
pub fn ranked(tables: &Tables, query: &Query) -> Query {
    let mut query = query.clone();
    let select = &mut query.first;
    if let Some(inner) = &mut select.inner {
        **inner = ranked(tables, inner);
    }
    let Some(key) = select.order.first().map(|key| key.value.clone()) else { return query };
    let column = match &key {
        Expr::Apply(Kw::Sum | Kw::Avg | Kw::Min | Kw::Max, operands) => operands[0].column(),
        _ => key.column(),
    };
    let has_gaps = column.map(|column| &tables[column]).is_some_and(|column| {
        let reading = Reading::of(column);
        let has_nulls = column.properties.contains_key(schema::HAS_NULLS);
        !reading.missing.is_empty() || has_nulls && reading.form != Form::Unknown
    });
    let is_grouped = !select.group.is_empty() || select.aggregates();
    let clause = match key.holds(Expr::is_aggregate) {
        _ if !has_gaps || query.limit.is_none() => return query,
        true if !select.group.is_empty() => &mut select.having,
        false if !is_grouped || select.group.contains(&key) => &mut select.filter,
        _ => return query,
    };
    let known = Expr::apply(Kw::IsNotNull, [key]);
    *clause = Expr::all(clause.take().filter(|test| *test != known).into_iter().chain([known]));
    query
}
