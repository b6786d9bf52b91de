//! `namebound eval`: a pack's scores on examples.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, bail};
use namebound::Engine;
use namebound_sql::{Database, compiles, same_result};
use namebound_train::{Example, Examples, Judge, Report, evaluate, write_atomically};
use serde_json::json;

use crate::options::{Options, engine};
use crate::output::{self, progress};

/// Where Spider keeps the database of each example.
const SPIDER_SOURCE: &str = "sql:{folder}/database/{db_id}/{db_id}.sqlite";

#[derive(clap::Args)]
pub struct Arguments {
    /// JSON Lines of {"source", "request", "code"}, or a file of Spider's or BIRD's
    examples: PathBuf,
    /// The source of examples that name none; {folder} is the file's, any other {name} a field
    #[arg(long, value_name = "PATTERN", default_value = SPIDER_SOURCE)]
    source: String,
    /// Count DISTINCT, which Spider's evaluation ignores
    #[arg(long)]
    keep_distinct: bool,
    /// Write a result line for each example to this file
    #[arg(long, value_name = "FILE")]
    predictions: Option<PathBuf>,
}

pub fn run(arguments: Arguments, options: &Options) -> Result<ExitCode> {
    let engine = engine(options.settings()?)?;
    let examples = read(&arguments.examples, Some(&arguments.source))?;
    let report = score(&engine, &examples, arguments.keep_distinct)?;
    output::json(&json!({ "examples": examples.len(), "scores": report.scores }))?;
    if let Some(path) = arguments.predictions {
        let mut lines = String::new();
        for answer in &report.answers {
            lines += &match answer {
                Ok(answer) => serde_json::to_string(answer)?,
                Err(error) => json!({ "error": error.to_string() }).to_string(),
            };
            lines.push('\n');
        }
        write_atomically(&path, lines.as_bytes())?;
    }
    Ok(ExitCode::SUCCESS)
}

/// Every example of a file. A score that left some out could not be compared with another.
pub fn read(file: &Path, source: Option<&str>) -> Result<Vec<Example>> {
    let examples = Examples::read(file, source)?;
    if let Some(first) = examples.skipped.first() {
        bail!("{first}; mend or remove it (unusable examples: {})", examples.skipped.len());
    }
    Ok(examples.usable)
}

pub fn score(engine: &Engine, examples: &[Example], keep_distinct: bool) -> Result<Report> {
    let bar = progress::bar(examples.len());
    let mut judge = SqlJudge { keep_distinct, open: None };
    let report = evaluate(engine, examples, &mut judge, |done| bar.set_position(done as u64));
    bar.finish_and_clear();
    Ok(report?)
}

/// Judges answers for `sql:` sources by running them, and has no opinion of others.
struct SqlJudge {
    keep_distinct: bool,
    /// Examples come grouped by source, so the last database is the only one worth keeping.
    open: Option<(String, Database)>,
}

impl Judge for SqlJudge {
    fn judge(
        &mut self,
        example: &Example,
        code: Option<&str>,
    ) -> namebound::entity::Result<Vec<(&'static str, bool)>> {
        let Some(location) = example.source.strip_prefix("sql:") else { return Ok(Vec::new()) };
        let open = match self.open.take().filter(|(open, _)| open == location) {
            Some(open) => open,
            None => (location.to_owned(), Database::open(location)?),
        };
        let (_, database) = self.open.insert(open);
        let right = |code| same_result(database, &example.code, code, self.keep_distinct);
        Ok(vec![
            ("execution", code.is_some_and(right)),
            ("compiles", code.is_some_and(|code| compiles(database, code))),
        ])
    }
}
