//! Bad input names its cause and its fix, and needs no model to do so.

use crate::sandbox::Sandbox;

#[test]
fn a_request_that_is_empty_or_too_long() {
    let sandbox = Sandbox::new();
    for (request, parts) in [
        (String::new(), ["is empty", "say"]),
        (" \t\n".into(), ["is empty", "say"]),
        ("é".repeat(2_001), ["2001 characters", "limits.request_characters"]),
        ("a ".repeat(257), ["257 words", "limits.request_words"]),
    ] {
        sandbox.run_without_model(&["sql", "shop.sql", &request]).failed(1, &parts);
    }
}

#[test]
fn a_source_that_is_too_large() {
    let sandbox = Sandbox::new();
    sandbox.write("small.toml", "limits.entities = 3");
    let run = sandbox.run_without_model(&["sql", "shop.sql", "all orders", "--config=small.toml"]);
    run.failed(1, &["limit of 3", "limits.entities"]);
}

#[test]
fn a_missing_database_is_not_created() {
    let sandbox = Sandbox::new();
    let run = sandbox.run_without_model(&["sql", "gone.db", "all orders", "--run"]);
    run.failed(1, &["gone.db does not exist", "check the path"]);
    assert!(!sandbox.path("gone.db").exists());
}

#[test]
fn a_locked_database() {
    let sandbox = Sandbox::new();
    let writer = rusqlite::Connection::open(sandbox.path("busy.db")).unwrap();
    writer.execute_batch("CREATE TABLE t(a); BEGIN EXCLUSIVE; INSERT INTO t VALUES (1)").unwrap();
    let run = sandbox.run_without_model(&["sql", "busy.db", "all rows"]);
    run.failed(1, &["busy.db is locked", "try again"]);
}

#[test]
fn a_file_that_is_no_database() {
    let sandbox = Sandbox::new();
    sandbox.write("photo.db", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01");
    sandbox.run_without_model(&["sql", "photo.db", "all rows"]).failed(1, &["photo.db", "SQLite"]);
}

#[test]
fn a_damaged_pack() {
    let sandbox = Sandbox::new();
    let whole = include_bytes!("../../packs/sql.pack");
    let mut changed = whole.to_vec();
    *changed.last_mut().unwrap() ^= 1;
    for bytes in [&whole[..whole.len() / 2], &changed, b"", b"<html>"] {
        sandbox.write("bad.pack", bytes);
        let parts = ["bad.pack", "damaged", "again"];
        sandbox
            .run_without_model(&["sql", "shop.sql", "orders", "--pack=bad.pack"])
            .failed(1, &parts);
        sandbox.run_without_model(&["pack", "bad.pack"]).failed(1, &parts);
    }
}

#[test]
fn a_base_model_that_may_not_be_downloaded() {
    let run = Sandbox::new().run_without_model(&["sql", "shop.sql", "all orders"]);
    run.failed(1, &["config.json is missing", "HF_HUB_OFFLINE", "base_model"]);
}

#[test]
fn a_failure_with_json_is_a_result_line() {
    let run = Sandbox::new().run_without_model(&["generate", "shop.sql", "orders", "--json"]);
    assert_eq!(run.status, 1);
    assert!(run.json_lines()[0]["error"].as_str().unwrap().contains("PLUGIN:LOCATION"));
}

#[test]
fn wrong_usage_exits_with_two() {
    let sandbox = Sandbox::new();
    for line in [
        "",
        "sql",
        "generate sql:shop.sql",
        "generate sql:shop.sql orders --batch -",
        "sql shop.sql orders --format csv",
        "sql shop.sql orders --run --json",
        "sql shop.sql orders --run --timeout nan",
        "sql shop.sql orders --run --max-rows 0",
        "sql shop.sql orders --beam 0",
    ] {
        let run = sandbox.run_without_model(&line.split_whitespace().collect::<Vec<_>>());
        run.failed(2, &[]);
        assert_ne!(run.stderr, "");
    }
}
