//! Turns the text that PostgreSQL prints into values.

use postgres::types::Type;

use crate::Value;

/// A float keeps this many whole digits and still has two for cents.
const SAFE_WHOLE_DIGITS: usize = 13;

pub(super) fn read(kind: &Type, text: Option<&str>) -> Value {
    let Some(text) = text else { return Value::Null };
    let real = || text.parse::<f64>().ok().filter(|number| !number.is_nan());
    let number = match *kind {
        Type::INT2 | Type::INT4 | Type::INT8 | Type::OID => text.parse().ok().map(Value::Integer),
        Type::FLOAT4 | Type::FLOAT8 => real().map(Value::Real),
        Type::NUMERIC => (text.parse().ok().map(Value::Integer))
            .or_else(|| real().filter(|&number| is_faithful(number, text)).map(Value::Real)),
        _ => None,
    };
    number.unwrap_or_else(|| Value::Text(text.into()))
}

/// Whether a float shows a `numeric` with no loss but that of far decimal places.
fn is_faithful(number: f64, text: &str) -> bool {
    let whole = text.trim_start_matches('-').split('.').next().unwrap_or_default();
    whole.len() <= SAFE_WHOLE_DIGITS
        || text.contains('.')
            && number.to_string() == text.trim_end_matches('0').trim_end_matches('.')
}

/// The bytes that a value takes in memory.
pub(super) fn size(value: &Value) -> usize {
    size_of::<Value>() + if let Value::Text(text) = value { text.len() } else { 0 }
}
