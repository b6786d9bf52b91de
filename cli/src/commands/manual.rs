//! `namebound manual`: a manual page for each command, from the same definitions as the help.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::CommandFactory;

#[derive(clap::Args)]
pub struct Arguments {
    /// Where the pages go, such as ~/.local/share/man/man1
    folder: PathBuf,
}

pub fn run(Arguments { folder }: Arguments) -> Result<ExitCode> {
    std::fs::create_dir_all(&folder)
        .and_then(|()| clap_mangen::generate_to(crate::Arguments::command(), &folder))
        .with_context(|| format!("cannot write into {}", folder.display()))?;
    Ok(ExitCode::SUCCESS)
}
