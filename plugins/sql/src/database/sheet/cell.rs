//! What single cells and the first rows say, before any column has a type.

use csv::StringRecord;
use rusqlite::types::Value;

use super::date::{self, Order};
use super::number::{self, Mark};

/// The cell as a number with a decimal point, and as one with a decimal comma.
pub(super) fn numbers(cell: &str) -> [Option<f64>; 2] {
    [Mark::Point, Mark::Comma].map(|mark| match number::read(cell, mark)? {
        Value::Integer(whole) => Some(whole as f64),
        Value::Real(real) => Some(real),
        _ => None,
    })
}

fn is_date(cell: &str) -> bool {
    [Order::DayFirst, Order::MonthFirst].iter().any(|&order| date::read(cell, order).is_some())
}

pub(super) fn is_number(cell: &str) -> bool {
    numbers(cell) != [None, None]
}

pub(super) fn is_number_or_date(cell: &str) -> bool {
    is_number(cell) || is_date(cell)
}

/// Whether it says nothing. "Unknown" and "None" may name a group, so they are not blank.
pub(super) fn is_blank(cell: &str) -> bool {
    matches!(cell, "" | "NULL" | "null" | "\\N" | "-" | "--" | "–" | "—")
}

/// The cells that are not blank, after their columns' positions.
pub(super) fn filled(row: &StringRecord) -> impl Iterator<Item = (usize, &str)> {
    row.iter().enumerate().filter(|(_, cell)| !is_blank(cell))
}

/// What at least half of a column's cells are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Text,
    Date,
    Number,
    Empty,
}

impl Kind {
    pub fn of<'a>(cells: impl Iterator<Item = &'a str>) -> Self {
        let cells: Vec<&str> = cells.filter(|cell| !is_blank(cell)).collect();
        let are_most =
            |test: fn(&str) -> bool| cells.iter().filter(|it| test(it)).count() * 2 >= cells.len();
        if cells.is_empty() {
            Self::Empty
        } else if are_most(is_number) {
            Self::Number
        } else if are_most(is_date) {
            Self::Date
        } else {
            Self::Text
        }
    }

    pub fn is_number_or_date(self) -> bool {
        matches!(self, Self::Number | Self::Date)
    }
}
