//! Reads a file that has no syntax error.

use ruff_python_ast::Stmt;
use ruff_python_ast::statement_visitor::{StatementVisitor, walk_stmt};
use ruff_python_ast::token::Token;
use ruff_text_size::Ranged;

use super::getattr::supplied_names;
use super::header::{Header, docstring};
use super::outline::Outline;
use super::parse::Parsed;
use crate::scan::line_end;
use crate::schema::tag;

pub(super) fn read(parsed: &Parsed, outline: &mut Outline) {
    outline.module.docstring = docstring(parsed.suite()).unwrap_or_default().0;
    outline.module.is_active = parsed.suite().iter().any(acts);
    TreeVisitor { tokens: parsed.tokens(), outline }.visit_body(parsed.suite());
}

/// Whether a statement is there for what it does, and not for what it binds.
fn acts(statement: &Stmt) -> bool {
    match statement {
        Stmt::Expr(it) => it.value.is_call_expr(),
        _ => matches!(statement, Stmt::For(_) | Stmt::While(_) | Stmt::With(_)),
    }
}

struct TreeVisitor<'a, 'text> {
    tokens: &'a [Token],
    outline: &'a mut Outline<'text>,
}

impl StatementVisitor<'_> for TreeVisitor<'_, '_> {
    fn visit_stmt(&mut self, statement: &Stmt) {
        let text = self.outline.text;
        self.outline.note(statement, statement.start().into());
        let Some(mut header) = Header::of(statement, text, self.tokens) else {
            return walk_stmt(self, statement);
        };
        if let Some(names) = supplied_names(statement) {
            header.definition.tags.push(tag::EXHAUSTIVE.into());
            names.into_iter().for_each(|name| self.outline.foreign_attributes.add(&[name]));
        }
        if self.outline.enter(header) {
            walk_stmt(self, statement);
            // A definition ends its line, and a comment there belongs to it.
            self.outline.leave(line_end(text, statement.end().into()));
        }
    }
}
