//! A Rust that builds for another machine.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use xtask::process;

pub struct Target {
    pub triple: &'static str,
    /// A release for which conda-forge has the target.
    pub conda_release: &'static str,
    /// Where that is installed, in the target folder.
    pub folder: &'static str,
}

impl Target {
    /// Adds the target to the usual Rust. Where rustup cannot fetch it, this installs conda-forge's
    /// Rust instead, and gives the folder of its programs.
    pub fn install(&self) -> Result<Option<PathBuf>> {
        let Self { triple, conda_release, folder } = *self;
        let mut libraries = Command::new("rustc");
        libraries.args(["--print", "target-libdir", "--target", triple]);
        if Path::new(process::output(&mut libraries)?.trim()).exists() {
            return Ok(None);
        }
        let folder = process::target_folder()?.join(folder);
        if !folder.join("lib/rustlib").join(triple).exists() {
            if process::run(Command::new("rustup").args(["target", "add", triple])).is_ok() {
                return Ok(None);
            }
            let mut create = Command::new("micromamba");
            create.args(["create", "--quiet", "--yes", "--channel", "conda-forge", "--prefix"]);
            create.arg(&folder).arg(format!("rust={conda_release}"));
            process::run(create.arg(format!("rust-std-{triple}={conda_release}")))
                .with_context(|| format!("install Rust's {triple} target"))?;
        }
        Ok(Some(folder.join("bin")))
    }
}
