//! Plugins from outside: the `plugin` command, the examples, the guides and the archive.

mod archive;
mod commands;
mod examples;
mod guides;
mod loading;

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::sandbox::Sandbox;

pub fn in_repository(path: &str) -> String {
    format!("{}/../{path}", env!("CARGO_MANIFEST_DIR"))
}

/// Cargo builds every crate type of a dependency, and puts it beside the tests.
pub fn rust_library(name: &str) -> String {
    let path = std::env::current_exe().unwrap().with_file_name(format!("libnamebound_{name}.so"));
    path.to_str().unwrap().into()
}

/// A relative `source` is in the repository.
fn compile(source: impl AsRef<Path>, include: &Path, flags: &[&str], library: &Path) {
    std::fs::create_dir_all(library.parent().unwrap()).unwrap();
    let mut command = Command::new("cc");
    command.args(["-std=c11", "-Wall", "-Werror", "-shared", "-fPIC", "-I"]).arg(include);
    command.args(flags).arg(Path::new(&in_repository("")).join(source)).arg("-o").arg(library);
    assert!(command.status().unwrap().success());
}

fn include_folder() -> PathBuf {
    in_repository("core/entity/include").into()
}

/// Builds a plugin named `faulty` with the faults that `flags` choose.
fn faulty(sandbox: &Sandbox, file: &str, flags: &[&str]) {
    compile("core/kit/tests/kit/c/faulty.c", &include_folder(), flags, &sandbox.path(file));
}
