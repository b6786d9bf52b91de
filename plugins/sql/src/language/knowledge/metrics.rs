//! Replaces metrics by their formulas, and groups a select that uses them as if they were columns.

use std::borrow::Cow;

use namebound_entity::{EntityId, name_words};

use crate::language::{Expr, Hint, Item, Kw, Select, Tables};
use crate::unique::PushUnique;

/// Adds the select's metrics to those that are `used`. The error says why it cannot use them.
pub(super) fn expand(
    tables: &Tables,
    select: &mut Select,
    used: &mut Vec<EntityId>,
) -> Result<(), String> {
    let metric = |expr: &Expr| metric_in(tables, expr);
    select.rewrite(&mut |expr| {
        if let Some(id) = restated(tables, expr) {
            *expr = Expr::Column(id);
        }
    });
    let own = Vec::from_iter(select.parts().filter_map(metric));
    let Some(&first) = own.first() else { return Ok(()) };
    for id in own {
        // A shortlist may have a metric without all the tables that it reads.
        let hint = |cause| format!("{cause}; name its tables in the request, or open fewer tables");
        tables.definitions().metric(id).map_err(hint)?;
        used.push_unique(id);
    }
    group(tables, select)
        .map_err(|cause| format!("the metric {:?} {cause}", tables[first].name))?;
    *select = with_formulas(tables, select).into_owned();
    Ok(())
}

/// The select with each metric's formula, and with the table that it measures.
pub fn with_formulas<'s>(tables: &Tables, select: &'s Select) -> Cow<'s, Select> {
    if !select.parts().any(|expr| metric_in(tables, expr).is_some()) {
        return Cow::Borrowed(select);
    }
    let mut select = select.clone();
    let mut hints = Vec::new();
    select.rewrite(&mut |expr| {
        let Some(id) = metric_in(tables, expr) else { return };
        let Ok(metric) = tables.definitions().metric(id) else { return };
        *expr = metric.value.clone();
        let table = tables.owner(id);
        let is_read = expr.parts().filter_map(Expr::column).any(|it| tables.owner(it) == table);
        hints.extend((!is_read).then_some(Hint::Table(table)));
    });
    hints.into_iter().for_each(|hint| select.hints.push_unique(hint));
    Cow::Owned(select)
}

fn metric_in(tables: &Tables, expr: &Expr) -> Option<EntityId> {
    match *expr {
        Expr::Column(id) => tables.is_metric(id).then_some(id),
        _ => None,
    }
}

/// The metric within a call that only says again what the metric does: "total revenue".
fn restated(tables: &Tables, call: &Expr) -> Option<EntityId> {
    let Expr::Apply(head, operands) = call else { return None };
    let id = metric_in(tables, operands.first()?)?;
    let own = tables.definitions().metric(id).ok()?.value.head();
    let is_same = call.is_aggregate() && operands.len() == 1 && own == Some(*head);
    let is_ratio = matches!(own, Some(Kw::Divide | Kw::PercentOf));
    (*head == Kw::Sum || is_same || *head == Kw::Avg && is_ratio).then_some(id)
}

/// Groups by what stands beside a metric, and moves the tests of one to HAVING.
fn group(tables: &Tables, select: &mut Select) -> Result<(), &'static str> {
    let has_metric = |expr: &Expr| expr.holds(|it| metric_in(tables, it).is_some());
    if select.parts().any(|expr| is_row_aggregate(expr) && has_metric(expr)) {
        return Err(
            "is an aggregate already; say what to compute it for, as in \"for each month\"",
        );
    }
    if select.group.iter().any(has_metric) {
        return Err("is an aggregate, so rows cannot be grouped by it");
    }
    let terms = select.filter.take().map(Expr::conjuncts).unwrap_or_default();
    let (of_groups, of_rows): (Vec<_>, Vec<_>) = terms.into_iter().partition(has_metric);
    select.filter = Expr::all(of_rows);
    if select.group.is_empty() {
        select.group = implied_keys(tables, select)?;
    }
    let is_column = |expr: &Expr| expr.column().is_some() && !has_metric(expr);
    if !of_groups.is_empty()
        && (select.group.is_empty()
            || select.parts().any(Expr::is_aggregate)
            || of_groups.iter().any(|term| term.holds(is_column)))
    {
        return Err("is an aggregate, and the request does not say for what to test it; \
                    ask for the groups that pass, as in \"customers with more than 100\"");
    }
    select.having = Expr::all(select.having.take().into_iter().chain(of_groups));
    Ok(())
}

/// Whether it is a call that takes rows, and not the groups of `PER(`.
fn is_row_aggregate(expr: &Expr) -> bool {
    matches!(expr, Expr::Apply(_, operands)
        if expr.is_aggregate() && operands.first().and_then(Expr::head) != Some(Kw::Per))
}

/// The values that a select shows beside its aggregates. A row is told apart by its key and not by
/// its name, which others may share.
fn implied_keys(tables: &Tables, select: &Select) -> Result<Vec<Expr>, &'static str> {
    let mut keys = Vec::new();
    for item in &select.items {
        let table = match item {
            Item::Value(value) => {
                let is_measure = |it: &Expr| it.is_aggregate() || metric_in(tables, it).is_some();
                if value.holds(is_measure) || !value.holds(|it| it.column().is_some()) {
                    continue;
                }
                keys.push_unique(value.clone());
                let Expr::Column(column) = *value else { continue };
                if !names_rows(tables, select, column) {
                    continue;
                }
                tables.owner(column)
            }
            Item::AllOf(table) if tables.primary_key(*table).next().is_some() => *table,
            _ => return Err("is an aggregate; say which columns to show beside it"),
        };
        tables.primary_key(table).for_each(|part| keys.push_unique(Expr::Column(part)));
    }
    Ok(keys)
}

/// Whether a shown column is the name of its own table's rows, as `name` is and `city_name` is not.
fn names_rows(tables: &Tables, select: &Select, column: EntityId) -> bool {
    let names =
        |id: EntityId| tables[id].aliases.iter().chain([&tables[id].name]).map(|it| name_words(it));
    let owner = tables.owner(column);
    let table = Vec::from_iter(names(owner).flatten());
    // Whether all that a name says, beyond its table's, is one of these phrases.
    let is = |id: EntityId, phrases: &[&str]| {
        names(id).any(|mut words| {
            words.retain(|word| !table.iter().any(|it| it.starts_with(word.as_str())));
            phrases.contains(&&*words.concat())
        })
    };
    let is_whole = |id: EntityId| is(id, &["name", "nm", "fullname"]);
    let is_last = |id: EntityId| is(id, &["lastname", "lastnm", "surname"]);
    let is_first = |id: EntityId| is(id, &["firstname", "firstnm", "forename"]);
    let mut shown = select.items.iter().filter_map(|item| item.value()?.column());
    // Beside a name, a title is a person's job.
    let has_name = tables.columns_of(owner).iter().any(|&id| is_whole(id) || is_last(id));
    is_whole(column)
        || is_last(column) && shown.any(|id| tables.owner(id) == owner && is_first(id))
        || is(column, &["title"]) && !has_name
}
