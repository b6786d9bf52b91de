//! PostgreSQL and MySQL, without a server.

use namebound_entity::{Catalog, Entity, ErrorKind, Language, Request, Token};
use namebound_sql::Sql;

use crate::bench::{Bench, SHOP, examples};

const DIALECTS: [&str; 2] = ["postgres", "mysql"];

#[test]
fn constructs_are_spelled_for_each_dialect() {
    for (index, dialect) in DIALECTS.into_iter().enumerate() {
        let shop = Bench::new(SHOP).speaking(dialect);
        for example in examples(include_str!("dialects.txt")) {
            assert_eq!(shop.render(example[0], example[1]).code, example[2 + index]);
        }
    }
}

#[test]
fn every_round_trip_parses_and_resolves_in_each_dialect() {
    for dialect in DIALECTS {
        let shop = Bench::new(SHOP).speaking(dialect);
        for example in examples(include_str!("round_trips.txt")) {
            let code = shop.try_render(example[0], example[1]).unwrap().code;
            assert_eq!(shop.grammar.check(&code), Ok(()), "{code}");
        }
    }
}

#[test]
fn a_type_is_followed_through_subqueries_that_use_it_many_times() {
    let level = format!(" ) SELECT <output 1>{}", " + <output 1>".repeat(20));
    let notation =
        format!("{}SELECT @product.price + 1{} / 2", "FROM ( ".repeat(7), level.repeat(7));
    let code = Bench::new(SHOP).speaking("postgres").render("", &notation).code;
    assert!(code.contains("+ total / 2 AS"), "{code}");
}

#[test]
fn a_table_in_another_schema_is_named_as_each_dialect_stores_it() {
    let mut bench = Bench::new(
        "CREATE TABLE t(id INT PRIMARY KEY, a); CREATE TABLE u(t_id INT REFERENCES t, b)",
    );
    let mut catalog = bench.source.catalog().clone();
    let moved = catalog.entities.iter_mut().find(|entity| entity.name == "u").unwrap();
    moved.name = "t".into();
    moved.properties.insert("schema".into(), "old".into());
    for (dialect, alone, joined) in [
        ("sqlite", r#""old.t" AS t"#, r#""old.t" AS old_t"#),
        ("postgres", "old.t", "old.t AS old_t"),
        ("mysql", "old.t", "old.t AS old_t"),
    ] {
        catalog.properties.insert("dialect".into(), dialect.into());
        bench.grammar = Sql.bind(&catalog).unwrap();
        for (notation, code) in [
            ("SELECT @u.b", format!("SELECT b FROM {alone}")),
            (
                "SELECT @t.a , @u.b",
                format!("SELECT a, b FROM t JOIN {joined} ON old_t.t_id = t.id"),
            ),
        ] {
            assert_eq!(bench.render("", notation).code, code);
            assert_eq!(bench.encode("", &code).unwrap(), notation);
        }
        assert!(bench.grammar.check("SELECT b FROM t").is_err());
    }
}

#[test]
fn only_a_column_that_may_split_groups_is_warned_of() {
    let shop = Bench::new(SHOP).speaking("postgres");
    let warnings = |notation| shop.render("", notation).warnings;
    assert!(warnings("SELECT @customer.name , COUNT(*) GROUP BY @sale.customer_id").is_empty());
    assert_eq!(
        warnings("SELECT @customer.name , COUNT(*) GROUP BY @customer.city"),
        ["PostgreSQL needs customer.name in GROUP BY, which may split the groups"]
    );
}

#[test]
fn the_check_refuses_what_the_dialect_would() {
    for dialect in DIALECTS {
        let shop = Bench::new(SHOP).speaking(dialect);
        for code in [
            "",
            "SELECT weight FROM product",
            "SELECT id FROM nowhere",
            "SELECT id FROM other.sale",
            "SELECT sale.id FROM product",
            "SELECT sale.* FROM product",
            "SELECT name FROM customer, product",
            "SELECT nothing_such(id) FROM sale",
            "SELECT id FROM sale WHERE id IN (SELECT weight FROM product)",
            "SELECT id FROM sale WHERE id IN (SELECT id, name FROM product)",
            "SELECT id FROM sale ORDER BY ABS(weight)",
            "SELECT price FROM (SELECT id FROM product) AS t",
            "SELECT id FROM sale UNION SELECT id, name FROM product",
            "SELECT name, MAX(price) FROM product",
            "SELECT name FROM product GROUP BY kind",
            "SELECT COUNT(*) FROM product ORDER BY price",
            "SELECT (SELECT MAX(id) FROM sale WHERE id = price) FROM product GROUP BY kind",
            "SELECT DISTINCT kind FROM product ORDER BY price",
            "SELECT id FROM sale WHERE COUNT(*) > 1",
            "SELECT 1; SELECT 2",
            "SELECT '\0'",
            "DELETE FROM sale",
        ] {
            let outcome = shop.grammar.check(code).map_err(|error| error.kind);
            assert_eq!(outcome, Err(ErrorKind::Invalid), "{dialect}: {code}");
        }
        for code in [
            "SELECT id INTO copy FROM sale".to_owned(),
            "SELECT id FROM sale FOR UPDATE".to_owned(),
            "SELECT SUM(id) OVER (ORDER BY weight) FROM sale".to_owned(),
            format!("SELECT id{} FROM sale", "+id".repeat(1000)),
            format!("SELECT id{} FROM sale", "+id".repeat(20_000)),
            format!("SELECT {}id{} FROM sale", "ABS(".repeat(200), ")".repeat(200)),
            format!("SELECT {}1{}", "(SELECT ".repeat(200), ")".repeat(200)),
            format!("SELECT {}id{} FROM sale", "(".repeat(400), ")".repeat(400)),
        ] {
            assert!(shop.grammar.check(&code).is_err(), "{dialect}: {code}");
        }
    }
}

#[test]
fn postgres_folds_case_and_minds_types() {
    let script = r#"CREATE TABLE t("CustomerId" INT, day DATE)"#;
    let postgres = Bench::new(script).speaking("postgres");
    let mysql = Bench::new(script).speaking("mysql");
    assert_eq!(postgres.grammar.check(r#"SELECT "CustomerId", DAY FROM T"#), Ok(()));
    assert_eq!(mysql.grammar.check("SELECT customerid FROM t"), Ok(()));
    for code in [
        "SELECT CustomerId FROM t",
        "SELECT day FROM t WHERE day > 5",
        r#"SELECT day FROM t WHERE "CustomerId" = 'Ann'"#,
        r#"SELECT EXTRACT(YEAR FROM "CustomerId") FROM t"#,
    ] {
        assert!(postgres.grammar.check(code).is_err(), "{code}");
    }
}

#[test]
fn any_sql_keyword_can_be_a_name_in_each_dialect() {
    let keyword =
        |text| Token::Keyword(Sql.keywords().iter().position(|it| it.text == text).unwrap());
    let [select, comma, plus, filter, equal, order] =
        ["SELECT", ",", "+", "WHERE", "=", "ORDER BY"].map(keyword);
    let name = Token::Entity(1);
    let tokens = [select, name, comma, name, plus, name, filter, name, equal, name, order, name];
    let mut refused = Vec::new();
    for dialect in DIALECTS {
        for word in sqlparser::keywords::ALL_KEYWORDS.iter().map(|word| word.to_lowercase()) {
            let mut catalog = Catalog::new("sql");
            catalog.properties.insert("dialect".into(), dialect.into());
            let mut column = Entity::new("column", &word);
            column.parent = Some(catalog.push(Entity::new("table", &word)));
            catalog.push(column);
            let grammar = Sql.bind(&catalog).unwrap();
            let code = grammar.render(&Request::new(""), &tokens).unwrap().code;
            refused.extend(grammar.check(&code).err().map(|_| (dialect, word)));
        }
    }
    assert_eq!(refused, []);
}
