//! Choosing a device. These hold in a build with either GPU back end, both or neither.

use std::process::Command;

use crate::sandbox::{Run, Sandbox};

const BACK_ENDS: [(&str, bool, &str); 2] = [
    ("cuda", cfg!(feature = "cuda"), "NVIDIA driver"),
    ("wgpu", cfg!(feature = "wgpu"), "no Vulkan, Metal or DirectX 12 driver"),
];

/// Hides every GPU, and every Vulkan driver whose file does not match `drivers`.
pub fn hide_gpus<'a>(command: &'a mut Command, drivers: &str) -> &'a mut Command {
    command.env("CUDA_VISIBLE_DEVICES", "-1").env("__EGL_VENDOR_LIBRARY_FILENAMES", "none");
    command.env("VK_LOADER_DRIVERS_SELECT", drivers).env_remove("NAMEBOUND_DEVICE")
}

fn run(drivers: &str, arguments: &[&str]) -> Run {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(arguments);
    command.env("HF_HUB_CACHE", sandbox.path("empty")).env("HF_HUB_OFFLINE", "1");
    Run::of(hide_gpus(&mut command, drivers), "")
}

/// What `doctor` says of training, which is its last topic.
fn training(drivers: &str) -> String {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(&["doctor"]);
    command.env("HF_HUB_CACHE", sandbox.path("empty")).env_remove("HF_HUB_OFFLINE");
    let run = Run::of(hide_gpus(&mut command, drivers), "").succeeded();
    assert!(
        run.stdout.contains("ok    device      CPU") && !run.stderr.contains("panic"),
        "{run:?}"
    );
    run.stdout.split_once("ok    training    ").unwrap().1.into()
}

fn reason((name, is_built, absent): (&str, bool, &str)) -> String {
    if is_built { absent.into() } else { format!("install with --features {name}") }
}

#[test]
fn with_no_gpu_auto_takes_the_cpu_and_doctor_says_why() {
    let said = training("none");
    assert!(said.starts_with("CPU") && said.lines().count() == 3, "{said}");
    for (line, back_end) in said.lines().skip(1).zip(BACK_ENDS) {
        assert!(line.contains(&reason(back_end)), "{said}");
    }
}

#[test]
fn a_device_that_is_named_and_missing_is_an_error_before_any_download() {
    for back_end in BACK_ENDS {
        let flag = format!("--device={}", back_end.0);
        let reason = reason(back_end);
        run("none", &["sql", "shop.sql", "How many orders?", &flag]).failed(1, &[&reason]);
        let doctor = run("none", &["doctor", &flag]);
        let reported = |line: &str| line.starts_with("FAIL  device") && line.contains(&reason);
        assert!(doctor.stdout.lines().any(reported), "{doctor:?}");
        run("none", &["entities", "sql:shop.sql", &flag]).succeeded();
    }
    run("none", &["doctor", "--device=gpu"]).failed(2, &["auto, cpu, wgpu, cuda"]);
}

#[cfg(feature = "wgpu")]
#[test]
fn software_vulkan_is_used_only_when_it_is_named() {
    let said = training("*lvp*");
    assert!(said.starts_with("CPU") && said.contains("on Vulkan is software"), "{said}");
    let doctor = run("*lvp*", &["doctor", "--device=wgpu"]);
    assert!(doctor.stdout.contains("ok    device      llvmpipe"), "{doctor:?}");
}

#[cfg(feature = "wgpu")]
#[test]
fn the_working_directory_cannot_configure_the_gpu() {
    let sandbox = Sandbox::new();
    sandbox.write("cubecl.toml", "[compilation.logger]\nlevel = 'full'\nfile = 'kernels.log'");
    let doctor =
        Run::of(hide_gpus(&mut sandbox.command(&["doctor", "--device=wgpu"]), "*lvp*"), "");
    assert!(doctor.stdout.contains("ok    device") && !sandbox.path("kernels.log").exists());
}
