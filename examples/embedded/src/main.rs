//! Shell commands from a generator with no weights, which recalls them from a file of notes.
//!
//! `recall notes.txt "biggest files first"` prints the noted command whose remark fits best. The
//! generator knows nothing of flags. The search holds it to the manual, so a note with a flag that
//! does not exist is never the answer, however well it fits.

use std::collections::BTreeMap;

use anyhow::Context;
use namebound::entity::name_words;
use namebound::model::RankingRetriever;
use namebound::search::{
    BoundRequest, Choice, Form, GenerationConfig, Generator, Result, Retrieved, Scored, Session,
    Step,
};
use namebound::{Engine, Model};

/// Lines of the form `command # remark`.
struct Notes(String);

impl Generator for Notes {
    fn config(&self) -> GenerationConfig {
        GenerationConfig::new(Form::Text)
    }

    fn start<'a>(
        &'a self,
        batch: &'a [BoundRequest<'a>],
        _: Retrieved,
    ) -> Result<impl Session + 'a> {
        let weigh = |bound: &BoundRequest| {
            let asked = name_words(bound.request.text());
            let notes = self.0.lines().filter_map(|line| line.split_once(" # "));
            let weighed = notes.map(|(command, remark)| {
                let shared = name_words(remark).iter().filter(|word| asked.contains(word)).count();
                // The prompt ends without a space, so a draft starts with one.
                (format!(" {command}"), (shared as f32).exp())
            });
            weighed.collect()
        };
        Ok(Recall(batch.iter().map(weigh).collect()))
    }
}

/// For each request, every command with its weight.
struct Recall(Vec<Vec<(String, f32)>>);

impl Session for Recall {
    /// A piece is one character, and is as likely as the commands that go on with it.
    async fn score(&mut self, steps: &[Step<'_>]) -> Result<Vec<Vec<Scored>>> {
        let options = |step: &Step| {
            let mut weights = BTreeMap::new();
            for (command, weight) in &self.0[step.request] {
                if let Some(rest) = command.strip_prefix(&step.draft.text) {
                    *weights.entry(rest.chars().next()).or_insert(0.0) += weight;
                }
            }
            let total: f32 = weights.values().sum();
            let scored = weights.into_iter().map(|(next, weight)| {
                let choice = next.map_or(Choice::End, |character| Choice::Piece(character.into()));
                Scored::new(choice, (weight / total).ln())
            });
            scored.collect()
        };
        Ok(steps.iter().map(options).collect())
    }

    fn spell(&self, pieces: &[u32]) -> Result<String> {
        Ok(pieces.iter().copied().filter_map(char::from_u32).collect())
    }
}

fn main() -> anyhow::Result<()> {
    let mut arguments = std::env::args().skip(1);
    let (path, request) =
        arguments.next().zip(arguments.next()).context("usage: recall NOTES REQUEST")?;
    let notes = Notes(std::fs::read_to_string(path)?);
    // This generator has no prompt, so the retriever need pick no entities for one.
    let model = Model::new(RankingRetriever::new(0), notes);
    let engine = Engine::builder().model("shell", model).build()?;
    let answer = engine.generate(&engine.open("man:")?, &request)?;
    answer.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    println!("{}", answer.code);
    Ok(())
}
