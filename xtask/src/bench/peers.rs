//! The programs that benchmarks compare with. Each is set up on first use, outside the work tree.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use xtask::process;

const REQUIREMENTS: &str = "xtask/peers/requirements.txt";
const LLAMA_PACKAGE: &str = "llama.cpp=9222=cpu*";

/// A model's id and revision.
pub type Pinned = [&'static str; 2];
pub const T5: Pinned = ["google-t5/t5-small", "df1b051c49625cf57a3d0d8d3863ed4d13564fe4"];
pub const SMOL: Pinned =
    ["HuggingFaceTB/SmolLM2-135M-Instruct", "12fd25f77366fa6b3b4b768ec3050bf629380bac"];

/// The folder for what is slow to make, and so outlives a run.
pub fn kept() -> Result<PathBuf> {
    let folder = dirs::cache_dir().context("there is no cache folder")?.join("namebound-bench");
    fs::create_dir_all(&folder)?;
    Ok(folder)
}

/// A Python with PyTorch, transformers and CTranslate2: that of `$PEERS_VENV`, or one made here.
pub fn python() -> Result<PathBuf> {
    if let Some(python) = given("PEERS_VENV", "bin/python")? {
        return Ok(python);
    }
    let venv = kept()?.join("venv");
    let python = venv.join("bin/python");
    let installed = venv.join("requirements.txt");
    if fs::read(&installed).ok() != Some(fs::read(REQUIREMENTS)?) {
        eprintln!("installing the peers in {}", venv.display());
        process::run(Command::new("python3").args(["-m", "venv"]).arg(&venv))?;
        process::run(Command::new(&python).args(["-m", "pip", "install", "-qr", REQUIREMENTS]))?;
        fs::copy(REQUIREMENTS, installed)?;
    }
    Ok(python)
}

/// The `llama-bench` of `$PEERS_LLAMA`, or conda-forge's.
pub fn llama_bench() -> Result<PathBuf> {
    const PROGRAM: &str = "bin/llama-bench";
    if let Some(program) = given("PEERS_LLAMA", PROGRAM)? {
        return Ok(program);
    }
    let prefix = kept()?.join("llama.cpp");
    if !prefix.join(PROGRAM).exists() {
        eprintln!("installing llama.cpp in {}", prefix.display());
        let mut create = Command::new("micromamba");
        create.args(["create", "-qy", "--override-channels", "-c", "conda-forge", LLAMA_PACKAGE]);
        process::run(create.arg("--prefix").arg(&prefix))
            .context("install micromamba, or set PEERS_LLAMA to a build of llama.cpp")?;
    }
    Ok(prefix.join(PROGRAM))
}

/// The folder that `xtask/peers/convert.py` fills.
pub fn models() -> Result<PathBuf> {
    let folder = kept()?.join("models");
    if !folder.exists() {
        eprintln!("converting the peers' models into {}", folder.display());
        let partial = folder.with_extension("partial");
        let mut convert = Command::new(python()?);
        convert.arg("xtask/peers/convert.py").arg(&partial);
        process::run(convert.args([T5, SMOL].map(|model| model.join("@"))))?;
        fs::rename(partial, &folder)?;
    }
    Ok(folder)
}

fn given(variable: &str, program: &str) -> Result<Option<PathBuf>> {
    let Some(folder) = std::env::var_os(variable) else { return Ok(None) };
    let path = PathBuf::from(folder).join(program);
    ensure!(path.exists(), "the folder in {variable} has no {program}");
    Ok(Some(path))
}
