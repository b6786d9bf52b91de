//! Reads the types that a script defines.

use super::definition::{self, Definition};
use crate::lexer::quoted;
use crate::sqlite::script::metadata::{UserType, key};
use crate::sqlite::script::value::collation::{Collation, register_labels};
use crate::sqlite::script::{Builder, Cursor, Outcome};

impl Builder<'_> {
    /// What follows `CREATE TYPE` or `CREATE DOMAIN`.
    pub fn create_type(&mut self, mut input: Cursor) -> Outcome {
        let name = input.path()?.pop().unwrap_or_default();
        let defined = if input.eat("as enum") {
            let labels = definition::texts(input.group()?)?;
            let order = self.new_order();
            register_labels(self.connection, &order, &labels, Collation::default())?;
            UserType::Enum { labels, order }
        } else {
            input.eat_all("as from");
            if input.is_empty() || input.at_any("( range table object varray") {
                return Ok(());
            }
            let mut base = Definition::default();
            base.amend(input, self)?;
            UserType::Domain(Box::new(base))
        };
        self.metadata.types.insert(key(&name), defined);
        Ok(())
    }

    pub fn alter_type(&mut self, mut input: Cursor) -> Outcome {
        let name = key(&input.path()?.pop().unwrap_or_default());
        if input.eat("rename to") {
            self.rename_type(&name, &input.name()?);
        }
        let Some(UserType::Enum { labels, order }) = self.metadata.types.get_mut(&name) else {
            return Ok(());
        };
        let mut renamed = None;
        if input.eat("add value") {
            input.eat("if not exists");
            let label = input.text()?;
            let is_after = input.eat("after");
            input.eat("before");
            let neighbour =
                input.text().ok().and_then(|it| labels.iter().position(|own| *own == it));
            if !labels.contains(&label) {
                labels
                    .insert(neighbour.map_or(labels.len(), |at| at + usize::from(is_after)), label);
            }
        } else if input.eat("rename value") {
            let old = input.text()?;
            input.eat("to");
            let new = input.text()?;
            labels
                .iter_mut()
                .filter(|label| **label == old)
                .for_each(|label| label.clone_from(&new));
            renamed = Some((old, new));
        }
        let labels = labels.clone();
        let order = order.clone();
        // An index is sorted by the labels as they were.
        for change in self.everything().iter().filter(|_| renamed.is_some()) {
            self.drop_indexes(&change.table)?;
        }
        register_labels(self.connection, &order, &labels, Collation::default())?;
        renamed.map_or(Ok(()), |(old, new)| self.rename_label(&name, &old, &new))
    }

    fn rename_type(&mut self, old: &str, new: &str) {
        let Some(defined) = self.metadata.types.remove(old) else { return };
        self.metadata.types.insert(key(new), defined);
        let columns = self.metadata.tables.values_mut().flat_map(|it| it.columns.values_mut());
        for declared in columns.filter_map(|column| column.declared_type.as_mut()) {
            if key(declared) == old {
                *declared = new.into();
            }
        }
    }

    fn rename_label(&self, name: &str, old: &str, new: &str) -> Outcome {
        for (table, notes) in &self.metadata.tables {
            for (column, notes) in &notes.columns {
                if notes.declared_type.as_deref().map(key).as_deref() == Some(name) {
                    let table = quoted(table);
                    let column = quoted(column);
                    let update = format!("UPDATE {table} SET {column} = ? WHERE {column} = ?");
                    self.connection.execute(&update, [new, old])?;
                }
            }
        }
        Ok(())
    }
}
