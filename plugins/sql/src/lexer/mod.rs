//! The one lexer of SQL, for scripts, queries and drafts. No text fails to be cut.
//!
//! It borrows from the text and looks at one token at a time, so a dump costs it no memory.

mod pattern;
mod quote;

use std::borrow::Cow;

pub(crate) use pattern::{Piece, pieces};
pub(crate) use quote::{quoted, quoted_list, quoted_with, unescape};

/// The system whose quotes and comments a text has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Flavor {
    #[default]
    Sqlite,
    Postgres,
    MySql,
    SqlServer,
    Oracle,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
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
pub(crate) struct Token<'a> {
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
        let own = self.text.as_bytes();
        list.as_bytes().split(|&byte| byte == b' ').any(|it| own.eq_ignore_ascii_case(it))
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

    /// What it stands for, without quotes and escapes. Escapes that give no text stay as they are.
    pub fn value(&self) -> String {
        String::from_utf8(self.bytes()).unwrap_or_else(|_| self.text.to_string())
    }

    /// The bytes that it stands for.
    pub fn bytes(&self) -> Vec<u8> {
        if !self.is_text() && self.kind != Kind::Name {
            return self.text.as_bytes().into();
        }
        let text = self.text.trim_start_matches(['N', 'n', 'E', 'e']);
        if let Some(tag) = dollar_tag(text) {
            return text[tag.len()..text.len() - tag.len()].into();
        }
        if text.starts_with(['Q', 'q']) {
            return text[3..text.len() - 2].into();
        }
        let (inner, quote) = text[1..].split_at(text.len() - 2);
        if self.kind == Kind::EscapedText {
            let has_codes = self.text.starts_with(['E', 'e']);
            return unescape(inner.as_bytes(), quote.bytes().next(), has_codes);
        }
        inner.replace(&quote.repeat(2), quote).into()
    }
}

/// Every token but the blanks.
pub(crate) fn tokens(mut text: &str, flavor: Flavor) -> impl Iterator<Item = Token<'_>> {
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

/// The names before each column that has any, as `sales.orders` is before `sales.orders.id`.
pub(crate) fn qualifiers(text: &str, flavor: Flavor) -> Vec<Vec<String>> {
    let tokens = Vec::from_iter(tokens(text, flavor));
    let paths = tokens.chunk_by(|one, next| one.is(".") || next.is("."));
    let names = paths.map(|path| path.iter().filter(|it| it.is_name()).map(Token::value).collect());
    names
        .filter_map(|mut names: Vec<_>| names.pop().and(Some(names)))
        .filter(|it| !it.is_empty())
        .collect()
}

/// The tokens as one text again.
pub(crate) fn joined(tokens: &[Token]) -> String {
    let mut text = String::new();
    for token in tokens {
        text.extend((token.spaced && !text.is_empty()).then_some(' '));
        text += &token.text;
    }
    text
}

/// The kind and length of the first token.
pub(crate) fn first(text: &str, flavor: Flavor) -> Option<(Kind, usize)> {
    if let Some(found) = delimited(text.as_bytes(), flavor) {
        return Some(found);
    }
    Some(match text.chars().next()? {
        '$' if let Some(tag) = dollar_tag(text) => match text[tag.len()..].find(tag) {
            Some(length) => (Kind::Text, length + 2 * tag.len()),
            None => (Kind::Unclosed, text.len()),
        },
        blank if is_blank(blank) => (Kind::Blank, blank.len_utf8()),
        letter if is_wordlike(letter) => (Kind::Word, word_length(text)),
        mark => (Kind::Mark, mark.len_utf8()),
    })
}

/// The same if that is a comment or in quotes. Those are told in any encoding that extends ASCII.
#[inline]
pub(crate) fn delimited(text: &[u8], flavor: Flavor) -> Option<(Kind, usize)> {
    let is_mysql = flavor == Flavor::MySql;
    let closed = |kind, length: Option<usize>| match length {
        Some(length) => (kind, length),
        None => (Kind::Unclosed, text.len()),
    };
    let until = |from: usize, end: &[u8; 2]| {
        Some(from + text[from..].windows(2).position(|pair| pair == end)? + 2)
    };
    let literal = |from: usize, quote: u8, escapes: bool| {
        let kind = if escapes { Kind::EscapedText } else { Kind::Text };
        closed(kind, quoted_length(text, from, quote, escapes))
    };
    Some(match text {
        [b'-', b'-', ..] => (Kind::Blank, line_length(text)),
        [b'#', ..] if is_mysql => (Kind::Blank, line_length(text)),
        // MySQL runs what its conditional comments hold.
        [b'/', b'*', b'!', version @ ..] if is_mysql => {
            (Kind::Blank, 3 + version.iter().take_while(|byte| byte.is_ascii_digit()).count())
        }
        [b'*', b'/', ..] if is_mysql => (Kind::Blank, 2),
        [b'/', b'*', ..] => closed(Kind::Blank, until(2, b"*/")),
        [b'\'', ..] => literal(1, b'\'', is_mysql),
        [b'N' | b'n', b'\'', ..] => literal(2, b'\'', is_mysql),
        [b'E' | b'e', b'\'', ..] => literal(2, b'\'', true),
        [b'Q' | b'q', b'\'', open @ b'!'..=b'~', ..] if flavor == Flavor::Oracle => {
            let close =
                b"[]{}()<>".chunks(2).find(|pair| pair[0] == *open).map_or(*open, |it| it[1]);
            closed(Kind::Text, until(3, &[close, b'\'']))
        }
        [b'"', ..] if is_mysql => literal(1, b'"', true),
        [quote @ (b'"' | b'`'), ..] => closed(Kind::Name, quoted_length(text, 1, *quote, false)),
        [b'[', ..] if matches!(flavor, Flavor::Sqlite | Flavor::SqlServer) => {
            closed(Kind::Name, quoted_length(text, 1, b']', false))
        }
        _ => return None,
    })
}

fn quoted_length(bytes: &[u8], mut at: usize, quote: u8, escapes: bool) -> Option<usize> {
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

/// A byte-order mark stays in the middle of scripts that were joined, and DOS programs end a file
/// with Ctrl-Z.
fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{feff}' | '\u{1a}')
}

/// As in the databases, a bare name may hold any character beyond ASCII.
pub(crate) fn is_wordlike(character: char) -> bool {
    character.is_ascii_alphanumeric()
        || character == '_'
        || !character.is_ascii() && !is_blank(character)
}

/// A name may hold a dollar sign, but the `$$` of `END$$` is a delimiter.
pub(crate) fn word_length(text: &str) -> usize {
    let mut characters = text.char_indices();
    let end =
        characters.find(|&(at, c)| !is_wordlike(c) && (c != '$' || text[at..].starts_with("$$")));
    end.map_or(text.len(), |(at, _)| at)
}

pub(crate) fn line_length(text: impl AsRef<[u8]>) -> usize {
    text.as_ref().iter().take_while(|byte| !matches!(byte, b'\n' | b'\r')).count()
}
