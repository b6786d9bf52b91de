//! The question sets that packs are scored on.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, Result};

const SOURCE: &str = "research/everyday";
const SETS: [&str; 2] = ["test", "held-out"];

/// Writes `SET/questions.jsonl` and `SET/database/DB/DB.sqlite` for each set, and gives their
/// questions, normalised.
pub fn write(folder: &Path) -> Result<HashSet<String>> {
    let mut questions = HashSet::new();
    for set in SETS {
        questions.extend(write_set(&Path::new(SOURCE).join(set), &folder.join(set))?);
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
        let value: Option<serde_json::Value> = serde_json::from_str(line).ok();
        let question = value.and_then(|value| value["question"].as_str().map(normalised));
        question
            .with_context(|| format!("{}:{number}: expected JSON with a question", path.display()))
    };
    super::meaningful_lines(&lines).map(question).collect()
}

/// A question's words, without case or punctuation.
pub fn normalised(question: &str) -> String {
    let words = question.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ").to_lowercase()
}
