//! What the function's module suggests that a body will use.

use std::collections::BTreeSet;

use namebound_english::{is_stop_word, loose_stem, words};
use namebound_entity::EntityId;

use crate::language::members::Value;
use crate::language::scope::Scope;
use crate::language::sources::Sources;
use crate::schema::{self, kind};

const SHORTEST_ABBREVIATION: usize = 4;

#[derive(Default)]
pub struct Expected {
    /// The stems in the names of nearby functions, constants and members that the docstring has.
    pub stems: BTreeSet<String>,
    /// The imports and constants that nothing in the module uses.
    pub names: Vec<String>,
}

impl Expected {
    pub fn new(scope: &Scope) -> Self {
        let project = &scope.project;
        let Some(module) = scope.module else { return Self::default() };
        let mut nearby = BTreeSet::new();
        for id in project.members(module).values().filter_map(Value::id) {
            let is_holder = project.is(id, kind::CLASS) || project.is(id, kind::MODULE);
            let members = match is_holder {
                true => [project.children(id), project.variables(id)].concat(),
                false => vec![id],
            };
            let others = members.into_iter().filter(|it| !scope.targets.contains(it));
            nearby.extend(others.flat_map(|it| stems(project.name(it))));
        }
        let counts = Sources::new(scope, true).counts();
        let imports = schema::imports(&project.catalog, module);
        let imports = imports.filter(|it| !it.target.starts_with("__future__")).map(|it| it.name);
        let constants = project.variables(module).iter().map(|&id| project.name(id));
        let unused = imports.chain(constants).filter(|&name| counts.get(name) == Some(&1));
        let asked = Vec::from_iter(stems(&scope.header.docstring));
        nearby.retain(|own| asked.iter().any(|it| is_short_for(own, it)));
        Self { stems: nearby, names: unused.map(String::from).collect() }
    }

    /// Whether it is a function or a constant to which neither the request nor the module points.
    pub fn is_unasked(&self, scope: &Scope, id: EntityId) -> bool {
        let project = &scope.project;
        let name = project.name(id);
        let header = &scope.header;
        let asked = Vec::from_iter(stems(&header.signature).chain(stems(&header.docstring)));
        (project.is_function(id)
            || project.is(id, kind::CONSTANT)
            || project.is(id, kind::ENUM_MEMBER))
            && self.names.iter().all(|it| it != name)
            && !stems(name).any(|own| asked.iter().any(|it| is_short_for(&own, it)))
    }
}

/// As `admin` is for `administrator`.
fn is_short_for(stem: &str, other: &str) -> bool {
    stem == other || stem.len() >= SHORTEST_ABBREVIATION && other.starts_with(stem)
}

pub fn stems(text: &str) -> impl Iterator<Item = String> {
    words(text).filter(|word| !is_stop_word(&word.text)).map(|word| loose_stem(&word.text))
}
