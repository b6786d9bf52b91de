//! A catalog as it would be if one file held other text.

use std::ops::Range;
use std::path::{Path, PathBuf};

use namebound_entity::{Catalog, Entity, EntityId};

use super::layout::{Layout, ModuleName};
use super::{Unit, entities};
use crate::dotted::join;
use crate::location::with_slashes;
use crate::module::{Module, is_package_file};
use crate::schema::{self, kind, property, tag};

/// What code that has no file in the project is taken to be called.
pub(crate) const NAMELESS: &str = "__checked__";

pub(crate) struct Overlay {
    /// `None` if the text defines just what the catalog says.
    pub catalog: Option<Catalog>,
    pub module: EntityId,
    /// Whether the file is in the project, so that its relative imports lead somewhere.
    pub is_placed: bool,
}

impl Overlay {
    /// The source gave the first `count` entities of the catalog. `file` is absolute.
    pub fn new(catalog: &Catalog, count: usize, file: Option<&Path>, module: Module) -> Self {
        let folder = Path::new(schema::folder(catalog));
        let relative = file.and_then(|it| relative(folder, it));
        let is_placed = relative.is_some();
        let relative = relative.unwrap_or_else(|| format!("{NAMELESS}.py").into());
        let file = with_slashes(&relative);
        let mut modules = (0..count).filter(|&id| catalog.entities[id].kind == kind::MODULE);
        let old = match modules.find(|&id| schema::file(catalog, id) == file) {
            Some(id) => id..modules.next().unwrap_or(count),
            None => count..count,
        };
        let path = folder.join(&relative);
        let mut name = Layout::new(folder).name(&path);
        if is_placed {
            follow_catalog(&mut name, catalog, count, &relative);
        } else {
            name.qualified = NAMELESS.into();
        }
        let tops = old.clone().take(1).flat_map(|id| schema::import_tops(catalog, id));
        let tops = tops.map(|top| folder.join(top)).collect();
        let new = entities::build(vec![Unit { file, name, module, tops }], folder);
        if is_same(&catalog.entities[old.clone()], &new) {
            return Self { catalog: None, module: old.start, is_placed };
        }
        let module = count - old.len();
        Self { catalog: Some(replace(catalog, count, old, new)), module, is_placed }
    }
}

/// The project's folder has no links in its path, and the file's may.
fn relative(folder: &Path, file: &Path) -> Option<PathBuf> {
    let resolved = file.ancestors().skip(1).find_map(|outer| {
        Some(namebound_files::canonicalize(outer).ok()?.join(file.strip_prefix(outer).ok()?))
    });
    let relative = resolved.as_deref().unwrap_or(file).strip_prefix(folder).ok()?;
    relative.file_name().is_some().then(|| relative.to_owned())
}

/// The project's imports may have shown that its names start elsewhere than its layout suggests.
fn follow_catalog(name: &mut ModuleName, catalog: &Catalog, count: usize, file: &Path) {
    let modules = (0..count).filter(|&id| catalog.entities[id].kind == kind::MODULE);
    let path = |id| Path::new(schema::file(catalog, id));
    let beside = modules.filter(|&id| path(id).parent() == file.parent());
    let Some(id) = beside.min_by_key(|&id| path(id) != file) else { return };
    let qualified = schema::qualified_name(catalog, id);
    let entity = &catalog.entities[id];
    let package = match qualified.strip_suffix(&entity.name) {
        Some(outer) if !entity.has_tag(tag::PACKAGE) => outer.trim_end_matches('.'),
        _ => &qualified,
    };
    if !is_package_file(file) {
        name.qualified = join(package, &name.bare);
    } else if !package.is_empty() {
        name.qualified = package.into();
    }
}

/// What a function calls has no bearing on what exists.
fn is_same(old: &[Entity], new: &[Entity]) -> bool {
    let matters = |(key, _): &(&String, &String)| *key != property::CALLS;
    old.len() == new.len()
        && old.iter().zip(new).all(|(old, new)| {
            old.name == new.name
                && old.kind == new.kind
                && old.description == new.description
                && old.tags == new.tags
                && old.properties.iter().filter(matters).eq(new.properties.iter().filter(matters))
        })
}

fn replace(catalog: &Catalog, count: usize, old: Range<EntityId>, new: Vec<Entity>) -> Catalog {
    let mut replaced = Catalog::new(&catalog.language);
    replaced.properties = catalog.properties.clone();
    for id in (0..old.start).chain(old.end..count) {
        let mut entity = catalog.entities[id].clone();
        let parent = entity.parent.filter(|it| !old.contains(it));
        entity.parent = parent.map(|it| if it < old.start { it } else { it - old.len() });
        replaced.push(entity);
    }
    let first = replaced.entities.len();
    for mut entity in new {
        entity.parent = entity.parent.map(|it| first + it);
        replaced.push(entity);
    }
    replaced
}
