//! What a column's values and name say of it, beyond its declared type.

use namebound_entity::name_words;

use super::{Column, types};
use crate::language::truth;
use crate::schema::{BOOLEAN, ISO_DATE, ISO_TIMESTAMP, NUMBER, OTHER_FORM, TEXT, TIME};

/// The first words of names that ask a question.
const ASKING: [&str; 6] = ["is", "has", "can", "was", "should", "flag"];
/// The last words of names of keys and counts, which may happen to hold only 0 and 1.
const COUNTING: [&str; 9] = ["id", "no", "num", "number", "count", "cnt", "qty", "quantity", "key"];

/// The type tag of a column: yes/no or time if it is used so, and otherwise the declared one.
pub(super) fn tag(column: &Column) -> Option<&'static str> {
    let declared = types::tag_of(column);
    match declared {
        Some(NUMBER | TEXT) | None if is_yes_no(column) => Some(BOOLEAN),
        Some(TEXT) | None if iso_form(column).is_some() => Some(TIME),
        _ => declared,
    }
}

/// The values that an entity lists. The two of a yes/no column are known without reading all rows.
pub(super) fn values(column: &Column) -> Vec<String> {
    match column.labels.is_empty() {
        true if is_yes_no(column) => column.sample.few_seen(),
        true => column.sample.few_values(),
        false => column.labels.clone(),
    }
}

/// How the values of a column that may hold dates are written, if it has any.
pub(super) fn time_form(column: &Column) -> Option<&'static str> {
    let words = name_words(&column.name);
    let is_named_so =
        words.iter().any(|word| ["date", "datetime", "timestamp", "at"].contains(&&**word));
    let mut values = column.sample.examples().peekable();
    let has_none = values.peek().is_some() && values.all(|value| !starts_with_a_date(&value));
    match tag(column) {
        Some(TIME) if has_none => Some(OTHER_FORM),
        Some(TIME) => iso_form(column),
        Some(TEXT) | None if has_none && is_named_so => Some(OTHER_FORM),
        _ => None,
    }
}

/// Whether a column has values such as `2024-01-31T09:30`.
pub(super) fn has_time_mark(column: &Column) -> bool {
    column.sample.examples().any(|value| starts_with_a_date(&value) && value.contains('T'))
}

fn is_yes_no(column: &Column) -> bool {
    let (words, declared) = (name_words(&column.name), types::tag_of(column));
    let ends_with = |names: &[&str]| words.last().is_some_and(|word| names.contains(&&**word));
    let is_named_so =
        words.len() > 1 && ASKING.contains(&&*words[0]) || ends_with(&["flag", "flg", "yn"]);
    if column.key_position.is_some() || ends_with(&COUNTING) && !is_named_so {
        return false;
    }
    let values =
        if column.labels.is_empty() { column.sample.few_seen() } else { column.labels.clone() };
    match &values[..] {
        [one, other] => truth::opposite(one).is_some_and(|opposite| opposite == *other),
        [only] => is_named_so && truth::meaning(only).is_some(),
        // With no value to go by, only a number is sure to be stored as 0 and 1.
        [] => is_named_so && declared == Some(NUMBER) && column.sample.examples().next().is_none(),
        _ => false,
    }
}

/// The form of a column whose every value is an ISO date.
fn iso_form(column: &Column) -> Option<&'static str> {
    let mut form = None;
    for value in column.sample.examples() {
        if !starts_with_a_date(&value) {
            return None;
        }
        let has_time = value.len() > "YYYY-MM-DD".len() || form == Some(ISO_TIMESTAMP);
        form = Some(if has_time { ISO_TIMESTAMP } else { ISO_DATE });
    }
    form
}

/// Whether a text is `YYYY-MM-DD`, alone or before a time of day.
fn starts_with_a_date(text: &str) -> bool {
    let fits = |(byte, wanted): (u8, u8)| match wanted {
        b'0' => byte.is_ascii_digit(),
        b' ' => byte == b' ' || byte == b'T',
        _ => byte == wanted,
    };
    let form = "0000-00-00 00:00";
    (text.len() == "0000-00-00".len() || text.len() >= form.len())
        && text.bytes().zip(form.bytes()).all(fits)
}
