//! Signs that a body is not what was asked for.
//!
//! `promises` and `operations` look in the `body` for what the `def` line and the docstring say, and `neighbours`
//! says what the module suggests.
//!
//! Packs weigh doubts by name, so a name never changes its meaning. One that ends in `_unused` or
//! `_missing` is something that the body should use or do, one that ends in `_unasked` something
//! that the request gives no cause for, and `trivial` a body that only raises or returns a constant or a name.
//! `raise_late` is a `raise` after an object has been changed.
//! `attribute_unknown` is an attribute, of a value whose type is unknown, that nothing in the
//! project or among the standard classes has. `any` counts all the others, since few verdicts can
//! fit one weight for them together where they cannot fit one for each.

mod body;
mod neighbours;
mod operations;
mod promises;

use std::collections::BTreeSet;

use namebound_entity::{EntityId, Rendered, Request};
use ruff_python_ast::Stmt;

use self::body::Body;
pub(super) use self::neighbours::Expected;
use super::scope::Scope;
use super::verify::{DEF, References, parse};
use crate::standard;

/// Fills in the doubts and the unused words of a draft that was accepted with these `references`.
pub(super) fn add(
    scope: &Scope,
    request: &Request,
    draft: &str,
    references: &References,
    out: &mut Rendered,
) {
    let text = format!("{DEF}{draft}");
    let Ok(parsed) = parse(&text) else { return };
    let [Stmt::FunctionDef(function)] = &parsed.suite()[..] else { return };
    let body = Body::new(&text, &function.body);
    promises::check(scope, request, &body, out);

    let is_unread = |name: &&&str| !name.starts_with('_') && !body.reads(name);
    let is_unheard_of = |name: &&String| {
        let entities = &scope.project.catalog.entities;
        !request.text().contains(*name)
            && !standard::is_member(name)
            && entities.iter().all(|it| it.name != **name)
    };
    let expected = scope.expected.get_or_init(|| Expected::new(scope));
    let stems = BTreeSet::from_iter(neighbours::stems(draft));
    let is_unasked = |id: &&EntityId| expected.is_unasked(scope, **id);
    let counts = [
        ("word_unused", expected.stems.difference(&stems).count()),
        ("binding_unused", expected.names.iter().filter(|it| !body.reads(it)).count()),
        ("name_unasked", references.entities.iter().filter(is_unasked).count()),
        ("operation_missing", operations::missing(&scope.header.docstring, draft)),
        ("raise_late", usize::from(body.raises_late)),
        ("variable_unused", body.assigned.iter().filter(is_unread).count()),
        ("attribute_unknown", references.unchecked.iter().filter(is_unheard_of).count()),
        ("repeated", body.repeated),
        ("trivial", usize::from(body.is_trivial)),
    ];
    for (doubt, count) in counts {
        (0..count).for_each(|_| out.add_doubt(doubt));
    }
    let total: u32 = out.doubts.values().sum();
    (0..total).for_each(|_| out.add_doubt("any"));
    out.unused.sort_by_key(|run| run.start);
    out.unused.dedup();
}
