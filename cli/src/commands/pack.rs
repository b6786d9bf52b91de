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
    /// The pack [default: the one that the settings name, or a built-in one]
    file: Option<PathBuf>,
    /// The language of the built-in pack: sql, shell or python
    #[arg(long, value_name = "NAME", default_value = LANGUAGE, conflicts_with = "file")]
    language: String,
}

pub fn run(arguments: Arguments, options: &Options) -> Result<ExitCode> {
    let settings = options.settings()?;
    let pack = match arguments.file.as_ref().or(settings.pack.as_ref()) {
        Some(file) => read_pack(file)?,
        None => find_pack(&arguments.language, &settings)?,
    };
    output::indented_json(pack.manifest())?;
    Ok(ExitCode::SUCCESS)
}
