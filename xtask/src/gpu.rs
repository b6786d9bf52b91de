//! `cargo xtask verify gpu`: the tests that compute, on the device that `TEST_DEVICE` names.

use std::path::Path;

use anyhow::Result;
use xtask::process::{self, GPU_FEATURES, cargo};

/// Each test program with the tests of it that always run, and those that take software Vulkan hours.
const TESTS: [(&[&str], &[&str], &[&str]); 4] = [
    (&["--lib"], &["match_burn", "matches_burn"], &[]),
    (&["--test", "model"], &["llama::minilm", "four_bits::a_small_model"], &["t5::", "llama::"]),
    (&["--test", "sdk"], &["engine::an_answer", "engine::a_batch"], &["engine::"]),
    (&["--test", "cli"], &["devices::", "a_gpu_learns"], &[]),
];

pub fn verify() -> Result<()> {
    if cfg!(target_os = "linux") && !Path::new("/usr/share/vulkan/icd.d").exists() {
        crate::setup::install(&["mesa-vulkan-drivers"])?;
    }
    let named = std::env::var_os("TEST_DEVICE");
    let device = named.clone().unwrap_or("wgpu".into());
    for (program, quick, long) in TESTS {
        let tests = [quick, if named.is_some() { long } else { &[] }].concat();
        let mut test = cargo(&["test", "--locked", "--release", "--workspace", GPU_FEATURES]);
        process::run(test.args(program).arg("--").args(tests).env("TEST_DEVICE", &device))?;
    }
    Ok(())
}
