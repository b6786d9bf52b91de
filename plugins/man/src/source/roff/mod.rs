//! Lays a man or mdoc page out as indented paragraphs, with libmandoc parsing what is left
//! once `expand` has run the page's own macros.

mod escape;
mod expand;
mod guard;
mod man;
mod mdoc;
mod writer;

use std::path::Path;

use libmandoc_rs::{
    Compression, Diagnostic, DiagnosticCode, IncludePolicy, MacroSet, ParseOptions, Parser,
};
use namebound_entity::{Error, ErrorKind, Limits, Result};

use expand::{Expanded, OverLimit};
use writer::Writer;

/// Stands in a paragraph's text before each word, or part of one, that is set in italics. Nothing
/// else tells the flag `-I` with the value `dir` from the flag `-Idir`.
pub const ITALIC: char = '\u{1}';

const ENDLESS: &str = "a macro, string or loop that does not end";

pub struct Document {
    pub sections: Vec<Section>,
    /// The files that `.so` requests name. They are not read.
    pub includes: Vec<String>,
    pub warnings: Vec<String>,
}

pub struct Section {
    /// In capitals.
    pub title: String,
    pub paragraphs: Vec<Paragraph>,
}

pub struct Paragraph {
    pub role: Role,
    pub indent: Indent,
    /// Never blank. It holds no control character but tabs and [`ITALIC`].
    pub text: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// The title of a subsection.
    Heading,
    /// What a list's item defines.
    Term,
    Prose,
    /// One line of an example, or one row of a table.
    Literal,
}

/// How far in a paragraph starts. Only the order of two indents means anything.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Indent {
    level: usize,
    spaces: usize,
}

impl Document {
    pub fn parse(source: &str, path: &Path, limits: &Limits) -> Result<Self> {
        guard::check_source(source.as_bytes(), path)?;
        let Expanded { text, endless_line } =
            expand::expand(source, limits.nesting).map_err(|excess| match excess {
                OverLimit::Expansion => guard::too_expansive(path),
                OverLimit::Nesting => guard::too_deep(path, limits),
            })?;
        guard::check_source(text.as_bytes(), path)?;
        // With includes denied the parser opens no file of a page's choosing. Its state is
        // thread-local, so pages can be parsed in parallel.
        let options =
            ParseOptions { includes: IncludePolicy::Deny, compression: Compression::Plain };
        let report = Parser::new(options)
            .parse_bytes("page", text.as_bytes())
            .map_err(|error| parser_failure(path, &error.message, limits))?;
        let root = &report.document.root;
        guard::check_tree(root, path, limits)?;
        let mut writer = Writer::default();
        match report.document.macro_set {
            MacroSet::Mdoc => mdoc::write(root, &mut writer),
            MacroSet::Man | MacroSet::None => man::write(root, &mut writer),
        }
        let endless = endless_line.map(|line| format!("{ENDLESS} at line {line}"));
        let loss = endless.or_else(|| report.diagnostics.iter().find_map(loss).map(Into::into));
        let warning = |loss| format!("{path:?} has {loss}, so some of the page may be missing");
        Ok(Self {
            sections: writer.finish(),
            includes: includes(source),
            warnings: loss.map(warning).into_iter().collect(),
        })
    }
}

/// Text for a reader: no italics, and one space between words.
pub fn plain(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for word in text.split_ascii_whitespace() {
        if !plain.is_empty() {
            plain.push(' ');
        }
        plain.extend(word.split(ITALIC));
    }
    plain
}

fn includes(source: &str) -> Vec<String> {
    let requests = source.lines().filter_map(|line| {
        let argument = line.strip_prefix('.')?.trim_ascii_start().strip_prefix("so")?;
        argument.starts_with([' ', '\t']).then_some(argument)
    });
    requests.filter_map(|argument| Some(argument.split_whitespace().next()?.into())).collect()
}

/// The cause, if a diagnostic means that text was dropped. The others are about style.
fn loss(diagnostic: &Diagnostic) -> Option<&'static str> {
    Some(match diagnostic.code? {
        DiagnosticCode::InputProcessingLimit => ENDLESS,
        _ => "text that is nested too deeply",
    })
}

/// The parser's limits have no error kinds of their own.
fn parser_failure(path: &Path, cause: &str, limits: &Limits) -> Error {
    if cause.contains("nesting limit") {
        guard::too_deep(path, limits)
    } else if cause.contains("budget") {
        guard::too_long(path)
    } else {
        Error::new(ErrorKind::Other, format!("{path:?} cannot be parsed: {cause}"))
    }
}
