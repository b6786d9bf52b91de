//! Looks up every name in some code as Python would, follows the types that are known, and holds
//! attributes and calls against them.
//!
//! It is the same for a whole module, a finished body and a draft. What it cannot know, it lets pass.

mod attributes;
mod blocks;
mod calls;
mod cursor;
mod expressions;
mod imports;
mod misuse;
mod statements;
mod types;

use std::collections::{BTreeSet, HashMap, HashSet};

use namebound_entity::{Diagnostics, EntityId, Mention};
use ruff_python_ast::Stmt;
use ruff_python_ast::visitor::Visitor;
use ruff_text_size::TextRange;

use super::members::Value;
use super::project::ProjectIndex;
use super::scope::Scope;
use crate::known::IMPLICIT_CLASS_METHODS;
use blocks::{Block, BlockKind};
pub(super) use cursor::{Cursor, Slot};
use types::Type;

#[derive(Default)]
pub(super) struct Findings {
    /// In the order in which Python would meet them.
    pub diagnostics: Diagnostics,
    pub mentions: Vec<Mention>,
    /// The `import` statements that a body's module lacks.
    pub imports: BTreeSet<String>,
    /// The attributes that a body reads from values of unknown type.
    pub unchecked: BTreeSet<String>,
    /// What a draft's last word stands for.
    pub slot: Option<Slot>,
}

/// A kind of problem that code may expect and catch.
#[derive(Clone, Copy, PartialEq)]
enum Failure {
    Name,
    Attribute,
    Import,
    Arguments,
}

struct Analysis<'a> {
    project: &'a ProjectIndex,
    module: Option<EntityId>,
    /// Whether the module's relative imports lead anywhere.
    is_placed: bool,
    /// What is around a body. A module has nothing around it.
    scope: Option<&'a Scope>,
    /// Where a draft stops.
    cursor: Option<&'a Cursor<'a>>,
    /// Where each line of a module starts, but the first.
    line_starts: Vec<usize>,
    blocks: Vec<Block<'a>>,
    /// The globals, and the attributes of anything, that the code has set.
    new_globals: HashSet<&'a str>,
    new_attributes: HashSet<&'a str>,
    /// What the `try` and `with` statements around this point expect.
    caught: Vec<Failure>,
    /// The parts of a draft's last statement that an `=` would make targets.
    targets: Vec<TextRange>,
    /// Of a body's expressions, where they are known.
    types: HashMap<TextRange, Type>,
    is_in_annotation: bool,
    depth: usize,
    found: Findings,
}

/// Analyses the statements of `text`, which the project has as `module`.
pub(super) fn of_module(
    project: &ProjectIndex,
    module: EntityId,
    is_placed: bool,
    text: &str,
    statements: &[Stmt],
) -> Findings {
    let mut analysis = Analysis::new(project, Some(module));
    analysis.is_placed = is_placed;
    analysis.line_starts = text.match_indices('\n').map(|(at, _)| at + 1).collect();
    let block = Block { entity: Some(module), ..Block::of(BlockKind::Module, statements) };
    analysis.within(block, |this| this.visit_body(statements));
    analysis.found
}

/// Analyses a body, or with a `cursor` the start of one.
pub(super) fn of_body(scope: &Scope, body: &[Stmt], cursor: Option<&Cursor>) -> Findings {
    let project = &*scope.project;
    let mut analysis = Analysis::new(project, scope.module);
    analysis.is_placed = scope.module.is_some();
    analysis.scope = Some(scope);
    analysis.cursor = cursor;
    let mut block = Block::of(BlockKind::Function, body);
    block.is_async = scope.header.is_async;
    block.class = scope.class;
    let this = analysis.receiver();
    for parameter in &scope.signature.parameters {
        let value = match scope.binding(&parameter.name).map(|it| it.value) {
            Some(Value::Receiver) => this.clone(),
            _ => project.parameter_type(scope.holder, parameter, &this),
        };
        block.add_parameter(&parameter.name, value);
    }
    analysis.within(block, |this| this.visit_body(body));
    analysis.found
}

impl<'a> Analysis<'a> {
    fn new(project: &'a ProjectIndex, module: Option<EntityId>) -> Self {
        Self {
            project,
            module,
            is_placed: false,
            scope: None,
            cursor: None,
            line_starts: Vec::new(),
            blocks: Vec::new(),
            new_globals: HashSet::new(),
            new_attributes: HashSet::new(),
            caught: Vec::new(),
            targets: Vec::new(),
            types: HashMap::new(),
            is_in_annotation: false,
            depth: 0,
            found: Findings::default(),
        }
    }

    /// The type of a body's `self` or `cls`.
    fn receiver(&self) -> Type {
        let Some(scope) = self.scope else { return Type::Unknown };
        let header = &scope.header;
        let takes_class = IMPLICIT_CLASS_METHODS.contains(&&*header.name);
        match scope.class {
            Some(class) if takes_class || header.has_decorator("classmethod") => {
                Type::Subclass(class)
            }
            Some(class) => Type::Instance(class),
            None => Type::Receiver,
        }
    }

    /// Whether the code came with no request, so that its parameters and its place are unknown.
    fn is_anywhere(&self) -> bool {
        self.scope.is_some_and(|it| it.anywhere.is_some())
    }

    fn problem(&mut self, range: TextRange, message: impl Into<String>) {
        self.found.diagnostics.problem(range.into(), message);
    }

    fn expect(&mut self, holds: bool, range: TextRange, otherwise: &str) {
        if !holds {
            self.problem(range, otherwise);
        }
    }

    /// Reports a name that does not exist. Only a module's reader is shown the `candidates`.
    fn unknown<S: AsRef<str>>(
        &mut self,
        range: TextRange,
        message: String,
        name: &str,
        candidates: impl FnOnce(&Self) -> Vec<S>,
    ) {
        // Each problem looks at every name in scope, and a broken file may have thousands.
        const MOST_WITH_CANDIDATES: usize = 200;
        let is_shown =
            self.scope.is_none() && self.found.diagnostics.problems.len() < MOST_WITH_CANDIDATES;
        let candidates = if is_shown { candidates(self) } else { Vec::new() };
        self.found.diagnostics.unknown(range.into(), message, name, candidates);
    }

    fn mention(&mut self, value: Value, range: TextRange) {
        let is_offered = |&id: &EntityId| self.scope.is_some_and(|it| it.is_offered(id));
        if let Some(entity) = value.id().filter(is_offered) {
            self.found.mentions.push(Mention { entity, bytes: range.into() });
        }
    }
}
