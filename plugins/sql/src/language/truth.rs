//! The many ways in which a column stores yes and no.

use namebound_entity::Entity;

use crate::schema;

/// What a stored value means, if it can mean yes or no.
pub fn meaning(value: &str) -> Option<bool> {
    match value.to_ascii_lowercase().as_str() {
        "1" | "t" | "y" | "true" | "yes" => Some(true),
        "0" | "f" | "n" | "false" | "no" => Some(false),
        _ => None,
    }
}

/// The column's own spelling of `truth`, among its known values.
pub fn stored(column: &Entity, truth: bool) -> Option<&str> {
    column.values.iter().map(String::as_str).find(|value| meaning(value) == Some(truth))
}

/// Whether the column is declared as yes/no, or holds exactly one spelling of each.
pub fn is_yes_no(column: &Entity) -> bool {
    column.has_tag(schema::BOOLEAN)
        || column.values.len() == 2 && [true, false].iter().all(|&t| stored(column, t).is_some())
}
