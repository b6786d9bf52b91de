//! Lays a man or mdoc page out as indented paragraphs, with libmandoc doing the parsing.

mod escape;
mod guard;
mod man;
mod mdoc;
mod writer;

use std::path::Path;

use libmandoc_rs::{
    Compression, Diagnostic, DiagnosticCode, IncludePolicy, MacroSet, ParseOptions, Parser,
};
use namebound_entity::{Error, ErrorKind, Limits, Result};

use writer::Writer;

/// Stands in a paragraph's text before each word, or part of one, that is set in italics. Nothing
/// else tells the flag `-I` with the value `dir` from the flag `-Idir`.
pub const ITALIC: char = '\u{1}';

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
    pub fn parse(source: &[u8], path: &Path, limits: &Limits) -> Result<Self> {
        guard::check_source(source, path, limits)?;
        // With includes denied the parser opens no file of a page's choosing. Its state is
        // thread-local, so pages can be parsed in parallel.
        let options =
            ParseOptions { includes: IncludePolicy::Deny, compression: Compression::Plain };
        let report = Parser::new(options)
            .parse_bytes("page", source)
            .map_err(|error| parser_failure(path, &error.message, limits))?;
        let root = &report.document.root;
        guard::check_tree(root, path, limits)?;
        let mut writer = Writer::default();
        match report.document.macro_set {
            MacroSet::Mdoc => mdoc::write(root, &mut writer),
            MacroSet::Man | MacroSet::None => man::write(root, &mut writer),
        }
        Ok(Self {
            sections: writer.finish(),
            includes: includes(source),
            warnings: report.diagnostics.iter().find_map(|it| loss(it, path)).into_iter().collect(),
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

/// The parser itself reports a redirect only when nothing follows it, not even a blank line.
fn includes(source: &[u8]) -> Vec<String> {
    let requests = source.split(|&byte| byte == b'\n').filter_map(|line| {
        let argument = line.strip_prefix(b".")?.trim_ascii_start().strip_prefix(b"so")?;
        argument.first()?.is_ascii_whitespace().then(|| String::from_utf8_lossy(argument))
    });
    requests.filter_map(|argument| Some(argument.split_whitespace().next()?.into())).collect()
}

/// The warning for a diagnostic which means that text was dropped. The others are about style.
fn loss(diagnostic: &Diagnostic, path: &Path) -> Option<String> {
    let cause = match diagnostic.code? {
        DiagnosticCode::InputProcessingLimit => "a macro, string or loop that does not end",
        _ => "text that is nested too deeply",
    };
    let line = diagnostic.location.map(|at| format!(" at line {}", at.line)).unwrap_or_default();
    Some(format!("{path:?} has {cause}{line}, so some of the page may be missing"))
}

/// The parser's limits have no error kinds of their own.
fn parser_failure(path: &Path, cause: &str, limits: &Limits) -> Error {
    if cause.contains("nesting limit") {
        guard::too_deep(path, limits)
    } else if cause.contains("budget") {
        guard::too_long(path)
    } else {
        Error::new(ErrorKind::Other, format!("cannot parse {path:?}: {cause}"))
    }
}
