//! What mining needs to know of one file.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use namebound_entity::Limits;
use ruff_python_ast::statement_visitor::{StatementVisitor, walk_stmt};
use ruff_python_ast::token::{Token, TokenKind, Tokens};
use ruff_python_ast::{Stmt, StmtClassDef, StmtFunctionDef};
use ruff_text_size::{Ranged, TextRange};

use super::excerpt::Excerpt;
use super::usage::{Usage, imports};
use super::{Hash, hash};
use crate::dotted::{base_name, join};
use crate::location::with_slashes;
use crate::module::decode::decode;
use crate::module::parse::Parser;
use crate::project::layout::ModuleName;

const BODY_TOKENS: RangeInclusive<usize> = 50..=300;

/// Folders of tests, and of other projects' code.
const BARREN_FOLDERS: [&str; 10] = [
    "test",
    "tests",
    "_test",
    "_tests",
    "vendor",
    "vendored",
    "_vendor",
    "_vendored",
    "extern",
    "third_party",
];

#[derive(Default)]
pub(super) struct File {
    /// From the project's folder.
    pub path: PathBuf,
    pub module: String,
    /// What a relative import starts from.
    pub package: String,
    /// Decoded if the file has `functions`, which hold offsets into it. Otherwise as on disk.
    pub bytes: Vec<u8>,
    /// By their names within the module, such as `Cart.total`.
    pub definitions: HashMap<String, Definition>,
    /// Each imported name, or `*`, with the absolute name that it stands for.
    pub imports: Vec<(String, String)>,
    /// Those that could be targets, to judge by this file alone.
    pub functions: Vec<Function>,
    /// The hash of every body of a target's length.
    pub bodies: Vec<Hash>,
}

#[derive(Default)]
pub(super) struct Definition {
    /// Overloads, setters and conditions make it more than one.
    count: usize,
    pub is_class: bool,
    pub bases: Vec<String>,
    /// The statements in a class's block.
    pub members: usize,
    /// A class's attributes that are assigned somewhere other than in `File::functions`.
    pub lasting_attributes: HashSet<String>,
}

pub(super) struct Function {
    /// The classes around it, joined by dots. Empty at the top of a module.
    pub class: String,
    pub name: String,
    pub body: Hash,
    pub excerpt: Excerpt,
    pub usage: Usage,
}

impl Function {
    pub fn qualified_name(&self) -> String {
        join(&self.class, &self.name)
    }
}

impl File {
    pub fn new(path: &Path, name: ModuleName, bytes: Vec<u8>) -> Self {
        let parent = name.qualified.rsplit_once('.').map_or("", |(parent, _)| parent);
        let package = if name.is_package { &name.qualified } else { parent }.to_owned();
        Self { path: path.into(), module: name.qualified, package, bytes, ..Self::default() }
    }

    /// Fills in what the code says, or tells why it cannot.
    pub fn examine(&mut self, limits: &Limits) -> Result<(), String> {
        let text = decode(&self.bytes).map_err(|problem| problem.message)?;
        let parsed = Parser::new(limits).parse(&text).map_err(|_| "it does not parse")?;
        // The copy is written as UTF-8, which a coding line could make into something else.
        let is_fertile = self.is_own_code() && decode(text.as_bytes()).is_ok_and(|it| it == text);
        let text = &*text;
        let tokens = parsed.tokens();
        let class = String::new();
        FileVisitor { file: self, text, tokens, class, is_fertile }.visit_body(parsed.suite());
        let is_single = |name: &str| self.definitions.get(name).is_none_or(|it| it.count == 1);
        self.functions.retain(|it| is_single(&it.class) && is_single(&it.qualified_name()));
        if !self.functions.is_empty() {
            self.bytes = text.into();
        }
        Ok(())
    }

    fn is_own_code(&self) -> bool {
        let name = with_slashes(&self.path);
        let stem = name.rsplit('/').next().and_then(|it| it.strip_suffix(".py"));
        let is_test = |stem: &str| {
            ["test", "tests", "conftest"].contains(&stem)
                || stem.starts_with("test_")
                || stem.ends_with("_test")
        };
        self.path.to_str().is_some()
            && stem.is_some_and(|stem| !is_test(stem))
            && !name.split('/').any(|part| BARREN_FOLDERS.contains(&part))
    }
}

struct FileVisitor<'a> {
    file: &'a mut File,
    text: &'a str,
    tokens: &'a Tokens,
    class: String,
    /// Whether a function here may be a target. One under `if` or `try` has rivals or conditions.
    is_fertile: bool,
}

impl StatementVisitor<'_> for FileVisitor<'_> {
    fn visit_stmt(&mut self, statement: &Stmt) {
        match statement {
            Stmt::FunctionDef(function) => self.function(function),
            Stmt::ClassDef(class) => self.class(class),
            _ => {
                if self.class.is_empty() {
                    self.file.imports.extend(imports(statement, &self.file.package));
                } else if let Stmt::Assign(_) | Stmt::AnnAssign(_) = statement {
                    self.keep_attributes(Usage::of_statement(statement).locals);
                }
                let was_fertile = std::mem::take(&mut self.is_fertile);
                walk_stmt(self, statement);
                self.is_fertile = was_fertile;
            }
        }
    }
}

impl FileVisitor<'_> {
    fn define(&mut self, name: &str) -> &mut Definition {
        let definition = self.file.definitions.entry(join(&self.class, name)).or_default();
        definition.count += 1;
        definition
    }

    fn class(&mut self, class: &StmtClassDef) {
        let definition = self.define(&class.name);
        definition.is_class = true;
        definition.members = class.body.len();
        definition.bases.extend(class.bases().iter().filter_map(base_name));
        let inner = join(&self.class, &class.name);
        let outer = std::mem::replace(&mut self.class, inner);
        self.visit_body(&class.body);
        self.class = outer;
    }

    fn function(&mut self, function: &StmtFunctionDef) {
        self.define(&function.name);
        let usage = Usage::of(function, &self.file.package);
        let has_docstring = (function.body.first().and_then(Stmt::as_expr_stmt))
            .is_some_and(|it| it.value.is_string_literal_expr());
        let body = self.body_hash(&function.body[usize::from(has_docstring)..]);
        self.file.bodies.extend(body);
        let name = function.name.to_string();
        if let Some(body) = body
            && has_docstring
            && self.is_fertile
            && !name.starts_with("test_")
            && let Some(excerpt) = Excerpt::of(function, self.text, self.tokens)
        {
            let class = self.class.clone();
            self.file.functions.push(Function { class, name, body, excerpt, usage });
        } else {
            self.keep_attributes(usage.assigned_attributes);
        }
    }

    fn keep_attributes(&mut self, attributes: HashSet<String>) {
        if let Some(class) = self.file.definitions.get_mut(&self.class) {
            class.lasting_attributes.extend(attributes);
        }
    }

    /// A hash that ignores layout and comments, if the body has a target's length.
    fn body_hash(&self, body: &[Stmt]) -> Option<Hash> {
        let range = TextRange::new(body.first()?.start(), body.last()?.end());
        let words = words(self.tokens.in_range(range), self.text);
        BODY_TOKENS.contains(&words.len()).then(|| hash(&words.join(" ")))
    }
}

/// The tokens other than layout and comments. An f-string is one.
fn words<'a>(tokens: &[Token], text: &'a str) -> Vec<&'a str> {
    use TokenKind::*;
    let mut words = Vec::new();
    let mut open = Vec::new();
    for token in tokens {
        match token.kind() {
            Comment | Newline | NonLogicalNewline | Indent | Dedent => {}
            FStringStart | TStringStart => open.push(token.range()),
            FStringEnd | TStringEnd => {
                let start = open.pop().filter(|_| open.is_empty());
                words.extend(start.map(|start| &text[start.cover(token.range())]));
            }
            _ if open.is_empty() => words.push(&text[token.range()]),
            _ => {}
        }
    }
    words
}
