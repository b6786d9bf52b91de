//! Reads other systems' views. They are created last, so that they never block a change to a table.

use std::collections::{HashMap, HashSet};
use std::ptr;

use super::builder::Builder;
use super::create::list;
use super::cursor::Cursor;
use super::declared::{TableName, View, key};
use super::fault::{Fault, Outcome};
use super::flavor::Flavor;
use super::translate;
use crate::database::quoted;

/// The words that end an expression and so are no alias.
const NOT_NAMES: &str = "end null true false";

impl Builder<'_> {
    pub fn create_view(&mut self, mut input: Cursor) -> Outcome {
        input.eat("if not exists");
        let view = self.new_name(&input.path()?);
        self.define_view(&view, input)
    }

    pub fn define_view(&mut self, name: &TableName, mut input: Cursor) -> Outcome {
        let listed = if input.at("(") { input.names()? } else { Vec::new() };
        let mut rest = input.after("as").ok_or_else(|| input.expected("AS"))?;
        let endings = ["with no", "with data", "with check", "with cascaded", "with local"];
        let mut query = rest.until(|here| endings.iter().any(|ending| here.at(ending)));
        while let Some(inner) = only_group(query) {
            query = inner;
        }
        let names: Vec<_> = if listed.is_empty() {
            select_list(query).into_iter().map(column_name).collect()
        } else {
            listed.iter().cloned().map(Some).collect()
        };
        let has_unnamed_columns = names.is_empty() || names.contains(&None);
        let columns: Vec<String> = names.into_iter().flatten().collect();
        let header =
            if has_unnamed_columns { String::new() } else { format!("({})", list(&columns)) };
        // The header names the columns, so SQL Server's `name =` can go.
        let assigned = select_list(query).into_iter().filter(|item| is_assigned(*item));
        let dropped: HashSet<_> =
            assigned.flat_map(|item| &item.rest[..2]).map(ptr::from_ref).collect();
        let kept = query
            .rest
            .iter()
            .filter(|token| has_unnamed_columns || !dropped.contains(&ptr::from_ref(*token)));
        let query = Cursor { rest: &kept.cloned().collect::<Vec<_>>(), ..query };
        let definition = format!("{header} AS {}", translate::to_sqlite(query, &self.declared));
        self.execute(&format!("DROP VIEW IF EXISTS {}", quoted(&name.stored())))?;
        self.declared.notes(name).view = Some(View { definition, columns, has_unnamed_columns });
        Ok(())
    }

    /// Hands SQLite the views that it can compute, and warns of the others.
    pub fn finish(&mut self) {
        let mut views: Vec<_> = (self.declared.tables.values())
            .filter_map(|notes| Some((notes.order, notes.name.clone(), notes.view.as_ref()?)))
            .map(|(order, name, view)| {
                let create = format!("CREATE VIEW {} {}", quoted(&name.stored()), view.definition);
                (order, self.execute(&create), name)
            })
            .collect();
        views.sort_by_key(|view| view.0);
        // One view may use a later one, so none is tried before all exist.
        let views: Vec<_> = (views.into_iter())
            .map(|(_, created, name)| {
                let stored = quoted(&name.stored());
                let tried = || self.execute(&format!("SELECT * FROM {stored} LIMIT 0"));
                (created.and_then(|()| tried()), name)
            })
            .collect();
        for (outcome, name) in views {
            match outcome {
                Ok(()) => self.declared.notes(&name).view = None,
                Err(fault) => self.give_up(&name, &fault),
            }
        }
        self.add_short_names();
    }

    fn give_up(&mut self, name: &TableName, fault: &Fault) {
        self.execute(&format!("DROP VIEW IF EXISTS {}", quoted(&name.stored()))).ok();
        let result = match &self.declared.notes(name).view {
            Some(view) if !view.has_unnamed_columns => "it has its columns but no rows",
            Some(view) if !view.columns.is_empty() => {
                "it has only some of its columns, and no rows"
            }
            _ => {
                self.declared.tables.remove(&name.key());
                "it was left out"
            }
        };
        let (name, reason) = (name.stored(), fault.reason());
        self.warnings
            .push(format!("SQLite cannot compute the view {name:?} ({reason}), so {result}"));
    }

    /// Lets a query leave out the schema of a table whose name no other has.
    fn add_short_names(&self) {
        let mut by_name: HashMap<String, Vec<&TableName>> = HashMap::new();
        for notes in self.declared.tables.values() {
            by_name.entry(key(&notes.name.name)).or_default().push(&notes.name);
        }
        for tables in by_name.values() {
            if let [table @ TableName { schema: Some(_), name }] = tables.as_slice() {
                let (short, stored) = (quoted(name), quoted(&table.stored()));
                // Without it, the table still has its full name.
                self.execute(&format!("CREATE TEMP VIEW {short} AS SELECT * FROM {stored}")).ok();
            }
        }
    }
}

fn only_group(mut input: Cursor) -> Option<Cursor> {
    input.group().ok().filter(|_| input.is_empty())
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
    let (last, before) = value.rest.split_last()?;
    let follows_operator = before.last().is_some_and(|it| it.is_any("+ - * / | = < > %"));
    let is_name = last.is_name() && !last.is_any(NOT_NAMES) && !follows_operator;
    Cursor { rest: std::slice::from_ref(last), ..item }.name().ok().filter(|_| is_name)
}
