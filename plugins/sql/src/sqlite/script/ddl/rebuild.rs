//! Makes a table in SQLite, and makes it again for the changes that `ALTER TABLE` lacks there.

use super::alter::position;
use super::constraint::{Constraint, Foreign};
use super::definition::Definition;
use crate::lexer::{quoted, quoted_list};
use crate::sqlite::script::metadata::{Named, TableName};
use crate::sqlite::script::{Builder, Fault, Outcome};
use crate::sqlite::tables::read_foreign_keys;

const SPARE: &str = "temp.\"rebuilt rows\"";

impl Builder<'_> {
    /// Creates the table. A formula that SQLite refuses leaves its column flawed.
    pub fn build(
        &mut self,
        table: &TableName,
        columns: &mut [Definition],
        primary: &[String],
    ) -> Outcome {
        if columns.is_empty() {
            return Err(Fault::Other("the table has no columns".into()));
        }
        let create = |columns: &[Definition]| {
            let mut parts: Vec<_> =
                columns.iter().map(|it| it.to_sqlite(self.metadata.flavor)).collect();
            parts.extend(
                (!primary.is_empty()).then(|| format!("PRIMARY KEY ({})", quoted_list(primary))),
            );
            self.execute(&format!(
                "CREATE TABLE {} ({})",
                quoted(&table.stored()),
                parts.join(", ")
            ))
        };
        let Err(fault) = create(columns) else { return Ok(()) };
        for column in columns.iter_mut().filter(|column| column.rules.formula.is_some()) {
            column.rules.formula = Some(Err(fault.reason()));
            column.flaw = Some(format!("its formula cannot be computed: {}", fault.reason()));
        }
        create(columns)
    }

    /// Makes the table again with these of its columns.
    pub fn rebuild(&mut self, table: &TableName, columns: Vec<Definition>) -> Outcome {
        self.take_over_keys(table)?;
        let mut primary = match &self.metadata.notes(table).primary_key {
            Some(primary) => primary.value.clone(),
            None => self.stored_primary_key(table)?,
        };
        if primary.iter().any(|name| position(&columns, name).is_err()) {
            primary.clear();
        }
        self.rebuild_with_key(table, columns, &primary)
    }

    pub fn rebuild_with_key(
        &mut self,
        table: &TableName,
        mut columns: Vec<Definition>,
        primary: &[String],
    ) -> Outcome {
        if columns.is_empty() {
            return Err(Fault::Other("the table would have no columns".into()));
        }
        for column in columns.iter_mut().filter(|it| it.is_generated && it.rules.formula.is_none())
        {
            column.flaw = Some(format!("the change on {} lost its formula", self.place));
        }
        let stored = quoted(&table.stored());
        let set_aside = |columns: &[Definition]| {
            let value = |column: &Definition| {
                let name = quoted(&column.name);
                format!("{} AS {name}", column.source.as_ref().unwrap_or(&name))
            };
            let values = columns.iter().map(value).collect::<Vec<_>>().join(", ");
            self.execute(&format!("CREATE TABLE {SPARE} AS SELECT {values} FROM {stored}"))
        };
        if let Err(fault) = set_aside(&columns) {
            for column in &mut columns {
                let cause = format!("its new values cannot be computed: {}", fault.reason());
                column.flaw = column.source.take().map(|_| cause).or(column.flaw.take());
            }
            set_aside(&columns)?;
        }
        let outcome = self.execute(&format!("DROP TABLE {stored}")).and_then(|()| {
            self.build(table, &mut columns, primary)?;
            let given = columns.iter().filter(|it| !matches!(it.rules.formula, Some(Ok(_))));
            let names = quoted_list(given.map(|it| &it.name));
            self.execute(&format!("INSERT INTO {stored} ({names}) SELECT {names} FROM {SPARE}"))
        });
        if let Err(fault) = &outcome {
            let cause = format!("the change on {} failed: {}", self.place, fault.reason());
            self.add_flaw(table, None, &cause);
        }
        for column in columns.into_iter().filter(|column| column.flaw.is_some()) {
            self.note_column(table, column);
        }
        self.metadata.notes(table).uniques.iter_mut().for_each(|it| it.value.is_native = false);
        self.execute(&format!("DROP TABLE {SPARE}")).and(outcome)
    }

    /// Notes the foreign keys that only SQLite knows of.
    fn take_over_keys(&mut self, table: &TableName) -> Outcome {
        for key in read_foreign_keys(self.connection, &table.stored())? {
            if self.metadata.notes(table).foreign_keys.iter().all(|noted| noted.value != key) {
                let value = Constraint::Foreign(Foreign {
                    columns: key.columns,
                    target: vec![key.target_table],
                    target_columns: key.target_columns,
                    ..Foreign::default()
                });
                self.constrain(table, Named { name: String::new(), value });
            }
        }
        Ok(())
    }
}
