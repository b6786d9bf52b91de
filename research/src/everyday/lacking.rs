//! `cargo research lacking`: Spider's training questions, on databases that have lost some columns.
//!
//! A model that saw refusals only in our own wording could learn to refuse by the wording.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Result};
use rusqlite::Connection;
use serde_json::{Value, json};
use xtask::process;

use super::lexicon::Lexicon;
use super::random::Random;
use super::vocabulary::Vocabulary;
use super::{LEXICON, query, read};

const SETS: [&str; 2] = ["spider/train.jsonl", "sql-extra/spider-syn-train/train.jsonl"];
/// Larger databases are left out, in bytes.
const LARGEST: u64 = 2_000_000;
const COPIES: usize = 2;
/// The most columns that a copy loses.
const DROPPED: usize = 3;
const FREE_COLUMNS: &str = "
    SELECT t.name, c.name, c.pk = 0 AND lower(c.name) NOT LIKE '%id' AND c.name NOT IN
        (SELECT \"from\" FROM pragma_foreign_key_list(t.name))
    FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table'";

/// Writes `spider-lacking.jsonl`, and its databases under `database/`.
pub fn write(folder: &Path) -> Result<()> {
    let data = process::sql_data()?;
    let lexicon = Lexicon::read(Path::new(LEXICON))?;
    let mut pairs = BTreeMap::<String, BTreeSet<[String; 2]>>::new();
    for set in SETS {
        for line in read(&data.join(set))?.lines() {
            let line: Value = serde_json::from_str(line).with_context(|| set)?;
            let field = |key: &str| line[key].as_str().unwrap_or_default().to_owned();
            pairs.entry(field("db_id")).or_default().insert(["question", "query"].map(field));
        }
    }
    let mut lines = String::new();
    for (id, pairs) in &pairs {
        let original = data.join(format!("spider/database/{id}/{id}.sqlite"));
        let bytes = original.metadata().with_context(|| original.display().to_string())?.len();
        for copy in (0..COPIES).filter(|_| bytes <= LARGEST) {
            // With a dot, a configuration that reserves the database reserves its copies too.
            let id = format!("{id}.lacking{copy}");
            let path = folder.join(format!("database/{id}/{id}.sqlite"));
            std::fs::create_dir_all(folder.join("database").join(&id))?;
            std::fs::write(&path, std::fs::read(&original)?)?;
            let random = &mut Random::seeded(&id);
            for [question, query] in examples(&Connection::open(path)?, pairs, &lexicon, random)? {
                lines +=
                    &format!("{}\n", json!({"db_id": id, "question": question, "query": query}));
            }
        }
    }
    println!("{} examples", lines.lines().count());
    Ok(std::fs::write(folder.join("spider-lacking.jsonl"), lines)?)
}

/// Drops columns, and gives the pairs that now call for a refusal and as many that do not.
pub(super) fn examples(
    database: &Connection,
    pairs: &BTreeSet<[String; 2]>,
    lexicon: &Lexicon,
    random: &mut Random,
) -> Result<Vec<[String; 2]>> {
    database.execute_batch("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")?;
    let columns: Vec<(String, String, bool)> = (database.prepare(FREE_COLUMNS)?)
        .query_map([], |row| row.try_into())?
        .collect::<Result<_, _>>()?;
    let names = columns.iter().flat_map(|(table, column, _)| [table.as_str(), column]);
    let vocabulary = Vocabulary::of_names(names, lexicon);
    let mut dropped = Vec::new();
    for (table, column, is_free) in random.shuffled(&columns) {
        let is_only = columns.iter().filter(|it| it.1.eq_ignore_ascii_case(column)).count() == 1
            && columns.iter().all(|it| !it.0.eq_ignore_ascii_case(column));
        let is_wanted = *is_free && is_only && vocabulary.is_irreplaceable(column, &[]);
        // SQLite keeps a column that an index or a constraint needs.
        let change = format!("ALTER TABLE \"{table}\" DROP COLUMN \"{column}\"");
        if is_wanted && dropped.len() < DROPPED && database.execute_batch(&change).is_ok() {
            dropped.push(column);
        }
    }
    let mut refused = Vec::new();
    let mut answered = Vec::new();
    for [question, query] in random.shuffled(pairs) {
        let is_used =
            |column: &&&String| query::names(query).any(|it| it.eq_ignore_ascii_case(column));
        match dropped.iter().filter(is_used).collect::<Vec<_>>()[..] {
            [] => answered.push([question.clone(), query.clone()]),
            [column] => refused.extend(
                vocabulary
                    .mention(question, column)
                    .map(|words| [question.clone(), query::without_column(query, column, words)]),
            ),
            _ => {}
        }
    }
    answered.truncate(refused.len());
    Ok([refused, answered].concat())
}
