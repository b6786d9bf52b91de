//! Reads `UPDATE`, `DELETE` and `TRUNCATE`.
//!
//! Each system joins other tables to them in its own way. All become one query for the rows' ids.

use super::writer::Target;
use crate::lexer::{Flavor, quoted};
use crate::sqlite::script::ddl::alter::position;
use crate::sqlite::script::ddl::definition::Definition;
use crate::sqlite::script::flaw::code::{Change, Event};
use crate::sqlite::script::metadata::TableName;
use crate::sqlite::script::{Builder, Cursor, Fault, Outcome};

/// What ends the tables of a statement.
const CLAUSES: &str = "where order limit returning";
/// What may follow a table in place of an alias.
const NO_ALIAS: &str = "join inner left right cross straight_join with on";

/// A column's new value.
pub(super) enum Assigned<'a> {
    Written(Cursor<'a>),
    /// In SQLite's dialect.
    Translated(String),
}

/// The rows that a statement changes.
struct AffectedRows {
    table: TableName,
    alias: String,
    /// What comes before and after the table in `FROM`, and then the other clauses.
    before: String,
    after: String,
    includes_children: bool,
}

impl AffectedRows {
    /// A query in `table`, which is the statement's own or inherits from it.
    fn query(&self, table: &TableName, values: &str) -> String {
        let Self { before, after, .. } = self;
        let table = quoted(&table.stored());
        let alias = quoted(&self.alias);
        format!("SELECT {alias}._rowid_ AS id{values} FROM {before} {table} AS {alias} {after}")
    }
}

impl Builder<'_> {
    pub fn update(&mut self, mut input: Cursor) -> Outcome {
        input.eat_all("update low_priority");
        let head = input.until(|here| here.at("set"));
        input.eat("set");
        let list = input.until(|here| here.at_any(CLAUSES) || here.at("from"));
        let chosen = self.chosen(head, input)?;
        let target = self.target(&chosen.table)?;
        let mut values = String::new();
        let mut parts = Vec::new();
        for (at, (column, value)) in
            self.assignments(&target, &chosen.alias, list)?.iter().enumerate()
        {
            let sql = match value {
                Assigned::Written(value) => {
                    values += &format!(", {} AS value{at}", self.standard(*value)?);
                    &format!("chosen.value{at}")
                }
                Assigned::Translated(sql) => sql,
            };
            parts.push(format!("{} = {}", quoted(&column.name), column.converted(sql)));
        }
        if parts.is_empty() {
            return Ok(());
        }
        let parts = parts.join(", ");
        self.change(&chosen, Event::Update, &values, |table, rows| {
            format!("UPDATE {table} SET {parts} FROM ({rows}) AS chosen WHERE {table}._rowid_ = chosen.id")
        })
    }

    pub fn delete(&mut self, mut input: Cursor) -> Outcome {
        input.eat_all("delete low_priority quick from");
        let head = input.until(|here| here.at_any(CLAUSES) || here.at_any("from using"));
        if head.items().len() > 1 {
            return Err(Fault::Other("it deletes from several tables at once".into()));
        }
        let chosen = self.chosen(head, input)?;
        self.change(&chosen, Event::Delete, "", |table, rows| {
            format!("DELETE FROM {table} WHERE _rowid_ IN ({rows})")
        })?;
        if input.is_empty() && !self.is_unsure() {
            self.mend(&chosen.table);
        }
        Ok(())
    }

    fn change(
        &mut self,
        chosen: &AffectedRows,
        event: Event,
        values: &str,
        statement: impl Fn(&str, &str) -> String,
    ) -> Outcome {
        let mut tables = vec![chosen.table.clone()];
        if chosen.includes_children {
            tables.extend(self.metadata.descendants(&chosen.table));
        }
        self.atomically(|builder| {
            for table in &tables {
                builder.enforce_keys(table, event)?;
                let rows = builder.query_sql(&chosen.query(table, values))?;
                builder.execute(&statement(&quoted(&table.stored()), &rows))?;
            }
            Ok(())
        })
    }

    /// `head` names the table, and `rest` starts at any `FROM`, `USING` or `WHERE`.
    fn chosen(&self, mut head: Cursor, mut rest: Cursor) -> Outcome<AffectedRows> {
        let includes_children = !head.eat("only");
        let has_others = rest.eat("from") || rest.eat("using");
        let mut others = rest.until(|here| here.at_any(CLAUSES));
        let clauses = self.standard(rest.until(|here| here.at("returning")))?;
        let (mut path, mut alias) = table_and_alias(&mut head)?;
        let mut before = String::new();
        let mut after = self.standard(head)?;
        // MySQL and SQL Server name the table again among the others, perhaps by its alias.
        let may_repeat = matches!(rest.flavor, Flavor::MySql | Flavor::SqlServer);
        let mut scan = others;
        while may_repeat && !scan.is_empty() {
            let start = scan;
            let is_it = |name: &String| name.eq_ignore_ascii_case(&alias);
            match table_and_alias(&mut scan) {
                Ok((own, name)) if is_it(&name) || own.last().is_some_and(is_it) => {
                    before = self.standard(start.since(others.rest))?;
                    after = self.standard(scan)?;
                    (path, alias) = (own, name);
                    others.rest = &[];
                    break;
                }
                _ => scan.until(|here| here.at_any(", join")),
            };
            scan.step();
        }
        if has_others && !others.is_empty() {
            after += &format!(", {}", self.standard(others)?);
        }
        let table = self.known_name(&path);
        Ok(AffectedRows {
            table,
            alias,
            before,
            after: format!("{after} {clauses}"),
            includes_children,
        })
    }

    /// The columns that a `SET` list changes. One whose value has no translation is flawed instead.
    pub(super) fn assignments<'c, 't>(
        &mut self,
        target: &'c Target,
        alias: &str,
        list: Cursor<'t>,
    ) -> Outcome<Vec<(&'c Definition, Assigned<'t>)>> {
        let mut assignments: Vec<(&Definition, Assigned)> = Vec::new();
        for mut item in list.items() {
            let mut path = item.path()?;
            let column =
                &target.columns[position(&target.columns, &path.pop().unwrap_or_default())?];
            let is_own =
                |name: &String| name.eq_ignore_ascii_case(alias) || *name == target.table.name;
            if !path.last().is_none_or(is_own) || !item.eat("=") {
                return Err(item.expected("a column of the first table, and ="));
            }
            // MySQL's later values see the earlier ones' results.
            let is_set = |at: usize| {
                let name = item.rest[at].value();
                let is_new_row = at >= 2 && item.rest[at - 2].is("excluded");
                let mut earlier = assignments.iter().map(|(column, _)| &column.name);
                item.rest[at].is_name()
                    && !is_new_row
                    && earlier.any(|it| it.eq_ignore_ascii_case(&name))
            };
            let value = match item.rest {
                [word] if word.is("default") => column
                    .rules
                    .default
                    .clone()
                    .unwrap_or(Ok("NULL".into()))
                    .map(Assigned::Translated),
                _ if item.flavor == Flavor::MySql && (0..item.rest.len()).any(is_set) => {
                    Err("it reads a column that the same statement sets".into())
                }
                _ => self
                    .expression_sql(item)
                    .map(|_| Assigned::Written(item))
                    .map_err(|it| it.reason()),
            };
            match value {
                Ok(value) => assignments.push((column, value)),
                Err(reason) => {
                    let cause = format!("a value on {} is not known: {reason}", self.place);
                    let table = target.table.clone();
                    let columns = vec![column.name.clone()];
                    self.spoil(vec![Change { table, event: Event::Update, columns }], &cause);
                }
            }
        }
        for column in target.columns.iter().filter(|column| column.rules.is_stamped) {
            if assignments.iter().all(|(own, _)| own.name != column.name) {
                assignments.push((column, Assigned::Translated("datetime('now')".into())));
            }
        }
        Ok(assignments)
    }

    pub fn truncate(&mut self, mut input: Cursor) -> Outcome {
        input.eat_all("truncate table");
        let restarts = match input.flavor {
            Flavor::Postgres | Flavor::Oracle => input.after("restart identity").is_some(),
            _ => true,
        };
        let mut tables = Vec::new();
        for mut item in input.items() {
            let includes_children = !item.eat("only");
            let table = self.known_name(&item.path()?);
            tables.extend(
                self.metadata.descendants(&table).into_iter().filter(|_| includes_children),
            );
            tables.push(table);
        }
        let mut done = 0;
        // No `ON DELETE` action is taken.
        self.forget()?;
        while let Some(table) = tables.get(done).cloned() {
            self.execute(&format!("DELETE FROM {}", quoted(&table.stored())))?;
            self.mend(&table);
            for column in self.columns_of(&table)?.iter().filter(|_| restarts) {
                let mut session = self.session();
                if let Some(sequence) =
                    column.sequence_name().and_then(|it| session.sequences.get(&it))
                {
                    sequence.next = sequence.start;
                }
            }
            for (child, _) in self.metadata.references_to(&table) {
                if input.after("cascade").is_some() && !tables.contains(&child) {
                    tables.push(child);
                }
            }
            done += 1;
        }
        Ok(())
    }
}

/// Takes a table's path and the name by which the statement knows it.
fn table_and_alias(input: &mut Cursor) -> Outcome<(Vec<String>, String)> {
    let path = input.path()?;
    input.eat("as");
    let has_alias = input.rest.first().is_some_and(|it| it.is_name() && !it.is_any(NO_ALIAS));
    let alias = if has_alias { input.name()? } else { path[path.len() - 1].clone() };
    Ok((path, alias))
}
