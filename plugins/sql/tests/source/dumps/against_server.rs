//! Runs each script in `postgres` and `mariadb` on a real server, and dumps it again. The script
//! and the dumps must answer as the server does.
//!
//! A script's `-- ask:` lines hold the queries. Those in `-- script refuses:` lines are refused on
//! the script and answered from its dumps, and those in `-- all refuse:` lines are never answered.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use namebound_entity::ErrorKind;
use namebound_sql::{Database, RunLimits, Value};
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::server::{Server, System};
use crate::{Folder, database};

const END_OF_ROWS: &str = "end of rows";

#[test]
fn scripts_and_dumps_answer_as_postgres_does() {
    let random = random_script("-- PostgreSQL database", "serial", "ON CONFLICT DO NOTHING");
    compare(System::Postgres, "postgres", ["--format=plain", "--column-inserts"], random);
}

#[test]
fn scripts_and_dumps_answer_as_mariadb_does() {
    let upsert = "ON DUPLICATE KEY UPDATE size = size + 1";
    let random = random_script("-- MySQL dump", "int AUTO_INCREMENT", upsert);
    compare(System::MariaDb, "mariadb", ["--extended-insert", "--hex-blob"], random);
}

fn compare(system: System, folder: &str, dump_options: [&str; 2], random: String) {
    let server = Server::start(system);
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/source/dumps").join(folder);
    let mut scripts = vec![("random".to_owned(), random)];
    for entry in folder.read_dir().unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap().into();
        scripts.push((name, fs::read_to_string(path).unwrap()));
    }
    let mut differences = String::new();
    for (name, script) in scripts {
        let name = format!("of_{name}");
        server.load(&name, &script);
        let questions = questions(&script);
        let queries =
            questions.iter().map(|(_, query)| format!("{query}; SELECT '{END_OF_ROWS}';\n"));
        let answers = server.run(&name, &String::from_iter(queries));
        let answers: Vec<&str> = answers.split_terminator(&format!("{END_OF_ROWS}\n")).collect();
        assert!(!questions.is_empty() && answers.len() == questions.len(), "{name}");
        let dumps = dump_options.map(|option| (option, server.dump(&name, option)));
        for (form, content) in [("script", script.clone().into_bytes())].into_iter().chain(dumps) {
            let loaded = database(&Folder::new().file("dump.sql", content));
            for ((kind, query), answer) in questions.iter().zip(&answers) {
                let is_refused = *kind == "all refuse" || *kind == format!("{form} refuses");
                let rows = answer.lines().map(|row| row.split('\t').map(plain).collect());
                let expected = if is_refused { Err("refused".into()) } else { Ok(rows.collect()) };
                let found = ask(&loaded, query);
                if found != expected {
                    let warnings = loaded.warnings();
                    let rows = format!("  {found:?}\n  in place of\n  {expected:?}");
                    writeln!(differences, "{name}, {form}: {query}\n{rows}\n  {warnings:?}")
                        .unwrap();
                }
            }
        }
    }
    assert!(differences.is_empty(), "\n{differences}");
}

/// Each query, after what is expected of it.
fn questions(script: &str) -> Vec<(&str, &str)> {
    let notes = script.lines().filter_map(|line| line.strip_prefix("-- ")?.split_once(": "));
    notes.filter(|(kind, _)| ["ask", "script refuses", "all refuse"].contains(kind)).collect()
}

fn ask(database: &Database, query: &str) -> Result<Vec<Vec<String>>, String> {
    let cell = |value: &Value| match value {
        Value::Null => "NULL".into(),
        Value::Integer(number) => plain(&number.to_string()),
        Value::Real(number) => plain(&number.to_string()),
        Value::Text(text) | Value::Decimal(text) => plain(text),
        Value::Blob(bytes) => format!("\\x{}", hex::encode(bytes)),
    };
    match database.query(query, &RunLimits::default()) {
        Ok(result) => Ok(result.rows.iter().map(|row| row.iter().map(cell).collect()).collect()),
        Err(error) if error.kind == ErrorKind::Refused => Err("refused".into()),
        Err(error) => Err(error.message),
    }
}

/// A cell without what only the client's way of printing decides.
fn plain(cell: &str) -> String {
    match cell {
        "t" => "1".into(),
        "f" => "0".into(),
        _ if cell.contains('.')
            && let Ok(number) = cell.parse::<f64>() =>
        {
            format!("{number:.4}").trim_end_matches('0').trim_end_matches('.').into()
        }
        _ => cell.trim_end_matches("+00").trim_end_matches(' ').into(),
    }
}

/// Inserts, updates and deletes along cascading keys, in transactions that may be rolled back.
fn random_script(banner: &str, counter: &str, upsert: &str) -> String {
    let mut script = format!(
        "{banner}
         CREATE TABLE team (id {counter} PRIMARY KEY, code varchar(9) UNIQUE, size int DEFAULT 1);
         CREATE TABLE player (id int PRIMARY KEY, code varchar(9),
             FOREIGN KEY (code) REFERENCES team (code) ON DELETE CASCADE ON UPDATE CASCADE);
         CREATE TABLE goal (minute int, player int,
             FOREIGN KEY (player) REFERENCES player (id) ON DELETE SET NULL);\n"
    );
    let mut random = StdRng::seed_from_u64(1);
    let codes = ["a", "A", "á", "b", "B", "c", "d", "e", "É", "f", "g", "h"];
    for round in 0..60 {
        script += "BEGIN;\n";
        for step in 0..6 {
            let number = round * 6 + step;
            let code = codes.choose(&mut random).unwrap();
            let other = codes.choose(&mut random).unwrap();
            let statement = match random.random_range(0..12) {
                _ if step == 2 => "SAVEPOINT half".into(),
                0 if step > 2 => "ROLLBACK TO SAVEPOINT half".into(),
                0..4 => format!("INSERT INTO team (code) VALUES ('{code}'), ('{other}') {upsert}"),
                4..8 => format!(
                    "INSERT INTO player SELECT {number}, code FROM team WHERE code = '{code}'"
                ),
                8 | 9 => format!("INSERT INTO goal SELECT {number}, max(id) FROM player"),
                10 => format!("UPDATE team SET code = 'n{number}' WHERE code = '{code}'"),
                _ => format!("DELETE FROM team WHERE code IN ('{code}', '{other}')"),
            };
            writeln!(script, "{statement};").unwrap();
        }
        script += if random.random_bool(0.25) { "ROLLBACK;\n" } else { "COMMIT;\n" };
    }
    for table in ["team", "player", "goal"] {
        writeln!(script, "-- ask: SELECT * FROM {table} ORDER BY 1").unwrap();
    }
    script
}
