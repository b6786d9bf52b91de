//! `namebound eval`: a model's scores on examples.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use namebound::{Engine, Error, read_pack, search};
use namebound_train::{BuiltInJudge, Examples, Listing, evaluate, override_decoding};
use serde_json::{Number, json};

use crate::flags::GlobalFlags;
use crate::output::{self, progress};

#[derive(clap::Args)]
pub struct Arguments {
    /// JSON Lines of {"source", "request", "code"}, or a file of Spider's or BIRD's
    examples: PathBuf,
    /// The source of examples that name none; {folder} is the file's, any other {name} a field
    #[arg(long, value_name = "PATTERN", default_value = Examples::SPIDER_SOURCE)]
    source: String,
    /// Count DISTINCT, which Spider's evaluation ignores
    #[arg(long)]
    keep_distinct: bool,
    /// Score a query as a person would: extra columns and the order of rows do not count
    #[arg(long, conflicts_with = "keep_distinct")]
    useful: bool,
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
    #[arg(long, value_name = "KEY=NUMBER", requires = "pack", value_parser = key_and_number)]
    decoding: Vec<(String, Number)>,
}

fn key_and_number(text: &str) -> Result<(String, Number)> {
    let (key, value) = text.split_once('=').context("write KEY=NUMBER, such as end_penalty=1")?;
    Ok((key.into(), value.parse()?))
}

pub fn run(arguments: Arguments, flags: &GlobalFlags) -> Result<ExitCode> {
    let engine = engine(&arguments, flags)?;
    let examples = Examples::read_all(&arguments.examples, Some(&arguments.source))?;
    let listing = match &arguments.list_picks {
        Some(path) => Listing::read_picks(path, examples.len())?,
        None if arguments.list_true => Listing::True,
        None => Listing::Nearest,
    };
    let mut judge = match arguments.useful {
        true => BuiltInJudge::useful(),
        false => BuiltInJudge::new(arguments.keep_distinct),
    };
    let bar = progress::bar(examples.len());
    let report =
        evaluate(&engine, &examples, &listing, &mut judge, |done| bar.set_position(done as u64));
    bar.finish_and_clear();
    let report = report?;
    // A closed pipe ends the command, but must not cost the file.
    let printed = output::json(&json!({ "examples": examples.len(), "scores": report.scores }));
    if let Some(path) = arguments.predictions {
        report.write_predictions(&path)?;
    }
    printed?;
    let errors = report.answers.iter().filter_map(|answer| answer.as_ref().err());
    let unasked =
        errors.filter(|error| matches!(error, Error::Model(search::Error::Server { .. })));
    if let unasked @ [first, ..] = &Vec::from_iter(unasked)[..] {
        bail!(
            "the scores are too low, since {} of the examples got no reply: {first}",
            unasked.len()
        );
    }
    Ok(ExitCode::SUCCESS)
}

fn engine(arguments: &Arguments, flags: &GlobalFlags) -> Result<Engine> {
    let settings = flags.settings()?;
    let mut builder = crate::flags::builder();
    if let (Some(path), [_, ..]) = (&settings.pack, &arguments.decoding[..]) {
        let mut pack = read_pack(path)?;
        override_decoding(&mut pack, &arguments.decoding).context("cannot use --decoding")?;
        builder = builder.pack(pack);
    }
    Ok(builder.settings(settings).build()?)
}
