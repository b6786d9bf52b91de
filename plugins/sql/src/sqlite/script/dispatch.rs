//! Applies one statement, as it stands if SQLite can, and otherwise by reading it.

use super::value::excerpt;
use super::{Builder, Cursor, Fault, Outcome, Statement, split};
use crate::lexer::{self, Flavor, Token};

/// A statement's tokens take many times its size.
const LONGEST_BYTES: usize = 16 << 20;

/// Statements that change no name and no value.
const PASSED_OVER: &str = "analyze,checkpoint,cluster,dbcc,deallocate,deny,else,explain,flush,\
    grant,if,notify,optimize,print,raiserror,reindex,reset,return,revoke,security label,show,\
    create table sqlite_sequence,create table sqlite_stat1,create table sqlite_stat4";
const WRITES: &str = "insert,replace,update,delete,truncate,copy,merge,with";
const TRANSACTIONS: &str =
    "begin,start transaction,commit,end,rollback,abort,savepoint,save,release";

impl Builder<'_> {
    pub fn apply(&mut self, statement: Statement) -> Outcome {
        if statement.is_inclusion() {
            let is_applied = self.files.iter().any(|name| statement.text.contains(name));
            let fault = Fault::Other("a script may not read other files".into());
            return if is_applied { Ok(()) } else { Err(fault) };
        }
        if statement.is_unclosed {
            return Err(Fault::Syntax("a quote or a comment in it is never closed".into()));
        }
        if statement.depth > self.limits.nesting {
            let limit = self.limits.nesting;
            return Err(Fault::Other(format!("its brackets pass the limit nesting, {limit}")));
        }
        if statement.starts_with_any(WRITES) {
            return self.write(statement);
        }
        if statement.text.eq_ignore_ascii_case("vacuum") || statement.starts_with_any(PASSED_OVER) {
            return self.pass_over(statement);
        }
        if statement.starts_with_any(TRANSACTIONS) && !statement.is_block {
            return self.with_tokens(statement, Self::transact);
        }
        if statement.starts_with_any("set,pragma,declare,select") && !statement.is_block {
            self.pass_over(statement)?;
            return self
                .with_tokens(statement, |builder, input| builder.read_setting(statement, input));
        }
        let defines = !statement.object.is_empty() || statement.starts_with_any("lock,unlock");
        if defines && matches!(self.metadata.flavor, Flavor::MySql | Flavor::Oracle) {
            self.commit()?;
        }
        self.remember();
        self.forget()?;
        let outcome = self.define(statement);
        self.prepared.clear();
        outcome
    }

    /// Applies a statement that may change the schema.
    fn define(&mut self, statement: Statement) -> Outcome {
        let is_native = self.is_native();
        match statement.object {
            "index" | "trigger" if is_native => match self.execute(statement.text) {
                Err(fault) if fault.may_be_foreign() => self.read(statement),
                Ok(()) if statement.starts_with("create unique") => {
                    let note = |builder: &mut Self, input: Cursor| {
                        builder.create_unique(input.after("index").unwrap_or(input), true)
                    };
                    self.with_tokens(statement, note).or(Ok(()))
                }
                Ok(()) if statement.starts_with("drop") => self.read(statement),
                outcome => outcome,
            },
            "" if statement.starts_with_any("lock,unlock") => Ok(()),
            "" if is_native => self.execute_or_read(statement),
            "table" | "view" if is_native && statement.starts_with("create") => {
                self.execute_or_read(statement)
            }
            _ => self.read(statement),
        }?;
        if statement.object == "table" && statement.starts_with("create") {
            self.check_created(statement);
            // The table is there, whatever becomes of its comments.
            self.note_comments(statement).ok();
        }
        Ok(())
    }

    fn pass_over(&self, statement: Statement) -> Outcome {
        match split::quoted_opening(statement.text, self.metadata.flavor) {
            Some(_) if !statement.is_routine() => {
                Err(Fault::Syntax("it has a stray quote, or SQL inside text".into()))
            }
            _ => Ok(()),
        }
    }

    pub fn execute_or_read(&mut self, statement: Statement) -> Outcome {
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

    pub fn with_tokens(
        &mut self,
        statement: Statement,
        work: impl FnOnce(&mut Self, Cursor) -> Outcome,
    ) -> Outcome {
        if statement.text.len() > LONGEST_BYTES {
            let limit = LONGEST_BYTES >> 20;
            return Err(Fault::Other(format!("it is longer than {limit} MiB; split it")));
        }
        let flavor = self.metadata.flavor;
        let tokens: Vec<Token> = lexer::tokens(statement.text, flavor).collect();
        work(self, Cursor { rest: &tokens, flavor })
    }

    pub fn read(&mut self, statement: Statement) -> Outcome {
        self.with_tokens(statement, |builder, input| match input.after(statement.object) {
            Some(rest) => builder.read_definition(statement, input, rest),
            None => builder.read_command(statement, input),
        })
    }

    /// `rest` follows the kind of object that `whole` creates, alters or drops.
    fn read_definition(&mut self, statement: Statement, whole: Cursor, rest: Cursor) -> Outcome {
        let head = rest.since(whole.rest);
        let verb = ["create", "alter"].into_iter().find(|verb| head.at(verb)).unwrap_or("drop");
        match (verb, statement.object) {
            ("create", "table") => self.create_table(rest),
            ("create", "view") => self.create_view(rest, head.after("materialized").is_some()),
            ("create", "type" | "domain") => self.create_type(rest),
            ("alter", "table" | "view") => self.alter_table(rest),
            ("alter", "type" | "domain") => self.alter_type(rest),
            ("drop", "table" | "view") => self.drop_tables(rest),
            (verb, object) => {
                self.pass_over(statement)?;
                match (verb, object) {
                    ("create", "index") if head.after("unique").is_some() => {
                        self.create_unique(rest, false)
                    }
                    ("drop", "index") => self.drop_index(rest),
                    ("drop", "schema" | "database") => self.drop_schema(rest),
                    ("create" | "alter", "sequence") => {
                        self.define_sequence(rest, verb == "create")
                    }
                    ("create" | "alter", "database" | "schema") => self.define_database(rest),
                    ("alter", "session") => rest.after("set").map_or(Ok(()), |it| self.set(it)),
                    ("create" | "drop", _) if split::ROUTINES.contains(&object) => {
                        self.define_code(statement, rest)
                    }
                    _ => Ok(()),
                }
            }
        }
    }

    fn read_command(&mut self, statement: Statement, mut input: Cursor) -> Outcome {
        if input.at_any("insert replace") || input.at("with") && input.after("insert").is_some() {
            self.insert(input)
        } else if input.eat("copy") {
            self.copy(input, statement.rows)
        } else if input.at("update") {
            self.update(input)
        } else if input.at("delete") {
            self.delete(input)
        } else if input.at("truncate") {
            self.truncate(input)
        } else if input.eat("comment on") {
            self.comment(input)
        } else if input.eat("rename table") || input.eat("rename") {
            self.rename_tables(input)
        } else if input.eat("refresh materialized view") {
            self.refresh_view(input)
        } else if input.eat("exec") || input.eat("execute") || input.at("sp_rename") {
            self.call(statement, input)
        } else if input.at("do") {
            let code = input.rest.iter().find(|token| token.is_text()).map(Token::value);
            self.run_block(statement, &code.unwrap_or_default())
        } else if statement.is_block {
            self.run_block(statement, statement.text)
        } else if input.at_any("call prepare") {
            self.skip_code(statement)
        } else if input.eat("use") {
            // SQL Server's databases are above its schemas.
            self.settings.schema = input.name().ok().filter(|_| input.flavor == Flavor::MySql);
            Ok(())
        } else if self.is_native() || input.at_any("attach vacuum") {
            self.execute(statement.text)
        } else {
            let start = excerpt(&lexer::joined(&input.rest[..input.rest.len().min(2)]));
            Err(Fault::Syntax(format!("a statement that starts with {start} is not run")))
        }
    }

    /// `SET`, `PRAGMA`, `DECLARE`, or a `SELECT`, which may set a sequence or a variable.
    fn read_setting(&mut self, statement: Statement, mut input: Cursor) -> Outcome {
        let is_query = input.at("select");
        let whole = input;
        input.step();
        if is_query && input.after("into").is_some_and(|name| !name.at_any("@ outfile")) {
            self.remember();
            self.create_from_query(whole)?;
            self.check_created(statement);
            return Ok(());
        }
        if is_query && input.rest.iter().any(|token| token.is_any("setval nextval")) {
            let query = self.query_sql(&self.standard(whole)?)?;
            self.connection.prepare(&query)?.exists([])?;
        } else if is_query {
            self.skip_code(statement)?;
        } else if whole.at("declare") {
            input.items().into_iter().for_each(|item| self.assign(item));
        } else {
            let checked = self.settings.checks_keys;
            // A setting that is not understood changes nothing here.
            self.set(input).ok();
            if checked != self.settings.checks_keys {
                self.forget()?;
            }
        }
        Ok(())
    }
}
