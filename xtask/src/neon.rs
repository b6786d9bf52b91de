//! `cargo xtask verify neon`: the int8 kernel's own tests on Arm, under QEMU.

use std::process::Command;

use anyhow::Result;
use xtask::process;

use crate::cross::Target;
use crate::setup::need;

const ARM: Target =
    Target { triple: "aarch64-unknown-linux-gnu", conda_release: "1.94", folder: "arm-rust" };
const LINKER: &str = "aarch64-linux-gnu-gcc";

pub fn verify() -> Result<()> {
    // On Arm the usual tests run it.
    if cfg!(target_arch = "aarch64") {
        return Ok(());
    }
    need(&[("qemu-aarch64", "qemu-user"), (LINKER, "crossbuild-essential-arm64")])?;
    let tests = process::scratch_folder("neon")?.join("tests");
    let mut rustc = Command::new(ARM.install()?.unwrap_or_default().join("rustc"));
    rustc.args(["--test", "-O", "--edition", "2024", "--target", ARM.triple]);
    rustc.args(["-C", "target-feature=+crt-static", "-C"]).arg(format!("linker={LINKER}"));
    process::run(rustc.args(["core/kernels/src/bytes/tile/mod.rs", "-o"]).arg(&tests))?;
    process::run(Command::new("qemu-aarch64").arg(tests))
}
