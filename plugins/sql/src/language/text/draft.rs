//! The tokens of a draft, which may stop anywhere, even inside a string.

use std::ops::Range;

use crate::language::Dialect;
use crate::lexer;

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
        let Some((kind, length, is_partial)) = first(dialect, rest) else { return (tokens, None) };
        end = start + length;
        tokens.push(Token { kind, bytes: start..end, is_partial });
    }
}

/// The first token of `text` with its length, and whether it may yet grow. The lexer gives a number
/// or a blob in pieces, which are one literal here.
fn first(dialect: Dialect, text: &str) -> Option<(Kind, usize, bool)> {
    let (kind, length) = lexer::first(text, dialect.flavor())?;
    let is_unclosed = kind == lexer::Kind::Unclosed;
    let kind = match (text.as_bytes(), kind) {
        ([b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..], _) => {
            let end = text.find(|it| !lexer::is_wordlike(it) && it != '.');
            return Some((Kind::Literal, end.unwrap_or(text.len()), end.is_none()));
        }
        ([b'x' | b'X', b'\'', ..], _) => {
            return first(dialect, &text[1..]).map(|(kind, length, open)| (kind, 1 + length, open));
        }
        (_, lexer::Kind::Word) => return Some((Kind::Word, length, length == text.len())),
        (_, lexer::Kind::Blank) => return Some((Kind::Comment, length, length == text.len())),
        ([mark, ..], lexer::Kind::Mark) => Kind::Sign(char::from(*mark)),
        ([b'/', ..], _) => Kind::Comment,
        ([b'[', ..], _) => Kind::Quoted(']'),
        ([b'`', ..], _) => Kind::Quoted('`'),
        ([b'"', ..], _) if dialect != Dialect::Mysql => Kind::Quoted('"'),
        _ => Kind::Literal,
    };
    Some((kind, length, is_unclosed))
}
