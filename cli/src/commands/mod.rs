//! One file for each command.

mod add_tool;
mod batch;
mod check;
mod completions;
mod doctor;
mod entities;
mod eval;
mod generate;
mod init;
mod knowledge;
mod manual;
mod manual_with;
mod mcp;
mod mine;
mod pack;
mod plugin;
mod pull;
mod py;
mod sh;
mod sql;
mod train;

use std::process::ExitCode;

use anyhow::Result;

use crate::flags::GlobalFlags;

/// Those of the built-in packs.
const LANGUAGES: [&str; 3] = [
    namebound_sql::schema::LANGUAGE,
    namebound_man::schema::LANGUAGE,
    namebound_python::schema::LANGUAGE,
];

#[derive(clap::Subcommand)]
pub enum Command {
    /// Write a query for a database or a schema, and perhaps run it
    Sql(sql::Arguments),
    /// Write a shell command from this machine's manual pages; it is never run
    Sh(sh::Arguments),
    /// Write a Python function's body from its signature and docstring
    Py(py::Arguments),
    /// Write code for any source, or for a batch of requests
    Generate(generate::Arguments),
    /// Find the names in a query, a script or a module that do not exist; it is never run
    Check(check::Arguments),
    /// Serve sources to an editor or an agent, by the Model Context Protocol on standard streams
    Mcp(mcp::Arguments),
    /// List the names that a source offers
    Entities(entities::Arguments),
    /// Draft the file that tells Namebound what a database's names and codes mean
    Knowledge(knowledge::Arguments),
    /// Print the script that makes Ctrl-G turn the typed line into a command
    Init(init::Arguments),
    /// Give a tool that has no manual page one, by running it with --help
    AddTool(add_tool::Arguments),
    /// Make, check and list plugins
    #[command(subcommand)]
    Plugin(plugin::Command),
    /// Print the script that completes this command in a shell
    Completions(completions::Arguments),
    /// Write this command's manual pages into a folder
    Manual(manual::Arguments),
    /// Make training examples from Python projects
    Mine(mine::Arguments),
    /// Train a pack
    Train(train::Arguments),
    /// Score a pack on examples
    Eval(eval::Arguments),
    /// Print a pack's manifest
    Pack(pack::Arguments),
    /// Download and convert models ahead of time
    Pull(pull::Arguments),
    /// Check the settings, plugins, models and devices, and show what is stored, without the network
    Doctor,
}

impl Command {
    /// A command that has reported its own failures returns their status in place of an error.
    pub fn run(self, flags: &GlobalFlags) -> Result<ExitCode> {
        match self {
            Self::Sql(arguments) => sql::run(arguments, flags),
            Self::Sh(arguments) => sh::run(arguments, flags),
            Self::Py(arguments) => py::run(arguments, flags),
            Self::Generate(arguments) => generate::run(arguments, flags),
            Self::Check(arguments) => check::run(arguments, flags),
            Self::Mcp(arguments) => mcp::run(arguments, flags),
            Self::Entities(arguments) => entities::run(arguments, flags),
            Self::Knowledge(arguments) => knowledge::run(arguments, flags),
            Self::Init(arguments) => init::run(arguments),
            Self::AddTool(arguments) => add_tool::run(arguments),
            Self::Plugin(command) => command.run(flags),
            Self::Completions(arguments) => completions::run(arguments),
            Self::Manual(arguments) => manual::run(arguments),
            Self::Mine(arguments) => mine::run(arguments, flags),
            Self::Train(arguments) => train::run(arguments, flags),
            Self::Eval(arguments) => eval::run(arguments, flags),
            Self::Pack(arguments) => pack::run(arguments, flags),
            Self::Pull(arguments) => pull::run(arguments, flags),
            Self::Doctor => doctor::run(flags),
        }
    }
}

fn status(failures: usize) -> ExitCode {
    if failures == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
