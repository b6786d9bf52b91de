//! Training, an epoch for each round, and the examples as the PyTorch peer needs them.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use namebound::entity::{Language, Request, Token};
use namebound::{Plugins, Settings};
use namebound_train::{Config, Event, Run, Schedule, train};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::protocol::{Example, serve, wants_round};

/// More than any benchmark has rounds.
const EPOCHS: usize = 1000;

#[derive(Deserialize)]
pub struct Encoding {
    examples: Vec<Example>,
}

#[derive(Deserialize)]
pub struct Training {
    configuration: PathBuf,
    /// Holds the examples, and takes the output.
    folder: PathBuf,
}

/// Replies with each example encoded, or null for one that training would skip.
pub fn encode_all(workload: &Encoding, settings: &Settings) -> Result<()> {
    let plugins = Plugins::new(settings)?;
    let language = plugins.language("sql")?;
    serve(|| {
        let encoded = workload.examples.iter().map(|it| encode(it, &plugins, &*language).ok());
        Ok(json!({ "keywords": language.keywords().len(), "examples": Vec::from_iter(encoded) }))
    })
}

/// A target's tokens are numbered as the end, the keywords, the entities and then the words.
fn encode(example: &Example, plugins: &Plugins, language: &dyn Language) -> Result<Value> {
    let source = plugins.open(&example.source)?;
    let keywords = language.keywords().len();
    let entities = source.catalog().entities.len();
    ensure!(entities <= Schedule::default().max_entities, "its source is too large");
    let grammar = language.bind(source.catalog())?;
    let request = Request::new(&example.request);
    let values = source.lookup(&request)?;
    let request = request.with_values(values);
    let tokens = grammar.encode(&request, &example.code)?;
    grammar.check(&grammar.render(&request, &tokens)?.code)?;
    let numbers = tokens.iter().chain([&Token::End]).map(|token| match *token {
        Token::End => Ok(0),
        Token::Keyword(at) => Ok(1 + at),
        Token::Entity(at) => Ok(1 + keywords + at),
        Token::Word(at) => Ok(1 + keywords + entities + at),
        _ => bail!("{token:?} has no number"),
    });
    let target = numbers.collect::<Result<Vec<_>>>()?;
    Ok(json!({ "words": Vec::from_iter(request.words()), "entities": entities, "target": target }))
}

/// Holds the trainer between epochs, so the examples must fill whole batches.
pub fn run(workload: &Training, settings: &Settings) -> Result<()> {
    let mut config = Config::read(&workload.configuration, Some(&workload.folder))?;
    config.output = workload.folder.join("bench.pack");
    config.schedule.epochs = EPOCHS;
    config.schedule.shards = config.schedule.shards.max(settings.threads);
    let mut run = Run::new(&config);
    run.save_every = Duration::MAX;

    // The trainer cannot be stopped from here, and has nothing to keep.
    let begin = || if wants_round() { Instant::now() } else { std::process::exit(0) };
    let mut epoch = 0;
    let mut seen = 0;
    let mut start = Instant::now();
    train(&config, &run, settings, |event| match event {
        Event::Read { set, .. } => epoch += set.examples,
        Event::Starting { .. } => start = begin(),
        Event::Stepped { examples, loss, .. } => {
            seen += examples;
            if seen >= epoch {
                let seconds = [start.elapsed().as_secs_f64()];
                println!("{}", json!({ "seconds": seconds, "examples": seen, "loss": loss }));
                seen = 0;
                start = begin();
            }
        }
        _ => {}
    })?;
    Ok(())
}
