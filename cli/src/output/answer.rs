//! How an answer is shown.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use namebound::entity::Catalog;
use namebound::{Alternative, Answer, Source};
use serde::Serialize;
use serde_json::Value;

use super::{json, note, verbatim, visible, warning};

/// How many entities an explanation lists, besides those that the code uses.
const EXPLAINED_ENTITIES: usize = 20;

#[derive(clap::Args)]
pub struct Style {
    /// Print a JSON line with code, entities, confidence, warnings, imports and alternatives
    #[arg(long)]
    json: bool,
    /// Show the alternatives, any shortlist, the entities considered and the confidence on standard error
    #[arg(long)]
    explain: bool,
}

#[derive(Serialize)]
struct ResultLine<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<Value>,
    #[serde(flatten)]
    outcome: Outcome<'a>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Outcome<'a> {
    Answer(&'a Answer),
    Error { error: String },
}

/// Prints the JSON line for an answer or a failure.
pub fn result_line(outcome: Result<&Answer, &anyhow::Error>) -> Result<()> {
    result_line_with_id(None, outcome)
}

/// As [`result_line`], after the `id` that the request came with.
pub fn result_line_with_id(
    id: Option<Value>,
    outcome: Result<&Answer, &anyhow::Error>,
) -> Result<()> {
    let outcome = match outcome {
        Ok(answer) => Outcome::Answer(answer),
        Err(error) => Outcome::Error { error: format!("{error:#}") },
    };
    json(&ResultLine { id, outcome })
}

/// Prints all that a source could not read. [`Style::print_notes`] does not repeat it.
pub fn source_warnings(source: &Source) {
    warn_once(&source.catalog().warnings);
}

/// Prints those of a source's warnings that this run has not printed yet.
pub fn warn_once(warnings: &[String]) {
    static PRINTED: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    let mut printed = PRINTED.lock().unwrap_or_else(PoisonError::into_inner);
    for text in warnings.iter().filter(|&text| printed.insert(text.clone())) {
        warning(visible(text));
    }
}

impl Style {
    /// Passes an outcome on. With `--json`, a failure first gets its result line.
    pub fn report_failure<T>(&self, outcome: Result<T, impl Into<anyhow::Error>>) -> Result<T> {
        let outcome = outcome.map_err(Into::into);
        if let (true, Err(error)) = (self.json, &outcome) {
            result_line(Err(error))?;
        }
        outcome
    }

    pub fn is_json(&self) -> bool {
        self.json
    }

    pub fn explains(&self) -> bool {
        self.explain
    }

    /// Prints the code, or the result line.
    pub fn print(&self, answer: &Answer) -> Result<()> {
        if self.json { result_line(Ok(answer)) } else { verbatim(&answer.code) }
    }

    /// Prints what the source could not read that may bear on a request, which may yet fail for it.
    pub fn warn_about_source(&self, source: &Source, request: &str) {
        warn_once(&source.warnings_about(request));
    }

    /// Prints the answer's warnings and imports, and the explanation if it was asked for.
    pub fn print_notes(&self, source: &Source, answer: &Answer) {
        let (of_source, own): (Vec<String>, Vec<String>) =
            answer.warnings.iter().cloned().partition(|it| source.catalog().warnings.contains(it));
        warn_once(&of_source);
        if self.explain {
            alternatives(answer);
            source_warnings(source);
            shortlist(source.catalog(), answer);
            scores(answer);
        }
        own.into_iter().chain(needs(&answer.imports)).for_each(|text| warning(visible(&text)));
    }
}

/// A line for each listed entity without a parent or with listed children, and those children.
fn shortlist(catalog: &Catalog, answer: &Answer) {
    let listed = &answer.shortlisted;
    let entities = &catalog.entities;
    if listed.is_empty() {
        return;
    }
    note(format_args!("shortlist ({} of {} entities):", listed.len(), entities.len()));
    for &id in listed {
        let children = listed.iter().map(|&it| &entities[it]).filter(|it| it.parent == Some(id));
        let children: Vec<&str> = children.map(|child| &*child.name).collect();
        if entities[id].parent.is_none() || !children.is_empty() {
            let colon = if children.is_empty() { "" } else { ": " };
            let line = format!("{}{colon}{}", catalog.qualified_name(id), children.join(", "));
            note(format_args!("  {}", visible(&line)));
        }
    }
}

fn alternatives(answer: &Answer) {
    note(if answer.alternatives.is_empty() { "alternatives: none" } else { "alternatives:" });
    for Alternative { code, confidence, warnings, imports, .. } in &answer.alternatives {
        note(format_args!("  {confidence:.3}   {}", code.replace('\n', "\n          ")));
        for text in warnings.iter().cloned().chain(needs(imports)) {
            note(format_args!("          warning: {}", visible(&text)));
        }
    }
}

fn scores(answer: &Answer) {
    note(format_args!("entities considered ({}; * is in the code):", answer.considered.len()));
    for (rank, entity) in answer.considered.iter().enumerate() {
        if entity.used || rank < EXPLAINED_ENTITIES {
            let mark = if entity.used { '*' } else { ' ' };
            let name = visible(&entity.name);
            let kind = visible(&entity.kind);
            note(format_args!("  {:.3} {mark} {name} ({kind})", entity.score));
        }
    }
    note(format_args!("confidence: {:.3}", answer.confidence));
}

fn needs(imports: &[String]) -> impl Iterator<Item = String> {
    imports.iter().map(|import| format!("needs: {import}"))
}
