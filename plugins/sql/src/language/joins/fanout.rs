//! Rewrites a select whose joins would repeat the rows of an aggregate.

use super::clause::{Field, FromClause, Routes, routes_in};
use super::grain::{self, Measure};
use super::lookup::Lookup;
use super::mentions::Mentions;
use super::{semi, split};
use crate::language::routes::Route;
use crate::language::{Expr, Item, Kw, Select, Tables};

/// The select with its FROM clause, in the plainest form in which each aggregate takes each of its
/// rows once. The error says why there is no such form.
pub fn without_fanout(
    tables: &Tables,
    mentions: &Mentions,
    mut select: Select,
    from: FromClause,
    lookups: &[Lookup],
) -> Result<Select, String> {
    let is_crossed = from.components(from.routes()).len() > 1;
    let measures = match from.sources.len() < 2 || is_crossed && mentions.asks_for_all_pairs() {
        true => Vec::new(),
        false => grain::measures(tables, mentions, &select, &from, lookups),
    };
    if measures.is_empty() {
        return Ok(Select { from: Some(from), ..select });
    }
    let measures = count_matches(&mut select, &from, measures);
    let mut needed = shown(tables, &select, &from);
    needed.extend(measures.iter().flat_map(|measure| measure.grain.clone()));
    let loose = select.filter.as_ref().map(|filter| semi::loosen(tables, filter, &from, &needed));
    let loose = loose.unwrap_or_else(|| from.clone());
    let is_exact = |select: &Select| {
        measures.iter().all(|it| !it.minds_repeats() || !repeats(tables, select, &it.grain))
    };
    let is_forked = |one: &Measure| measures.iter().any(|it| are_apart(tables, &from, one, it));
    if !measures.iter().any(is_forked) {
        let mut plain = Select { from: Some(loose.clone()), ..select.clone() };
        if !is_exact(&plain) {
            semi::narrow(tables, &mut plain, &loose, &needed);
        }
        if is_exact(&plain) || count_distinct(tables, &mut plain, &measures) {
            return Ok(plain);
        }
    }
    split::by_grain(tables, select, &from, &measures)
}

/// Whether a group of a planned select may have a row of the `grain` more than once.
pub fn repeats(tables: &Tables, select: &Select, grain: &Routes) -> bool {
    let Some(from) = &select.from else { return false };
    let mut determined = from.determined(tables, grain, &grain::grouped_fields(tables, select));
    // Where a left join must find nothing, it gives one row.
    for term in select.filter.clone().map(Expr::conjuncts).unwrap_or_default() {
        let missing = term.operands_of(Kw::IsNull).and_then(|it| Field::of(tables, &it[0]));
        determined.extend(missing.filter(|it| is_never_null(tables, from, it)).map(|it| it.route));
    }
    !from.routes().is_subset(&determined)
}

/// The sources that a select uses outside its filter.
pub fn shown(tables: &Tables, select: &Select, from: &FromClause) -> Routes {
    let is_filter =
        |value: &&Expr| select.filter.as_ref().is_some_and(|it| std::ptr::eq(it, *value));
    let mut routes = routes_in(tables, select.values().filter(|value| !is_filter(value)));
    routes.extend(select.items.iter().flat_map(|item| starred(item, from)));
    routes
}

/// The items with a column for each that a star stands for.
pub fn spelled_out(tables: &Tables, items: &[Item], from: &FromClause) -> Vec<Item> {
    let spell = |item: &Item| match item {
        Item::Value(_) => vec![item.clone()],
        star => (starred(star, from).iter())
            .flat_map(|route| tables.columns_of(route.table))
            .map(|&column| Item::Value(Expr::Column(column)))
            .collect(),
    };
    items.iter().flat_map(spell).collect()
}

/// The sources whose every column an item stands for.
fn starred(item: &Item, from: &FromClause) -> Vec<Route> {
    let routes = from.sources.iter().map(|source| &source.route);
    let is_meant = |route: &&Route| *item == Item::Star || *item == Item::AllOf(route.table);
    routes.filter(|route| route.keys.is_empty()).filter(is_meant).cloned().collect()
}

/// Whether a field of a left-joined source has a value in each row that was found.
fn is_never_null(tables: &Tables, from: &FromClause, field: &Field) -> bool {
    from.is_left(&field.route)
        && (tables.primary_key(field.route.table).any(|part| part == field.column)
            || joined_on(from, &field.route).is_some_and(|own| own == field))
}

/// A field by which a source is joined to an earlier one.
fn joined_on<'a>(from: &'a FromClause, route: &Route) -> Option<&'a Field> {
    let earlier = from.sources.iter().map(|it| it.route.clone()).take_while(|it| it != route);
    from.ties(&Routes::from([route.clone()]), &earlier.collect()).first().map(|tie| tie[0])
}

/// Makes `COUNT(*)` of a left-joined source count its matches, so that a group with none gets 0.
fn count_matches(
    select: &mut Select,
    from: &FromClause,
    mut measures: Vec<Measure>,
) -> Vec<Measure> {
    let is_missing = |filter: &Expr| filter.holds(|test| test.head() == Some(Kw::IsNull));
    if select.group.is_empty() || select.filter.as_ref().is_some_and(is_missing) {
        return measures;
    }
    for measure in measures.iter_mut().filter(|it| it.call.head() == Some(Kw::CountRows)) {
        let left = measure.grain.iter().find(|route| from.is_left(route));
        if let Some(field) = left.and_then(|route| joined_on(from, route)) {
            let call = Expr::apply(Kw::Count, [field.expr()]);
            replace(select, &std::mem::replace(&mut measure.call, call.clone()), &call);
        }
    }
    measures
}

/// Whether two aggregates are of different children of one source, or of sources that nothing
/// links. A join of both would lose the rows of each that the other has no match for.
fn are_apart(tables: &Tables, from: &FromClause, one: &Measure, other: &Measure) -> bool {
    let both = from.span(&(&one.grain | &other.grain));
    let is_many = |route: &Route| {
        let rest = &both - &Routes::from([route.clone()]);
        !from.determined(tables, &rest, &[]).contains(route)
    };
    one.grain != other.grain
        && from.finest(tables, &both).iter().filter(|it| is_many(it)).count() > 1
}

/// Makes each aggregate a count of distinct keys, if all count the rows of one source.
fn count_distinct(tables: &Tables, select: &mut Select, measures: &[Measure]) -> bool {
    let (Some(from), [measure]) = (&select.from, measures) else { return false };
    let identities = measure.grain.iter().map(|route| from.identity(tables, route));
    let Some([key]) = identities
        .collect::<Option<Vec<_>>>()
        .and_then(|all| <[_; 1]>::try_from(all.concat()).ok())
    else {
        return false;
    };
    let is_count = measure.call.head() == Some(Kw::CountRows)
        || measure.call.operands_of(Kw::Count) == Some(&[key.expr()]);
    if is_count {
        let call = Expr::apply(Kw::Count, [Expr::apply(Kw::Distinct, [key.expr()])]);
        replace(select, &measure.call, &call);
    }
    is_count
}

fn replace(select: &mut Select, old: &Expr, new: &Expr) {
    select.rewrite(&mut |expr| {
        if expr == old {
            expr.clone_from(new);
        }
    });
}
