//! What counts as a right answer in each of the built-in languages.

use namebound_entity::{Catalog, Result};
use namebound_man::Scorer;
use namebound_metrics::{chrf, codebleu};
use namebound_sql::{Database, compiles, holds_result, is_refusal, on_day, same_result, same_sets};

use super::Judge;
use crate::Example;

type Scores = Vec<(&'static str, f64)>;

/// Judges SQL by running it, shell by its utilities and flags, and Python by CodeBLEU and chrF.
/// It has no opinion of other languages.
#[derive(Default)]
pub struct BuiltInJudge {
    keep_distinct: bool,
    is_lenient: bool,
    /// Examples come grouped by source, so only what was made of the last one is worth keeping.
    source: String,
    database: Option<Database>,
    scorer: Option<Scorer>,
    /// Each Python reference with its answer.
    bodies: Vec<(String, String)>,
}

impl BuiltInJudge {
    /// With `keep_distinct`, a query must agree on DISTINCT, which Spider's evaluation ignores.
    pub fn new(keep_distinct: bool) -> Self {
        Self { keep_distinct, ..Self::default() }
    }

    /// Scores a query as a person would: it is right if its result [holds](holds_result) that of
    /// the example's code, or of one of its [others](Example::other_codes).
    pub fn useful() -> Self {
        Self { is_lenient: true, ..Self::default() }
    }

    fn query_is_right(&mut self, example: &Example, location: &str, code: &str) -> Result<bool> {
        let Self { keep_distinct, is_lenient, .. } = *self;
        let database = self.database(location)?;
        let dated = |sql: &str| example.today.as_ref().map_or(sql.into(), |day| on_day(sql, day));
        let code = dated(code);
        if !is_lenient {
            return Ok(same_result(database, &dated(&example.code), &code, keep_distinct));
        }
        let mut references = [&example.code].into_iter().chain(&example.other_codes);
        Ok(references.any(|reference| holds_result(database, &dated(reference), &code)))
    }

    fn turn_to(&mut self, example: &Example) {
        if self.source != example.source {
            self.source.clone_from(&example.source);
            self.database = None;
            self.scorer = None;
        }
    }

    fn database(&mut self, location: &str) -> Result<&Database> {
        let database = self.database.take().map_or_else(|| Database::open(location), Ok)?;
        Ok(self.database.insert(database))
    }

    fn scorer(&mut self, catalog: &Catalog) -> &Scorer {
        self.scorer.get_or_insert_with(|| Scorer::new(catalog))
    }
}

impl Judge for BuiltInJudge {
    fn judge(
        &mut self,
        example: &Example,
        catalog: &Catalog,
        code: Option<&str>,
    ) -> Result<Scores> {
        self.turn_to(example);
        if let Some(location) = example.source.strip_prefix("sql:") {
            let mut verdicts = [false; 3];
            if let Some(code) = code {
                verdicts = [
                    self.is_right(example, catalog, code)? == Some(true),
                    same_sets(catalog, &example.code, code),
                    compiles(self.database(location)?, code),
                ];
            }
            let names = ["execution", "set_match", "compiles"];
            return Ok(names.into_iter().zip(verdicts.map(f64::from)).collect());
        }
        let code = code.unwrap_or_default();
        Ok(match &*catalog.language {
            namebound_man::schema::LANGUAGE => {
                self.scorer(catalog).compare(&example.code, code).named()
            }
            namebound_python::schema::LANGUAGE => {
                self.bodies.push((example.code.clone(), code.into()));
                Vec::new()
            }
            _ => Vec::new(),
        })
    }

    fn is_right(
        &mut self,
        example: &Example,
        catalog: &Catalog,
        code: &str,
    ) -> Result<Option<bool>> {
        self.turn_to(example);
        if let Some(location) = example.source.strip_prefix("sql:") {
            return self.query_is_right(example, location, code).map(Some);
        }
        let is_shell = catalog.language == namebound_man::schema::LANGUAGE;
        Ok(is_shell.then(|| self.scorer(catalog).compare(&example.code, code).exact == 1.0))
    }

    fn is_unanswerable(&self, example: &Example) -> bool {
        example.source.starts_with("sql:") && is_refusal(&example.code)
    }

    fn totals(&mut self) -> Scores {
        let pairs: Vec<(&str, &str)> =
            self.bodies.iter().map(|(wanted, got)| (&**wanted, &**got)).collect();
        if pairs.is_empty() {
            Vec::new()
        } else {
            vec![("codebleu", codebleu(&pairs)), ("chrf", chrf(&pairs))]
        }
    }
}
