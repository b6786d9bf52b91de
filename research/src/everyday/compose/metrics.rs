//! Named measures of a domain, for the variants that declare them in a knowledge file.

use super::{Binding, Composer, Composition, Filling};
use crate::everyday::english::tidied;
use crate::everyday::random::Random;
use crate::everyday::rows;

/// How many are drawn. Those whose names are taken are dropped.
const DRAWS: usize = 7;

pub struct Metric {
    /// Its name, then a synonym.
    pub names: [String; 2],
    pub table: usize,
    /// An aggregate whose columns start with `§0.`.
    pub sql: String,
}

impl Composer<'_> {
    pub(super) fn draw_metrics(&mut self) {
        let random = &mut Random::seeded(&format!("metrics of {}", self.domain.name));
        let cells = rows::draw(self.domain, random);
        for _ in 0..DRAWS {
            let drawn = self.draw("formula-with-name", &cells, random, |composition, filling| {
                let names = [0, 1].map(|at| tidied(&filling.facet(at).words));
                Metric { names, table: composition.sources[0].table, sql: filling.facet(0).sql }
            });
            let is_new = |metric: &Metric| {
                let is_free = |name: &String| !self.names_a_metric(name) && !self.is_a_name(name);
                metric.names.iter().all(is_free)
                    && self.metrics.iter().all(|other| other.sql != metric.sql)
            };
            let drawn = drawn.filter(is_new);
            self.metrics.extend(drawn);
        }
    }

    pub fn names_a_metric(&self, text: &str) -> bool {
        let text = text.to_lowercase();
        let mut names = self.metrics.iter().flat_map(|metric| &metric.names);
        names.any(|name| text.contains(&name.to_lowercase()))
    }

    fn is_a_name(&self, words: &str) -> bool {
        let words = words.to_lowercase().replace(' ', "_");
        self.domain.table(&words).is_some()
            || self.domain.columns().any(|column| column.name.contains(&words))
    }
}

impl Composition<'_> {
    /// A metric of the first table that the question does not have yet.
    pub(super) fn metric(&mut self) -> Option<Filling> {
        let is_used = |metric: &Metric| {
            let mut bindings = self.bound.iter().map(|(_, _, binding)| binding);
            bindings.any(|it| matches!(it, Binding::Filling(it) if it.sql == metric.sql))
        };
        let fits = |metric: &&Metric| metric.table == self.sources[0].table && !is_used(metric);
        let fitting: Vec<&Metric> = self.composer.metrics.iter().filter(fits).collect();
        let metric = self.random.pick(&fitting)?;
        self.kinds.push("metric");
        Some(Filling::new(&metric.names[self.random.one(&[0, 0, 1])], &metric.sql))
    }
}
