//! The `namebound` command: argument handling and printing, and nothing else.

mod commands;
mod flags;
mod interrupt;
mod lines;
mod output;

use std::process::ExitCode;

use clap::Parser;

use crate::commands::Command;
use crate::flags::GlobalFlags;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Write code from plain language, using only names that exist.
#[derive(Parser)]
#[command(name = "namebound", version, after_help = EXAMPLE)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    flags: GlobalFlags,
}

const EXAMPLE: &str =
    "Example:\n  namebound sql shop.db \"Which three customers spent the most?\" --run";

fn main() -> ExitCode {
    let Arguments { command, flags } = Arguments::parse();
    match command.run(&flags) {
        Ok(status) => status,
        Err(error) if error.is::<output::ClosedPipe>() => ExitCode::SUCCESS,
        Err(error) => {
            output::error(format_args!("{error:#}"));
            ExitCode::from(if error.is::<flags::BadFlag>() { 2 } else { 1 })
        }
    }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn the_flags_are_consistent() {
        super::Arguments::command().debug_assert();
    }
}
