//! Keeps a row that has no value from being the lowest or the highest.

use namebound_entity::Entity;

use super::{Dialect, Expr, Hint, Kw, Query, Select, Tables};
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
    let has_gaps = column.is_some_and(|column| has_gaps(&tables[column]));
    // All rows that lack the key would tie, and so be kept, in a group where none has it.
    let has_gaps = has_gaps || select.top.is_some() && may_lack(tables, select, &key);
    let is_grouped = select.is_grouped();
    let is_limited = query.limit.is_some() || select.top.is_some();
    let clause = match key.holds(Expr::is_aggregate) {
        _ if !has_gaps || !is_limited || key.holds(Expr::is_window) => return query,
        true if !select.group.is_empty() => &mut select.having,
        false if !is_grouped || select.group.contains(&key) => &mut select.filter,
        _ => return query,
    };
    require(clause, key);
    query
}

fn may_lack(tables: &Tables, select: &Select, key: &Expr) -> bool {
    let is_padded =
        select.hints.iter().any(|it| matches!(it, Hint::Left(_) | Hint::LeftThrough(_)));
    let may_be_null = |part: &Expr| {
        may_be_missing(tables, part)
            || matches!(part, Expr::Output(_) | Expr::Subquery(_))
            || matches!(part.head(), Some(Kw::Case | Kw::Divide | Kw::PercentOf | Kw::NullIf))
    };
    !matches!(key.head(), Some(Kw::CountRows | Kw::CountIf | Kw::Count))
        && (is_padded || key.holds(may_be_null))
}

/// Whether a value is a column that some row may lack. Only a sample of a server's rows is known.
pub fn may_be_missing(tables: &Tables, cell: &Expr) -> bool {
    cell.column().map(|column| &tables[column]).is_some_and(|column| {
        let is_unknown = tables.dialect != Dialect::Sqlite && !column.has_tag(schema::PRIMARY_KEY);
        is_unknown || has_gaps(column)
    })
}

/// Whether a column is known to lack a value in some row.
fn has_gaps(column: &Entity) -> bool {
    let reading = Reading::of(column);
    let has_nulls = column.properties.contains_key(schema::HAS_NULLS);
    !reading.missing.is_empty() || has_nulls && reading.form != Form::Unknown
}

/// Adds to a condition that `value` is not NULL, unless it says so already.
pub fn require(clause: &mut Option<Expr>, value: Expr) {
    let known = Expr::apply(Kw::IsNotNull, [value]);
    if !clause.clone().is_some_and(|test| test.conjuncts().contains(&known)) {
        *clause = Expr::all(clause.take().into_iter().chain([known]));
    }
}
