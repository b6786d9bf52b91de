//! `cargo xtask header`: the C header, generated from the plugin interface's structs.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use xtask::process;

pub const HEADER: &str = "core/entity/include/namebound.h";

pub fn write() -> Result<()> {
    Ok(fs::write(HEADER, generate()?)?)
}

pub fn check() -> Result<()> {
    // Versions of cbindgen lay the same declarations out differently.
    let dense = |text: String| String::from_iter(text.split_whitespace());
    let is_current = dense(fs::read_to_string(HEADER)?) == dense(generate()?);
    ensure!(is_current, "{HEADER} is out of date; run `cargo xtask header`");
    Ok(())
}

fn generate() -> Result<String> {
    let mut command = Command::new("cbindgen");
    command.args([
        "--quiet",
        "--config",
        "core/entity/cbindgen.toml",
        "core/entity/src/abi/table.rs",
    ]);
    process::output(&mut command).context("the header needs cbindgen")
}
