//! Answering in SQL, beside a T5 that reads the schema in its prompt and spells the query.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use rusqlite::{Connection, OpenFlags};
use serde_json::{Value, json};

use super::report::{Line, figure};
use super::side::{Resident, Timing, Whole, race};
use super::{Bench, filler};
use crate::process;

const BEAM: usize = 5;
const SPIDER_QUESTIONS: usize = 20;
const MOST_MEGABYTES: f64 = 200.0;

/// Questions about `examples/shop.sql` with their queries. The first is the README's.
pub const SHOP: [[&str; 2]; 4] = [
    [
        "Which three customers spent the most?",
        "SELECT name FROM customers JOIN orders ON orders.customer_id = customers.id \
         GROUP BY customers.id ORDER BY SUM(amount) DESC LIMIT 3",
    ],
    [
        "List the names of the customers who live in Lisbon.",
        "SELECT name FROM customers WHERE city = 'Lisbon'",
    ],
    [
        "What is the average price of the products in each category?",
        "SELECT category, AVG(price) FROM products GROUP BY category",
    ],
    ["How many orders have an amount above 100?", "SELECT COUNT(*) FROM orders WHERE amount > 100"],
];

pub fn spider(bench: &Bench) -> Result<Vec<Line>> {
    let examples = spider_sample("dev", SPIDER_QUESTIONS)?;
    let questions = examples.iter().map(|it| question(Path::new(&it.database), it.pair()));
    let job = job(questions.collect::<Result<_>>()?);
    let mut sides = [bench.driver(), bench.ctranslate2()?].map(|side| Resident::new(side, &job));
    let [ours, peer] = sides.each_mut();
    let [ours, peer] = race(bench.rounds(3), [ours, peer])?;
    let each = |name| peer.most(name).map(|tokens| tokens / SPIDER_QUESTIONS as f64);
    let read = each("read")?;
    let written = each("written")?;
    let name = format!("{}, {read:.0} tokens in and {written:.0} out", name(&peer));
    let seconds = [ours.seconds(), peer.seconds()];
    Ok(vec![Line::faster("A Spider dev question, warm", seconds, &name, 10.0)])
}

pub fn process(bench: &Bench) -> Result<Vec<Line>> {
    let database = filler::database(0)?;
    let job = job(vec![question(&database, SHOP[0])?]);
    let mut peer = Whole::once(bench.ctranslate2()?, &job);
    let [ours, peer] = race(bench.rounds(7), [&mut whole(bench, &database), &mut peer])?;
    let mine = ours.most("resident")? / 1e6;
    let theirs = peer.most("resident")? / 1e6;
    let seconds = [ours.seconds(), peer.seconds()];
    let name = "A CTranslate2 process";
    Ok(vec![
        Line::faster("A whole `namebound sql` process", seconds, name, 5.0),
        Line {
            work: "That process's peak resident memory".into(),
            ours: format!("{mine:.0} MB"),
            beside: format!("{name}: {theirs:.0} MB"),
            result: format!("{} times as much", figure(mine / theirs)),
            target: Some((format!("under {MOST_MEGABYTES} MB"), mine < MOST_MEGABYTES)),
        },
    ])
}

/// The command line, asked the README's question.
pub fn whole(bench: &Bench, database: &Path) -> Whole {
    let mut command = bench.namebound();
    command.arg("sql").arg(database).args([SHOP[0][0], "--beam", &BEAM.to_string()]);
    Whole::new(command)
}

/// A peer's name and version.
pub fn name(peer: &Timing) -> &str {
    peer.field("name").as_str().unwrap_or_default()
}

pub fn job(questions: Vec<Value>) -> Value {
    json!({ "kind": "answer", "beam": BEAM, "questions": questions })
}

/// A question as both sides need it. The peer's schema and query are in lower case, for which T5
/// needs far fewer tokens, and its prompt has no types, keys or values.
pub fn question(database: &Path, [request, query]: [&str; 2]) -> Result<Value> {
    let connection = Connection::open_with_flags(database, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    let mut tables = connection.prepare(
        "SELECT name || ': ' || (SELECT group_concat(name, ', ') FROM pragma_table_info(t.name))
         FROM sqlite_schema AS t WHERE type = 'table' AND name NOT LIKE 'sqlite%'",
    )?;
    let tables = tables.query_map([], |row| row.get(0))?.collect::<Result<Vec<String>, _>>()?;
    let mut question = unlisted(database, request);
    question["prompt"] = format!("{request} | {}", tables.join(" | ").to_lowercase()).into();
    question["gold"] = query.to_lowercase().into();
    Ok(question)
}

/// A question for Namebound alone.
pub fn unlisted(database: &Path, request: &str) -> Value {
    json!({ "source": format!("sql:{}", database.display()), "request": request })
}

pub struct Example {
    pub database: String,
    pub request: String,
    pub query: String,
}

impl Example {
    fn pair(&self) -> [&str; 2] {
        [&self.request, &self.query]
    }
}

/// Examples at even distances in one of Spider's files, which are in the order of their databases.
pub fn spider_sample(split: &str, count: usize) -> Result<Vec<Example>> {
    let folder = std::path::absolute(process::sql_data()?.join("spider"))?;
    let file = folder.join(format!("{split}.jsonl"));
    let text =
        fs::read_to_string(&file).with_context(|| format!("cannot read {}", file.display()))?;
    let lines = Vec::from_iter(text.lines());
    let example = |at: usize| {
        let line = lines.get((2 * at + 1) * lines.len() / (2 * count)).context("it is empty")?;
        let line: Value = serde_json::from_str(line)?;
        let field = |name| line[name].as_str().with_context(|| format!("a line has no {name}"));
        let database = format!("{0}/database/{1}/{1}.sqlite", folder.display(), field("db_id")?);
        Ok(Example { database, request: field("question")?.into(), query: field("query")?.into() })
    };
    let examples: Result<_> = (0..count).map(example).collect();
    examples.with_context(|| format!("cannot use {}", file.display()))
}
