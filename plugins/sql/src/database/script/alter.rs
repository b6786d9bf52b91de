//! Changes tables, as migrations and the last part of a dump do.

use super::builder::Builder;
use super::create::{list, table_comment};
use super::cursor::Cursor;
use super::declared::{Named, TableName, key};
use super::definition::{self, Constraint, Definition};
use super::fault::{Fault, Outcome};
use super::token;
use crate::database::quoted;
use crate::source::read_foreign_keys;

/// The first words of the changes that touch no name, type or key.
const PASSED_OVER: &str = "owner enable disable check nocheck set reset replica cluster validate \
    force no inherit engine auto_increment default convert character charset collate algorithm \
    lock row_format order rebuild detach partition";

impl Builder<'_> {
    pub fn alter_table(&mut self, mut input: Cursor) -> Outcome {
        let may_lack = input.eat("if exists");
        input.eat("only");
        let named = self.known_name(&input.path()?);
        let mut table = self.holder(named.clone());
        let is_view = self.declared.tables.get(&table.key()).is_some_and(|it| it.view.is_some());
        if is_view && input.at("as") {
            return self.define_view(&table, input);
        }
        // Old dumps alter sequences as tables, and `--clean` alters tables before it creates them.
        let is_harmless = may_lack
            || input.at("owner")
            || input.at("drop constraint")
            || input.after("drop default").is_some();
        if let Err(fault) = self.require(&table) {
            return if is_harmless { Ok(()) } else { Err(fault) };
        }
        if table != named && input.after("foreign key").is_none() && !input.at("attach") {
            return Ok(());
        }
        if input.eat("with") {
            input.step();
        }
        // In SQL Server, one verb serves a whole list.
        let mut was_drop = false;
        for mut action in input.items() {
            if action.at_any("add drop") {
                was_drop = action.at("drop");
                action.step();
            } else if self.change(&mut table, action)? {
                continue;
            } else if !input.at_any("add drop") {
                return Err(action.expected("a change such as ADD, DROP or RENAME"));
            }
            if was_drop { self.drop_part(&table, action)? } else { self.add_part(&table, action)? }
        }
        Ok(())
    }

    /// Applies an action other than `ADD` and `DROP`, and says whether it was one.
    fn change(&mut self, table: &mut TableName, mut input: Cursor) -> Outcome<bool> {
        if input.eat("rename") {
            self.rename_part(table, input)?;
        } else if input.at_any("modify change") {
            let renames = input.at("change");
            input.step();
            input.eat("column");
            if renames {
                let old = input.name()?;
                self.rename_column(table, &old, &input.clone().name()?)?;
            }
            self.redefine(table, Definition::read(input, &self.declared)?, input)?;
        } else if input.eat("alter") {
            self.alter_column(table, input)?;
        } else if input.eat("attach partition") {
            self.attach(table, self.known_name(&input.path()?))?;
        } else if input.eat("set schema") {
            let new = self.declared.name(Some(&input.name()?), &table.name);
            self.rename_table(table, &new)?;
        } else if let Some(comment) = table_comment(input).filter(|_| input.at("comment")) {
            self.declared.notes(table).comment = comment;
        } else {
            return Ok(input.at_any(PASSED_OVER));
        }
        Ok(true)
    }

    fn add_part(&mut self, table: &TableName, mut input: Cursor) -> Outcome {
        if definition::is_constraint(input) || input.at_any("default partition") {
            definition::constraint(input)?.into_iter().for_each(|it| self.constrain(table, it));
            return Ok(());
        }
        input.eat("column");
        let may_exist = input.eat("if not exists");
        for item in if input.at("(") { input.group()?.items() } else { vec![input] } {
            let column = Definition::read(item, &self.declared)?;
            if !may_exist || position(&self.columns_of(table)?, &column.name).is_err() {
                self.add_column(table, column, item)?;
            }
        }
        Ok(())
    }

    fn add_column(&mut self, table: &TableName, mut column: Definition, text: Cursor) -> Outcome {
        let add = format!("ALTER TABLE {} ADD", quoted(&table.stored()));
        let is_placed =
            text.after("after").is_some() || text.rest[1..].iter().any(|it| it.is("first"));
        if self.is_native()
            && !is_placed
            && self.execute(&format!("{add} {}", token::joined(text.rest))).is_ok()
        {
            self.note_unreported(table, column.constraints);
            return Ok(());
        }
        if let Err(fault) = self.execute(&format!("{add} {}", column.to_sqlite())) {
            column.formula.take().ok_or(fault)?;
            self.execute(&format!("{add} {}", column.to_sqlite()))?;
            self.warn_of_formulas(table, &[column.name.clone()]);
        }
        self.redefine(table, column, text)
    }

    /// Gives a column a new definition. `options` may move it with MySQL's `FIRST` or `AFTER`.
    fn redefine(&mut self, table: &TableName, column: Definition, mut options: Cursor) -> Outcome {
        let mut columns = self.columns_of(table)?;
        let from = position(&columns, &column.name)?;
        let mut changed = columns.remove(from);
        options.step();
        let to = match options.after("after") {
            Some(mut other) => position(&columns, &other.name()?)? + 1,
            None if options.after("first").is_some() => 0,
            None => from,
        };
        let tag = |column: &Definition| crate::source::type_tag(column.stored_type());
        if to != from || tag(&changed) != tag(&column) || changed.default != column.default {
            changed.declared_type.clone_from(&column.declared_type);
            (changed.is_counter, changed.default) = (column.is_counter, column.default.clone());
            columns.insert(to, changed);
            self.rebuild(table, columns)?;
        }
        self.note_column(table, column);
        Ok(())
    }

    fn alter_column(&mut self, table: &TableName, mut input: Cursor) -> Outcome {
        if input.at_any("constraint index check") {
            return Ok(());
        }
        input.eat("column");
        let name = input.name()?;
        let is_retyped = input.eat("set data type")
            || input.eat("type")
            || !input.at_any("set drop add reset restart");
        let default = match input.after("set default") {
            Some(value) => definition::constant(value, &self.declared),
            None => None,
        };
        if !is_retyped && default.is_none() {
            return Ok(());
        }
        let mut columns = self.columns_of(table)?;
        let mut column = columns.swap_remove(position(&columns, &name)?);
        let kept = self.declared.notes(table).column(&name).clone();
        if is_retyped {
            column.read_type(&mut input, &self.declared)?;
        }
        column.default = default.or(column.default);
        self.redefine(table, column, Cursor { rest: &[], ..input })?;
        let notes = self.declared.notes(table).column(&name);
        (notes.comment, notes.labels) = (kept.comment, kept.labels);
        Ok(())
    }

    fn drop_part(&mut self, table: &TableName, mut input: Cursor) -> Outcome {
        if input.at_any("index key partition") {
            return Ok(());
        }
        if input.eat("primary key") {
            return self.drop_primary_key(table);
        }
        let is_constraint =
            input.eat("constraint") || input.eat("foreign key") || input.eat("check");
        input.eat("column");
        let may_lack = input.eat("if exists");
        let name = input.name()?;
        if is_constraint {
            return self.drop_constraint(table, &name);
        }
        let mut columns = self.columns_of(table)?;
        match position(&columns, &name) {
            Ok(at) => columns.remove(at),
            Err(fault) => return if may_lack { Ok(()) } else { Err(fault) },
        };
        let drop = format!("ALTER TABLE {} DROP {}", quoted(&table.stored()), quoted(&name));
        // SQLite keeps a column that a key, an index or a check uses.
        self.execute(&drop).or_else(|_| self.rebuild(table, columns))?;
        let holds = |names: &[String]| names.iter().any(|it| it.eq_ignore_ascii_case(&name));
        let notes = self.declared.notes(table);
        notes.columns.remove(&key(&name));
        notes.foreign_keys.retain(|foreign| !holds(&foreign.value.columns));
        Ok(())
    }

    fn drop_constraint(&mut self, table: &TableName, name: &str) -> Outcome {
        if !read_foreign_keys(self.connection, &table.stored())?.is_empty() {
            // SQLite cannot drop a key, and a rebuilt table leaves them all to the notes.
            self.rebuild(table, self.columns_of(table)?)?;
        }
        let notes = self.declared.notes(table);
        let is_it = |own: &str| own.eq_ignore_ascii_case(name);
        notes.foreign_keys.retain(|foreign| !is_it(&foreign.name));
        for column in notes.columns.values_mut().filter(|column| is_it(&column.labels.name)) {
            column.labels = Named::default();
        }
        match &notes.primary_key {
            Some(primary) if is_it(&primary.name) => self.drop_primary_key(table),
            _ => Ok(()),
        }
    }

    fn drop_primary_key(&mut self, table: &TableName) -> Outcome {
        self.declared.notes(table).primary_key = Some(Named::default());
        self.rebuild(table, self.columns_of(table)?)
    }

    /// Makes the table again with these of its columns, which SQLite's `ALTER TABLE` cannot do.
    fn rebuild(&mut self, table: &TableName, mut columns: Vec<Definition>) -> Outcome {
        if columns.is_empty() {
            return Err(Fault::Other("the table would have no columns".into()));
        }
        let mut primary = self.take_over_keys(table)?;
        if primary.iter().any(|name| position(&columns, name).is_err()) {
            primary.clear();
        }
        let generated = columns.iter().filter(|it| it.is_generated).map(|it| it.name.clone());
        let generated: Vec<String> = generated.collect();
        if !generated.is_empty() {
            self.warn_of_formulas(table, &generated);
        }
        let names = list(&columns.iter().map(|it| it.name.clone()).collect::<Vec<_>>());
        let (stored, spare) = (quoted(&table.stored()), "temp.\"rebuilt rows\"");
        self.execute(&format!("CREATE TABLE {spare} AS SELECT {names} FROM {stored}"))?;
        let outcome = self.execute(&format!("DROP TABLE {stored}")).and_then(|()| {
            self.build(table, &mut columns, &primary)?;
            self.execute(&format!("INSERT INTO {stored} SELECT * FROM {spare}"))
        });
        self.execute(&format!("DROP TABLE {spare}")).and(outcome)
    }

    /// Notes the keys that only SQLite knows of, and gives the primary key.
    fn take_over_keys(&mut self, table: &TableName) -> Outcome<Vec<String>> {
        for foreign in read_foreign_keys(self.connection, &table.stored())? {
            if self.declared.notes(table).foreign_keys.iter().any(|noted| noted.value == foreign) {
                continue;
            }
            let (columns, target_columns) = (foreign.columns, foreign.target_columns);
            let value =
                Constraint::Foreign { columns, target: vec![foreign.target_table], target_columns };
            self.constrain(table, Named { name: String::new(), value });
        }
        if let Some(primary) = &self.declared.notes(table).primary_key {
            return Ok(primary.value.clone());
        }
        let sql = "SELECT name FROM pragma_table_xinfo(?) WHERE pk ORDER BY pk";
        let mut query = self.connection.prepare(sql)?;
        let names = query.query_map([table.stored()], |row| row.get(0))?;
        Ok(names.collect::<Result<_, _>>()?)
    }

    /// A partition is no table of its own: its rows are its parent's.
    fn attach(&mut self, parent: &TableName, partition: TableName) -> Outcome {
        let names: Vec<String> =
            self.columns_of(&partition)?.into_iter().map(|it| it.name).collect();
        let (to, from, names) =
            (quoted(&parent.stored()), quoted(&partition.stored()), list(&names));
        if self.connection.prepare(&format!("SELECT 1 FROM {from}"))?.exists([])? {
            self.execute(&format!("INSERT INTO {to} ({names}) SELECT {names} FROM {from}"))?;
        }
        self.drop_table(&partition)?;
        for holder in self.declared.partitions.values_mut().filter(|it| **it == partition) {
            holder.clone_from(parent);
        }
        self.declared.partitions.insert(partition.key(), parent.clone());
        Ok(())
    }
}

pub(super) fn position(columns: &[Definition], name: &str) -> Outcome<usize> {
    let found = columns.iter().position(|column| column.name.eq_ignore_ascii_case(name));
    found.ok_or_else(|| Fault::Other(format!("no such column: {name:?}")))
}
