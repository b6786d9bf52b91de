//! Signs that a body is not what was asked for.
//!
//! `promises` looks for what the `def` line and the docstring say in the `body`, and `arity`
//! compares its calls with their definitions.

mod arity;
mod body;
mod promises;

use std::ops::Range;

use namebound_entity::{Mention, Rendered, Request, word_spans};
use ruff_python_ast::Stmt;

use self::body::Body;
use super::scope::Scope;
use super::verify::{DEF, parse};

/// Fills in the doubts and the unused words of a draft that was accepted with these `mentions`.
pub(super) fn add(
    scope: &Scope,
    request: &Request,
    draft: &str,
    mentions: &[Mention],
    out: &mut Rendered,
) {
    let text = format!("{DEF}{draft}");
    let Ok(parsed) = parse(&text) else { return };
    let [Stmt::FunctionDef(function)] = &parsed.suite()[..] else { return };
    let body = Body::new(&text, &function.body);
    let mut found = Findings { spans: word_spans(request.text()), out };
    promises::check(scope, request.text(), &body, &mut found);

    let is_unread = |name: &&&str| !name.starts_with('_') && !body.reads(name);
    let wrong_calls = body.calls.iter().filter(|call| arity::is_wrong(scope, mentions, call));
    found.count("variable_unused", body.assigned.iter().filter(is_unread).count());
    found.count("arguments_wrong", wrong_calls.count());
    found.count("repeated", body.repeated);
    found.count("trivial", usize::from(body.is_trivial));

    out.unused.sort_by_key(|run| run.start);
    out.unused.dedup();
}

struct Findings<'a> {
    spans: Vec<Range<usize>>,
    out: &'a mut Rendered,
}

impl Findings<'_> {
    fn count(&mut self, name: &str, count: usize) {
        if count > 0 {
            *self.out.doubts.entry(name.into()).or_default() += count as u32;
        }
    }

    /// A doubt about some bytes of the request, whose words the user is shown if it `is_plain`.
    fn bytes(&mut self, name: &str, bytes: Range<usize>, is_plain: bool) {
        self.count(name, 1);
        let start = self.spans.partition_point(|span| span.end <= bytes.start);
        let end = self.spans.partition_point(|span| span.start < bytes.end);
        self.out.unused.extend((is_plain && start < end).then_some(start..end));
    }
}
