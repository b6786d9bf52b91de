//! `namebound mine`: training examples from Python projects.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use namebound_python::{MineOptions, Mined, mine};

use crate::flags::GlobalFlags;
use crate::output::{self, visible};

#[derive(clap::Args)]
pub struct Arguments {
    /// The projects, one folder each
    #[arg(required = true, value_name = "FOLDER")]
    projects: Vec<PathBuf>,
    /// Where to write the examples, and copies of the projects without the mined functions
    #[arg(long, value_name = "FOLDER")]
    output: PathBuf,
    /// The most examples that one project gives
    #[arg(long, value_name = "N", default_value_t = MineOptions::default().per_project)]
    per_project: usize,
}

pub fn run(arguments: Arguments, flags: &GlobalFlags) -> Result<ExitCode> {
    let mut mining = MineOptions::default();
    mining.per_project = arguments.per_project;
    mining.limits = flags.settings()?.limits;
    let Mined { projects, train, dev, test, warnings, .. } =
        mine(&arguments.projects, &arguments.output, &mining)?;
    warnings.iter().for_each(|warning| output::warning(visible(warning)));
    output::note(format_args!(
        "{projects} projects gave {train} training, {dev} dev and {test} test examples"
    ));
    Ok(ExitCode::SUCCESS)
}
