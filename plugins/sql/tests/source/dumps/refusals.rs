//! A query is refused only where it reads what a script could not give as its server would.

use namebound_entity::ErrorKind;
use namebound_sql::RunLimits;

use crate::{Folder, database, rows};

const POSTGRES: &str = "-- PostgreSQL database dump\n";
const MYSQL: &str = "-- MySQL dump\n";
const SQL_SERVER: &str = "SET NOCOUNT ON\nGO\n";
const TABLES: &str = "CREATE TABLE other (n int); INSERT INTO other VALUES (1);
    CREATE TABLE t (id int PRIMARY KEY, day date, size float); INSERT INTO t VALUES (1, NULL, 1);\n";

fn refusal(script: &str, query: &str) -> String {
    let error = database(&Folder::new().file("a.sql", script)).query(query, &RunLimits::default());
    let error = error.expect_err(script);
    assert_eq!(error.kind, ErrorKind::Refused, "{script}\n{error}");
    error.message
}

fn answer(script: &str, query: &str) -> Vec<String> {
    rows(&Folder::new().file("a.sql", script), query)
}

#[test]
fn a_table_that_lacks_a_change_is_refused_with_the_cause() {
    for (banner, statement, cause) in [
        ("", "INSERT INTO t VALUES (2, 'O'Hara', 1);", "line 3"),
        ("", "BEGIN; INSERT INTO t VALUES (2, NULL, 1);", "never committed"),
        (POSTGRES, "INSERT INTO t VALUES (2, '2023-02-30', 1);", "\"2023-02-30\" is not a date"),
        (POSTGRES, "COPY t FROM '/data/t.csv';", "COPY FROM stdin"),
        (POSTGRES, "\\copy t from 't.csv' csv\n", "COPY FROM stdin"),
        (POSTGRES, "COPY t (id) FROM stdin;\n2\n", "cut short"),
        (POSTGRES, "DELETE FROM t WHERE id::text ~ '1';", "\"~\""),
        (POSTGRES, "WITH n AS (DELETE FROM t RETURNING 2) INSERT INTO t TABLE n;", "line 4"),
        (POSTGRES, "DO $$ BEGIN IF true THEN TRUNCATE t; END IF; END $$;", "not run"),
        (
            POSTGRES,
            "CREATE FUNCTION f() RETURNS void AS 'DELETE FROM t' LANGUAGE sql; SELECT f();",
            "not run",
        ),
        (POSTGRES, "BEGIN; INSERT INTO t VALUES (1, NULL, 1); COMMIT;", "UNIQUE"),
        (MYSQL, "LOAD DATA LOCAL INFILE 't.csv' INTO TABLE t;", "line 4"),
        (MYSQL, "CREATE PROCEDURE p() INSERT INTO t (id) VALUES (2); CALL p();", "not run"),
        (MYSQL, "ALTER TABLE t DROP PARTITION old;", "partitions"),
        (SQL_SERVER, "BULK INSERT t FROM 't.csv'", "line 5"),
        (SQL_SERVER, "IF DB_NAME() = 'live' DELETE FROM t", "condition"),
    ] {
        let script = format!("{banner}{TABLES}{statement}");
        let message = refusal(&script, "SELECT count(*) FROM t");
        assert!(message.contains("\"t\"") && message.contains(cause), "{message}");
        assert_eq!(answer(&script, "SELECT n FROM other"), ["1"], "{statement}");
    }
}

#[test]
fn a_column_that_lacks_a_value_is_refused_alone() {
    for (banner, statement, cause) in [
        (POSTGRES, "INSERT INTO t VALUES (2, NULL, random());", "random()"),
        (POSTGRES, "INSERT INTO t VALUES (2, NULL, 'NaN');", "NaN"),
        (
            POSTGRES,
            "ALTER TABLE t ALTER size TYPE int USING ln(size); INSERT INTO t VALUES (2);",
            "ln()",
        ),
        (
            POSTGRES,
            "INSERT INTO t VALUES (2); UPDATE t SET size = 1 WHERE id::text ~ '1';",
            "line 4",
        ),
        (
            POSTGRES,
            "ALTER TABLE t DROP size, ADD size date; INSERT INTO t VALUES (2, NULL, 'now');",
            "now",
        ),
        (MYSQL, "INSERT INTO t VALUES (2, NULL, @unset);", "@unset"),
        (
            MYSQL,
            "INSERT INTO t (id) VALUES (2); UPDATE t SET id = id + 5, size = id;",
            "same statement",
        ),
    ] {
        let script =
            format!("{banner}{TABLES}{statement} CREATE VIEW v AS SELECT size AS s FROM t;");
        for query in ["SELECT * FROM t", "SELECT id FROM t ORDER BY size", "SELECT s FROM v"] {
            let message = refusal(&script, query);
            assert!(message.contains("\"t.size\"") && message.contains(cause), "{message}");
        }
        assert_eq!(answer(&script, "SELECT count(*), count(day) FROM t"), ["2|0"], "{statement}");
    }
}

#[test]
fn a_row_that_the_server_would_refuse_flaws_its_table() {
    let table = "CREATE TABLE u (id int REFERENCES t, name varchar(3), n int CONSTRAINT low CHECK (n < 9));";
    for (row, rule) in
        [("2, 'a', 1", "foreign key"), ("1, 'four', 1", "length"), ("1, 'a', 9", "CHECK")]
    {
        let script = format!("{POSTGRES}{TABLES}{table} INSERT INTO u VALUES ({row});");
        assert!(refusal(&script, "SELECT count(*) FROM u").contains(rule), "{row}");
    }
    let rows =
        "ALTER TABLE u DROP CONSTRAINT low; INSERT INTO u VALUES (NULL, 'ééé', 9), (1, NULL, NULL);
        ALTER TABLE u ADD CHECK (n = 1) NOT VALID;";
    assert_eq!(
        answer(&format!("{POSTGRES}{TABLES}{table}{rows}"), "SELECT count(*) FROM u"),
        ["2"]
    );
}

#[test]
fn a_trigger_that_only_fills_in_a_column_matters_where_a_row_lacks_it() {
    let script = "CREATE TABLE t (id NUMBER(4) NOT NULL, name VARCHAR2(9));
CREATE TRIGGER numbering BEFORE INSERT ON t FOR EACH ROW
BEGIN IF :NEW.id IS NULL THEN SELECT ids.NEXTVAL INTO :NEW.id FROM dual; END IF; END;
/
INSERT INTO t VALUES (7, 'a');";
    assert_eq!(answer(script, "SELECT id FROM t"), ["7"]);
    let script = format!("{script} INSERT INTO t (name) VALUES ('b');");
    assert!(refusal(&script, "SELECT id FROM t").contains("numbering"));
    assert_eq!(answer(&script, "SELECT name FROM t"), ["a", "b"]);
}

#[test]
fn a_file_that_is_not_read_may_change_any_table() {
    for (banner, command) in
        [("", ".read more.sql"), (POSTGRES, "\\i more.sql"), (MYSQL, "source more.sql;")]
    {
        let script = format!("{banner}{TABLES}{command}\nCREATE TABLE later (n int);");
        assert!(refusal(&script, "SELECT n FROM other").contains("other files"));
        assert_eq!(answer(&script, "SELECT count(*) FROM later"), ["0"]);
    }
}

#[test]
fn what_the_server_leaves_out_too_is_no_flaw() {
    for (statement, count) in [
        ("INSERT INTO t VALUES (2, NULL, 1), (1, NULL, 1);", "1"),
        ("COPY t FROM 't.csv'; TRUNCATE t;", "0"),
        ("SELECT 1 AS \"x\", 'Delete done'; EXECUTE report('insert');", "1"),
        ("BEGIN; COPY t FROM 't.csv'; ROLLBACK;", "1"),
    ] {
        assert_eq!(
            answer(&format!("{POSTGRES}{TABLES}{statement}"), "SELECT count(*) FROM t"),
            [count]
        );
    }
}

#[test]
fn an_expression_too_deep_to_walk_is_refused() {
    let sum = vec!["1"; 100_000].join(" + ");
    let script = format!("{POSTGRES}{TABLES}INSERT INTO t VALUES (2, NULL, {sum});");
    assert!(refusal(&script, "SELECT size FROM t").contains("1000 tokens"));
}

#[test]
fn a_row_version_is_refused_alone() {
    let script = "CREATE TABLE dbo.t (id int, [version] [timestamp] NOT NULL, name varchar(9))
        DELETE FROM t
        INSERT t (id, name) VALUES (1, 'a')";
    assert_eq!(answer(script, "SELECT id, name FROM t"), ["1|a"]);
    assert!(refusal(script, "SELECT version FROM t").contains("count of changes"));
}

#[test]
fn a_call_that_sqlite_lacks_is_translated_in_every_clause() {
    for query in [
        "WITH c AS (SELECT # AS x) SELECT x FROM c",
        "SELECT # INTERSECT SELECT x FROM (VALUES (#)) AS v(x)",
        "SELECT # FROM (t JOIN other ON n = #) LEFT JOIN t AS u ON u.id = # WHERE t.id = #",
        "SELECT max(#) FILTER (WHERE id = #) FROM t GROUP BY id + # HAVING # = 1 ORDER BY -# LIMIT #",
        "SELECT count(*) OVER (PARTITION BY # ORDER BY # ROWS 1 PRECEDING) FROM t",
        "SELECT rank() OVER w FROM t WINDOW w AS (ORDER BY #)",
        "SELECT CASE # WHEN # THEN # ELSE # END",
        "SELECT # IN (#) AND # IN (SELECT #) AND EXISTS (SELECT #) AND # BETWEEN # AND (SELECT #)",
        "SELECT (#, 1) = (1, #) AND # = ANY (ARRAY[#]) AND # IS NOT DISTINCT FROM #::int",
        "SELECT # IS NOT NULL AND trim(substring('a' FROM # FOR #)) LIKE lower(initcap('a'))",
    ] {
        let query = query.replace('#', "char_length(initcap('a'))");
        let script = format!("{POSTGRES}{TABLES}CREATE VIEW v AS {query};");
        assert_eq!(answer(&script, "SELECT * FROM v"), ["1"], "{query}");
    }
}
