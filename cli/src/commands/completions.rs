//! `namebound completions`: the script that completes commands and flags.

use std::process::ExitCode;

use anyhow::Result;
use clap::CommandFactory;

use crate::output;

#[derive(clap::Args)]
pub struct Arguments {
    shell: clap_complete::Shell,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let mut command = crate::Arguments::command();
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut command, "namebound", &mut script);
    output::verbatim(String::from_utf8(script)?.trim_end())?;
    Ok(ExitCode::SUCCESS)
}
