//! Closes a draft's strings and brackets, so that it parses well enough to be analysed.

use std::ops::Range;

use ruff_python_ast::{PySourceType, Stmt};
use ruff_python_parser::parse_unchecked_source;

use super::syntax::{has_soft_keyword, is_member_dot, is_value, may_be_no_name};
use crate::language::analysis::{self, Cursor, Findings};
use crate::language::scope::Scope;
use crate::language::verify::{DEF, SHALLOW};
use crate::scan::{Kind, Scan, Token};

/// Analyses a draft whose finished lines are sound, and whose unfinished `line` has these tokens.
/// If the last word `is_blank`, it only marks the place for one.
pub(super) fn analyse<'a>(
    scope: &Scope,
    draft: &'a str,
    scan: &Scan,
    mut line: Vec<Token<'a>>,
    is_blank: bool,
) -> Findings {
    let start = line.first().map_or(draft.len(), |it| it.start);
    let mut cursor = Cursor { provisional: provisional(&line), ..Cursor::default() };
    cursor.line_start = DEF.len() + start;
    // However the parser misreads a short line, its tree is shallow.
    let is_skipped = has_soft_keyword(&line) || draft.len() - start > SHALLOW;
    let growing =
        line.split_last().filter(|it| it.0.kind == Kind::Word && it.0.end() == draft.len());
    match growing {
        _ if is_skipped => line.clear(),
        Some((word, earlier)) if may_be_no_name(earlier, word.text) => _ = line.pop(),
        Some((word, _)) => {
            cursor.word = Some((DEF.len() + word.start, if is_blank { "" } else { word.text }))
        }
        None if is_undecided(&line, draft) => _ = line.pop(),
        None => {}
    }
    // What a keyword leads to is still to come.
    while cursor.word.is_none()
        && line.last().is_some_and(|it| it.kind == Kind::Word && !is_value(it))
    {
        line.pop();
    }
    // With an underscore, a growing word is no keyword.
    let mark = if cursor.word.is_some() { "_" } else { "" };
    let own = &draft[..line.last().map_or(start, Token::end)];
    let closers = if is_skipped { "" } else { &scan.closers };
    let text = [DEF, own, mark, closers].concat();
    cursor.end = DEF.len() + own.len() + mark.len();
    cursor.is_in_statement = !line.is_empty();
    cursor.may_bind = matches!(&line[..], [.., before, _] if ["if", "elif", "while"].iter().any(|it| before.is(it)));

    let parsed = std::panic::catch_unwind(|| parse_unchecked_source(&text, PySourceType::Python));
    match parsed.as_ref().ok().and_then(|it| it.suite().first()) {
        Some(Stmt::FunctionDef(function)) => {
            analysis::of_body(scope, &function.body, Some(&cursor))
        }
        _ => Findings::default(),
    }
}

/// Whether the draft ends with a part of a number, or an operator that may grow into another.
fn is_undecided(line: &[Token], draft: &str) -> bool {
    let last = line.last().filter(|it| it.end() == draft.len());
    last.is_some_and(|it| match it.kind {
        Kind::Number => !it.text.ends_with(|it: char| it.is_ascii_digit()),
        _ => it.is("=") || it.is(":") || it.is("!") || it.is(".") && !is_member_dot(line),
    })
}

/// For each open bracket that is or may become a comprehension, the bytes of its item.
fn provisional(line: &[Token]) -> Vec<Range<usize>> {
    let mut open: Vec<Option<Range<usize>>> = Vec::new();
    for (at, token) in line.iter().enumerate() {
        let start = DEF.len() + token.start;
        let item = open.last_mut().filter(|it| it.as_ref().is_some_and(|it| it.end == usize::MAX));
        match (token.kind, item) {
            (Kind::Open, _) => {
                let is_subscript = token.is("[") && line[..at].last().is_some_and(is_value);
                open.push((!is_subscript).then_some(start..usize::MAX));
            }
            (Kind::OpenField, _) => open.push(None),
            (Kind::Close | Kind::CloseField, _) => _ = open.pop(),
            (_, Some(item)) if token.is(",") || token.is("=") && at + 1 < line.len() => {
                *item = None
            }
            (_, Some(Some(item))) if token.is("for") && at + 1 < line.len() => item.end = start,
            _ => {}
        }
    }
    open.into_iter().flatten().collect()
}
