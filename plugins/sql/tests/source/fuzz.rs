use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::{Folder, dumps, open};

const CHANGES: &str = "CREATE TABLE a (id INT PRIMARY KEY, b TEXT CHECK (b IN ('x')), c INT REFERENCES a);
    INSERT INTO a VALUES (DEFAULT, E'x', 1::numeric); ALTER TABLE a ALTER b TYPE int, DROP c, ADD d INT FIRST;
    ALTER TABLE a CHANGE b e TEXT; EXEC sp_rename 'a.e', 'f'; RENAME TABLE a TO b; DROP TABLE b CASCADE;";
const SEEDS: [&str; 6] = [
    include_str!("dumps/postgres/changes.sql"),
    include_str!("dumps/postgres/code.sql"),
    include_str!("dumps/postgres/values.sql"),
    include_str!("dumps/postgres/views.sql"),
    include_str!("dumps/mariadb/changes.sql"),
    include_str!("dumps/mariadb/values.sql"),
];
const SHEET: &str =
    "Title;;\n\nid;\"pri\"\"ce\";day\n1;1.234,5 €;13.02.2024 1:05 pm\n2;(3);Mar 1, 2024\n";
const PIECES: &str = "'|\"|`|[|]|(|)|$$|$|;|,|.|::|\\|\n|\r|\t|/*|/*!|*/|--|é|\0|N'|0x|\nGO\n|\nDELIMITER é\n|\
    \n\\.\n| AS | BEGIN | END | DEFAULT | KEY |\nCREATE TABLE |\nALTER TABLE a ADD ";

/// Opens damaged copies of each kind of file, and gives how many still had tables.
fn mutate_and_open(seed: u64, rounds: usize) -> usize {
    let folder = Folder::new();
    let mut random = StdRng::seed_from_u64(seed);
    let pieces: Vec<&str> = PIECES.split('|').collect();
    let samples = [dumps::POSTGRES, dumps::MYSQL, dumps::SQL_SERVER, dumps::ORACLE, CHANGES, SHEET];
    let samples = [&samples[..], &SEEDS].concat();
    let mut opened = 0;
    for sample in samples.into_iter().cycle().take(rounds) {
        let mut bytes = sample.as_bytes().to_vec();
        for _ in 0..random.random_range(1..12) {
            let start = random.random_range(0..=bytes.len());
            let end = bytes.len().min(start + random.random_range(0..20));
            let from = random.random_range(0..sample.len() - 20);
            let new = match random.random_range(0..3) {
                0 => &[],
                1 => &sample.as_bytes()[from..from + 20],
                _ => pieces.choose(&mut random).unwrap().as_bytes(),
            };
            bytes.splice(start..end, new.iter().copied());
        }
        if let Ok(source) =
            open(folder.file(if sample == SHEET { "a.csv" } else { "a.sql" }, bytes))
        {
            source.catalog().validate().unwrap();
            opened += 1;
        }
    }
    opened
}

#[test]
fn damaged_files_never_panic() {
    assert!(mutate_and_open(1, 100) > 50);
}

#[test]
#[ignore = "opens 5,000 damaged files"]
fn many_damaged_files_never_panic() {
    let opened = mutate_and_open(2, 5000);
    println!("{opened} of 5000 damaged files opened, and none panicked");
    assert!(opened > 2500);
}
