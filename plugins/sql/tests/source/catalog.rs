use namebound_entity::{Catalog, ErrorKind, Options, Plugin};
use namebound_sql::{SqlPlugin, schema};

use crate::{Folder, catalog_of, entity, links, names, open};

fn read(sql: &str) -> Catalog {
    catalog_of(Folder::new().sqlite("data", sql))
}

#[test]
fn names_are_bare_and_columns_follow_their_table() {
    let catalog = read(
        r#"CREATE TABLE "order"("group" TEXT, "unit price" REAL, "say ""hi""" TEXT);
           INSERT INTO "order" VALUES ('a', 1.5, 'hello');
           CREATE VIEW cheap AS SELECT "group" FROM "order";"#,
    );
    let expected =
        ["order", "order.group", "order.unit price", r#"order.say "hi""#, "cheap", "cheap.group"];
    assert_eq!(names(&catalog), expected);
    assert_eq!(catalog.language, schema::LANGUAGE);
    assert_eq!(entity(&catalog, "cheap").kind, schema::TABLE);
    assert_eq!(entity(&catalog, "cheap.group").kind, schema::COLUMN);
    assert_eq!(entity(&catalog, r#"order.say "hi""#).values, ["hello"]);
    assert!(catalog.warnings.is_empty());
}

#[test]
fn columns_have_tags_and_descriptions() {
    let catalog = read(
        "CREATE TABLE t (id INT PRIMARY KEY, homeCity varchar(9), born DATE, ok BOOL, x,
                         twice INT AS (id * 2));
         INSERT INTO t (id, homeCity) VALUES (1, 'Lyon'), (2, ''), (3, 'Osaka'), (4, 'Lyon');",
    );
    let tags: Vec<String> = catalog.entities.iter().map(|it| it.tags.join("+")).collect();
    assert_eq!(tags, ["", "number+primary_key", "text", "time", "boolean", "", "number"]);
    let city = entity(&catalog, "t.homeCity");
    assert_eq!(city.description, "home city (text): Lyon, Osaka");
    assert_eq!(city.properties[schema::DECLARED_TYPE], "varchar(9)");
}

#[test]
fn yes_no_and_time_columns_are_told_by_their_values_and_names() {
    for (column, values, tag) in [
        ("is_paid INT", "(NULL)", "boolean"),
        ("void_flag INT", "(0)", "boolean"),
        ("active INT", "(0), (1), (NULL)", "boolean"),
        ("active TEXT", "('Y'), ('N')", "boolean"),
        ("active", "('false'), ('true')", "boolean"),
        ("has_pets INT", "(0), (1), (2)", "number"),
        ("qty INT", "(0), (1)", "number"),
        ("level INT", "(1)", "number"),
        ("sex TEXT", "('F')", "text"),
        ("side TEXT", "('N'), ('T')", "text"),
        ("due TEXT", "('2024-01-31'), (''), ('2024-02-01T09:30:00Z')", "time"),
        ("due TEXT", "('2024-01-31'), ('soon')", "text"),
        ("code TEXT", "('2024-01-31-A')", "text"),
    ] {
        let catalog = read(&format!("CREATE TABLE t ({column}); INSERT INTO t VALUES {values}"));
        assert_eq!(catalog.entities[1].tags, [tag], "{column} {values}");
    }
}

#[test]
fn foreign_keys_find_their_targets() {
    let catalog = read(
        "CREATE TABLE visit (who REFERENCES PERSON, host REFERENCES person (ID), f, r,
                             FOREIGN KEY (f, r) REFERENCES room);
         CREATE TABLE person (id INTEGER PRIMARY KEY, boss REFERENCES person);
         CREATE TABLE room (number, floor, PRIMARY KEY (floor, number));",
    );
    let expected = [
        "visit.who > person.id",
        "visit.host > person.id",
        "visit.f > room.floor",
        "visit.r > room.number",
        "person.boss > person.id",
    ];
    assert_eq!(links(&catalog), expected);
    let group = |name| entity(&catalog, name).links[0].group.clone();
    assert!(group("visit.f").is_some() && group("visit.f") == group("visit.r"));
    assert_eq!(group("visit.who"), None);
}

#[test]
fn dangling_keys_and_broken_views_are_warnings() {
    let catalog = read(
        "CREATE TABLE t (a REFERENCES gone, b REFERENCES t (nope), c REFERENCES t);
         CREATE VIEW v AS SELECT * FROM lost;",
    );
    assert_eq!(names(&catalog), ["t", "t.a", "t.b", "t.c"]);
    assert!(links(&catalog).is_empty());
    assert_eq!(catalog.warnings.len(), 4);
    for (warning, cause) in catalog.warnings.iter().zip(["lost", "gone", "nope", "primary key"]) {
        assert!(warning.contains(cause), "{warning}");
    }
}

#[test]
fn internal_and_shadow_tables_are_left_out() {
    let catalog = read(
        "CREATE TABLE sqlitex (id INTEGER PRIMARY KEY AUTOINCREMENT);
         CREATE VIRTUAL TABLE notes USING fts5(body); ANALYZE;",
    );
    assert_eq!(names(&catalog), ["sqlitex", "sqlitex.id", "notes", "notes.body"]);
}

#[test]
fn values_are_listed_only_when_few_and_complete() {
    let catalog = read(
        "CREATE TABLE t AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 13)
         SELECT i AS many, i % 12 AS twelve, i % 2 AS flag, i % 2 + 0.5 AS fraction,
                CASE i WHEN 1 THEN 'b' WHEN 2 THEN NULL ELSE 'a' END AS grade,
                iif(i = 9, hex(zeroblob(300)), 'a') AS long,
                iif(i = 9, CAST(x'ff' AS TEXT), 'a') AS garbled FROM n;",
    );
    let values = |name| entity(&catalog, name).values.clone();
    assert_eq!(values("t.flag"), ["0", "1"]);
    assert_eq!(values("t.grade"), ["a", "b"]);
    assert_eq!(values("t.twelve"), (0..12).map(|it| it.to_string()).collect::<Vec<_>>());
    for name in ["t.many", "t.fraction", "t.long", "t.garbled"] {
        assert!(values(name).is_empty(), "{name}");
    }
    assert!(catalog.warnings.is_empty());
}

#[test]
fn endless_views_are_sampled_within_bounds() {
    let catalog = read(
        "CREATE VIEW endless AS WITH RECURSIVE n(x) AS (SELECT 'a' UNION ALL SELECT x FROM n)
         SELECT x FROM n;
         CREATE VIEW silent AS SELECT max(x) AS x FROM endless;
         CREATE TABLE later AS SELECT 'b' AS x;",
    );
    assert_eq!(entity(&catalog, "endless.x").description, "x: a");
    assert!(entity(&catalog, "endless.x").values.is_empty());
    assert!(entity(&catalog, "silent.x").values.is_empty());
    assert_eq!(entity(&catalog, "later.x").values, ["b"]);
}

#[test]
fn a_benchmark_schema_is_read_by_its_id() {
    let folder = Folder::new();
    let json = r#"[{"db_id": "inn", "table_names_original": ["room", "stay"],
        "column_names_original": [[-1, "*"], [0, "floor"], [0, "no."], [1, "f"], [1, "n"], [1, "on"]],
        "column_types": ["text", "number", "others", "integer", "text", "time"],
        "primary_keys": [[1, 2]], "foreign_keys": [[3, 1], [4, 2]]}]"#;
    let path = folder.file("tables.json", json).display().to_string();
    let catalog = catalog_of(format!("{path}#inn"));
    let tags: Vec<String> = catalog.entities.iter().map(|it| it.tags.join("+")).collect();
    assert_eq!(tags, ["", "number+primary_key", "primary_key", "", "number", "text", "time"]);
    assert_eq!(links(&catalog), ["stay.f > room.floor", "stay.n > room.no."]);
    assert!(entity(&catalog, "stay.f").links[0].group.is_some());

    assert_eq!(open(format!("{path}#pub")).err().unwrap().kind, ErrorKind::NotFound);
    assert!(open(&path).err().unwrap().message.contains("#DB_ID"));
    folder.file("tables.json", json.replace("[4, 2]", "[4, 99]"));
    assert_eq!(open(format!("{path}#inn")).err().unwrap().kind, ErrorKind::Invalid);
}

#[test]
fn an_unknown_option_is_refused() {
    let options = Options::default().with("colour", "red");
    assert!(SqlPlugin.open("any.db", &options).err().unwrap().message.contains("colour"));
}
