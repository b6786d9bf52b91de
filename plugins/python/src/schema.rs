//! How a Python project is laid out as entities, and how to read it back.
//!
//! Nothing is stored that follows from an entity's parents, so read a catalog through these
//! functions. Each takes time in proportion to its answer, and gives an empty one for a fact that
//! the entity lacks.
//!
//! # Panics
//! A function that takes an [`EntityId`] panics if it is not in the catalog.

use std::iter::successors;

use namebound_entity::{Catalog, Entity, EntityId};

/// The name of both the plugin and its language.
pub const LANGUAGE: &str = "python";

/// Values of [`Entity::kind`].
pub mod kind {
    /// A file.
    pub const MODULE: &str = "module";
    /// A `class`.
    pub const CLASS: &str = "class";
    /// A `def` directly in a class.
    pub const METHOD: &str = "method";
    /// Any other `def`.
    pub const FUNCTION: &str = "function";
    /// A name in capitals that a module assigns.
    pub const CONSTANT: &str = "constant";
    /// Any other name that a module assigns.
    pub const VARIABLE: &str = "variable";
    /// A name that a class assigns or declares, or that its methods set on `self` or `cls`.
    pub const FIELD: &str = "field";
    /// A member of an `Enum` or a `Flag`.
    pub const ENUM_MEMBER: &str = "enum_member";
}

/// Values in [`Entity::tags`].
pub mod tag {
    /// An `async def`.
    pub const ASYNC: &str = "async";
    /// Decorated with `staticmethod`.
    pub const STATIC_METHOD: &str = "staticmethod";
    /// Decorated with `classmethod`.
    pub const CLASS_METHOD: &str = "classmethod";
    /// Decorated with `property`, `cached_property` or a property's `getter`.
    pub const PROPERTY: &str = "property";
    /// Decorated with a property's `setter`.
    pub const SETTER: &str = "setter";
    /// Decorated with a property's `deleter`.
    pub const DELETER: &str = "deleter";
    /// Decorated with `abstractmethod`.
    pub const ABSTRACT: &str = "abstract";
    /// Decorated with `overload`.
    pub const OVERLOAD: &str = "overload";
    /// It has a decorator or a metaclass that may make anything of it.
    pub const ALTERED: &str = "altered";
    /// Decorated with `dataclass`.
    pub const DATACLASS: &str = "dataclass";
    /// A dataclass, or a field of one, with the option `init` or `kw_only`.
    pub const CUSTOM_INIT: &str = "custom_init";
    /// A class or a module that makes names as it runs, as with `setattr` or `globals()`.
    pub const DYNAMIC: &str = "dynamic";
    /// A `__getattr__` that gives only names which it spells out. They count among its module's
    /// [`foreign_attributes`](super::foreign_attributes).
    pub const EXHAUSTIVE: &str = "exhaustive";
    /// A variable or a field with an annotation directly in its module or class.
    pub const DECLARED: &str = "declared";
    /// A variable or a field that is given a value directly in its module or class.
    pub const ASSIGNED: &str = "assigned";
    /// A variable or a field whose [`annotation`](super::annotation) follows from its values.
    pub const INFERRED: &str = "inferred";
    /// Its header has a syntax error, or it is a module with one anywhere.
    pub const BROKEN: &str = "broken";
    /// Its name starts with `_`, and is not like `__init__`.
    pub const PRIVATE: &str = "private";
    /// It is inside a function, at any depth.
    pub const LOCAL: &str = "local";
    /// The module of an `__init__.py`.
    pub const PACKAGE: &str = "package";
    /// A module with a `#!` line or an `if __name__ == "__main__":`.
    pub const SCRIPT: &str = "script";
    /// A module with a call, a loop or a `with` at its top level, which importing it would run.
    pub const ACTIVE: &str = "active";
    /// A module that has relative imports.
    pub const RELATIVE: &str = "relative";
}

/// Keys of [`Entity::properties`] and [`Catalog::properties`]. Spaces part the items of a list.
pub mod property {
    /// Of the catalog: see [`folder`](super::folder).
    pub const FOLDER: &str = "folder";
    /// Of a module: its dotted name.
    pub const QUALIFIED_NAME: &str = "qualified_name";
    /// Of a module that can be imported: the statement that does so.
    pub const IMPORT: &str = "import";
    /// Of a module: see [`file`](super::file()).
    pub const FILE: &str = "file";
    /// Of a module: `a.b` for `import a.b`, and `name=target` for every other form.
    pub const IMPORTS: &str = "imports";
    /// Of a module: see [`globals`](super::globals).
    pub const GLOBALS: &str = "globals";
    /// Of a module: see [`typing_only`](super::typing_only).
    pub const TYPING_ONLY: &str = "typing_only";
    /// Of a module: see [`script_only`](super::script_only).
    pub const SCRIPT_ONLY: &str = "script_only";
    /// Of a module: see [`conditional`](super::conditional).
    pub const CONDITIONAL: &str = "conditional";
    /// Of a module: see [`import_tops`](super::import_tops). A line break ends each.
    pub const IMPORT_TOPS: &str = "import_tops";
    /// Of a module with a literal `__all__`: see [`is_exported`](super::is_exported).
    pub const EXPORTS: &str = "exports";
    /// Of a module: see [`foreign_attributes`](super::foreign_attributes).
    pub const FOREIGN_ATTRIBUTES: &str = "foreign_attributes";
    /// Of a class: see [`bases`](super::bases).
    pub const BASES: &str = "bases";
    /// Of a class: see [`attributes`](super::attributes).
    pub const ATTRIBUTES: &str = "attributes";
    /// Of a function or a method: see [`calls`](super::calls).
    pub const CALLS: &str = "calls";
    /// Of a function with definitions inside it: see [`locals`](super::locals).
    pub const LOCALS: &str = "locals";
    /// Of a variable or a field: see [`annotation`](super::annotation).
    pub const ANNOTATION: &str = "annotation";
    /// Of all but a module: see [`line`](super::line()).
    pub const LINE: &str = "line";
    /// Of a definition: see [`body`](super::body).
    pub const BODY: &str = "body";
}

/// One name that a module imports.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Import<'a> {
    /// The name that it binds: `np`, `os` for `import os.path`, or `*` for a star import.
    pub name: &'a str,
    /// The absolute dotted name that it stands for: `numpy`, `os`, or the module before `*`.
    pub target: &'a str,
    /// For an `import` without `as`, all that follows the keyword: `os.path`.
    pub path: Option<&'a str>,
}

/// The absolute path of the project's folder.
pub fn folder(catalog: &Catalog) -> &str {
    catalog.properties.get(property::FOLDER).map_or("", String::as_str)
}

/// The module that holds an entity. A module gives itself.
pub fn module_of(catalog: &Catalog, id: EntityId) -> EntityId {
    outwards(catalog, id).last().unwrap_or(id)
}

/// `app.orders.Cart.total`, or `app.orders.load.<locals>.parse` inside a function.
pub fn qualified_name(catalog: &Catalog, id: EntityId) -> String {
    let mut parts = Vec::new();
    for outer in outwards(catalog, id) {
        let entity = &catalog.entities[outer];
        if outer != id && matches!(entity.kind.as_str(), kind::FUNCTION | kind::METHOD) {
            parts.push("<locals>");
        }
        // An exported catalog gives this property to definitions too.
        let dotted = get(entity, property::QUALIFIED_NAME).filter(|_| entity.kind == kind::MODULE);
        parts.push(dotted.unwrap_or(&entity.name));
    }
    parts.reverse();
    parts.join(".")
}

/// The path of an entity's file from the [`folder`], with `/` between its parts.
pub fn file(catalog: &Catalog, id: EntityId) -> &str {
    get(&catalog.entities[module_of(catalog, id)], property::FILE).unwrap_or_default()
}

/// `import app.orders`, or `from app.orders import Cart` for that class and all its members.
///
/// `None` inside a function, and in a file that no statement can name.
pub fn import_statement(catalog: &Catalog, id: EntityId) -> Option<String> {
    let chain: Vec<&Entity> = outwards(catalog, id).map(|it| &catalog.entities[it]).collect();
    let (module, definitions) = chain.split_last()?;
    let statement = get(module, property::IMPORT).filter(|_| !chain[0].has_tag(tag::LOCAL))?;
    Some(match definitions.last() {
        Some(top) => format!("from {} import {}", get(module, property::QUALIFIED_NAME)?, top.name),
        None => statement.to_owned(),
    })
}

/// From `def`, `async` or `class` to before the colon, on one line. A module has none, and a
/// variable or a field has its name and any annotation, but never its value.
pub fn signature(catalog: &Catalog, id: EntityId) -> &str {
    description(&catalog.entities[id]).0
}

/// The docstring's value without its margin: its first paragraph, or all of it with `full=true`.
pub fn docstring(catalog: &Catalog, id: EntityId) -> &str {
    description(&catalog.entities[id]).1
}

/// The line of `def` or `class`, or the one that binds a variable or a field, from 1.
pub fn line(catalog: &Catalog, id: EntityId) -> Option<usize> {
    get(&catalog.entities[id], property::LINE)?.parse().ok()
}

/// The code after the docstring, if the source was opened with the option `full=true`.
pub fn body(catalog: &Catalog, id: EntityId) -> &str {
    get(&catalog.entities[id], property::BODY).unwrap_or_default()
}

/// What a module imports outside its definitions, in the order written. Branches of `if` or `try`
/// may bind one name to several targets.
pub fn imports(catalog: &Catalog, id: EntityId) -> impl Iterator<Item = Import<'_>> {
    list(catalog, id, property::IMPORTS).map(|item| match item.split_once('=') {
        Some((name, target)) => Import { name, target, path: None },
        None => {
            let top = item.split('.').next().unwrap_or(item);
            Import { name: top, target: top, path: Some(item) }
        }
    })
}

/// The names that a module binds other than by `import`, `def` or `class`, sorted.
pub fn globals(catalog: &Catalog, id: EntityId) -> impl Iterator<Item = &str> {
    list(catalog, id, property::GLOBALS)
}

/// The names among a module's [`imports`] that stand under `if TYPE_CHECKING:` with no `else`.
pub fn typing_only(catalog: &Catalog, id: EntityId) -> impl Iterator<Item = &str> {
    list(catalog, id, property::TYPING_ONLY)
}

/// The names that a module imports or defines under `if __name__ == "__main__":`.
pub fn script_only(catalog: &Catalog, id: EntityId) -> impl Iterator<Item = &str> {
    list(catalog, id, property::SCRIPT_ONLY)
}

/// The names among a module's [`imports`] that it imports only in an `if` or a `try`, sorted.
pub fn conditional(catalog: &Catalog, id: EntityId) -> impl Iterator<Item = &str> {
    list(catalog, id, property::CONDITIONAL)
}

/// Where a module's absolute imports of the project start: `backend/app` for `app.mail`. Each is a
/// folder, or a file without its extension, to be joined to the [`folder`].
pub fn import_tops(catalog: &Catalog, id: EntityId) -> impl Iterator<Item = &str> {
    get(&catalog.entities[id], property::IMPORT_TOPS).unwrap_or_default().lines()
}

/// Whether `import *` takes a name that the module binds: it is in a literal `__all__`, or there is
/// none and it is public. This reads the whole list.
pub fn is_exported(catalog: &Catalog, id: EntityId, name: &str) -> bool {
    let listed = get(&catalog.entities[id], property::EXPORTS);
    listed.map_or(!name.starts_with('_'), |list| list.split(' ').any(|it| it == name))
}

/// A class's bases in order, as written but without subscripts. One that is no dotted name, such
/// as a call, is `?`.
pub fn bases(catalog: &Catalog, id: EntityId) -> impl Iterator<Item = &str> {
    list(catalog, id, property::BASES)
}

/// The names that a class binds in its body other than by `def` or `class`, or that its methods
/// set on `self` or `cls`, sorted.
pub fn attributes(catalog: &Catalog, id: EntityId) -> impl Iterator<Item = &str> {
    list(catalog, id, property::ATTRIBUTES)
}

/// The distinct dotted names that a function or a method calls, sorted: `load`, `self.save`.
pub fn calls(catalog: &Catalog, id: EntityId) -> impl Iterator<Item = &str> {
    list(catalog, id, property::CALLS)
}

/// The variables and imports of a function that has definitions inside it, sorted.
pub fn locals(catalog: &Catalog, id: EntityId) -> impl Iterator<Item = &str> {
    list(catalog, id, property::LOCALS)
}

/// The attributes that a module sets on anything but `self` and `cls`, or asks for with `hasattr`
/// or `getattr`, sorted. `Cart.*` stands for a `setattr` on `Cart` with a computed name.
pub fn foreign_attributes(catalog: &Catalog, id: EntityId) -> impl Iterator<Item = &str> {
    list(catalog, id, property::FOREIGN_ATTRIBUTES)
}

/// Whether it is a constant, a variable, a field or a member of an enum.
pub fn is_variable(catalog: &Catalog, id: EntityId) -> bool {
    let kinds = [kind::CONSTANT, kind::VARIABLE, kind::FIELD, kind::ENUM_MEMBER];
    kinds.contains(&catalog.entities[id].kind.as_str())
}

/// The type of a variable or a field, as `list[Order]`. With the tag `inferred`, it is that of a
/// literal or a parameter that is assigned to it, or the name of what is called for its value.
pub fn annotation(catalog: &Catalog, id: EntityId) -> &str {
    get(&catalog.entities[id], property::ANNOTATION).unwrap_or_default()
}

/// An entity and those around it, as far as its module.
fn outwards(catalog: &Catalog, id: EntityId) -> impl Iterator<Item = EntityId> {
    successors(Some(id), |&inner| {
        let entity = &catalog.entities[inner];
        entity.parent.filter(|&parent| entity.kind != kind::MODULE && parent < inner)
    })
}

fn description(entity: &Entity) -> (&str, &str) {
    let text = entity.description.as_str();
    if entity.kind == kind::MODULE {
        ("", text)
    } else {
        text.split_once('\n').unwrap_or((text, ""))
    }
}

fn list<'a>(catalog: &'a Catalog, id: EntityId, key: &str) -> std::str::SplitTerminator<'a, char> {
    get(&catalog.entities[id], key).unwrap_or_default().split_terminator(' ')
}

fn get<'a>(entity: &'a Entity, key: &str) -> Option<&'a str> {
    entity.properties.get(key).map(String::as_str)
}
