use std::ops::ControlFlow;
use std::time::Duration;

use namebound_entity::ErrorKind;
use namebound_sql::{Database, RowSink, RunLimits, TimeLimit, Value};

use crate::{Folder, database};

const SCRIPT: &str = r#"CREATE TABLE "order" ("unit price" REAL); INSERT INTO "order" VALUES (1.5), (2);
    CREATE VIRTUAL TABLE notes USING fts5(body); INSERT INTO notes VALUES ('red fox');
    CREATE VIRTUAL TABLE boxes USING rtree(id, low, high); INSERT INTO boxes VALUES (1, 0, 1);"#;
const ENDLESS: &str = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n)";

/// The same database from a file and from a script.
fn both(folder: &Folder) -> [Database; 2] {
    [database(&folder.sqlite("a.db", SCRIPT)), database(&folder.file("a.sql", SCRIPT))]
}

#[test]
fn a_query_gives_named_columns_and_typed_values() {
    let sql = r#"SELECT "unit price", 2 AS n, NULL AS z, CAST(x'5a6feb' AS TEXT) AS t, x'00' AS b
                 FROM "order" LIMIT 1; -- done"#;
    for database in both(&Folder::new()) {
        let result = database.query(sql, &RunLimits::default()).unwrap();
        assert_eq!(result.columns, ["unit price", "n", "z", "t", "b"]);
        let text = Value::Text("Zoë".into());
        let row = [Value::Real(1.5), Value::Integer(2), Value::Null, text, Value::Blob(vec![0])];
        assert_eq!(result.rows, [row]);
    }
}

#[test]
fn virtual_tables_can_be_read() {
    for database in both(&Folder::new()) {
        for table in ["notes WHERE notes MATCH 'fox'", "boxes", "json_each('[1]')"] {
            let result = database.query(&format!("SELECT * FROM {table}"), &RunLimits::default());
            assert_eq!(result.expect(table).rows.len(), 1);
        }
    }
}

#[test]
fn only_one_select_with_real_names_runs() {
    let folder = Folder::new();
    let databases = both(&folder);
    let before = folder.contents();
    let new = folder.path("new.db").display().to_string();
    for database in databases {
        for sql in [
            r#"DELETE FROM "order" RETURNING 1"#,
            r#"SELECT 1; DROP TABLE "order""#,
            r#"SELECT "unit cost" FROM "order""#,
            "SELECT 1; SELECT 2",
            "CREATE TEMP TABLE t (x)",
            "PRAGMA journal_mode = wal",
            "BEGIN",
            "-- nothing",
            "",
            &format!("ATTACH '{new}' AS n"),
            &format!("VACUUM INTO '{new}'"),
        ] {
            let error = database.query(sql, &RunLimits::default()).expect_err(sql);
            assert_eq!(error.kind, ErrorKind::Invalid, "{sql}");
        }
        let left = database.query(r#"SELECT * FROM "order""#, &RunLimits::default()).unwrap();
        assert_eq!(left.rows.len(), 2);
    }
    assert!(folder.contents() == before);
}

#[test]
fn limits_cut_rows_and_stop_endless_work() {
    for database in both(&Folder::new()) {
        let brief = RunLimits { time: Duration::from_millis(10), rows: 1 };
        let error = database.query(&format!("{ENDLESS} SELECT max(i) FROM n"), &brief).unwrap_err();
        assert_eq!(error.kind, ErrorKind::Limit);
        assert!(error.message.contains("10ms"), "{error}");

        let two = RunLimits { rows: 2, ..RunLimits::default() };
        let cut = database.query(&format!("{ENDLESS} SELECT i FROM n"), &two).unwrap();
        assert_eq!((cut.rows.len(), cut.truncated), (2, true));
        assert!(!database.query(r#"SELECT * FROM "order""#, &two).unwrap().truncated);
        let huge = database.query("SELECT zeroblob(100000000)", &two).unwrap_err();
        assert!(huge.kind == ErrorKind::Limit && huge.message.contains("one value"), "{huge}");
    }
}

/// Counts the rows, and waits before it takes the first.
struct SlowCounter {
    wait: Duration,
    rows: usize,
}

impl RowSink for SlowCounter {
    fn columns(&mut self, _: Vec<String>) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    fn row(&mut self, _: Vec<Value>) -> ControlFlow<()> {
        std::thread::sleep(std::mem::take(&mut self.wait));
        self.rows += 1;
        ControlFlow::Continue(())
    }
}

#[test]
fn a_stream_is_not_bounded_by_its_size_or_by_a_slow_sink() {
    let folder = Folder::new();
    let database = database(&folder.sqlite("a.db", SCRIPT));
    let count = |sql: &str, limit, wait| {
        let mut counter = SlowCounter { wait, rows: 0 };
        database.stream(&format!("{ENDLESS} {sql}"), limit, &mut counter).map(|()| counter.rows)
    };
    let second = Duration::from_secs(1);
    assert_eq!(count("SELECT i FROM n LIMIT 99", TimeLimit::Total(second), second), Ok(99));

    let large = "SELECT zeroblob(1 << 20) FROM n LIMIT 300";
    assert_eq!(count(large, TimeLimit::EachRow(10 * second), Duration::ZERO), Ok(300));
    let whole = RunLimits { time: Duration::MAX, rows: 300 };
    let error = database.query(&format!("{ENDLESS} {large}"), &whole).unwrap_err();
    assert!(error.message.contains("size limit of 256 MiB"), "{error}");

    let error = count("SELECT max(i) FROM n", TimeLimit::EachRow(second / 100), Duration::ZERO);
    assert!(error.unwrap_err().message.contains("time limit of 10ms"));
}
