//! Rows as a table for people.
//!
//! The first rows are held back to measure the columns. A wider cell after them moves the rest
//! of its own line.

use std::iter::repeat_n;

use namebound_sql::Value;
use unicode_width::UnicodeWidthStr;

use super::{Layout, plain};
use crate::output::visible;

const MEASURED_ROWS: usize = 1000;
const MEASURED_BYTES: usize = 4 << 20;
/// Cells are not padded beyond this, or one long text would swell every line.
const WIDEST_COLUMN: usize = 500;

#[derive(Default)]
pub(super) struct Table {
    widths: Vec<usize>,
    /// The header and the rows that wait to be printed. It stays empty once they are.
    held: Vec<Vec<Cell>>,
    held_bytes: usize,
}

struct Cell {
    text: String,
    is_number: bool,
}

impl Cell {
    fn of(value: Value) -> Self {
        let is_number = matches!(value, Value::Integer(_) | Value::Real(_) | Value::Decimal(_));
        let text = match value {
            Value::Null => "NULL".into(),
            Value::Real(real) => plain(Value::Real(without_noise(real))),
            other => visible(&plain(other)),
        };
        Self { text, is_number }
    }
}

/// Rounds to 15 digits, so that a sum of prices reads 0.3 and not 0.30000000000000004.
fn without_noise(real: f64) -> f64 {
    format!("{real:.14e}").parse().unwrap_or(real)
}

impl Table {
    fn hold(&mut self, cells: Vec<Cell>) {
        for (width, cell) in self.widths.iter_mut().zip(&cells) {
            *width = cell.text.width().clamp(*width, WIDEST_COLUMN);
            self.held_bytes += size_of::<Cell>() + cell.text.len();
        }
        self.held.push(cells);
    }

    fn release(&mut self, out: &mut String) {
        let held = std::mem::take(&mut self.held);
        let Some((header, rows)) = held.split_first() else { return };
        self.rule(['┌', '─', '┬', '┐'], out);
        self.line(header, out);
        self.rule(['╞', '═', '╪', '╡'], out);
        rows.iter().for_each(|cells| self.line(cells, out));
    }

    fn rule(&self, [left, line, joint, right]: [char; 4], out: &mut String) {
        for (at, width) in self.widths.iter().enumerate() {
            out.push(if at == 0 { left } else { joint });
            out.extend(repeat_n(line, width + 2));
        }
        out.extend([right, '\n']);
    }

    fn line(&self, cells: &[Cell], out: &mut String) {
        for (width, cell) in self.widths.iter().zip(cells) {
            let padding = " ".repeat(width.saturating_sub(cell.text.width()));
            let (before, after) = if cell.is_number { (&*padding, "") } else { ("", &*padding) };
            out.extend(["│ ", before, &cell.text, after, " "]);
        }
        *out += "│\n";
    }
}

impl Layout for Table {
    fn columns(&mut self, names: Vec<String>, _: &mut String) {
        self.widths = vec![0; names.len()];
        self.hold(names.into_iter().map(Value::Text).map(Cell::of).collect());
    }

    fn row(&mut self, row: Vec<Value>, out: &mut String) {
        let cells = Vec::from_iter(row.into_iter().map(Cell::of));
        if self.held.is_empty() {
            return self.line(&cells, out);
        }
        self.hold(cells);
        if self.held.len() > MEASURED_ROWS || self.held_bytes > MEASURED_BYTES {
            self.release(out);
        }
    }

    fn end(&mut self, is_whole: bool, out: &mut String) {
        self.release(out);
        if is_whole {
            self.rule(['└', '─', '┴', '┘'], out);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::{DECIMAL, every_type, printed};
    use super::*;

    #[test]
    fn a_row_is_one_readable_line() {
        let names = ["n", "int", "r", "d", "t\n", "日本"];
        let table = printed(Table::default(), &names, vec![every_type(); 2]);
        let lines = Vec::from_iter(table.lines());
        assert_eq!(lines.len(), 6);
        assert_eq!(
            lines[3],
            format!(r#"│ NULL │  -7 │ 0.3 │ {DECIMAL} │ a,"b"\n\u{{1b}} │ x'00ff' │"#)
        );
        assert!(lines.iter().all(|line| line.width() == lines[0].width()), "{table}");
    }

    #[test]
    fn rows_after_the_measured_ones_are_whole() {
        let rows = (0..=10_000).map(|number| vec![Value::Integer(number)]);
        let table = printed(Table::default(), &["n"], rows.collect());
        assert!(table.starts_with("┌─────┐\n│ n   │\n╞═════╡\n│   0 │\n"));
        assert!(table.ends_with("│ 10000 │\n└─────┘\n") && table.lines().count() == 10_005);
    }
}
