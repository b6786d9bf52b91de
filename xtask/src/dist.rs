//! `cargo xtask dist`: an archive that works wherever it is unpacked.

use std::env::consts::{ARCH, DLL_PREFIX, DLL_SUFFIX, OS};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use xtask::process::{self, GPU_FEATURES, binary, cargo};

use crate::header::HEADER;

const PLUGINS: [&str; 3] = ["man", "python", "sql"];
/// The packs are in the binary, and their cards hold their credits.
const PAPERS: [&str; 7] = [
    "README.md",
    "docs",
    "LICENSE-APACHE",
    "LICENSE-MIT",
    "packs/python.md",
    "packs/shell.md",
    "packs/sql.md",
];
const COMPLETIONS: [(&str, &str); 3] = [
    ("bash", "bash-completion/completions/namebound"),
    ("fish", "fish/vendor_completions.d/namebound.fish"),
    ("zsh", "zsh/site-functions/_namebound"),
];

/// Returns the archive's path. Without `built`, it builds a binary that has both GPU back ends and
/// no plugins built in.
pub fn run(built: Option<&Path>) -> Result<PathBuf> {
    let built = built
        .map_or_else(|| build(&["--no-default-features", GPU_FEATURES]), |it| Ok(it.into()))?;
    let name = format!("namebound-{}-{ARCH}-{OS}", env!("CARGO_PKG_VERSION"));
    let parent = process::scratch_folder("dist")?;
    let root = parent.join(&name);

    let binary = binary(&root);
    copy_built(&built, &root, &root.join("plugins"))?;
    copy(Path::new(HEADER), &root.join("include/namebound.h"))?;
    for paper in PAPERS {
        copy(Path::new(paper), &root.join(paper))?;
    }
    process::run(Command::new(&binary).arg("manual").arg(root.join("share/man/man1")))?;
    for (shell, file) in COMPLETIONS {
        let script = process::output(Command::new(&binary).args(["completions", shell]))?;
        fs::write(with_folder(&root.join("share").join(file))?, script)?;
    }

    let archive = parent.join(format!("{name}.tar.gz"));
    process::run(Command::new("tar").arg("-czf").arg(&archive).arg("-C").arg(&parent).arg(name))?;
    println!("{}", archive.display());
    Ok(archive)
}

/// Builds the binary and the plugins' libraries, and returns their folder.
pub fn build(flags: &[&str]) -> Result<PathBuf> {
    let mut command = cargo(&["build", "--locked", "--release", "--package", "namebound-cli"]);
    command.args(PLUGINS.map(|name| format!("--package=namebound-{name}")));
    process::run(command.args(flags))?;
    Ok(process::target_folder()?.join("release"))
}

pub fn libraries(folder: &Path) -> [PathBuf; 3] {
    PLUGINS.map(|name| folder.join(format!("{DLL_PREFIX}namebound_{name}{DLL_SUFFIX}")))
}

/// Copies the binary and the plugins' libraries, each to its folder.
pub fn copy_built(built: &Path, for_binary: &Path, for_libraries: &Path) -> Result<()> {
    copy(&binary(built), &binary(for_binary))?;
    for (library, place) in libraries(built).iter().zip(libraries(for_libraries)) {
        copy(library, &place)?;
    }
    Ok(())
}

/// Copies a file, or a folder with all that it holds.
fn copy(from: &Path, to: &Path) -> Result<()> {
    if from.is_dir() {
        for entry in from.read_dir()? {
            let name = entry?.file_name();
            copy(&from.join(&name), &to.join(&name))?;
        }
        return Ok(());
    }
    fs::copy(from, with_folder(to)?).with_context(|| format!("cannot copy {}", from.display()))?;
    Ok(())
}

fn with_folder(file: &Path) -> Result<&Path> {
    file.parent().map(fs::create_dir_all).transpose()?;
    Ok(file)
}
