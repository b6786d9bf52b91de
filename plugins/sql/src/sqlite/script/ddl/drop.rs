//! Drops tables, views and schemas.

use crate::lexer::{self, quoted};
use crate::sqlite::script::metadata::{TableName, key};
use crate::sqlite::script::{Builder, Cursor, Outcome};

impl Builder<'_> {
    /// Drops tables or views. A dump drops what it is about to create, so none need exist.
    pub fn drop_tables(&mut self, mut input: Cursor) -> Outcome {
        input.eat("if exists");
        let cascades = input.after("cascade").is_some();
        for mut item in input.items() {
            let table = self.known_name(&item.path()?);
            if let Some(holder) = self.metadata.partitions.get(&table.key()).cloned() {
                self.lose_partition(&holder);
            }
            self.metadata.descendants(&table).iter().try_for_each(|it| self.drop_table(it))?;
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
        let columns =
            self.metadata.tables.remove(&table.key()).into_iter().flat_map(|it| it.columns);
        // Another table's sequence is only borrowed.
        let counters = columns.filter_map(|(_, column)| column.rules.counter);
        for name in counters.filter(|name| name.starts_with(&table.key())) {
            self.session().sequences.by_name.remove(&name);
        }
        self.metadata.partitions.retain(|own, holder| *own != table.key() && holder != table);
        self.metadata.inheritance.retain(|link| link.child != *table);
        Ok(())
    }

    /// What follows `DROP SCHEMA` or `DROP DATABASE`.
    pub fn drop_schema(&mut self, mut input: Cursor) -> Outcome {
        input.eat("if exists");
        let schema = self.metadata.name(Some(&input.name()?), "").schema.map(|it| key(&it));
        let names = self.metadata.tables.values().map(|notes| notes.name.clone());
        let inside: Vec<_> = names.filter(|it| it.schema.as_deref().map(key) == schema).collect();
        inside.iter().try_for_each(|table| self.drop_table(table))
    }

    fn drop_dependents(&mut self, table: TableName) {
        let flavor = self.metadata.flavor;
        let mut dropped = vec![table];
        while let Some(table) = dropped.pop() {
            self.metadata.tables.retain(|_, notes| {
                notes.foreign_keys.retain(|foreign| !table.is_target_of(&foreign.value));
                let depends = notes.view.as_ref().is_some_and(|view| {
                    let tokens: Vec<_> = lexer::tokens(&view.query, flavor).collect();
                    (tokens.windows(2))
                        .any(|it| it[0].is_any("from join") && key(&it[1].value()) == table.key())
                });
                dropped.extend(depends.then(|| notes.name.clone()));
                !depends
            });
        }
    }
}
