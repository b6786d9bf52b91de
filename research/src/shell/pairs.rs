//! Files of pairs.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::{Value, json};

#[derive(Clone)]
pub struct Pair {
    pub request: String,
    pub code: String,
    /// The utility that the pair is about.
    pub place: Option<String>,
}

/// The pairs that a model is scored on, to keep their twins out of its training.
pub struct HeldOut {
    requests: HashSet<String>,
    commands: HashSet<String>,
}

impl HeldOut {
    pub fn new<'a>(pairs: impl Iterator<Item = &'a Pair>) -> Self {
        let (requests, commands) = pairs.map(keys).unzip();
        Self { requests, commands }
    }

    pub fn has(&self, pair: &Pair) -> bool {
        let (request, command) = keys(pair);
        self.requests.contains(&request) || self.commands.contains(&command)
    }
}

/// The request without case or punctuation, and the command without quotes or spaces.
fn keys(pair: &Pair) -> (String, String) {
    let request = pair.request.to_lowercase().replace(|it: char| !it.is_alphanumeric(), "");
    (request, pair.code.replace(['\'', '"', ' ', '\t'], ""))
}

/// Reads a data set's lines of `text`, `command` and perhaps `utility`.
pub fn read(path: &Path) -> Result<Vec<Pair>> {
    let text = std::fs::read_to_string(path).with_context(|| format!("cannot read {path:?}"))?;
    let parse = |line: &str| {
        let line: Value = serde_json::from_str(line).ok()?;
        let field = |name: &str| line[name].as_str().map(str::to_owned);
        Some(Pair { request: field("text")?, code: field("command")?, place: field("utility") })
    };
    let lines = text.lines().zip(1..).map(|(line, number)| {
        parse(line).with_context(|| format!("line {number} of {path:?} lacks a text or a command"))
    });
    lines.collect()
}

pub fn write(folder: &Path, name: &str, pairs: &[Pair]) -> Result<()> {
    let lines = pairs.iter().map(|pair| {
        let mut line = json!({ "request": pair.request, "code": pair.code });
        if let Some(place) = &pair.place {
            line["place"] = json!(place);
        }
        format!("{line}\n")
    });
    std::fs::write(folder.join(format!("{name}.jsonl")), lines.collect::<String>())?;
    let places: HashSet<_> = pairs.iter().flat_map(|pair| &pair.place).collect();
    let about =
        if places.is_empty() { "".into() } else { format!(" on {} utilities", places.len()) };
    println!("{name}.jsonl: {} pairs{about}", pairs.len());
    Ok(())
}
