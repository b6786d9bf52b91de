use namebound_sql::schema;

use super::ORACLE;
use crate::scripts::rows_of;
use crate::{Folder, catalog_of, entity, links, names, rows};

#[test]
fn a_list_after_add_may_hold_constraints() {
    let catalog = catalog_of(Folder::new().file("clinic.sql", ORACLE));
    assert_eq!(catalog.warnings, [""; 0]);
    let names = names(&catalog);
    let columns: Vec<_> = names.iter().filter_map(|name| name.strip_prefix("nurses.")).collect();
    assert_eq!(columns, ["nurse_id", "full_name", "posted_to", "hired", "pay", "seen"]);
    assert!(links(&catalog).contains(&"nurses.posted_to > wards.ward_id".into()));
    assert_eq!(entity(&catalog, "wards.ward_id").tags, [schema::NUMBER, schema::PRIMARY_KEY]);
    assert_eq!(entity(&catalog, "nurses.hired").tags, [schema::TIME]);
}

#[test]
fn rows_have_the_values_that_oracle_computes() {
    let folder = Folder::new();
    let path = folder.file("clinic.sql", ORACLE);
    assert_eq!(rows(&path, "SELECT * FROM wards"), ["1|Ear & Nose", "2|Children's", "4|Last"]);
    let nurses = [
        "100|0|1962-02-18|7.0|",
        "105|1|1987-06-17|8.5|2024-03-05 13:15:30.25",
        "110|1|2024-02-01 18:30:00|10.0|",
    ];
    let query = "SELECT nurse_id, full_name IS NULL, hired, pay, seen FROM nurses";
    assert_eq!(rows(&path, query), nurses);
    let pay = ["12.5|Ada!|1962-03-18", "13.125|!|1987-07-17", "13.75|!|2024-03-01"];
    assert_eq!(rows(&path, "SELECT * FROM pay"), pay);
}

#[test]
fn plain_blocks_run_and_code_does_not_swallow_the_rows_after_it() {
    let script = "CREATE TABLE t (name VARCHAR2(9));
BEGIN
  INSERT INTO t VALUES ('a');
  INSERT INTO t VALUES ('b');
  COMMIT;
END;
/
ALTER TRIGGER audit DISABLE;
UPDATE t SET name = 'c' WHERE name = 'b';
CREATE PROCEDURE fill IS
  n NUMBER;
BEGIN
  IF n = 1 THEN BEGIN NULL; END; END IF;
  INSERT INTO t VALUES ('never');
END fill;
INSERT INTO t VALUES ('d');";
    assert_eq!(rows_of(script, "SELECT name FROM t"), ["a", "c", "d"]);
}

#[test]
fn its_types_do_not_make_a_script_oracles_if_it_would_fail_there() {
    for start in [
        "BEGIN TRANSACTION;\nCREATE TABLE t (id number(4,0), day date, name varchar2(9));",
        "CREATE TABLE t (id NUMBER(4), day DATE, name TEXT); BEGIN;",
    ] {
        let script = format!("{start}\nINSERT INTO t VALUES (1, '03/25/2020', ''); COMMIT;");
        assert_eq!(rows_of(&script, "SELECT day, count(name) FROM t"), ["03/25/2020|1"]);
    }
}
