//! Turns the joins that only filter into semi-joins, which repeat no row.

use super::clause::{Field, FromClause, Routes, routes_in};
use crate::language::{Expr, Item, Kw, Literal, Query, Select, Tables};

/// Leaves in a select's FROM clause the `needed` sources and those that add no rows to them. The
/// others move into its filter.
pub fn narrow(tables: &Tables, select: &mut Select, from: &FromClause, needed: &Routes) {
    let filtered = routes_in(tables, &select.filter);
    let mut kept = needed.clone();
    // A test on a left-joined table may hold for a row that has no match, so that join stays.
    kept.extend(filtered.iter().filter(|route| from.is_left(route)).cloned());
    if kept.iter().any(|route| from.is_left(route)) {
        kept.insert(from.sources[0].route.clone());
    }
    let inner = from.routes().into_iter().filter(|route| !from.is_left(route)).collect();
    let all = from.span(&(&kept | &inner));
    kept = from.span(&kept);
    let determined = from.determined(tables, &kept, &[]);
    while let Some(&[_, next]) = from.ties(&kept, &(&(&determined & &all) - &kept)).first() {
        kept.insert(next.route.clone());
    }
    let mut terms = select.filter.take().map(Expr::conjuncts).unwrap_or_default();
    for part in from.components(&all - &kept) {
        if from.ties(&kept, &part).is_empty() {
            kept.extend(part);
        }
    }
    // A term that tests two parts moves into the first, and with that into the second.
    let mut tested: Vec<_> = terms.iter().map(|term| routes_in(tables, [term])).collect();
    for part in from.components(&all - &kept) {
        let (moved, rest): (Vec<_>, Vec<_>) =
            terms.into_iter().zip(tested).partition(|(_, routes)| !routes.is_disjoint(&part));
        let (moved, routes): (Vec<_>, Vec<_>) = moved.into_iter().unzip();
        (terms, tested) = rest.into_iter().unzip();
        terms.push(semi_join(from.only(&part), &from.ties(&kept, &part), moved));
        tested.push(routes.into_iter().flatten().collect());
    }
    select.filter = Expr::all(terms);
    select.from = Some(from.only(&kept));
}

/// Left-joins the sources that only some sides of an `OR` test, since a row that passes on
/// another side needs no match in them.
pub fn loosen(tables: &Tables, filter: &Expr, from: &FromClause, needed: &Routes) -> FromClause {
    let tested = routes_in(tables, [filter]);
    let all = from.routes();
    let mut required = needed | &required_by(tables, filter);
    required.extend(
        all.iter()
            .filter(|it| !tested.contains(it) && from.neighbours(it, &all).len() < 2)
            .cloned(),
    );
    // A missing row would pass a test for NULL.
    let tests_null = filter.holds(|expr| {
        expr.head() == Some(Kw::IsNull) || matches!(expr, Expr::Literal(Literal::Keyword(Kw::Null)))
    });
    let required = from.span(&required);
    if tests_null || required == all || from.sources.iter().any(|source| source.is_left) {
        return from.clone();
    }
    let mut loose = from.clone();
    loose.sources.iter_mut().for_each(|it| it.is_left = !required.contains(&it.route));
    loose.sources.sort_by_key(|source| source.is_left);
    loose.only(&all)
}

/// The sources that a row must have a match in to pass a condition.
fn required_by(tables: &Tables, condition: &Expr) -> Routes {
    match condition {
        Expr::Apply(Kw::And, sides) => {
            sides.iter().flat_map(|it| required_by(tables, it)).collect()
        }
        Expr::Apply(Kw::Or, sides) => {
            &required_by(tables, &sides[0]) & &required_by(tables, &sides[1])
        }
        test => routes_in(tables, [test]),
    }
}

/// The test that the sources of `from` have a row that `ties` lead to and that passes `terms`.
fn semi_join(mut from: FromClause, ties: &[[&Field; 2]], mut terms: Vec<Expr>) -> Expr {
    from.is_semi_join = true;
    let subquery = |item, terms| {
        let items = vec![Item::Value(item)];
        let first =
            Select { items, filter: Expr::all(terms), from: Some(from), ..Select::default() };
        Expr::Subquery(Box::new(Query { first, ..Query::default() }))
    };
    if let [[outer, inner]] = ties {
        return Expr::apply(Kw::In, [outer.expr(), subquery(inner.expr(), terms)]);
    }
    let equal = |[outer, inner]: &[&Field; 2]| Expr::apply(Kw::Equal, [inner.expr(), outer.expr()]);
    terms.splice(..0, ties.iter().map(equal));
    Expr::apply(Kw::Exists, [subquery(Expr::constant(Kw::One), terms)])
}
