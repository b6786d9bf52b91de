//! `namebound init`: the key binding for a shell.

use std::process::ExitCode;

use anyhow::Result;

use crate::output;

#[derive(clap::Args)]
pub struct Arguments {
    shell: Shell,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Shell {
    /// In ~/.bashrc: eval "$(namebound init bash)"
    Bash,
    /// In ~/.zshrc: eval "$(namebound init zsh)"
    Zsh,
    /// In config.fish: namebound init fish | source
    Fish,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let script = match arguments.shell {
        Shell::Bash => include_str!("../bindings/namebound.bash"),
        Shell::Zsh => include_str!("../bindings/namebound.zsh"),
        Shell::Fish => include_str!("../bindings/namebound.fish"),
    };
    output::verbatim(script.trim_end())?;
    Ok(ExitCode::SUCCESS)
}
