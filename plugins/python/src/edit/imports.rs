//! Adds statements to the imports at the top of a file.

use super::site::margin;
use crate::dotted::first_part;
use crate::known::is_standard_module;
use crate::scan::{Kind, Token, line_end, scan};

type Line<'a> = Vec<Token<'a>>;

/// Tokens that change what an import finds, wherever they stand.
const PATH_CHANGES: [&[&str]; 2] = [&["sys", ".", "path"], &["addsitedir"]];

/// Tokens that prepare for the imports after them, if they stand among a file's opening statements.
const PREPARATIONS: [&[&str]; 5] = [
    &["environ", ".", "setdefault"],
    &["load_dotenv", "("],
    &["django", ".", "setup"],
    &["patch_all", "("],
    &["chdir", "("],
];

fn is_import(text: &str, line: &[Token]) -> bool {
    let mut statements = line.split(|it| it.is(";")).filter_map(<[_]>::first);
    margin(text, line).is_empty()
        && !line.iter().any(|it| it.depth == 0 && it.is(":"))
        && statements.any(|it| it.is("import") || it.is("from"))
}

fn is_definition(line: &[Token]) -> bool {
    ["def", "class", "async", "@"].iter().any(|it| line[0].is(it))
}

fn has_any(line: &[Token], runs: &[&[&str]]) -> bool {
    let is_run =
        |tokens: &[Token], run: &[&str]| tokens.iter().zip(run).all(|(it, text)| it.is(text));
    runs.iter().any(|run| line.windows(run.len()).any(|tokens| is_run(tokens, run)))
}

fn is_preparation(line: &[Token]) -> bool {
    let target =
        line.iter().position(|it| it.depth == 0 && it.is("=")).map_or(&[][..], |at| &line[..at]);
    has_any(line, &PREPARATIONS) || has_any(target, &[&["environ", "["]])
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

/// Whether a statement would find what it imports, if it were [added](add).
pub(super) fn has_room(text: &str, statement: &str) -> bool {
    is_standard(statement) || after_preparations(text, &scan(text).lines()).is_some()
}

fn is_standard(statement: &str) -> bool {
    statement.split(' ').nth(1).is_some_and(|module| is_standard_module(first_part(module)))
}

pub(super) fn add(text: &str, statements: &[&str], newline: &str) -> String {
    let (standard, others): (Vec<&str>, Vec<&str>) =
        statements.iter().partition(|it| is_standard(it));
    let lines = scan(text).lines();
    let usual = after_imports(text, &lines);
    let prepared = after_preparations(text, &lines).unwrap_or(usual);
    if prepared == usual {
        return insert(text, &lines[..usual], statements, newline);
    }
    // The later place first, so that the earlier stays where it is.
    let text = insert(text, &lines[..prepared], &others, newline);
    insert(&text, &lines[..usual], &standard, newline)
}

/// How many lines there are up to the last import above the first definition, or else to the end
/// of the docstring.
fn after_imports(text: &str, lines: &[Line]) -> usize {
    let opening = lines.iter().take_while(|line| !is_definition(line)).count();
    let is_docstring = |line: &&Line| {
        let mut first = line.iter().take_while(|it| !it.is(";"));
        line.iter().any(|it| it.kind == Kind::Text)
            && first.all(|it| it.kind == Kind::Text || it.is("(") || it.is(")"))
    };
    let last = lines[..opening].iter().rposition(|line| is_import(text, line));
    last.map_or(lines.first().filter(is_docstring).iter().count(), |at| at + 1)
}

/// The same, but past the statements that set up the path or the environment. `None` if that is
/// not done by the first definition.
fn after_preparations(text: &str, lines: &[Line]) -> Option<usize> {
    let opening = lines.iter().take_while(|line| !is_definition(line)).count();
    let usual = after_imports(text, lines);
    let prepares = |at: &usize| {
        has_any(&lines[*at], &PATH_CHANGES) || *at < opening && is_preparation(&lines[*at])
    };
    let Some(last) = (usual..lines.len()).rfind(prepares) else { return Some(usual) };
    let goes_on = |line: &&Line| {
        !margin(text, line).is_empty()
            || ["elif", "else", "except", "finally"].iter().any(|it| line[0].is(it))
    };
    Some(last + 1 + lines[last + 1..].iter().take_while(goes_on).count())
        .filter(|&end| end <= opening)
}

/// Puts the statements after the lines `above`.
fn insert(text: &str, above: &[Line], statements: &[&str], newline: &str) -> String {
    if statements.is_empty() {
        return text.into();
    }
    let block = statements.join(newline);
    let (at, breaks) = match above.last() {
        Some(line) => {
            (line_end(text, line[line.len() - 1].end()), if is_import(text, line) { 1 } else { 2 })
        }
        None => match banner_end(text) {
            Some(at) => (at, 2),
            None => return [&block, &newline.repeat(3), text].concat(),
        },
    };
    [&text[..at], &newline.repeat(breaks), &block, &text[at..]].concat()
}

/// The end of the comments that are about the file: `#!`, a coding line, a licence. Those right
/// above the first statement are about that.
fn banner_end(text: &str) -> Option<usize> {
    let mut at = 0;
    let mut comments = None;
    let mut banner = None;
    let line_break = if text.contains('\n') { '\n' } else { '\r' };
    for (number, line) in text.split_inclusive(line_break).enumerate() {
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
