//! The memory of one source is its own, whatever else uses SQLite in the process.

use std::ops::ControlFlow;
use std::time::Duration;

use namebound_entity::ErrorKind;
use namebound_sql::{RowSink, RunLimits, TimeLimit, Value};
use rusqlite::{Connection, ffi};

use crate::{Folder, database};

const NUMBERS: &str = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)";
const MINUTES: Duration = Duration::from_secs(600);

/// The heap limits and the default file system, which hold for the whole process.
fn shared_settings() -> (i64, i64, usize) {
    // SAFETY: a negative limit and a null name only ask for the present ones.
    unsafe {
        let vfs = ffi::sqlite3_vfs_find(std::ptr::null());
        (ffi::sqlite3_hard_heap_limit64(-1), ffi::sqlite3_soft_heap_limit64(-1), vfs.addr())
    }
}

/// A host that fills a database of its own with 1.1 GiB while a query runs.
struct Host {
    connection: Connection,
    rows: usize,
}

impl RowSink for Host {
    fn columns(&mut self, _: Vec<String>) -> ControlFlow<()> {
        let fill =
            format!("CREATE TABLE t AS {NUMBERS} SELECT zeroblob(1 << 20) FROM n LIMIT 1100");
        self.connection.execute_batch(&fill).unwrap();
        ControlFlow::Continue(())
    }

    fn row(&mut self, _: Vec<Value>) -> ControlFlow<()> {
        self.rows += 1;
        ControlFlow::Continue(())
    }
}

#[test]
fn a_query_is_held_to_its_own_memory_and_not_to_that_of_its_host() {
    let before = shared_settings();
    let folder = Folder::new();
    let database = database(&folder.sqlite("a.db", "CREATE TABLE t (x)"));

    let endless = format!("{NUMBERS} SELECT i, zeroblob(1 << 20) || i FROM n ORDER BY -i");
    let error = database.query(&endless, &RunLimits { time: MINUTES, rows: 1 }).unwrap_err();
    assert_eq!(error.kind, ErrorKind::Limit);
    assert!(error.message.contains("memory limit of 1024 MiB"), "{error}");

    let mut host = Host { connection: Connection::open_in_memory().unwrap(), rows: 0 };
    let small = format!("{NUMBERS} SELECT i FROM n LIMIT 1000");
    database.stream(&small, TimeLimit::Total(MINUTES), &mut host).unwrap();
    assert_eq!(host.rows, 1000);
    assert_eq!(shared_settings(), before);
    assert_eq!((before.0, before.1), (0, 0));
}

#[test]
fn work_that_outgrows_the_page_cache_gives_the_right_rows() {
    let script = format!(
        "CREATE TABLE t AS {NUMBERS} SELECT printf('%0200d', i * 7919 % 50000) AS x FROM n LIMIT 100000"
    );
    let sql = "SELECT count(*), sum(n), sum(x + 1 = place), (SELECT count(DISTINCT x) FROM t)
        FROM (SELECT x, count(*) AS n, row_number() OVER (ORDER BY x) AS place FROM t GROUP BY x)";
    let folder = Folder::new();
    for path in [folder.sqlite("a.db", &script), folder.file("a.sql", &script)] {
        let result = database(&path).query(sql, &RunLimits { time: MINUTES, rows: 1 }).unwrap();
        assert_eq!(result.rows, [[50_000, 100_000, 50_000, 50_000].map(Value::Integer)]);
    }
}
