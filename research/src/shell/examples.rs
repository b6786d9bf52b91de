//! Files of examples.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::{Value, json};

#[derive(Clone)]
pub struct Example {
    pub request: String,
    pub code: String,
    /// The utility that the example is about.
    pub place: Option<String>,
}

/// The examples that a model is scored on, to keep their twins out of its training.
pub struct HeldOut {
    requests: HashSet<String>,
    commands: HashSet<String>,
}

impl HeldOut {
    pub fn new<'a>(examples: impl Iterator<Item = &'a Example>) -> Self {
        let (requests, commands) = examples.map(keys).unzip();
        Self { requests, commands }
    }

    pub fn has(&self, example: &Example) -> bool {
        let (request, command) = keys(example);
        self.requests.contains(&request) || self.commands.contains(&command)
    }
}

/// The request without case or punctuation, and the command without quotes or spaces.
fn keys(example: &Example) -> (String, String) {
    let request = example.request.to_lowercase().replace(|it: char| !it.is_alphanumeric(), "");
    (request, example.code.replace(['\'', '"', ' ', '\t'], ""))
}

/// Reads a data set's lines of `text`, `command` and perhaps `utility`.
pub fn read(path: &Path) -> Result<Vec<Example>> {
    let text = std::fs::read_to_string(path).with_context(|| format!("cannot read {path:?}"))?;
    let parse = |line: &str| {
        let line: Value = serde_json::from_str(line).ok()?;
        let field = |name: &str| line[name].as_str().map(str::to_owned);
        Some(Example { request: field("text")?, code: field("command")?, place: field("utility") })
    };
    let lines = text.lines().zip(1..).map(|(line, number)| {
        parse(line).with_context(|| format!("line {number} of {path:?} lacks a text or a command"))
    });
    lines.collect()
}

pub fn write(folder: &Path, name: &str, examples: &[Example]) -> Result<()> {
    let lines = examples.iter().map(|example| {
        let mut line = json!({ "request": example.request, "code": example.code });
        if let Some(place) = &example.place {
            line["place"] = json!(place);
        }
        format!("{line}\n")
    });
    std::fs::write(folder.join(format!("{name}.jsonl")), lines.collect::<String>())?;
    let places: HashSet<_> = examples.iter().flat_map(|example| &example.place).collect();
    let about =
        if places.is_empty() { "".into() } else { format!(" on {} utilities", places.len()) };
    println!("{name}.jsonl: {} examples{about}", examples.len());
    Ok(())
}
