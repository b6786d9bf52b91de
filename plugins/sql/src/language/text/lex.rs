//! Splits SQL that may stop anywhere, even inside a string, into tokens.

use std::ops::Range;

use crate::language::dialect::Dialect;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Word,
    /// A name between quotes, with the one that closes it.
    Quoted(char),
    Literal,
    Comment,
    Sign(char),
}

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub kind: Kind,
    pub bytes: Range<usize>,
    /// Whether the text stops in it, so that it may yet grow.
    pub is_partial: bool,
}

impl Token {
    /// Where its name stands, without quotes.
    pub fn inside(&self) -> Range<usize> {
        let quote = usize::from(matches!(self.kind, Kind::Quoted(_)));
        self.bytes.start + quote..self.bytes.end - if self.is_partial { 0 } else { quote }
    }

    /// The text that it spells, if it is a whole literal with no prefix and no escapes.
    pub fn string(&self, text: &str) -> Option<String> {
        let written = &text[self.bytes.clone()];
        let quote = ["'", "\""].into_iter().find(|quote| written.starts_with(quote))?;
        let is_plain = self.kind == Kind::Literal && !self.is_partial && !written.contains('\\');
        is_plain.then(|| written[1..written.len() - 1].replace(&quote.repeat(2), quote))
    }

    /// The name that it spells, in lower case.
    pub fn name(&self, text: &str) -> String {
        let name = text[self.inside()].to_lowercase();
        match self.kind {
            Kind::Quoted(quote) => name.replace(&format!("{quote}{quote}"), &quote.to_string()),
            _ => name,
        }
    }
}

/// The tokens of the first statement, and where a `;`, a blank line or a code fence ends it.
pub(super) fn tokens(dialect: Dialect, text: &str) -> (Vec<Token>, Option<usize>) {
    let mut tokens = Vec::new();
    let mut end = 0;
    loop {
        let rest = text[end..].trim_start();
        let start = text.len() - rest.len();
        let has_blank_line = text[end..start].matches('\n').nth(1).is_some();
        if has_blank_line || rest.starts_with(';') || rest.starts_with("```") {
            return (tokens, Some(end));
        }
        let Some(first) = rest.chars().next() else { return (tokens, None) };
        let (kind, length) = token(dialect, first, rest);
        end = length.map_or(text.len(), |length| start + length);
        tokens.push(Token { kind, bytes: start..end, is_partial: length.is_none() });
    }
}

/// The token at the start of `text`, and its length unless it is partial.
fn token(dialect: Dialect, first: char, text: &str) -> (Kind, Option<usize>) {
    let is_mysql = dialect == Dialect::Mysql;
    let word = || text.find(|it| !is_in_word(it));
    match (first, text[first.len_utf8()..].chars().next()) {
        ('-', Some('-')) => (Kind::Comment, text.find('\n')),
        ('#', _) if is_mysql => (Kind::Comment, text.find('\n')),
        ('/', Some('*')) => (Kind::Comment, text[2..].find("*/").map(|at| at + 4)),
        ('\'', _) => (Kind::Literal, closed(text, 1, first, is_mysql)),
        ('"', _) if is_mysql => (Kind::Literal, closed(text, 1, first, true)),
        ('e' | 'E' | 'n' | 'N' | 'x' | 'X', Some('\'')) => {
            (Kind::Literal, closed(text, 2, '\'', is_mysql || "eE".contains(first)))
        }
        ('"' | '`', _) => (Kind::Quoted(first), closed(text, 1, first, false)),
        ('[', _) if dialect == Dialect::Sqlite => (Kind::Quoted(']'), closed(text, 1, ']', false)),
        ('0'..='9', _) | ('.', Some('0'..='9')) => {
            (Kind::Literal, text.find(|it| !is_in_word(it) && it != '.'))
        }
        _ if is_in_word(first) => (Kind::Word, word()),
        _ => (Kind::Sign(first), Some(first.len_utf8())),
    }
}

fn is_in_word(letter: char) -> bool {
    letter.is_ascii_alphanumeric()
        || matches!(letter, '_' | '$')
        || !letter.is_ascii() && !letter.is_whitespace()
}

/// The length up to and with the first `quote` after `from` that is neither doubled nor escaped.
fn closed(text: &str, from: usize, quote: char, has_escapes: bool) -> Option<usize> {
    let mut letters = text[from..].char_indices().peekable();
    while let Some((at, letter)) = letters.next() {
        if has_escapes && letter == '\\' {
            letters.next();
        } else if letter == quote && letters.next_if(|&(_, next)| next == quote).is_none() {
            return Some(from + at + 1);
        }
    }
    None
}
