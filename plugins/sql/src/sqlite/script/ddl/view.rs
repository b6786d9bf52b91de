//! Reads other systems' views. They are created last, so that they never block a change to a table.

use std::collections::HashMap;

use crate::lexer::{self, Flavor, Token, quoted, quoted_list};
use crate::sqlite::script::metadata::{TableMetadata, TableName, View, key};
use crate::sqlite::script::value::collation;
use crate::sqlite::script::{Builder, Cursor, Fault, Outcome};

/// The words that end an expression and so are no alias.
const NOT_NAMES: &str = "end null true false";

impl Builder<'_> {
    pub fn create_view(&mut self, mut input: Cursor, is_materialized: bool) -> Outcome {
        input.eat("if not exists");
        let view = self.new_name(&input.path()?);
        self.define_view(&view, input, is_materialized)
    }

    pub fn define_view(
        &mut self,
        name: &TableName,
        mut input: Cursor,
        is_materialized: bool,
    ) -> Outcome {
        let listed = if input.at("(") { input.names()? } else { Vec::new() };
        let mut rest = input.after("as").ok_or_else(|| input.expected("AS"))?;
        let endings = "with no,with data,with check,with cascaded,with local,with read";
        let query = rest.until(|here| here.at_one(endings)).unwrapped();
        let names: Vec<_> = if listed.is_empty() {
            select_list(query).into_iter().map(column_name).collect()
        } else {
            listed.into_iter().map(Some).collect()
        };
        let translated = self.standard(query).and_then(|text| self.query_sql(&text));
        let view = View {
            fault: translated.as_ref().err().map(Fault::reason),
            query: translated.unwrap_or_else(|_| lexer::joined(query.rest)),
            filled: is_materialized.then_some(if rest.at("with no") { 0 } else { self.clock }),
            has_unnamed_columns: names.is_empty() || names.contains(&None),
            columns: names.into_iter().flatten().collect(),
        };
        self.execute(&format!("DROP VIEW IF EXISTS {}", quoted(&name.stored())))?;
        self.metadata.notes(name).view = Some(view);
        Ok(())
    }

    /// What follows `REFRESH MATERIALIZED VIEW`.
    pub fn refresh_view(&mut self, mut input: Cursor) -> Outcome {
        input.eat("concurrently");
        let name = self.known_name(&input.path()?);
        if let Some(view) =
            self.metadata.tables.get_mut(&name.key()).and_then(|it| it.view.as_mut())
        {
            view.filled = Some(if input.at("with no") { 0 } else { self.clock });
        }
        Ok(())
    }

    /// Hands SQLite the views that it can compute. Each of the others becomes a flawed table.
    pub fn create_views(&mut self) {
        let mut views: Vec<&TableMetadata> =
            self.metadata.tables.values().filter(|it| it.view.is_some()).collect();
        views.sort_by_key(|notes| notes.order);
        let created = views
            .iter()
            .filter_map(|it| Some((it.name.clone(), self.hand_over(it, it.view.as_ref()?))));
        let mut views: Vec<(TableName, Outcome)> = created.collect();
        // One view may use a later one, so none is tried before all exist or have a stand-in.
        views.sort_by_key(|(_, created)| created.is_ok());
        for (name, created) in views {
            let tried =
                || self.execute(&format!("SELECT * FROM {} LIMIT 0", quoted(&name.stored())));
            if let Err(fault) = created.and_then(|()| tried()) {
                self.give_up(&name, &fault);
                continue;
            }
            let has_intervals = matches!(self.metadata.flavor, Flavor::Postgres | Flavor::Oracle);
            let notes = self.metadata.notes(&name);
            let view = notes.view.take().unwrap_or_default();
            notes.may_give_intervals = has_intervals && view.query.contains(collation::TIME);
            if self.is_stale(&view) {
                self.add_flaw(
                    &name,
                    None,
                    "it is not refreshed after the last change of its tables",
                );
            }
        }
        self.add_short_names();
    }

    fn hand_over(&self, notes: &TableMetadata, view: &View) -> Outcome {
        if let Some(reason) = &view.fault {
            return Err(Fault::Other(reason.clone()));
        }
        let tokens: Vec<Token> = lexer::tokens(&view.query, Flavor::Sqlite).collect();
        let computes = self.metadata.flavor == Flavor::Postgres && view.query.contains("'minus'");
        let adapted = self.metadata.adapted(&tokens, &self.columns_in(&tokens), computes);
        let query = adapted.map_err(Fault::Other)?.unwrap_or_else(|| view.query.clone());
        let header = if view.has_unnamed_columns {
            String::new()
        } else {
            format!("({})", quoted_list(&view.columns))
        };
        self.execute(&format!("CREATE VIEW {} {header} AS {query}", quoted(&notes.name.stored())))
    }

    /// Whether it is a materialized view that lacks changes of the tables that it reads.
    fn is_stale(&self, view: &View) -> bool {
        let tokens: Vec<Token> = lexer::tokens(&view.query, Flavor::Sqlite).collect();
        let written =
            self.tables_in(&tokens).into_iter().filter_map(|it| self.written.get(&it.name.key()));
        view.filled.is_some_and(|filled| written.max().is_some_and(|&last| last > filled))
    }

    fn give_up(&mut self, name: &TableName, fault: &Fault) {
        let stored = quoted(&name.stored());
        let view = self.metadata.notes(name).view.clone().unwrap_or_default();
        let stand_in = format!(
            "DROP VIEW IF EXISTS {stored}; CREATE TABLE {stored} ({})",
            quoted_list(&view.columns)
        );
        let reason = fault.reason();
        let result = if self.execute(&stand_in).is_ok() {
            self.add_flaw(name, None, &format!("SQLite cannot compute that view ({reason})"));
            "a query that reads it is refused"
        } else {
            self.metadata.tables.remove(&name.key());
            "it was left out"
        };
        let name = name.stored();
        self.warnings
            .push(format!("SQLite cannot compute the view {name:?} ({reason}), so {result}"));
    }

    /// Lets a query leave out the schema of a table whose name no other has.
    fn add_short_names(&self) {
        let mut by_name: HashMap<String, Vec<&TableName>> = HashMap::new();
        for notes in self.metadata.tables.values() {
            by_name.entry(key(&notes.name.name)).or_default().push(&notes.name);
        }
        for tables in by_name.values() {
            if let [table @ TableName { schema: Some(_), name }] = tables.as_slice() {
                let short = quoted(name);
                let stored = quoted(&table.stored());
                // Without it, the table still has its full name.
                self.execute(&format!("CREATE TEMP VIEW {short} AS SELECT * FROM {stored}")).ok();
            }
        }
    }
}

fn select_list(mut query: Cursor) -> Vec<Cursor> {
    while let Ok(first) = query.group() {
        query = first;
    }
    let Some(mut rest) = query.after("select") else { return Vec::new() };
    if rest.eat("distinct on") || rest.eat("top") || rest.eat("distinct top") {
        rest.step();
    }
    rest.eat_all("distinct all percent");
    rest.until(|here| here.at_any("from union where")).items()
}

fn is_assigned(item: Cursor) -> bool {
    item.flavor == Flavor::SqlServer && item.rest.get(1).is_some_and(|it| it.is("="))
}

fn column_name(mut item: Cursor) -> Option<String> {
    if is_assigned(item) {
        return item.name().ok();
    }
    if let Some(mut alias) = item.after("as") {
        return alias.name().ok();
    }
    let value = item.until(|here| here.at(": :"));
    let mut call = value;
    if item.flavor == Flavor::Postgres
        && let Ok(function) = call.name()
        && call.group().is_ok()
        && call.is_empty()
    {
        return Some(function);
    }
    let (last, before) = value.rest.split_last()?;
    let follows_operator = before.last().is_some_and(|it| it.is_any("+ - * / | = < > %"));
    let is_name = last.is_name() && !last.is_any(NOT_NAMES) && !follows_operator;
    Cursor { rest: std::slice::from_ref(last), ..item }.name().ok().filter(|_| is_name)
}
