//! What may follow a dot after a module or a class.

use std::collections::{BTreeMap, BTreeSet};

use namebound_entity::EntityId;

use super::project::{Ancestry, ProjectIndex};
use crate::dotted::first_part;
use crate::known::{self, Words};
use crate::schema::{self, kind, tag};
use crate::standard::Namespace;

/// What a name is bound to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Value {
    /// Something that exists, of which nothing more is known.
    Opaque,
    /// A module, a class or a function.
    Entity(EntityId),
    /// A constant, a variable, a field or a member of an enum.
    Variable(EntityId),
    Standard(&'static Namespace),
    /// `self` or `cls`.
    Receiver,
    /// `super()`.
    Super,
}

impl Value {
    pub fn entity(self) -> Option<EntityId> {
        if let Self::Entity(id) = self { Some(id) } else { None }
    }

    /// The entity, even if it is a variable.
    pub fn id(self) -> Option<EntityId> {
        if let Self::Entity(id) | Self::Variable(id) = self { Some(id) } else { None }
    }
}

pub(super) struct Members {
    names: BTreeMap<String, Value>,
    /// Those of a package's members that are only files in its folder.
    unbound: BTreeSet<String>,
    /// Those that are bound in several ways, so that nothing is known of their values.
    pub ambiguous: BTreeSet<String>,
    standard: &'static Words,
    /// The functions, methods and classes that are there under their own names, in order.
    pub entities: Vec<EntityId>,
    /// Whether there may be more than these.
    pub is_open: bool,
}

impl Members {
    fn new(project: &ProjectIndex, names: BTreeMap<String, Value>) -> Self {
        let own = names.iter().filter_map(|(name, value)| {
            value.entity().filter(|&id| project.name(id) == name && !project.is(id, kind::MODULE))
        });
        let mut entities: Vec<_> = own.collect();
        entities.sort_unstable();
        Self {
            names,
            unbound: BTreeSet::new(),
            ambiguous: BTreeSet::new(),
            standard: &known::OBJECT_MEMBERS,
            entities,
            is_open: false,
        }
    }

    pub fn of_module(
        project: &ProjectIndex,
        module: EntityId,
        mut names: BTreeMap<String, Value>,
    ) -> Self {
        let mut unbound = BTreeSet::new();
        for (name, &id) in project.modules.children(module) {
            names.entry(name.clone()).or_insert_with(|| {
                unbound.insert(name.clone());
                Value::Entity(id)
            });
        }
        let is_exhaustive = |id| project.has_tag(id, tag::EXHAUSTIVE);
        let is_open = project.modules.is_partial(module)
            // A script called `json.py` does not tell what `json` means to the other files.
            || known::is_standard_module(&project.dotted(module))
            || project.has_unknown_names(module)
            || project.is_stub(module)
            || names.get("__getattr__").is_some_and(|it| !it.entity().is_some_and(is_exhaustive))
            || names.contains_key("__path__");
        let imports = schema::imports(&project.catalog, module);
        let imports = BTreeSet::from_iter(imports.map(|it| (it.name, it.target)));
        let variables = project.variables(module).iter().map(|&id| project.name(id));
        let ambiguous = repeated(project, module, imports.iter().map(|it| it.0).chain(variables));
        let standard = &known::MODULE_MEMBERS;
        Self { unbound, ambiguous, standard, is_open, ..Self::new(project, names) }
    }

    /// Leaves out the first `skipped` classes.
    pub fn of_class(project: &ProjectIndex, ancestry: &Ancestry, skipped: usize) -> Self {
        let catalog = &project.catalog;
        let classes = ancestry.classes.get(skipped..).unwrap_or_default();
        let mut names = BTreeMap::new();
        let mut ambiguous = BTreeSet::new();
        for &class in classes.iter().rev() {
            let definitions = project.definitions(class);
            for name in schema::attributes(catalog, class) {
                let value = project.variable(class, name).map_or(Value::Opaque, Value::Variable);
                let known = *names.entry(name.to_owned()).or_insert(value);
                let is_alike = match (known, value) {
                    (Value::Variable(one), Value::Variable(other)) => {
                        schema::annotation(catalog, one) == schema::annotation(catalog, other)
                    }
                    _ => known == value,
                };
                let is_defined = definitions.get(name);
                if !is_alike || is_defined.is_some_and(|&id| !project.has_tag(id, tag::PROPERTY)) {
                    ambiguous.insert(name.to_owned());
                }
            }
            ambiguous.extend(repeated(project, class, std::iter::empty()));
            for (name, id) in definitions {
                if let Some(Value::Variable(_)) = names.insert(name.to_owned(), Value::Entity(id)) {
                    ambiguous.insert(name.to_owned());
                }
            }
        }
        for name in ancestry.standard.iter().flat_map(|base| base.names()) {
            names.entry(name.to_owned()).or_insert(Value::Opaque);
        }
        let is_open = ancestry.has_unknown_base
            || ancestry.classes.iter().any(|&class| project.is_stub(class))
            || names.contains_key("__getattr__")
            || names.contains_key("__getattribute__")
            || ancestry.classes.iter().any(|&class| {
                [tag::ALTERED, tag::DYNAMIC, tag::BROKEN]
                    .iter()
                    .any(|it| project.has_tag(class, it))
            });
        Self { ambiguous, is_open, ..Self::new(project, names) }
    }

    /// For a `self` whose class is not known.
    pub fn of_any_class(project: &ProjectIndex) -> Self {
        let mut names = BTreeMap::new();
        let mut classes: Vec<_> = project.ids().filter(|&id| project.is(id, kind::CLASS)).collect();
        classes.retain(|&id| !project.has_tag(id, tag::LOCAL));
        classes.sort_by_cached_key(|&id| project.is_test(id));
        for &class in &classes {
            for (name, id) in project.definitions(class) {
                names.entry(name.to_owned()).or_insert(Value::Entity(id));
            }
        }
        for name in classes.iter().flat_map(|&id| schema::attributes(&project.catalog, id)) {
            names.entry(name.to_owned()).or_insert(Value::Opaque);
        }
        Self::new(project, names)
    }

    pub fn none(project: &ProjectIndex) -> Self {
        Self::new(project, BTreeMap::new())
    }

    pub fn add(&mut self, name: &str) {
        self.names.entry(name.into()).or_insert(Value::Opaque);
    }

    /// Adds what these functions call on their `self` or `cls`.
    pub fn add_called(
        &mut self,
        project: &ProjectIndex,
        functions: impl Iterator<Item = EntityId>,
    ) {
        let calls = functions.flat_map(|id| schema::calls(&project.catalog, id));
        let own =
            calls.filter_map(|it| it.strip_prefix("self.").or_else(|| it.strip_prefix("cls.")));
        own.for_each(|call| self.add(first_part(call)));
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

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.names.keys().map(String::as_str).chain(self.standard.iter().copied())
    }
}

/// The names that come more than once among the definitions in `holder` and the `others`.
fn repeated<'a>(
    project: &'a ProjectIndex,
    holder: EntityId,
    others: impl Iterator<Item = &'a str>,
) -> BTreeSet<String> {
    let defined = project.children(holder).iter().filter(|&&id| !project.is_secondary(id));
    let mut seen = BTreeSet::new();
    let names = defined.map(|&id| project.name(id)).chain(others);
    names.filter(|&name| !seen.insert(name)).map(String::from).collect()
}
