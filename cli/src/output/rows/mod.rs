//! How a query's rows are shown. Each is printed as it comes, so any number take the same memory.

mod csv;
mod json;
mod table;

use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::ops::ControlFlow;

use anyhow::{Context, Result};
use namebound_sql::{RowSink, Value};

/// Text is written once there is this much.
const BUFFER_BYTES: usize = 64 << 10;

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Table,
    Csv,
    Json,
}

/// Turns rows into text, and appends it to `out`.
trait Layout {
    fn columns(&mut self, names: Vec<String>, out: &mut String);
    fn row(&mut self, row: Vec<Value>, out: &mut String);
    /// A result that is not whole gets no closing mark, so that a reader can tell.
    fn end(&mut self, is_whole: bool, out: &mut String);
}

/// Prints the rows that it is given on standard output or to a file, up to a number.
pub struct Printer {
    layout: Box<dyn Layout>,
    file: Option<File>,
    buffer: String,
    most_rows: Option<usize>,
    rows: usize,
    is_cut: bool,
    written: Result<()>,
}

impl Printer {
    pub fn new(format: Format, most_rows: Option<usize>) -> Self {
        Self::to(None, format, most_rows)
    }

    pub fn to_file(format: Format, file: File) -> Self {
        Self::to(Some(file), format, None)
    }

    fn to(file: Option<File>, format: Format, most_rows: Option<usize>) -> Self {
        let is_shown = file.is_none() && io::stdout().is_terminal();
        let layout: Box<dyn Layout> = match format {
            Format::Table => Box::new(table::Table::default()),
            Format::Csv => Box::new(csv::Csv { is_shown }),
            Format::Json => Box::new(json::Json::default()),
        };
        let buffer = String::new();
        Self { layout, file, buffer, most_rows, rows: 0, is_cut: false, written: Ok(()) }
    }

    fn write(&self) -> Result<()> {
        match self.file.as_ref() {
            Some(mut file) => {
                file.write_all(self.buffer.as_bytes()).context("cannot write the file")
            }
            None => super::write(&self.buffer),
        }
    }

    /// Ends the output of a query that ended so, and gives its number of rows. One that failed
    /// before its first row has no output.
    pub fn finish(mut self, outcome: namebound::entity::Result<()>) -> Result<usize> {
        std::mem::replace(&mut self.written, Ok(()))?;
        self.layout.end(outcome.is_ok(), &mut self.buffer);
        let has_output = outcome.is_ok() || self.rows > 0;
        let written = if has_output { self.write() } else { Ok(()) };
        outcome?;
        written?;
        if self.is_cut {
            super::warning(format_args!("rows after {} are left out; raise --max-rows", self.rows));
        }
        Ok(self.rows)
    }
}

impl RowSink for Printer {
    fn columns(&mut self, names: Vec<String>) -> ControlFlow<()> {
        self.layout.columns(names, &mut self.buffer);
        ControlFlow::Continue(())
    }

    fn row(&mut self, row: Vec<Value>) -> ControlFlow<()> {
        if self.most_rows == Some(self.rows) {
            self.is_cut = true;
            return ControlFlow::Break(());
        }
        self.rows += 1;
        self.layout.row(row, &mut self.buffer);
        if self.buffer.len() >= BUFFER_BYTES {
            self.written = self.write();
            self.buffer.clear();
        }
        if self.written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }
}

pub fn plain(value: Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::Integer(integer) => integer.to_string(),
        Value::Real(real) => format!("{real:?}"),
        Value::Decimal(text) | Value::Text(text) => text,
        Value::Blob(bytes) => format!("x'{}'", hex::encode(bytes)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// More digits than a float has.
    pub const DECIMAL: &str = "-12345678901234567890.10";

    pub fn every_type() -> Vec<Value> {
        vec![
            Value::Null,
            Value::Integer(-7),
            Value::Real(0.1 + 0.2),
            Value::Decimal(DECIMAL.into()),
            Value::Text("a,\"b\"\n\x1b".into()),
            Value::Blob(vec![0, 255]),
        ]
    }

    pub(super) fn printed(
        mut layout: impl Layout,
        names: &[&str],
        rows: Vec<Vec<Value>>,
    ) -> String {
        let mut out = String::new();
        layout.columns(names.iter().map(|&name| name.into()).collect(), &mut out);
        rows.into_iter().for_each(|row| layout.row(row, &mut out));
        layout.end(true, &mut out);
        out
    }
}
