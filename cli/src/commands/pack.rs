//! `namebound pack`: what a pack says about itself.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use namebound::{find_pack, read_pack};
use namebound_sql::schema::LANGUAGE;

use crate::options::Options;
use crate::output;

#[derive(clap::Args)]
pub struct Arguments {
    /// The pack [default: the one that the settings name, or the built-in SQL pack]
    file: Option<PathBuf>,
}

pub fn run(arguments: Arguments, options: &Options) -> Result<ExitCode> {
    let settings = options.settings()?;
    let pack = match arguments.file.as_ref().or(settings.pack.as_ref()) {
        Some(file) => read_pack(file)?,
        None => find_pack(LANGUAGE, &settings)?,
    };
    output::indented_json(pack.manifest())?;
    Ok(ExitCode::SUCCESS)
}
