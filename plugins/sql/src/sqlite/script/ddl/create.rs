//! Creates tables.

use super::constraint::{self, Constraint, Foreign};
use super::definition::{self, Definition};
use super::inherit::Inheritance;
use crate::lexer::{self, Flavor, Kind, quoted};
use crate::source::ForeignKey;
use crate::sqlite::script::flaw::code::{Change, Event};
use crate::sqlite::script::metadata::{Action, Named, Reference, TableName, Unique, key};
use crate::sqlite::script::value::DataType;
use crate::sqlite::script::{Builder, Cursor, Outcome, Statement};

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
            self.metadata.partitions.insert(table.key(), parent);
            return Ok(());
        }
        if input.eat("as") || input.at("select") {
            let query = input.until(|here| here.at("with data") || here.at("with no data"));
            return self.create_as(&table, &self.standard(query.unwrapped())?, input.at("with no"));
        }
        let body = if input.at("like") { input.until(|_| false) } else { input.group()? };
        if input.after("select").is_some() {
            return Err(input.expected("the end of the statement"));
        }
        let mut parents = Vec::new();
        if let Some(mut list) = input.after("inherits") {
            for mut parent in list.group()?.items() {
                parents.push(self.known_name(&parent.path()?));
            }
        }
        let mut columns: Vec<Definition> = Vec::new();
        let mut constraints = Vec::new();
        for parent in &parents {
            let inherited = self.columns_of(parent)?.into_iter();
            let new: Vec<_> =
                inherited.filter(|it| columns.iter().all(|own| own.name != it.name)).collect();
            columns.extend(new.into_iter().map(|column| Definition { flaw: None, ..column }));
        }
        for mut item in body.items() {
            if item.eat("like") {
                self.copy_layout(item, &mut columns, &mut constraints)?;
            } else if constraint::is_constraint(item) {
                constraints.extend(constraint::read(item, self)?);
            } else if let Some(inherited) =
                columns.iter_mut().find(|it| item.clone().name().is_ok_and(|own| own == it.name))
            {
                item.step();
                inherited.amend(item, self)?;
            } else {
                columns.push(Definition::read(item, self)?);
            }
        }
        let collation = definition::collation(input).unwrap_or(self.settings.collation);
        for column in &mut columns {
            constraints.append(&mut column.constraints);
            self.complete(&table, collation, column)?;
        }
        let primary = constraints.iter().find_map(|constraint| match &constraint.value {
            Constraint::Primary(columns) => Some(columns.as_slice()),
            _ => None,
        });
        self.build(&table, &mut columns, primary.unwrap_or_default())?;
        let engine = input.option("engine").map(|name| key(&name)).unwrap_or_default();
        let notes = self.metadata.notes(&table);
        notes.comment = input.option("comment").unwrap_or_default();
        notes.collation = collation;
        notes.lacks_transactions =
            ["myisam", "aria", "memory", "archive", "csv"].contains(&&*engine);
        columns.into_iter().for_each(|column| self.note_column(&table, column));
        constraints.into_iter().for_each(|constraint| self.constrain(&table, constraint));
        self.start_counter(&table, input);
        let links = parents.into_iter().map(|parent| Inheritance { child: table.clone(), parent });
        self.metadata.inheritance.extend(links);
        Ok(())
    }

    /// What follows `LIKE`. MySQL copies keys and defaults, and PostgreSQL those that it is asked for.
    fn copy_layout(
        &self,
        mut input: Cursor,
        columns: &mut Vec<Definition>,
        constraints: &mut Vec<Named<Constraint>>,
    ) -> Outcome {
        let model = self.known_name(&input.path()?);
        let has = |part: &str| {
            input.flavor == Flavor::MySql || input.after("all").or(input.after(part)).is_some()
        };
        for mut column in self.columns_of(&model)? {
            column.flaw = None;
            column.rules.default = column.rules.default.filter(|_| has("defaults"));
            column.rules.formula = column.rules.formula.filter(|_| has("generated"));
            column.rules.counter = column.rules.counter.filter(|_| has("defaults"));
            if input.flavor == Flavor::MySql {
                column.sequence = column.rules.counter.take().map(|_| Default::default());
            }
            columns.push(column);
        }
        if let Some(notes) = self.metadata.tables.get(&model.key()).filter(|_| has("indexes")) {
            let primary = notes.primary_key.iter().map(|it| Constraint::Primary(it.value.clone()));
            let uniques = notes.uniques.iter().map(|it| Constraint::Unique(it.value.clone()));
            constraints
                .extend(primary.chain(uniques).map(|value| Named { name: String::new(), value }));
        }
        Ok(())
    }

    /// MySQL's `AUTO_INCREMENT = 100` among a table's options.
    pub fn start_counter(&mut self, table: &TableName, options: Cursor) {
        let Some(start) = options.option("auto_increment").and_then(|it| it.parse::<i64>().ok())
        else {
            return;
        };
        for column in self.columns_of(table).unwrap_or_default() {
            let mut session = self.session();
            let sequence = column.rules.counter.and_then(|name| session.sequences.get(&name));
            sequence.into_iter().for_each(|sequence| sequence.pass(start - 1));
        }
    }

    /// `SELECT … INTO table FROM …`.
    pub fn create_from_query(&mut self, mut input: Cursor) -> Outcome {
        let values = input.until(|here| here.at("into"));
        input.eat_all("into temp temporary table");
        let table = self.new_name(&input.path()?);
        self.create_as(
            &table,
            &format!("{} {}", self.standard(values)?, self.standard(input)?),
            false,
        )
    }

    /// A column keeps the type and collation of the one that it is named after.
    fn create_as(&mut self, table: &TableName, query: &str, is_empty: bool) -> Outcome {
        let limit = if is_empty { " LIMIT 0" } else { "" };
        let rows = format!("SELECT * FROM ({}){limit}", self.query_sql(query)?);
        self.execute(&format!("CREATE TABLE {} AS {rows}", quoted(&table.stored())))?;
        let tokens: Vec<_> = lexer::tokens(query, Flavor::Sqlite).collect();
        let mut columns = self.columns_of(table)?;
        for column in &mut columns {
            let name = key(&column.name);
            let is_alias =
                tokens.windows(2).any(|it| it[0].is("as") && key(&it[1].value()) == name);
            let source = self.tables_in(&tokens).into_iter().find_map(|it| it.columns.get(&name));
            if let Some(source) =
                source.filter(|it| !is_alias && it.declared_type.is_some()).cloned()
            {
                column.declared_type = source.declared_type.unwrap_or_default();
                column.rules.kind = source.rules.kind;
                column.rules.order = source.rules.order;
                column.rules.collation = source.rules.collation;
            } else if column.declared_type == "TEXT" {
                column.rules.kind = DataType::Text;
            }
            self.complete(table, self.settings.collation, column)?;
        }
        self.metadata.notes(table).collation = self.settings.collation;
        columns.iter().for_each(|column| self.note_column(table, column.clone()));
        self.rebuild(table, columns)
    }

    /// A table that a query has just filled has the flaws of what that read.
    pub fn check_created(&mut self, statement: Statement) {
        let newest = || self.metadata.tables.values().max_by_key(|notes| notes.order);
        if let Some(notes) = self.metadata.is_inexact().then(newest).flatten() {
            let table = notes.name.clone();
            let change = Change { table, event: Event::Insert, columns: Vec::new() };
            self.check_sources(statement, &[change]);
        }
    }

    /// Notes what SQLite does not tell of a table or view that it has just created.
    pub fn note_native(&mut self, input: Cursor) -> Outcome {
        let rest = input.after("table").or_else(|| input.after("view"));
        let mut input = rest.ok_or_else(|| input.expected("TABLE"))?;
        let may_exist = input.eat("if not exists");
        let table = self.new_name(&input.path()?);
        if may_exist && self.metadata.tables.contains_key(&table.key()) {
            return Ok(());
        }
        self.metadata.notes(&table);
        for item in input.group()?.items() {
            let constraints = if constraint::is_constraint(item) {
                constraint::read(item, self)?.into_iter().collect()
            } else {
                Definition::read(item, self)?.constraints
            };
            self.note_unreported(&table, constraints);
        }
        Ok(())
    }

    /// Notes what SQLite does not report or act on: labels, actions and the names of keys.
    pub fn note_unreported(&mut self, table: &TableName, constraints: Vec<Named<Constraint>>) {
        for mut constraint in constraints {
            let is_unreported = match &mut constraint.value {
                Constraint::Check { .. } => true,
                Constraint::Unique(unique) => {
                    unique.is_native = true;
                    true
                }
                Constraint::Foreign(key) => {
                    !constraint.name.is_empty()
                        || [key.on_delete, key.on_update] != [Action::Restrict; 2]
                }
                Constraint::Primary(_) => false,
            };
            if is_unreported {
                self.constrain(table, constraint);
            }
        }
    }

    /// A constraint without a name gets the one that its system would give it.
    pub fn constrain(&mut self, table: &TableName, constraint: Named<Constraint>) {
        let name = |ending: String| match constraint.name.as_str() {
            "" => format!("{}_{ending}", table.name),
            given => given.into(),
        };
        match constraint.value {
            Constraint::Primary(value) => {
                self.metadata.notes(table).primary_key =
                    Some(Named { name: name("pkey".into()), value });
            }
            Constraint::Check { sql, labels } => {
                if let Some((column, value)) = labels {
                    let name = name(format!("{column}_check"));
                    self.metadata.notes(table).column(&column).labels = Named { name, value };
                }
                let sql = sql.filter(|_| !self.has_rows(table, "1"));
                let checks = &mut self.metadata.notes(table).checks;
                checks.extend(sql.map(|value| Named { name: constraint.name, value }));
            }
            Constraint::Unique(value) => {
                let columns = key_columns(&value);
                let name = match self.metadata.flavor {
                    Flavor::MySql if constraint.name.is_empty() => {
                        columns.first().cloned().unwrap_or_default()
                    }
                    _ => name(format!("{}_key", columns.join("_"))),
                };
                self.metadata.notes(table).uniques.push(Named { name, value });
            }
            Constraint::Foreign(foreign) => {
                let Foreign { columns, target, target_columns, on_delete, on_update } = foreign;
                let number = self.metadata.notes(table).foreign_keys.len() + 1;
                let name = name(match self.metadata.flavor {
                    Flavor::MySql => format!("ibfk_{number}"),
                    _ => format!("{}_fkey", columns.join("_")),
                });
                let TableName { schema: target_schema, name: target_table } =
                    self.holder(self.known_name(&target));
                let value = ForeignKey { columns, target_schema, target_table, target_columns };
                let came_first = !self.has_rows(table, "1");
                let reference = Reference { name, value, on_delete, on_update, came_first };
                self.metadata.notes(table).foreign_keys.push(reference);
            }
        }
    }
}

fn key_columns(unique: &Unique) -> Vec<String> {
    let tokens = lexer::tokens(unique.sql.as_deref().unwrap_or_default(), Flavor::Sqlite);
    tokens.filter(|token| token.kind == Kind::Name).map(|name| name.value()).collect()
}
