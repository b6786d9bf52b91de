//! Finds where in a project a request belongs.

use std::collections::HashSet;

use namebound_entity::{EntityId, Error, ErrorKind, Result, name_words};

use super::header::Header;
use super::project::Project;
use crate::schema::{self, kind};

/// The module, class or function directly around the function that is asked for.
pub(super) fn holder(
    project: &Project,
    header: &Header,
    place: Option<&str>,
) -> Result<Option<EntityId>> {
    let Some(place) = place else { return Ok(namesake(project, header, None)) };
    let (path, dotted) = place.split_once("::").unwrap_or((place, ""));
    let module = module(project, path)?;
    if dotted.is_empty() {
        return Ok(Some(namesake(project, header, Some(module)).unwrap_or(module)));
    }
    let mut outer: Vec<_> =
        dotted.split(['.', ':']).filter(|it| !["", "<locals>"].contains(it)).collect();
    outer.pop();
    let holder = outer.into_iter().try_fold(module, |holder, name| {
        let missing =
            || Error::new(ErrorKind::NotFound, format!("{path} does not define `{name}`"));
        project.definition(holder, name).ok_or_else(missing)
    });
    holder.map(Some)
}

fn module(project: &Project, path: &str) -> Result<EntityId> {
    let path = path.replace('\\', "/");
    let folder = schema::folder(&project.catalog).replace('\\', "/") + "/";
    let relative = path.strip_prefix(&folder).unwrap_or(&path).trim_start_matches("./");
    let only = || project.files().next().filter(|_| project.files().nth(1).is_none());
    project.files().find(|&id| project.file(id) == relative).or_else(only).ok_or_else(|| {
        let message = format!("{path} is not among the Python files that were read from {folder}");
        Error::new(ErrorKind::NotFound, message)
    })
}

/// What holds the function of the same name that is most like the request.
fn namesake(project: &Project, header: &Header, module: Option<EntityId>) -> Option<EntityId> {
    let wanted = words(&format!("{} {}", header.signature, header.docstring));
    let named = project.ids().filter(|&id| {
        project.name(id) == header.name
            && project.is_function(id)
            && module.is_none_or(|it| it == project.module_of(id))
    });
    let fitting = named.filter(|&id| {
        let other = Header::read(schema::signature(&project.catalog, id)).unwrap_or_default();
        has_receiver(&other) == has_receiver(header)
            && (project.is(id, kind::METHOD) || !header.has_decorator("staticmethod"))
    });
    let scored = fitting.map(|id| (likeness(&wanted, &words(&project.entity(id).description)), id));
    let (_, best) = scored.max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(&a.1)))?;
    project.entity(best).parent
}

pub(super) fn has_receiver(header: &Header) -> bool {
    header.parameters.first().is_some_and(|it| it == "self" || it == "cls")
}

pub(super) fn words(text: &str) -> HashSet<String> {
    name_words(text).into_iter().collect()
}

/// The share of their words that two texts have in common.
fn likeness(a: &HashSet<String>, b: &HashSet<String>) -> f32 {
    let shared = a.intersection(b).count();
    shared as f32 / (a.len() + b.len() - shared).max(1) as f32
}
