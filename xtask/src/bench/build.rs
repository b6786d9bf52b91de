//! `cargo xtask bench build`: the first build of the work tree beside that of a commit.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Result, ensure};
use wait4::Wait4;

use xtask::process::{self, cargo};

struct Build {
    crates: usize,
    seconds: f64,
    cpu_seconds: f64,
}

pub fn run(commit: &str) -> Result<()> {
    let folder = process::scratch_folder("build")?;
    // Inside the repository, Cargo would read the work tree's configuration too.
    let checkout = tempfile::tempdir()?;
    let archive = folder.join("commit.tar");
    process::run(Command::new("git").args(["archive", "--output"]).arg(&archive).arg(commit))?;
    process::run(Command::new("tar").arg("-xf").arg(&archive).current_dir(&checkout))?;

    let before = build(checkout.path(), &folder.join("commit"))?;
    let after = build(Path::new("."), &folder.join("work-tree"))?;
    println!("{:12} {:>6} {:>8} {:>12}", "", "crates", "seconds", "CPU seconds");
    for (name, build) in [(commit, &before), ("work tree", &after)] {
        let Build { crates, seconds, cpu_seconds } = build;
        println!("{name:12} {crates:6} {seconds:8.0} {cpu_seconds:12.0}");
    }
    let ratio = after.seconds / before.seconds;
    let cpu_ratio = after.cpu_seconds / before.cpu_seconds;
    println!("{:12} {:6} {ratio:8.2} {cpu_ratio:12.2}", "ratio", "");
    Ok(())
}

/// Runs the README's command into an empty folder. Downloading the crates is not timed.
fn build(source: &Path, target: &Path) -> Result<Build> {
    let tree = ["tree", "--locked", "--edges=normal,build", "--prefix=none"];
    let tree = process::output(cargo(&tree).current_dir(source))?;
    let crates: BTreeSet<&str> = tree.lines().map(|line| line.trim_end_matches(" (*)")).collect();
    process::run(cargo(&["fetch", "--locked"]).current_dir(source))?;

    let mut command = cargo(&["build", "--locked", "--release", "--timings"]);
    command.current_dir(source).env("CARGO_TARGET_DIR", target);
    // A compiler cache would make the build a warm one.
    command.env("RUSTC_WRAPPER", "");
    let start = Instant::now();
    let used = command.spawn()?.wait4()?;
    ensure!(used.status.success(), "{command:?} failed");
    Ok(Build {
        crates: crates.len(),
        seconds: start.elapsed().as_secs_f64(),
        cpu_seconds: (used.rusage.utime + used.rusage.stime).as_secs_f64(),
    })
}
