//! Reads PostgreSQL's `COPY … FROM stdin`.

use rusqlite::types::Value;

use super::writer::Cell;
use crate::lexer;
use crate::sqlite::script::ddl::definition::given_names;
use crate::sqlite::script::{Builder, Cursor, Fault, Outcome};

impl Builder<'_> {
    /// What follows `COPY`. The rows after a bad one still give their values to the catalog.
    pub fn copy(&mut self, mut input: Cursor, rows: Option<&str>) -> Outcome {
        if input.after("from").is_none() {
            return Ok(());
        }
        let table = self.holder(self.known_name(&input.path()?));
        let mut names = if input.at("(") { input.names()? } else { Vec::new() };
        let Some(rows) = rows.filter(|_| input.eat("from stdin") && input.is_empty()) else {
            return Err(Fault::Other("only COPY FROM stdin without options is read".into()));
        };
        let target = self.target(&table)?;
        if names.is_empty() {
            names = given_names(&target.columns);
        }
        let places = target.places(&names, names.len(), input.flavor)?;
        let mut writer = self.writer(target, places, "INSERT")?;
        writer.is_from_server = true;
        self.settings.trusts_rows = true;
        // Spaces are data in a row, but those after the end mark were added to every line.
        let (rows, padding) = rows.split_at(rows.trim_end_matches(' ').len());
        let whole = rows.strip_suffix("\\.");
        let mut lost = 0;
        let mut first = None;
        self.atomically(|builder| {
            for (number, row) in (1..).zip(whole.unwrap_or(rows).lines()) {
                let cells = row.strip_suffix(padding).unwrap_or(row).split('\t').map(cell);
                match builder.add_row(&mut writer, cells.collect()) {
                    Ok(()) => {}
                    Err(fault) if fault.is_over_budget() => return Err(fault),
                    Err(fault) => {
                        lost += 1;
                        first.get_or_insert((number, fault.reason()));
                    }
                }
            }
            Ok(())
        })?;
        self.close(writer, 0, false);
        let name = table.stored();
        let cause = match first {
            _ if whole.is_none() => format!("the dump is cut short in the rows of {name:?}"),
            Some((number, reason)) => {
                format!(
                    "{lost} of the rows of {name:?} were left out, first row {number}: {reason}"
                )
            }
            None => return Ok(()),
        };
        self.add_flaw(&table, None, &cause);
        if whole.is_none() {
            self.spoil_empty_tables(&cause);
        }
        self.warnings.push(cause);
        Ok(())
    }
}

fn cell(text: &str) -> Cell {
    if !text.contains('\\') {
        return Cell::Given(text.to_owned().into());
    }
    Cell::Given(match String::from_utf8(lexer::unescape(text.as_bytes(), None, true)) {
        _ if text == "\\N" => Value::Null,
        Ok(text) => text.into(),
        Err(error) => error.into_bytes().into(),
    })
}
