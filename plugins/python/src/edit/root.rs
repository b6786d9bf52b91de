//! Chooses how much to read around a file.

use std::path::{Path, PathBuf};

use namebound_entity::Limits;

use crate::project;

const MARKERS: [&str; 4] = ["pyproject.toml", "setup.py", "setup.cfg", ".git"];

/// The project's folder or else the file itself, and the file's path as that source gives it.
pub(super) fn find(file: &Path, limits: &Limits) -> (PathBuf, String) {
    let shared = [std::env::home_dir(), Some(std::env::temp_dir())];
    let shared: Vec<_> =
        shared.into_iter().flatten().filter_map(|it| it.canonicalize().ok()).collect();
    let root = candidates(file, &shared).find(|folder| project::reads(folder, file, limits));
    let relative = root.or(file.parent()).and_then(|it| file.strip_prefix(it).ok()).unwrap_or(file);
    let relative = relative.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    (root.unwrap_or(file).to_owned(), relative)
}

/// Best first. None is a `shared` folder, such as a home, or holds one.
fn candidates<'a>(file: &'a Path, shared: &[PathBuf]) -> impl Iterator<Item = &'a Path> {
    let is_private =
        |it: &&Path| it.parent().is_some() && !shared.iter().any(|s| s.starts_with(it));
    let folders: Vec<_> = file.ancestors().skip(1).take_while(is_private).collect();
    let packages = folders.iter().take_while(|it| it.join("__init__.py").exists()).count();
    // A package may have a module called `setup.py`.
    let is_marked = |&(at, folder): &(usize, &&Path)| {
        MARKERS.iter().any(|&it| (at >= packages || it != "setup.py") && folder.join(it).exists())
    };
    let marked = folders.iter().enumerate().find(is_marked).map(|(at, _)| at);
    let order = [marked, Some(packages), packages.checked_sub(1), Some(0)];
    order.into_iter().flatten().filter_map(move |at| folders.get(at).copied())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_home_is_never_a_project() {
        let home = tempfile::tempdir().unwrap();
        let (home, shared) = (home.path(), [home.path().to_owned()]);
        std::fs::create_dir_all(home.join(".git")).unwrap();
        std::fs::create_dir_all(home.join("app")).unwrap();
        std::fs::write(home.join("app/__init__.py"), "").unwrap();
        assert_eq!(candidates(&home.join("script.py"), &shared).next(), None);
        assert_eq!(candidates(&home.join("app/a.py"), &shared).next(), Some(&*home.join("app")));
    }
}
