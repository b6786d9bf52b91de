//! The names that a statement binds and calls, leaving aside the statements under it.

use ruff_python_ast::visitor::{Visitor, walk_expr, walk_pattern, walk_stmt};
use ruff_python_ast::{Comprehension, ExceptHandler, Expr, ExprCall, Pattern, Stmt};

use crate::dotted::{base_name, first_part, is_self, read_parts};

/// What is done with a name.
#[derive(Clone, Copy)]
pub(crate) enum Use {
    /// Bound in the statement's own scope.
    Bound,
    /// Declared `global`.
    Global,
    /// Set on `self` or `cls`.
    Attribute,
    /// Set on anything else, or asked for with `hasattr` or `getattr`.
    Foreign,
    Called,
    /// Attributes of `self` or `cls` are made under computed names. No name is given.
    DynamicAttribute,
    /// The same for the names of the module.
    DynamicGlobal,
}

/// Tells `found` of each use. The name is the parts given, from last to first.
pub(crate) fn find<'a>(statement: &'a Stmt, found: impl FnMut(Use, &[&'a str])) {
    let mut finder = Finder { found, waiting: Vec::new() };
    if let Stmt::Global(global) = statement {
        global.names.iter().for_each(|name| (finder.found)(Use::Global, &[name.as_str()]));
    }
    slots(statement).for_each(|name| (finder.found)(Use::Attribute, &[name]));
    // A table of names that is kept in a variable may be written through it.
    if let Some(usage) = statement.as_assign_stmt().and_then(|it| name_table(&it.value)) {
        (finder.found)(usage, &[]);
    }
    walk_stmt(&mut finder, statement);
    let mut parts = Vec::new();
    while let Some(expression) = finder.waiting.pop() {
        match expression {
            Expr::Name(it) if it.ctx.is_store() => (finder.found)(Use::Bound, &[it.id.as_str()]),
            Expr::Attribute(it) if it.ctx.is_store() => {
                let usage = if is_self(&it.value) { Use::Attribute } else { Use::Foreign };
                (finder.found)(usage, &[it.attr.as_str()]);
                name_table(expression).into_iter().for_each(|usage| (finder.found)(usage, &[]));
            }
            Expr::Subscript(it) if it.ctx.is_store() => {
                name_table(&it.value)
                    .or(name_table(expression))
                    .into_iter()
                    .for_each(|usage| (finder.found)(usage, &[]));
            }
            Expr::Call(it) => {
                if read_parts(&it.func, &mut parts) {
                    (finder.found)(Use::Called, &parts);
                }
                reflection(it, &mut finder.found);
            }
            _ => {}
        }
        walk_expr(&mut finder, expression);
    }
}

/// The names that a statement binds other than as variables: by `def`, `class`, `import` or the
/// `as` of an `except`.
pub(crate) fn introduced(statement: &Stmt) -> Vec<&str> {
    let aliases = match statement {
        Stmt::FunctionDef(it) => return vec![it.name.as_str()],
        Stmt::ClassDef(it) => return vec![it.name.as_str()],
        Stmt::Try(it) => {
            let handlers = it.handlers.iter();
            return handlers
                .filter_map(|ExceptHandler::ExceptHandler(it)| it.name.as_deref())
                .collect();
        }
        Stmt::Import(it) => &it.names[..],
        Stmt::ImportFrom(it) => &it.names[..],
        _ => &[],
    };
    aliases.iter().map(|it| first_part(it.asname.as_ref().unwrap_or(&it.name))).collect()
}

/// The value of a string that could be a name.
pub(super) fn quoted_name(expression: &Expr) -> Option<&str> {
    let value = expression.as_string_literal_expr()?.value.to_str();
    let is_name = !value.is_empty() && value.chars().all(|it| it.is_alphanumeric() || it == '_');
    is_name.then_some(value)
}

fn slots(statement: &Stmt) -> impl Iterator<Item = &str> {
    let is_slots = |it: &Expr| it.as_name_expr().is_some_and(|name| name.id == "__slots__");
    let assignment = statement.as_assign_stmt().filter(|it| it.targets.iter().any(is_slots));
    let items = match assignment.map(|it| &*it.value) {
        Some(Expr::Tuple(it)) => &it.elts[..],
        Some(Expr::List(it)) => &it.elts[..],
        _ => &[],
    };
    items.iter().filter_map(quoted_name)
}

/// What it means to write to `globals()`, `sys.modules[__name__]`, `self.__dict__` or `vars(self)`.
fn name_table(expression: &Expr) -> Option<Use> {
    match expression {
        Expr::Attribute(it) if it.attr.as_str() == "__dict__" && is_self(&it.value) => {
            Some(Use::DynamicAttribute)
        }
        Expr::Subscript(it) if it.slice.as_name_expr()?.id == "__name__" => {
            Some(Use::DynamicGlobal)
        }
        Expr::Call(it) => match (it.func.as_name_expr()?.id.as_str(), &it.arguments.args[..]) {
            ("globals" | "vars", []) => Some(Use::DynamicGlobal),
            ("vars", [object]) if is_self(object) => Some(Use::DynamicAttribute),
            _ => None,
        },
        _ => None,
    }
}

/// Notes a call that sets or seeks a name that it is given as a value.
fn reflection<'a>(call: &'a ExprCall, found: &mut impl FnMut(Use, &[&'a str])) {
    let (function, owner) = match &*call.func {
        Expr::Name(it) => (it.id.as_str(), None),
        Expr::Attribute(it) => (it.attr.as_str(), Some(&*it.value)),
        _ => return,
    };
    match (function, &call.arguments.args[..]) {
        ("setattr" | "__setattr__" | "hasattr" | "getattr", [_, name, ..])
            if let Some(name) = quoted_name(name) =>
        {
            found(Use::Foreign, &[name]);
        }
        ("setattr" | "__setattr__", [object, _, _]) => match object {
            _ if is_self(object) => found(Use::DynamicAttribute, &[]),
            Expr::Name(it) => found(Use::Foreign, &["*", it.id.as_str()]),
            _ => name_table(object).into_iter().for_each(|usage| found(usage, &[])),
        },
        ("update" | "setdefault", _) => {
            owner.and_then(name_table).into_iter().for_each(|usage| found(usage, &[]));
        }
        ("exec", [_, tables @ ..])
            if owner.is_none() && tables.first().is_none_or(|it| name_table(it).is_some()) =>
        {
            found(Use::DynamicGlobal, &[]);
        }
        _ => {}
    }
}

/// The name that a pattern of `match` binds, leaving aside the patterns in it.
pub(crate) fn captured(pattern: &Pattern) -> Option<&str> {
    match pattern {
        Pattern::MatchAs(it) => it.name.as_deref(),
        Pattern::MatchStar(it) => it.name.as_deref(),
        Pattern::MatchMapping(it) => it.rest.as_deref(),
        _ => None,
    }
}

/// A class's bases, with spaces between them.
pub(super) fn bases(bases: &[Expr]) -> String {
    let names = bases.iter().map(|base| base_name(base).unwrap_or_else(|| "?".into()));
    names.collect::<Vec<_>>().join(" ")
}

struct Finder<'a, F> {
    found: F,
    /// A chain of operators is thousands deep, too many to recurse through.
    waiting: Vec<&'a Expr>,
}

impl<'a, F: FnMut(Use, &[&'a str])> Visitor<'a> for Finder<'a, F> {
    fn visit_stmt(&mut self, _: &'a Stmt) {}

    fn visit_expr(&mut self, expression: &'a Expr) {
        self.waiting.push(expression);
    }

    /// Its target is bound in a scope of its own.
    fn visit_comprehension(&mut self, comprehension: &'a Comprehension) {
        self.waiting.push(&comprehension.iter);
        self.waiting.extend(&comprehension.ifs);
    }

    fn visit_pattern(&mut self, pattern: &'a Pattern) {
        if let Some(name) = captured(pattern) {
            (self.found)(Use::Bound, &[name]);
        }
        walk_pattern(self, pattern);
    }
}

/// Gathers names in one string, each followed by a space.
#[derive(Default)]
pub(super) struct NameSet(String);

impl NameSet {
    /// Adds the name that has these parts, from last to first.
    pub fn add(&mut self, parts: &[&str]) {
        for (index, part) in parts.iter().enumerate().rev() {
            self.0.push_str(part);
            self.0.push(if index == 0 { ' ' } else { '.' });
        }
    }

    /// The distinct names, sorted, with spaces between them.
    pub fn finish(self, keep: impl Fn(&str) -> bool) -> String {
        let mut names: Vec<_> = self.0.split_terminator(' ').filter(|it| keep(it)).collect();
        names.sort_unstable();
        names.dedup();
        names.join(" ")
    }
}
