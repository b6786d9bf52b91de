//! Cuts a documented function into its request and its code.

use std::ops::Range;

use ruff_python_ast::StmtFunctionDef;
use ruff_python_ast::token::{TokenKind, Tokens};
use ruff_text_size::{Ranged, TextRange};

pub(super) struct Excerpt {
    /// The whole lines that the function takes, with the comments that trail inside its block.
    pub lines: Range<usize>,
    /// The indentation of its `def`.
    pub margin: String,
    /// The decorators, the header and the docstring.
    pub request: String,
    pub code: String,
}

impl Excerpt {
    /// `None` if no code starts on a line of its own after the docstring.
    pub fn of(function: &StmtFunctionDef, text: &str, tokens: &Tokens) -> Option<Self> {
        let [docstring, first, ..] = &function.body[..] else { return None };
        let code_start = next_line(text, docstring.end().into());
        let margin = margin_before(text, function.start().into())?;
        let code_margin = margin_before(text, first.start().into())?;
        let start = usize::from(function.start()) - margin.len();
        let end = end_of_comments(text, next_line(text, function.end().into()), code_margin);
        let strings = strings(tokens, TextRange::new(first.start(), function.end()));
        Some(Self {
            lines: start..end,
            margin: margin.into(),
            request: dedent(text, start..code_start, margin, &[]),
            code: dedent(text, code_start..end, code_margin, &strings),
        })
    }
}

fn next_line(text: &str, from: usize) -> usize {
    text[from..].find('\n').map_or(text.len(), |length| from + length + 1)
}

/// What its line has before `offset`, if that is only indentation.
fn margin_before(text: &str, offset: usize) -> Option<&str> {
    text[..offset].rsplit('\n').next().filter(|it| it.trim_ascii().is_empty())
}

/// The end of the comments from `start` on that are indented by `margin` or more.
fn end_of_comments(text: &str, start: usize, margin: &str) -> usize {
    let mut at = start;
    let mut end = start;
    for line in text[start..].split_inclusive('\n') {
        at += line.len();
        if line.starts_with(margin) && line.trim_start().starts_with('#') {
            end = at;
        } else if !line.trim().is_empty() {
            break;
        }
    }
    end
}

fn strings(tokens: &Tokens, range: TextRange) -> Vec<Range<usize>> {
    use TokenKind::{FStringMiddle, String, TStringMiddle};
    let tokens = tokens.in_range(range).iter();
    let strings = tokens.filter(|it| matches!(it.kind(), String | FStringMiddle | TStringMiddle));
    strings.map(|it| it.range().into()).collect()
}

/// Takes `margin` off each line, except those that start inside `strings`, whose values would change.
fn dedent(text: &str, lines: Range<usize>, margin: &str, strings: &[Range<usize>]) -> String {
    let mut result = String::new();
    let mut at = lines.start;
    for line in text[lines].split_inclusive('\n') {
        let is_in_string = strings.iter().any(|string| string.start < at && at <= string.end);
        let shared = line.bytes().zip(margin.bytes()).take_while(|(one, other)| one == other);
        result.push_str(if is_in_string { line } else { &line[shared.count()..] });
        at += line.len();
    }
    result.trim_start_matches('\n').trim_end().into()
}
