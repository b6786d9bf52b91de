//! `cargo research hidden`: Spider's questions, each with its schema hidden among many others.
//!
//! `research/README.md` says how the sets are made.

mod merge;
mod rename;
mod tables;

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::{Value, json};
use xtask::process;

use self::merge::Merged;
use self::tables::Schema;

/// Writes `SET.jsonl` and the databases under `SET/` for the sets `train`, `dev` and `dev-distinct`.
pub fn write(folder: &Path) -> Result<()> {
    let data = process::sql_data()?;
    let spider = |file: &str| examples(&data.join("spider").join(file));
    let train = spider("train.jsonl")?;
    let others = spider("train_others.jsonl")?;
    let dev = spider("dev.jsonl")?;
    let open =
        |id: &str| Schema::of_file(id, &data.join(format!("spider/database/{id}/{id}.sqlite")));
    let ids = BTreeSet::from_iter(train.iter().chain(&others).map(|example| &*example.database));
    let mut distractors = ids.into_iter().map(open).collect::<Result<Vec<_>>>()?;
    distractors.extend(Schema::of_listing(&data.join("sql-extra/bird-train/tables.json"))?);

    let merged = Merged::write(&folder.join("train/all.sqlite"), &Vec::from_iter(&distractors))?;
    let lines = train.iter().map(|example| example.line(&merged, "train/all.sqlite"));
    std::fs::write(folder.join("train.jsonl"), lines.collect::<String>())?;

    for (set, keeps_namesakes) in [("dev", true), ("dev-distinct", false)] {
        let mut lines = String::new();
        for id in BTreeSet::from_iter(dev.iter().map(|example| &*example.database)) {
            let own = open(id)?;
            let file = format!("{set}/{id}.sqlite");
            let distractors = distractors.iter().map(|other| match keeps_namesakes {
                true => other.clone(),
                false => other.without_namesakes_of(&own),
            });
            let distractors: Vec<Schema> = distractors.collect();
            let merged = Merged::write(
                &folder.join(&file),
                &Vec::from_iter(distractors.iter().chain([&own])),
            )?;
            for example in dev.iter().filter(|example| example.database == id) {
                merged.check(&own, &example.query)?;
                lines += &example.line(&merged, &file);
            }
        }
        std::fs::write(folder.join(format!("{set}.jsonl")), lines)?;
    }
    Ok(())
}

struct Example {
    database: String,
    question: String,
    query: String,
}

impl Example {
    fn line(&self, merged: &Merged, file: &str) -> String {
        let source = format!("sql:{{folder}}/{file}");
        let code = merged.query(&self.database, &self.query);
        let line = json!({ "source": source, "db_id": self.database, "request": self.question, "code": code });
        format!("{line}\n")
    }
}

fn examples(path: &Path) -> Result<Vec<Example>> {
    let read = || {
        let example = |line: &str| {
            let record: Value = serde_json::from_str(line)?;
            let field = |name| record[name].as_str().map(str::to_owned).context(name);
            Ok(Example {
                database: field("db_id")?,
                question: field("question")?,
                query: field("query")?,
            })
        };
        std::fs::read_to_string(path)?.lines().map(example).collect::<Result<_>>()
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}
