//! `cargo xtask verify server`: `--generator URL` on a real `llama-server`.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};
use xtask::process::{self, cargo};

use crate::bench::peers;

/// The ignored tests that need the server.
pub const TESTS: &str = "server::llama::";
const PACKAGE: &str = "llama.cpp=9222=cpu*";

/// `LLAMA_SERVER` and `LLAMA_MODEL` may name a program and a GGUF file that are there already.
pub fn verify() -> Result<()> {
    let given = |name| std::env::var_os(name).map(PathBuf::from).ok_or(());
    let program = given("LLAMA_SERVER").or_else(|()| install())?;
    let model = given("LLAMA_MODEL").or_else(|()| peers::gguf(peers::SMOL, "Q8_0"))?;
    let mut test = cargo(&["test", "--locked", "--release", "--workspace", "--test", "cli"]);
    test.args(["--", "--ignored", "--nocapture", TESTS]);
    process::run(test.env("LLAMA_SERVER", program).env("LLAMA_MODEL", model))
}

/// conda-forge's build is slow, which does not matter here.
fn install() -> Result<PathBuf> {
    let prefix = peers::kept()?.join("llama-server");
    let program = prefix.join("bin/llama-server");
    if !program.exists() {
        let mut create = Command::new("micromamba");
        create.args(["create", "-qy", "--override-channels", "-c", "conda-forge", PACKAGE]);
        process::run(create.arg("--prefix").arg(&prefix))
            .context("install micromamba, or set LLAMA_SERVER to a llama-server")?;
    }
    Ok(program)
}
