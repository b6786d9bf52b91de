//! `namebound entities`.

use serde_json::json;

use crate::sandbox::Sandbox;

#[test]
fn an_entity_line_has_exactly_the_promised_fields() {
    let sandbox = Sandbox::new();
    let script = r#"CREATE TABLE "order"(id INTEGER PRIMARY KEY);
        CREATE TABLE item("order no" INT REFERENCES "order"(id));"#;
    sandbox.write("two.sql", script);
    let run = sandbox.run_without_model(&["entities", "sql:two.sql", "--json"]).succeeded();
    let mut lines = run.json_lines();
    assert!(lines.iter_mut().all(|line| line["description"].take().is_string()));
    let line = |name, kind, parent: Option<&str>, links| json!({"name": name, "kind": kind, "parent": parent, "aliases": [], "description": null, "links": links});
    let key = json!([{"kind": "foreign_key", "target": "order.id"}]);
    let expected = [
        line("order", "table", None, json!([])),
        line("id", "column", Some("order"), json!([])),
        line("item", "table", None, json!([])),
        line("order no", "column", Some("item"), key),
    ];
    assert_eq!(lines, expected);
}

#[test]
fn names_cannot_act_on_a_terminal_and_warnings_are_shown() {
    let sandbox = Sandbox::new();
    sandbox.write("odd.sql", "CREATE TABLE \"a\x1b[2J\u{9b}\nb\"(c INT);\nCREATE TABLE \x1b(;");
    for arguments in [&["entities", "sql:odd.sql"][..], &["entities", "sql:odd.sql", "--json"]] {
        let run = sandbox.run_without_model(arguments).succeeded();
        assert_eq!(run.stdout.lines().count(), 2, "{run:?}");
        assert!(run.stderr.starts_with("warning: "), "{run:?}");
        assert!(!(run.stdout + &run.stderr).contains(|c: char| c.is_control() && c != '\n'));
    }
}

#[test]
fn a_closed_pipe_is_a_normal_exit() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let sandbox = Sandbox::new();
    let output = sandbox.command(&["entities", "sql:shop.sql"]).stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), &*output.stderr), (Some(0), &b""[..]));
}
