//! Names are quoted where they must be, and only real ones pass the check.

use namebound_entity::{Catalog, ErrorKind, Language};
use namebound_sql::Sql;

use crate::bench::{Bench, SHOP};

const AWKWARD: &str = r#"CREATE TABLE "order"("group" TEXT, "unit price" REAL, "say ""hi""" TEXT, key, Größe, "2nd")"#;

#[test]
fn names_are_quoted_where_the_dialect_needs_it_and_only_there() {
    let mut bench = Bench::new(AWKWARD);
    let notation = r#"SELECT @order.group , @order.unit price , @order.say "hi" , @order.key , @order.Größe , @order.2nd"#;
    for (dialect, code) in [
        ("sqlite", r#"SELECT "group", "unit price", "say ""hi""", key, Größe, "2nd" FROM "order""#),
        ("mysql", r#"SELECT `group`, `unit price`, `say "hi"`, `key`, Größe, `2nd` FROM `order`"#),
        (
            "postgres",
            r#"SELECT "group", "unit price", "say ""hi""", key, "Größe", "2nd" FROM "order""#,
        ),
    ] {
        bench = bench.speaking(dialect);
        assert_eq!(bench.render("", notation).code, code);
        assert_eq!(bench.encode("", code).unwrap(), notation);
    }
}

#[test]
fn any_sql_keyword_can_be_a_name() {
    let words: Vec<_> =
        sqlparser::keywords::ALL_KEYWORDS.iter().map(|w| w.to_lowercase()).collect();
    let columns = words.iter().map(|word| format!("\"{word}\" DEFAULT 7")).collect::<Vec<_>>();
    let bench = Bench::new(&format!(
        "CREATE TABLE t({}); INSERT INTO t DEFAULT VALUES",
        columns.join(", ")
    ));
    let request = bench.request("");
    let mut tokens = bench.force(&request, "SELECT ( @t.abort + 1 ) TIMES 2").unwrap();
    for column in 1..=words.len() {
        tokens[2] = namebound_entity::Token::Entity(column);
        let code = bench.grammar.render(&request, &tokens).unwrap().code;
        assert_eq!(bench.rows(&code), ["16"], "{code}");
    }
}

#[test]
fn invented_aliases_hide_no_real_name() {
    let bench = Bench::new("CREATE TABLE t(value1, other); INSERT INTO t VALUES (1, 9), (2, 8)");
    let notation = "FROM ( SELECT @t.other + 1 ORDER BY @t.value1 LIMIT 1 ) SELECT <output 1>";
    assert_eq!(bench.rows(&bench.render("", notation).code), ["10"]);
}

#[test]
fn the_check_takes_exactly_one_query_over_real_names() {
    let shop = Bench::new(SHOP);
    for code in ["select name from product; -- done", "WITH t AS (SELECT ';') SELECT * FROM t"] {
        assert_eq!(shop.grammar.check(code), Ok(()), "{code}");
    }
    for code in [
        "",
        r#"SELECT "weight" FROM product"#,
        "SELECT name FROM customer, product",
        "SELECT 1; SELECT 2",
        // Other systems read what follows the first quote as text, and SQLite does not.
        r"SELECT name e'\'; PRAGMA case_sensitive_like = 1; --' FROM product",
        "SELECT $a$; SELECT $a$",
        "SELECT 1\0 nonsense",
        "DELETE FROM sale",
        "WITH t AS (SELECT 1) DELETE FROM sale",
        "PRAGMA case_sensitive_like = 1",
        "BEGIN",
    ] {
        assert_eq!(shop.grammar.check(code).map_err(|e| e.kind), Err(ErrorKind::Invalid), "{code}");
    }
}

#[test]
fn a_catalog_without_tables_is_refused() {
    let error = Sql.bind(&Catalog::new("sql")).err().unwrap();
    assert!(error.message.contains("no table"), "{error}");
}
