//! What names mean in a project, whatever the request.

use std::collections::{BTreeMap, HashSet};
use std::sync::OnceLock;

use namebound_entity::{Catalog, Entity, EntityId};

use super::header::Header;
use super::imports;
use super::members::{Checked, Members, Value};
use super::modules::Modules;
use crate::dotted::{first_part, last_part};
use crate::known;
use crate::schema::{self, Import, kind, tag};

/// Imports that lead to imports, or bases to bases, are followed this far.
const FARTHEST: usize = 64;

type Seen<'a> = HashSet<(EntityId, &'a str)>;

pub(crate) struct ProjectIndex {
    /// With a module added at its end for each folder that has no `__init__.py` in it.
    pub(super) catalog: Catalog,
    /// For each entity, the definitions directly in it.
    children: Vec<Vec<EntityId>>,
    pub(super) modules: Modules,
    /// What `from … import` can fetch, by its name.
    pub(super) importable: BTreeMap<String, Vec<EntityId>>,
    /// What the project imports from outside itself, by the name that it gives: the statement.
    pub(super) borrowed: BTreeMap<String, String>,
    members: Vec<OnceLock<Box<Members>>>,
    ancestries: Vec<OnceLock<Box<Ancestry>>>,
}

/// A class and all that it inherits from.
#[derive(Default)]
pub(super) struct Ancestry {
    /// Those in the project, nearest first.
    pub classes: Vec<EntityId>,
    /// The last part of the name of each other base.
    pub outside: Vec<String>,
}

impl ProjectIndex {
    pub fn new(catalog: &Catalog) -> Self {
        let mut whole = catalog.clone();
        let modules = Modules::new(&mut whole);
        let mut project = Self {
            catalog: whole,
            children: Vec::new(),
            modules,
            importable: BTreeMap::new(),
            borrowed: BTreeMap::new(),
            members: Vec::new(),
            ancestries: Vec::new(),
        };
        let files: Vec<_> =
            (0..catalog.entities.len()).filter(|&id| project.is(id, kind::MODULE)).collect();
        let count = project.catalog.entities.len();
        project.children = vec![Vec::new(); count];
        for (id, entity) in catalog.entities.iter().enumerate() {
            if let Some(parent) = entity.parent.filter(|_| entity.kind != kind::MODULE) {
                project.children[parent].push(id);
            }
        }
        project.members.resize_with(count, OnceLock::new);
        project.ancestries.resize_with(count, OnceLock::new);
        files.iter().for_each(|&id| project.add_importable(id));
        project.borrowed = project.find_borrowed(&files);
        project
    }

    fn add_importable(&mut self, module: EntityId) {
        let is_script = ["__main__", "conftest", "setup"].contains(&self.name(module));
        if is_script || schema::import_statement(&self.catalog, module).is_none() {
            return;
        }
        let mut definitions = self.definitions(module);
        definitions.retain(|name, _| !self.is_unbound_on_import(module, name));
        let ids: Vec<_> = definitions.into_values().chain([module]).collect();
        for id in ids {
            self.importable.entry(self.name(id).into()).or_default().push(id);
        }
    }

    fn find_borrowed(&self, files: &[EntityId]) -> BTreeMap<String, String> {
        let mut counts = BTreeMap::<_, usize>::new();
        for &module in files.iter().filter(|&&id| !self.is_test(id)) {
            for Import { name, target, path, .. } in schema::imports(&self.catalog, module) {
                let top = first_part(target);
                let is_outside = self.module(Some(module), top).is_none();
                if name != "*" && !["", "__future__"].contains(&top) && is_outside {
                    *counts.entry((name, path.unwrap_or(target), path.is_some())).or_default() += 1;
                }
            }
        }
        let mut ranked: Vec<_> = counts.into_iter().collect();
        // The commonest meaning of a name comes last, and so is the one kept.
        ranked.sort_by_key(|&(_, count)| count);
        let statements = ranked.into_iter().map(|((name, target, is_plain), _)| {
            let statement = if is_plain {
                format!("import {target}")
            } else {
                imports::statement(target, name)
            };
            (name.to_owned(), statement)
        });
        statements.collect()
    }

    pub(super) fn ids(&self) -> std::ops::Range<EntityId> {
        0..self.catalog.entities.len()
    }

    pub(super) fn entity(&self, id: EntityId) -> &Entity {
        &self.catalog.entities[id]
    }

    pub(super) fn name(&self, id: EntityId) -> &str {
        &self.entity(id).name
    }

    pub(super) fn is(&self, id: EntityId, kind: &str) -> bool {
        self.entity(id).kind == kind
    }

    pub(super) fn is_function(&self, id: EntityId) -> bool {
        self.is(id, kind::FUNCTION) || self.is(id, kind::METHOD)
    }

    pub(super) fn dotted(&self, id: EntityId) -> String {
        schema::qualified_name(&self.catalog, id)
    }

    pub(super) fn file(&self, id: EntityId) -> &str {
        schema::file(&self.catalog, id)
    }

    pub(super) fn module_of(&self, id: EntityId) -> EntityId {
        schema::module_of(&self.catalog, id)
    }

    /// A module and all that is defined in it.
    pub(super) fn inside(&self, module: EntityId) -> impl Iterator<Item = EntityId> {
        (module..self.ids().end).take_while(move |&id| self.module_of(id) == module)
    }

    /// A function's signature, which is empty if it cannot be read.
    pub(super) fn header(&self, function: EntityId) -> Header {
        Header::read(schema::signature(&self.catalog, function)).unwrap_or_default()
    }

    /// The module that an import of `dotted` gives in the module `from`.
    pub(super) fn module(&self, from: Option<EntityId>, dotted: &str) -> Option<EntityId> {
        self.modules.find(from, dotted)
    }

    /// The modules that were read from a file.
    pub(super) fn files(&self) -> impl Iterator<Item = EntityId> {
        self.ids().filter(|&id| self.is(id, kind::MODULE) && !self.file(id).is_empty())
    }

    pub(super) fn children(&self, id: EntityId) -> &[EntityId] {
        &self.children[id]
    }

    pub(super) fn is_test(&self, id: EntityId) -> bool {
        self.file(id).split('/').any(|part| {
            ["test", "tests", "tests.py", "conftest.py"].contains(&part)
                || part.starts_with("test_")
                || part.ends_with("_test.py")
        })
    }

    /// One definition for each name: the first that is no overload, setter or deleter.
    pub(super) fn definitions(&self, holder: EntityId) -> BTreeMap<&str, EntityId> {
        let mut ids = self.children[holder].clone();
        ids.sort_by_key(|&id| std::cmp::Reverse((self.is_secondary(id), id)));
        ids.into_iter().map(|id| (self.name(id), id)).collect()
    }

    fn is_secondary(&self, id: EntityId) -> bool {
        [tag::OVERLOAD, tag::SETTER, tag::DELETER].iter().any(|it| self.entity(id).has_tag(it))
    }

    pub(super) fn definition(&self, holder: EntityId, name: &str) -> Option<EntityId> {
        let named = self.children[holder].iter().copied().filter(|&id| self.name(id) == name);
        named.min_by_key(|&id| self.is_secondary(id))
    }

    /// What may follow a dot after a module or a class.
    pub(super) fn members(&self, id: EntityId) -> &Members {
        self.members[id].get_or_init(|| {
            if self.is(id, kind::CLASS) {
                return Box::new(Members::of_class(self, self.ancestry(id), 0, &[]));
            }
            // A script called `json.py` does not tell what `json` means to the other files.
            let is_partial =
                self.modules.is_partial(id) || known::is_standard_module(self.dotted(id).as_str());
            let checked = if is_partial { Checked::Nothing } else { Checked::Everything };
            let mut names = Vec::new();
            self.bound_names(id, &mut HashSet::new(), &mut names);
            let values = names.into_iter().filter_map(|name| {
                Some((name.to_owned(), self.lookup(id, name, &mut Seen::new(), 0)?))
            });
            Box::new(Members::of_module(self, id, values.collect(), checked))
        })
    }

    fn bound_names<'a>(
        &'a self,
        module: EntityId,
        seen: &mut HashSet<EntityId>,
        names: &mut Vec<&'a str>,
    ) {
        if seen.len() > FARTHEST * 16 || !seen.insert(module) {
            return;
        }
        names.extend(self.children[module].iter().map(|&id| self.name(id)));
        names.extend(schema::globals(&self.catalog, module));
        for import in schema::imports(&self.catalog, module) {
            match self.module(Some(module), import.target) {
                _ if import.name != "*" => names.push(import.name),
                Some(source) => self.bound_names(source, seen, names),
                None => {}
            }
        }
    }

    /// What a module binds to `name`.
    fn lookup<'a>(
        &'a self,
        module: EntityId,
        name: &'a str,
        seen: &mut Seen<'a>,
        depth: usize,
    ) -> Option<Value> {
        if depth > FARTHEST || !seen.insert((module, name)) {
            return None;
        }
        if let Some(id) = self.definition(module, name) {
            return Some(Value::Entity(id));
        }
        let imports = || schema::imports(&self.catalog, module);
        let mut found = None;
        for import in imports().filter(|it| it.name == name) {
            match self.follow(module, import.target, seen, depth + 1) {
                Value::Opaque => found = Some(Value::Opaque),
                value => return Some(value),
            }
        }
        if found.is_some() || schema::globals(&self.catalog, module).any(|it| it == name) {
            return Some(Value::Opaque);
        }
        let stars = imports()
            .filter(|it| it.name == "*")
            .filter_map(|it| self.module(Some(module), it.target));
        stars
            .filter(|&source| schema::is_exported(&self.catalog, source, name))
            .find_map(|source| self.lookup(source, name, seen, depth + 1))
    }

    fn follow<'a>(
        &'a self,
        from: EntityId,
        target: &'a str,
        seen: &mut Seen<'a>,
        depth: usize,
    ) -> Value {
        let bound = (target.rsplit_once('.')).and_then(|(outer, name)| {
            self.lookup(self.module(Some(from), outer)?, name, seen, depth)
        });
        let entity = bound.filter(|&it| it != Value::Opaque);
        entity
            .or_else(|| self.module(Some(from), target).map(Value::Entity))
            .unwrap_or(Value::Opaque)
    }

    /// The entity that a dotted name stands for at the top of a module.
    pub(super) fn resolve(&self, module: EntityId, dotted: &str) -> Option<EntityId> {
        dotted.split('.').try_fold(module, |owner, name| {
            let is_module = self.is(owner, kind::MODULE);
            if is_module {
                self.members(owner).get(name)?.entity()
            } else {
                self.definition(owner, name)
            }
        })
    }

    pub(super) fn ancestry(&self, class: EntityId) -> &Ancestry {
        self.ancestries[class].get_or_init(|| {
            let mut ancestry = Ancestry::default();
            self.climb(class, &mut HashSet::new(), &mut ancestry);
            ancestry.classes.reverse();
            Box::new(ancestry)
        })
    }

    /// Adds a class after its bases, last base first. Reversed, that is Python's order in all but
    /// contrived cases.
    fn climb(&self, class: EntityId, seen: &mut HashSet<EntityId>, ancestry: &mut Ancestry) {
        if seen.len() > FARTHEST * 4 || !seen.insert(class) {
            return;
        }
        let bases: Vec<_> = schema::bases(&self.catalog, class).collect();
        for base in bases.into_iter().rev() {
            let beside = self.entity(class).parent.and_then(|it| self.definition(it, base));
            let found = beside.or_else(|| self.resolve(self.module_of(class), base));
            // In `class Model(Model)`, the base is the one imported.
            let found = found.filter(|&it| it != class).or_else(|| {
                let module = self.module_of(class);
                let mut imports = schema::imports(&self.catalog, module);
                self.follow(module, imports.find(|it| it.name == base)?.target, &mut Seen::new(), 0)
                    .entity()
            });
            match found.filter(|&it| self.is(it, kind::CLASS)) {
                Some(base) => self.climb(base, seen, ancestry),
                None if known::EMPTY_BASES.contains(last_part(base)) => {}
                None => ancestry.outside.push(last_part(base).into()),
            }
        }
        ancestry.classes.push(class);
    }
}
