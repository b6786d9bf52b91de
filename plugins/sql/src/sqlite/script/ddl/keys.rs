//! Makes keys act: unique ones as indexes, and foreign ones as triggers.
//!
//! A dump adds its keys after its rows. So each is given to SQLite only once a statement needs it.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::constraint::{self, Constraint};
use crate::lexer::{quoted, quoted_list};
use crate::sqlite::script::flaw::code::Event;
use crate::sqlite::script::metadata::{Action, Named, Reference, TableName, key};
use crate::sqlite::script::rows::Target;
use crate::sqlite::script::{Builder, Cursor, Outcome};

/// What holds until the next change of the schema. All keys are those of tables.
#[derive(Default)]
pub(crate) struct Prepared {
    pub targets: HashMap<String, Rc<Target>>,
    /// The events whose triggers' effects have been noted.
    pub fired: HashSet<(String, Event)>,
    indexed: HashSet<String>,
    referred: HashSet<String>,
    /// These outlast a change of the schema.
    had_triggers: bool,
    triggers_recurse: bool,
}

impl Prepared {
    pub fn clear(&mut self) {
        let Self { had_triggers, triggers_recurse, .. } = *self;
        *self = Self { had_triggers, triggers_recurse, ..Self::default() };
    }
}

impl Builder<'_> {
    /// Drops what was prepared for the schema as it was.
    pub fn forget(&mut self) -> Outcome {
        self.prepared.clear();
        // A rollback may bring back a trigger that was dropped.
        if self.prepared.had_triggers {
            self.drop_ours("trigger", "sqlite_temp_schema", None)
        } else {
            Ok(())
        }
    }

    /// Drops the indexes that were made for a table's keys.
    pub fn drop_indexes(&mut self, table: &TableName) -> Outcome {
        self.prepared.indexed.remove(&table.key());
        self.drop_ours("index", "sqlite_schema", Some(table.stored()))
    }

    fn drop_ours(&self, kind: &str, schema: &str, table: Option<String>) -> Outcome {
        let mut listing = self.connection.prepare_cached(&format!(
            "SELECT name FROM {schema} WHERE type = ?1 AND substr(name, 1, 10) = 'namebound '
             AND coalesce(?2, tbl_name) = tbl_name COLLATE NOCASE"
        ))?;
        let names = listing.query_map((kind, table), |row| row.get(0))?;
        let names: Vec<String> = names.collect::<Result<_, _>>()?;
        names.iter().try_for_each(|name| self.execute(&format!("DROP {kind} {}", quoted(name))))
    }

    /// Prepares for a statement that changes the table's rows.
    pub fn enforce_keys(&mut self, table: &TableName, event: Event) -> Outcome {
        if !self.prepared.indexed.contains(&table.key()) {
            self.index_keys(table)?;
            self.prepared.indexed.insert(table.key());
        }
        let acts = self.settings.checks_keys && matches!(event, Event::Update | Event::Delete);
        let mut parents = Vec::from_iter(acts.then(|| table.clone()));
        while let Some(parent) = parents.pop() {
            if !self.prepared.referred.insert(parent.key()) {
                continue;
            }
            for (child, reference) in self.metadata.references_to(&parent) {
                self.prepared.had_triggers = true;
                self.add_triggers(&parent, &child, &reference)?;
                parents.push(child);
            }
        }
        // A script's own triggers, which only SQLite's have, do not expect it.
        let recurses = self.prepared.had_triggers && (event == Event::Delete || !self.is_native());
        if recurses != self.prepared.triggers_recurse {
            self.execute(&format!("PRAGMA recursive_triggers = {recurses}"))?;
            self.prepared.triggers_recurse = recurses;
        }
        Ok(())
    }

    fn index_keys(&self, table: &TableName) -> Outcome {
        let Some(notes) = self.metadata.tables.get(&table.key()) else { return Ok(()) };
        if let Some(primary) = notes.primary_key.as_ref().filter(|it| !it.value.is_empty())
            && self.stored_primary_key(table)?.is_empty()
        {
            self.add_index(table, "UNIQUE", &format!("({})", quoted_list(&primary.value)))?;
        }
        let uniques = notes.uniques.iter().map(|unique| &unique.value);
        let mut keys = uniques.filter(|it| !it.is_native).filter_map(|it| it.sql.as_ref());
        keys.try_for_each(|sql| self.add_index(table, "UNIQUE", sql))
    }

    fn add_index(&self, table: &TableName, kind: &str, key: &str) -> Outcome {
        let order = self.metadata.tables.get(&table.key()).map_or(0, |notes| notes.order);
        let name = quoted(&format!("namebound {kind} {order} {key}"));
        let table = quoted(&table.stored());
        self.execute(&format!("CREATE {kind} INDEX IF NOT EXISTS {name} ON {table} {key}"))
    }

    /// The primary key in SQLite's own definition of the table.
    pub fn stored_primary_key(&self, table: &TableName) -> Outcome<Vec<String>> {
        let sql = "SELECT name FROM pragma_table_xinfo(?) WHERE pk ORDER BY pk";
        let mut query = self.connection.prepare(sql)?;
        let names = query.query_map([table.stored()], |row| row.get(0))?;
        Ok(names.collect::<Result<_, _>>()?)
    }

    pub fn referred_columns(
        &self,
        parent: &TableName,
        reference: &Reference,
    ) -> Outcome<Vec<String>> {
        let noted = self.metadata.tables.get(&parent.key()).and_then(|it| it.primary_key.as_ref());
        match (&reference.value.target_columns[..], noted) {
            ([], Some(primary)) => Ok(primary.value.clone()),
            ([], None) => self.stored_primary_key(parent),
            (named, _) => Ok(named.to_vec()),
        }
    }

    fn add_triggers(
        &self,
        parent: &TableName,
        child: &TableName,
        reference: &Reference,
    ) -> Outcome {
        let own = &reference.value.columns;
        let referred = self.referred_columns(parent, reference)?;
        self.add_index(child, "", &format!("({})", quoted_list(own)))?;
        let row =
            |of: &str| Vec::from_iter(referred.iter().map(|it| format!("{of}.{}", quoted(it))));
        let old = row("OLD").join(", ");
        let new = row("NEW").join(", ");
        let table = quoted(&child.stored());
        let refers = format!("WHERE ({}) = ({old})", quoted_list(own));
        let set = |values: &str| {
            format!("UPDATE {table} SET ({}) = ({values}) {refers}", quoted_list(own))
        };
        let changed = format!("WHEN ({old}) IS NOT ({new})");
        let events =
            [("DELETE", "", reference.on_delete), ("UPDATE", &changed, reference.on_update)];
        for (event, condition, action) in events {
            let body = match action {
                Action::Cascade if event == "DELETE" => format!("DELETE FROM {table} {refers}"),
                Action::Cascade => set(&new),
                Action::SetNull => set(&vec!["NULL"; own.len()].join(", ")),
                Action::SetDefault => set(&self.defaults_sql(child, own)),
                Action::Restrict => {
                    format!("SELECT RAISE(ABORT, 'other rows refer to it') FROM {table} {refers}")
                }
            };
            let name =
                quoted(&format!("namebound {event} {} {} {own:?}", parent.key(), child.key()));
            let on = format!("AFTER {event} ON main.{} {condition}", quoted(&parent.stored()));
            self.execute(&format!(
                "CREATE TEMP TRIGGER IF NOT EXISTS {name} {on} BEGIN {body}; END"
            ))?;
        }
        Ok(())
    }

    fn defaults_sql(&self, table: &TableName, names: &[String]) -> String {
        let columns = self.columns_of(table).unwrap_or_default();
        let default = |name: &String| {
            let column = columns.iter().find(|column| key(&column.name) == key(name));
            match column.and_then(|column| Some((column, column.rules.default.as_ref()?))) {
                Some((column, Ok(sql))) => column.converted(sql),
                Some((_, Err(_))) => "RAISE(ABORT, 'a default is not known')".into(),
                None => "NULL".into(),
            }
        };
        names.iter().map(default).collect::<Vec<_>>().join(", ")
    }

    /// What follows `CREATE UNIQUE INDEX`.
    pub fn create_unique(&mut self, mut input: Cursor, is_native: bool) -> Outcome {
        input.eat("concurrently");
        input.eat("if not exists");
        let name = if input.at("on") { None } else { input.path()?.pop() };
        let mut input = input.after("on").ok_or_else(|| input.expected("ON"))?;
        input.eat("only");
        let table = self.known_name(&input.path()?);
        if self.metadata.tables.contains_key(&table.key()) {
            input.until(|here| here.at("("));
            let mut value = constraint::unique(input, self)?;
            value.is_native = is_native;
            let value = Constraint::Unique(value);
            self.constrain(&table, Named { name: name.unwrap_or_default(), value });
        }
        Ok(())
    }

    /// What follows `DROP INDEX`.
    pub fn drop_index(&mut self, mut input: Cursor) -> Outcome {
        input.eat("concurrently");
        input.eat("if exists");
        let named = input.after("on").and_then(|mut table| table.path().ok());
        let named = named.map(|path| self.known_name(&path).key());
        for mut item in input.items() {
            let name = item.path()?.pop().unwrap_or_default();
            let tables = self.metadata.tables.values().filter(|notes| {
                named.as_ref().is_none_or(|table| *table == notes.name.key())
                    && notes.uniques.iter().any(|it| it.name.eq_ignore_ascii_case(&name))
            });
            let tables: Vec<TableName> = tables.map(|notes| notes.name.clone()).collect();
            tables.iter().try_for_each(|table| self.drop_unique(table, &name))?;
        }
        Ok(())
    }

    pub fn drop_unique(&mut self, table: &TableName, name: &str) -> Outcome {
        self.metadata.notes(table).uniques.retain(|unique| !unique.name.eq_ignore_ascii_case(name));
        self.drop_indexes(table)
    }
}
