//! Chooses how much to read around a file.

use std::path::{Path, PathBuf};

use namebound_entity::Limits;

use crate::dotted::first_part;
use crate::known::is_standard_module;
use crate::location::with_slashes;
use crate::module::Module;
use crate::project;

const MARKERS: [&str; 4] = ["pyproject.toml", "setup.py", "setup.cfg", ".git"];

/// The project's folder or else the file itself, and the file's path as that source gives it.
pub(super) fn find(file: &Path, limits: &Limits) -> (PathBuf, String) {
    let shared = [std::env::home_dir(), Some(std::env::temp_dir())];
    let shared: Vec<_> =
        shared.into_iter().flatten().filter_map(|it| it.canonicalize().ok()).collect();
    let imports = Module::read(file, limits, false).imports;
    let root =
        candidates(file, &imports, &shared).find(|folder| project::reads(folder, file, limits));
    let relative = root.or(file.parent()).and_then(|it| file.strip_prefix(it).ok()).unwrap_or(file);
    (root.unwrap_or(file).to_owned(), with_slashes(relative))
}

/// Best first. None is a `shared` folder, such as a home, or holds one.
fn candidates<'a>(
    file: &'a Path,
    imports: &str,
    shared: &[PathBuf],
) -> impl Iterator<Item = &'a Path> {
    let is_private =
        |it: &&Path| it.parent().is_some() && !shared.iter().any(|s| s.starts_with(it));
    let folders: Vec<_> = file.ancestors().skip(1).take_while(is_private).collect();
    let packages = folders.iter().take_while(|it| it.join("__init__.py").exists()).count();
    // A package may have a module called `setup.py`.
    let is_marked = |&(at, folder): &(usize, &&Path)| {
        MARKERS.iter().any(|&it| (at >= packages || it != "setup.py") && folder.join(it).exists())
    };
    let marked = folders.iter().enumerate().find(is_marked).map(|(at, _)| at);
    let start = (packages..folders.len()).rfind(|&at| starts_import(&folders[..=at], imports));
    let order = [marked, start, Some(packages), packages.checked_sub(1), Some(0)];
    order.into_iter().flatten().filter_map(move |at| folders.get(at).copied())
}

/// Whether one of a file's imports starts in the last of the `folders` around it, nearest first.
fn starts_import(folders: &[&Path], imports: &str) -> bool {
    let Some((folder, inner)) = folders.split_last() else { return false };
    let mut targets = imports.split(' ').filter_map(|item| item.rsplit('=').next());
    targets.any(|target| {
        let rest = target.trim_start_matches('.');
        if rest.len() < target.len() {
            return target.len() - rest.len() == inner.len();
        }
        // All but its last part is a module. A folder alone may only be named like a library.
        let module = rest.rsplit_once('.').map_or(rest, |it| it.0);
        let is_file = |dotted: &str| {
            let path = folder.join(dotted.replace('.', "/"));
            path.with_extension("py").is_file() || path.join("__init__.py").is_file()
        };
        !is_standard_module(first_part(rest)) && (is_file(module) || is_file(rest))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_home_is_never_a_project() {
        let home = tempfile::tempdir().unwrap();
        let home = home.path();
        let shared = [home.to_owned()];
        std::fs::create_dir_all(home.join(".git")).unwrap();
        std::fs::create_dir_all(home.join("app")).unwrap();
        std::fs::write(home.join("app/__init__.py"), "").unwrap();
        assert_eq!(candidates(&home.join("script.py"), "", &shared).next(), None);
        assert_eq!(
            candidates(&home.join("app/a.py"), "", &shared).next(),
            Some(&*home.join("app"))
        );
    }
}
