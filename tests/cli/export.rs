//! Rows that go to a file or a pipe.

use std::io::Read;

use crate::sandbox::{Run, Sandbox};

const ASK: [&str; 4] = ["sql", "meter.sql", "list all readings", "--run"];

/// A view whose `label` is this expression of `i`, for each `i` from 1 while `condition` holds.
fn readings(label: &str, condition: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let script = format!(
        "CREATE VIEW readings AS WITH RECURSIVE n(i) AS \
         (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE {condition}) SELECT {label} AS label FROM n"
    );
    sandbox.write("meter.sql", script);
    sandbox
}

fn export(sandbox: &Sandbox, flags: &[&str]) -> Run {
    Run::of(sandbox.command(&ASK).args(flags).env("NAMEBOUND_LIMITS__RUN_ROWS", "5"), "")
}

#[test]
fn every_row_is_there_in_every_format_unless_max_rows_is_given() {
    let sandbox = readings("'#' || i", "i < 12000");
    for format in ["--format=table", "--format=csv", "--format=json"] {
        let run = export(&sandbox, &[format]).succeeded();
        assert_eq!(run.stdout.matches('#').count(), 12_000, "{format}");
        assert!(run.stdout.contains("#12000") && !run.stderr.contains("left out"), "{format}");
    }
    let cut = export(&sandbox, &["--format=json", "--max-rows=1500"]).succeeded();
    assert_eq!(cut.json_lines()[0].as_array().unwrap().len(), 1500);
    assert!(cut.stderr.contains("rows after 1500 are left out"), "{}", cut.stderr);
}

#[test]
fn a_failure_midway_is_an_error_and_leaves_the_array_open() {
    let sandbox = readings("CASE WHEN i < 9000 THEN '#' || i ELSE json('{' || i) END", "i < 9000");
    let run = export(&sandbox, &["--format=json"]);
    assert!(run.status == 1 && run.stderr.contains("error: the query failed"), "{}", run.stderr);
    assert!(run.stdout.ends_with("#8999\"}\n"));
}

#[test]
fn an_endless_result_streams_until_its_reader_leaves() {
    let sandbox = readings("'#' || i", "true");
    let mut child = sandbox.command(&ASK).arg("--format=csv").spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut vec![0; 1 << 20]).unwrap();
    assert!(child.wait().unwrap().success());

    let run = export(&sandbox, &["--format=csv", "--timeout=0.05"]);
    assert!(run.status == 1 && run.stderr.contains("time limit of 50ms"), "{}", run.stderr);
}
