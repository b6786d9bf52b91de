//! What the function's module suggests that a body will use.

use std::collections::BTreeSet;

use namebound_english::{is_stop_word, loose_stem, words};

use crate::language::members::Value;
use crate::language::scope::Scope;
use crate::language::sources::Sources;
use crate::schema::{self, kind};

#[derive(Default)]
pub struct Expected {
    /// The docstring's stems that are also in the name of a function, a constant or a member nearby.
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
        Self {
            stems: stems(&scope.header.docstring).filter(|it| nearby.contains(it)).collect(),
            names: unused.map(String::from).collect(),
        }
    }
}

pub fn stems(text: &str) -> impl Iterator<Item = String> {
    words(text).filter(|word| !is_stop_word(&word.text)).map(|word| loose_stem(&word.text))
}
