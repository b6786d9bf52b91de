//! The tokens of SQL, as each system quotes and comments it. No text fails to be cut.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::bytes::{Captures, Regex};

use super::flavor::Flavor;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// Space or a comment.
    Blank,
    /// A keyword, a bare name or digits.
    Word,
    /// A name in quotes.
    Name,
    Text,
    /// Text in which a backslash escapes.
    EscapedText,
    /// Any other single character.
    Mark,
    /// A quote or a comment that is never closed.
    Unclosed,
}

#[derive(Clone, Debug)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    pub text: Cow<'a, str>,
    /// Whether a blank comes before it.
    pub spaced: bool,
}

impl Token<'_> {
    /// Whether it is this keyword or mark.
    pub fn is(&self, expected: &str) -> bool {
        self.text.eq_ignore_ascii_case(expected)
    }

    /// Whether it is one of the keywords or marks in a list with spaces between them.
    pub fn is_any(&self, list: &str) -> bool {
        list.split(' ').any(|expected| self.is(expected))
    }

    pub fn is_text(&self) -> bool {
        matches!(self.kind, Kind::Text | Kind::EscapedText)
    }

    pub fn is_number(&self) -> bool {
        self.text.starts_with(|first: char| first.is_ascii_digit())
    }

    pub fn is_name(&self) -> bool {
        self.kind == Kind::Name || self.kind == Kind::Word && !self.is_number()
    }

    /// What it stands for, without quotes and escapes.
    pub fn value(&self) -> String {
        if !self.is_text() && self.kind != Kind::Name {
            return self.text.to_string();
        }
        let text = self.text.trim_start_matches(['N', 'n', 'E', 'e']);
        if let Some(tag) = dollar_tag(text) {
            return text[tag.len()..text.len() - tag.len()].into();
        }
        let (inner, quote) = text[1..].split_at(text.len() - 2);
        if self.kind == Kind::EscapedText {
            let has_codes = self.text.starts_with(['E', 'e']);
            let inner = if has_codes { without_codes(inner) } else { inner.into() };
            return unescape(&inner, quote.chars().next());
        }
        inner.replace(&quote.repeat(2), quote)
    }
}

/// Every token but the blanks.
pub(super) fn tokens(mut text: &str, flavor: Flavor) -> impl Iterator<Item = Token<'_>> {
    std::iter::from_fn(move || {
        let mut spaced = false;
        loop {
            let (kind, length) = first(text, flavor)?;
            let token;
            (token, text) = text.split_at(length);
            if kind != Kind::Blank {
                return Some(Token { kind, text: token.into(), spaced });
            }
            spaced = true;
        }
    })
}

/// The tokens as one text again.
pub(super) fn joined(tokens: &[Token]) -> String {
    let mut text = String::new();
    for token in tokens {
        text.extend((token.spaced && !text.is_empty()).then_some(' '));
        text += &token.text;
    }
    text
}

/// The kind and length of the first token.
pub(super) fn first(text: &str, flavor: Flavor) -> Option<(Kind, usize)> {
    let is_mysql = flavor == Flavor::MySql;
    let closed = |kind, length: Option<usize>| match length {
        Some(length) => (kind, length),
        None => (Kind::Unclosed, text.len()),
    };
    let until = |from: usize, end: &str| Some(from + text[from..].find(end)? + end.len());
    let literal = |from: usize, quote: u8, escapes: bool| {
        let kind = if escapes { Kind::EscapedText } else { Kind::Text };
        closed(kind, quoted_length(text, from, quote, escapes))
    };
    Some(match text.as_bytes() {
        [b'-', b'-', ..] => (Kind::Blank, line_length(text)),
        [b'#', ..] if is_mysql => (Kind::Blank, line_length(text)),
        // MySQL runs what its conditional comments hold.
        [b'/', b'*', b'!', version @ ..] if is_mysql => {
            (Kind::Blank, 3 + version.iter().take_while(|byte| byte.is_ascii_digit()).count())
        }
        [b'*', b'/', ..] if is_mysql => (Kind::Blank, 2),
        [b'/', b'*', ..] => closed(Kind::Blank, until(2, "*/")),
        [b'\'', ..] => literal(1, b'\'', is_mysql),
        [b'N' | b'n', b'\'', ..] => literal(2, b'\'', is_mysql),
        [b'E' | b'e', b'\'', ..] => literal(2, b'\'', true),
        [b'"', ..] if is_mysql => literal(1, b'"', true),
        [quote @ (b'"' | b'`'), ..] => closed(Kind::Name, quoted_length(text, 1, *quote, false)),
        [b'[', ..] if matches!(flavor, Flavor::Sqlite | Flavor::SqlServer) => {
            closed(Kind::Name, quoted_length(text, 1, b']', false))
        }
        [b'$', ..] if let Some(tag) = dollar_tag(text) => closed(Kind::Text, until(tag.len(), tag)),
        _ => match text.chars().next()? {
            // A byte-order mark stays in the middle of scripts that were joined, and DOS programs
            // end a file with Ctrl-Z.
            blank if blank.is_whitespace() || matches!(blank, '\u{feff}' | '\u{1a}') => {
                (Kind::Blank, blank.len_utf8())
            }
            letter if is_wordlike(letter) => (Kind::Word, word_length(text)),
            mark => (Kind::Mark, mark.len_utf8()),
        },
    })
}

fn quoted_length(text: &str, mut at: usize, quote: u8, escapes: bool) -> Option<usize> {
    let bytes = text.as_bytes();
    loop {
        match *bytes.get(at)? {
            b'\\' if escapes => at += 2,
            byte if byte != quote => at += 1,
            _ if bytes.get(at + 1) == Some(&quote) => at += 2,
            _ => return Some(at + 1),
        }
    }
}

/// The `$$` or `$body$` that opens one of PostgreSQL's texts.
fn dollar_tag(text: &str) -> Option<&str> {
    let end = 1 + text.strip_prefix('$')?.find(|c| !is_wordlike(c))?;
    text[end..].starts_with('$').then(|| &text[..=end])
}

fn is_wordlike(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '\u{300}'..='\u{36f}')
}

/// A name may hold a dollar sign, but the `$$` of `END$$` is a delimiter.
pub(super) fn word_length(text: &str) -> usize {
    let mut characters = text.char_indices();
    let end =
        characters.find(|&(at, c)| !is_wordlike(c) && (c != '$' || text[at..].starts_with("$$")));
    end.map_or(text.len(), |(at, _)| at)
}

pub(super) fn line_length(text: &str) -> usize {
    text.find(['\n', '\r']).unwrap_or(text.len())
}

/// Writes out the characters that PostgreSQL's `E'…'` gives by number, and leaves other escapes.
fn without_codes(text: &str) -> String {
    static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"(?-u)\\(?:([0-7]{1,3})|x([[:xdigit:]]{1,2})|u([[:xdigit:]]{4})|U([[:xdigit:]]{8})|\\)";
        Regex::new(pattern).expect("the pattern is valid")
    });
    let bytes = ESCAPE.replace_all(text.as_bytes(), |escape: &Captures| {
        let number = |group: usize, radix| {
            u32::from_str_radix(str::from_utf8(escape.get(group)?.as_bytes()).ok()?, radix).ok()
        };
        let character = number(3, 16).or(number(4, 16)).and_then(char::from_u32);
        let bytes = character.map(|it| it.to_string().into_bytes());
        match bytes.or(number(1, 8).or(number(2, 16)).map(|byte| vec![byte as u8])).as_deref() {
            Some(&[special @ (b'\\' | b'\'')]) => vec![b'\\', special],
            bytes => bytes.unwrap_or(&escape[0]).to_vec(),
        }
    });
    String::from_utf8_lossy(&bytes).into_owned()
}

/// Undoes backslash escapes, and the doubling of `quote`.
pub(super) fn unescape(text: &str, quote: Option<char>) -> String {
    let mut result = String::with_capacity(text.len());
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        let is_escape = character == '\\' || Some(character) == quote;
        result.push(match is_escape.then(|| characters.next()).flatten() {
            None => character,
            Some('n') => '\n',
            Some('r') => '\r',
            Some('t') => '\t',
            Some('b') => '\u{8}',
            Some('f') => '\u{c}',
            Some('v') => '\u{b}',
            Some('0') => '\0',
            Some('Z') => '\u{1a}',
            Some(other) => other,
        });
    }
    result
}
