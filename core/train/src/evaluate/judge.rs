//! What counts as a right answer.

use namebound_entity::{Catalog, Result};

use crate::Example;

/// A language's own measures of an answer, such as whether a query returns the right rows.
pub trait Judge {
    /// How well `code` meets each measure, by name, from 0 to 1. `None` is a request that got no
    /// answer. Examples come grouped by source.
    fn judge(
        &mut self,
        example: &Example,
        catalog: &Catalog,
        code: Option<&str>,
    ) -> Result<Vec<(&'static str, f64)>>;

    /// Whether `code` counts as right. Without a verdict, it must name just the reference's entities.
    fn is_right(
        &mut self,
        _example: &Example,
        _catalog: &Catalog,
        _code: &str,
    ) -> Result<Option<bool>> {
        Ok(None)
    }

    /// Whether the example's code says that its source lacks what is asked for, so that the right
    /// answer is a refusal. Such an example is not [judged](Self::judge).
    fn is_unanswerable(&self, _example: &Example) -> bool {
        false
    }

    /// The measures of all the answers together, in percent.
    fn totals(&mut self) -> Vec<(&'static str, f64)> {
        Vec::new()
    }
}
