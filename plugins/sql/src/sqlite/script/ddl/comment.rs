//! Reads comments on tables and columns, and SQL Server's procedures that stand in for DDL.

use crate::lexer::Token;
use crate::sqlite::comments;
use crate::sqlite::script::{Builder, Cursor, Outcome, Statement};

const PROPERTY_PARAMETERS: &str =
    "name value level0type level0name level1type level1name level2type level2name";

impl Builder<'_> {
    /// What follows `COMMENT ON`.
    pub fn comment(&mut self, mut input: Cursor) -> Outcome {
        let mut value = input.after("is").ok_or_else(|| input.expected("IS"))?;
        let text = if value.eat("null") { String::new() } else { value.text()? };
        if !value.is_empty() {
            return Err(value.expected("a semicolon"));
        }
        input.eat_all("materialized foreign");
        if input.eat("table") || input.eat("view") {
            self.describe(&input.path()?, None, text)
        } else if input.eat("column") {
            let mut path = input.path()?;
            let column = path.pop();
            self.describe(&path, column.as_deref(), text)
        } else {
            Ok(())
        }
    }

    /// Notes the comments within a `CREATE TABLE` that has run. A `COMMENT` clause goes before them.
    pub fn note_comments(&mut self, statement: Statement) -> Outcome {
        let comments = comments::read(statement.text, self.metadata.flavor);
        if comments.table.is_empty() && comments.columns.is_empty() {
            return Ok(());
        }
        self.with_tokens(statement, |builder, input| {
            let mut input = input.after("table").ok_or_else(|| input.expected("TABLE"))?;
            input.eat("if not exists");
            let table = builder.new_name(&input.path()?);
            let Some(notes) = builder.metadata.tables.get_mut(&table.key()) else { return Ok(()) };
            let fill = |own: &mut String, text| {
                if own.is_empty() {
                    *own = text;
                }
            };
            fill(&mut notes.comment, comments.table);
            for (column, text) in comments.columns {
                fill(&mut notes.column(&column).comment, text);
            }
            Ok(())
        })
    }

    /// What follows `EXEC`.
    pub fn call(&mut self, statement: Statement, mut input: Cursor) -> Outcome {
        let procedure = input.path().ok().and_then(|mut path| path.pop()).unwrap_or_default();
        match procedure.to_ascii_lowercase().as_str() {
            "sp_rename" => {
                let [old, new, kind] = arguments(input, "objname newname objtype");
                self.rename_object(&old, &new, &kind)
            }
            "sp_addextendedproperty" | "sp_updateextendedproperty" => {
                let [name, text, _, schema, kind, table, part, column] =
                    arguments(input, PROPERTY_PARAMETERS);
                let is = |given: &str, expected: &str| given.eq_ignore_ascii_case(expected);
                if !is(&name, "MS_Description") || !is(&kind, "table") && !is(&kind, "view") {
                    return Ok(());
                }
                match is(&part, "column").then_some(column.as_str()) {
                    None if !part.is_empty() => Ok(()),
                    column => self.describe(&[schema, table], column, text),
                }
            }
            _ => self.skip_code(statement),
        }
    }

    fn describe(&mut self, path: &[String], column: Option<&str>, text: String) -> Outcome {
        let table = self.known_name(path);
        if self.metadata.partitions.contains_key(&table.key()) {
            return Ok(());
        }
        self.require(&table)?;
        let notes = self.metadata.notes(&table);
        match column {
            Some(column) => notes.column(column).comment = text,
            None => notes.comment = text,
        }
        Ok(())
    }
}

/// The value of each parameter, given by position or as `@name = value`. A missing one is empty.
fn arguments<const N: usize>(input: Cursor, parameters: &str) -> [String; N] {
    let mut values = [const { String::new() }; N];
    for (position, item) in input.items().into_iter().enumerate() {
        let position = match item.rest {
            [at, name, _, _, ..] if at.is("@") => parameters.split(' ').position(|it| name.is(it)),
            _ => Some(position),
        };
        if let Some(value) = position.and_then(|position| values.get_mut(position)) {
            *value =
                item.rest.last().filter(|it| !it.is("null")).map(Token::value).unwrap_or_default();
        }
    }
    values
}
