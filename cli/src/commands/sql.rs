//! `namebound sql`: a query for a database, and perhaps its rows.

use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Result, bail};
use namebound::{Limits, entity};
use namebound_sql::schema::{DIALECT, LANGUAGE};
use namebound_sql::{Database, RunLimits};

use super::prompt;
use crate::options::{Options, engine, validate_flags};
use crate::output::answer::{Style, source_warnings};
use crate::output::{self, rows, rows::Format};
use crate::source_flags::SourceFlags;

#[derive(clap::Args)]
pub struct Arguments {
    /// A SQLite database, a SQL dump, a CSV file, a folder of migrations or CSV files, or a postgres:// URL
    source: String,
    /// The question, in plain language [default: ask at a prompt]
    request: Option<String>,
    /// Run the query, read-only, and print its rows
    #[arg(long, conflicts_with = "json")]
    run: bool,
    /// How to print the rows; with csv or json, the query goes to standard error
    #[arg(long, value_enum, default_value_t, requires = "run")]
    format: Format,
    /// Stop a query that runs for longer [default: 10]
    #[arg(long, value_name = "SECONDS", requires = "run")]
    timeout: Option<f64>,
    /// Leave out the rows after this many [default: 1000]
    #[arg(long, value_name = "N", requires = "run")]
    max_rows: Option<usize>,
    #[command(flatten)]
    style: Style,
    #[command(flatten)]
    flags: SourceFlags,
}

pub fn run(arguments: Arguments, options: &Options) -> Result<ExitCode> {
    let Arguments { source: location, request, run, format, timeout, max_rows, style, flags } =
        arguments;
    let mut settings = options.settings()?;
    settings.limits.run_seconds = timeout.unwrap_or(settings.limits.run_seconds);
    settings.limits.run_rows = max_rows.unwrap_or(settings.limits.run_rows);
    validate_flags(&settings)?;
    let engine = engine(settings)?;

    // The other commands need the prefix, so people type it here too.
    let location = location.strip_prefix("sql:").unwrap_or(&location);
    let mut opening = flags.options(engine.settings());
    let database = run.then(|| Database::open_with(location, &opening)).transpose()?;
    if let Some(database) = &database {
        opening = for_running(opening, database.dialect())?;
    }
    let source = style.attempt(engine.open_with(&format!("{LANGUAGE}:{location}"), &opening))?;
    source_warnings(&source);
    let answer = |request: Result<&str>| {
        let answer = style.attempt(engine.generate(&source, style.attempt(request)?))?;
        style.remark(&source, &answer);
        match &database {
            Some(database) => execute(database, &answer.code, format, &engine.settings().limits),
            None => style.print(&answer),
        }
    };
    if let Some(request) = request {
        return answer(Ok(&request)).map(|()| ExitCode::SUCCESS);
    }
    style.attempt(engine.prepare(&source))?;
    prompt::run(answer)
}

/// Asks for the dialect that will run the query, which for a dump is not the dump's own.
fn for_running(opening: entity::Options, dialect: &str) -> Result<entity::Options> {
    // `postgresql` is another name for `postgres`.
    let differs = |given: &&String| !given.to_lowercase().starts_with(dialect);
    match opening.values(DIALECT).iter().find(differs) {
        Some(given) => {
            bail!("this source runs {dialect} queries, not {given}; leave out --dialect or --run")
        }
        None => Ok(opening.with(DIALECT, dialect)),
    }
}

/// The query is printed first, so that it is there to read if it is slow or fails.
fn execute(database: &Database, query: &str, format: Format, limits: &Limits) -> Result<()> {
    match format {
        Format::Table => output::text(format_args!("{query}\n"))?,
        Format::Csv | Format::Json => output::note(query),
    }
    let limits =
        RunLimits { time: Duration::from_secs_f64(limits.run_seconds), rows: limits.run_rows };
    let result = database.query(query, &limits)?;
    rows::print(format, &result.columns, &result.rows)?;
    if result.truncated {
        output::warning(format_args!("rows after {} are left out; raise --max-rows", limits.rows));
    }
    Ok(())
}
