//! The words in which a SQL catalog is written. Any source that uses them gets the SQL language.

/// The language's name, and the plugin's.
pub const LANGUAGE: &str = "sql";

/// The kind of a table or view. It has no parent.
pub const TABLE: &str = "table";
/// The kind of a column. Its parent is its table.
pub const COLUMN: &str = "column";

/// The kind of link from a referring column to the column that it refers to.
pub const FOREIGN_KEY: &str = "foreign_key";

/// The tag of a column that is all or part of its table's primary key.
pub const PRIMARY_KEY: &str = "primary_key";
/// The tag of a column of text.
pub const TEXT: &str = "text";
/// The tag of a column of numbers.
pub const NUMBER: &str = "number";
/// The tag of a column of dates or times.
pub const TIME: &str = "time";
/// The tag of a yes/no column.
pub const BOOLEAN: &str = "boolean";

/// The entity property that holds a column's declared type.
pub const DECLARED_TYPE: &str = "type";
