//! Works out which package a module belongs to, if it came with no file.

use std::collections::BTreeMap;
use std::path::PathBuf;

use namebound_entity::EntityId;

use super::project::ProjectIndex;
use crate::module::Module;
use crate::project::overlay::NAMELESS;

/// A new file in the package where the most of the module's relative imports lead somewhere, unless
/// they would lead elsewhere in another that is as good.
pub(super) fn likely_file(project: &ProjectIndex, module: &Module) -> Option<PathBuf> {
    let targets = module.imports.split(' ').filter_map(|it| Some(it.split_once('=')?.1));
    let targets = Vec::from_iter(targets.filter(|it| it.starts_with('.')));
    let modules = &project.modules;
    let mut best = BTreeMap::<usize, BTreeMap<_, _>>::new();
    for package in project.ids().filter(|&id| !targets.is_empty() && !modules.is_partial(id)) {
        let Some(folder) = modules.folder(package) else { continue };
        let ends = targets.iter().map(|target| follow(project, package, target));
        if let Some(ends) = ends.collect::<Option<Vec<_>>>() {
            best.entry(ends.iter().map(|it| it.1).sum()).or_default().insert(ends, folder);
        }
    }
    let (_, mut folders) = best.pop_last()?;
    let (_, folder) = folders.pop_first()?;
    folders.is_empty().then(|| folder.join(format!("{NAMELESS}.py")))
}

/// The last module on the way to a relative target, and how many of the target's parts exist.
fn follow(project: &ProjectIndex, package: EntityId, target: &str) -> Option<(EntityId, usize)> {
    let along = Vec::from_iter(project.modules.along(Some(package), target));
    let &(last, rest) = along.last().filter(|it| !project.modules.is_partial(it.0))?;
    Some((last, along.len() - 1 + usize::from(project.members(last).bound(rest).is_some())))
}
