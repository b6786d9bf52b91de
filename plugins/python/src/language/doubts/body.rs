//! What a body does, in outline.

use std::collections::HashSet;

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{Expr, ExprCall, Stmt};
use ruff_text_size::Ranged;

use crate::language::header::identifiers;

#[derive(Default)]
pub struct Body<'a> {
    text: &'a str,
    /// Every word of the text, those in strings too.
    pub words: HashSet<&'a str>,
    read: HashSet<&'a str>,
    /// The plain names on the left of an `=`.
    pub assigned: HashSet<&'a str>,
    pub calls: Vec<&'a ExprCall>,
    pub numbers: Vec<f64>,
    /// Whether the function itself, and not one inside it, returns something other than `None`.
    pub returns: bool,
    pub yields: bool,
    pub raises: bool,
    /// Whether it raises after it has set an attribute.
    pub raises_late: bool,
    has_set_attribute: bool,
    /// The statements that are the same as an earlier one of their block.
    pub repeated: usize,
    /// Whether it only raises, or only returns a constant or a name.
    pub is_trivial: bool,
    inner_functions: usize,
}

impl<'a> Body<'a> {
    /// `statements` were parsed from `text`.
    pub fn new(text: &'a str, statements: &'a [Stmt]) -> Self {
        let is_bare = |value: &Expr| value.is_literal_expr() || value.is_name_expr();
        let is_trivial = match statements {
            [Stmt::Return(it)] => it.value.as_deref().is_none_or(is_bare),
            [only] => only.is_raise_stmt(),
            _ => false,
        };
        let words = identifiers(text).collect();
        let mut body = Self { text, words, is_trivial, ..Self::default() };
        body.visit_body(statements);
        body
    }

    /// Whether anything may see the value of a variable.
    pub fn reads(&self, name: &str) -> bool {
        self.read.contains(name) || self.read.contains("locals")
    }
}

impl<'a> Visitor<'a> for Body<'a> {
    fn visit_body(&mut self, block: &'a [Stmt]) {
        let mut seen = HashSet::new();
        self.repeated += block.iter().filter(|it| !seen.insert(&self.text[it.range()])).count();
        visitor::walk_body(self, block);
    }

    fn visit_stmt(&mut self, statement: &'a Stmt) {
        let name = |target: &'a Expr| target.as_name_expr().map(|it| it.id.as_str());
        match statement {
            Stmt::Return(it) if self.inner_functions == 0 => {
                self.returns |= it.value.as_ref().is_some_and(|it| !it.is_none_literal_expr());
            }
            Stmt::Raise(_) | Stmt::Assert(_) => {
                self.raises = true;
                self.raises_late |= self.has_set_attribute;
            }
            Stmt::Assign(it) => self.assigned.extend(it.targets.iter().filter_map(name)),
            Stmt::AugAssign(it) => self.read.extend(name(&it.target)),
            Stmt::Global(it) => self.read.extend(it.names.iter().map(|it| it.as_str())),
            Stmt::Nonlocal(it) => self.read.extend(it.names.iter().map(|it| it.as_str())),
            _ => {}
        }
        let is_function = usize::from(statement.is_function_def_stmt());
        self.inner_functions += is_function;
        visitor::walk_stmt(self, statement);
        self.inner_functions -= is_function;
    }

    fn visit_expr(&mut self, expression: &'a Expr) {
        match expression {
            Expr::Name(name) if !name.ctx.is_store() => _ = self.read.insert(name.id.as_str()),
            Expr::NumberLiteral(it) => self.numbers.extend(self.text[it.range].parse::<f64>().ok()),
            Expr::Attribute(it) => self.has_set_attribute |= it.ctx.is_store(),
            Expr::Call(call) => self.calls.push(call),
            Expr::Yield(_) | Expr::YieldFrom(_) => self.yields |= self.inner_functions == 0,
            _ => {}
        }
        visitor::walk_expr(self, expression);
    }
}
