//! Running other programs, and finding what they need.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

/// Every task that needs a GPU back end takes both, so that they share one build of burn.
pub const GPU_FEATURES: &str = "--features=namebound-cli/cuda,namebound-cli/wgpu";

/// Makes the root of the repository the working folder, for a package that lies directly under it.
pub fn enter_repository() -> Result<()> {
    // Read when run: checkouts that share a target folder can share a binary too.
    let package = std::env::var_os("CARGO_MANIFEST_DIR").context("Cargo did not start it")?;
    Ok(std::env::set_current_dir(Path::new(&package).join(".."))?)
}

/// Runs a command, which must succeed.
pub fn run(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| format!("cannot start {command:?}"))?;
    ensure!(status.success(), "{command:?} failed");
    Ok(())
}

/// Runs a command and returns its standard output.
pub fn output(command: &mut Command) -> Result<String> {
    let output = command.stderr(Stdio::inherit()).output();
    let output = output.with_context(|| format!("cannot start {command:?}"))?;
    ensure!(output.status.success(), "{command:?} failed");
    Ok(String::from_utf8(output.stdout)?)
}

/// A command of the Cargo that built this program.
pub fn cargo(arguments: &[&str]) -> Command {
    let mut command = cargo_at(env!("CARGO").into());
    command.args(arguments);
    command
}

/// A command of another Cargo.
pub fn cargo_at(program: PathBuf) -> Command {
    let mut command = Command::new(program);
    // `cargo run` describes this crate in the environment. Build scripts that watch those variables
    // would take them for a change, and rebuild what a plain `cargo build` had just built.
    for (name, _) in std::env::vars_os() {
        if name.to_str().is_some_and(|name| {
            name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_")
        }) {
            command.env_remove(name);
        }
    }
    command
}

/// Cargo's target folder, as an absolute path.
pub fn target_folder() -> Result<PathBuf> {
    Ok(std::path::absolute(std::env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))?)
}

/// Builds the `namebound` binary and returns its path.
pub fn namebound() -> Result<PathBuf> {
    run(&mut cargo(&["build", "--locked", "--release"]))?;
    Ok(binary(&target_folder()?.join("release")))
}

/// The path of the `namebound` binary in a folder.
pub fn binary(folder: &Path) -> PathBuf {
    folder.join(format!("namebound{EXE_SUFFIX}"))
}

/// An empty folder for one task's files.
pub fn scratch_folder(task: &str) -> Result<PathBuf> {
    let folder = target_folder()?.join("xtask").join(task);
    if folder.exists() {
        std::fs::remove_dir_all(&folder)?;
    }
    std::fs::create_dir_all(&folder)?;
    Ok(folder)
}

/// The folder of data sets that `$SQL_DATA` names.
pub fn sql_data() -> Result<PathBuf> {
    let folder = std::env::var_os("SQL_DATA");
    Ok(folder
        .context("set SQL_DATA to the folder of data sets that packs/sql.md describes")?
        .into())
}
