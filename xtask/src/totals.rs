//! `cargo xtask totals`: training pairs about totals that a question implies and does not name.
//!
//! Who "earned the most" has the largest sum, and who has "the largest payment" the largest row.
//! The public sets nearly always say "total" for the first, so a model learns only the second.

use std::path::Path;

use anyhow::Result;
use serde_json::json;

/// Who, what they have many of, the names that its measure may go by, and the verbs for summing it.
const DOMAINS: &[[&str; 4]] = &[
    ["guest", "booking", "amount total price", "spent paid"],
    ["member", "payment", "amount fee value", "paid spent contributed"],
    ["client", "invoice", "total amount charge", "spent paid owed"],
    ["donor", "gift", "amount value dollars", "gave donated"],
    ["seller", "sale", "amount revenue quantity", "sold earned"],
    ["driver", "trip", "distance miles km", "drove travelled"],
    ["player", "game", "points goals score", "scored"],
    ["employee", "shift", "hours duration minutes", "worked logged"],
    ["shopper", "purchase", "cost total amount", "spent bought"],
    ["department", "expense", "amount cost value", "spent used"],
    ["farm", "harvest", "tons weight quantity", "produced grew"],
    ["store", "receipt", "total amount revenue", "earned made sold"],
    ["user", "transaction", "amount value total", "spent transferred"],
    ["supplier", "shipment", "quantity units weight", "shipped delivered"],
    ["tenant", "bill", "amount total cost", "paid owed"],
    ["buyer", "order", "total quantity amount", "ordered bought paid"],
    ["author", "royalty_check", "amount value sum_paid", "earned received"],
    ["household", "reading", "usage kwh volume", "used consumed"],
];

/// A question, and its query after `SELECT`. `{rank}` groups by owner and sorts by the sum.
const PATTERNS: &[[&str; 2]] = &[
    ["List the {n} {who}s that {verb} the most.", "{name} {join} {rank} DESC LIMIT {k}"],
    ["Which {who} {verb} the most?", "{name} {join} {rank} DESC LIMIT 1"],
    ["Name the {n} {who}s that {verb} the least.", "{name} {join} {rank} LIMIT {k}"],
    ["Who are the {k} {who}s who {verb} the most?", "{name} {join} {rank} DESC LIMIT {k}"],
    ["top {k} {who}s by {measure}", "{name} {join} {rank} DESC LIMIT {k}"],
    ["Which {who} {verb} the least?", "{name} {join} {rank} LIMIT 1"],
    ["Rank the {who}s by how much they {verb}, most first.", "{name} {join} {rank} DESC"],
    ["Show how much each {who} {verb}.", "{name}, SUM({value}) {join} {group}"],
    ["Which {who}s {verb} more than {k}00?", "{name} {join} {group} HAVING SUM({value}) > {k}00"],
    [
        "Which {who} has the {what} with the highest {measure}?",
        "{name} {join} ORDER BY {value} DESC LIMIT 1",
    ],
    ["Which {who}s had the {n} largest {what}s?", "{name} {join} ORDER BY {value} DESC LIMIT {k}"],
    [
        "Which {n} {who}s have the most {what}s?",
        "{name} {join} {group} ORDER BY COUNT(*) DESC LIMIT {k}",
    ],
    [
        "{who}s with no {what}s",
        "{name} FROM {owners} WHERE {key} NOT IN (SELECT {who}_id FROM {rows})",
    ],
];

const NUMBERS: [&str; 9] = ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];

/// Writes `train.jsonl` and a schema for each `db_id`. There is no chance in it.
pub fn write(folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder)?;
    let (mut lines, mut count) = (String::new(), 0);
    for (domain, [who, what, measures, verbs]) in DOMAINS.iter().enumerate() {
        let verbs: Vec<&str> = verbs.split(' ').collect();
        for (variant, measure) in measures.split(' ').enumerate() {
            let style = domain + variant;
            let plural = if style % 3 == 0 { "" } else { "s" };
            let (owners, rows) = (format!("`{who}{plural}`"), format!("`{what}{plural}`"));
            let id = if style % 2 == 0 { "id".to_owned() } else { format!("{who}_id") };
            let extra =
                ["city TEXT", "email TEXT, age INT", "country TEXT, joined DATE", "rating REAL"]
                    [style % 4];
            let database = format!("{who}_{measure}");
            let schema = format!(
                "CREATE TABLE {owners}({id} INTEGER PRIMARY KEY, name TEXT, {extra});\n\
                 CREATE TABLE {rows}(id INTEGER PRIMARY KEY, {who}_id INT REFERENCES {owners}({id}), \
                 {what}_date DATE, {measure} REAL, status TEXT);\n\
                 CREATE TABLE notes(id INTEGER PRIMARY KEY, {what}_id INT REFERENCES {rows}(id), \
                 title TEXT, priority INT);\n"
            );
            std::fs::write(folder.join(format!("{database}.sql")), schema)?;
            for pattern in PATTERNS {
                count += 1;
                let number = count % NUMBERS.len();
                let parts = [
                    ("{rank}", "{group} ORDER BY SUM({value})"),
                    ("{group}", "GROUP BY {key}"),
                    ("{join}", "FROM {owners} JOIN {rows} ON {rows}.{who}_id = {key}"),
                    ("{key}", &format!("{owners}.{id}")),
                    ("{name}", "{owners}.name"),
                    ("{value}", "{rows}.{measure}"),
                    ("{owners}", &owners),
                    ("{rows}", &rows),
                    ("{who}", who),
                    ("{what}", &what.replace('_', " ")),
                    ("{measure}", measure),
                    ("{verb}", verbs[count % verbs.len()]),
                    ("{n}", NUMBERS[number]),
                    ("{k}", &(number + 2).to_string()),
                ];
                let [question, query] = pattern.map(|text| {
                    parts
                        .iter()
                        .fold(text.to_owned(), |text, (name, part)| text.replace(name, part))
                });
                let line = json!({"db_id": database, "question": question, "query": format!("SELECT {query}")});
                lines += &format!("{line}\n");
            }
        }
    }
    Ok(std::fs::write(folder.join("train.jsonl"), lines)?)
}
