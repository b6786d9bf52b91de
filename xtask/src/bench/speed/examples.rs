//! The SQL examples that are timed.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::{Value, json};
use xtask::process::{self, cargo};

use crate::bench::peers;

/// Questions about `examples/shop.sql` with their queries. The first is the README's.
const SHOP: [[&str; 2]; 4] = [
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

pub struct Example {
    pub database: PathBuf,
    pub request: String,
    code: String,
}

impl Example {
    pub fn source(&self) -> String {
        format!("sql:{}", self.database.display())
    }

    /// As a file of training examples has it.
    pub fn json(&self) -> Value {
        json!({ "source": self.source(), "request": self.request, "code": self.code })
    }
}

/// The shop's examples, on a database that made-up tables bring to this many entities.
pub fn shop(entities: usize) -> Result<[Example; SHOP.len()]> {
    let mut filler = cargo(&["research", "filler", &entities.to_string()]);
    let printed = process::output(filler.arg(peers::kept()?))?;
    Ok(SHOP.map(|[request, code]| Example {
        database: printed.trim_end().into(),
        request: request.into(),
        code: code.into(),
    }))
}

/// Examples at even distances in one of Spider's files, which are in the order of their databases.
pub fn spider(split: &str, count: usize) -> Result<Vec<Example>> {
    let folder = std::path::absolute(process::sql_data()?.join("spider"))?;
    let file = folder.join(format!("{split}.jsonl"));
    let text =
        fs::read_to_string(&file).with_context(|| format!("cannot read {}", file.display()))?;
    let lines = Vec::from_iter(text.lines());
    let example = |at: usize| {
        let line = lines.get((2 * at + 1) * lines.len() / (2 * count)).context("it is empty")?;
        let line: Value = serde_json::from_str(line)?;
        let field = |name| line[name].as_str().with_context(|| format!("a line has no {name}"));
        let database = folder.join(format!("database/{0}/{0}.sqlite", field("db_id")?));
        Ok(Example { database, request: field("question")?.into(), code: field("query")?.into() })
    };
    let examples: Result<_> = (0..count).map(example).collect();
    examples.with_context(|| format!("cannot use {}", file.display()))
}
