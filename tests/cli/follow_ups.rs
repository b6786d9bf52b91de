//! Follow-ups with the built-in SQL pack, at the prompt and in a batch.

use serde_json::json;

use crate::sandbox::{Run, Sandbox};

const ACCOUNTS: &str = "CREATE TABLE accounts (id INTEGER PRIMARY KEY, name TEXT, country TEXT,
        industry TEXT, is_deleted BOOLEAN);
    CREATE TABLE invoices (id INTEGER PRIMARY KEY, account_id INT REFERENCES accounts, amount REAL);
    INSERT INTO accounts VALUES (1, 'Acme', 'France', 'retail', 0), (2, 'Bolt', 'France', 'retail', 1),
        (3, 'Cog', 'Germany', 'mining', 0), (4, 'Dyn', 'Germany', 'retail', 1);
    INSERT INTO invoices VALUES (1, 1, 10), (2, 3, 20), (3, 3, 30);";

fn accounts() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("crm.sql", ACCOUNTS);
    sandbox
}

#[test]
fn a_filter_lasts_for_several_turns() {
    let lines = "names of the accounts in France\nonly the ones not deleted\nand in Germany?\n\
                 add their industry";
    let sandbox = accounts();
    let mut command = sandbox.command(&["sql", "crm.sql", "--run", "--format", "csv"]);
    let run = Run::of(&mut command, lines).succeeded();
    assert_eq!(run.stdout, "name\nAcme\nBolt\nname\nAcme\nname\nCog\nname,industry\nCog,mining\n");
}

#[test]
fn a_batch_line_follows_up_or_starts_afresh() {
    let history = json!([{
        "request": "number of accounts by country",
        "code": "SELECT country, COUNT(*) FROM accounts WHERE is_deleted = 0 GROUP BY country",
    }]);
    let line = |request, history| {
        json!({"source": "sql:crm.sql", "request": request, "history": history}).to_string()
    };
    let subject = "What is the total amount of all invoices?";
    let lines =
        [line("by industry instead", &history), line(subject, &history), line(subject, &json!([]))];
    let sandbox = accounts();
    let run = Run::of(&mut sandbox.command(&["generate", "--batch", "-"]), &lines.join("\n"));
    let answers = run.succeeded().json_lines();
    assert_eq!(
        answers[0]["code"],
        "SELECT industry, COUNT(*) FROM accounts WHERE is_deleted = 0 GROUP BY industry"
    );
    assert_eq!(answers[1]["code"], answers[2]["code"]);
}

#[test]
fn a_history_that_is_no_list_of_turns_fails_its_line() {
    let line = json!({"source": "sql:crm.sql", "request": "and in Germany?", "history": [{}]});
    let sandbox = accounts();
    let run = Run::of(&mut sandbox.command(&["generate", "--batch", "-"]), &line.to_string());
    assert!(run.json_lines()[0]["error"].as_str().unwrap().contains("`code`"), "{run:?}");
}
