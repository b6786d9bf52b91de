//! Adds statements to the imports at the top of a file.

use super::site::{line_end, margin};
use crate::language::scan::{Kind, Token, scan};

fn is_import(text: &str, line: &[Token]) -> bool {
    (line[0].is("import") || line[0].is("from")) && margin(text, line).is_empty()
}

/// Those that the file does not already have at its top level, once each.
pub(super) fn lacking<'a>(text: &str, statements: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let spelling = |line: &[Token]| line.iter().map(|it| it.text).collect::<Vec<_>>().join(" ");
    let lines = scan(text).lines();
    let mut present: Vec<_> =
        lines.iter().filter(|it| is_import(text, it)).map(|it| spelling(it)).collect();
    let new = statements.filter(|statement| {
        let spelled = spelling(&scan(statement).tokens);
        let is_new = !present.contains(&spelled);
        present.push(spelled);
        is_new
    });
    new.collect()
}

pub(super) fn add(text: &str, statements: &[&str], newline: &str) -> String {
    if statements.is_empty() {
        return text.into();
    }
    let block = statements.join(newline);
    let lines = scan(text).lines();
    let is_definition =
        |line: &[Token]| ["def", "class", "async", "@"].iter().any(|it| line[0].is(it));
    let opening = lines.iter().take_while(|line| !is_definition(line));
    let last_import = opening.filter(|line| is_import(text, line)).last();
    let docstring = lines.first().filter(|line| line.iter().all(|it| it.kind == Kind::Text));
    let end = |line: &Vec<Token>| line.last().map(|token| line_end(text, token.end()));
    let (at, breaks) = match (last_import.and_then(end), docstring.and_then(end)) {
        (Some(at), _) => (at, 1),
        (None, Some(at)) => (at, 2),
        (None, None) => match banner_end(text) {
            Some(at) => (at, 2),
            None => return [&block, &newline.repeat(3), text].concat(),
        },
    };
    [&text[..at], &newline.repeat(breaks), &block, &text[at..]].concat()
}

/// The end of the comments that are about the file: `#!`, a coding line, a licence. Those right
/// above the first statement are about that.
fn banner_end(text: &str) -> Option<usize> {
    let (mut at, mut comments, mut banner) = (0, None, None);
    for (number, line) in text.split_inclusive('\n').enumerate() {
        if line.trim().is_empty() {
            banner = comments;
        } else if line.trim_start().starts_with('#') {
            comments = Some(line_end(text, at));
            if number < 2 && ["#!", "coding:", "coding="].iter().any(|it| line.contains(it)) {
                banner = comments;
            }
        } else {
            break;
        }
        at += line.len();
    }
    banner
}
