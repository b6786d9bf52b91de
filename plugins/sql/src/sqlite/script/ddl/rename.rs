//! Renames tables and columns, and everything that refers to them.

use crate::lexer::{self, Flavor, quoted};
use crate::sqlite::script::metadata::{TableName, key};
use crate::sqlite::script::{Builder, Cursor, Outcome, translate};

impl Builder<'_> {
    /// MySQL's `RENAME TABLE a TO b, c TO d`.
    pub fn rename_tables(&mut self, input: Cursor) -> Outcome {
        for mut item in input.items() {
            let mut table = self.known_name(&item.path()?);
            self.rename_part(&mut table, item)?;
        }
        Ok(())
    }

    /// What follows `ALTER TABLE … RENAME`.
    pub fn rename_part(&mut self, table: &mut TableName, mut input: Cursor) -> Outcome {
        if input.at_any("index key") {
            return Ok(());
        }
        if input.eat("to") || input.eat("as") || input.after("to").is_none() {
            let new = match input.path()?.as_slice() {
                [name] => TableName { name: name.clone(), ..table.clone() },
                path => self.new_name(path),
            };
            self.rename_table(table, &new)?;
            *table = new;
            return Ok(());
        }
        let is_constraint = input.eat("constraint");
        input.eat("column");
        let old = input.name()?;
        input.eat("to");
        let new = input.name()?;
        if !is_constraint {
            return self.rename_column(table, &old, &new);
        }
        let notes = self.metadata.notes(table);
        let names = (notes.foreign_keys.iter_mut().map(|it| &mut it.name))
            .chain(notes.primary_key.iter_mut().map(|it| &mut it.name))
            .chain(notes.uniques.iter_mut().map(|it| &mut it.name))
            .chain(notes.checks.iter_mut().map(|it| &mut it.name))
            .chain(notes.columns.values_mut().map(|it| &mut it.labels.name));
        replace(names, &old, &new);
        Ok(())
    }

    pub fn rename_table(&mut self, old: &TableName, new: &TableName) -> Outcome {
        self.require(old)?;
        if self.metadata.notes(old).view.is_none() && old.key() != new.key() {
            let old = quoted(&old.stored());
            let new = quoted(&new.stored());
            self.execute(&format!("ALTER TABLE {old} RENAME TO {new}"))?;
        }
        if let Some(mut notes) = self.metadata.tables.remove(&old.key()) {
            notes.name = new.clone();
            self.metadata.tables.insert(new.key(), notes);
        }
        for view in self.metadata.tables.values_mut().filter_map(|notes| notes.view.as_mut()) {
            view.query = translate::with_table_renamed(&view.query, &old.stored(), &new.stored());
        }
        let links = self.metadata.inheritance.iter_mut();
        for table in
            links.flat_map(|link| [&mut link.child, &mut link.parent]).filter(|it| *it == old)
        {
            table.clone_from(new);
        }
        for foreign in self.metadata.foreign_keys().filter(|it| old.is_target_of(it)) {
            (foreign.target_schema, foreign.target_table) = (new.schema.clone(), new.name.clone());
        }
        for holder in self.metadata.partitions.values_mut().filter(|it| it.key() == old.key()) {
            holder.clone_from(new);
        }
        Ok(())
    }

    pub fn rename_column(&mut self, table: &TableName, old: &str, new: &str) -> Outcome {
        if old == new {
            return Ok(());
        }
        let stored = quoted(&table.stored());
        let from = quoted(old);
        let to = quoted(new);
        self.execute(&format!("ALTER TABLE {stored} RENAME {from} TO {to}"))?;
        let notes = self.metadata.notes(table);
        if let Some(column) = notes.columns.remove(&key(old)) {
            notes.columns.insert(key(new), column);
        }
        let formulas =
            notes.columns.values_mut().filter_map(|it| it.rules.formula.as_mut()?.as_mut().ok());
        let formulas = formulas.chain(notes.checks.iter_mut().map(|check| &mut check.value));
        for sql in notes.uniques.iter_mut().filter_map(|it| it.value.sql.as_mut()).chain(formulas) {
            *sql = translate::with_column_renamed(sql, old, new);
        }
        replace(notes.primary_key.iter_mut().flat_map(|it| &mut it.value), old, new);
        replace(notes.foreign_keys.iter_mut().flat_map(|it| &mut it.value.columns), old, new);
        let referring = self.metadata.foreign_keys().filter(|it| table.is_target_of(it));
        replace(referring.flat_map(|it| &mut it.target_columns), old, new);
        Ok(())
    }

    /// SQL Server's `sp_rename`, whose `kind` is `COLUMN`, `INDEX`, `OBJECT` or empty.
    pub fn rename_object(&mut self, path: &str, new: &str, kind: &str) -> Outcome {
        let tokens: Vec<_> = lexer::tokens(path, Flavor::SqlServer).collect();
        let mut path = Cursor { rest: &tokens, flavor: Flavor::SqlServer }.path()?;
        let table = self.known_name(&path);
        if kind.eq_ignore_ascii_case("index") {
            Ok(())
        } else if !kind.eq_ignore_ascii_case("column") && self.require(&table).is_ok() {
            self.rename_table(&table, &TableName { name: new.into(), ..table.clone() })
        } else if let Some(old) = path.pop().filter(|_| !path.is_empty()) {
            self.rename_column(&self.known_name(&path), &old, new)
        } else {
            self.require(&table)
        }
    }
}

fn replace<'a>(names: impl Iterator<Item = &'a mut String>, old: &str, new: &str) {
    names.filter(|name| name.eq_ignore_ascii_case(old)).for_each(|name| *name = new.into());
}
