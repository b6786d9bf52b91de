//! Finds the conditions that pick one row of a window's result. "Ada's rank" is her rank among all,
//! so such a condition must wait until the window has seen the other rows.

use namebound_entity::Request;

use super::window::Window;
use super::{Expr, Kw, Select, Tables, period, series};
use crate::schema;

/// Takes out of a select's filter the conditions that would leave one of its windows a single row.
pub fn take(tables: &Tables, request: &Request, select: &mut Select) -> Option<Expr> {
    let is_pin = |term: &Expr| {
        let Some([subject, object]) = term.operands_of(Kw::Equal) else { return false };
        let mut windows =
            select.parts().filter_map(Window::of).filter(|it| it.function != Kw::Distance);
        !object.holds(|part| part.column().is_some())
            && windows.any(|window| match window.time {
                Some(time) => {
                    let part = period::precision(request, Kw::Equal, std::slice::from_ref(object));
                    let is_period =
                        subject == series::cell_of(time) && part.is_some() && part == time.head();
                    is_period
                        || subject == time && (time.head().is_some() || select.group.contains(time))
                }
                None => picks_one_row(tables, select, &window, subject),
            })
    };
    let terms = select.filter.clone()?.conjuncts();
    let (pins, rest): (Vec<_>, Vec<_>) = terms.into_iter().partition(is_pin);
    let pin = Expr::all(pins)?;
    select.filter = Expr::all(rest);
    Some(pin)
}

/// Whether a partition of the window has only one row with a given value of `subject`.
fn picks_one_row(tables: &Tables, select: &Select, window: &Window, subject: &Expr) -> bool {
    let owner = |value: &Expr| match *value {
        Expr::Column(column) => Some(tables.owner(column)),
        _ => None,
    };
    let is_unique = subject.column().is_some_and(|column| {
        tables[column].properties.contains_key(schema::HAS_NO_REPEATS)
            || tables.sole_primary_key(tables.owner(column)) == Some(column)
    });
    let is_settled = |key: &Expr| {
        key == subject || is_unique && owner(key).is_some() && owner(key) == owner(subject)
    };
    if window.partition.contains(subject) {
        return false;
    }
    if select.is_grouped() {
        let keys =
            Vec::from_iter(select.group.iter().filter(|key| !window.partition.contains(key)));
        return !keys.is_empty() && keys.into_iter().all(is_settled);
    }
    is_unique && window.value.parts().filter(|part| part.column().is_some()).all(is_settled)
}
