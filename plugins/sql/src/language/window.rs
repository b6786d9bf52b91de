//! Calls that set a row against other rows, and what a select needs so that they come out right.

use namebound_entity::Request;

use super::{Expr, Item, Kw, Role, Select, SortKey, Tables, ranking, series};
use crate::unique::PushUnique;

/// The operands of a window, by what they are for.
pub struct Window<'e> {
    pub function: Kw,
    pub value: &'e Expr,
    pub time: Option<&'e Expr>,
    pub count: Option<&'e Expr>,
    /// It looks only at the rows that agree with its own in these.
    pub partition: &'e [Expr],
}

impl<'e> Window<'e> {
    pub fn of(expr: &'e Expr) -> Option<Self> {
        let Expr::Apply(function, operands) = expr else { return None };
        let mut rest = operands.iter();
        let value = rest.next().filter(|_| expr.is_window())?;
        let time = if function.follows_time() { Some(rest.next()?) } else { None };
        let count = if function.takes_a_count() { Some(rest.next()?) } else { None };
        Some(Self { function: *function, value, time, count, partition: rest.as_slice() })
    }

    /// Its time, and after that the key that puts single rows of the same time in order.
    pub fn sequence(&self, tables: &Tables, is_grouped: bool) -> Vec<Expr> {
        let mut keys = Vec::from_iter(self.time.cloned());
        if let (Some(&Expr::Column(column)), false) = (self.time, is_grouped) {
            let own = tables.primary_key(tables.owner(column)).map(Expr::Column);
            own.filter(|key| !self.partition.contains(key)).for_each(|key| keys.push_unique(key));
        }
        keys
    }
}

/// The select with the groups, filter and order that its windows, buckets and top rows imply. It
/// gets an order that was not asked for only if it `is_shown`.
pub fn fitted(tables: &Tables, request: &Request, select: &Select, is_shown: bool) -> Select {
    let mut select = select.clone();
    if select.compares_rows() {
        series::count_whole_weeks(&mut select);
        if select.is_grouped() {
            fit_to_groups(tables, &mut select);
        }
        let group = select.group.clone();
        select.rewrite(&mut |expr| series::follow_calendar(tables, request, &group, expr));
        drop_unplaced_rows(tables, &mut select);
    }
    let order = std::mem::take(&mut select.order);
    select.order = match order.is_empty() && is_shown {
        true => natural_order(tables, &select),
        false => order.into_iter().map(|key| by_size(&select, key)).collect(),
    };
    select
}

/// The order in which a select's ranks, series or buckets are read, if it shows any.
pub fn natural_order(tables: &Tables, select: &Select) -> Vec<SortKey> {
    let shown = select.items.iter().filter_map(Item::value).flat_map(Expr::parts);
    let window = shown.filter_map(Window::of).find(|it| it.function.role() == Role::Window);
    let is_bucket = |key: &Expr| key.head().is_some_and(|head| head.role() == Role::Bucket);
    let ascending = |value: &Expr| SortKey { value: value.clone(), descending: false };
    let mut keys = Vec::new();
    match window {
        _ if select.distinct => {}
        Some(window) => {
            keys.extend(window.partition.iter().map(ascending));
            let mut sequence = window.sequence(tables, select.is_grouped());
            // MySQL sorts groups by their keys, but not by a number that is computed from those.
            if let Some(time) = window.time
                && let Some([Expr::Apply(Kw::Times, year), part]) = time.operands_of(Kw::Plus)
                && select.group.contains(part)
                && select.group.contains(&year[0])
            {
                sequence = vec![year[0].clone(), part.clone()];
            }
            keys.extend(sequence.iter().map(ascending));
            let descending = window.function == Kw::Rank;
            keys.extend(
                window.time.is_none().then(|| SortKey { value: window.value.clone(), descending }),
            );
        }
        None if select.group.iter().any(is_bucket) => {
            keys.extend(select.group.iter().map(ascending))
        }
        None => {}
    }
    keys.into_iter().map(|key| by_size(select, key)).collect()
}

/// Bands sort by what is in them, and not by their labels.
fn by_size(select: &Select, key: SortKey) -> SortKey {
    let Some([value, ..]) = key.value.operands_of(Kw::Bands) else { return key };
    let value = match select.group.contains(&key.value) {
        true => Expr::apply(Kw::Min, [value.clone()]),
        false => value.clone(),
    };
    SortKey { value, ..key }
}

/// A window over groups sees one row of each, so all that it takes must hold for the whole group.
fn fit_to_groups(tables: &Tables, select: &mut Select) {
    let mut group = select.group.clone();
    for key in select.top.iter_mut().flat_map(|top| &mut top.keys) {
        fit_key(tables, &mut group, key);
    }
    select.rewrite(&mut |expr| {
        let Some(window) = Window::of(expr) else {
            // A share's part must be what its total adds up.
            if let Expr::Apply(Kw::Divide | Kw::PercentOf, sides) = expr
                && let Some([part, ..]) = sides[1].operands_of(Kw::GrandTotal)
            {
                sides[0] = part.clone();
            }
            return;
        };
        let is_bare = !window.value.holds(Expr::is_aggregate) && !group.contains(window.value);
        let is_whole = window.partition.is_empty();
        let Expr::Apply(function, operands) = expr else { return };
        if is_bare && matches!(function, Kw::RunningTotal | Kw::GrandTotal) {
            operands[0] = Expr::apply(Kw::Sum, [operands[0].clone()]);
        }
        let is_series = function.follows_time();
        let number = is_series
            .then(|| series::across_years(tables, &group, &operands[1], &operands[2..]))
            .flatten();
        let keys = operands[1 + usize::from(number.is_some())..].iter_mut();
        keys.filter(|key| !key.is_literal()).for_each(|key| fit_key(tables, &mut group, key));
        if let Some(number) = number {
            operands[1] = number;
        }
        if is_series && is_whole {
            operands.extend(series::other_keys(tables, &group, &operands[1]));
        }
    });
    select.group = group;
}

/// Groups by `key` too, unless the groups settle it. A date stands for the part that is grouped by.
fn fit_key(tables: &Tables, group: &mut Vec<Expr>, key: &mut Expr) {
    let is_grouped = |column| group.contains(&Expr::Column(column));
    let is_settled = match *key {
        Expr::Column(column) => tables.is_keyed_by(tables.owner(column), is_grouped),
        _ => false,
    };
    if is_settled || is_made_of(group, key) {
        return;
    }
    let is_part =
        |own: &&Expr| matches!(own, Expr::Apply(head, of) if head.takes_a_date() && of[0] == *key);
    match Vec::from_iter(group.iter().filter(is_part))[..] {
        [part] => *key = part.clone(),
        _ => group.push(key.clone()),
    }
}

/// Whether a value is computed from the keys of a group alone.
fn is_made_of(group: &[Expr], value: &Expr) -> bool {
    match value {
        _ if group.contains(value) || value.is_literal() => true,
        Expr::Apply(_, operands) => operands.iter().all(|operand| is_made_of(group, operand)),
        _ => false,
    }
}

/// A row with no time has no place in a series, and one with no value none in a quartile.
fn drop_unplaced_rows(tables: &Tables, select: &mut Select) {
    let windows = select.parts().filter_map(Window::of);
    let keys = windows.filter_map(|it| it.time.or((it.function == Kw::Tile).then_some(it.value)));
    let keys = keys.filter(|key| {
        !key.holds(|it| it.is_aggregate() || matches!(it.head(), Some(Kw::Case | Kw::Coalesce)))
    });
    let cells = keys.flat_map(Expr::parts).filter(|cell| ranking::may_be_missing(tables, cell));
    for cell in Vec::from_iter(cells.cloned()) {
        ranking::require(&mut select.filter, cell);
    }
}
