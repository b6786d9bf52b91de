//! Tests of text that accept several spellings, or ignore case in every alphabet.
//!
//! SQLite, and PostgreSQL in the C locale, fold only ASCII letters. So a pattern lists the cases of
//! any other letter, and needs no function that a stock database lacks.

use super::Dialect;
use crate::lexer::Piece;
use crate::spelling;
use crate::unique::PushUnique;

/// `subject` is one of `literals`, or if `negated` none of them.
pub fn one_of(subject: &str, negated: bool, literals: &[String]) -> String {
    match (literals, negated) {
        ([only], false) => format!("{subject} = {only}"),
        ([only], true) => format!("{subject} != {only}"),
        (_, false) => format!("{subject} IN ({})", literals.join(", ")),
        (_, true) => format!("{subject} NOT IN ({})", literals.join(", ")),
    }
}

/// The same for `texts`, in any case, with or without their accents and with any outer spaces.
pub fn equals(dialect: Dialect, subject: &str, negated: bool, texts: &[String]) -> String {
    let lowered = format!("LOWER(TRIM({subject}))");
    let mut literals = Vec::new();
    let mut patterns = Vec::new();
    for text in texts.iter().map(|text| text.trim()) {
        let lower = text.to_lowercase();
        for form in [text, &spelling::unaccented(&lower)] {
            match spell(dialect, &Vec::from_iter(form.chars().map(Piece::Letter))) {
                Some(spelled) => spelled.into_iter().for_each(|it| patterns.push_unique(it)),
                None => literals.push_unique(dialect.text(&form.to_lowercase())),
            }
        }
    }
    let listed = (!literals.is_empty()).then(|| one_of(&lowered, negated, &literals));
    let matched = patterns.iter().map(|pattern| test(dialect, &lowered, negated, pattern));
    joined(negated, matched.chain(listed).collect())
}

/// `lowered` matches `pattern` in any case. It is `None` where the dialect's LIKE will do.
pub fn matches(
    dialect: Dialect,
    lowered: &str,
    negated: bool,
    pattern: &[Piece],
) -> Option<String> {
    let patterns = spell(dialect, pattern)?;
    Some(joined(negated, patterns.iter().map(|it| test(dialect, lowered, negated, it)).collect()))
}

/// Whether a text has a letter with two cases.
pub fn has_case(text: &str) -> bool {
    text.contains(|letter: char| letter.is_lowercase() || letter.is_uppercase())
}

fn test(dialect: Dialect, lowered: &str, negated: bool, pattern: &str) -> String {
    let operator = match (dialect, negated) {
        (Dialect::Postgres, false) => "~",
        (Dialect::Postgres, true) => "!~",
        (_, false) => "GLOB",
        (_, true) => "NOT GLOB",
    };
    format!("{lowered} {operator} {}", dialect.text(pattern))
}

fn joined(negated: bool, mut tests: Vec<String>) -> String {
    match tests.len() {
        1 => tests.remove(0),
        _ => format!("({})", tests.join(if negated { " AND " } else { " OR " })),
    }
}

/// The dialect's patterns for lowered text, if the dialect cannot fold one of the letters.
fn spell(dialect: Dialect, pattern: &[Piece]) -> Option<Vec<String>> {
    let is_beyond_ascii = |piece: &Piece| match *piece {
        Piece::Letter(letter) => !letter.is_ascii() && has_case(&letter.to_string()),
        _ => false,
    };
    let write = match dialect {
        Dialect::Sqlite => glob,
        Dialect::Postgres => regex,
        Dialect::Mysql => return None,
    };
    // In capitals, `ß` is two letters.
    let expanded = pattern.iter().flat_map(|&piece| match piece {
        Piece::Letter(letter) if letter.to_uppercase().len() > 1 => {
            letter.to_uppercase().map(Piece::Letter).collect()
        }
        other => vec![other],
    });
    pattern.iter().any(is_beyond_ascii).then(|| {
        let mut patterns = vec![write(pattern)];
        patterns.push_unique(write(&Vec::from_iter(expanded)));
        patterns
    })
}

fn glob(pattern: &[Piece]) -> String {
    let write = |piece: &Piece| match *piece {
        Piece::AnyText => "*".to_owned(),
        Piece::AnyLetter => "?".to_owned(),
        Piece::Letter(letter) => match &cases(letter)[..] {
            [only] if !"*?[".contains(*only) => only.to_string(),
            cases => format!("[{}]", String::from_iter(cases)),
        },
    };
    pattern.iter().map(write).collect()
}

fn regex(pattern: &[Piece]) -> String {
    let write = |piece: &Piece| match *piece {
        Piece::AnyText => ".*".to_owned(),
        Piece::AnyLetter => ".".to_owned(),
        Piece::Letter(letter) => match &cases(letter)[..] {
            [only] if r"\^$.|?*+()[]{}".contains(*only) => format!(r"\{only}"),
            [only] => only.to_string(),
            // A class would be one of bytes in a database without an encoding.
            cases => format!("({})", Vec::from_iter(cases.iter().map(char::to_string)).join("|")),
        },
    };
    let (start, pattern) =
        pattern.strip_prefix(&[Piece::AnyText]).map_or(("^", pattern), |it| ("", it));
    let (end, pattern) =
        pattern.strip_suffix(&[Piece::AnyText]).map_or(("$", pattern), |it| ("", it));
    format!("{start}{}{end}", String::from_iter(pattern.iter().map(write)))
}

/// What a letter may be, in a text whose ASCII letters are lowered.
fn cases(letter: char) -> Vec<char> {
    let lower = letter.to_lowercase().next().unwrap_or(letter);
    let upper = lower.to_uppercase().next().filter(|_| lower.to_uppercase().len() == 1);
    let third = match lower {
        'σ' => Some('ς'),
        'ς' => Some('σ'),
        'ß' => Some('ẞ'),
        _ => None,
    };
    let mut cases = Vec::new();
    for case in [lower, letter].into_iter().chain(upper).chain(third) {
        cases.push_unique(case.to_ascii_lowercase());
    }
    cases
}
