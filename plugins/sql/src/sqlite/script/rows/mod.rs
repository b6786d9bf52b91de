//! Loads and changes other systems' rows.

mod change;
mod copy;
mod insert;
mod writer;

use regex::regex;

use super::flaw::code::{Change, Event};
use super::{Builder, Fault, Outcome, Statement};
use crate::lexer::{self, Token};
pub(super) use writer::Target;

impl Builder<'_> {
    /// Runs a statement that changes rows, and notes what else it would change on the server.
    pub fn write(&mut self, statement: Statement) -> Outcome {
        self.begin_implicitly()?;
        let changes = self.changes_of(statement);
        let before = self.connection.total_changes();
        if self.is_native() {
            let replaces = statement.starts_with_any("replace,insert or replace");
            for change in &changes {
                self.enforce_keys(
                    &change.table,
                    if replaces { Event::Delete } else { change.event },
                )?;
            }
            self.execute_or_read(statement)?;
        } else {
            self.read(statement)?;
        }
        self.check_sources(statement, &changes);
        if self.connection.total_changes() != before {
            for change in changes {
                self.written.insert(change.table.key(), self.clock);
                self.fire(&change.table, change.event);
            }
        }
        Ok(())
    }

    fn changes_of(&self, statement: Statement) -> Vec<Change> {
        let is_whole =
            !statement.starts_with_any("insert,replace") || statement.starts_with("insert all");
        let tokens = lexer::tokens(statement.text, self.metadata.flavor);
        let head = tokens.take_while(|token| is_whole || !token.is_any("( values select"));
        self.changes_in(&Vec::from_iter(head))
    }

    /// What is computed from flawed rows, or under a condition that is not known, is flawed too.
    pub fn check_sources(&mut self, statement: Statement, changes: &[Change]) {
        if let Some(since) = self.branches.unsure_since() {
            let is_older = |change: &&Change| {
                self.metadata.tables.get(&change.table.key()).is_none_or(|it| it.order <= since)
            };
            let cause =
                format!("the statement on {} has a condition that is not known", self.place);
            self.spoil(changes.iter().filter(is_older).cloned().collect(), &cause);
        }
        let reads_own = statement.starts_with_any("update,delete");
        if !self.metadata.is_inexact()
            || !reads_own && !regex!(r"(?i-u)\bselect\b").is_match(statement.text)
        {
            return;
        }
        let tokens = lexer::tokens(statement.text, self.metadata.flavor);
        let tokens: Vec<Token> = tokens.skip_while(|it| !reads_own && !it.is("select")).collect();
        let has_source = tokens.iter().skip(2).any(|token| token.is_any("from using join"));
        if let Some(cause) =
            self.flaw_in(&tokens).or(self.parent_in(&tokens).filter(|_| has_source))
        {
            self.spoil(changes.to_vec(), &cause);
        }
    }

    /// Does all of `work` or none of it.
    fn atomically(&mut self, work: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        let connection = self.connection;
        connection.prepare_cached("SAVEPOINT statement")?.execute([])?;
        let outcome = work(self);
        if outcome.is_err() {
            // An interruption has rolled back already.
            self.execute("ROLLBACK TO statement").ok();
            self.forget().ok();
        }
        let released = connection.prepare_cached("RELEASE statement")?.execute([]);
        outcome.and(released.map(drop).map_err(Fault::from))
    }
}
