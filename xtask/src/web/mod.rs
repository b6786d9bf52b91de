//! The browser demo and the npm package: building, serving and checking them.

mod manual;
mod toolchain;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use xtask::process::{self, cargo};

use self::toolchain::Toolchain;
use crate::setup::{is_on_path, need};

const LANGUAGES: [&str; 3] = ["sql", "shell", "python"];

/// The builds of the engine. The one for WebGPU takes twice as long as the other.
#[derive(Clone, Copy, PartialEq)]
pub enum Modules {
    Cpu,
    Both,
}

/// `cargo xtask site`. `built` is a folder that has the `namebound` binary already.
pub fn site(built: Option<&Path>) -> Result<()> {
    build(&binary(built)?, Modules::Both)
}

/// `cargo xtask serve`
pub fn serve() -> Result<()> {
    site(None)?;
    process::run(npm()?.args(["run", "serve"]))
}

/// Builds the site, and runs a script of `web/package.json` on it in a browser.
pub fn check(script: &str, built: Option<&Path>, modules: Modules) -> Result<()> {
    let namebound = binary(built)?;
    build(&namebound, modules)?;
    if std::env::var_os("CHROMIUM").is_none() {
        need(&[("chromium", "chromium")])?;
    }
    process::run(npm()?.args(["run", script]).env("NAMEBOUND", namebound))
}

/// The part of `cargo xtask test`, which has just built the binary.
pub fn test() -> Result<()> {
    kernel()?;
    if std::env::var_os("FIREFOX").is_none() && !is_on_path("firefox") {
        need(&[("firefox-esr", "firefox-esr")])?;
    }
    check("test", Some(&process::target_folder()?.join("release")), Modules::Cpu)
}

/// `cargo xtask verify web`
pub fn verify(built: Option<&Path>) -> Result<()> {
    check("verify", built, Modules::Both)?;
    clippy(&Toolchain::find()?, "webgpu")
}

/// Runs the int8 kernel's own tests in Node. A failed one traps.
fn kernel() -> Result<()> {
    let module = process::scratch_folder("kernel")?.join("tests.wasm");
    let mut rustc = Command::new(Toolchain::find()?.program("rustc"));
    rustc.args(["--test", "--edition", "2024", "--target", toolchain::TARGET, "-A", "dead_code"]);
    rustc.args(["-O", "-C", "target-feature=+simd128", "core/kernels/src/bytes/tile/mod.rs", "-o"]);
    process::run(rustc.arg(&module))?;
    let script = "WebAssembly.instantiate(fs.readFileSync(process.argv[1]))
        .then(({ instance }) => process.exit(instance.exports.main(0, 0)))";
    process::run(Command::new("node").args(["--eval", script]).arg(module))
}

/// `cargo xtask lint-web`. The package's types come from the module, so that is built first.
pub fn lint() -> Result<()> {
    let toolchain = Toolchain::find()?;
    package(&toolchain, Modules::Cpu)?;
    clippy(&toolchain, "cpu")?;
    process::run(npm()?.args(["run", "lint"]))
}

/// As a wrapper clippy reads the dependencies as they were built. `cargo clippy` would check all of
/// burn once more.
fn clippy(toolchain: &Toolchain, feature: &str) -> Result<()> {
    let mut clippy = toolchain.cargo("rustc");
    clippy.args(["--features", feature, "--crate-type", "lib", "--", "-D", "warnings"]);
    process::run(clippy.env("RUSTC_WRAPPER", "clippy-driver"))
}

fn binary(built: Option<&Path>) -> Result<PathBuf> {
    let Some(folder) = built else { return process::namebound() };
    let binary = process::binary(folder);
    ensure!(binary.is_file(), "there is no {}", binary.display());
    Ok(std::path::absolute(binary)?)
}

fn build(namebound: &Path, modules: Modules) -> Result<()> {
    package(&Toolchain::find()?, modules)?;
    let files = process::scratch_folder("models")?;
    for language in LANGUAGES {
        let pack = files.join(format!("{language}.pack"));
        std::fs::copy(format!("packs/{language}.pack"), &pack)?;
        let mut convert = Command::new(namebound);
        convert.arg("pack").arg(&pack).arg("--bundle").arg(pack.with_extension("bundle"));
        let manifest = process::output(convert.env("NAMEBOUND_COMPACT", "true"))?;
        std::fs::write(pack.with_extension("json"), manifest)?;
    }
    std::fs::write(files.join("manual.jsonl"), manual::export(namebound)?)?;
    process::run(npm()?.args(["run", "site", "--"]).arg(&files))?;
    std::fs::remove_dir_all(files)?;
    println!("{}", process::target_folder()?.join("site").display());
    Ok(())
}

/// Builds the modules, their bindings and the package around them, into `web/dist`.
fn package(toolchain: &Toolchain, modules: Modules) -> Result<()> {
    let target = process::target_folder()?;
    for name in ["cpu", "webgpu"] {
        let feature = if modules == Modules::Both { name } else { "cpu" };
        process::run(toolchain.cargo("build").args(["--features", feature]))?;
        let mut bindgen = cargo(&["run", "--locked", "--profile", "web", "--features", "tool"]);
        bindgen.args(["--package", "namebound-bindgen", "--target-dir"]);
        bindgen.arg(target.join("bindgen")).arg("--");
        bindgen.arg(target.join(toolchain::TARGET).join("web/namebound_web.wasm"));
        process::run(bindgen.args(["web/src/generated", name]))?;
    }
    if modules == Modules::Cpu {
        // Both have the same bindings. With no module behind them, WebGPU fails its check.
        std::fs::write("web/src/generated/webgpu_bg.wasm", "")?;
    }
    process::run(npm()?.args(["install", "--no-save"]))?;
    process::run(npm()?.args(["run", "build"]))
}

fn npm() -> Result<Command> {
    let mut npm = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" });
    npm.current_dir("web").env("CARGO_TARGET_DIR", process::target_folder()?);
    npm.args(["--loglevel", "error"]);
    Ok(npm)
}
