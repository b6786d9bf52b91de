//! `cargo research filler`: databases of any size, for timing. Each is `examples/shop.sql` amid
//! seeded tables with plausible names.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rusqlite::Connection;

use crate::everyday::DOMAINS;

const SHOP: &str = include_str!("../../examples/shop.sql");
const SHOP_ENTITIES: usize = 22;
const ROWS: usize = 3;

/// A SQLite file with this many tables and columns, or the shop alone if that has more.
pub fn write(entities: usize, folder: &Path) -> Result<PathBuf> {
    let script = script(entities, &Words::read(Path::new(DOMAINS))?);
    // SQLite takes time quadratic in the tables to create them, so the file is kept.
    let name = format!("shop-{entities}-{:08x}.sqlite", crc32fast::hash(script.as_bytes()));
    let path = folder.join(name);
    if !path.exists() {
        fs::create_dir_all(folder)?;
        let connection = Connection::open_in_memory()?;
        connection.execute_batch(&script)?;
        let partial = path.with_extension("partial");
        let _ = fs::remove_file(&partial);
        connection.execute("VACUUM INTO ?", [partial.to_string_lossy()])?;
        fs::rename(partial, &path)?;
    }
    Ok(path)
}

/// The words of the everyday domains, each as often as it occurs, so that common ones stay common.
#[derive(Default)]
struct Words {
    tables: Vec<String>,
    columns: Vec<String>,
    values: Vec<String>,
}

impl Words {
    fn read(folder: &Path) -> Result<Self> {
        let files = folder.read_dir()?.map(|entry| Ok(entry?.path()));
        let mut files = files.collect::<Result<Vec<_>>>()?;
        let mut words = Self::default();
        files.sort();
        let split = |text: &str| {
            let words = text.split(|letter: char| !letter.is_ascii_alphabetic());
            Vec::from_iter(words.filter(|word| word.len() > 2).map(str::to_lowercase))
        };
        for file in files {
            for line in fs::read_to_string(file)?.lines() {
                match &Vec::from_iter(line.split_whitespace())[..] {
                    ["table", name, ..] => words.tables.extend(split(name)),
                    [name, "text", values @ ..] => {
                        words.columns.extend(split(name));
                        words.values.extend(split(&values.join(" ")));
                    }
                    [name, "int" | "real" | "date" | "bool", ..] => {
                        words.columns.extend(split(name));
                    }
                    _ => {}
                }
            }
        }
        Ok(words)
    }
}

fn script(entities: usize, words: &Words) -> String {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(0);
    let mut names = Vec::new();
    let mut tables = Vec::new();
    let mut taken = HashSet::from(["order_items".to_owned()]);
    let mut left = entities.saturating_sub(SHOP_ENTITIES);
    while left > 0 {
        let name = format!("{}_{}", phrase(rng, &words.columns, "_"), pick(rng, &words.tables));
        if taken.insert(name.clone()) {
            // The last table takes what is left.
            let width = if left < 22 { left.max(2) - 1 } else { rng.random_range(4..=16) };
            tables.push(table(rng, &name, width, &names, words));
            names.push(name);
            left = left.saturating_sub(1 + width);
        }
    }
    tables.insert(tables.len() / 2, SHOP.into());
    tables.concat()
}

type Rng = Xoshiro256PlusPlus;

/// A key, one or two foreign keys, and then text and numbers.
fn table(rng: &mut Rng, name: &str, width: usize, earlier: &[String], words: &Words) -> String {
    let mut columns = vec![("id".to_owned(), "INTEGER PRIMARY KEY".to_owned())];
    let keys = if earlier.is_empty() { 0 } else { rng.random_range(1..=2) };
    while columns.len() < width {
        let column = if columns.len() <= keys.min(earlier.len()) {
            // Half of the keys lead to a few hubs.
            let hubs = if rng.random() { 1 + earlier.len() / 100 } else { earlier.len() };
            let target = pick(rng, &earlier[..hubs]);
            (format!("{target}_id"), format!("INTEGER REFERENCES \"{target}\" (id)"))
        } else {
            (phrase(rng, &words.columns, "_"), if rng.random() { "TEXT" } else { "INTEGER" }.into())
        };
        if columns.iter().all(|other| other.0 != column.0) {
            columns.push(column);
        }
    }
    let mut value = |row: usize, kind: &str| match kind {
        "TEXT" => format!("'{}'", phrase(rng, &words.values, " ")),
        _ => row.to_string(),
    };
    let rows = (1..=ROWS)
        .map(|row| Vec::from_iter(columns.iter().map(|(_, kind)| value(row, kind))).join(", "));
    let rows = Vec::from_iter(rows).join("), (");
    let columns = Vec::from_iter(columns.iter().map(|(name, kind)| format!("\"{name}\" {kind}")));
    let columns = columns.join(", ");
    format!("CREATE TABLE \"{name}\" ({columns});\nINSERT INTO \"{name}\" VALUES ({rows});\n")
}

/// One to three words, and most often two.
fn phrase(rng: &mut Rng, words: &[String], separator: &str) -> String {
    let length = [1, 1, 2, 2, 2, 3][rng.random_range(0..6)];
    Vec::from_iter((0..length).map(|_| pick(rng, words))).join(separator)
}

fn pick<'a>(rng: &mut Rng, words: &'a [String]) -> &'a str {
    &words[rng.random_range(0..words.len())]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_database_has_the_entities_that_were_asked_for() {
        let words = Words::read(&Path::new("..").join(DOMAINS)).unwrap();
        for (asked, expected) in [(0, SHOP_ENTITIES), (30, 30), (100, 100), (3000, 3000)] {
            let connection = Connection::open_in_memory().unwrap();
            connection.execute_batch(&script(asked, &words)).unwrap();
            let count = "SELECT SUM(1 + (SELECT COUNT(*) FROM pragma_table_info(t.name)))
                         FROM sqlite_schema AS t WHERE type = 'table'";
            let found: i64 = connection.query_row(count, [], |row| row.get(0)).unwrap();
            assert_eq!(found as usize, expected);
        }
    }
}
