//! Marks the tables and columns whose content differs from the server's, so that no query reads them.

use std::collections::{BTreeMap, HashSet};

use super::code::{Change, Event};
use crate::lexer::{Flavor, Token, quoted};
use crate::sqlite::script::metadata::{Action, TableName, key};
use crate::sqlite::script::value::collation::Alphabet;
use crate::sqlite::script::{Builder, Fault, Statement, translate};

/// How much of a statement that failed is searched for the tables that it would change.
const SEARCHED_BYTES: usize = 1 << 20;

impl Builder<'_> {
    /// Marks a column, or else the whole table. The first cause is kept.
    pub fn add_flaw(&mut self, table: &TableName, column: Option<&String>, cause: &str) {
        self.remember();
        self.metadata.has_flaws = true;
        let notes = self.metadata.notes(table);
        let flaw = match column {
            Some(column) => &mut notes.column(column).flaw,
            None => &mut notes.flaw,
        };
        flaw.get_or_insert_with(|| cause.into());
    }

    /// A table that has been emptied is right again.
    pub fn mend(&mut self, table: &TableName) {
        if self.metadata.has_flaws {
            self.remember();
            self.prepared.fired.clear();
            let notes = self.metadata.notes(table);
            notes.flaw = None;
            let given = notes.columns.values_mut().filter(|column| column.rules.formula.is_none());
            given.for_each(|column| column.flaw = None);
        }
    }

    /// Marks what changes that were not made would have touched, through keys and triggers too.
    pub fn spoil(&mut self, mut changes: Vec<Change>, cause: &str) {
        let mut followed = HashSet::new();
        while let Some(Change { table, event, columns }) = changes.pop() {
            if event == Event::Fill {
                self.metadata.has_flaws = true;
                let notes = self.metadata.notes(&table);
                columns
                    .iter()
                    .for_each(|name| notes.column(name).flaw_of_nulls = Some(cause.into()));
                continue;
            }
            if columns.is_empty() {
                self.add_flaw(&table, None, cause);
            }
            columns.iter().for_each(|column| self.add_flaw(&table, Some(column), cause));
            if !followed.insert((table.key(), event, columns.clone())) {
                continue;
            }
            changes.extend(self.triggered(&table, event).into_iter().flat_map(|(_, it)| it));
            changes.extend(self.cascades(&table, event, &columns));
            if matches!(event, Event::Update | Event::Delete) {
                let inherit = |table| Change { table, event, columns: columns.clone() };
                changes.extend(self.metadata.descendants(&table).into_iter().map(inherit));
            }
        }
    }

    /// The changes that foreign keys make of a change of `table`.
    fn cascades(&self, table: &TableName, event: Event, set: &[String]) -> Vec<Change> {
        let notes = self.metadata.tables.get(&table.key());
        let sets_key =
            set.is_empty() || set.iter().any(|it| notes.is_some_and(|own| own.is_in_key(it)));
        let mut changes = Vec::new();
        for (table, reference) in self.metadata.references_to(table) {
            let (event, columns) = match (event, reference.on_delete, reference.on_update) {
                (Event::Delete, Action::Cascade, _) => (Event::Delete, Vec::new()),
                (Event::Delete, Action::Restrict, _) | (Event::Update, _, Action::Restrict) => {
                    continue;
                }
                (Event::Delete, ..) => (Event::Update, reference.value.columns),
                (Event::Update, ..) if sets_key => (Event::Update, reference.value.columns),
                _ => continue,
            };
            changes.push(Change { table, event, columns });
        }
        changes
    }

    /// Marks what the server's triggers would change, now that the table's rows have changed.
    pub fn fire(&mut self, table: &TableName, event: Event) {
        let mut pending = vec![(table.clone(), event)];
        while let Some((table, event)) = pending.pop() {
            if !self.prepared.fired.insert((table.key(), event)) {
                continue;
            }
            for (name, changes) in self.triggered(&table, event) {
                let cause =
                    format!("the trigger {name:?} would run on {}, and is not run", self.place);
                self.spoil(changes, &cause);
            }
            // MySQL's cascades fire no triggers.
            if event == Event::Delete && self.metadata.flavor != Flavor::MySql {
                pending.extend(
                    self.cascades(&table, event, &[]).into_iter().map(|it| (it.table, it.event)),
                );
            }
        }
    }

    /// Marks what a statement that was left out would have changed.
    pub fn recover(&mut self, statement: Statement, fault: &Fault) {
        self.notice_rollback();
        // The server refuses it too, and goes on. MySQL's client stops, and PostgreSQL gives up
        // the whole transaction.
        let goes_on = match self.metadata.flavor {
            Flavor::MySql => false,
            Flavor::Postgres => !self.is_in_transaction(),
            _ => true,
        };
        let is_certain = statement.starts_with("insert") || self.is_native();
        if fault.is_violation() && goes_on && is_certain || statement.is_routine() {
            return;
        }
        let text = &statement.text[..statement.text.floor_char_boundary(SEARCHED_BYTES)];
        let changes =
            if statement.is_inclusion() { self.everything() } else { self.effects(text, None) };
        let cause = format!("the statement on {} was left out: {}", self.place, fault.reason());
        self.spoil(changes, &cause);
    }

    /// Marks the tables whose rows may lie in the part of a dump that is missing.
    pub fn spoil_empty_tables(&mut self, cause: &str) {
        let mut changes = self.everything();
        changes.retain(|change| !self.has_rows(&change.table, "1"));
        changes.iter().for_each(|change| self.add_flaw(&change.table, None, cause));
    }

    pub fn has_rows(&self, table: &TableName, condition: &str) -> bool {
        self.find_row(table, condition).unwrap_or(true)
    }

    pub fn find_row(&self, table: &TableName, condition: &str) -> rusqlite::Result<bool> {
        let query = format!("SELECT 1 FROM {} WHERE {condition}", quoted(&table.stored()));
        self.connection.prepare(&query)?.exists([])
    }

    /// The cause of a flaw in the tables and columns that a statement names.
    pub fn flaw_in(&self, tokens: &[Token]) -> Option<String> {
        let is_assigned = |at: usize| {
            at > 0
                && tokens[at - 1].is_any("set ,")
                && tokens.get(at + 1).is_some_and(|it| it.is("="))
        };
        let read = (0..tokens.len()).filter(|&at| !is_assigned(at));
        let names: HashSet<String> = read.map(|at| key(&tokens[at].value())).collect();
        let reads_all =
            tokens.windows(2).any(|it| it[1].is("*") && it[0].is_any("select distinct , ."));
        self.tables_in(tokens).into_iter().find_map(|notes| {
            let read = notes.columns.iter().filter(|(name, _)| reads_all || names.contains(*name));
            let flaws = read.filter_map(|(_, it)| it.flaw.clone().or(it.flaw_of_nulls.clone()));
            notes.flaw.clone().or_else(|| flaws.min())
        })
    }

    /// Why a statement reads too few rows, if it names a table that others inherit from.
    pub fn parent_in(&self, tokens: &[Token]) -> Option<String> {
        let mut tables = self.tables_in(tokens).into_iter().map(|notes| &notes.name);
        let parent = tables.find(|table| !self.metadata.descendants(table).is_empty())?.stored();
        Some(format!("the statement on {} reads {parent:?} without its heirs' rows", self.place))
    }

    /// Adds the flaws that only the finished tables show, and drops those of columns with no rows.
    pub fn settle_flaws(&mut self) {
        for Change { table, .. } in self.everything() {
            let mut columns = std::mem::take(&mut self.metadata.notes(&table).columns);
            for (name, column) in &mut columns {
                let has =
                    |condition: &str| self.has_rows(&table, &condition.replace('?', &quoted(name)));
                let of_nulls = column.flaw_of_nulls.take().filter(|_| has("? IS NULL"));
                column.flaw = column.flaw.take().or(of_nulls).filter(|_| has("1"));
                let is_tailored =
                    column.rules.collation.is_some_and(|it| it.alphabet == Alphabet::Tailored);
                column.rules.has_unknown_letters =
                    is_tailored && has("octet_length(?) > length(?)");
            }
            let flaws =
                columns.iter().filter_map(|(name, it)| Some((name.clone(), it.flaw.clone()?)));
            let flaws: BTreeMap<String, String> = flaws.collect();
            for column in columns.values_mut() {
                if let Some(Ok(formula)) = &column.rules.formula {
                    let source = flaws.iter().find(|(name, _)| translate::reads(formula, name));
                    column.flaw = column.flaw.take().or(source.map(|(_, cause)| cause.clone()));
                }
            }
            self.metadata.has_flaws |= !flaws.is_empty();
            self.metadata.notes(&table).columns = columns;
        }
    }
}
