//! The tokens of SQL, as each system quotes and comments it. No text fails to be cut.

use std::borrow::Cow;

use super::flavor::Flavor;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::database::script) enum Kind {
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
pub(in crate::database::script) struct Token<'a> {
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
pub(in crate::database::script) fn tokens(
    mut text: &str,
    flavor: Flavor,
) -> impl Iterator<Item = Token<'_>> {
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
pub(in crate::database::script) fn joined(tokens: &[Token]) -> String {
    let mut text = String::new();
    for token in tokens {
        text.extend((token.spaced && !text.is_empty()).then_some(' '));
        text += &token.text;
    }
    text
}

/// The kind and length of the first token.
pub(in crate::database::script) fn first(text: &str, flavor: Flavor) -> Option<(Kind, usize)> {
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
        [b'Q' | b'q', b'\'', open @ b'!'..=b'~', ..] if flavor == Flavor::Oracle => {
            let close =
                b"[]{}()<>".chunks(2).find(|pair| pair[0] == *open).map_or(*open, |it| it[1]);
            closed(Kind::Text, until(3, &format!("{}'", char::from(close))))
        }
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
pub(in crate::database::script) fn word_length(text: &str) -> usize {
    let mut characters = text.char_indices();
    let end =
        characters.find(|&(at, c)| !is_wordlike(c) && (c != '$' || text[at..].starts_with("$$")));
    end.map_or(text.len(), |(at, _)| at)
}

pub(in crate::database::script) fn line_length(text: &str) -> usize {
    text.find(['\n', '\r']).unwrap_or(text.len())
}

/// Undoes backslash escapes, and the doubling of `quote`. PostgreSQL's escapes have codes, such as
/// `\303` and `\u00e9`, and MySQL's do not.
pub(in crate::database::script) fn unescape(
    mut text: &[u8],
    quote: Option<u8>,
    has_codes: bool,
) -> Vec<u8> {
    let mut result = Vec::with_capacity(text.len());
    while let [first, rest @ ..] = text {
        let is_escape = *first == b'\\' || Some(*first) == quote;
        let Some((&second, after)) = rest.split_first().filter(|_| is_escape) else {
            result.push(*first);
            text = rest;
            continue;
        };
        text = after;
        match (second, has_codes) {
            (b'n', _) => result.push(b'\n'),
            (b'r', _) => result.push(b'\r'),
            (b't', _) => result.push(b'\t'),
            (b'b', _) => result.push(8),
            (b'f', true) => result.push(0xc),
            (b'v', true) => result.push(0xb),
            (b'0', false) => result.push(0),
            (b'Z', false) => result.push(0x1a),
            (b'%' | b'_', false) => result.extend([b'\\', second]),
            (b'0'..=b'7', true) => {
                text = rest;
                result.extend(take_code(&mut text, 8, 3).map(|code| code as u8));
            }
            (b'x', true) => result.push(take_code(&mut text, 16, 2).map_or(b'x', |it| it as u8)),
            (b'u' | b'U', true) => {
                let mut code = take_code(&mut text, 16, if second == b'u' { 4 } else { 8 });
                if let (Some(high @ 0xd800..0xdc00), [b'\\', b'u', low @ ..]) = (code, text) {
                    text = low;
                    let low = take_code(&mut text, 16, 4);
                    code = low.map(|low| 0x10000 + ((high & 0x3ff) << 10) + (low & 0x3ff));
                }
                match code.and_then(char::from_u32) {
                    Some(character) => result.extend(character.to_string().bytes()),
                    // This byte is in no text, so the value is known to be wrong.
                    None => result.push(0xff),
                }
            }
            _ => result.push(second),
        }
    }
    result
}

fn take_code(text: &mut &[u8], radix: u32, longest: usize) -> Option<u32> {
    let digits = text.iter().take(longest).map_while(|&byte| char::from(byte).to_digit(radix));
    let length = digits.clone().count();
    let code = digits.reduce(|code, digit| code * radix + digit);
    *text = &text[length..];
    code
}
