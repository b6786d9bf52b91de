//! Looks into queries word by word, which is enough for SQL that never quotes a name.

use super::domain::{Content, Domain};
use super::variant::Variant;

/// The calls that stand for keywords of the token form, and that SQLite does not have.
const INTENTS: &str = "per rank rank_lowest tile running_total moving_average previous change \
    percent_change percent_of_total share_of_total median percentile year_quarter this_quarter \
    last_quarter next_quarter quarters_ago quarters_ahead this_week last_week next_week next_month \
    next_year year_to_date quarter_to_date month_to_date week_to_date hours_between \
    minutes_between seconds_between months_between years_between bucket bands year quarter age \
    years_since missing";

/// A word, a quoted text or a mark, with the space before it.
#[derive(Clone, Copy, Default)]
struct Piece<'a> {
    space: &'a str,
    text: &'a str,
}

fn pieces(mut query: &str) -> Vec<Piece<'_>> {
    let in_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_' || !byte.is_ascii();
    let mut pieces = Vec::new();
    loop {
        let (space, rest) = query.split_at(query.len() - query.trim_ascii_start().len());
        let bytes = rest.as_bytes();
        let length = match bytes.first() {
            None => return pieces,
            Some(b'\'') => quoted_length(bytes),
            Some(b'!' | b'<' | b'>') if matches!(bytes.get(1), Some(b'=' | b'>')) => 2,
            _ => bytes.iter().position(|byte| !in_word(byte)).unwrap_or(bytes.len()).max(1),
        };
        pieces.push(Piece { space, text: &rest[..length] });
        query = &rest[length..];
    }
}

fn quoted_length(bytes: &[u8]) -> usize {
    let mut is_open = false;
    for (at, &byte) in bytes.iter().enumerate() {
        if byte == b'\'' {
            is_open = !is_open;
        } else if !is_open {
            return at;
        }
    }
    bytes.len()
}

/// The text of the piece that is `step` places from `at`, or nothing.
fn near<'a>(pieces: &[Piece<'a>], at: usize, step: isize) -> &'a str {
    at.checked_add_signed(step).and_then(|at| pieces.get(at)).map_or("", |piece| piece.text)
}

fn unquoted(text: &str) -> Option<String> {
    Some(text.strip_prefix('\'')?.strip_suffix('\'')?.replace("''", "'"))
}

pub fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''"))
}

pub fn texts(query: &str) -> Vec<String> {
    pieces(query).iter().filter_map(|piece| unquoted(piece.text)).collect()
}

/// The pieces of a query that are not the names of functions.
pub fn names(query: &str) -> impl Iterator<Item = &str> {
    let pieces = pieces(query);
    (0..pieces.len()).filter_map(move |at| (near(&pieces, at, 1) != "(").then_some(pieces[at].text))
}

/// What stands in a query for the thing that these words name and the database lacks.
pub fn missing(words: &str) -> String {
    format!("missing({})", quoted(words))
}

pub fn missing_words(query: &str) -> Option<String> {
    texts(query.split_once("missing(")?.1).into_iter().next()
}

pub fn is_refusal(query: &str) -> bool {
    query.contains("missing(")
}

/// A query with [`missing`] wherever it had a column.
pub fn without_column(query: &str, column: &str, words: &str) -> String {
    let pieces = pieces(query);
    let mut result = String::new();
    for (at, &Piece { space, text }) in pieces.iter().enumerate() {
        let near = |step| near(&pieces, at, step);
        let is_column = |step| near(step).eq_ignore_ascii_case(column) && near(step + 1) != "(";
        result += space;
        if is_column(0) {
            result += &missing(words);
        } else if !(text == "." && is_column(1) || near(1) == "." && is_column(2)) {
            result += text;
        }
    }
    result
}

/// If a query has [`INTENTS`], one that SQLite compiles only if all its names exist.
pub fn stand_in(query: &str) -> Option<String> {
    let pieces = pieces(query);
    let mut result = String::new();
    let mut has_intent = false;
    for (at, &Piece { space, text }) in pieces.iter().enumerate() {
        let near = |step| near(&pieces, at, step);
        let is_intent = near(1) == "(" && INTENTS.split(' ').any(|intent| intent == text);
        has_intent |= is_intent;
        result += space;
        result += match text {
            "LIMIT" if near(1) == "per" => ",",
            // `char` takes any arguments, and is no aggregate.
            _ if is_intent || near(1) == "(" && near(2) == "per" => "char",
            _ => text,
        };
    }
    has_intent.then_some(result)
}

pub fn mentions_a_date(domain: &Domain, query: &str) -> bool {
    let pieces = pieces(query);
    let mut dates = domain.columns().filter(|column| column.is_date());
    dates.any(|column| pieces.iter().any(|piece| piece.text == column.name))
}

/// Each table, text column and text that a query compares for equality.
pub fn compared_texts(domain: &Domain, query: &str) -> Vec<(usize, usize, String)> {
    let pieces = pieces(query);
    let mut found = Vec::new();
    for at in 0..pieces.len() {
        let listed = |from: usize| pieces[from.min(pieces.len())..].iter().step_by(2);
        let compared = match (near(&pieces, at, 1), near(&pieces, at, 2)) {
            ("=" | "!=" | "<>", _) => listed(at + 2).take(1),
            ("IN", "(") => listed(at + 3).take(usize::MAX),
            ("NOT", "IN") => listed(at + 4).take(usize::MAX),
            _ => continue,
        };
        let texts = compared.map_while(|piece| unquoted(piece.text));
        let owner = (near(&pieces, at, -1) == ".").then(|| near(&pieces, at, -2));
        let Some((table, column)) = text_column(domain, &pieces, owner, at) else { continue };
        found.extend(texts.map(|text| (table, column, text)));
    }
    found
}

/// The text column that the piece `at` names: in its owner, or else in the nearest table.
fn text_column(
    domain: &Domain,
    pieces: &[Piece],
    owner: Option<&str>,
    at: usize,
) -> Option<(usize, usize)> {
    (0..at).rev().chain(at..pieces.len()).find_map(|place| {
        let is_named = |owner| {
            let alias = 1 + isize::from(near(pieces, place, 1) == "AS");
            [0, alias].iter().any(|&step| near(pieces, place, step) == owner)
        };
        if !matches!(near(pieces, place, -1), "FROM" | "JOIN") || !owner.is_none_or(is_named) {
            return None;
        }
        let table = domain.table(pieces[place].text)?;
        let column = domain.tables[table].column(pieces[at].text)?;
        domain.tables[table].columns[column].is_text().then_some((table, column))
    })
}

/// A domain's query in a variant's names. There is none if it reckons with a yes/no column that
/// the variant stores as text, follows a foreign key that nothing shows there, uses what the
/// variant lacks, or compares a column of codes with a text that has none.
pub fn rewritten(variant: &Variant, query: &str) -> Option<String> {
    let pieces = pieces(query);
    let mut result = String::new();
    let mut clause = "";
    let mut codes = None;
    for (at, &Piece { space, text }) in pieces.iter().enumerate() {
        let near = |step| near(&pieces, at, step);
        if matches!(text, "SELECT" | "FROM" | "WHERE" | "GROUP" | "HAVING" | "ORDER") {
            clause = text;
        }
        if variant.is_lost_key(text) && near(1) != "IS" || variant.lacks(text) && near(1) != "(" {
            return None;
        }
        if text.starts_with(char::is_alphabetic) && !matches!(text, "NOT" | "IN" | "LIKE") {
            codes = variant.codes.get(text);
        }
        let is_test = |step| matches!(near(step), "=" | "!=" | "<>");
        if variant.is_text_flag(text) && !is_test(1) && !is_test(-1) && near(1) != "IS" {
            let before = if near(-1) == "." { near(-3) } else { near(-1) };
            let is_item = matches!(before, "SELECT" | "DISTINCT" | "BY" | ",")
                && matches!(near(1), "" | "," | "FROM" | "HAVING" | "ORDER" | "DESC" | "LIMIT");
            if !is_item || clause == "WHERE" {
                return None;
            }
        }
        let table = variant.tables.get(text);
        let column = variant.columns.get(text);
        let is_table = matches!(near(-1), "FROM" | "JOIN") || near(1) == ".";
        result += space;
        result += match text {
            "1" | "TRUE" if is_test(-1) && variant.is_text_flag(near(-2)) => variant.truth(true),
            "0" | "FALSE" if is_test(-1) && variant.is_text_flag(near(-2)) => variant.truth(false),
            _ if near(1) == "(" => text,
            _ if let Some((codes, value)) = codes.zip(unquoted(text)) => codes.get(&value)?,
            _ => if is_table { table.or(column) } else { column.or(table) }.map_or(text, |it| it),
        };
    }
    Some(result)
}

/// Whether every column of this name holds yes or no, so that its name alone says how to compare.
pub fn is_flag_name(domain: &Domain, name: &str) -> bool {
    domain.columns().filter(|it| it.name == name).all(|it| it.content == Content::Flag)
}
