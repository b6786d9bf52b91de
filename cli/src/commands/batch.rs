//! `namebound generate --batch`: JSON Lines in and out, in order.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::Path;
use std::process::ExitCode;
use std::rc::Rc;

use anyhow::{Context, Result, anyhow, ensure};
use indicatif::ProgressBar;
use namebound::entity::Options;
use namebound::{Answer, Ask, Engine, Source};
use serde::Deserialize;

use crate::lines::{Line, Lines};
use crate::output::answer;

const SHAPE: &str = r#"{"source": "sql:shop.db", "request": "..."}"#;

/// One line of a batch. Other fields are ignored, so a training file is a batch too.
#[derive(Deserialize)]
struct BatchLine {
    source: String,
    request: String,
    place: Option<String>,
}

pub fn run(engine: &Engine, options: &Options, path: &Path) -> Result<ExitCode> {
    let unreadable = || format!("cannot read the batch {}", path.display());
    let input: Box<dyn Read> = if path == Path::new("-") {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(path).with_context(unreadable)?)
    };
    // On a terminal, the results themselves show the progress.
    let spinner =
        if io::stdout().is_terminal() { ProgressBar::hidden() } else { ProgressBar::new_spinner() };
    let mut batch = Batch { engine, options, sources: HashMap::new() };
    let mut lines = Lines::new(input);
    let mut total = 0;
    let mut failures = 0;
    while let Some(arrived) = lines.read().with_context(unreadable)? {
        for group in arrived.chunks(engine.batch_size()) {
            let opened = spinner.suspend(|| group.iter().map(|line| batch.open(line)).collect());
            for outcome in batch.answer(opened) {
                answer::result_line(outcome.as_ref())?;
                failures += usize::from(outcome.is_err());
            }
            total += group.len();
            spinner.set_message(format!("{total} lines done"));
        }
        // A source that was missing or locked may be there for the next lines.
        batch.sources.retain(|_, opened| opened.is_ok());
    }
    spinner.finish_and_clear();
    ensure!(failures == 0, "{failures} of {total} lines failed; their result lines say why");
    Ok(ExitCode::SUCCESS)
}

type OpenedLine = (Rc<Source>, BatchLine);

struct Batch<'a> {
    engine: &'a Engine,
    options: &'a Options,
    /// Failures are kept for the lines that arrived together, which then wait for a lock only once.
    sources: HashMap<String, namebound::Result<Rc<Source>>>,
}

impl Batch<'_> {
    fn open(&mut self, line: &Line) -> Result<OpenedLine> {
        let fields = parse(line).with_context(|| format!("line {}", line.number))?;
        let open = |source: &String| self.engine.open_with(source, self.options).map(Rc::new);
        let source = self.sources.entry(fields.source.clone()).or_insert_with_key(open).clone()?;
        answer::warn_once(&source.warnings_about(&fields.request));
        Ok((source, fields))
    }

    /// The outcome of each line, in order. A line that could not be opened keeps its error.
    fn answer(&self, lines: Vec<Result<OpenedLine>>) -> Vec<Result<Answer>> {
        let asks = lines
            .iter()
            .flatten()
            .map(|(source, line)| Ask::new(source, &line.request).at(line.place.as_deref()));
        let mut answers = self.engine.generate_batch(asks).into_iter();
        let mut next = || Ok(answers.next().expect("each request has an outcome")?);
        lines.into_iter().map(|line| line.and_then(|_| next())).collect()
    }
}

fn parse(line: &Line) -> Result<BatchLine> {
    serde_json::from_str(line.text()?).map_err(|error| {
        let cause = error.to_string().replace(" at line 1 column ", " at column ");
        anyhow!("{cause}; write one object on each line, like {SHAPE}")
    })
}
