//! The question sets that packs are scored on.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::{Value, json};

const SOURCE: &str = "research/everyday";
const SETS: [&str; 4] = ["test", "held-out", "workplace-test", "workplace-held-out"];

/// Writes `SET/questions.jsonl` and `SET/database/DB/DB.sqlite` for each set, with
/// `SET/follow-ups.jsonl` if it has conversations, and gives their questions, normalised.
pub fn write(folder: &Path) -> Result<HashSet<String>> {
    let mut questions = HashSet::new();
    for set in SETS {
        questions.extend(write_set(&Path::new(SOURCE).join(set), &folder.join(set))?);
        let conversations = Path::new(SOURCE).join(set).join("conversations.jsonl");
        if conversations.exists() {
            let lines = follow_ups(&super::read(&conversations)?)?;
            std::fs::write(folder.join(set).join("follow-ups.jsonl"), lines)?;
        }
    }
    Ok(questions)
}

pub fn write_set(source: &Path, folder: &Path) -> Result<Vec<String>> {
    std::fs::create_dir_all(folder)?;
    for script in super::files(source, "sql")? {
        let name = script.file_stem().unwrap_or_default().to_string_lossy();
        let database = super::new_database(folder, &name)?;
        let ran = database.execute_batch(&super::read(&script)?).map_err(super::brief);
        ran.with_context(|| format!("cannot run {}", script.display()))?;
    }
    let path = source.join("questions.jsonl");
    let lines = super::read(&path)?;
    std::fs::write(folder.join("questions.jsonl"), &lines)?;
    let question = |(number, line): (usize, &str)| {
        let value: Option<Value> = serde_json::from_str(line).ok();
        let question = value.and_then(|value| value["question"].as_str().map(normalised));
        question
            .with_context(|| format!("{}:{number}: expected JSON with a question", path.display()))
    };
    super::meaningful_lines(&lines).map(question).collect()
}

/// A line for each turn that has a history.
fn follow_ups(conversations: &str) -> Result<String> {
    let mut lines = String::new();
    for conversation in conversations.lines() {
        let conversation: Value = serde_json::from_str(conversation)?;
        let turns = conversation["turns"].as_array().context("a conversation has no turns")?;
        for (at, turn) in turns.iter().enumerate().skip(1) {
            let line = json!({
                "db_id": conversation["db_id"],
                "question": turn["request"],
                "query": turn["code"],
                "history": turns[..at],
            });
            lines += &format!("{line}\n");
        }
    }
    Ok(lines)
}

/// A question's words, without case or punctuation.
pub fn normalised(question: &str) -> String {
    let words = question.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ").to_lowercase()
}
