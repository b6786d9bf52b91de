//! A query's result, whole or row by row.

use std::ops::ControlFlow;

use namebound_entity::Result;

/// The most that the rows of a whole result may hold.
const RESULT_BYTES: usize = 256 << 20;

/// A query's result.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Rows {
    /// The columns' names.
    pub columns: Vec<String>,
    /// The rows, each with a value for every column.
    pub rows: Vec<Vec<Value>>,
    /// Whether there were more rows than [`RunLimits::rows`](crate::RunLimits::rows).
    pub truncated: bool,
}

/// One cell of a result.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// No value.
    Null,
    /// A whole number.
    Integer(i64),
    /// A floating-point number. It may be infinite, but is never NaN.
    Real(f64),
    /// An exact number as its server prints it, such as `-1234.50`. It is also a number in JSON.
    Decimal(String),
    /// Text as it is stored, control characters included. Text that is not UTF-8 is
    /// [decoded](namebound_entity::decode_text), or else is a [`Blob`](Self::Blob).
    Text(String),
    /// Bytes.
    Blob(Vec<u8>),
}

impl Value {
    /// The bytes that it takes in memory.
    pub(crate) fn size(&self) -> usize {
        let held = match self {
            Self::Null | Self::Integer(_) | Self::Real(_) => 0,
            Self::Decimal(text) | Self::Text(text) => text.len(),
            Self::Blob(bytes) => bytes.len(),
        };
        size_of::<Self>() + held
    }
}

/// Takes a result from [`Database::stream`](crate::Database::stream) as it is computed.
/// [`ControlFlow::Break`] ends the query, which is no error.
pub trait RowSink {
    /// Takes the columns' names, once and before any row.
    fn columns(&mut self, names: Vec<String>) -> ControlFlow<()>;

    /// Takes a row, with a value for every column.
    fn row(&mut self, row: Vec<Value>) -> ControlFlow<()>;
}

/// Gathers a whole result, up to a number of rows.
pub(crate) struct Collector {
    result: Rows,
    most_rows: usize,
    bytes: usize,
}

impl Collector {
    pub fn new(most_rows: usize) -> Self {
        Self { result: Rows::default(), most_rows, bytes: 0 }
    }

    pub fn finish(self) -> Result<Rows> {
        if self.bytes > RESULT_BYTES {
            return Err(super::too_large("the result passed its size limit", RESULT_BYTES as u64));
        }
        Ok(self.result)
    }
}

impl RowSink for Collector {
    fn columns(&mut self, names: Vec<String>) -> ControlFlow<()> {
        self.result.columns = names;
        ControlFlow::Continue(())
    }

    fn row(&mut self, row: Vec<Value>) -> ControlFlow<()> {
        if self.result.rows.len() == self.most_rows {
            self.result.truncated = true;
            return ControlFlow::Break(());
        }
        self.bytes += row.iter().map(Value::size).sum::<usize>();
        self.result.rows.push(row);
        if self.bytes > RESULT_BYTES { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}
