//! Changes tables, as migrations and the last part of a dump do.

use super::constraint;
use super::definition::{Definition, given_names};
use super::inherit::Inheritance;
use crate::lexer::Flavor;
use crate::sqlite::script::metadata::{Named, TableName, key};
use crate::sqlite::script::{Builder, Cursor, Fault, Outcome};
use crate::sqlite::tables::read_foreign_keys;

/// The first words of the changes that touch no name, type, key or row.
const PASSED_OVER: &str = "owner enable disable check nocheck set reset replica cluster validate \
    force no engine algorithm lock row_format order rebuild partition move logging nologging";

impl Builder<'_> {
    pub fn alter_table(&mut self, mut input: Cursor) -> Outcome {
        let may_lack = input.eat("if exists");
        let includes_children = !input.eat("only");
        let named = self.known_name(&input.path()?);
        let mut table = self.holder(named.clone());
        let is_view = self.metadata.tables.get(&table.key()).is_some_and(|it| it.view.is_some());
        if is_view && input.at("as") {
            return self.define_view(&table, input, false);
        }
        // Old dumps alter sequences as tables, and `--clean` alters tables before it creates them.
        let is_harmless = may_lack
            || input.at_one("owner,drop constraint")
            || input.after("drop default").is_some();
        if let Err(fault) = self.require(&table) {
            return if is_harmless { Ok(()) } else { Err(fault) };
        }
        if table != named && input.after("foreign key").is_none() && !input.at("attach") {
            return Ok(());
        }
        self.settings.trusts_rows |= input.rest.iter().any(|it| it.is_any("nocheck disable"));
        if input.eat("with") {
            input.step();
        }
        // In SQL Server, one verb serves a whole list.
        let mut was_drop = false;
        for action in actions(input) {
            if action.at_any("add drop") {
                was_drop = action.at("drop");
            }
            let verb = input.at_any("add drop").then_some(was_drop);
            self.act(&mut table, action, verb)?;
            let mut subject = action;
            subject.eat_all("add drop alter rename");
            let is_inherited = action.at_any("add drop alter rename")
                && !subject.at("to")
                && !constraint::is_constraint(subject);
            for mut child in self.metadata.descendants(&table) {
                // A child may have the column already.
                if includes_children && is_inherited {
                    self.act(&mut child, action, verb).ok();
                }
            }
        }
        Ok(())
    }

    /// `drops` says what an action without a verb of its own does, if the statement allows one.
    fn act(&mut self, table: &mut TableName, mut action: Cursor, drops: Option<bool>) -> Outcome {
        let drops = if action.at_any("add drop") {
            action.step()[0].is("drop")
        } else if self.change_part(table, action)? {
            return Ok(());
        } else {
            drops.ok_or_else(|| action.expected("a change such as ADD, DROP or RENAME"))?
        };
        // Oracle and MySQL put a list in parentheses.
        action.eat("column");
        for part in if action.at("(") { action.group()?.items() } else { vec![action] } {
            if drops { self.drop_part(table, part)? } else { self.add_part(table, part)? }
        }
        Ok(())
    }

    /// Applies an action other than `ADD` and `DROP`, and says whether it was one.
    fn change_part(&mut self, table: &mut TableName, mut input: Cursor) -> Outcome<bool> {
        if input.eat("rename") {
            self.rename_part(table, input)?;
        } else if input.at_one("modify constraint,alter constraint,alter index,alter check") {
            // These say only when a constraint is checked, or whether an index is used.
        } else if input.at_any("modify change") {
            let renames = input.step()[0].is("change");
            input.eat("column");
            if renames {
                let old = input.name()?;
                self.rename_column(table, &old, &input.clone().name()?)?;
            }
            let columns = if input.at("(") { input.group()?.items() } else { vec![input] };
            columns.into_iter().try_for_each(|column| self.modify_column(table, column))?;
        } else if input.eat("alter") {
            input.eat("column");
            self.alter_column(table, input)?;
        } else if input.eat("attach partition") {
            self.attach(table, self.known_name(&input.path()?))?;
        } else if input.at_any("detach truncate exchange") {
            self.lose_partition(table);
        } else if input.at("inherit") || input.at("no inherit") {
            let joins = !input.eat("no");
            input.step();
            let link =
                Inheritance { child: table.clone(), parent: self.known_name(&input.path()?) };
            self.metadata.inheritance.retain(|own| *own != link);
            self.metadata.inheritance.extend(joins.then_some(link));
        } else if input.eat("set schema") {
            let new = self.metadata.name(Some(&input.name()?), &table.name);
            self.rename_table(table, &new)?;
        } else if let Some(comment) = input.option("comment").filter(|_| input.at("comment")) {
            self.metadata.notes(table).comment = comment;
        } else if input.at_any("convert default character charset collate auto_increment") {
            self.collate_table(table, input)?;
            self.start_counter(table, input);
        } else if let Some(mut name) = input.after("trigger") {
            let name = key(&name.name()?);
            let triggers = self.metadata.notes(table).triggers.iter_mut();
            let named = triggers.filter(|it| ["all", "user", &it.name].contains(&name.as_str()));
            named.for_each(|trigger| trigger.is_enabled = input.at("enable"));
        } else {
            return Ok(input.at_any(PASSED_OVER));
        }
        Ok(true)
    }

    fn add_part(&mut self, table: &TableName, mut input: Cursor) -> Outcome {
        // SQL Server's default is a constraint.
        if let Some(mut value) =
            input.after("default").filter(|_| input.at_any("constraint default"))
            && let Some(mut name) = value.after("for")
        {
            let mut column = self.column_of(table, &name.name()?)?;
            column.read_default(value.until(|here| here.at("for")), self);
            return self.redefine(table, column, Cursor { rest: &[], ..input });
        }
        if constraint::is_constraint(input) || input.at_one("partition,supplemental log") {
            constraint::read(input, self)?.into_iter().for_each(|it| self.constrain(table, it));
            return Ok(());
        }
        let may_exist = input.eat("if not exists");
        let column = Definition::read(input, self)?;
        if may_exist && self.column_of(table, &column.name).is_ok() {
            return Ok(());
        }
        self.add_column(table, column, input)
    }

    fn drop_part(&mut self, table: &TableName, mut input: Cursor) -> Outcome {
        if input.at("partition") && input.rest.len() > 1 {
            self.lose_partition(table);
            return Ok(());
        }
        if input.eat("primary key") {
            return self.drop_primary_key(table);
        }

        let is_constraint =
            input.rest.len() > 1 && input.eat_one("constraint,foreign key,check,index,key");
        let may_lack = input.eat("if exists");
        let name = input.name()?;
        if is_constraint {
            self.drop_constraint(table, &name)
        } else if may_lack && self.column_of(table, &name).is_err() {
            Ok(())
        } else {
            self.drop_column(table, &name)
        }
    }

    fn drop_constraint(&mut self, table: &TableName, name: &str) -> Outcome {
        let is_it = |own: &str| own.eq_ignore_ascii_case(name);
        let is_native = self
            .metadata
            .notes(table)
            .uniques
            .iter()
            .any(|it| is_it(&it.name) && it.value.is_native);
        if is_native || !read_foreign_keys(self.connection, &table.stored())?.is_empty() {
            // SQLite cannot drop a key, and a rebuilt table leaves them all to the notes.
            self.rebuild(table, self.columns_of(table)?)?;
        }
        self.drop_unique(table, name)?;
        let notes = self.metadata.notes(table);
        notes.foreign_keys.retain(|foreign| !is_it(&foreign.name));
        // The server names a check that the script does not, so it may be this one.
        notes.checks.retain(|check| !is_it(&check.name) && !check.name.is_empty());
        for column in notes.columns.values_mut().filter(|column| is_it(&column.labels.name)) {
            column.labels = Named::default();
        }
        match &notes.primary_key {
            Some(primary) if is_it(&primary.name) => self.drop_primary_key(table),
            _ => Ok(()),
        }
    }

    fn drop_primary_key(&mut self, table: &TableName) -> Outcome {
        self.metadata.notes(table).primary_key = Some(Named::default());
        self.rebuild(table, self.columns_of(table)?)
    }

    /// A partition is no table of its own: its rows are its parent's.
    fn attach(&mut self, parent: &TableName, partition: TableName) -> Outcome {
        let names = given_names(&self.columns_of(&partition)?);
        self.take_rows(parent, &partition, &names)?;
        self.drop_table(&partition)?;
        for holder in self.metadata.partitions.values_mut().filter(|it| **it == partition) {
            holder.clone_from(parent);
        }
        self.metadata.partitions.insert(partition.key(), parent.clone());
        Ok(())
    }

    /// Which rows lay in which partition is not kept.
    pub fn lose_partition(&mut self, table: &TableName) {
        if self.has_rows(table, "1") {
            let cause = format!("the statement on {} takes away one of its partitions", self.place);
            self.add_flaw(table, None, &cause);
        }
    }
}

/// Oracle needs no comma after a list in parentheses.
fn actions(mut input: Cursor) -> Vec<Cursor> {
    let mut actions = Vec::new();
    while input.flavor == Flavor::Oracle && input.rest.get(1).is_some_and(|it| it.is("(")) {
        let start = input.rest;
        input.step();
        input.until(|here| here.at_any("add drop modify"));
        actions.push(input.since(start));
    }
    actions.extend(input.items());
    actions
}

pub(crate) fn position(columns: &[Definition], name: &str) -> Outcome<usize> {
    let found = columns.iter().position(|column| column.name.eq_ignore_ascii_case(name));
    found.ok_or_else(|| Fault::Other(format!("no such column: {name:?}")))
}
