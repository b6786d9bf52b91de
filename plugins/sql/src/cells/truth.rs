//! The many ways in which a column stores yes and no.

use namebound_entity::Entity;

use crate::schema;

const SPELLINGS: [(&str, &str); 5] =
    [("1", "0"), ("t", "f"), ("y", "n"), ("true", "false"), ("yes", "no")];

/// What a stored value means, if it can mean yes or no.
pub fn meaning(value: &str) -> Option<bool> {
    spelling(value).map(|(yes, _)| yes.eq_ignore_ascii_case(value))
}

/// The other answer in the same style: `Y` for `N`, `False` for `True`.
pub fn opposite(value: &str) -> Option<String> {
    let (yes, no) = spelling(value)?;
    let other = if meaning(value)? { no } else { yes };
    let capitals = value.chars().take_while(char::is_ascii_uppercase).count();
    let (upper, lower) = other.split_at(if capitals > 1 { other.len() } else { capitals });
    Some(upper.to_uppercase() + lower)
}

fn spelling(value: &str) -> Option<(&'static str, &'static str)> {
    let is = |own: &str| own.eq_ignore_ascii_case(value);
    SPELLINGS.into_iter().find(|(yes, no)| is(yes) || is(no))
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
