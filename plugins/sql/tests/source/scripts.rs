use std::path::Path;

use namebound_sql::{RunLimits, schema};

use crate::{Folder, catalog_of, database, entity, links, names, rows, script_catalog};

#[test]
fn the_sample_shop_is_whole_and_consistent() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/shop.sql");
    let catalog = catalog_of(&path);
    assert!(catalog.warnings.is_empty());
    assert_eq!(links(&catalog).len(), 3);
    let shop = database(&path);
    for fault in [
        "SELECT id FROM orders WHERE amount IS NOT (SELECT sum(quantity * price)
         FROM order_items JOIN products ON products.id = product_id WHERE order_id = orders.id)",
        "SELECT 1 FROM orders LEFT JOIN customers ON customers.id = customer_id
         WHERE signup_date IS NULL OR order_date < signup_date",
        "SELECT 1 FROM (SELECT sum(amount) AS spent FROM orders GROUP BY customer_id)
         GROUP BY spent HAVING count(*) > 1",
    ] {
        assert!(shop.query(fault, &RunLimits::default()).unwrap().rows.is_empty(), "{fault}");
    }
}

#[test]
fn a_script_gives_the_catalog_of_the_database_that_it_builds() {
    let sql = "PRAGMA foreign_keys = off; BEGIN;
        CREATE TABLE pet (id INTEGER PRIMARY KEY AUTOINCREMENT, owner REFERENCES person, old);
        INSERT INTO pet VALUES (1, 7, 0);
        CREATE TABLE people (id INT PRIMARY KEY, name TEXT); -- it's late; go
        ALTER TABLE people RENAME TO person;
        ALTER TABLE pet ADD COLUMN kind TEXT NOT NULL DEFAULT 'cat;dog' CHECK (kind != '');
        ALTER TABLE pet DROP COLUMN old;
        CREATE UNIQUE INDEX by_name ON person (name);
        CREATE TRIGGER adopt AFTER INSERT ON person BEGIN
            INSERT INTO pet (owner, kind) VALUES (new.id, 'eel');
        END;
        INSERT INTO person VALUES (7, 'O''Hara');
        CREATE VIEW kinds AS SELECT kind FROM pet;
        CREATE VIRTUAL TABLE notes USING fts5(body); INSERT INTO notes VALUES ('hi');
        CREATE VIRTUAL TABLE boxes USING rtree(id, low, high);
        COMMIT; VACUUM; ANALYZE";
    let from_script = script_catalog(sql);
    assert_eq!(from_script.warnings, [""; 0]);
    assert_eq!(entity(&from_script, "kinds.kind").values, ["cat;dog", "eel"]);
    assert_eq!(from_script, catalog_of(Folder::new().sqlite("a.db", &sql.replace("VACUUM;", ""))));
}

#[test]
fn a_bad_statement_costs_only_itself() {
    for bad in [
        "CREATE TABLE b (x,, y);",
        "CREATE TABLE b (x INT,",
        "CREATE TABLE \"b (x);",
        "INSERT INTO a VALUES ('O'Hara');",
        "INSERT INTO nowhere VALUES ('\nDROP TABLE a;');",
        "INSERT INTO a VALUES (NULL);",
        "ALTER TABLE nowhere ADD FOREIGN KEY (x) REFERENCES a (x);",
        "ROLLBACK TO nowhere;",
        "and so on",
    ] {
        let catalog = script_catalog(format!(
            "BEGIN; CREATE TABLE a (x NOT NULL);\n\n{bad}\nCREATE TABLE c (x);\nINSERT INTO c VALUES ('v');"
        ));
        assert_eq!(names(&catalog), ["a", "a.x", "c", "c.x"], "{bad}");
        assert_eq!(entity(&catalog, "c.x").values, ["v"], "{bad}");
        assert_eq!(catalog.warnings.len(), 1, "{:?}", catalog.warnings);
        assert!(catalog.warnings[0].contains("line 3"), "{:?}", catalog.warnings);
    }
}

#[test]
fn many_bad_statements_are_counted() {
    let catalog = script_catalog(format!("CREATE TABLE a (x);{}", "oops;".repeat(50)));
    assert_eq!(catalog.warnings.len(), 21);
    assert!(catalog.warnings[20].starts_with("30 more"));
}

#[test]
fn a_script_reaches_nothing_outside() {
    let folder = Folder::new();
    let other = folder.sqlite("other.db", "CREATE TABLE secret AS SELECT 'x' AS x");
    let other = other.display();
    let new = folder.path("new.db").display().to_string();
    let script = format!(
        "CREATE TABLE a (x); ATTACH '{other}' AS o; INSERT INTO a SELECT x FROM o.secret;
         ATTACH '{new}' AS n; VACUUM INTO '{new}'; INSERT INTO a SELECT load_extension('{new}');
         PRAGMA writable_schema = on; DELETE FROM sqlite_schema;"
    );
    let path = folder.file("a.sql", script);
    let before = folder.contents();
    let catalog = catalog_of(path);
    assert_eq!(names(&catalog), ["a", "a.x"]);
    assert!(entity(&catalog, "a.x").values.is_empty());
    assert_eq!(catalog.warnings.len(), 6, "{:?}", catalog.warnings);
    assert!(folder.contents() == before);
}

#[test]
fn encodings_and_line_ends_change_nothing() {
    let sql = "-- towns\nCREATE TABLE t (town TEXT)\nINSERT INTO t VALUES ('Łódź')\nGO\n";
    let expected = script_catalog(sql);
    assert_eq!(entity(&expected, "t.town").values, ["Łódź"]);
    let marked = format!("\u{feff}{sql}");
    let utf16: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(script_catalog(utf16), expected);
    for variant in [marked, sql.replace('\n', "\r\n"), sql.replace('\n', "\r")] {
        assert_eq!(script_catalog(&variant), expected, "{variant:?}");
    }
    let latin1 = script_catalog(b"CREATE TABLE t (town); INSERT INTO t VALUES ('K\xf6ln')");
    assert_eq!(entity(&latin1, "t.town").values, ["Köln"]);
}

#[test]
fn keys_added_later_and_other_systems_clauses_are_understood() {
    let catalog = script_catalog(
        "CREATE TABLE old (x); DROP TABLE IF EXISTS old, public.team CASCADE;
         CREATE TABLE public.team (id integer NOT NULL, made timestamp DEFAULT now());
         CREATE TABLE `member` (`id` int NOT NULL AUTO_INCREMENT, team_id int,
             role varchar(9) DEFAULT 'guest', PRIMARY KEY (`id`), KEY by_team (team_id)) ENGINE=InnoDB;
         CREATE FUNCTION f() RETURNS void AS $$ BEGIN
         CREATE TABLE ghost(x int); END $$ LANGUAGE plpgsql;
         ALTER TABLE ONLY public.team ADD CONSTRAINT pk PRIMARY KEY (id);
         ALTER TABLE member ADD FOREIGN KEY (team_id) REFERENCES public.team;
         INSERT INTO member (team_id) VALUES (1);",
    );
    let expected =
        ["team", "team.id", "team.made", "member", "member.id", "member.team_id", "member.role"];
    assert_eq!(names(&catalog), expected);
    assert_eq!(links(&catalog), ["member.team_id > team.id"]);
    assert_eq!(entity(&catalog, "team.id").tags, [schema::NUMBER, schema::PRIMARY_KEY]);
    assert_eq!(entity(&catalog, "member.role").values, ["guest"]);
    assert_eq!(entity(&catalog, "member.id").values, ["1"]);
    assert_eq!(catalog.warnings, [""; 0]);
}

#[test]
fn other_systems_counters_number_the_rows() {
    for key in
        ["SERIAL", "INT AUTO_INCREMENT", "INT IDENTITY(1,1)", "INT GENERATED ALWAYS AS IDENTITY"]
    {
        let catalog = script_catalog(format!(
            "CREATE TABLE t (id {key} PRIMARY KEY, serial TEXT); INSERT INTO t (serial) VALUES ('07')"
        ));
        assert_eq!(entity(&catalog, "t.id").values, ["1"], "{key}");
        assert_eq!(entity(&catalog, "t.serial").values, ["07"], "{key}");
    }
}

pub fn rows_of(script: &str, query: &str) -> Vec<String> {
    let folder = Folder::new();
    let path = folder.file("dump.sql", script);
    assert_eq!(catalog_of(&path).warnings, [""; 0]);
    rows(&path, query)
}

#[test]
fn an_upsert_changes_only_what_it_sets() {
    for (key, upsert) in [
        (
            "serial",
            "VALUES (1, 2) ON CONFLICT (id) DO UPDATE SET price = plans.price + EXCLUDED.price",
        ),
        ("serial", "SELECT id, 7 FROM plans ON CONFLICT (id) DO UPDATE SET price = EXCLUDED.price"),
        (
            "int AUTO_INCREMENT",
            "VALUES (1, 2) ON DUPLICATE KEY UPDATE price = price + VALUES(price)",
        ),
    ] {
        let script = format!(
            "CREATE TABLE plans (id {key} PRIMARY KEY, name text, price int);
             INSERT INTO plans VALUES (1, 'Basic', 5); INSERT INTO plans (id, price) {upsert};"
        );
        assert_eq!(rows_of(&script, "SELECT * FROM plans"), ["1|Basic|7"], "{upsert}");
    }
}

#[test]
fn a_column_may_have_the_name_of_a_table() {
    let script = "-- MySQL dump 10.13
        CREATE TABLE `status` (`id` int); CREATE TABLE `orders` (`id` int, `status` text);
        INSERT INTO `orders` VALUES (1, 'open');
        CREATE VIEW `v` AS select `o`.`id` AS `id`,`o`.`status` AS `state` from `orders` `o`;";
    assert_eq!(rows_of(script, "SELECT state FROM v"), ["open"]);
    assert_eq!(rows_of(script, "SELECT id, orders.status FROM orders"), ["1|open"]);
}

#[test]
fn other_systems_literals_keep_their_values() {
    let money = "-- PostgreSQL database dump
        CREATE TABLE pay (amount money); INSERT INTO pay VALUES ('-$0.25');
COPY pay (amount) FROM stdin;\n$1,200.50\n30,00 €\n\\.\n";
    assert_eq!(rows_of(money, "SELECT SUM(amount) FROM pay"), ["1230.25"]);
    let codes = r"-- PostgreSQL database dump
        CREATE TABLE t (a text); INSERT INTO t VALUES (E'\u00e9\303\251\x41\\x41\x5cn\047');";
    assert_eq!(rows_of(codes, "SELECT a FROM t"), [r"ééA\x41\n'"]);
    let time = "CREATE TABLE [dbo].[t] ([a] [datetime2](7))\nGO
        INSERT [dbo].[t] VALUES (CAST(N'2024-03-05T10:00:00' AS DateTime2(7)))\nGO";
    assert_eq!(rows_of(time, "SELECT a FROM t"), ["2024-03-05 10:00:00"]);
}

#[test]
fn a_formula_outlasts_a_change_of_its_table() {
    let script =
        "CREATE TABLE t (id serial, twice int GENERATED ALWAYS AS (id * 2) STORED, note int);
         ALTER TABLE t ALTER COLUMN note TYPE text; INSERT INTO t (note) VALUES ('07');";
    assert_eq!(rows_of(script, "SELECT * FROM t"), ["1|2|07"]);
}

#[test]
fn sqlites_own_script_rolls_back_and_cascades_once_it_asks_to() {
    let script = "CREATE TABLE a (id INTEGER PRIMARY KEY, up REFERENCES a ON DELETE CASCADE);
        INSERT INTO a VALUES (1, NULL), (2, 1), (3, 2), (4, NULL);
        BEGIN; CREATE TABLE gone (x); DELETE FROM a; ROLLBACK;
        SAVEPOINT one; DELETE FROM a WHERE id = 1; SAVEPOINT two; DELETE FROM a; ROLLBACK TO two;
        RELEASE one;";
    for (start, left) in
        [("PRAGMA foreign_keys = ON;", "1"), ("PRAGMA foreign_keys=OFF;", "3"), ("", "1")]
    {
        let script = format!("{start}\n{script}");
        assert_eq!(rows_of(&script, "SELECT count(*) FROM a"), [left], "{start}");
        assert_eq!(names(&script_catalog(script)), ["a", "a.id", "a.up"]);
    }
}
