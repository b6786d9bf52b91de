//! `cargo research everyday`: seeded examples of everyday SQL. See `research/README.md`.

mod compose;
mod domain;
mod english;
mod lexicon;
mod noise;
mod query;
mod random;
mod rows;
pub mod test_sets;
#[cfg(test)]
mod tests;
mod variant;

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use rusqlite::Connection;
use serde_json::json;

use compose::{Composer, Phrases};
use domain::Domain;
use lexicon::Lexicon;
use random::Random;
use variant::{VARIANTS, Variant};

pub const DOMAINS: &str = "research/everyday/domains";
const LEXICON: &str = "research/everyday/lexicon.txt";
const PHRASES: &str = "research/everyday/phrases";
/// The number of composed examples, over all domains.
const COMPOSED: usize = 16_000;
/// The number of variants that each written example is given in.
const COPIES: usize = 4;

#[derive(Debug, PartialEq)]
struct Example {
    database: String,
    question: String,
    query: String,
    kind: String,
}

pub fn write(folder: &Path) -> Result<()> {
    let domains = Domain::read_all(Path::new(DOMAINS))?;
    let lexicon = Lexicon::read(Path::new(LEXICON))?;
    let phrases = Phrases::read(Path::new(PHRASES))?;
    let test_questions = test_sets::write(folder)?;
    let share = COMPOSED.div_ceil(domains.len().max(1) * VARIANTS);
    let mut written = Vec::new();
    let mut composed = Vec::new();
    for domain in &domains {
        let mut databases = Vec::new();
        for number in 0..VARIANTS {
            let variant = Variant::new(domain, number, &lexicon);
            let database = new_database(folder, &variant.id)?;
            variant.fill(&database)?;
            databases.push((variant, database));
        }
        written.extend(written_examples(domain, &databases)?);
        let composer = Composer::new(domain, &lexicon, &phrases);
        for (variant, database) in &databases {
            composed.extend(composed_examples(&composer, variant, database, share)?);
        }
    }
    println!("{} domains, {} databases", domains.len(), domains.len() * VARIANTS);
    save(written, &test_questions, &folder.join("written.jsonl"))?;
    save(composed, &test_questions, &folder.join("generated.jsonl"))
}

fn written_examples(domain: &Domain, databases: &[(Variant, Connection)]) -> Result<Vec<Example>> {
    let mut examples = Vec::new();
    for written in &domain.examples {
        let random = &mut Random::seeded(&written.question);
        let fitting = random.shuffled(databases).into_iter().filter_map(|(variant, database)| {
            Some((variant, database, query::rewritten(variant, &written.query)?))
        });
        for (copy, (variant, database, query)) in fitting.take(COPIES).enumerate() {
            let place =
                || format!("{}: {query} fails in {}", domain.place(written.line), variant.id);
            has_rows(database, &query).with_context(place)?;
            let question = match copy {
                0 => written.question.clone(),
                _ => noise::noisy(&written.question, &query, random),
            };
            examples.push(Example {
                database: variant.id.clone(),
                question,
                query,
                kind: "written".into(),
            });
        }
    }
    Ok(examples)
}

fn composed_examples(
    composer: &Composer,
    variant: &Variant,
    database: &Connection,
    count: usize,
) -> Result<Vec<Example>> {
    let random = &mut Random::seeded(&format!("pairs of {}", variant.id));
    let mut examples = Vec::new();
    let mut asked = HashSet::new();
    // A small schema may not have that many questions in it.
    for _ in 0..count * 10 {
        if examples.len() == count {
            break;
        }
        let Some(draft) = composer.compose(&variant.cells, random) else { continue };
        let Some(query) = query::rewritten(variant, &draft.query) else { continue };
        let place =
            || format!("{query}, composed for {:?}, fails in {}", draft.question, variant.id);
        let has_rows = has_rows(database, &query).with_context(place)?;
        // Dates follow the clock, and which examples are kept must not.
        let is_spared = random.percent(15) || query::mentions_a_date(variant.domain, &draft.query);
        if (has_rows || is_spared) && asked.insert(draft.question.clone()) {
            let question = noise::noisy(&draft.question, &query, random);
            examples.push(Example {
                database: variant.id.clone(),
                question,
                query,
                kind: draft.kind,
            });
        }
    }
    Ok(examples)
}

/// Runs a query to its end.
fn has_rows(database: &Connection, query: &str) -> Result<bool> {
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
    for Example { database, question, query, kind } in &examples {
        lines += &format!("{}\n", json!({"db_id": database, "question": question, "query": query}));
        kind.split(' ').for_each(|kind| *kinds.entry(kind).or_default() += 1);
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
