//! Creates and drops tables.

use super::builder::Builder;
use super::cursor::Cursor;
use super::declared::{ColumnNotes, Named, TableName, key};
use super::definition::{self, Constraint, Definition};
use super::fault::{Fault, Outcome};
use super::flavor::Flavor;
use super::{token, translate};
use crate::database::quoted;
use crate::source::ForeignKey;

impl Builder<'_> {
    pub fn create_table(&mut self, mut input: Cursor) -> Outcome {
        let may_exist = input.eat("if not exists");
        let table = self.new_name(&input.path()?);
        if may_exist && self.require(&table).is_ok() {
            return Ok(());
        }
        if input.eat("partition of") {
            let parent = self.holder(self.known_name(&input.path()?));
            self.require(&parent)?;
            self.declared.partitions.insert(table.key(), parent);
            return Ok(());
        }
        if input.eat("as") || input.at("select") {
            let query = input.until(|here| here.at("with data") || here.at("with no data"));
            let query = translate::to_sqlite(query, &self.declared);
            self.execute(&format!("CREATE TABLE {} AS {query}", quoted(&table.stored())))?;
            self.declared.notes(&table);
            return Ok(());
        }
        let body = if input.at("like") { input.until(|_| false) } else { input.group()? };
        let (mut columns, mut constraints) = (Vec::new(), Vec::new());
        if let Some(mut parents) = input.after("inherits") {
            for mut parent in parents.group()?.items() {
                columns.extend(self.columns_of(&self.known_name(&parent.path()?))?);
            }
        }
        for mut item in body.items() {
            if item.eat("like") {
                columns.extend(self.columns_of(&self.known_name(&item.path()?))?);
            } else if definition::is_constraint(item) {
                constraints.extend(definition::constraint(item)?);
            } else {
                let mut column = Definition::read(item, &self.declared)?;
                constraints.append(&mut column.constraints);
                columns.retain(|inherited| inherited.name != column.name);
                columns.push(column);
            }
        }
        let primary = constraints.iter().find_map(|constraint| match &constraint.value {
            Constraint::Primary(columns) => Some(columns.as_slice()),
            _ => None,
        });
        self.build(&table, &mut columns, primary.unwrap_or_default())?;
        self.declared.notes(&table).comment = table_comment(input).unwrap_or_default();
        columns.into_iter().for_each(|column| self.note_column(&table, column));
        constraints.into_iter().for_each(|constraint| self.constrain(&table, constraint));
        Ok(())
    }

    /// Notes what SQLite does not tell of a table or view that it has just created.
    pub fn note_native(&mut self, input: Cursor) -> Outcome {
        let rest = input.after("table").or_else(|| input.after("view"));
        let mut input = rest.ok_or_else(|| input.expected("TABLE"))?;
        let may_exist = input.eat("if not exists");
        let table = self.new_name(&input.path()?);
        if may_exist && self.declared.tables.contains_key(&table.key()) {
            return Ok(());
        }
        self.declared.notes(&table);
        for item in input.group()?.items() {
            let constraints = if definition::is_constraint(item) {
                definition::constraint(item)?.into_iter().collect()
            } else {
                Definition::read(item, &self.declared)?.constraints
            };
            self.note_unreported(&table, constraints);
        }
        Ok(())
    }

    /// Notes what SQLite does not report: labels, and the names by which keys are dropped.
    pub fn note_unreported(&mut self, table: &TableName, mut constraints: Vec<Named<Constraint>>) {
        constraints.retain(|constraint| match constraint.value {
            Constraint::Labels { .. } => true,
            Constraint::Foreign { .. } => !constraint.name.is_empty(),
            Constraint::Primary(_) => false,
        });
        constraints.into_iter().for_each(|constraint| self.constrain(table, constraint));
    }

    /// Creates the table in SQLite. It needs the primary key to count rows and to skip duplicates.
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
            let mut parts: Vec<String> = columns.iter().map(Definition::to_sqlite).collect();
            parts.extend((!primary.is_empty()).then(|| format!("PRIMARY KEY ({})", list(primary))));
            format!("CREATE TABLE {} ({})", quoted(&table.stored()), parts.join(", "))
        };
        if self.execute(&create(columns)).is_ok() {
            return Ok(());
        }
        let generated =
            columns.iter_mut().filter_map(|it| it.formula.take().map(|_| it.name.clone()));
        let generated: Vec<String> = generated.collect();
        self.execute(&create(columns))?;
        self.warn_of_formulas(table, &generated);
        Ok(())
    }

    pub fn warn_of_formulas(&mut self, table: &TableName, columns: &[String]) {
        let (columns, table) = (list(columns), table.stored());
        self.warnings.push(format!(
            "SQLite cannot compute {columns} of {table:?}, so it holds only what rows give it"
        ));
    }

    /// The columns that a table has now, without their constraints.
    pub fn columns_of(&self, table: &TableName) -> Outcome<Vec<Definition>> {
        let stored = quoted(&table.stored());
        self.execute(&format!("SELECT 1 FROM {stored} LIMIT 0"))?;
        let notes = self.declared.tables.get(&table.key());
        let mut columns = Vec::new();
        self.connection.pragma(None, "table_xinfo", table.stored(), |row| {
            let name: String = row.get("name")?;
            let noted =
                notes.and_then(|it| it.columns.get(&key(&name))).cloned().unwrap_or_default();
            let stored_type: String = row.get("type")?;
            columns.push(Definition {
                is_counter: stored_type.eq_ignore_ascii_case("integer"),
                declared_type: noted.declared_type.unwrap_or(stored_type),
                labels: noted.labels.value,
                is_generated: row.get::<_, i64>("hidden")? > 1,
                default: row.get("dflt_value")?,
                name,
                ..Definition::default()
            });
            Ok(())
        })?;
        Ok(columns)
    }

    pub fn note_column(&mut self, table: &TableName, column: Definition) {
        *self.declared.notes(table).column(&column.name) = ColumnNotes {
            declared_type: Some(column.declared_type),
            comment: column.comment,
            labels: Named { name: String::new(), value: column.labels },
        };
        column.constraints.into_iter().for_each(|constraint| self.constrain(table, constraint));
    }

    /// A constraint without a name gets the one that its system would give it.
    pub fn constrain(&mut self, table: &TableName, constraint: Named<Constraint>) {
        let name = |ending: String| match constraint.name.as_str() {
            "" => format!("{}_{ending}", table.name),
            given => given.into(),
        };
        match constraint.value {
            Constraint::Primary(value) => {
                self.declared.notes(table).primary_key =
                    Some(Named { name: name("pkey".into()), value });
            }
            Constraint::Labels { column, labels: value } => {
                let name = name(format!("{column}_check"));
                self.declared.notes(table).column(&column).labels = Named { name, value };
            }
            Constraint::Foreign { columns, target, target_columns } => {
                let number = self.declared.notes(table).foreign_keys.len() + 1;
                let name = name(match self.declared.flavor {
                    Flavor::MySql => format!("ibfk_{number}"),
                    _ => format!("{}_fkey", columns.join("_")),
                });
                let TableName { schema: target_schema, name: target_table } =
                    self.holder(self.known_name(&target));
                let value = ForeignKey { columns, target_schema, target_table, target_columns };
                self.declared.notes(table).foreign_keys.push(Named { name, value });
            }
        }
    }

    /// Drops tables or views. A dump drops what it is about to create, so none need exist.
    pub fn drop_tables(&mut self, mut input: Cursor) -> Outcome {
        input.eat("if exists");
        let cascades = input.after("cascade").is_some();
        for mut item in input.items() {
            let table = self.known_name(&item.path()?);
            self.drop_table(&table)?;
            if cascades {
                self.drop_dependents(table);
            }
        }
        Ok(())
    }

    pub fn drop_table(&mut self, table: &TableName) -> Outcome {
        let stored = quoted(&table.stored());
        self.execute(&format!("DROP TABLE IF EXISTS {stored}"))
            .or_else(|fault| self.execute(&format!("DROP VIEW {stored}")).map_err(|_| fault))?;
        self.declared.tables.remove(&table.key());
        self.declared.partitions.remove(&table.key());
        Ok(())
    }

    fn drop_dependents(&mut self, table: TableName) {
        let (flavor, mut dropped) = (self.declared.flavor, vec![table]);
        while let Some(table) = dropped.pop() {
            self.declared.tables.retain(|_, notes| {
                notes.foreign_keys.retain(|foreign| !table.is_target_of(&foreign.value));
                let depends = notes.view.as_ref().is_some_and(|view| {
                    let tokens: Vec<_> = token::tokens(&view.definition, flavor).collect();
                    (tokens.windows(2))
                        .any(|it| it[0].is_any("from join") && key(&it[1].value()) == table.key())
                });
                dropped.extend(depends.then(|| notes.name.clone()));
                !depends
            });
        }
    }
}

/// MySQL's `COMMENT = 'text'` among a table's options.
pub(super) fn table_comment(options: Cursor) -> Option<String> {
    let mut rest = options.after("comment")?;
    rest.eat("=");
    rest.text().ok()
}

/// Names in quotes, with commas between them.
pub(super) fn list(names: &[String]) -> String {
    names.iter().map(|name| quoted(name)).collect::<Vec<_>>().join(", ")
}
