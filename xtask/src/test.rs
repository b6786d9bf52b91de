//! `cargo xtask test`

use anyhow::Result;

use crate::process::{self, cargo};

/// The tests run real models, which unoptimised code would take hours over, so they share the
/// release build with the binary.
pub fn run(arguments: &[&str]) -> Result<()> {
    process::run(cargo(&["test", "--locked", "--release", "--workspace"]).args(arguments))
}
