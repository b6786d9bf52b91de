//! The kinds of entity that each built-in language reads. It would pass over any other in silence.

use namebound_entity::Catalog;

use super::{Outcome, fail};

/// A kind, and those that its parent may have. The empty one stands for no parent.
type Kind = (&'static str, &'static [&'static str]);

const DEFINERS: &[&str] = &["module", "class", "function", "method"];
const LANGUAGES: [(&str, &[Kind]); 3] = [
    ("sql", &[("table", &[""]), ("column", &["table"]), ("metric", &["table"])]),
    ("shell", &[("utility", &[""]), ("flag", &["utility"])]),
    (
        "python",
        &[
            ("module", &["", "module"]),
            ("class", DEFINERS),
            ("function", DEFINERS),
            ("method", &["class"]),
            ("constant", &["module"]),
            ("variable", &["module"]),
            ("field", &["class"]),
            ("enum_member", &["class"]),
        ],
    ),
];

/// `None` for a language whose kinds are not known.
pub(super) fn check(catalog: &Catalog) -> Option<Outcome> {
    let (language, kinds) = LANGUAGES.into_iter().find(|(name, _)| *name == catalog.language)?;
    let all = Vec::from_iter(kinds.iter().map(|(kind, _)| *kind)).join(", ");
    for (id, entity) in catalog.entities.iter().enumerate() {
        let parent = entity.parent.map_or("", |parent| &catalog.entities[parent].kind);
        let fault = match kinds.iter().find(|(kind, _)| *kind == entity.kind) {
            None => format!("has the kind {:?}, and {language} knows only {all}", entity.kind),
            Some((_, parents)) if parents.contains(&parent) => continue,
            Some((kind, ["", ..])) => format!("is a {kind}, which has no parent"),
            Some((kind, parents)) => {
                format!("is a {kind}, whose parent must be a {}", parents.join(" or a "))
            }
        };
        return Some(fail(format!("{:?} {fault}", catalog.qualified_name(id))));
    }
    Some(Ok(format!("all are among those of {language}: {all}")))
}
