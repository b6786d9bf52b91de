//! `namebound check`: the names in anyone's code that a source lacks.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use namebound::{Engine, Limits, Report, Source};
use namebound_man::schema::SCRIPT;

use crate::flags::{GlobalFlags, SourceFlags, engine};
use crate::output::answer::warn_once;
use crate::output::{self, report};

const STANDARD_INPUT: &str = "<stdin>";

#[derive(clap::Args)]
pub struct Arguments {
    /// Where the names come from, such as sql:shop.db, man: or python:src
    #[arg(value_name = "PLUGIN:LOCATION")]
    source: String,
    /// The code to check, which is never run; - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The file that standard input belongs in, which need not exist
    #[arg(long, value_name = "FILE")]
    stdin_filename: Option<PathBuf>,
    /// Print one line of {"problems", "warnings"} for each file
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    source_flags: SourceFlags,
}

struct Input<'a> {
    /// `None` for standard input, unless it was given a name.
    path: Option<&'a Path>,
    name: String,
    code: namebound::entity::Result<String>,
}

pub fn run(arguments: Arguments, flags: &GlobalFlags) -> Result<ExitCode> {
    let engine = engine(flags.settings()?)?;
    let limits = &engine.settings().limits;
    let stand_in = arguments.stdin_filename.as_deref();
    let inputs =
        Vec::from_iter(arguments.files.iter().map(|file| Input::read(file, stand_in, limits)));
    let mut options = arguments.source_flags.options(engine.settings());
    // A whole manual takes seconds to read once, and most of one to load from the cache.
    if arguments.source == "man:" {
        for input in &inputs {
            options = options.with(SCRIPT, input.code.as_deref().unwrap_or_default());
        }
    }
    let source = engine.open_with(&arguments.source, &options).inspect_err(|error| {
        let _ = print_failure(error, arguments.json);
    })?;
    let mut failures = 0;
    for input in &inputs {
        let outcome = input.check(&engine, &source);
        failures += usize::from(!outcome.as_ref().is_ok_and(|(_, found)| found.passes()));
        let printed = match outcome {
            Ok((_, found)) if arguments.json => output::json(&found),
            Ok((code, found)) => report::print(&input.name, code, &found),
            Err(error) => {
                output::error(format_args!("{error:#}"));
                print_failure(&error, arguments.json)
            }
        };
        match printed {
            // The status is the verdict, so it must not depend on who still reads.
            Err(error) if error.is::<output::ClosedPipe>() => {}
            printed => printed?,
        }
    }
    Ok(super::status(failures))
}

/// Keeps the lines of JSON in step with the files.
fn print_failure(error: &dyn std::fmt::Display, is_json: bool) -> Result<()> {
    if is_json {
        output::json(&serde_json::json!({ "error": format!("{error:#}") }))
    } else {
        Ok(())
    }
}

impl<'a> Input<'a> {
    fn read(file: &'a Path, stand_in: Option<&'a Path>, limits: &Limits) -> Self {
        if file == Path::new("-") {
            let code = limits.read_text_from(std::io::stdin(), STANDARD_INPUT);
            let name = stand_in.map_or(STANDARD_INPUT.into(), |it| it.display().to_string());
            return Self { path: stand_in, name, code };
        }
        Self { path: Some(file), name: file.display().to_string(), code: limits.read_text(file) }
    }

    fn check(&self, engine: &Engine, source: &Source) -> Result<(&str, Report)> {
        let code = self.code.as_ref().map_err(Clone::clone)?;
        let found = match self.path {
            Some(path) => engine.check_file(source, code, path),
            None => engine.check(source, code),
        };
        let found = found.with_context(|| self.name.clone())?;
        if !found.passes() {
            // A name may be missing only because a part of the source could not be read.
            let messages = Vec::from_iter(found.problems.iter().map(|it| it.message.as_str()));
            warn_once(&source.warnings_about(&messages.join("\n")));
        }
        Ok((code, found))
    }
}
