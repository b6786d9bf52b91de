//! Rewrites the parts of a query that are no expressions.

use sqlparser::ast::{Ident, LimitClause, Query, SetExpr, TableFactor, TopQuantity};

use super::rewrite::{last_name, raw};
use super::unknown;
use crate::sqlite::script::Outcome;

/// SQLite has no hints, no `generate_series`, and no names of columns after an alias.
pub(super) fn rewrite_table(table: &mut TableFactor) {
    let (rows, alias) = match table {
        TableFactor::Derived { lateral: false, subquery, alias, .. }
            if alias.as_ref().is_some_and(|alias| !alias.columns.is_empty()) =>
        {
            (subquery.to_string(), alias.take())
        }
        TableFactor::Table { name, args: Some(call), alias, .. }
            if last_name(name) == "generate_series" =>
        {
            let numbers = call.args.iter().map(|it| it.to_string().parse::<i64>().ok());
            let (first, last, step) = match numbers.collect::<Option<Vec<_>>>().as_deref() {
                Some(&[first, last]) if first <= last => (first, last, 1),
                Some(&[first, last, step]) if first <= last && step > 0 => (first, last, step),
                _ => return,
            };
            let next = format!("SELECT n + {step} FROM series WHERE n + {step} <= {last}");
            let series = format!("series(n) AS (SELECT {first} UNION ALL {next})");
            (format!("WITH RECURSIVE {series} SELECT n FROM series"), alias.take())
        }
        TableFactor::Table { with_hints, index_directives, .. } => {
            with_hints.clear();
            index_directives.clear();
            return;
        }
        _ => return,
    };
    let name = alias.as_ref().map_or("generate_series".into(), |alias| alias.name.to_string());
    let columns = alias.iter().flat_map(|alias| &alias.columns).map(|it| it.name.to_string());
    let columns = columns.reduce(|list, next| format!("{list}, {next}")).unwrap_or(name.clone());
    let sql = format!("(WITH listed({columns}) AS ({rows}) SELECT * FROM listed) AS {name}");
    *table = TableFactor::Table {
        name: vec![Ident::new(sql)].into(),
        alias: None,
        args: None,
        with_hints: Vec::new(),
        version: None,
        with_ordinality: false,
        partitions: Vec::new(),
        json_path: None,
        sample: None,
        index_directives: Vec::new(),
        inheritance: None,
    };
}

/// Makes a `LIMIT` of `TOP` and of `FETCH FIRST`.
pub(super) fn rewrite_limit(query: &mut Query) -> Outcome {
    let mut count = None;
    if let SetExpr::Select(select) = &mut *query.body
        && let Some(top) = select.top.take()
    {
        count = match &top.quantity {
            Some(TopQuantity::Constant(100)) if top.percent => None,
            Some(TopQuantity::Expr(share)) if top.percent && share.to_string() == "100" => None,
            Some(_) if top.percent || top.with_ties => return Err(unknown(&top.to_string())),
            Some(TopQuantity::Constant(count)) => Some(raw(count.to_string())),
            Some(TopQuantity::Expr(count)) => Some(raw(count.to_string())),
            None => None,
        };
    }
    if let Some(fetch) = query.fetch.take_if(|it| !it.percent && !it.with_ties) {
        count = Some(fetch.quantity.unwrap_or_else(|| raw("1")));
    }
    if let Some(LimitClause::LimitOffset { limit, offset: Some(offset), .. }) = &query.limit_clause
    {
        let limit =
            count.unwrap_or_else(|| raw(limit.as_ref().map_or("-1".into(), ToString::to_string)));
        query.limit_clause =
            Some(LimitClause::OffsetCommaLimit { offset: raw(offset.value.to_string()), limit });
    } else if let Some(limit) = count {
        query.limit_clause = Some(LimitClause::OffsetCommaLimit { offset: raw("0"), limit });
    }
    Ok(())
}
