//! Finds the class of `self` where a request's place names none, or asks for it.

use namebound_entity::{EntityId, Error, ErrorKind};

use super::header::{Header, identifiers};
use super::project::ProjectIndex;
use crate::schema::{self, kind, tag};

/// The classes that a refusal lists.
const MOST_LISTED: usize = 12;

/// The classes of a file that a new method could go in.
pub(super) fn classes(project: &ProjectIndex, module: EntityId) -> Vec<EntityId> {
    project
        .inside(module)
        .filter(|&id| project.is(id, kind::CLASS) && !project.entity(id).has_tag(tag::LOCAL))
        .collect()
}

/// The class of `self: Cart` or `cls: type["Cart"]`: the one that the module knows by that name,
/// or else the project's only one.
pub(super) fn annotated(
    project: &ProjectIndex,
    header: &Header,
    module: Option<EntityId>,
) -> Option<EntityId> {
    let name = header.first_annotation.last().filter(|_| super::place::has_receiver(header))?;
    let is_it = |&id: &EntityId| project.is(id, kind::CLASS) && project.name(id) == name;
    let known =
        module.and_then(|it| project.resolve(it, name)).filter(|&it| project.is(it, kind::CLASS));
    known.or_else(|| only(project.ids().filter(is_it)))
}

/// The only class, or the only one that calls the method, or that has all that the docstring names.
pub(super) fn choose(
    project: &ProjectIndex,
    header: &Header,
    classes: &[EntityId],
) -> Option<EntityId> {
    let has = |class, name| project.members(class).get(name).is_some();
    let named = code_names(&header.docstring);
    let named: Vec<_> =
        named.filter(|name| classes.iter().any(|&class| has(class, name))).collect();
    let each = || classes.iter().copied();
    only(each())
        .or_else(|| only(each().filter(|&class| calls(project, class, &header.name))))
        .or_else(|| only(each().filter(|&class| named.iter().all(|name| has(class, name)))))
}

fn only(mut ids: impl Iterator<Item = EntityId>) -> Option<EntityId> {
    ids.next().filter(|_| ids.next().is_none())
}

fn calls(project: &ProjectIndex, class: EntityId, method: &str) -> bool {
    let mut calls =
        project.children(class).iter().flat_map(|&id| schema::calls(&project.catalog, id));
    calls.any(|call| matches!(call.split_once('.'), Some(("self" | "cls", name)) if name == method))
}

/// The words that are written as code: `self.size`, `total()`, `net_total`. A plain word such as
/// "total" may only happen to be a member's name.
fn code_names(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split_whitespace();
    let code = words.filter(|word| {
        word.contains(['_', '`'])
            || word.contains("self.")
            || word.trim_start_matches('(').contains('(')
    });
    code.flat_map(identifiers)
}

/// `Cart`, or `Cart.Line` for a class in a class.
fn name_in_file(project: &ProjectIndex, class: EntityId) -> String {
    let module = project.dotted(project.module_of(class));
    project.dotted(class)[module.len() + 1..].to_owned()
}

/// The refusal of a method whose class may be any of `classes`.
pub(super) fn question(
    project: &ProjectIndex,
    header: &Header,
    module: EntityId,
    classes: &[EntityId],
) -> Error {
    let file = project.file(module);
    let method = &header.name;
    let receiver = header.parameters.first().map_or("self", String::as_str);
    let names: Vec<_> =
        classes.iter().take(MOST_LISTED).map(|&it| name_in_file(project, it)).collect();
    let message = match names.first() {
        Some(first) => {
            let more = if classes.len() > names.len() { ", …" } else { "" };
            format!(
                "`{method}` is a method, and {file} has several classes that it could belong to \
                 ({}{more}); say which with a place such as `{file}::{first}`, or write `{receiver}: {first}`",
                names.join(", ")
            )
        }
        None => format!(
            "`{method}` is a method, and {file} has no class; give a place such as `FILE::CLASS`, \
             or write `{receiver}: CLASS`"
        ),
    };
    Error::new(ErrorKind::Refused, message)
}

pub(super) fn remark(project: &ProjectIndex, header: &Header, class: EntityId) -> String {
    let file = project.file(class);
    let class = name_in_file(project, class);
    format!(
        "`{}` was written for the class `{class}`; for another, give the place `{file}::CLASS`",
        header.name
    )
}

pub(super) fn unknown(header: &Header) -> String {
    let receiver = header.parameters.first().map_or("self", String::as_str);
    format!(
        "`{}` stands in no class, so the methods of `{receiver}` are unknown; write `{receiver}: CLASS` to use them",
        header.name
    )
}
