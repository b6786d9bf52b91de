//! Where a function's body lies in a text. It goes by tokens and indentation, since a `def` that
//! has no body yet does not parse.

use std::ops::Range;

use namebound_entity::{Error, ErrorKind, Result};

use crate::dotted::last_part;
use crate::language::tidy::{Margin, tidy};
use crate::scan::{Kind, Scan, Token, indent_at, line_end, line_start, scan};

/// The functions that an error lists.
const MOST_LISTED: usize = 12;

type Line<'a> = Vec<Token<'a>>;

#[derive(Debug)]
pub(super) struct BodyLocation {
    /// `Cart.total`
    pub name: String,
    /// From the first decorator to where the body starts, without the margin.
    pub header: String,
    pub has_real_body: bool,
    /// Whether code that runs on import calls it, or is decorated with it.
    pub is_called_on_import: bool,
    pub newline: &'static str,
    /// The bytes that a new body replaces.
    replaced: Range<usize>,
    /// What must be written before it, where the `def` line holds more or less than a header.
    lead: String,
    base: String,
    step: String,
}

/// A `def`, as positions among the logical lines.
struct Function {
    name: String,
    decorators: usize,
    at: usize,
    end: usize,
}

struct ScannedFile<'a> {
    text: &'a str,
    scan: Scan<'a>,
    lines: Vec<Line<'a>>,
}

pub(super) fn margin<'a>(text: &'a str, line: &[Token]) -> &'a str {
    text[line_start(text, line[0].start)..line[0].start].trim_start_matches('\x0c')
}

impl BodyLocation {
    pub fn find(text: &str, name: &str) -> Result<Self> {
        let scan = scan(text);
        let text = ScannedFile { text, lines: scan.lines(), scan };
        if let Some((at, flaw)) = text.scan.flaw() {
            let place = at.map_or(String::new(), |at| format!(" in line {}", text.number(at)));
            return Err(Error::new(ErrorKind::Invalid, format!("{flaw}{place}; mend that first")));
        }
        Ok(text.site(&text.choose(name)?))
    }

    /// The text with `code` as the body.
    pub fn fill(&self, text: &str, code: &str) -> Result<String> {
        let body =
            tidy(code, &Margin { newline: self.newline, base: &self.base, step: &self.step })?;
        Ok([&text[..self.replaced.start], &self.lead, &body, &text[self.replaced.end..]].concat())
    }
}

fn is_placeholder(statement: &[Token]) -> bool {
    match statement {
        [] => true,
        [only] => only.is("pass") || only.is("..."),
        [raise, error, ..] => {
            raise.is("raise") && (error.is("NotImplementedError") || error.is("NotImplemented"))
        }
    }
}

impl<'a> ScannedFile<'a> {
    fn number(&self, at: usize) -> usize {
        self.text[..at].matches('\n').count() + 1
    }

    fn indent(&self, line: usize) -> usize {
        indent_at(self.text, self.lines[line][0].start)
    }

    fn functions(&self) -> Vec<Function> {
        let mut functions = Vec::new();
        let mut outer = Vec::<(usize, &str)>::new();
        for (at, line) in self.lines.iter().enumerate() {
            let indent = self.indent(at);
            outer.retain(|it| it.0 < indent);
            let [keyword, name, ..] = &line[usize::from(line[0].is("async"))..] else { continue };
            if keyword.is("def") || keyword.is("class") {
                outer.push((indent, name.text));
            }
            if keyword.is("def") {
                let decorators =
                    self.lines[..at].iter().rev().take_while(|it| it[0].is("@")).count();
                let end = (at + 1..self.lines.len()).find(|&it| self.indent(it) <= indent);
                let name = outer.iter().map(|it| it.1).collect::<Vec<_>>().join(".");
                functions.push(Function {
                    name,
                    decorators: at - decorators,
                    at,
                    end: end.unwrap_or(self.lines.len()),
                });
            }
        }
        functions
    }

    fn choose(&self, wanted: &str) -> Result<Function> {
        let numbered =
            wanted.rsplit_once(':').and_then(|it| Some((it.0, it.1.parse::<usize>().ok()?)));
        let (name, line) = numbered.map_or((wanted, None), |(name, line)| (name, Some(line)));
        let number = |function: &Function| self.number(self.lines[function.at][0].start);
        let ending = format!(".{name}");
        let (mut fitting, mut others): (Vec<_>, Vec<_>) =
            self.functions().into_iter().partition(|it| {
                (it.name == name || it.name.ends_with(&ending))
                    && line.is_none_or(|line| line == number(it))
            });
        let is_overload = |function: &Function| {
            let mut decorators = self.lines[function.decorators..function.at].iter();
            decorators.any(|line| line.last().is_some_and(|it| it.is("overload")))
        };
        narrow(&mut fitting, |it| it.name == name);
        narrow(&mut fitting, |it| !is_overload(it));
        if fitting.len() == 1 {
            return Ok(fitting.remove(0));
        } else if !fitting.is_empty() {
            let names = list(fitting.iter().map(|it| format!("{}:{}", it.name, number(it))));
            let message = format!("`{wanted}` could be {names}; name one of those");
            return Err(Error::new(ErrorKind::Invalid, message));
        }
        let last = |dotted: &str| last_part(dotted).to_lowercase();
        others.sort_by_cached_key(|it| strsim::levenshtein(&last(&it.name), &last(name)));
        let names = if others.is_empty() {
            "none".into()
        } else {
            list(others.into_iter().map(|it| it.name))
        };
        Err(Error::new(
            ErrorKind::NotFound,
            format!("there is no function `{wanted}`; it has {names}"),
        ))
    }

    fn site(&self, function: &Function) -> BodyLocation {
        let text = self.text;
        let line = &self.lines[function.at];
        let block = &self.lines[function.at + 1..function.end];
        let colon = line.iter().position(|it| it.depth == 0 && it.is(":"));
        let (header, inline) = line.split_at(colon.map_or(line.len(), |at| at + 1));
        let header_end = header.last().map_or(0, Token::end);
        let lines = [inline].into_iter().chain(block.iter().map(Vec::as_slice));
        let statements =
            lines.flat_map(|line| line.split(|it| it.is(";"))).filter(|it| !it.is_empty());
        let statements: Vec<_> = statements.collect();
        let docstring = statements.first().filter(|it| it.iter().all(|it| it.kind == Kind::Text));
        let docstring = docstring.and_then(|it| Some(it[0].start..it.last()?.end()));
        let body = &statements[usize::from(docstring.is_some())..];

        let kept = docstring.as_ref().map_or(header_end, |it| it.end);
        let last = block.last().unwrap_or(line).last().map_or(0, Token::end);
        let (base, step) = self.indentation(function);
        let newline = self.newline(header_end);
        let mut lead = if colon.is_some() { String::new() } else { ":".to_owned() };
        let (replaced, request_end) = if !inline.is_empty() || colon.is_none() && block.is_empty() {
            // A comment after `def f(): pass` stays on the `def` line.
            lead += &text[last..line_end(text, last)];
            lead.extend(docstring.map(|it| [newline, &base, &text[it]].concat()));
            (header_end..line_end(text, last), kept)
        } else {
            let start = self.after_comments(function, kept, body.first().map(|it| it[0].start));
            let request_end = if docstring.is_some() { kept } else { start };
            // Without its colon, the header is written again from there.
            let from = if colon.is_some() { start } else { header_end };
            lead += &text[from..start];
            (from..line_end(text, last).max(start), request_end)
        };
        let request = &text[self.lines[function.decorators][0].start..request_end];
        BodyLocation {
            name: function.name.clone(),
            header: request
                .replace("\r\n", "\n")
                .replace(&format!("\n{}", margin(text, line)), "\n"),
            has_real_body: !body.iter().all(|it| is_placeholder(it)),
            is_called_on_import: self.is_called_on_import(last_part(&function.name)),
            newline,
            replaced,
            lead,
            base,
            step,
        }
    }

    fn is_called_on_import(&self, name: &str) -> bool {
        // The indentation of the `def` or the test of `__name__` whose block is being passed over.
        let mut skipped = None;
        self.lines.iter().enumerate().any(|(at, line)| {
            if skipped.is_some_and(|indent| self.indent(at) > indent) {
                return false;
            }
            let is_def = line.iter().take(2).any(|it| it.is("def"));
            let is_main = line[0].is("if") && line.iter().any(|it| it.is("__name__"));
            skipped = (is_def || is_main).then(|| self.indent(at));
            let is_call =
                |it: &[Token]| it[0].is(name) && it[1].is("(") || it[0].is("@") && it[1].is(name);
            skipped.is_none() && line.windows(2).any(is_call)
        })
    }

    /// The end of the line of `kept`, or of the comments between it and the first statement.
    fn after_comments(&self, function: &Function, kept: usize, first: Option<usize>) -> usize {
        let text = self.text;
        let tokens = &self.scan.tokens;
        if first.is_some_and(|it| it < line_end(text, kept)) {
            return kept;
        }
        let after = &tokens[tokens.partition_point(|it| it.start < line_end(text, kept))..];
        let comments = after.iter().filter(|it| it.kind != Kind::Newline).take_while(|it| {
            it.kind == Kind::Comment
                && (first.is_some() || indent_at(text, it.start) > self.indent(function.at))
        });
        line_end(text, comments.last().map_or(kept, Token::end))
    }

    /// The margin of the body, and what a block adds to a margin in this file.
    fn indentation(&self, function: &Function) -> (String, String) {
        let step_after = |at: usize| {
            let outer = &self.lines[at];
            let inner = self.lines.get(at + 1)?;
            let step = margin(self.text, inner).strip_prefix(margin(self.text, outer));
            step.filter(|it| !it.is_empty())
        };
        let step = [function.at].into_iter().chain(0..self.lines.len()).find_map(step_after);
        let step = step.unwrap_or("    ");
        let base = match &self.lines[function.at + 1..function.end] {
            [first, ..] => margin(self.text, first).to_owned(),
            [] => [margin(self.text, &self.lines[function.at]), step].concat(),
        };
        (base, step.to_owned())
    }

    /// The line ending that follows `at`, or else the file's first.
    fn newline(&self, at: usize) -> &'static str {
        let ending = |at| {
            let rest = &self.text[line_end(self.text, at)..];
            ["\r\n", "\n", "\r"].into_iter().find(|it| rest.starts_with(it))
        };
        ending(at).or_else(|| ending(0)).unwrap_or("\n")
    }
}

/// Keeps those that are preferred, if there are any.
fn narrow(functions: &mut Vec<Function>, is_preferred: impl Fn(&Function) -> bool) {
    if functions.iter().any(&is_preferred) {
        functions.retain(is_preferred);
    }
}

fn list(names: impl ExactSizeIterator<Item = String>) -> String {
    let more = names.len().saturating_sub(MOST_LISTED);
    let text = names.take(MOST_LISTED).collect::<Vec<_>>().join(", ");
    if more > 0 { format!("{text} and {more} more") } else { text }
}
