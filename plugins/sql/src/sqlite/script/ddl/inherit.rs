//! PostgreSQL's `INHERITS`, by which a query of a table also reads the tables that inherit from it.

use std::cmp::Reverse;

use super::definition::given_names;
use crate::lexer::{quoted, quoted_list};
use crate::sqlite::script::metadata::{Metadata, TableName};
use crate::sqlite::script::{Builder, Outcome};
use crate::unique::PushUnique;

/// A table and one that it inherits from.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Inheritance {
    pub child: TableName,
    pub parent: TableName,
}

impl Metadata {
    /// The tables that inherit from this one, directly or not.
    pub(in crate::sqlite::script) fn descendants(&self, table: &TableName) -> Vec<TableName> {
        let mut family = vec![table.clone()];
        let mut done = 0;
        while let Some(parent) = family.get(done).cloned() {
            for link in self.inheritance.iter().filter(|link| link.parent == parent) {
                family.push_unique(link.child.clone());
            }
            done += 1;
        }
        family.split_off(1)
    }
}

impl Builder<'_> {
    /// Copies the rows of each table into those that it inherits from.
    pub fn gather_inherited_rows(&mut self) {
        let mut parents: Vec<_> =
            self.metadata.inheritance.iter().map(|it| it.parent.clone()).collect();
        parents.sort_by_key(TableName::key);
        parents.dedup();
        let mut families: Vec<_> =
            parents.into_iter().map(|it| (self.metadata.descendants(&it), it)).collect();
        // A table is filled only after those above it have taken its own rows.
        families.sort_by_key(|(descendants, _)| Reverse(descendants.len()));
        for (descendants, parent) in families {
            if let Err(fault) = self.gather(&parent, &descendants) {
                let cause = format!("the rows that it inherits were left out: {}", fault.reason());
                self.add_flaw(&parent, None, &cause);
            }
        }
    }

    fn gather(&mut self, parent: &TableName, descendants: &[TableName]) -> Outcome {
        let columns = self.columns_of(parent)?;
        let names = given_names(&columns);
        // A key holds within one table, and not among its descendants.
        self.rebuild_with_key(parent, columns, &[])?;
        descendants.iter().try_for_each(|child| self.take_rows(parent, child, &names))
    }

    /// Copies these columns of one table into another, which gets its flaws too.
    pub fn take_rows(&mut self, to: &TableName, from: &TableName, names: &[String]) -> Outcome {
        if self.has_rows(from, "1") {
            let [to, from] = [to, from].map(|table| quoted(&table.stored()));
            let names = quoted_list(names);
            self.execute(&format!("INSERT INTO {to} ({names}) SELECT {names} FROM {from}"))?;
        }
        let notes = self.metadata.notes(from).clone();
        let columns = notes.columns.iter().map(|(name, column)| (Some(name), &column.flaw));
        for (column, cause) in columns.chain([(None, &notes.flaw)]) {
            cause.iter().for_each(|cause| self.add_flaw(to, column, cause));
        }
        Ok(())
    }
}
