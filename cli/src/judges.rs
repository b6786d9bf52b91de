//! What counts as a right answer in each of the built-in languages.

use namebound::entity::{Catalog, Result};
use namebound_man::Scorer;
use namebound_metrics::{chrf, codebleu};
use namebound_sql::{Database, compiles, same_result};
use namebound_train::{Example, Judge};

type Measures = Vec<(&'static str, f64)>;

/// Judges answers by their source's language, and has no opinion of other languages.
///
/// Examples come grouped by source, so only what was made of the last source is worth keeping.
#[derive(Default)]
pub struct Judges {
    keep_distinct: bool,
    source: String,
    database: Option<Database>,
    scorer: Option<Scorer>,
    /// Each Python reference with its answer.
    bodies: Vec<(String, String)>,
}

impl Judges {
    pub fn new(keep_distinct: bool) -> Self {
        Self { keep_distinct, ..Self::default() }
    }

    fn sql(&mut self, location: &str, reference: &str, code: Option<&str>) -> Result<Measures> {
        let database = self.database.take().map_or_else(|| Database::open(location), Ok)?;
        let database = &*self.database.insert(database);
        let right = |code| same_result(database, reference, code, self.keep_distinct);
        Ok(vec![
            ("execution", code.is_some_and(right).into()),
            ("compiles", code.is_some_and(|code| compiles(database, code)).into()),
        ])
    }
}

impl Judge for Judges {
    fn judge(
        &mut self,
        example: &Example,
        catalog: &Catalog,
        code: Option<&str>,
    ) -> Result<Measures> {
        if self.source != example.source {
            (self.source, self.database, self.scorer) = (example.source.clone(), None, None);
        }
        if let Some(location) = example.source.strip_prefix("sql:") {
            return self.sql(location, &example.code, code);
        }
        let code = code.unwrap_or_default();
        Ok(match &*catalog.language {
            namebound_man::schema::LANGUAGE => {
                let scorer = self.scorer.get_or_insert_with(|| Scorer::new(catalog));
                scorer.compare(&example.code, code).named()
            }
            namebound_python::schema::LANGUAGE => {
                self.bodies.push((example.code.clone(), code.into()));
                Vec::new()
            }
            _ => Vec::new(),
        })
    }

    fn totals(&mut self) -> Measures {
        let pairs: Vec<(&str, &str)> =
            self.bodies.iter().map(|(wanted, got)| (&**wanted, &**got)).collect();
        if pairs.is_empty() {
            Vec::new()
        } else {
            vec![("codebleu", codebleu(&pairs)), ("chrf", chrf(&pairs))]
        }
    }
}
