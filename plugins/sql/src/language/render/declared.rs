//! Writes default filters, and tells the metrics among a query's formulas.

use namebound_entity::EntityId;

use super::Renderer;
use super::reading::{measure_of, measured_column};
use crate::language::routes::Route;
use crate::language::{Expr, Kw};
use crate::schema;

impl Renderer<'_> {
    /// The terms of the default filter that apply to one source.
    pub(super) fn default_terms(&mut self, route: &Route) -> Vec<Expr> {
        let tables = self.tables;
        let (terms, lifting) = self.expansion.filters.of(tables, route).unwrap_or_else(|cause| {
            self.refuse(cause);
            Default::default()
        });
        for column in lifting {
            let filter = &tables[route.table].properties[schema::FILTER];
            let column = tables.label(column);
            self.warn(format!(
                "the query asks about {column}, so the default filter {filter:?} does not apply to it"
            ));
        }
        terms
    }

    /// The metric that a value is, among those that the query uses.
    pub(super) fn metric_of(&self, value: &Expr) -> Option<EntityId> {
        let definitions = self.tables.definitions();
        let mut used = self.expansion.metrics.iter().copied();
        used.find(|&id| definitions.metric(id).is_ok_and(|metric| metric.value == *value))
    }

    /// A value of the open select as it was before its joins were planned.
    pub(super) fn unplanned(&self, value: &Expr) -> Expr {
        let mut value = self.resolved(value);
        // A select that is split by grain adds a zero to what it sums.
        value.rewrite(&mut |expr| {
            if let Some([own, zero]) = expr.operands_of(Kw::Plus)
                && *zero == Expr::constant(Kw::Zero)
            {
                *expr = own.clone();
            }
        });
        value
    }

    /// The column or metric in whose unit a value counts.
    pub(super) fn unit_holder(&self, value: &Expr) -> Option<EntityId> {
        let of_metric = || {
            let value = self.unplanned(self.expansion.metrics.first().and(Some(value))?);
            let mut measures = std::iter::successors(Some(&value), |it| measure_of(it));
            let id = measures.find_map(|it| self.metric_of(it))?;
            self.tables.definitions().metric(id).ok()?.measured
        };
        of_metric().or_else(|| measured_column(value))
    }
}
