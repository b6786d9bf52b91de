//! Keys as they are declared. Their names may differ in case from the real ones, or name nothing.

use crate::source::ForeignKey;

/// A key from `ALTER TABLE`, which SQLite cannot add to a table that exists.
#[derive(Debug)]
pub(crate) struct AddedKey {
    pub table: String,
    pub key: Key,
}

#[derive(Debug)]
pub(crate) enum Key {
    Primary(Vec<String>),
    Foreign(ForeignKey),
}
