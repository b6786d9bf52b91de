//! `namebound plugin new`

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use crate::output;

#[derive(clap::Args)]
pub struct Arguments {
    /// The plugin's name, which is also the new folder's. A path may come before it
    #[arg(value_name = "NAME")]
    folder: PathBuf,
}

pub fn run(Arguments { folder }: Arguments) -> Result<ExitCode> {
    let stem = namebound_kit::scaffold(&folder)?.replace('-', "_");
    output::note(format_args!(
        "Made {}. In that folder, run:\n  cargo build\n  \
         namebound plugin check target/debug/{DLL_PREFIX}{stem}_plugin{DLL_SUFFIX} example.txt",
        folder.display()
    ));
    Ok(ExitCode::SUCCESS)
}
