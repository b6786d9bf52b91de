//! Gathers a [`Module`], whether from a whole tree or line by line.

use std::ops::Range;

use namebound_entity::ErrorKind;
use ruff_python_ast::{Expr, Stmt, StmtImportFrom};

use super::header::Header;
use super::{Import, Module, Problem};

/// Bytes in a name together with those around it, which every member's qualified name repeats.
const LONGEST_NAME: usize = 1_000;

/// Problems of one file that get a warning each. The rest are counted.
const MOST_PROBLEMS: usize = 10;

pub(super) struct Outline<'a> {
    pub text: &'a str,
    pub module: Module,
    keeps_imports: bool,
    line_starts: Vec<usize>,
    open: Vec<Open>,
    untold_problems: usize,
}

/// A definition whose end is still to come.
struct Open {
    index: usize,
    name_bytes: usize,
    block_start: usize,
    /// How far its body has been copied.
    copied: usize,
}

impl<'a> Outline<'a> {
    pub fn new(text: &'a str, keeps_imports: bool) -> Self {
        Self {
            text,
            module: Module { is_read: true, ..Module::default() },
            keeps_imports,
            line_starts: text.match_indices('\n').map(|(offset, _)| offset + 1).collect(),
            open: Vec::new(),
            untold_problems: 0,
        }
    }

    /// The line of a byte offset, from 1.
    pub fn line(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset) + 1
    }

    /// Starts a definition inside the one that is open, unless it is refused.
    pub fn enter(&mut self, header: Header) -> bool {
        let Header { mut definition, start, block_start, body_start } = header;
        let name_bytes = definition.name.len() + self.open.last().map_or(0, |it| it.name_bytes);
        if name_bytes > LONGEST_NAME {
            let message = format!("skipped a definition with a name of over {LONGEST_NAME} bytes");
            self.report(ErrorKind::Unsupported, Some(start), message);
            return false;
        }
        definition.parent = self.open.last().map(|parent| parent.index);
        definition.line = self.line(start);
        let index = self.module.definitions.len();
        self.module.definitions.push(definition);
        self.open.push(Open { index, name_bytes, block_start, copied: body_start });
        true
    }

    /// Ends the open definition. In its parent's body it becomes `...`, so no code is kept twice.
    pub fn leave(&mut self, end: usize) {
        let Some(done) = self.open.pop() else { return };
        let text = self.text;
        let part = |range: Range<usize>| text.get(range).unwrap_or_default();
        let body = &mut self.module.definitions[done.index].body;
        body.push_str(part(done.copied..end));
        body.drain(..blank_start(body));
        if let Some(parent) = self.open.last_mut() {
            let body = &mut self.module.definitions[parent.index].body;
            body.extend([part(parent.copied..done.block_start), " ..."]);
            parent.copied = end;
        }
    }

    /// Whether a statement here would belong to the module itself.
    pub fn is_at_top(&self) -> bool {
        self.open.is_empty()
    }

    /// Notes what a statement of the module itself imports or exports.
    pub fn note(&mut self, statement: &Stmt) {
        let is_all = |target: &Expr| target.as_name_expr().is_some_and(|name| name.id == "__all__");
        let exports = &mut self.module.exports;
        match statement {
            Stmt::ImportFrom(import) if self.keeps_imports => self.note_import(import),
            Stmt::Assign(it) if it.targets.iter().any(is_all) => *exports = names(&it.value),
            Stmt::AnnAssign(it) if is_all(&it.target) => {
                *exports = it.value.as_deref().and_then(names);
            }
            Stmt::AugAssign(it) if is_all(&it.target) => {
                *exports = exports.take().zip(names(&it.value)).map(|(old, new)| old + &new);
            }
            _ => {}
        }
    }

    fn note_import(&mut self, import: &StmtImportFrom) {
        let module = import.module.as_ref().map_or("", |module| module.as_str());
        if module.len() <= LONGEST_NAME {
            self.module.imports.extend(import.names.iter().map(|alias| Import {
                level: import.level as usize,
                module: module.to_owned(),
                name: alias.name.to_string(),
                renamed: alias.asname.as_ref().map(ToString::to_string),
            }));
        }
    }

    /// Records a problem at a byte offset, unless its line has just had one.
    pub fn report(&mut self, kind: ErrorKind, offset: Option<usize>, message: String) {
        let line = offset.map(|offset| self.line(offset));
        let problems = &mut self.module.problems;
        if problems.len() == MOST_PROBLEMS {
            self.untold_problems += 1;
        } else if problems.iter().all(|problem| problem.line != line) {
            problems.push(Problem { kind, line, message });
        }
    }

    pub fn finish(mut self) -> Module {
        self.module.problems.sort_by_key(|problem| problem.line);
        if self.untold_problems > 0 {
            let message = format!("{} more problems", self.untold_problems);
            self.module.problems.push(Problem::of_file(ErrorKind::Invalid, message));
        }
        self.module
    }
}

/// The bytes before a body's first line, or before its first statement if that shares a line.
fn blank_start(body: &str) -> usize {
    let blank = body.len() - body.trim_start_matches([' ', '\t', '\n', ';']).len();
    body[..blank].rfind('\n').map_or(blank, |newline| newline + 1)
}

/// The strings of a literal list or tuple, each followed by a space.
fn names(list: &Expr) -> Option<String> {
    let items = match list {
        Expr::List(list) => &list.elts,
        Expr::Tuple(tuple) => &tuple.elts,
        _ => return None,
    };
    items.iter().map(|it| Some(format!("{} ", it.as_string_literal_expr()?.value))).collect()
}
