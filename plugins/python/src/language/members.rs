//! What may follow a dot.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound;

use namebound_entity::EntityId;

use super::project::{Ancestry, ProjectIndex};
use crate::dotted::first_part;
use crate::known::{self, Words};
use crate::schema::{self, kind, tag};

/// What an expression is known to be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Value {
    /// Something that exists, of which nothing more is known.
    Opaque,
    Entity(EntityId),
    /// `self` or `cls`.
    Receiver,
    /// `super()`.
    Super,
}

impl Value {
    pub fn entity(self) -> Option<EntityId> {
        if let Self::Entity(id) = self { Some(id) } else { None }
    }
}

/// Which uses of a member need it to be known.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Checked {
    Everything,
    Calls,
    Nothing,
}

pub(super) struct Members {
    names: BTreeMap<String, Value>,
    /// Those of a package's members that are only files in its folder.
    unbound: BTreeSet<String>,
    standard: &'static Words,
    /// The functions, methods and classes that are there under their own names, in order.
    pub entities: Vec<EntityId>,
    pub checked: Checked,
}

impl Members {
    fn new(project: &ProjectIndex, names: BTreeMap<String, Value>, checked: Checked) -> Self {
        let own = names.iter().filter_map(|(name, value)| {
            value.entity().filter(|&id| project.name(id) == name && !project.is(id, kind::MODULE))
        });
        let mut entities: Vec<_> = own.collect();
        entities.sort_unstable();
        Self {
            names,
            unbound: BTreeSet::new(),
            standard: &known::OBJECT_MEMBERS,
            entities,
            checked,
        }
    }

    pub fn of_module(
        project: &ProjectIndex,
        module: EntityId,
        mut names: BTreeMap<String, Value>,
        checked: Checked,
    ) -> Self {
        let mut unbound = BTreeSet::new();
        for (name, &id) in project.modules.children(module) {
            names.entry(name.clone()).or_insert_with(|| {
                unbound.insert(name.clone());
                Value::Entity(id)
            });
        }
        Self { unbound, standard: &known::MODULE_MEMBERS, ..Self::new(project, names, checked) }
    }

    /// Leaves out the first `skipped` classes, and learns nothing from the calls of `hidden`.
    pub fn of_class(
        project: &ProjectIndex,
        ancestry: &Ancestry,
        skipped: usize,
        hidden: &[EntityId],
    ) -> Self {
        let classes = ancestry.classes.get(skipped..).unwrap_or_default();
        let mut names = BTreeMap::new();
        for &class in classes.iter().rev() {
            let attributes = schema::attributes(&project.catalog, class);
            for name in attributes {
                names.entry(name.to_owned()).or_insert(Value::Opaque);
            }
            let definitions = project.definitions(class).into_iter();
            names.extend(definitions.map(|(name, id)| (name.to_owned(), Value::Entity(id))));
        }
        let methods = classes.iter().flat_map(|&class| project.children(class));
        let calls = (methods.filter(|id| !hidden.contains(id)))
            .flat_map(|&id| schema::calls(&project.catalog, id))
            .filter_map(|call| call.strip_prefix("self.").or_else(|| call.strip_prefix("cls.")))
            .map(first_part);
        let outside = ancestry.outside.iter().flat_map(|base| known::base_methods(base));
        for name in calls.chain(outside) {
            names.entry(name.to_owned()).or_insert(Value::Opaque);
        }
        let is_open = !ancestry.outside.is_empty()
            || names.contains_key("__getattr__")
            || ancestry.classes.first().is_some_and(|&it| project.name(it).contains("Mixin"));
        Self::new(project, names, if is_open { Checked::Nothing } else { Checked::Everything })
    }

    /// For a `self` whose class is not known.
    pub fn of_any_class(project: &ProjectIndex) -> Self {
        let mut names = BTreeMap::new();
        let mut classes: Vec<_> = project.ids().filter(|&id| project.is(id, kind::CLASS)).collect();
        classes.retain(|&id| !project.entity(id).has_tag(tag::LOCAL));
        classes.sort_by_cached_key(|&id| project.is_test(id));
        for &class in &classes {
            for (name, id) in project.definitions(class) {
                names.entry(name.to_owned()).or_insert(Value::Entity(id));
            }
        }
        for name in classes.iter().flat_map(|&id| schema::attributes(&project.catalog, id)) {
            names.entry(name.to_owned()).or_insert(Value::Opaque);
        }
        Self::new(project, names, Checked::Calls)
    }

    /// For a `self` outside any class: what the other functions of its module call on theirs.
    pub fn of_unknown_class(project: &ProjectIndex, module: EntityId, hidden: &[EntityId]) -> Self {
        let functions = project.children(module).iter().filter(|id| !hidden.contains(id));
        let calls = functions.flat_map(|&id| schema::calls(&project.catalog, id));
        let names = calls.filter_map(|call| call.strip_prefix("self.")).map(first_part);
        Self::new(
            project,
            names.map(|name| (name.to_owned(), Value::Opaque)).collect(),
            Checked::Calls,
        )
    }

    pub fn add(&mut self, name: &str) {
        self.names.entry(name.into()).or_insert(Value::Opaque);
    }

    pub fn get(&self, name: &str) -> Option<Value> {
        let standard = || self.standard.contains(name).then_some(Value::Opaque);
        self.names.get(name).copied().or_else(standard)
    }

    /// What the name means inside the module itself.
    pub fn bound(&self, name: &str) -> Option<Value> {
        self.names.get(name).copied().filter(|_| !self.unbound.contains(name))
    }

    pub fn values(&self) -> impl Iterator<Item = Value> {
        self.names.values().copied()
    }

    pub fn any_starts_with(&self, start: &str) -> bool {
        starting_with(&self.names, start).next().is_some()
            || known::any_starts_with(self.standard, start)
    }
}

pub(super) fn starting_with<'a, T>(
    map: &'a BTreeMap<String, T>,
    start: &'a str,
) -> impl Iterator<Item = &'a str> {
    let names = map.range::<str, _>((Bound::Included(start), Bound::Unbounded));
    names.map(|(name, _)| name.as_str()).take_while(move |name| name.starts_with(start))
}
