//! Finds where in a project a request belongs.

use std::collections::HashSet;

use namebound_entity::{EntityId, Error, ErrorKind, Result, name_words};

use super::header::Header;
use super::project::ProjectIndex;
use super::receiver;
use crate::dotted::is_receiver;
use crate::schema::{self, kind};

/// Where the function that is asked for stands.
#[derive(Default)]
pub(super) struct Place {
    /// The module, class or function directly around it.
    pub holder: Option<EntityId>,
    /// The class of `self`, for a function that takes one and stands outside that class.
    pub class: Option<EntityId>,
    /// What the user should know of a class that was chosen among several.
    pub warning: Option<String>,
}

impl Place {
    fn within(holder: EntityId) -> Self {
        Self { holder: Some(holder), ..Self::default() }
    }
}

pub(super) fn find(project: &ProjectIndex, header: &Header, place: Option<&str>) -> Result<Place> {
    let Some(place) = place else { return anywhere(project, header) };
    let (path, dotted) = place.split_once("::").unwrap_or((place, ""));
    let module = module(project, path)?;
    let mut outer: Vec<_> =
        dotted.split(['.', ':']).filter(|it| !["", "<locals>"].contains(it)).collect();
    let Some(last) = outer.pop() else { return in_file(project, header, module) };
    let holder = outer.into_iter().try_fold(module, |holder, name| {
        let missing =
            || Error::new(ErrorKind::NotFound, format!("{path} does not define `{name}`"));
        project.definition(holder, name).ok_or_else(missing)
    })?;
    match project.definition(holder, last) {
        Some(class) if last != header.name && project.is(class, kind::CLASS) => {
            Ok(Place::within(class))
        }
        _ if holder != module || !is_method(header) => Ok(Place::within(holder)),
        Some(_) => Ok(outside_class(project, header, module)),
        None if receiver::classes(project, module).is_empty() => {
            Ok(outside_class(project, header, module))
        }
        None => in_file(project, header, module),
    }
}

fn anywhere(project: &ProjectIndex, header: &Header) -> Result<Place> {
    if let Some(module) = only_file(project).filter(|_| is_method(header)) {
        return in_file(project, header, module);
    }
    let holder = receiver::annotated(project, header, None);
    let holder = holder.or_else(|| namesakes(project, header, None).first().copied());
    Ok(match holder {
        Some(module) if project.is(module, kind::MODULE) && is_method(header) => {
            outside_class(project, header, module)
        }
        _ => Place { holder, ..Place::default() },
    })
}

/// The place in a file, of which no more is said.
fn in_file(project: &ProjectIndex, header: &Header, module: EntityId) -> Result<Place> {
    let namesakes = namesakes(project, header, Some(module));
    let classes = receiver::classes(project, module);
    // A function that takes `cls` may as well be a decorator of classes.
    let may_be_method = has_receiver(header) && !classes.is_empty() && !namesakes.contains(&module);
    if !is_method(header) && !may_be_method {
        return Ok(Place::within(namesakes.first().copied().unwrap_or(module)));
    }
    let class = match (receiver::annotated(project, header, Some(module)), &namesakes[..]) {
        (Some(class), _) if project.module_of(class) == module => return Ok(Place::within(class)),
        (Some(_), _) => return Ok(outside_class(project, header, module)),
        (None, &[holder]) if holder == module => return Ok(outside_class(project, header, module)),
        (None, &[holder]) if !classes.contains(&holder) => return Ok(Place::within(holder)),
        (None, _) => {
            let rivals: Vec<_> = namesakes.into_iter().filter(|it| classes.contains(it)).collect();
            let rivals = if rivals.is_empty() { &classes } else { &rivals };
            let chosen = receiver::choose(project, header, rivals);
            chosen.ok_or_else(|| receiver::question(project, header, module, rivals))?
        }
    };
    let is_defined = project.definition(class, &header.name).is_some();
    let warning =
        (classes.len() > 1 && !is_defined).then(|| receiver::remark(project, header, class));
    Ok(Place { warning, ..Place::within(class) })
}

/// For a function at the top of a file that takes `self`, to be attached to a class later.
fn outside_class(project: &ProjectIndex, header: &Header, module: EntityId) -> Place {
    // A decorator may bind it to anything, such as a task.
    let classes =
        if header.decorators.is_empty() { receiver::classes(project, module) } else { Vec::new() };
    let class = receiver::annotated(project, header, Some(module));
    let class = class.or_else(|| receiver::choose(project, header, &classes));
    let warning = class.is_none().then(|| receiver::unknown(header));
    Place { holder: Some(module), class, warning }
}

fn only_file(project: &ProjectIndex) -> Option<EntityId> {
    project.files().next().filter(|_| project.files().nth(1).is_none())
}

fn module(project: &ProjectIndex, path: &str) -> Result<EntityId> {
    let path = path.replace('\\', "/");
    let folder = schema::folder(&project.catalog).replace('\\', "/") + "/";
    let relative = path.strip_prefix(&folder).unwrap_or(&path).trim_start_matches("./");
    let named = project.files().find(|&id| project.file(id) == relative);
    named.or_else(|| only_file(project)).ok_or_else(|| {
        let message = format!("{path} is not among the Python files that were read from {folder}");
        Error::new(ErrorKind::NotFound, message)
    })
}

/// What holds the functions of the same name that are most like the request.
fn namesakes(project: &ProjectIndex, header: &Header, module: Option<EntityId>) -> Vec<EntityId> {
    let wanted = words(&format!("{} {}", header.signature, header.docstring));
    let named = project.ids().filter(|&id| {
        project.name(id) == header.name
            && project.is_function(id)
            && module.is_none_or(|it| it == project.module_of(id))
    });
    let fitting = named.filter(|&id| {
        let other = project.header(id);
        has_receiver(&other) == has_receiver(header)
            && (project.is(id, kind::METHOD) || !header.has_decorator("staticmethod"))
    });
    let scored: Vec<_> = fitting
        .map(|id| (likeness(&wanted, &words(&project.entity(id).description)), id))
        .collect();
    let best = scored.iter().map(|it| it.0).fold(0.0, f32::max);
    let holders =
        scored.iter().filter(|it| it.0 == best).filter_map(|it| project.entity(it.1).parent);
    let mut holders: Vec<_> = holders.collect();
    holders.dedup();
    holders
}

pub(super) fn has_receiver(header: &Header) -> bool {
    header.parameters.first().is_some_and(|it| is_receiver(it))
}

/// Whether the header is plainly that of a method.
pub(super) fn is_method(header: &Header) -> bool {
    header.parameters.first().is_some_and(|it| it == "self" || header.has_decorator("classmethod"))
}

pub(super) fn words(text: &str) -> HashSet<String> {
    name_words(text).into_iter().collect()
}

/// The share of their words that two texts have in common.
fn likeness(a: &HashSet<String>, b: &HashSet<String>) -> f32 {
    let shared = a.intersection(b).count();
    shared as f32 / (a.len() + b.len() - shared).max(1) as f32
}
