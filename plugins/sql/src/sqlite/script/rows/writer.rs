//! Adds rows one by one, with the defaults, numbers and conversions that the server would apply.

use std::collections::BTreeMap;
use std::rc::Rc;

use rusqlite::types::Value;
use rusqlite::{CachedStatement, params_from_iter};

use crate::lexer::{Flavor, quoted, quoted_list};
use crate::sqlite::script::ddl::alter::position;
use crate::sqlite::script::ddl::definition::{Definition, given_names};
use crate::sqlite::script::flaw::code::Event;
use crate::sqlite::script::function::integer;
use crate::sqlite::script::metadata::TableName;
use crate::sqlite::script::value::{ConversionError, excerpt, text_of};
use crate::sqlite::script::{Builder, Fault, Outcome};

/// A table as it is until the next change of the schema.
pub(crate) struct Target {
    pub table: TableName,
    pub columns: Vec<Definition>,
    /// The columns and parameters of an `INSERT` that gives all that SQLite does not compute.
    pub values: String,
}

pub(super) enum Cell {
    Given(Value),
    Default,
    /// With the reason why it could not be computed.
    Unknown(String),
}

/// The rows of one statement.
pub(super) struct Writer<'a> {
    pub target: Rc<Target>,
    /// The column of each of a row's cells.
    places: Vec<usize>,
    insert: CachedStatement<'a>,
    /// For a row that `insert` ignores.
    pub upsert: Option<CachedStatement<'a>>,
    /// Whether the server wrote the values, so that each is valid.
    pub is_from_server: bool,
    /// By the column's place.
    flaws: BTreeMap<usize, String>,
    /// The first number that a counter gave, and the first that a row kept.
    first_drawn: Option<i64>,
    first_kept: Option<i64>,
    pub rows: usize,
}

impl Target {
    /// The columns of a row with `width` cells.
    pub(super) fn places(
        &self,
        names: &[String],
        width: usize,
        flavor: Flavor,
    ) -> Outcome<Vec<usize>> {
        let named = names.iter().map(|name| position(&self.columns, name));
        let mut places: Vec<usize> = named.collect::<Outcome<_>>()?;
        if names.is_empty() {
            places.extend(0..self.columns.len());
            if flavor == Flavor::Postgres || width == 0 {
                places.truncate(width);
            } else if width < places.len() {
                places.retain(|&at| {
                    let column = &self.columns[at];
                    let is_skipped = column.rules.counter.is_some() || column.flaw.is_some();
                    !(column.is_generated || is_skipped && flavor == Flavor::SqlServer)
                });
            }
        }
        if places.len() == width { Ok(places) } else { Err(miscount(width, places.len())) }
    }
}

fn miscount(cells: usize, columns: usize) -> Fault {
    Fault::Syntax(format!("it has {cells} values for {columns} columns"))
}

impl<'a> Builder<'a> {
    pub fn target(&mut self, table: &TableName) -> Outcome<Rc<Target>> {
        if let Some(known) = self.prepared.targets.get(&table.key()) {
            return Ok(Rc::clone(known));
        }
        let mut columns = self.columns_of(table)?;
        // A trigger may fill in what a row lacks.
        if self.metadata.notes(table).triggers.iter().any(|trigger| trigger.is_before) {
            columns.iter_mut().for_each(|column| column.rules.is_required = false);
        }
        let names = given_names(&columns);
        let values =
            format!("({}) VALUES ({})", quoted_list(&names), vec!["?"; names.len()].join(", "));
        let target = Rc::new(Target { table: table.clone(), columns, values });
        self.prepared.targets.insert(table.key(), Rc::clone(&target));
        Ok(target)
    }

    /// `verb` is SQLite's `INSERT`, `INSERT OR IGNORE` or `REPLACE`.
    pub(super) fn writer(
        &mut self,
        target: Rc<Target>,
        places: Vec<usize>,
        verb: &str,
    ) -> Outcome<Writer<'a>> {
        let event = if verb == "REPLACE" { Event::Delete } else { Event::Insert };
        self.enforce_keys(&target.table, event)?;
        let sql = format!("{verb} INTO {} {}", quoted(&target.table.stored()), target.values);
        Ok(Writer {
            insert: self.connection.prepare_cached(&sql)?,
            target,
            places,
            upsert: None,
            is_from_server: false,
            flaws: BTreeMap::new(),
            first_drawn: None,
            first_kept: None,
            rows: 0,
        })
    }

    pub(super) fn add_row(&self, writer: &mut Writer, given: Vec<Cell>) -> Outcome {
        if given.len() != writer.places.len() {
            return Err(miscount(given.len(), writer.places.len()));
        }
        let target = Rc::clone(&writer.target);
        let mut cells: Vec<Cell> = target.columns.iter().map(|_| Cell::Default).collect();
        writer.places.iter().zip(given).for_each(|(&at, cell)| cells[at] = cell);
        let mut values = Vec::with_capacity(cells.len());
        let mut drawn = None;
        for (at, (column, cell)) in target.columns.iter().zip(cells).enumerate() {
            if column.is_generated {
                continue;
            }
            values.push(match self.stored_value(column, cell, &mut drawn) {
                Ok(value) => value,
                Err(ConversionError::Invalid(reason)) if !writer.is_from_server => {
                    return Err(Fault::Other(format!("in {:?}, {reason}", column.name)));
                }
                Err(error) => {
                    writer.flaws.entry(at).or_insert(error.reason());
                    Value::Null
                }
            });
        }
        writer.rows += 1;
        let number = drawn.map(|(_, number)| number);
        writer.first_drawn = writer.first_drawn.or(number);
        if writer.insert.execute(params_from_iter(&values))? > 0 {
            writer.first_kept = writer.first_kept.or(number);
            return Ok(());
        }
        if let Some(upsert) = &mut writer.upsert {
            upsert.execute(params_from_iter(&values))?;
        }
        // MySQL's next row gets the number that this one did not need.
        if let Some((name, number)) = drawn.filter(|_| self.metadata.flavor == Flavor::MySql)
            && let Some(sequence) = self.session().sequences.get(name)
        {
            sequence.next = number;
        }
        Ok(())
    }

    fn stored_value<'c>(
        &self,
        column: &'c Definition,
        cell: Cell,
        drawn: &mut Option<(&'c str, i64)>,
    ) -> Result<Value, ConversionError> {
        let rules = &column.rules;
        let flavor = self.metadata.flavor;
        let value = match (cell, &rules.default) {
            (Cell::Given(value), _) => value,
            (Cell::Unknown(reason), _) => return Err(ConversionError::Unheld(reason)),
            (Cell::Default, Some(Ok(sql))) => {
                self.value_of(sql).map_err(|fault| ConversionError::Unheld(fault.reason()))?
            }
            (Cell::Default, Some(Err(reason))) => {
                return Err(ConversionError::Unheld(reason.clone()));
            }
            (Cell::Default, None) if flavor == Flavor::MySql && rules.is_required => {
                column.implicit_default()
            }
            (Cell::Default, None) => Value::Null,
        };
        let value = self.as_label(column, value)?;
        let mut session = self.session();
        let value = rules.kind.convert(value, &session)?;
        if let Some(name) = &rules.counter {
            let given = integer(&value).filter(|&it| it != 0 || !self.settings.numbers_zero);
            let Some(given) = given else {
                *drawn = session.sequences.draw(name).map(|number| (name.as_str(), number));
                return Ok(drawn.map(|(_, number)| number).into());
            };
            if !matches!(flavor, Flavor::Postgres | Flavor::Oracle) {
                session.sequences.get(name).into_iter().for_each(|it| it.pass(given));
            }
        }
        if value == Value::Null && rules.is_required && column.flaw.is_none() {
            return Err(ConversionError::Invalid("NULL is not allowed".into()));
        }
        Ok(value)
    }

    /// An enum's own spelling of a value. MySQL also takes a label's number.
    fn as_label(&self, column: &Definition, value: Value) -> Result<Value, ConversionError> {
        if column.rules.order.is_none() || value == Value::Null {
            return Ok(value);
        }
        let labels = self.metadata.labels_of(column);
        let text = text_of(&value);
        let collation = column.rules.collation.unwrap_or_default();
        let spelled = labels.iter().find(|label| collation.compare(label, &text).is_eq());
        let numbered = text.parse::<usize>().ok().and_then(|it| labels.get(it.checked_sub(1)?));
        let label = match value {
            Value::Integer(_) => numbered,
            _ => spelled.or(numbered.filter(|_| self.metadata.flavor == Flavor::MySql)),
        };
        match label {
            Some(label) => Ok(label.clone().into()),
            // This is what MySQL once stored for a value that is no label.
            None if text.is_empty() => Ok(value),
            None => Err(ConversionError::Invalid(format!(
                "{} is not one of its labels",
                excerpt(&text)
            ))),
        }
    }

    /// Ends a statement. `reserved` is how many numbers MySQL sets aside for it, used or not.
    pub(super) fn close(&mut self, writer: Writer, reserved: usize, checks_conflicts: bool) {
        let Target { table, columns, .. } = &*writer.target;
        let counter = columns.iter().find_map(|column| column.rules.counter.as_ref());
        if let Some((name, first)) = counter.zip(writer.first_drawn)
            && self.metadata.flavor == Flavor::MySql
        {
            let sequences = &mut self.session().sequences;
            let last = first.saturating_add(reserved as i64 - 1);
            sequences.get(name).into_iter().for_each(|sequence| sequence.pass(last));
            sequences.last = writer.first_kept;
        }
        for (at, reason) in writer.flaws {
            let cause = format!("a value on {} is not known: {reason}", self.place);
            let name = &columns[at].name;
            let decides_rows = checks_conflicts && self.metadata.notes(table).is_in_key(name);
            self.add_flaw(table, (!decides_rows).then_some(name), &cause);
        }
    }
}
