//! Finds f-strings and t-strings, so that they can be kept from the parser.
//!
//! A mistake here costs a file its tree, and nothing worse: the parser is given no text in which
//! its own lexer still sees one.

use std::ops::Range;

/// Where the lexer stands inside a template.
#[derive(Clone, Copy)]
enum Part {
    /// Between its quotes.
    Text(Quotes),
    /// In a `{field}`, under this many more brackets.
    Field(Quotes, usize),
    /// After a field's colon.
    Format(Quotes),
}

#[derive(Clone, Copy)]
struct Quotes(&'static [u8]);

impl Quotes {
    fn at_start(bytes: &[u8]) -> Option<Self> {
        let all: [&[u8]; 4] = [b"\"\"\"", b"'''", b"\"", b"'"];
        all.into_iter().find(|quotes| bytes.starts_with(quotes)).map(Self)
    }

    /// The length of the plain string at the start of `bytes`.
    fn plain_length(self, bytes: &[u8]) -> usize {
        let mut at = self.0.len();
        while let Some(&byte) = bytes.get(at) {
            match byte {
                b'\\' => at += 2,
                b'\n' if self.0.len() == 1 => return at,
                _ if byte == self.0[0] && bytes[at..].starts_with(self.0) => {
                    return at + self.0.len();
                }
                _ => at += 1,
            }
        }
        bytes.len()
    }
}

/// Each outermost template from its prefix to its last quote, or the start of one that is not closed.
pub(super) fn find(text: &str) -> Result<Vec<Range<usize>>, usize> {
    let bytes = text.as_bytes();
    let mut found = Vec::new();
    let mut at = 0;
    while let Some(gap) = bytes[at..].iter().position(|byte| matches!(byte, b'#' | b'"' | b'\'')) {
        at += gap;
        let Some(quotes) = Quotes::at_start(&bytes[at..]) else {
            at = line_end(bytes, at);
            continue;
        };
        let Some(start) = prefix(bytes, at) else {
            at += quotes.plain_length(&bytes[at..]);
            continue;
        };
        let end = end(bytes, at + quotes.0.len(), quotes).ok_or(start)?;
        found.push(start..end);
        at = end;
    }
    Ok(found)
}

/// The text with a plain string of spaces in place of each of `templates`. No offset changes.
pub(super) fn blank<'a>(text: &str, templates: impl Iterator<Item = &'a Range<usize>>) -> String {
    let mut blanked = String::with_capacity(text.len());
    for template in templates {
        // The prefix keeps the quote from joining those of an empty string before it.
        blanked.extend([&text[blanked.len()..template.start], "u\""]);
        blanked.extend(std::iter::repeat_n(' ', template.len() - 3));
        blanked.push('"');
    }
    let rest = &text[blanked.len()..];
    blanked + rest
}

/// Where the prefix starts, if the quote at `quote` opens a template.
fn prefix(bytes: &[u8], quote: usize) -> Option<usize> {
    let is_in_word =
        |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'_' || !byte.is_ascii();
    let start = quote - bytes[..quote].iter().rev().take(3).take_while(is_in_word).count();
    let prefixes = ["f", "t", "fr", "rf", "tr", "rt"];
    prefixes
        .iter()
        .any(|it| it.as_bytes().eq_ignore_ascii_case(&bytes[start..quote]))
        .then_some(start)
}

/// Where the template ends whose text starts at `at`.
fn end(bytes: &[u8], mut at: usize, quotes: Quotes) -> Option<usize> {
    let mut parts = vec![Part::Text(quotes)];
    while let Some(part) = parts.pop() {
        let rest = bytes.get(at..)?;
        let (length, next): (usize, &[Part]) = match (part, rest) {
            (_, []) => return None,
            (Part::Text(quotes), _) if rest.starts_with(quotes.0) => (quotes.0.len(), &[]),
            (Part::Text(Quotes([_])), [b'\n', ..]) => return None,
            (Part::Text(_), [b'{', b'{', ..]) => (2, &[part]),
            (Part::Text(_) | Part::Format(_), [b'\\', escaped, ..]) => {
                (if matches!(escaped, b'{' | b'}') { 1 } else { 2 }, &[part])
            }
            (Part::Text(quotes) | Part::Format(quotes), [b'{', ..]) => {
                (1, &[part, Part::Field(quotes, 0)])
            }
            (Part::Format(quotes), _) if rest.starts_with(quotes.0) => return None,
            (Part::Format(_) | Part::Field(_, 0), [b'}', ..]) => (1, &[]),
            (Part::Field(quotes, 0), [b':', ..]) => (1, &[Part::Format(quotes)]),
            (Part::Field(quotes, depth), [b'(' | b'[' | b'{', ..]) => {
                (1, &[Part::Field(quotes, depth + 1)])
            }
            (Part::Field(quotes, depth), [b')' | b']' | b'}', ..]) => {
                (1, &[Part::Field(quotes, depth.checked_sub(1)?)])
            }
            (Part::Field(..), [b'#', ..]) => (line_end(rest, 0), &[part]),
            (Part::Field(..), _) if let Some(inner) = Quotes::at_start(rest) => {
                match prefix(bytes, at) {
                    Some(_) => (inner.0.len(), &[part, Part::Text(inner)]),
                    None => (inner.plain_length(rest), &[part]),
                }
            }
            _ => (1, &[part]),
        };
        at += length;
        parts.extend(next);
    }
    Some(at)
}

fn line_end(bytes: &[u8], from: usize) -> usize {
    bytes[from..].iter().position(|&byte| byte == b'\n').map_or(bytes.len(), |length| from + length)
}
