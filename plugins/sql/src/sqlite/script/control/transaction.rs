//! Transactions and savepoints, for the rows and for the notes on them.

use std::rc::Rc;

use crate::lexer::Flavor;
use crate::sqlite::script::metadata::{Metadata, TableName, key};
use crate::sqlite::script::{Builder, Cursor, Fault, Outcome};

/// Where an open transaction, or a savepoint in it, starts.
pub(crate) struct Savepoint {
    name: String,
    place: String,
    clock: usize,
    /// The notes as they were, once they have changed.
    metadata: Option<Rc<Metadata>>,
    /// SQL Server's inner transactions, whose `COMMIT` does nothing.
    nested: usize,
}

impl Builder<'_> {
    /// Applies `BEGIN`, `COMMIT`, `ROLLBACK` and their like.
    pub fn transact(&mut self, mut input: Cursor) -> Outcome {
        let verb = key(&input.name()?);
        let is_partial = input.after("to").is_some();
        input.eat_all("work transaction tran to savepoint");
        let name = input.name().map(|name| key(&name)).unwrap_or_default();
        let named = self.savepoints.iter().rposition(|it| !name.is_empty() && it.name == name);
        let flavor = self.metadata.flavor;
        let is_unsure = self.is_unsure();
        match (verb.as_str(), self.savepoints.first_mut()) {
            ("begin", Some(open)) if flavor == Flavor::SqlServer => open.nested += 1,
            ("begin" | "start", Some(_)) if flavor != Flavor::MySql => {}
            ("begin" | "start", _) => {
                self.commit()?;
                self.save("")?;
            }
            ("savepoint" | "save", _) => {
                self.begin_implicitly()?;
                self.save(&name)?;
            }
            ("commit", Some(Savepoint { nested: nested @ 1.., .. })) => *nested -= 1,
            ("commit" | "end", _) => self.commit()?,
            ("release", _) => named.map_or(Ok(()), |at| self.release(at))?,
            (_, None) => {}
            // Under a condition that is not known, it handles an error that has not come.
            _ if is_unsure => {}
            _ => match named {
                Some(at) => self.roll_back(at)?,
                None if is_partial => {
                    return Err(Fault::Other(format!("no such savepoint: {name}")));
                }
                None => {
                    self.roll_back(0)?;
                    self.commit()?;
                }
            },
        }
        Ok(())
    }

    /// Without autocommit, a change of rows starts a transaction.
    pub fn begin_implicitly(&mut self) -> Outcome {
        if self.settings.autocommit || self.is_in_transaction() { Ok(()) } else { self.save("") }
    }

    pub fn is_in_transaction(&self) -> bool {
        !self.savepoints.is_empty()
    }

    pub fn commit(&mut self) -> Outcome {
        if self.is_in_transaction() { self.release(0) } else { Ok(()) }
    }

    /// Keeps the notes as they are, for a rollback. It is called before they change.
    pub fn remember(&mut self) {
        if self.savepoints.last().is_some_and(|last| last.metadata.is_none()) {
            let metadata = Rc::new(self.metadata.clone());
            for savepoint in self.savepoints.iter_mut().rev().take_while(|it| it.metadata.is_none())
            {
                savepoint.metadata = Some(Rc::clone(&metadata));
            }
        }
    }

    /// Follows SQLite where it has rolled back by itself, as `INSERT OR ROLLBACK` does.
    pub fn notice_rollback(&mut self) {
        if self.is_in_transaction() && self.connection.is_autocommit() {
            self.restore(0);
            self.savepoints.clear();
        }
    }

    /// Ends a script. Oracle's client commits there. Elsewhere, the script may be cut short.
    pub fn end_transaction(&mut self) -> Outcome {
        if let Some(open) =
            self.savepoints.first().filter(|_| self.metadata.flavor != Flavor::Oracle)
        {
            let cause = format!("the transaction that starts on {} is never committed", open.place);
            for table in self.written_since(open.clock) {
                self.add_flaw(&table, None, &cause);
            }
        }
        self.commit()
    }

    fn save(&mut self, name: &str) -> Outcome {
        self.execute(&format!("SAVEPOINT level{}", self.savepoints.len()))?;
        self.savepoints.push(Savepoint {
            name: name.into(),
            place: self.place.clone(),
            clock: self.clock,
            metadata: None,
            nested: 0,
        });
        Ok(())
    }

    fn release(&mut self, at: usize) -> Outcome {
        self.savepoints.truncate(at);
        self.execute(&format!("RELEASE level{at}"))
    }

    fn roll_back(&mut self, at: usize) -> Outcome {
        self.execute(&format!("ROLLBACK TO level{at}"))?;
        self.savepoints.truncate(at + 1);
        self.restore(at);
        let cause = format!("its engine does not undo rows at the rollback on {}", self.place);
        for table in self.written_since(self.savepoints[at].clock) {
            if self.metadata.notes(&table).lacks_transactions {
                self.add_flaw(&table, None, &cause);
            }
        }
        Ok(())
    }

    fn restore(&mut self, at: usize) {
        if let Some(metadata) = &self.savepoints[at].metadata {
            self.metadata = Metadata::clone(metadata);
        }
        self.forget().ok();
    }

    fn written_since(&self, clock: usize) -> Vec<TableName> {
        let written = self.written.iter().filter(|(_, last)| **last >= clock);
        written
            .filter_map(|(table, _)| Some(self.metadata.tables.get(table)?.name.clone()))
            .collect()
    }
}
