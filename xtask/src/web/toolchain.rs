//! The compilers that build for WebAssembly.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, ensure};
use xtask::process;

use crate::cross::Target;
use crate::setup::{is_on_path, need};

pub const TARGET: &str = "wasm32-unknown-unknown";
const WASM: Target = Target { triple: TARGET, conda_release: "1.96", folder: "wasm-rust" };

pub struct Toolchain {
    /// The programs of a Rust other than the one on the path.
    programs: Option<PathBuf>,
}

impl Toolchain {
    pub fn find() -> Result<Self> {
        ensure!(is_on_path("node"), "install Node.js 20.19 or later");
        // SQLite is C.
        need(&[("clang", "clang"), ("llvm-ar", "llvm")])?;
        Ok(Self { programs: WASM.install()? })
    }

    pub fn program(&self, name: &str) -> PathBuf {
        self.programs.as_ref().map_or(name.into(), |folder| folder.join(name))
    }

    /// A Cargo command on the module.
    pub fn cargo(&self, subcommand: &str) -> Command {
        let mut cargo = process::cargo_at(self.program("cargo"));
        cargo.args([subcommand, "--locked", "--package", "namebound-web"]);
        cargo.args(["--profile", "web", "--target", TARGET]);
        cargo.env("CC_wasm32_unknown_unknown", "clang").env("AR_wasm32_unknown_unknown", "llvm-ar");
        let path = std::env::var_os("PATH").unwrap_or_default();
        let folders = self.programs.clone().into_iter().chain(std::env::split_paths(&path));
        cargo.env("PATH", std::env::join_paths(folders).unwrap_or(path.clone()));
        cargo
    }
}
