//! The names that a statement binds and calls, leaving aside the statements under it.

use ruff_python_ast::visitor::{Visitor, walk_expr, walk_pattern, walk_stmt};
use ruff_python_ast::{Comprehension, Expr, Pattern, Stmt};

use crate::dotted::{base_name, is_self, read_parts};

/// What is done with a name.
#[derive(Clone, Copy)]
pub(crate) enum Use {
    /// Bound in the statement's own scope.
    Bound,
    /// Declared `global`.
    Global,
    /// Set on `self` or `cls`.
    Attribute,
    Called,
}

/// Tells `found` of each use. The name is the parts given, from last to first.
pub(crate) fn find<'a>(statement: &'a Stmt, found: impl FnMut(Use, &[&'a str])) {
    let mut finder = Finder { found, waiting: Vec::new() };
    if let Stmt::Global(global) = statement {
        global.names.iter().for_each(|name| (finder.found)(Use::Global, &[name.as_str()]));
    }
    walk_stmt(&mut finder, statement);
    let mut parts = Vec::new();
    while let Some(expression) = finder.waiting.pop() {
        match expression {
            Expr::Name(it) if it.ctx.is_store() => (finder.found)(Use::Bound, &[it.id.as_str()]),
            Expr::Attribute(it) if it.ctx.is_store() && is_self(&it.value) => {
                (finder.found)(Use::Attribute, &[it.attr.as_str()]);
            }
            Expr::Call(it) if read_parts(&it.func, &mut parts) => {
                (finder.found)(Use::Called, &parts)
            }
            _ => {}
        }
        walk_expr(&mut finder, expression);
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
