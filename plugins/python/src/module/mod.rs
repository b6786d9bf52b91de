//! What one file holds. It depends on no other file, so it is the unit that is cached.

pub(crate) mod annotation;
mod cached;
pub(crate) mod decode;
mod getattr;
mod header;
mod lines;
pub(crate) mod names;
mod outline;
pub(crate) mod parse;
mod recover;
mod template;
mod tree;
mod variables;

use std::io::Read;
use std::path::Path;

use namebound_entity::{ErrorKind, Limits};
use namebound_files::File;
use serde::{Deserialize, Serialize};

pub(crate) use cached::CachedModule;
pub(crate) use decode::{declared_encoding, is_exact};
use outline::Outline;
use parse::Parser;
pub(crate) use variables::Variable;

/// Part of the cache's key. Raise it when a [`Module`] changes in shape or content.
pub(crate) const FORMAT: u32 = 11;

/// The parser's offsets have 32 bits, and decoding can treble a file's size.
const LARGEST_FILE: u64 = 1 << 30;

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Module {
    /// Whether the file gave text. If not, there is nothing but a problem.
    pub is_read: bool,
    pub docstring: String,
    /// In the order written, so parents come first.
    pub definitions: Vec<Definition>,
    /// In the order of their lines.
    pub variables: Vec<Variable>,
    /// As in the catalog, except that a relative target still starts with its dots.
    pub imports: String,
    pub globals: String,
    pub typing_only: String,
    pub script_only: String,
    pub conditional: String,
    pub foreign_attributes: String,
    /// Whether it makes names as it runs.
    pub is_dynamic: bool,
    /// Whether it has a `#!` line or an `if __name__ == "__main__":`.
    pub is_script: bool,
    /// Whether a call, a loop or a `with` stands at its top level, under no condition.
    pub is_active: bool,
    /// The names in `__all__`, each followed by a space, if they are all literals.
    pub exports: Option<String>,
    pub problems: Vec<Problem>,
}

/// A `def` or a `class`.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Definition {
    pub is_class: bool,
    pub name: String,
    /// A position in [`Module::definitions`].
    pub parent: Option<usize>,
    pub line: usize,
    /// What its keywords and decorators say, as in [`tag`](crate::schema::tag).
    pub tags: Vec<String>,
    /// The signature, then any docstring on a new line.
    pub description: String,
    pub bases: String,
    /// What a function calls, or the attributes of a class.
    pub names: String,
    /// The variables of a function that has definitions inside it.
    pub locals: String,
    pub body: String,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Problem {
    pub kind: ErrorKind,
    pub line: Option<usize>,
    pub message: String,
}

impl Problem {
    fn of_file(kind: ErrorKind, message: String) -> Self {
        Self { kind, line: None, message }
    }

    /// The problem as a sentence about `file`.
    pub fn describe(&self, file: &Path) -> String {
        match self.line {
            Some(line) => format!("{}:{line}: {}", file.display(), self.message),
            None => format!("{}: {}", file.display(), self.message),
        }
    }
}

impl Module {
    pub fn read(file: &Path, limits: &Limits, is_full: bool) -> Self {
        match text(file, limits) {
            Ok(text) => Self::parse(&text, limits, is_full),
            Err(problem) => Self { problems: vec![problem], ..Self::default() },
        }
    }

    pub fn parse(text: &str, limits: &Limits, is_full: bool) -> Self {
        let mut outline = Outline::new(text, is_full);
        let parser = Parser::new(limits);
        match parser.parse_plainly(outline.text) {
            Ok(parsed) => tree::read(&parsed, &mut outline),
            Err(failure) => recover::read(parser, failure, &mut outline),
        }
        outline.finish()
    }

    /// The same for a text that has been parsed.
    pub fn of_tree(text: &str, parsed: &parse::Parsed) -> Self {
        let mut outline = Outline::new(text, false);
        tree::read(parsed, &mut outline);
        outline.finish()
    }

    pub fn has_syntax_error(&self) -> bool {
        self.problems.iter().any(|problem| problem.kind == ErrorKind::Invalid)
    }
}

pub(crate) fn text(file: &Path, limits: &Limits) -> Result<String, Problem> {
    decode::decode(&bytes(file, limits)?)
}

/// Whether `file` is the `__init__.py` that stands for its folder.
pub(crate) fn is_package_file(file: &Path) -> bool {
    file.file_stem().is_some_and(|stem| stem == "__init__")
}

pub(crate) fn bytes(file: &Path, limits: &Limits) -> Result<Vec<u8>, Problem> {
    let refused = |error| Problem::of_file(ErrorKind::Other, format!("cannot be read: {error}"));
    let most = limits.file_bytes.min(LARGEST_FILE);
    let file = File::open(file).map_err(refused)?;
    let length = file.metadata().map_err(refused)?.len();
    if length > most {
        let message = format!("not read: its {length} bytes are over limits.file_bytes ({most})");
        return Err(Problem::of_file(ErrorKind::Limit, message));
    }
    let mut bytes = Vec::with_capacity(length as usize);
    file.take(most).read_to_end(&mut bytes).map_err(refused)?;
    Ok(bytes)
}
