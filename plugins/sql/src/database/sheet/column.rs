//! Tells a column's type from all of its cells, and never guesses between two readings.

use rusqlite::types::Value;

use super::date::{self, Order};
use super::number::{self, Mark};

/// What stands for a missing number or date. In a column of text, these are text.
const MISSING: [&str; 9] = ["NA", "N/A", "#N/A", "NaN", "None", "-", "–", "—", "?"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Format {
    Text,
    Boolean,
    Number { mark: Mark, is_whole: bool },
    Date { order: Order, has_time: bool },
}

/// A cell, with the offset of its row.
type Example = Option<(String, usize)>;

/// What the cells so far allow.
#[derive(Clone, Default)]
pub(super) struct Evidence {
    cells: usize,
    booleans: usize,
    /// How many cells are numbers with a decimal point, and with a decimal comma.
    numbers: [usize; 2],
    has_fraction: [bool; 2],
    /// How many cells are dates with the day first, and with the month first.
    dates: [usize; 2],
    has_time: bool,
    /// How many cells could be a spreadsheet's count of days, and the first of them.
    serials: (usize, Example),
    /// The first cell that two formats read differently.
    ambiguous: Example,
    /// The first cell that no format reads.
    unread: Example,
}

/// Why a column that looks like numbers or dates stays text.
pub(super) struct Doubt {
    pub column: usize,
    pub value: String,
    pub offset: usize,
    pub cause: &'static str,
}

const MARKS: [Mark; 2] = [Mark::Point, Mark::Comma];
const ORDERS: [Order; 2] = [Order::DayFirst, Order::MonthFirst];

impl Evidence {
    pub fn add(&mut self, cell: &str, offset: usize) {
        if is_null(cell) || is_missing(cell) {
            return;
        }
        self.cells += 1;
        self.booleans += usize::from(boolean(cell).is_some());
        let numbers = MARKS.map(|mark| number::read(cell, mark));
        let dates = ORDERS.map(|order| date::read(cell, order).filter(|_| numbers == [None, None]));
        for side in 0..2 {
            self.numbers[side] += usize::from(numbers[side].is_some());
            self.has_fraction[side] |= matches!(numbers[side], Some(Value::Real(_)));
            self.dates[side] += usize::from(dates[side].is_some());
        }
        self.has_time |= dates.iter().flatten().any(|date| date.contains(':'));
        let example = || (cell.chars().take(40).collect(), offset);
        if numbers.iter().flatten().any(date::is_serial) {
            self.serials.0 += 1;
            self.serials.1.get_or_insert_with(example);
        }
        match (&numbers, &dates) {
            ([Some(one), Some(two)], _) if one != two => self.ambiguous.get_or_insert_with(example),
            (_, [Some(one), Some(two)]) if one != two => self.ambiguous.get_or_insert_with(example),
            ([None, None], [None, None]) if !number::is_code(cell) => {
                self.unread.get_or_insert_with(example)
            }
            _ => return,
        };
    }

    /// The first cell and its offset, if every cell could be a date that was saved as a number.
    pub fn serial(&self) -> Option<&(String, usize)> {
        self.serials.1.as_ref().filter(|_| self.serials.0 == self.cells)
    }

    /// Which of the two readings fit every cell.
    fn fitting(&self, counts: [usize; 2]) -> [bool; 2] {
        counts.map(|count| count > 0 && count == self.cells)
    }

    /// `marks` and `orders` are the readings that the file's other columns insist on.
    fn format(
        &self,
        marks: [bool; 2],
        orders: [bool; 2],
    ) -> Result<Format, (&Example, &'static str)> {
        let side = |fits: [bool; 2], others: [bool; 2], cause| match (fits, others) {
            ([true, true], _) if self.ambiguous.is_none() => Ok(0),
            ([true, false], _) | ([true, true], [true, false]) => Ok(0),
            ([false, true], _) | ([true, true], [false, true]) => Ok(1),
            _ => Err((&self.ambiguous, cause)),
        };
        let (numbers, dates) = (self.fitting(self.numbers), self.fitting(self.dates));
        let nearly =
            self.numbers.iter().chain(&self.dates).any(|count| count * 3 >= self.cells * 2);
        if numbers.contains(&true) {
            let cause =
                "may have a decimal mark or a thousands separator; save it without separators";
            let side = side(numbers, marks, cause)?;
            Ok(Format::Number { mark: MARKS[side], is_whole: !self.has_fraction[side] })
        } else if dates.contains(&true) {
            let cause = "may start with the day or the month; save it as YYYY-MM-DD";
            Ok(Format::Date { order: ORDERS[side(dates, orders, cause)?], has_time: self.has_time })
        } else if self.cells > 0 && self.booleans == self.cells {
            Ok(Format::Boolean)
        } else if nearly {
            Err((&self.unread, "is not a number or a date like the rest; correct or empty it"))
        } else if self.unread.as_ref().is_some_and(|(cell, _)| date::has_short_year(cell)) {
            Err((&self.unread, "does not say which part is the year; save it as YYYY-MM-DD"))
        } else {
            Ok(Format::Text)
        }
    }
}

/// The format of each column. One file writes all of its numbers, and all of its dates, one way.
pub(super) fn decide(columns: &[Evidence], delimiter: u8) -> (Vec<Format>, Vec<Doubt>) {
    let insisted = |counts: fn(&Evidence) -> [usize; 2]| {
        [[true, false], [false, true]]
            .map(|only| columns.iter().any(|it| it.fitting(counts(it)) == only))
    };
    let (marks, orders) = (insisted(|it| it.numbers), insisted(|it| it.dates));
    let (mut formats, mut doubts) = (Vec::new(), Vec::new());
    for (column, evidence) in columns.iter().enumerate() {
        // Programs that separate with commas or tabs write `1.234` as a fraction.
        let is_plain = matches!(delimiter, b',' | b'\t')
            && evidence.ambiguous.as_ref().is_some_and(|(cell, _)| cell.parse::<f64>().is_ok());
        let marks = [marks[0] || is_plain && !marks[1], marks[1]];
        formats.push(evidence.format(marks, orders).unwrap_or_else(|(example, cause)| {
            doubts.extend(example.clone().map(|(value, offset)| Doubt {
                column,
                value,
                offset,
                cause,
            }));
            Format::Text
        }));
    }
    (formats, doubts)
}

impl Format {
    pub fn declared_type(self) -> &'static str {
        match self {
            Self::Text => "TEXT",
            Self::Boolean => "BOOLEAN",
            Self::Number { is_whole: true, .. } => "INTEGER",
            Self::Number { .. } => "REAL",
            Self::Date { has_time: true, .. } => "DATETIME",
            Self::Date { .. } => "DATE",
        }
    }

    pub fn read(self, cell: &str) -> Value {
        let value = match self {
            Self::Text => (!is_null(cell)).then(|| Value::Text(cell.into())),
            Self::Boolean => boolean(cell).map(Value::from),
            Self::Number { mark, .. } => number::read(cell, mark),
            Self::Date { order, .. } => date::read(cell, order).map(Value::Text),
        };
        value.unwrap_or(Value::Null)
    }
}

pub(super) fn is_number_or_date(cell: &str) -> bool {
    MARKS.iter().any(|&mark| number::read(cell, mark).is_some())
        || ORDERS.iter().any(|&order| date::read(cell, order).is_some())
}

fn is_null(cell: &str) -> bool {
    matches!(cell, "" | "NULL" | "null" | "\\N")
}

fn is_missing(cell: &str) -> bool {
    let is_spreadsheet_error = cell.starts_with('#') && cell.ends_with(['!', '?']);
    is_spreadsheet_error || MISSING.iter().any(|mark| cell.eq_ignore_ascii_case(mark))
}

fn boolean(cell: &str) -> Option<bool> {
    ["false", "true"].iter().position(|word| cell.eq_ignore_ascii_case(word)).map(|at| at == 1)
}
