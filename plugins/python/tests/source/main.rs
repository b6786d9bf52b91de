//! The Python source, tested through its plugin on real files.

mod cache;
mod checking;
mod damage;
mod definitions;
mod doubts;
mod drafts;
mod editing;
mod importing;
mod language;
mod layouts;
mod limits;
mod mined;
mod mining;
mod misuse;
mod names;
mod prompts;
mod real_bodies;
mod receivers;
mod standard_library;
mod walking;
mod whole;

use std::path::PathBuf;

use namebound_entity::{Catalog, Entity, Options, Plugin, Result};
use namebound_python::{PythonPlugin, schema};
use tempfile::TempDir;

/// A temporary folder of files.
struct Project(TempDir);

impl Project {
    fn new(files: &[(&str, &str)]) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        for (name, text) in files {
            project.write(name, text);
        }
        project
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    /// Warnings name files from the project's top.
    fn open_with(&self, name: &str, options: &Options) -> Result<Catalog> {
        let source = PythonPlugin.open(self.path(name).to_str().unwrap(), options)?;
        let mut catalog = source.catalog().clone();
        catalog.validate().unwrap();
        for warning in &mut catalog.warnings {
            *warning = warning.replace(self.path("").to_str().unwrap(), "");
        }
        Ok(catalog)
    }

    fn open(&self, name: &str) -> Catalog {
        self.open_with(name, &Options::default()).unwrap()
    }
}

/// The catalog of a folder that holds only `m.py`, read in full.
fn module(contents: impl AsRef<[u8]>) -> Catalog {
    let project = Project::new(&[]);
    project.write("m.py", contents);
    project.open_with("", &Options::default().with("full", "true")).unwrap()
}

fn names_where(catalog: &Catalog, keep: impl Fn(&Entity) -> bool) -> Vec<String> {
    let kept = (0..catalog.entities.len()).filter(|&id| keep(&catalog.entities[id]));
    kept.map(|id| schema::qualified_name(catalog, id)).collect()
}

fn modules(catalog: &Catalog) -> Vec<String> {
    names_where(catalog, |entity| entity.kind == "module")
}

fn definitions(catalog: &Catalog) -> Vec<String> {
    names_where(catalog, |entity| ["class", "function", "method"].contains(&&*entity.kind))
}

fn id(catalog: &Catalog, name: &str) -> usize {
    let names = names_where(catalog, |_| true);
    names.iter().position(|it| it == name).unwrap_or_else(|| panic!("no {name} in {names:?}"))
}

fn find<'a>(catalog: &'a Catalog, name: &str) -> &'a Entity {
    &catalog.entities[id(catalog, name)]
}

fn import(catalog: &Catalog, name: &str) -> Option<String> {
    schema::import_statement(catalog, id(catalog, name))
}

/// Asserts that there is one warning, and that it starts so.
#[track_caller]
fn assert_warns(catalog: &Catalog, start: &str) {
    let warnings = &catalog.warnings;
    assert!(warnings.len() == 1 && warnings[0].starts_with(start), "{start:?}: {warnings:?}");
}
