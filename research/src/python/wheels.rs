//! Fetches wheels with pip and opens them with `unzip`. Neither step runs a package's code.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use xtask::process;

use super::{Package, normalise};

/// pip is slow to start, but saves nothing of a batch in which one package fails.
const BATCH: usize = 16;

/// The downloads. They are kept, so that a second run fetches only what is missing.
pub(super) struct Wheels {
    folder: PathBuf,
}

impl Wheels {
    /// Refuses an `output` that holds anything but an earlier run's work.
    pub fn open(output: &Path) -> Result<Self> {
        let folder = output.join(".wheels");
        let shown = output.display();
        std::fs::create_dir_all(output).with_context(|| format!("cannot create {shown}"))?;
        let is_empty = output.read_dir()?.next().is_none();
        ensure!(is_empty || folder.is_dir(), "{shown} holds other files; name a new folder");
        std::fs::create_dir_all(&folder)?;
        Ok(Self { folder })
    }

    pub fn download(&self, packages: &[&Package]) -> Result<()> {
        let mut missing = Vec::new();
        for &package in packages {
            if self.find(package)?.is_none() {
                missing.push(package);
            }
        }
        missing.chunks(BATCH).try_for_each(|batch| self.download_batch(batch))
    }

    /// Halves a batch that fails, until pip has named the packages at fault.
    fn download_batch(&self, batch: &[&Package]) -> Result<()> {
        let mut pip = Command::new("python3");
        pip.args(["-m", "pip", "download", "--quiet", "--no-deps", "--only-binary=:all:"]);
        pip.args(["--ignore-requires-python", "--dest"]).arg(&self.folder);
        pip.args(batch.iter().map(|package| format!("{}=={}", package.name, package.version)));
        let output = pip.output().context("cannot start python3")?;
        match batch {
            _ if output.status.success() => {}
            [package] => {
                let errors = String::from_utf8_lossy(&output.stderr);
                eprintln!("{}: {}", package.name, errors.lines().last().unwrap_or("pip failed"));
            }
            _ => {
                let mut halves = batch.chunks(batch.len().div_ceil(2));
                halves.try_for_each(|half| self.download_batch(half))?;
            }
        }
        Ok(())
    }

    pub fn find(&self, package: &Package) -> Result<Option<PathBuf>> {
        for entry in self.folder.read_dir()? {
            let entry = entry?;
            let file = entry.file_name();
            if let [name, version, ..] = file.to_string_lossy().split('-').collect::<Vec<_>>()[..]
                && version == package.version
                && normalise(name) == package.name
            {
                return Ok(Some(entry.path()));
            }
        }
        Ok(None)
    }
}

/// The wheel's own `METADATA`, not that of a package vendored in it.
pub(super) fn metadata(wheel: &Path) -> Result<String> {
    let members = process::output(Command::new("unzip").arg("-Z1").arg(wheel))?;
    let is_own = |it: &&str| it.ends_with(".dist-info/METADATA") && it.matches('/').count() == 1;
    let member = members.lines().find(is_own);
    let member = member.with_context(|| format!("{} has no metadata", wheel.display()))?;
    process::output(Command::new("unzip").arg("-p").arg(wheel).arg(member))
}

/// Unpacks the Python files, and the metadata with its licence texts.
pub(super) fn unpack(wheel: &Path, tree: &Path) -> Result<()> {
    const A_PATTERN_MATCHED_NOTHING: i32 = 11;
    let mut unzip = Command::new("unzip");
    unzip.arg("-qqo").arg(wheel).args(["*.py", "*.dist-info/*", "-d"]).arg(tree);
    match unzip.status().context("cannot start unzip")?.code() {
        Some(0 | A_PATTERN_MATCHED_NOTHING) => Ok(()),
        _ => bail!("cannot unpack {}; delete it and run this again", wheel.display()),
    }
}
