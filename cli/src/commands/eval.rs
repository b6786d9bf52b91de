//! `namebound eval`: a model's scores on examples.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use namebound::entity::EntityId;
use namebound::{Engine, Progress, read_pack};
use namebound_train::{Example, Examples, Listing, Report, evaluate, write_atomically};
use serde::Deserialize;
use serde_json::{Number, json};

use crate::judges::Judges;
use crate::options::Options;
use crate::output::{self, progress};

/// Where Spider keeps the database of each example.
const SPIDER_SOURCE: &str = "sql:{folder}/database/{db_id}/{db_id}.sqlite";
/// How many of the entities that scored highest a line of predictions keeps.
const PICKS: usize = 16;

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
    /// Write a result line for each example to this file, with the retriever's picks and a
    /// verdict on each candidate
    #[arg(long, value_name = "FILE")]
    predictions: Option<PathBuf>,
    /// Put the right answer's entities in the prompt, for a model that lists some
    #[arg(long)]
    list_true: bool,
    /// Put the picks from an earlier --predictions in the prompt, likewise
    #[arg(long, value_name = "FILE", conflicts_with = "list_true")]
    list_picks: Option<PathBuf>,
    /// Try another value than the pack's for a key of [decoding] (repeatable)
    #[arg(long, value_name = "KEY=NUMBER", requires = "pack", value_parser = setting)]
    decoding: Vec<(String, Number)>,
}

fn setting(text: &str) -> Result<(String, Number)> {
    let (key, value) = text.split_once('=').context("write KEY=NUMBER, such as end_penalty=1")?;
    Ok((key.into(), value.parse()?))
}

pub fn run(arguments: Arguments, options: &Options) -> Result<ExitCode> {
    let engine = engine(&arguments, options)?;
    let examples = read(&arguments.examples, Some(&arguments.source))?;
    let listing = match &arguments.list_picks {
        Some(path) => Listing::Given(
            picks(path, examples.len())
                .with_context(|| format!("cannot read the picks in {}", path.display()))?,
        ),
        None if arguments.list_true => Listing::True,
        None => Listing::Nearest,
    };
    let report = score(&engine, &examples, &listing, arguments.keep_distinct)?;
    // A closed pipe ends the command, but must not cost the file.
    let printed = output::json(&json!({ "examples": examples.len(), "scores": report.scores }));
    if let Some(path) = arguments.predictions {
        let lines = (0..examples.len()).map(|at| prediction(&report, at));
        write_atomically(&path, lines.collect::<Result<String>>()?.as_bytes())?;
    }
    printed?;
    Ok(ExitCode::SUCCESS)
}

fn engine(arguments: &Arguments, options: &Options) -> Result<Engine> {
    let settings = options.settings()?;
    let mut builder = Engine::builder().progress(Progress::Bar);
    if let (Some(path), [_, ..]) = (&settings.pack, &arguments.decoding[..]) {
        let mut pack = read_pack(path)?;
        let decoding = pack.decoding_mut().as_mut().context("a T5 pack has no [decoding]")?;
        let mut table = serde_json::to_value(*decoding)?;
        arguments.decoding.iter().for_each(|(key, value)| table[key] = value.clone().into());
        *decoding = serde_json::from_value(table).context("cannot use --decoding")?;
        ensure!(decoding.is_valid(), "cannot use --decoding: a value is out of range");
        builder = builder.pack(pack);
    }
    Ok(builder.settings(settings).build()?)
}

fn prediction(report: &Report, at: usize) -> Result<String> {
    let mut line = match &report.answers[at] {
        Ok(answer) => {
            let mut line = serde_json::to_value(answer)?;
            line["picks"] = answer.considered.iter().take(PICKS).map(|entity| entity.id).collect();
            line["trials"] = serde_json::to_value(&report.trials[at])?;
            line
        }
        Err(error) => json!({ "error": error.to_string() }),
    };
    line["wanted"] = json!(report.wanted[at]);
    line["measures"] = json!(report.measures[at]);
    Ok(format!("{line}\n"))
}

fn picks(path: &Path, examples: usize) -> Result<Vec<Vec<EntityId>>> {
    #[derive(Deserialize)]
    struct Line {
        #[serde(default)]
        picks: Vec<EntityId>,
    }
    let text = std::fs::read_to_string(path)?;
    let lines = text.lines().map(|line| Ok(serde_json::from_str::<Line>(line)?.picks));
    let all: Vec<_> = lines.collect::<Result<_>>()?;
    ensure!(all.len() == examples, "it has {} lines for {examples} examples", all.len());
    Ok(all)
}

/// Every example of a file. A score that left some out could not be compared with another.
pub fn read(file: &Path, source: Option<&str>) -> Result<Vec<Example>> {
    let examples = Examples::read(file, source)?;
    if let Some(first) = examples.skipped.first() {
        bail!("{first}; mend or remove it (unusable examples: {})", examples.skipped.len());
    }
    Ok(examples.usable)
}

pub fn score(
    engine: &Engine,
    examples: &[Example],
    listing: &Listing,
    keep_distinct: bool,
) -> Result<Report> {
    let bar = progress::bar(examples.len());
    let mut judges = Judges::new(keep_distinct);
    let report =
        evaluate(engine, examples, listing, &mut judges, |done| bar.set_position(done as u64));
    bar.finish_and_clear();
    Ok(report?)
}
