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

/// Lines answered together: enough to fill the model's batches, few enough to keep output flowing.
const GROUP: usize = 16;
const SHAPE: &str = r#"{"source": "sql:shop.db", "request": "..."}"#;

/// Other fields are ignored, so a training file is a batch too.
#[derive(Deserialize)]
struct Task {
    source: String,
    request: String,
    place: Option<String>,
}

pub fn run(engine: &Engine, opening: &Options, path: &Path) -> Result<ExitCode> {
    let unreadable = || format!("cannot read the batch {}", path.display());
    let input: Box<dyn Read> = if path == Path::new("-") {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(path).with_context(unreadable)?)
    };
    // On a terminal, the results themselves show the progress.
    let spinner =
        if io::stdout().is_terminal() { ProgressBar::hidden() } else { ProgressBar::new_spinner() };
    let mut batch = Batch { engine, opening, sources: HashMap::new() };
    let mut lines = Lines::new(input);
    let mut total = 0;
    let mut failures = 0;
    while let Some(arrived) = lines.read().with_context(unreadable)? {
        for group in arrived.chunks(GROUP) {
            for outcome in spinner.suspend(|| batch.open(group)).answer(engine) {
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

struct Batch<'a> {
    engine: &'a Engine,
    opening: &'a Options,
    /// Failures are kept for the lines that arrived together, which then wait for a lock only once.
    sources: HashMap<String, namebound::Result<Rc<Source>>>,
}

/// For each line, its source and task, or why it has none.
struct Group(Vec<Result<(Rc<Source>, Task)>>);

impl Batch<'_> {
    fn open(&mut self, lines: &[Line]) -> Group {
        Group(lines.iter().map(|line| self.open_line(line)).collect())
    }

    fn open_line(&mut self, line: &Line) -> Result<(Rc<Source>, Task)> {
        let task = parse(line).with_context(|| format!("line {}", line.number))?;
        let open = |source: &String| self.engine.open_with(source, self.opening).map(Rc::new);
        let source = self.sources.entry(task.source.clone()).or_insert_with_key(open).clone()?;
        answer::warn_once(&source.warnings_about(&task.request));
        Ok((source, task))
    }
}

impl Group {
    fn answer(self, engine: &Engine) -> Vec<Result<Answer>> {
        let jobs = self
            .0
            .iter()
            .flatten()
            .map(|(source, task)| Ask::new(source, &task.request).at(task.place.as_deref()));
        let mut answers = engine.generate_batch(jobs).into_iter();
        let mut next = || Ok(answers.next().expect("each request has an outcome")?);
        self.0.into_iter().map(|line| line.and_then(|_| next())).collect()
    }
}

fn parse(line: &Line) -> Result<Task> {
    serde_json::from_str(line.text()?).map_err(|error| {
        let cause = error.to_string().replace(" at line 1 column ", " at column ");
        anyhow!("{cause}; write one object on each line, like {SHAPE}")
    })
}
