//! Splits damaged code into logical lines, so that an open bracket or string spoils only its own.
//!
//! A lexer cannot do this: to it, all that follows an unclosed `"""` is a string.

use std::ops::Range;

use crate::scan::line_end;

/// One statement or clause, perhaps over several lines of text.
pub(super) struct Line {
    /// From its first character to its last.
    pub range: Range<usize>,
    pub indent: usize,
    /// The first thing that is wrong with its brackets or quotes, and where.
    pub fault: Option<(usize, &'static str)>,
}

pub(super) struct Lines<'a> {
    text: &'a str,
    at: usize,
    /// A search for a closing bracket failed here. None before it goes so far again.
    searched: usize,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, at: 0, searched: 0 }
    }
}

impl Iterator for Lines<'_> {
    type Item = Line;

    fn next(&mut self) -> Option<Line> {
        let (indent, start) = loop {
            let line = self.text.get(self.at..)?.split('\n').next()?;
            let (indent, code) = split_indent(line);
            if !is_noise(code) {
                break (indent, self.at + line.len() - code.len());
            }
            self.at += line.len() + 1;
        };
        let scan =
            |is_wary| Scan { text: self.text, at: start, indent, is_wary, fault: None }.run();
        let mut line = scan(start < self.searched);
        if line.fault.is_some() && start >= self.searched {
            self.searched = line.range.end;
            line = scan(true);
        }
        self.at = line.range.end + 1;
        Some(line)
    }
}

struct Scan<'a> {
    text: &'a str,
    at: usize,
    indent: usize,
    /// Whether a line that is indented no further ends an open bracket.
    is_wary: bool,
    fault: Option<(usize, &'static str)>,
}

impl Scan<'_> {
    fn run(mut self) -> Line {
        let start = self.at;
        let bytes = self.text.as_bytes();
        let mut brackets = Vec::new();
        while let Some(&byte) = bytes.get(self.at) {
            match byte {
                b'\n' if brackets.is_empty() || self.next_line_starts_anew() => break,
                b'#' => self.at = line_end(self.text, self.at) - 1,
                b'\\' => self.at += 1,
                b'"' | b'\'' => self.at = self.string_end(byte) - 1,
                b'(' | b'[' | b'{' => brackets.push(self.at),
                b')' | b']' | b'}' => {
                    let pair = brackets.pop().map(|opener| [bytes[opener], byte]);
                    if !matches!(pair.as_ref(), Some(b"()" | b"[]" | b"{}")) {
                        self.fault.get_or_insert((self.at, "this bracket matches no other"));
                    }
                }
                _ => {}
            }
            self.at += 1;
        }
        let unclosed = brackets.first().map(|&opener| (opener, "a bracket is never closed"));
        let range = start..self.at.min(bytes.len());
        Line { range, indent: self.indent, fault: self.fault.or(unclosed) }
    }

    fn next_line_starts_anew(&self) -> bool {
        let (indent, code) =
            split_indent(&self.text[self.at + 1..line_end(self.text, self.at + 1)]);
        let is_beside =
            indent <= self.indent && !is_noise(code) && !code.starts_with([')', ']', '}']);
        defined_name(code).is_some() || self.is_wary && is_beside
    }

    /// Where the string that starts here ends, or ought to have.
    fn string_end(&mut self, quote: u8) -> usize {
        let bytes = self.text.as_bytes();
        let triple = [quote; 3];
        let quotes = if bytes[self.at..].starts_with(&triple) { &triple[..] } else { &triple[..1] };
        let mut end = self.at + quotes.len();
        while end < bytes.len() && (quotes.len() == 3 || bytes[end] != b'\n') {
            if bytes[end..].starts_with(quotes) {
                if quotes.len() == 3 && self.opens_another_string(end) {
                    break;
                }
                return end + quotes.len();
            }
            end += if bytes[end] == b'\\' { 2 } else { 1 };
        }
        self.fault.get_or_insert((self.at, "a string is never closed"));
        if quotes.len() == 3 { self.next_code() } else { end.min(bytes.len()) }
    }

    /// Whether the quotes at `end` belong to a later definition, past one that they would swallow.
    fn opens_another_string(&self, end: usize) -> bool {
        let inside = &self.text[self.at..end];
        let (quotes, after) = self.text[end..].split_at(3);
        let has_partner = || {
            let next = after.split_once(quotes);
            next.is_some_and(|(between, rest)| !looks_opening(between, rest))
        };
        (after.starts_with(char::is_alphanumeric) || looks_opening(inside, after) && has_partner())
            && inside.lines().skip(1).any(|line| defined_name(line.trim_start()).is_some())
    }

    /// The line break before the first line that cannot be the prose of an unclosed string.
    fn next_code(&self) -> usize {
        let mut end = line_end(self.text, self.at);
        while end < self.text.len() {
            let next_end = line_end(self.text, end + 1);
            let (indent, code) = split_indent(&self.text[end + 1..next_end]);
            let is_outside = indent < self.indent && !is_noise(code);
            if is_outside || code.starts_with('@') || defined_name(code).is_some() {
                break;
            }
            end = next_end;
        }
        end
    }
}

/// Whether triple quotes between these texts stand where a string starts, as a docstring does.
fn looks_opening(before: &str, after: &str) -> bool {
    let lines = before.trim_end_matches(['r', 'f', 'b']).lines().rev();
    let mut code = lines.filter_map(|line| line.split('#').next()).map(str::trim_end);
    code.find(|code| !code.is_empty()).is_some_and(|code| code.ends_with([':', '=', '(']))
        && !after.trim_start_matches(' ').starts_with([')', ']', '}', ',', '.', '+', '%'])
}

/// The name in code that starts like a `def` or a `class`, and which of the two it is.
pub(super) fn defined_name(code: &str) -> Option<(&str, bool)> {
    let code = after_keyword(code, "async").unwrap_or(code);
    let class = after_keyword(code, "class");
    let rest = class.or_else(|| after_keyword(code, "def"))?;
    let is_in_name = |it: char| it.is_ascii_alphanumeric() || it == '_' || !it.is_ascii();
    let after = rest.trim_start_matches(is_in_name);
    let name = &rest[..rest.len() - after.len()];
    let next = after.trim_start_matches([' ', '\t']).chars().next();
    let is_name = name.starts_with(|it: char| it.is_alphabetic() || it == '_');
    (is_name && next.is_none_or(|it| "([:\\\n".contains(it))).then_some((name, class.is_some()))
}

fn after_keyword<'a>(code: &'a str, keyword: &str) -> Option<&'a str> {
    let rest = code.strip_prefix(keyword)?.strip_prefix([' ', '\t'])?;
    Some(rest.trim_start_matches([' ', '\t']))
}

/// Blank lines, comments and the markers of a merge conflict, whose indentation means nothing.
fn is_noise(code: &str) -> bool {
    code.is_empty() || ["#", "<<<<", "====", ">>>>", "||||"].iter().any(|it| code.starts_with(it))
}

/// A line's column, with tab stops at every eighth, and the rest of it.
fn split_indent(line: &str) -> (usize, &str) {
    let code = line.trim_start_matches([' ', '\t', '\x0c']);
    let column = line[..line.len() - code.len()].bytes().fold(0, |column, byte| match byte {
        b'\t' => column / 8 * 8 + 8,
        b' ' => column + 1,
        _ => 0,
    });
    (column, code)
}
