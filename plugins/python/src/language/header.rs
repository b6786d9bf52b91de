//! Reads a request: a `def` line and perhaps a docstring, as loosely as people type them.

use super::verify::parse;
use super::{Refusal, refuse};
use crate::scan::{Kind, Token, scan};

#[derive(Default)]
pub(super) struct Header {
    pub name: String,
    /// Each with its `@`.
    pub decorators: Vec<String>,
    /// From `def` or `async` to before the colon, on one line.
    pub signature: String,
    /// The items of its list of parameters, without annotations: `*rest`, `force=False`.
    pub plain_parameters: Vec<String>,
    pub parameters: Vec<String>,
    /// The names in the annotation of the first parameter.
    pub first_annotation: Vec<String>,
    /// Every name in the signature but the function's own, those in quoted annotations too.
    pub names: Vec<String>,
    /// The `T` of `def first[T](…)`.
    pub generics: Vec<String>,
    /// As written, without its quotes and the white space around each line.
    pub docstring: String,
    pub is_async: bool,
}

impl Header {
    pub fn of_request(text: &str) -> Result<Self, Refusal> {
        let header = Self::read(text.trim_start_matches('\u{feff}'))?;
        match parse(&format!("{}: pass", header.signature)) {
            Ok(_) => Ok(header),
            Err(Refusal(cause)) => refuse(format!("in the `def` line, {cause}")),
        }
    }

    /// Reads a signature without checking its syntax.
    pub fn read(text: &str) -> Result<Self, Refusal> {
        let scan = scan(text);
        let lines = scan.lines();
        let (decorators, rest) =
            lines.split_at(lines.iter().take_while(|it| it[0].is("@")).count());
        let line = rest.first().map_or(&[][..], Vec::as_slice);
        let is_async = line.first().is_some_and(|token| token.is("async"));
        let name = match &line[usize::from(is_async)..] {
            [def, name, ..] if def.is("def") && name.kind == Kind::Word => name,
            _ => {
                return refuse(
                    "a request for Python is a `def` line and its docstring, such as \
                     `def total(order): \"Sum the prices.\"`",
                );
            }
        };
        let is_end = |it: &Token| it.depth == 0 && it.is(":");
        let (signature, after) = line.split_at(line.iter().position(is_end).unwrap_or(line.len()));
        let end = signature.last().map_or(0, Token::end);
        let next = after.get(1).or_else(|| rest.get(1).map(|line| &line[0]));
        let docstring = match next {
            Some(token) if token.kind == Kind::Text => unquoted(token.text).to_owned(),
            _ => comments(scan.tokens.iter().filter(|token| token.start >= end)),
        };
        let named = usize::from(is_async) + 2;
        let lacks_list = if signature.len() == named { "()" } else { "" };
        let tail = signature.get(named..).unwrap_or_default();
        let generics = tail.iter().take_while(|it| it.depth > 0 || !it.is("(")).count();
        let words = tail.iter().filter(|it| matches!(it.kind, Kind::Word | Kind::Text));
        let words = words.flat_map(|it| identifiers(it.text));
        Ok(Self {
            name: name.text.into(),
            decorators: decorators.iter().map(|line| one_line(text, line)).collect(),
            signature: one_line(text, signature) + lacks_list,
            plain_parameters: plain(text, &tail[generics..]),
            parameters: listed(&tail[generics..]),
            first_annotation: first_annotation(&tail[generics..]),
            names: words.map(str::to_owned).collect(),
            generics: listed(&tail[..generics]),
            docstring: docstring.trim().lines().map(str::trim).collect::<Vec<_>>().join("\n"),
            is_async,
        })
    }

    pub fn has_decorator(&self, name: &str) -> bool {
        self.decorators.iter().any(|it| it.rsplit(['@', '.']).next() == Some(name))
    }
}

pub(super) fn identifiers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_alphanumeric() && it != '_').filter(|word| !word.is_empty())
}

/// The tokens inside the bracket that `tokens` start with.
fn inside<'a, 'text>(tokens: &'a [Token<'text>]) -> &'a [Token<'text>] {
    let rest = tokens.get(1..).unwrap_or_default();
    &rest[..rest.iter().take_while(|token| token.depth > 0).count()]
}

fn items<'a, 'text>(tokens: &'a [Token<'text>]) -> impl Iterator<Item = &'a [Token<'text>]> {
    inside(tokens).split(|it| it.depth == 1 && it.is(",")).filter(|item| !item.is_empty())
}

/// The name that starts each item of a list of parameters.
fn listed(tokens: &[Token]) -> Vec<String> {
    let names = items(tokens).filter_map(|item| item.iter().find(|it| it.kind == Kind::Word));
    names.map(|token| token.text.to_owned()).collect()
}

fn first_annotation(tokens: &[Token]) -> Vec<String> {
    let first = items(tokens).next().unwrap_or_default().iter().take_while(|it| !it.is("="));
    let annotation = first.skip_while(|it| !it.is(":"));
    annotation.flat_map(|it| identifiers(it.text)).map(String::from).collect()
}

fn plain(text: &str, tokens: &[Token]) -> Vec<String> {
    let parameters = items(tokens).map(|item| {
        let find = |sign| item.iter().position(|it| it.depth == 1 && it.is(sign));
        let default = find("=").unwrap_or(item.len());
        let name = one_line(text, &item[..find(":").map_or(default, |colon| colon.min(default))]);
        match item.get(default + 1..) {
            Some(value) => format!("{name}={}", one_line(text, value)),
            None => name,
        }
    });
    parameters.collect()
}

fn one_line(text: &str, tokens: &[Token]) -> String {
    let mut line = String::new();
    for (at, token) in tokens.iter().enumerate() {
        if let Some(previous) = at.checked_sub(1).map(|it| &tokens[it]) {
            let gap = &text[previous.end()..token.start];
            if token.is(")") && token.depth == 0 && previous.is(",") {
                line.pop();
            } else if !gap.is_empty() && previous.kind != Kind::Open && token.kind != Kind::Close {
                line.push(' ');
            }
        }
        line.push_str(token.text);
    }
    line
}

fn unquoted(string: &str) -> &str {
    let string = string.trim_start_matches(char::is_alphabetic);
    let quotes = ["\"\"\"", "'''", "\"", "'"].into_iter().find(|it| string.starts_with(it));
    let quotes = quotes.unwrap_or_default();
    let rest = &string[quotes.len()..];
    rest.strip_suffix(quotes).unwrap_or(rest)
}

/// Comments say what is wanted when there is no docstring.
fn comments<'a>(tokens: impl Iterator<Item = &'a Token<'a>>) -> String {
    let before_code = tokens.take_while(|it| it.kind != Kind::Word || it.is("pass"));
    let lines = before_code.filter(|it| it.kind == Kind::Comment);
    lines.map(|it| it.text.trim_start_matches('#')).collect::<Vec<_>>().join("\n")
}
