//! Unused words and other signs of a wrong query.

use std::collections::BTreeMap;

use namebound_entity::{Grammar, Language, Options, Plugin, Rendered, Request};
use namebound_sql::{Sql, SqlPlugin};
use serde_json::Value;
use sqlparser::ast::{BinaryOperator, Expr, SetExpr, Statement};
use sqlparser::dialect::SQLiteDialect;
use sqlparser::parser::Parser;

use crate::bench::{Bench, SHOP, examples};

fn review(grammar: &dyn Grammar, request: &Request, code: &str) -> Option<Rendered> {
    grammar.render(request, &grammar.encode(request, code).ok()?).ok()
}

fn unused(request: &Request, rendered: &Rendered) -> String {
    let runs = rendered.unused.iter().map(|run| request.slice(run.clone()).unwrap());
    runs.collect::<Vec<_>>().join("|")
}

#[test]
fn examples_have_their_unused_words_and_doubts() {
    let bench = Bench::new(&format!("{SHOP} CREATE TABLE pet(id INT, name TEXT)"));
    let mut wrong = Vec::new();
    for example in examples(include_str!("doubts.txt")) {
        let request = bench.request(example[0]);
        let rendered = review(&*bench.grammar, &request, example[1]).expect(example[1]);
        let doubts: Vec<_> = rendered.doubts.keys().map(String::as_str).collect();
        let found = format!("[{}] {}", unused(&request, &rendered), doubts.join(" "));
        if found.trim_end() != example[2] {
            wrong.push(format!("{}\n{}\n{found}", example[0], example[1]));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}

#[test]
fn the_present_is_recognised_in_every_dialect() {
    for dialect in namebound_sql::schema::DIALECTS {
        let bench = Bench::new(SHOP).speaking(dialect);
        for (request, value) in
            [("sales since today", "TODAY"), ("sales in the past week", "DAYS AGO 7")]
        {
            let rendered = bench.render(request, &format!("SELECT * WHERE @sale.sold >= {value}"));
            assert!(rendered.doubts.is_empty(), "{rendered:?}");
        }
    }
}

#[test]
fn hours_that_took_the_place_of_days_are_not_unused() {
    let shop = Bench::new(SHOP);
    for (request, count) in [("sales in the past hour", "1"), ("sales in the last 6 hours", "#6")] {
        let rendered =
            shop.render(request, &format!("SELECT * WHERE @sale.sold >= DAYS AGO {count}"));
        assert!(rendered.unused.is_empty(), "{rendered:?}");
    }
}

#[test]
fn an_hour_that_the_query_does_not_count_is_unused() {
    let query = "SELECT * WHERE @sale.sold >= DAYS AGO 7";
    let rendered = Bench::new(SHOP).render("sales in the past hour", query);
    assert!(rendered.unused.iter().any(|run| run.contains(&4)), "{rendered:?}");
    assert!(rendered.doubts.contains_key("time_unused"), "{rendered:?}");
}

#[test]
fn a_follow_up_need_not_use_what_was_said_earlier() {
    let shop = Bench::new(SHOP);
    let unused_in = |typed: &str| {
        let recap = "select product name where price greater 7";
        let request = Request::new(typed).with_recap(recap, &[], "products over 7, sorted");
        unused(&request, &review(&*shop.grammar, &request, "SELECT name FROM product").unwrap())
    };
    assert_eq!(unused_in("all of them"), "");
    assert_eq!(unused_in("over 20"), "20");
}

/// The query without the last condition of its outermost WHERE.
fn spoil(code: &str) -> Option<String> {
    let mut statement = Parser::parse_sql(&SQLiteDialect {}, code).ok()?.pop()?;
    let Statement::Query(query) = &mut statement else { return None };
    let SetExpr::Select(select) = &mut *query.body else { return None };
    if let Expr::BinaryOp { left, op: BinaryOperator::And, .. } = select.selection.take()? {
        select.selection = Some(*left);
    }
    Some(statement.to_string())
}

#[test]
#[ignore = "needs lines of source, request and code in the file SQL_EXAMPLES, sorted by source"]
fn real_queries_raise_few_alarms_until_they_are_spoiled() {
    let lines = std::fs::read_to_string(std::env::var("SQL_EXAMPLES").unwrap()).unwrap();
    let examples: Vec<Value> = lines.lines().map(|it| serde_json::from_str(it).unwrap()).collect();
    let mut counts = BTreeMap::<String, [usize; 2]>::new();
    for examples in examples.chunk_by(|a, b| a["source"] == b["source"]) {
        let location = examples[0]["source"].as_str().unwrap().trim_start_matches("sql:");
        let source = SqlPlugin.open(location, &Options::default()).unwrap();
        let grammar = Sql.bind(source.catalog()).unwrap();
        for example in examples {
            let request = Request::new(example["request"].as_str().unwrap());
            let request = request.clone().with_values(source.lookup(&request).unwrap());
            let code = example["code"].as_str().unwrap();
            for (side, code) in [Some(code.into()), spoil(code)].into_iter().flatten().enumerate() {
                let Some(rendered) = review(&*grammar, &request, &code) else { break };
                let totals = [
                    ("all", true),
                    ("any unused", !rendered.unused.is_empty()),
                    ("any doubt", !rendered.doubts.is_empty()),
                ];
                let totals = totals.into_iter().filter(|it| it.1).map(|it| it.0.to_owned());
                for name in totals.chain(rendered.doubts.into_keys()) {
                    counts.entry(name).or_default()[side] += 1;
                }
            }
        }
    }
    println!("[right, spoiled]: {counts:?}");
    assert!(counts["any unused"][0] * 20 <= counts["all"][0]);
}
