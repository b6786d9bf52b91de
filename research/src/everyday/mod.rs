//! `cargo research everyday`: seeded examples of everyday SQL. See `research/README.md`.

mod compose;
mod documentation;
mod domain;
mod english;
mod examples;
mod follow_ups;
pub mod lacking;
mod lexicon;
mod naming;
mod noise;
mod query;
mod random;
mod rows;
mod style;
pub mod test_sets;
#[cfg(test)]
mod tests;
mod variant;
mod vocabulary;

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use rusqlite::Connection;
use serde_json::json;

use compose::{Composer, Phrases};
use domain::Domain;
use examples::{Example, Writer};
use lexicon::Lexicon;
use style::VARIANTS;
use variant::Variant;
use vocabulary::Vocabulary;

pub const DOMAINS: &str = "research/everyday/domains";
const WORKPLACES: &str = "research/everyday/workplaces";
const LEXICON: &str = "research/everyday/lexicon";
const PHRASES: &str = "research/everyday/phrases";
/// Each folder of domains, the file for its written examples, and its weight among composed ones.
const FOLDERS: [(&str, &str, usize); 2] = [(DOMAINS, "written", 1), (WORKPLACES, "workplace", 3)];
/// Each group that composing starts from, its file, and the number of examples for a database.
const COMPOSED: [(&str, &str, usize); 5] = [
    ("question", "generated", 6),
    ("analysis", "analyst", 8),
    ("defined", "defined", 1),
    ("measured", "knowledge", 7),
    ("unanswerable", REFUSALS, 1),
];
/// The number of examples with a history for a database.
const FOLLOW_UPS: usize = 4;
/// The file for all refusals with no history, wherever they come from.
const REFUSALS: &str = "unanswerable";

pub fn write(folder: &Path) -> Result<()> {
    let lexicon = Lexicon::read(Path::new(LEXICON))?;
    let phrases = Phrases::read(Path::new(PHRASES))?;
    let test_questions = test_sets::write(folder)?;
    let mut files = BTreeMap::<&str, Vec<Example>>::new();
    let mut add = |file: &'static str, examples: Vec<Example>| {
        for example in examples {
            let is_refusal = query::is_refusal(&example.query) && example.history.is_empty();
            let file = if is_refusal { REFUSALS } else { file };
            files.entry(file).or_default().push(example);
        }
    };
    for (source, written, weight) in FOLDERS {
        for domain in &Domain::read_all(Path::new(source))? {
            let composer = Composer::new(domain, &lexicon, &phrases);
            let vocabulary = Vocabulary::of_domain(domain, &lexicon);
            let writer = Writer { composer: &composer, vocabulary: &vocabulary };
            let databases = new_variants(folder, domain, &lexicon, &composer)?;
            add(written, writer.written(&databases)?);
            for (variant, database) in &databases {
                add("follow-ups", writer.follow_ups(variant, database, FOLLOW_UPS * weight)?);
            }
            for (group, file, count) in COMPOSED {
                for (variant, database) in &databases {
                    if group != "measured" || variant.style.has_knowledge {
                        add(file, writer.composed(group, variant, database, count * weight)?);
                    }
                }
            }
        }
    }
    for (file, examples) in files {
        save(examples, &test_questions, &folder.join(format!("{file}.jsonl")))?;
    }
    Ok(())
}

/// Writes the databases of a domain, each with its knowledge file if it has one.
fn new_variants<'a>(
    folder: &Path,
    domain: &'a Domain,
    lexicon: &Lexicon,
    composer: &Composer,
) -> Result<Vec<(Variant<'a>, Connection)>> {
    let each = |number| {
        let variant = Variant::new(domain, number, lexicon);
        let database = new_database(folder, &variant.id)?;
        variant.fill(&database)?;
        if variant.style.has_knowledge {
            let knowledge = documentation::knowledge(&variant, &composer.metrics, lexicon);
            std::fs::write(folder.join(knowledge_path(&variant.id)), knowledge)?;
        }
        Ok((variant, database))
    };
    (0..VARIANTS).map(each).collect()
}

fn knowledge_path(database: &str) -> String {
    format!("database/{database}/knowledge.toml")
}

/// Runs a query to its end. One with calls that only Namebound knows is just compiled.
fn has_rows(database: &Connection, query: &str) -> Result<bool> {
    if let Some(stand_in) = query::stand_in(query) {
        return database.prepare(&stand_in).map(|_| true).map_err(brief);
    }
    let mut statement = database.prepare(query).map_err(brief)?;
    let mut rows = statement.query([])?;
    let mut has_rows = false;
    while rows.next()?.is_some() {
        has_rows = true;
    }
    Ok(has_rows)
}

fn save(mut examples: Vec<Example>, test_questions: &HashSet<String>, path: &Path) -> Result<()> {
    let all = examples.len();
    examples.retain(|example| !test_questions.contains(&test_sets::normalised(&example.question)));
    let mut lines = String::new();
    let mut kinds = BTreeMap::<&str, usize>::new();
    for Example { database, question, query, kind, has_knowledge, history } in &examples {
        let mut line = json!({"db_id": database, "question": question, "query": query});
        if *has_knowledge {
            line["options"] =
                json!({"knowledge": format!("{{folder}}/{}", knowledge_path(database))});
        }
        if !history.is_empty() {
            line["history"] = json!(history);
        }
        lines += &format!("{line}\n");
        kind.split_whitespace().for_each(|kind| *kinds.entry(kind).or_default() += 1);
    }
    std::fs::write(path, lines).with_context(|| format!("cannot write {}", path.display()))?;
    let dropped = all - examples.len();
    println!(
        "{}: {} examples, after dropping {dropped} test questions",
        path.display(),
        examples.len()
    );
    if kinds.len() > 1 {
        kinds.iter().for_each(|(kind, count)| println!("{count:7} {kind}"));
    }
    Ok(())
}

/// Opens an empty `database/NAME/NAME.sqlite`, in place of any from an earlier run.
fn new_database(folder: &Path, name: &str) -> Result<Connection> {
    let folder = folder.join("database").join(name);
    let path = folder.join(format!("{name}.sqlite"));
    let emptied = std::fs::create_dir_all(&folder).and_then(|()| std::fs::write(&path, ""));
    emptied.with_context(|| format!("cannot write {}", path.display()))?;
    let database = Connection::open(path)?;
    database.execute_batch(
        "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA foreign_keys = OFF;
         PRAGMA locking_mode = EXCLUSIVE",
    )?;
    Ok(database)
}

/// An error without the SQL that caused it, which may be a whole script.
fn brief(error: rusqlite::Error) -> anyhow::Error {
    match error {
        rusqlite::Error::SqlInputError { msg, .. } => anyhow!(msg),
        other => other.into(),
    }
}

fn read(path: &Path) -> Result<String> {
    std::fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
}

/// The files of a folder that have an extension, sorted.
fn files(folder: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    let entries = folder.read_dir().with_context(|| format!("cannot read {}", folder.display()))?;
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|own| own == extension));
    paths.sort();
    Ok(paths)
}

/// The trimmed lines that are neither empty nor comments, with their numbers.
fn meaningful_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = (1..).zip(text.lines().map(str::trim));
    lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
}
