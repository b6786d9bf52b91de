use namebound_sql::{Database, compiles, holds_result, is_refusal, on_day, same_result, same_sets};

use crate::{Folder, database, script_catalog};

fn pets() -> Database {
    let sql = "CREATE TABLE pet (id INT, kind TEXT);
               INSERT INTO pet VALUES (1, 'cat'), (2, 'cat'), (3, 'distinct')";
    database(&Folder::new().file("pets.sql", sql))
}

#[test]
fn results_are_compared_by_value() {
    let pets = pets();
    for (gold, predicted, expected) in [
        ("SELECT id, kind FROM pet", "SELECT kind, id FROM pet ORDER BY id DESC", true),
        ("SELECT id FROM pet ORDER BY id", "SELECT id FROM pet ORDER BY id DESC", false),
        (r#"SELECT id FROM pet WHERE kind = "cat""#, "VALUES (2.0), (1.0)", true),
        ("SELECT id FROM pet WHERE kind = 'distinct'", "SELECT 3", true),
        ("SELECT id FROM pet WHERE kind IS DISTINCT FROM 'cat'", "SELECT 3", true),
        ("SELECT 1 WHERE 0", "SELECT 1, 2 WHERE 0", true),
        ("VALUES (1, 2), (2, 3), (3, 1)", "VALUES (2, 1), (3, 2), (1, 3)", true),
        ("VALUES (1, 1), (2, 2)", "VALUES (1, 2), (2, 1)", false),
        ("VALUES (1), (1), (2)", "VALUES (1), (2), (2)", false),
        ("SELECT 1, 1", "SELECT 1, 2", false),
        ("SELECT 1", "SELECT 1, 1", false),
        ("SELECT 1", "SELECT '1'", false),
        ("SELECT 1", "SELECT 1.5", false),
        ("SELECT 1", "VALUES (1), (1)", false),
        ("SELECT 1 WHERE 0", "", false),
        ("SELECT nope", "SELECT nope", false),
    ] {
        assert_eq!(same_result(&pets, gold, predicted, false), expected, "{gold} | {predicted}");
    }
}

#[test]
fn a_useful_result_may_have_more_columns_and_another_order() {
    let pets = pets();
    for (gold, predicted, expected) in [
        ("SELECT id FROM pet ORDER BY id", "SELECT kind, id FROM pet ORDER BY id DESC", true),
        ("SELECT id, kind FROM pet", "SELECT id FROM pet", false),
        ("SELECT DISTINCT kind FROM pet", "SELECT kind FROM pet", false),
        ("VALUES (1, 1), (2, 2)", "VALUES (1, 2, 0), (2, 1, 0)", false),
        ("SELECT 0.33, '07'", "SELECT 7, 1 / 3.0", true),
        ("SELECT 0.34", "SELECT 1 / 3.0", false),
        ("SELECT ''", "SELECT 0", false),
    ] {
        assert_eq!(holds_result(&pets, gold, predicted), expected, "{gold} | {predicted}");
    }
}

#[test]
fn the_clock_can_be_stopped() {
    let query = on_day("SELECT date(), date('now', '-1 day'), CURRENT_DATE", "2020-03-01");
    assert!(same_result(
        &pets(),
        "VALUES ('2020-03-01', '2020-02-29', '2020-03-01')",
        &query,
        true
    ));
}

#[test]
fn only_a_call_of_missing_is_a_refusal() {
    assert!(is_refusal("SELECT id, MISSING('weight') FROM pet"));
    assert!(!is_refusal("SELECT missing FROM pet WHERE kind = 'missing('"));
}

#[test]
fn distinct_counts_only_on_request() {
    let gold = "SELECT count(DISTINCT kind) FROM pet";
    let predicted = "SELECT count(kind) FROM pet";
    assert!(same_result(&pets(), gold, predicted, false));
    assert!(!same_result(&pets(), gold, predicted, true));
}

#[test]
fn compiling_needs_every_name_to_exist() {
    let pets = pets();
    assert!(compiles(&pets, r#"SELECT "kind" FROM pet;"#));
    for sql in [r#"SELECT "weight" FROM pet"#, "SELECT id FROM pets", "DROP TABLE pet", ""] {
        assert!(!compiles(&pets, sql), "{sql}");
    }
}

#[test]
fn two_queries_count_days_from_the_same_instant() {
    let database = pets();
    let gold = "SELECT julianday('now') - julianday('2020-01-01')";
    assert!((0..50).all(|_| same_result(&database, gold, gold, true)));
    assert!(!same_result(&database, gold, &format!("{gold} + 0.001"), true));
}

#[test]
fn clauses_are_compared_as_sets() {
    let sql = "CREATE TABLE owner (id INT PRIMARY KEY, name TEXT, age INT);
               CREATE TABLE pet (id INT, name TEXT, owner_id INT REFERENCES owner (id))";
    let catalog = script_catalog(sql);
    let joined = "FROM pet AS T1 JOIN owner AS T2 ON T1.owner_id = T2.id";
    for line in [
        r#"name, age FROM owner WHERE age > 3 AND name = "A" == age, Owner.NAME FROM owner WHERE name = 'B' AND age > 9"#,
        "count(DISTINCT name) FROM pet == COUNT(name) AS n FROM pet",
        "T2.name JOINED GROUP BY T1.owner_id == owner.name FROM owner JOIN pet ON 1 GROUP BY owner.id",
        "name FROM owner ORDER BY age ASC LIMIT 1 == name FROM owner ORDER BY age LIMIT 3",
        "id FROM owner WHERE age != 1 == id FROM owner WHERE age <> 1",
        "id FROM pet WHERE id IN (SELECT id FROM owner WHERE age = 1) == id FROM pet WHERE id IN (SELECT o.id FROM owner o WHERE age = 2)",
        "T2.name JOINED != T1.name JOINED",
        "T2.name JOINED != name FROM owner",
        "name FROM pet != name, name FROM pet",
        "max(age) FROM owner != min(age) FROM owner",
        "id FROM owner WHERE age > 3 != id FROM owner WHERE age >= 3",
        "id FROM owner WHERE age > 3 AND id = 1 != id FROM owner WHERE age > 3 OR id = 1",
        "id FROM owner ORDER BY age != id FROM owner ORDER BY age DESC",
        "id FROM owner ORDER BY age != id FROM owner ORDER BY age LIMIT 1",
        "age FROM owner GROUP BY age != age FROM owner GROUP BY age HAVING count(*) > 1",
        "id FROM pet WHERE id IN (SELECT id FROM owner) != id FROM pet WHERE id NOT IN (SELECT id FROM owner)",
        "id FROM pet WHERE id IN (SELECT id FROM owner) != id FROM pet WHERE id IN (SELECT age FROM owner)",
        "name FROM pet UNION SELECT name FROM owner != name FROM pet EXCEPT SELECT name FROM owner",
        "id FROM nothing != id FROM nothing",
    ] {
        let (gold, predicted) = line.split_once(" == ").or(line.split_once(" != ")).unwrap();
        let [gold, predicted] =
            [gold, predicted].map(|it| format!("SELECT {}", it.replace("JOINED", joined)));
        assert_eq!(same_sets(&catalog, &gold, &predicted), line.contains(" == "), "{line}");
    }
}
