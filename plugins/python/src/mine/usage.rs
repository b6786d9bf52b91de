//! The names that a function mentions, binds and calls.

use std::collections::HashSet;

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{Alias, Expr, Parameter, Stmt, StmtFunctionDef};

use crate::dotted::{dotted, first_part, is_self, join};

#[derive(Default)]
pub(super) struct Usage {
    /// The bare names that it reads.
    pub names: HashSet<String>,
    /// The names after a dot, whatever is before it.
    pub attributes: HashSet<String>,
    /// Its parameters, variables and inner definitions.
    pub locals: HashSet<String>,
    /// What it assigns on `self` or `cls`.
    pub assigned_attributes: HashSet<String>,
    /// What it calls by a plain or dotted name.
    pub calls: HashSet<String>,
    /// As in `File::imports`.
    pub imports: Vec<(String, String)>,
}

impl Usage {
    pub fn of(function: &StmtFunctionDef, package: &str) -> Self {
        let mut reader = UsageVisitor { usage: Self::default(), package };
        function.decorator_list.iter().for_each(|it| reader.visit_decorator(it));
        function.returns.iter().for_each(|it| reader.visit_expr(it));
        reader.visit_parameters(&function.parameters);
        // A header is evaluated in its class, where a bare name can be a method.
        let usage = &mut reader.usage;
        usage.attributes.extend(usage.names.iter().cloned());
        usage.calls.clear();
        reader.visit_body(&function.body);
        reader.usage
    }

    pub fn of_statement(statement: &Stmt) -> Self {
        let mut reader = UsageVisitor { usage: Self::default(), package: "" };
        reader.visit_stmt(statement);
        reader.usage
    }
}

struct UsageVisitor<'a> {
    usage: Usage,
    package: &'a str,
}

impl Visitor<'_> for UsageVisitor<'_> {
    fn visit_stmt(&mut self, statement: &Stmt) {
        self.usage.locals.extend(match statement {
            Stmt::FunctionDef(it) => Some(it.name.to_string()),
            Stmt::ClassDef(it) => Some(it.name.to_string()),
            _ => None,
        });
        self.usage.imports.extend(imports(statement, self.package));
        visitor::walk_stmt(self, statement);
    }

    fn visit_parameter(&mut self, parameter: &Parameter) {
        self.usage.locals.insert(parameter.name.to_string());
        visitor::walk_parameter(self, parameter);
    }

    fn visit_alias(&mut self, alias: &Alias) {
        self.usage.names.insert(alias.name.to_string());
    }

    fn visit_expr(&mut self, expression: &Expr) {
        let usage = &mut self.usage;
        match expression {
            Expr::Name(name) => {
                let set = if name.ctx.is_store() { &mut usage.locals } else { &mut usage.names };
                set.insert(name.id.to_string());
            }
            Expr::Attribute(it) => {
                usage.attributes.insert(it.attr.to_string());
                if it.ctx.is_store() && is_self(&it.value) {
                    usage.assigned_attributes.insert(it.attr.to_string());
                }
            }
            Expr::Call(call) => usage.calls.extend(dotted(&call.func)),
            _ => {}
        }
        visitor::walk_expr(self, expression);
    }
}

/// The names that a statement in `package` imports, each with its absolute name. That of `*` is
/// the module's.
pub(super) fn imports(statement: &Stmt, package: &str) -> Vec<(String, String)> {
    match statement {
        Stmt::Import(import) => Vec::from_iter(import.names.iter().map(|alias| {
            let top = first_part(&alias.name);
            match &alias.asname {
                Some(renamed) => (renamed.to_string(), alias.name.to_string()),
                None => (top.into(), top.into()),
            }
        })),
        Stmt::ImportFrom(import) => {
            let level = import.level as usize;
            let base = package.rsplitn(level, '.').last().unwrap_or_default();
            let module = join(base, import.module.as_ref().map_or("", |it| it.as_str()));
            Vec::from_iter(import.names.iter().map(|alias| match alias.name.as_str() {
                "*" => ("*".into(), module.clone()),
                name => (alias.asname.as_deref().unwrap_or(name).into(), join(&module, name)),
            }))
        }
        _ => Vec::new(),
    }
}
