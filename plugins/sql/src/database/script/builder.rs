//! Applies one statement, as it stands if SQLite can, and otherwise by reading it.

use namebound_entity::Limits;
use rusqlite::Connection;

use super::cursor::Cursor;
use super::declared::{Declared, TableName};
use super::fault::{Fault, Outcome};
use super::flavor::Flavor;
use super::split::{self, Statement, Statements};
use super::token::{self, Token};
use crate::database::quoted;

/// A statement's tokens take many times its size.
const LONGEST_BYTES: usize = 16 << 20;

/// Statements that change no name and no value. Without transactions, no fault can undo others.
const PASSED_OVER: &str = "analyze,begin,checkpoint,cluster,commit,dbcc,declare,deny,else,end,\
    explain,flush,grant,if,lock,pragma,print,refresh,reindex,release,reset,revoke,savepoint,\
    security label,select,set,show,start transaction,unlock,create table sqlite_sequence,\
    create table sqlite_stat1,create table sqlite_stat4";

/// A database in the making.
pub(super) struct Builder<'a> {
    pub connection: &'a Connection,
    pub declared: Declared,
    pub limits: &'a Limits,
    /// What was only partly understood.
    pub warnings: Vec<String>,
    /// The schema that `USE` or `SET search_path` chose for bare names.
    current_schema: Option<String>,
}

impl<'a> Builder<'a> {
    pub fn new(connection: &'a Connection, flavor: Flavor, limits: &'a Limits) -> Self {
        let declared = Declared::new(flavor);
        Self { connection, declared, limits, warnings: Vec::new(), current_schema: None }
    }

    pub fn apply(&mut self, statement: Statement) -> Outcome {
        if statement.is_unclosed {
            return Err(Fault::Syntax("a quote or a comment in it is never closed".into()));
        }
        if statement.depth > self.limits.nesting {
            let limit = self.limits.nesting;
            return Err(Fault::Other(format!("its brackets pass the limit nesting, {limit}")));
        }
        let is_native = self.is_native();
        match statement.object {
            "index" | "trigger" if is_native => match self.execute(statement.text) {
                Err(fault) if fault.may_be_foreign() => self.pass_over(statement),
                outcome => outcome,
            },
            "" if statement.starts_with("set search_path") => self.read(statement),
            "" | "table" if is_passed_over(statement) => self.pass_over(statement),
            "" if is_native => self.execute_or_read(statement),
            "table" | "view" if is_native && statement.starts_with("create") => {
                self.execute_or_read(statement)
            }
            "" | "table" | "view" | "type" | "domain" => self.read(statement),
            _ => self.pass_over(statement),
        }
    }

    /// Whether the script is in SQLite's own dialect, as far as can be told.
    pub fn is_native(&self) -> bool {
        self.declared.flavor == Flavor::Sqlite
    }

    pub fn execute(&self, sql: &str) -> Outcome {
        Ok(self.connection.execute_batch(sql)?)
    }

    fn pass_over(&self, statement: Statement) -> Outcome {
        match split::quoted_opening(statement.text, self.declared.flavor) {
            Some(_) if !statement.is_routine() => {
                Err(Fault::Syntax("it has a stray quote, or SQL inside text".into()))
            }
            _ => Ok(()),
        }
    }

    fn execute_or_read(&mut self, statement: Statement) -> Outcome {
        match self.execute(statement.text) {
            Err(fault) if fault.may_be_foreign() => self.read(statement).map_err(|_| fault),
            Ok(()) if !statement.object.is_empty() => {
                // SQLite has accepted it, so a clause that is not understood is no fault.
                self.with_tokens(statement, Self::note_native).ok();
                Ok(())
            }
            outcome => outcome,
        }
    }

    fn with_tokens(
        &mut self,
        statement: Statement,
        work: impl FnOnce(&mut Self, Cursor) -> Outcome,
    ) -> Outcome {
        if statement.text.len() > LONGEST_BYTES {
            let limit = LONGEST_BYTES >> 20;
            return Err(Fault::Other(format!("it is longer than {limit} MiB; split it")));
        }
        let flavor = self.declared.flavor;
        let tokens: Vec<Token> = token::tokens(statement.text, flavor).collect();
        work(self, Cursor { rest: &tokens, flavor })
    }

    fn read(&mut self, statement: Statement) -> Outcome {
        self.with_tokens(statement, |builder, input| match input.after(statement.object) {
            Some(rest) if statement.starts_with("create") => match statement.object {
                "table" => builder.create_table(rest),
                "view" => builder.create_view(rest),
                _ => builder.create_type(rest),
            },
            Some(rest) if statement.starts_with("alter") => match statement.object {
                "table" | "view" => builder.alter_table(rest),
                _ => builder.alter_type(rest),
            },
            Some(rest) if matches!(statement.object, "table" | "view") => builder.drop_tables(rest),
            Some(_) => Ok(()),
            None => builder.read_command(statement, input),
        })
    }

    fn read_command(&mut self, statement: Statement, mut input: Cursor) -> Outcome {
        if input.at_any("insert replace") {
            self.insert(input)
        } else if input.eat("copy") {
            self.copy(input, statement.rows)
        } else if input.at_any("update delete truncate") {
            self.change_rows(input)
        } else if input.eat("comment on") {
            self.comment(input)
        } else if input.eat("rename table") {
            self.rename_tables(input)
        } else if input.eat("exec") || input.eat("execute") || input.at("sp_rename") {
            self.call(input)
        } else if input.eat("do") {
            self.run_block(
                &input.rest.iter().find(|it| it.is_text()).map(Token::value).unwrap_or_default(),
            )
        } else if input.eat("use") {
            // SQL Server's databases are above its schemas.
            self.current_schema = input.name().ok().filter(|_| input.flavor == Flavor::MySql);
            Ok(())
        } else if input.eat("set search_path") {
            input.step();
            let schemas = input.items().into_iter().filter_map(|mut item| item.name().ok());
            self.current_schema =
                schemas.into_iter().find(|it| !["", "$user", "default"].contains(&it.as_str()));
            Ok(())
        } else {
            self.execute(statement.text)
        }
    }

    /// Migration tools wrap plain DDL in a block to ignore the error if it has already run.
    fn run_block(&mut self, code: &str) -> Outcome {
        let flavor = self.declared.flavor;
        let words = token::tokens(code, flavor).skip_while(|word| word.is("begin"));
        let body: Vec<Token> = words.take_while(|word| !word.is("exception")).collect();
        let body = token::joined(&body);
        let statements: Vec<_> = Statements::new(&body, flavor).collect();
        if statements.iter().all(|it| !it.object.is_empty() || it.starts_with("end")) {
            return statements.into_iter().try_for_each(|statement| self.apply(statement));
        }
        if token::tokens(code, flavor).any(|word| word.is_any("table view enum insert")) {
            return Err(Fault::Other("its code is not run; write it as plain statements".into()));
        }
        Ok(())
    }

    /// The table that a path creates.
    pub fn new_name(&mut self, path: &[String]) -> TableName {
        let (schema, name) = split_path(path);
        let schema = schema.or(self.current_schema.as_deref());
        if self.declared.flavor == Flavor::MySql {
            self.declared.home.get_or_insert_with(|| schema.unwrap_or_default().into());
        }
        self.declared.name(schema, name)
    }

    /// The table that a path refers to, which need not exist yet.
    pub fn known_name(&self, path: &[String]) -> TableName {
        let (given, name) = split_path(path);
        let Some(schema) = given.or(self.current_schema.as_deref()) else {
            return self.declared.name(None, name);
        };
        let found = self.declared.find(schema, name);
        let found = found.or_else(|| self.declared.find("main", name).filter(|_| given.is_none()));
        found.cloned().unwrap_or_else(|| self.declared.name(Some(schema), name))
    }

    /// The table that holds the rows of `table`, which may be a partition.
    pub fn holder(&self, table: TableName) -> TableName {
        self.declared.partitions.get(&table.key()).cloned().unwrap_or(table)
    }

    /// Fails as SQLite does if there is no such table or view.
    pub fn require(&self, table: &TableName) -> Outcome {
        if self.declared.tables.contains_key(&table.key()) {
            return Ok(());
        }
        self.execute(&format!("SELECT 1 FROM {} LIMIT 0", quoted(&table.stored())))
    }
}

fn is_passed_over(statement: Statement) -> bool {
    statement.text.eq_ignore_ascii_case("vacuum")
        || PASSED_OVER.split(',').any(|phrase| statement.starts_with(phrase))
}

fn split_path(path: &[String]) -> (Option<&str>, &str) {
    let mut parts = path.iter().rev().map(String::as_str);
    let name = parts.next().unwrap_or_default();
    (parts.next(), name)
}
