//! Applies by rule what a catalog declares, as `docs/guide/knowledge.md` describes.
//!
//! The SQL of metrics and default filters is read into trees, their `definitions`, so none of its
//! text reaches a query. Before a query is written, its `metrics` and the words for its `codes` are
//! replaced. Its default `filters` wait for the FROM clauses.

mod codes;
mod definitions;
mod filters;
mod metrics;

use namebound_entity::{EntityId, Error, ErrorKind, Request, Result};

pub use self::codes::codes_for;
pub use self::definitions::Definitions;
pub use self::filters::{Filters, expect_filtered};
pub use self::metrics::with_formulas;
use super::{Expr, Query, Select, Tables};

/// What the renderer must know of a query's tokens once they are expanded.
pub struct Expansion {
    pub filters: Filters,
    /// The metrics that it uses.
    pub metrics: Vec<EntityId>,
}

/// The query in columns and stored values alone.
pub fn expand(tables: &Tables, request: &Request, query: &Query) -> Result<(Query, Expansion)> {
    let mut query = query.clone();
    change_selects(&mut query, &mut |select| {
        select.rewrite(&mut |test| codes::decode(tables, request, test));
    });
    // Before the formulas come in, since a metric's own tests lift no default filter.
    let filters = Filters::new(tables, request, &query);
    let mut used = Vec::new();
    let mut refusal = None;
    change_selects(&mut query, &mut |select| {
        let outcome = metrics::expand(tables, select, &mut used);
        refusal = refusal.take().or(outcome.err());
    });
    match refusal {
        Some(cause) => Err(Error::new(ErrorKind::Refused, cause)),
        None => Ok((query, Expansion { filters, metrics: used })),
    }
}

fn change_selects(query: &mut Query, change: &mut dyn FnMut(&mut Select)) {
    for select in query.rest.iter_mut().map(|(_, select)| select).chain([&mut query.first]) {
        select.inner.iter_mut().for_each(|inner| change_selects(inner, change));
        select.rewrite(&mut |expr| {
            if let Expr::Subquery(query) = expr {
                change_selects(query, change);
            }
        });
        change(select);
    }
}
