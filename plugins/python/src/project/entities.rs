//! Turns modules into entities. This is most of the work of reopening a cached project, so text
//! is moved, not copied, and modules are converted in parallel, straight into their places.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use namebound_entity::{Entity, EntityId};
use rayon::prelude::*;

use super::{Unit, aliases};
use crate::module::{Definition, Tag};

const QUALIFIED_NAME: &str = "qualified_name";
const IMPORT: &str = "import";
const CLASS: &str = "class";
const LOCAL: &str = "local";

/// How a unit relates to the others.
struct Place {
    id: EntityId,
    package: Option<EntityId>,
    /// By the name of a definition at its top.
    aliases: BTreeMap<String, Vec<String>>,
}

/// Each module, followed by its definitions.
pub(super) fn build(units: Vec<Unit>) -> Vec<Entity> {
    let places = places(&units);
    let mut entities = vec![Entity::default(); units.iter().map(Unit::entity_count).sum()];
    let mut rest = entities.as_mut_slice();
    let shares: Vec<_> =
        units.iter().filter_map(|unit| rest.split_off_mut(..unit.entity_count())).collect();
    (units, places, shares)
        .into_par_iter()
        .for_each(|(unit, place, share)| fill(share, unit, &place));
    entities
}

fn places(units: &[Unit]) -> Vec<Place> {
    let mut positions: HashMap<&Path, usize> = HashMap::with_capacity(units.len());
    let mut places: Vec<Place> = Vec::with_capacity(units.len());
    let mut id = 0;
    for (position, unit) in units.iter().enumerate() {
        let package = unit.name.path.parent().and_then(|folder| positions.get(folder));
        let package = package.filter(|&&it| units[it].name.is_package).map(|&it| places[it].id);
        places.push(Place { id, package, aliases: BTreeMap::new() });
        // A package sorts before a file of the same name, and Python prefers it too.
        positions.entry(&unit.name.path).or_insert(position);
        id += unit.entity_count();
    }
    for ((position, name), aliases) in aliases::find(units, &positions) {
        places[position].aliases.insert(name.to_owned(), aliases.into_iter().collect());
    }
    places
}

fn fill(entities: &mut [Entity], unit: Unit, place: &Place) {
    let Unit { file, name, module } = unit;
    let mut entity = Entity::new("module", name.bare);
    entity.parent = place.package;
    entity.description.clone_from(&module.docstring);
    entity.tags.extend(name.is_package.then(|| "package".to_owned()));
    entity.tags.extend(privacy(&entity.name));
    if name.is_importable {
        set(&mut entity, IMPORT, ["import ", &name.qualified].concat());
    }
    set(&mut entity, QUALIFIED_NAME, name.qualified);
    set(&mut entity, "docstring", module.docstring);
    set(&mut entity, "file", file.clone());
    entities[0] = entity;
    for (index, definition) in module.definitions.into_iter().enumerate() {
        let holder = definition.parent.map_or(0, |parent| parent + 1);
        let mut entity = member(definition, &entities[holder], holder == 0);
        entity.parent = Some(place.id + holder);
        if holder == 0 {
            entity.aliases = place.aliases.get(&entity.name).cloned().unwrap_or_default();
        }
        set(&mut entity, "file", file.clone());
        entities[index + 1] = entity;
    }
}

fn member(definition: Definition, holder: &Entity, is_at_top: bool) -> Entity {
    let Definition { is_class, name, line, tags, signature, docstring, body, .. } = definition;
    let is_in_class = holder.kind == CLASS;
    let is_in_function = !is_at_top && !is_in_class;
    let kind = match (is_class, is_in_class) {
        (true, _) => CLASS,
        (false, true) => "method",
        (false, false) => "function",
    };
    let outer = holder.properties[QUALIFIED_NAME].as_str();
    let qualified = [outer, if is_in_function { ".<locals>." } else { "." }, &name].concat();
    let import = holder.properties.get(IMPORT).filter(|_| !is_in_function).map(|import| {
        if is_at_top { ["from ", outer, " import ", &name].concat() } else { import.clone() }
    });

    let mut entity = Entity::new(kind, name);
    let separator = if docstring.is_empty() { "" } else { "\n" };
    entity.description = [&signature, separator, &docstring].concat();
    entity.tags.extend(tags.into_iter().map(|tag| tag_name(tag).to_owned()));
    entity.tags.extend(privacy(&entity.name));
    entity.tags.extend((is_in_function || holder.has_tag(LOCAL)).then(|| LOCAL.to_owned()));
    set(&mut entity, "body", body);
    set(&mut entity, "docstring", docstring);
    set(&mut entity, IMPORT, import.unwrap_or_default());
    set(&mut entity, "line", line.to_string());
    set(&mut entity, QUALIFIED_NAME, qualified);
    set(&mut entity, "signature", signature);
    entity
}

/// An empty property is left out.
fn set(entity: &mut Entity, property: &str, value: String) {
    if !value.is_empty() {
        entity.properties.insert(property.to_owned(), value);
    }
}

fn privacy(name: &str) -> Option<String> {
    let is_special = name.starts_with("__") && name.ends_with("__");
    (name.starts_with('_') && !is_special).then(|| "private".to_owned())
}

fn tag_name(tag: Tag) -> &'static str {
    match tag {
        Tag::Async => "async",
        Tag::StaticMethod => "staticmethod",
        Tag::ClassMethod => "classmethod",
        Tag::Property => "property",
        Tag::Setter => "setter",
        Tag::Deleter => "deleter",
        Tag::Abstract => "abstract",
        Tag::Overload => "overload",
        Tag::Broken => "broken",
    }
}
