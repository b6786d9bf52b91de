//! Gathers a [`Module`], whether from a whole tree or line by line.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use namebound_entity::ErrorKind;
use ruff_python_ast::{ExceptHandler, Expr, Stmt, StmtImportFrom};

use super::header::Header;
use super::names::{self, NameSet, Use};
use super::variables::{Store, Typing, Variables};
use super::{Module, Problem};
use crate::dotted::{dotted, last_part};
use crate::schema::tag;

/// Bytes in a name together with those around it, which every member's qualified name repeats.
const LONGEST_NAME: usize = 1_000;

/// Problems of one file that get a warning each. The rest are counted.
const MOST_PROBLEMS: usize = 10;

pub(super) struct Outline<'a> {
    pub text: &'a str,
    pub module: Module,
    /// Whether to keep bodies, and docstrings past their first paragraph.
    is_full: bool,
    imports: Vec<String>,
    /// How many of the imports of each name stand in an `if` or a `try`.
    conditional: HashMap<String, usize>,
    globals: NameSet,
    pub foreign_attributes: NameSet,
    variables: Variables,
    line_starts: Vec<usize>,
    open: Vec<OpenDefinition>,
    untold_problems: usize,
}

/// A definition whose end is still to come.
struct OpenDefinition {
    index: usize,
    name_bytes: usize,
    block_start: usize,
    /// How far its body has been copied.
    copied: usize,
    is_class: bool,
    names: NameSet,
    locals: NameSet,
    /// Those that still hold their arguments, with their annotations.
    parameters: HashMap<String, String>,
}

impl<'a> Outline<'a> {
    pub fn new(text: &'a str, is_full: bool) -> Self {
        Self {
            text,
            module: Module {
                is_read: true,
                is_script: text.starts_with("#!"),
                ..Module::default()
            },
            is_full,
            imports: Vec::new(),
            conditional: HashMap::new(),
            globals: NameSet::default(),
            foreign_attributes: NameSet::default(),
            variables: Variables::default(),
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
        let Header { mut definition, start, block_start, body_start, parameters } = header;
        let name_bytes = definition.name.len() + self.open.last().map_or(0, |it| it.name_bytes);
        if name_bytes > LONGEST_NAME {
            let message = format!("skipped a definition with a name of over {LONGEST_NAME} bytes");
            self.report(ErrorKind::Unsupported, Some(start), message);
            return false;
        }
        definition.parent = self.open.last().map(|parent| parent.index);
        shorten(&mut definition.description, self.is_full);
        definition.line = self.line(start);
        let index = self.module.definitions.len();
        let is_class = definition.is_class;
        definition.tags.dedup();
        self.module.definitions.push(definition);
        self.open.push(OpenDefinition {
            index,
            name_bytes,
            block_start,
            copied: body_start,
            is_class,
            names: NameSet::default(),
            locals: NameSet::default(),
            parameters,
        });
        true
    }

    /// Ends the open definition. In its parent's body it becomes `...`, so no code is kept twice.
    pub fn leave(&mut self, end: usize) {
        let Some(done) = self.open.pop() else { return };
        self.module.definitions[done.index].names =
            done.names.finish(|it| it.len() <= LONGEST_NAME);
        if done.index + 1 < self.module.definitions.len() {
            self.module.definitions[done.index].locals = done.locals.finish(|_| true);
        }
        if !self.is_full {
            return;
        }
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

    /// Notes what the statement at a byte offset binds and calls, but not the statements under it.
    pub fn note(&mut self, statement: &Stmt, offset: usize) {
        let class = self.open.iter().rposition(|it| it.is_class);
        // Unpickling sets only what the object had before.
        let restores = self
            .open
            .last()
            .is_some_and(|it| self.module.definitions[it.index].name == "__setstate__");
        let mut typing = None;
        names::find(statement, |usage, parts| {
            let is_in_class = class.is_some_and(|it| it + 1 == self.open.len());
            let holder = match (usage, class, self.open.last_mut()) {
                (Use::Bound, _, None) | (Use::Global, ..) => None,
                (Use::Bound, _, Some(function)) if !is_in_class => {
                    function.parameters.remove(parts[0]);
                    return function.locals.add(parts);
                }
                (Use::Bound | Use::Attribute, Some(_), _) => class,
                (Use::Attribute | Use::Foreign, ..) => return self.foreign_attributes.add(parts),
                (Use::Called, _, Some(function)) if !is_in_class => {
                    return function.names.add(parts);
                }
                (Use::DynamicAttribute, Some(class), _) if !restores => {
                    return self.mark_dynamic(self.open[class].index);
                }
                (usage, ..) => {
                    self.module.is_dynamic |= matches!(usage, Use::DynamicGlobal);
                    return;
                }
            };
            holder.map_or(&mut self.globals, |it| &mut self.open[it].names).add(parts);
            let typing = typing.get_or_insert_with(|| {
                Typing::of(statement, self.open.last().map_or(&HashMap::new(), |it| &it.parameters))
            });
            let store = Store {
                parent: holder.map(|it| self.open[it].index),
                name: parts[0],
                line: self.line(offset),
                statement,
                is_direct: matches!(usage, Use::Bound),
            };
            if store.name.len() <= LONGEST_NAME {
                self.variables.add(store, typing);
            }
        });
        match self.open.last_mut() {
            None => self.note_at_top(statement),
            Some(_) if statement.is_function_def_stmt() || statement.is_class_def_stmt() => {}
            Some(open) => {
                let bound = if open.is_class { &mut open.names } else { &mut open.locals };
                names::introduced(statement).into_iter().for_each(|name| bound.add(&[name]));
            }
        }
    }

    fn mark_dynamic(&mut self, class: usize) {
        let tags = &mut self.module.definitions[class].tags;
        if !tags.iter().any(|it| it == tag::DYNAMIC) {
            tags.push(tag::DYNAMIC.into());
        }
    }

    /// Notes what a statement of the module itself imports or exports.
    fn note_at_top(&mut self, statement: &Stmt) {
        let is_all = |target: &Expr| target.as_name_expr().is_some_and(|name| name.id == "__all__");
        for name in branches(statement).flatten().flat_map(imported_names) {
            *self.conditional.entry(name.into()).or_default() += 1;
        }
        let exports = &mut self.module.exports;
        match statement {
            Stmt::ImportFrom(import) => self.note_import(import),
            Stmt::Import(import) => self.imports.extend(import.names.iter().map(|alias| {
                let path = &alias.name;
                alias
                    .asname
                    .as_ref()
                    .map_or_else(|| path.to_string(), |name| [name, "=", path].concat())
            })),
            Stmt::If(it) if it.elif_else_clauses.is_empty() && is_type_checking(&it.test) => {
                let names = it.body.iter().flat_map(imported_names);
                self.module.typing_only.extend(names.flat_map(|name| [name, " "]));
            }
            Stmt::If(it) if is_main_test(&it.test) => {
                self.module.is_script = true;
                let assigned = it.body.iter().filter_map(Stmt::as_assign_stmt);
                let assigned = assigned.filter_map(|it| it.targets.first()?.as_name_expr());
                let names = it.body.iter().flat_map(names::introduced);
                let names = names.chain(assigned.map(|it| it.id.as_str()));
                self.module.script_only.extend(names.flat_map(|name| [name, " "]));
            }
            Stmt::Assign(it) if it.targets.iter().any(is_all) => *exports = names(&it.value),
            Stmt::AnnAssign(it) if is_all(&it.target) => {
                *exports = it.value.as_deref().and_then(names);
            }
            Stmt::AugAssign(it) if is_all(&it.target) => {
                *exports = exports.take().zip(names(&it.value)).map(|(old, new)| old + &new);
            }
            // As in `__all__.extend(…)`.
            Stmt::Expr(it)
                if let Expr::Call(call) = &*it.value
                    && call
                        .func
                        .as_attribute_expr()
                        .is_some_and(|method| is_all(&method.value)) =>
            {
                *exports = None;
            }
            _ => {}
        }
    }

    fn note_import(&mut self, import: &StmtImportFrom) {
        let module = import.module.as_ref().map_or("", |module| module.as_str());
        if module.len() + import.level as usize > LONGEST_NAME {
            return;
        }
        let source = ".".repeat(import.level as usize) + module;
        let dot = if module.is_empty() { "" } else { "." };
        self.imports.extend(import.names.iter().map(|alias| match alias.name.as_str() {
            "*" => ["*=", &source].concat(),
            name => [alias.asname.as_deref().unwrap_or(name), "=", &source, dot, name].concat(),
        }));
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
        shorten(&mut self.module.docstring, self.is_full);
        let mut seen = HashSet::new();
        let imports = self.imports.iter().map(String::as_str).filter(|&it| seen.insert(it));
        self.module.imports = imports.collect::<Vec<_>>().join(" ");
        let tops = self.module.definitions.iter().filter(|it| it.parent.is_none());
        let imported = self.imports.iter().filter_map(|it| it.split(['=', '.']).next());
        let mut counts = HashMap::<_, usize>::new();
        imported.clone().for_each(|name| *counts.entry(name).or_default() += 1);
        let mut conditional = NameSet::default();
        self.conditional.keys().for_each(|name| conditional.add(&[name]));
        self.module.conditional =
            conditional.finish(|name| counts.get(name) == self.conditional.get(name));
        let taken: HashSet<&str> = tops.map(|it| it.name.as_str()).chain(imported).collect();
        self.module.globals = self.globals.finish(|name| !taken.contains(name));
        self.module.foreign_attributes = self.foreign_attributes.finish(|_| true);
        self.module.variables = self.variables.finish();
        self.module.problems.sort_by_key(|problem| problem.line);
        if self.untold_problems > 0 {
            let message = format!("{} more problems", self.untold_problems);
            self.module.problems.push(Problem::of_file(ErrorKind::Invalid, message));
        }
        self.module
    }
}

fn is_type_checking(test: &Expr) -> bool {
    dotted(test).is_some_and(|name| last_part(&name) == "TYPE_CHECKING")
}

fn is_main_test(test: &Expr) -> bool {
    test.as_compare_expr().is_some_and(|it| {
        let sides = || [&*it.left].into_iter().chain(&it.comparators);
        it.ops.iter().all(|operator| operator.is_eq())
            && sides().any(|it| it.as_name_expr().is_some_and(|name| name.id == "__name__"))
            && sides()
                .any(|it| it.as_string_literal_expr().is_some_and(|it| it.value == *"__main__"))
    })
}

/// The blocks of an `if` or a `try`.
fn branches(statement: &Stmt) -> impl Iterator<Item = &[Stmt]> {
    let of_if = statement.as_if_stmt().into_iter().flat_map(|it| {
        [&it.body[..]].into_iter().chain(it.elif_else_clauses.iter().map(|it| &it.body[..]))
    });
    let of_try = statement.as_try_stmt().into_iter().flat_map(|it| {
        let handlers = it.handlers.iter().map(|ExceptHandler::ExceptHandler(it)| &it.body[..]);
        [&it.body[..], &it.orelse[..]].into_iter().chain(handlers)
    });
    of_if.chain(of_try)
}

fn imported_names(statement: &Stmt) -> Vec<&str> {
    let is_import = statement.is_import_stmt() || statement.is_import_from_stmt();
    if is_import { names::introduced(statement) } else { Vec::new() }
}

/// Keeps only the first paragraph, unless all is wanted.
fn shorten(text: &mut String, is_full: bool) {
    if !is_full && let Some(end) = text.find("\n\n") {
        *text = text[..end].to_owned();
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
