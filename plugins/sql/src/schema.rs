//! The words in which a SQL catalog is written. Any source that uses them gets the SQL language.

use namebound_entity::Entity;

/// The language's name, and the plugin's.
pub const LANGUAGE: &str = "sql";

/// The kind of a table or view. It has no parent.
pub const TABLE: &str = "table";
/// The kind of a column. Its parent is its table.
pub const COLUMN: &str = "column";
/// The kind of a named aggregate. Its parent is the table that it measures, and it has [`SQL`].
pub const METRIC: &str = "metric";

/// The kind of link from a referring column to the column that it refers to.
pub const FOREIGN_KEY: &str = "foreign_key";
/// The kind of link to a column that only names and values suggest, beside declared keys or as a
/// last resort.
pub const GUESSED_KEY: &str = "guessed_key";
/// The property of a column that a key refers to, although rows may share its value. It is `true`.
pub const MAY_REPEAT: &str = "may_repeat";
/// The catalog property that says that its source has looked for undeclared keys. It is `true`.
pub const HAS_INFERRED_KEYS: &str = "has_inferred_keys";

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
/// The tag of a column that has [`CODES`].
pub const CODED: &str = "coded";

/// The entity property that holds a column's declared type.
pub const DECLARED_TYPE: &str = "type";
/// The property that holds an entity's comment, which its description ends with.
pub const COMMENT: &str = "comment";
/// The property of a column that holds the words for its values, in JSON: `{"S": ["shipped"]}`.
pub const CODES: &str = "codes";
/// The property that holds what a column or a metric counts in, such as `cents`.
pub const UNIT: &str = "unit";
/// The property that holds a metric's aggregate, in SQLite's dialect.
pub const SQL: &str = "sql";
/// The property that holds a condition in SQLite's dialect: that of the rows which a metric takes,
/// or which a query reads of a table unless it tests the same column.
pub const FILTER: &str = "filter";
/// The property of a column of dates that says how its values are written.
pub const TIME_FORM: &str = "time_form";
/// Days, which are read as `2024-01-31`.
pub const ISO_DATE: &str = "date";
/// Days that a time of day may follow.
pub const ISO_TIMESTAMP: &str = "timestamp";
/// Values that are not read as dates.
pub const OTHER_FORM: &str = "other";
/// The property in which this crate's sources tell its language how a column's cells are read. Its
/// content may change with any release.
pub(crate) const READING: &str = "reading";
/// The property of a column of timestamps that has `T` before the time of day. It is `true`.
pub const HAS_TIME_MARK: &str = "has_time_mark";
/// The property of a column that holds NULL, or may in rows that were not read. It is `true`.
pub const HAS_NULLS: &str = "has_nulls";
/// The property of a column of text whose rows were all read, and all differ by more than case,
/// accents and punctuation. It is `true`.
pub const HAS_NO_REPEATS: &str = "has_no_repeats";
/// The property of a column of which some values were not read, so that a value which was not
/// found may still be there. It is `true`.
pub const HAS_UNREAD_VALUES: &str = "has_unread_values";
/// The property of a column in which text was read, so that
/// [`lookup`](namebound_entity::EntitySource::lookup) searches it. It is `true`.
pub const HAS_TEXTS: &str = "has_texts";
/// The property of a column with text that is not UTF-8, which no letter beyond ASCII equals. It is
/// `true`.
pub const HAS_LEGACY_TEXT: &str = "has_legacy_text";
/// The property of a table that lies outside the default schema. It holds that schema's name.
pub const SCHEMA: &str = "schema";
/// The tag of a table that is a view.
pub const VIEW: &str = "view";

/// The catalog property that holds one of [`DIALECTS`], and the option that sets it.
pub const DIALECT: &str = "dialect";
/// SQLite's dialect.
pub const SQLITE: &str = "sqlite";
/// PostgreSQL's dialect.
pub const POSTGRES: &str = "postgres";
/// MySQL's dialect.
pub const MYSQL: &str = "mysql";
/// The dialects that can be written.
pub const DIALECTS: [&str; 3] = [SQLITE, POSTGRES, MYSQL];

/// The option that keeps only the tables that match its patterns.
pub const INCLUDE: &str = "include";
/// The option that leaves out the tables that match its patterns.
pub const EXCLUDE: &str = "exclude";
/// The option that names a TOML file of descriptions, synonyms, codes, units, keys, filters and metrics.
pub const KNOWLEDGE: &str = "knowledge";

/// The end of a message that offers these names, if there are any.
pub(crate) fn suggestion(near: &[String]) -> String {
    let near = Vec::from_iter(near.iter().map(|name| format!("{name:?}"))).join(" or ");
    if near.is_empty() { near } else { format!("; did you mean {near}?") }
}

/// A table's name for messages and for SQLite: `orders`, or `sales.orders` in another schema.
pub(crate) fn full_name(schema: Option<&str>, name: &str) -> String {
    schema.map_or_else(|| name.into(), |schema| format!("{schema}.{name}"))
}

/// A column's declared type in lower case, if it has one.
pub(crate) fn declared_type(column: &Entity) -> Option<String> {
    column.properties.get(DECLARED_TYPE).map(|declared| declared.to_lowercase())
}

/// Whether a column's declared type holds one of these parts, which are in lower case.
pub(crate) fn is_declared(column: &Entity, parts: &[&str]) -> bool {
    declared_type(column).is_some_and(|declared| parts.iter().any(|part| declared.contains(part)))
}
