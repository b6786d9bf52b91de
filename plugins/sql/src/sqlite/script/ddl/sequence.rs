//! Sequences, which number the rows of `SERIAL`, `AUTO_INCREMENT` and `IDENTITY` columns.

use std::collections::HashMap;

use rusqlite::types::Value;

use crate::sqlite::script::function::integer;
use crate::sqlite::script::metadata::{TableName, key};
use crate::sqlite::script::{Builder, Cursor, Outcome};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sequence {
    pub start: i64,
    pub step: i64,
    pub next: i64,
}

impl Default for Sequence {
    fn default() -> Self {
        Self { start: 1, step: 1, next: 1 }
    }
}

impl Sequence {
    /// Applies options such as `START WITH 5 INCREMENT BY 2`, or SQL Server's `5, 2`.
    pub fn set(&mut self, options: Cursor) {
        let number = |mut input: Cursor| {
            input.eat_all("with by =");
            let length = (1 + usize::from(input.at("-"))).min(input.rest.len());
            Cursor { rest: &input.rest[..length], ..input }.number()?.parse().ok()
        };
        let after = |word| options.after(word).and_then(number);
        if let [Some(start), Some(step)] =
            Vec::from_iter(options.items().into_iter().map(number))[..]
        {
            *self = Self { start, step, next: start };
        }
        if let Some(start) = after("start").or(after("minvalue").filter(|&it| it > self.next)) {
            *self = Self { start, next: start, ..*self };
        }
        if options.after("restart").is_some() {
            self.next = after("restart").unwrap_or(self.start);
        }
        self.step = after("increment").unwrap_or(self.step);
    }

    /// Moves past a number that a row brought with it.
    pub fn pass(&mut self, used: i64) {
        self.next = self.next.max(used.saturating_add(self.step));
    }
}

/// A rollback does not undo them.
#[derive(Debug, Default)]
pub(crate) struct Sequences {
    pub by_name: HashMap<String, Sequence>,
    /// The number that was given out last.
    pub last: Option<i64>,
}

impl Sequences {
    /// A name may have quotes, and may have or lack its schema.
    pub fn get(&mut self, name: &str) -> Option<&mut Sequence> {
        let name = key(&name.replace('"', ""));
        let bare = name.rsplit('.').next().unwrap_or_default();
        let known = [name.as_str(), bare].into_iter().find(|it| self.by_name.contains_key(*it));
        match known {
            Some(known) => self.by_name.get_mut(known),
            None => {
                let ending = format!(".{bare}");
                let found = self.by_name.iter_mut().filter(|(own, _)| own.ends_with(&ending));
                found.min_by_key(|(own, _)| *own).map(|(_, sequence)| sequence)
            }
        }
    }

    /// Adds a column's own sequence, and gives its name, which is PostgreSQL's.
    pub fn add(&mut self, table: &TableName, column: &str, sequence: Sequence) -> String {
        let mut name = key(&format!("{}_{column}_seq", table.stored()));
        while self.by_name.contains_key(&name) {
            name.push('1');
        }
        self.by_name.insert(name.clone(), sequence);
        name
    }

    pub fn draw(&mut self, name: &str) -> Option<i64> {
        let sequence = self.get(name)?;
        let drawn = sequence.next;
        sequence.next = drawn.checked_add(sequence.step)?;
        self.last = Some(drawn);
        self.last
    }

    /// The value of one of the functions of sequences, if `function` is one.
    pub fn call(&mut self, function: &str, arguments: &[Value]) -> Option<Value> {
        Some(match (function, arguments) {
            ("nextval", [Value::Text(name)]) => self.draw(name)?.into(),
            ("currval", [Value::Text(name)]) => {
                self.get(name).and_then(|it| it.next.checked_sub(it.step))?.into()
            }
            ("lastval", []) => self.last?.into(),
            ("setval", [Value::Text(name), number, is_used @ ..]) => {
                let sequence = self.get(name)?;
                let step = if is_used == [Value::Integer(0)] { 0 } else { sequence.step };
                sequence.next = integer(number)?.checked_add(step)?;
                number.clone()
            }
            ("pg_get_serial_sequence", [Value::Text(table), Value::Text(column)]) => {
                format!("{table}_{column}_seq").into()
            }
            _ => return None,
        })
    }
}

impl Builder<'_> {
    /// What follows `CREATE SEQUENCE` or `ALTER SEQUENCE`.
    pub fn define_sequence(&mut self, mut input: Cursor, is_new: bool) -> Outcome {
        let may_exist = input.eat("if not exists");
        input.eat("if exists");
        let name = self.known_name(&input.path()?).key();
        let sequences = &mut self.session().sequences;
        if is_new && !(may_exist && sequences.by_name.contains_key(&name)) {
            sequences.by_name.insert(name.clone(), Sequence::default());
        } else if is_new {
            return Ok(());
        }
        if let Some(sequence) = sequences.get(&name) {
            sequence.set(input);
        }
        Ok(())
    }
}
