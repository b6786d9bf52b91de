//! Writes tests of text.

use super::Renderer;
use crate::language::keyword::{Kw, Role};
use crate::language::tree::Expr;

impl Renderer<'_> {
    /// A test that one literal and one operator cannot spell, where `not` is empty or `NOT `.
    pub(super) fn text_test(
        &mut self,
        subject: &Expr,
        test: Kw,
        not: &str,
        objects: &[Expr],
    ) -> Option<String> {
        let (Role::Pattern, [Expr::Literal(text)]) = (test.role(), objects) else { return None };
        let left = self.term(subject);
        Some(self.tables.dialect.like(left, not, &self.pattern(test, text)))
    }
}
