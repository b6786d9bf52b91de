//! Functions of text. Each gives `None` for arguments that it does not know.

use rusqlite::types::Value;

use super::integer;
use crate::lexer::{self, Flavor, Piece};
use crate::sqlite::script::value::collation::Alphabet;
use crate::sqlite::script::value::text_of;

/// The widest text that `LPAD` makes.
const WIDEST: usize = 10_000;

pub(super) fn call(name: &str, arguments: &[Value], flavor: Flavor) -> Option<Value> {
    let size = |value| usize::try_from(integer(value)?).ok();
    let texts = |values: &[Value]| -> Vec<String> {
        values.iter().filter(|value| **value != Value::Null).map(text_of).collect()
    };
    let count = |count: usize| Value::Integer(count as i64);
    Some(match (name, arguments) {
        ("uuid", [Value::Blob(random)]) => uuid(random)?.into(),
        ("length" | "octet_length", [Value::Blob(bytes)]) => count(bytes.len()),
        _ if arguments.iter().any(|value| matches!(value, Value::Blob(_))) => return None,
        ("plus", [Value::Text(one), Value::Text(other)]) if flavor == Flavor::SqlServer => {
            format!("{one}{other}").into()
        }
        ("upper", [Value::Text(text)]) => {
            text.split('ß').map(str::to_uppercase).collect::<Vec<_>>().join("ß").into()
        }
        ("lower" | "upper", [value]) => text_of(value).to_lowercase().into(),
        ("initcap", [Value::Text(text)]) => capitalised(text).into(),
        ("letters", [value, alphabet]) => {
            Alphabet::ALL.get(size(alphabet)?)?.letters(&text_of(value)).into()
        }
        ("length", [value]) if flavor == Flavor::MySql => count(text_of(value).len()),
        ("octet_length", [value]) => count(text_of(value).len()),
        ("length" | "char_length", [value]) => count(text_of(value).chars().count()),
        ("len", [value]) => count(text_of(value).trim_end_matches(' ').chars().count()),
        ("array", _) => {
            format!("{{{}}}", Vec::from_iter(arguments.iter().map(element)).join(",")).into()
        }
        ("concat", _) => texts(arguments).concat().into(),
        ("concat_ws", [Value::Text(separator), rest @ ..]) => texts(rest).join(separator).into(),
        ("left", [value, length]) => part(&text_of(value), 0, size(length)?),
        ("right", [value, length]) => {
            let text = text_of(value);
            part(&text, text.chars().count().saturating_sub(size(length)?), usize::MAX)
        }
        ("substr", [value, start]) => {
            part(&text_of(value), size(start)?.checked_sub(1)?, usize::MAX)
        }
        ("substr", [value, start, length]) => {
            part(&text_of(value), size(start)?.checked_sub(1)?, size(length)?)
        }
        ("lpad", [value, width, filler]) => {
            let width = size(width).filter(|&width| width <= WIDEST)?;
            let text: String = text_of(value).chars().take(width).collect();
            let filler = text_of(filler);
            let padding = filler.chars().cycle().take(width - text.chars().count());
            padding.chain(text.chars()).collect::<String>().into()
        }
        ("chr", [code]) => {
            let character = char::from_u32(integer(code)?.try_into().ok()?)?;
            (character.is_ascii() || flavor == Flavor::Postgres)
                .then(|| character.to_string())?
                .into()
        }
        ("unistr", [Value::Text(text)]) => unistr(text)?.into(),
        ("hextoraw" | "unhex", [Value::Text(digits)]) => hex::decode(digits).ok()?.into(),
        // SQL Server's brackets hold a set of characters.
        ("like", [_, Value::Text(set), _]) if flavor == Flavor::SqlServer && set.contains('[') => {
            return None;
        }
        ("like", [value, pattern, escape]) => {
            let escape = text_of(escape).chars().next();
            Value::Integer(is_like(&text_of(value), &text_of(pattern), escape).into())
        }
        _ => return None,
    })
}

fn part(text: &str, skipped: usize, length: usize) -> Value {
    text.chars().skip(skipped).take(length).collect::<String>().into()
}

/// A value as PostgreSQL writes it in an array.
fn element(value: &Value) -> String {
    let text = text_of(value);
    let is_special = |character: char| character.is_whitespace() || r#"{}",\"#.contains(character);
    match value {
        Value::Null => "NULL".into(),
        _ if text.is_empty() || text.eq_ignore_ascii_case("null") || text.contains(is_special) => {
            format!("\"{}\"", text.replace('\\', r"\\").replace('"', "\\\""))
        }
        _ => text,
    }
}

fn capitalised(text: &str) -> String {
    let words = text.split_inclusive(|character: char| !character.is_alphanumeric());
    let capitalise = |word: &str| {
        let (first, rest) = word.split_at(word.chars().next().map_or(0, char::len_utf8));
        first.to_uppercase() + &rest.to_lowercase()
    };
    words.map(capitalise).collect()
}

/// Oracle's text with UTF-16 units such as `\00e9`.
fn unistr(text: &str) -> Option<String> {
    let mut pieces = text.split('\\');
    let mut units: Vec<u16> = pieces.next()?.encode_utf16().collect();
    for piece in pieces {
        let (digits, rest) = piece.split_at_checked(4)?;
        units.push(u16::from_str_radix(digits, 16).ok()?);
        units.extend(rest.encode_utf16());
    }
    String::from_utf16(&units).ok()
}

fn uuid(random: &[u8]) -> Option<String> {
    let digits = hex::encode(random.get(..16)?);
    let part = |start: usize, end: usize| &digits[start..end];
    Some(format!(
        "{}-{}-4{}-8{}-{}",
        part(0, 8),
        part(8, 12),
        part(13, 16),
        part(17, 20),
        part(20, 32)
    ))
}

fn is_like(text: &str, pattern: &str, escape: Option<char>) -> bool {
    let pieces = lexer::pieces(pattern, escape);
    let runs = Vec::from_iter(pieces.split(|piece| *piece == Piece::AnyText));
    let text: Vec<char> = text.chars().collect();
    let fits =
        |(piece, &own): (&Piece, &char)| [Piece::AnyLetter, Piece::Letter(own)].contains(piece);
    let starts =
        |text: &[char], run: &[Piece]| text.len() >= run.len() && run.iter().zip(text).all(fits);
    let [first, middle @ .., last] = &runs[..] else {
        return text.len() == runs[0].len() && starts(&text, runs[0]);
    };
    if !starts(&text, first) {
        return false;
    }
    let mut rest = &text[first.len()..];
    for run in middle {
        let Some(at) = (0..=rest.len()).find(|&at| starts(&rest[at..], run)) else { return false };
        rest = &rest[at + run.len()..];
    }
    starts(&rest[rest.len().saturating_sub(last.len())..], last)
}
