//! Reads request words as numbers. Whatever it returns is safe to write into SQL unquoted.

use std::ops::Range;

use namebound_entity::Request;

use super::{Kw, Literal};
use crate::calendar;

/// Units, with the factors between them and those that a column may count in.
const MEASURES: [(&str, &[Kw]); 7] = [
    ("$ € £ dollar euro pound buck usd eur cent", &[Kw::Hundred]),
    (
        "kg kilo kilogram g gram km kilometer kilometre l liter litre ml ton tonne gb mb ms",
        &[Kw::Thousand],
    ),
    ("m meter metre cm", &[Kw::Hundred, Kw::Thousand]),
    ("h hr hour min minute sec second", &[Kw::Sixty, Kw::TwentyFour, Kw::Thousand]),
    ("day week", &[Kw::Seven, Kw::TwentyFour]),
    ("month", &[Kw::Twelve, Kw::Thirty]),
    ("year yr", &[Kw::Twelve, Kw::DaysInYear]),
];

/// The factors that convert the unit beside the number at `at`, as in `2kg` or `$5`.
pub fn factors(request: &Request, at: usize) -> impl Iterator<Item = Kw> {
    let word = |at: usize| request.slice(at..at + 1).map(str::to_lowercase);
    let sign = at.checked_sub(1).and_then(word).filter(|it| !it.contains(char::is_alphanumeric));
    let beside = [sign, word(at + 1)];
    let is_beside = move |unit: &str| {
        beside.iter().flatten().any(|word| word == unit || word.strip_suffix('s') == Some(unit))
    };
    let measures = MEASURES.iter().filter(move |(units, _)| units.split(' ').any(&is_beside));
    measures.flat_map(|(_, factors)| factors.iter().copied())
}

/// The number that the word at `at` spells. Names of months and days count when the number is
/// compared with that `part` of a date, and so does `p90` for a percentile.
pub fn read(request: &Request, at: usize, part: Option<Kw>) -> Option<String> {
    let word = request.slice(at..at.checked_add(1)?)?;
    if word.starts_with(|c: char| c.is_ascii_digit()) {
        return digits(request, at, word);
    }
    let is_word = |name: &&str| name.eq_ignore_ascii_case(word);
    let named = match part {
        Some(Kw::Month) => calendar::month(word),
        Some(Kw::Weekday) => calendar::weekday(word),
        Some(Kw::Quarter) => {
            ["q1", "q2", "q3", "q4"].iter().position(is_word).map(|index| index + 1)
        }
        Some(Kw::Percentile) => word.strip_prefix(['p', 'P']).and_then(|it| it.parse().ok()),
        _ => None,
    };
    named
        .map(|value| value.to_string())
        .or_else(|| Some(namebound_english::number(word)?.to_string()))
}

/// The number that a run of words spells, if it is one word or a sign and one word.
pub fn read_run(request: &Request, words: &Range<usize>, part: Option<Kw>) -> Option<String> {
    let value = read(request, words.end.checked_sub(1)?, part)?;
    (words.len() == 1 || words.len() == 2 && value.starts_with('-')).then_some(value)
}

/// `value` times the word at `at`, if that is a word such as `million`.
pub fn scale(value: &str, request: &Request, at: usize) -> Option<String> {
    let power = namebound_english::power_of_ten(request.slice(at..at + 1)?)?;
    // Parsing rounds once, where multiplying would make 1.1 million 1100000.0000000002.
    let scaled: f64 = format!("{value}e{power}").parse().ok()?;
    scaled.is_finite().then(|| scaled.to_string())
}

/// The two ends of a word such as `1985-1990`.
pub fn span(request: &Request, at: usize) -> Option<[Literal; 2]> {
    let (low, high) = request.slice(at..at + 1)?.split_once('-')?;
    let ascends = low.parse::<f64>().ok()? < high.parse().ok()?;
    let end = |value: &str| Literal::Number(at..at + 1, value.to_owned());
    (ascends && is_plain(low) && is_plain(high)).then(|| [end(low), end(high)])
}

/// Whether a number can count rows or days.
pub fn is_whole(value: &str) -> bool {
    value.parse::<u32>().is_ok()
}

/// Whether `text` is digits with at most a sign and one decimal point.
pub fn is_plain(text: &str) -> bool {
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    unsigned.splitn(2, '.').all(|part| !part.is_empty() && part.bytes().all(|b| b.is_ascii_digit()))
}

fn digits(request: &Request, at: usize, word: &str) -> Option<String> {
    let mut value = Some(word.replace(',', "")).filter(|value| is_plain(value))?;
    let mut start = at;
    if !value.contains('.') && has_prefix(request, start, '.') {
        value.insert_str(0, "0.");
        start -= 1;
    }
    if has_prefix(request, start, '-') || has_prefix(request, start, '−') {
        value.insert(0, '-');
    }
    Some(value)
}

/// Whether `mark` touches the word at `at` and no word before, as in `-5` but not `top-5`.
fn has_prefix(request: &Request, at: usize, mark: char) -> bool {
    let before = |back| {
        let word = request.slice(at..at + 1)?;
        request.slice(at.checked_sub(back)?..at + 1)?.strip_suffix(word)?.strip_suffix(mark)
    };
    let joins_a_word = |text: &str| text.ends_with(|c: char| c.is_alphanumeric() || c == mark);
    before(1).is_some() && !before(2).is_some_and(joins_a_word)
}
