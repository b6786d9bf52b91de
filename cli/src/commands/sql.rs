//! `namebound sql`: a query for a database, and perhaps its rows.

use std::process::ExitCode;

use anyhow::Result;

use super::prompt;
use crate::options::{Options, engine};
use crate::output::answer::{Style, source_warnings};

#[derive(clap::Args)]
pub struct Arguments {
    /// A SQLite database, or a file of SQL statements
    source: String,
    /// The question, in plain language [default: ask at a prompt]
    request: Option<String>,
    #[command(flatten)]
    style: Style,
}

pub fn run(arguments: Arguments, options: &Options) -> Result<ExitCode> {
    let Arguments { source, request, style } = arguments;
    let engine = engine(options.settings()?)?;
    let source = style.attempt(engine.open(&format!("sql:{source}")))?;
    source_warnings(&source);
    let answer = |request: Result<&str>| {
        let answer = style.attempt(engine.generate(&source, style.attempt(request)?))?;
        style.remark(&source, &answer);
        style.print(&answer)
    };
    if let Some(request) = request {
        return answer(Ok(&request)).map(|()| ExitCode::SUCCESS);
    }
    style.attempt(engine.prepare(&source))?;
    prompt::run(answer)
}
