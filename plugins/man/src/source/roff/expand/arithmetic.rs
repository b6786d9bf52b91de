//! Numeric expressions, which roff reads from left to right. Nothing here can overflow or trap.

use super::{Flow, Interpreter, OverLimit, Stop};

/// Bounds the recursion, however far the limit on nesting is raised.
const MAX_PARENTHESES: usize = 256;

type Operation = fn(i32, i32) -> i32;

/// Longer signs come first.
const OPERATORS: [(&str, Operation); 16] = [
    ("<=", |a, b| (a <= b).into()),
    (">=", |a, b| (a >= b).into()),
    ("==", |a, b| (a == b).into()),
    ("<>", |a, b| (a != b).into()),
    ("<?", i32::min),
    (">?", i32::max),
    ("<", |a, b| (a < b).into()),
    (">", |a, b| (a > b).into()),
    ("=", |a, b| (a == b).into()),
    ("&", |a, b| (a > 0 && b > 0).into()),
    (":", |a, b| (a > 0 || b > 0).into()),
    ("+", i32::wrapping_add),
    ("-", i32::wrapping_sub),
    ("*", i32::wrapping_mul),
    ("/", |a, b| a.checked_div(b).unwrap_or(0)),
    ("%", |a, b| a.checked_rem(b).unwrap_or(0)),
];

impl Interpreter {
    /// Takes an expression off the start of `text`, if there is one.
    pub(super) fn number(&self, text: &mut &str) -> Flow<Option<i32>> {
        expression(text, false, self.max_parentheses.min(MAX_PARENTHESES))
    }
}

/// Only within parentheses may there be spaces. `room` is how many more may open.
fn expression(text: &mut &str, is_enclosed: bool, room: usize) -> Flow<Option<i32>> {
    let skip_spaces = |text: &mut &str| *text = if is_enclosed { text.trim_start() } else { text };
    let mut value: i32 = 0;
    let mut operation: Operation = |_, first| first;
    loop {
        skip_spaces(text);
        let Some(operand) = operand(text, room)? else { return Ok(None) };
        value = operation(value, operand);
        skip_spaces(text);
        let next = OPERATORS.iter().find_map(|(sign, it)| Some((text.strip_prefix(sign)?, *it)));
        let Some(next) = next else { return Ok(Some(value)) };
        (*text, operation) = next;
    }
}

fn operand(text: &mut &str, room: usize) -> Flow<Option<i32>> {
    let Some(inside) = text.strip_prefix('(') else { return Ok(quantity(text)) };
    *text = inside;
    let value =
        expression(text, true, room.checked_sub(1).ok_or(Stop::Refused(OverLimit::Nesting))?);
    *text = text.strip_prefix(')').unwrap_or(text);
    value
}

/// A number and perhaps its unit, in the terminal's units of 240 to the inch.
fn quantity(text: &mut &str) -> Option<i32> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let rest = unsigned.trim_start_matches(|it: char| it.is_ascii_digit() || it == '.');
    let number: f64 = text[..text.len() - rest.len()].parse().ok()?;
    let scale = match rest.chars().next() {
        Some('f') => Some(65_536.0),
        Some('i') => Some(240.0),
        Some('c') => Some(240.0 / 2.54),
        Some('v' | 'P') => Some(40.0),
        Some('m' | 'n') => Some(24.0),
        Some('p') => Some(240.0 / 72.0),
        Some('u') => Some(1.0),
        Some('M') => Some(0.24),
        _ => None,
    };
    *text = &rest[usize::from(scale.is_some())..];
    Some((number * scale.unwrap_or(1.0)) as i32)
}
