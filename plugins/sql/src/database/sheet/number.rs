//! Reads numbers as spreadsheets display them.

use rusqlite::types::Value;

/// What may stand around a number without changing it.
const UNITS: [char; 9] = ['$', '€', '£', '¥', '₹', '%', ' ', '\u{a0}', '\u{202f}'];
const SEPARATORS: [char; 7] = [',', '.', ' ', '\u{a0}', '\u{202f}', '\'', '’'];
/// From this many digits, a plus sign starts a telephone number.
const SHORTEST_TELEPHONE: usize = 8;

/// The decimal mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mark {
    Point,
    Comma,
}

/// An integer, or a real if it has a fraction or an exponent.
pub(super) fn read(cell: &str, mark: Mark) -> Option<Value> {
    let (sign, text) = without_sign(cell.trim_matches(UNITS));
    let text = text.trim_matches(UNITS);
    if is_code(cell) || !text.ends_with(|last: char| last.is_ascii_digit()) {
        return None;
    }
    let (text, exponent) = text.split_at(text.find(['e', 'E']).unwrap_or(text.len()));
    let (whole, fraction) = match text.split_once(if mark == Mark::Point { '.' } else { ',' }) {
        Some((whole, fraction)) => (whole, Some(fraction)),
        None => (text, None),
    };
    let digits = whole_digits(whole)?;
    // Data frames write whole numbers as `12.0` once one is missing.
    if matches!(fraction, None | Some("0")) && exponent.is_empty() {
        return format!("{sign}{digits}").parse().ok().map(Value::Integer);
    }
    // Without a fraction or a sign, `12E4` is more likely a code.
    fraction.or(exponent.contains(['+', '-']).then_some(""))?;
    let number = format!("{sign}{digits}.{}{exponent}", fraction.unwrap_or_default());
    number.parse().ok().filter(|it: &f64| it.is_finite()).map(Value::Real)
}

/// Whether digits would lose something as a number: a leading zero, a plus, or their last places.
pub(super) fn is_code(cell: &str) -> bool {
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    match cell.as_bytes() {
        [b'0', b'0'..=b'9', ..] => is_digits(cell),
        [b'+', digits @ ..] => digits.len() >= SHORTEST_TELEPHONE && !cell.contains(['.', ',']),
        _ => is_digits(cell) && cell.parse::<i64>().is_err(),
    }
}

/// Accountants write a negative number in parentheses, or with the minus after it.
fn without_sign(text: &str) -> (&str, &str) {
    let negative = (text.strip_prefix(['-', '−']))
        .or_else(|| text.strip_prefix('(')?.strip_suffix(')'))
        .or_else(|| text.strip_suffix('-'));
    negative.map_or(("", text.strip_prefix('+').unwrap_or(text)), |rest| ("-", rest))
}

/// The digits, if any separators part them in thousands, or in India's lakhs.
fn whole_digits(text: &str) -> Option<String> {
    let separator = text.chars().find(|c| SEPARATORS.contains(c)).unwrap_or(',');
    let groups: Vec<&str> = text.split(separator).collect();
    let is_grouped = match groups.as_slice() {
        [first, middle @ .., last] => {
            let fits = |group: &&str| group.len() == 3 || group.len() == 2 && separator == ',';
            (1..=3).contains(&first.len()) && middle.iter().all(fits) && last.len() == 3
        }
        _ => true,
    };
    let digits = groups.concat();
    let has_leading_zero = digits.len() > 1 && digits.starts_with('0');
    (is_grouped && !has_leading_zero && digits.bytes().all(|it| it.is_ascii_digit()))
        .then_some(digits)
}
