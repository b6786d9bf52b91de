//! `cargo xtask verify neon`: the integer kernels' own tests on Arm, under QEMU.

use std::process::Command;

use anyhow::Result;
use xtask::process;

use crate::cross::Target;
use crate::setup::need;

const ARM: Target =
    Target { triple: "aarch64-unknown-linux-gnu", conda_release: "1.94", folder: "arm-rust" };
const LINKER: &str = "aarch64-linux-gnu-gcc";
const KERNELS: [&str; 2] =
    ["core/kernels/src/bytes/tile/mod.rs", "core/kernels/src/blocks/strip/mod.rs"];

pub fn verify() -> Result<()> {
    // On Arm the usual tests run it.
    if cfg!(target_arch = "aarch64") {
        return Ok(());
    }
    need(&[("qemu-aarch64", "qemu-user"), (LINKER, "crossbuild-essential-arm64")])?;
    let tests = process::scratch_folder("neon")?.join("tests");
    let rustc = ARM.install()?.unwrap_or_default().join("rustc");
    for kernel in KERNELS {
        let mut build = Command::new(&rustc);
        build.args(["--test", "-O", "--edition", "2024", "--target", ARM.triple]);
        build.args(["-C", "target-feature=+crt-static", "-C"]).arg(format!("linker={LINKER}"));
        process::run(build.args([kernel, "-o"]).arg(&tests))?;
        // The first has no dot-product instruction, and the second has.
        for processor in ["cortex-a53", "max"] {
            process::run(Command::new("qemu-aarch64").args(["-cpu", processor]).arg(&tests))?;
        }
    }
    Ok(())
}
