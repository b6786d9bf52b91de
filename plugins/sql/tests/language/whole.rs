//! Queries as a chat model writes them: whole, and laid out freely.

use namebound_entity::{ErrorKind, Rendered, Result};

use crate::bench::{Bench, SHOP};

const EVERYWHERE: &[&str] = &[
    "-- The best buyers\nselect\n    c.name as buyer,\n\n    SUM(s.quantity * p.price) AS total_spent\n\
     FROM customer c\n  INNER JOIN sale AS s ON s.customer_id = c.id /* key */\n\
     LEFT OUTER JOIN product p ON p.id = s.product_id\nGROUP BY c.id, c.name\n\
     ORDER BY total_spent DESC\nLIMIT 3 OFFSET 1; -- done",
    "WITH totals AS (\n  SELECT customer_id, COUNT(*) AS n FROM sale GROUP BY customer_id\n),\n\n\
     best(id, most) AS (SELECT customer_id, n FROM totals WHERE n = (SELECT MAX(n) FROM totals))\n\
     SELECT c.name, b.most FROM best b JOIN customer c ON c.id = b.id;",
    "SELECT name FROM (SELECT name, ROW_NUMBER() OVER (PARTITION BY kind ORDER BY price DESC) AS rn \
     FROM product) ranked WHERE ranked.rn <= 2",
    "SELECT id, SUM(quantity) OVER (ORDER BY sold ROWS BETWEEN 2 PRECEDING AND CURRENT ROW) running, \
     LAG(quantity, 1) OVER (ORDER BY sold) AS previous FROM sale",
    "SELECT kind, RANK() OVER (ORDER BY SUM(stock) DESC) AS place FROM product GROUP BY kind",
    "SELECT ROUND(100.0 * SUM(CASE WHEN vip IS TRUE THEN 1 ELSE 0 END) / NULLIF(COUNT(*), 0), 2) \
     AS share, COUNT(DISTINCT city) cities FROM customer",
    "SELECT c.* FROM sale s RIGHT JOIN customer c ON c.id = s.customer_id WHERE s.id IS NULL \
     AND NOT EXISTS (SELECT 1 FROM product WHERE product.name = c.name)",
    "SELECT name, 'buyer' AS role FROM customer UNION ALL SELECT name, kind FROM product ORDER BY 1",
    "SELECT COALESCE(credit, 0) AS value FROM customer ORDER BY value DESC, name ASC",
];
const SQLITE: &[&str] = &[
    "SELECT strftime('%Y-%m', sold) AS month, COUNT(*) AS \"Number of sales\" FROM sale \
     WHERE sold >= date('now', '-30 days') GROUP BY month ORDER BY \"Number of sales\" NULLS LAST",
    "SELECT CAST(julianday(shipped) - julianday(sold) AS INTEGER) AS 'days', IIF(id, 1, 2) FROM sale",
    "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 3) SELECT i FROM n",
    "SELECT name || ' (' || city || ')' label FROM customer WHERE id NOT IN (SELECT 1) LIMIT 1, 2",
];
const POSTGRES: &[&str] = &[
    "SELECT DATE_TRUNC('month', sold)::date AS month, ROUND(AVG(quantity)::numeric, 2) FROM sale \
     WHERE sold >= CURRENT_DATE - INTERVAL '1 year' GROUP BY 1 ORDER BY month NULLS LAST;",
    "SELECT DATE_PART('year', joined), COUNT(*) FILTER (WHERE vip), STRING_AGG(LEFT(name, 1), ', ') \
     FROM customer WHERE joined > DATE '2020-01-01' GROUP BY DATE_PART('year', joined)",
];
const MYSQL: &[&str] = &["SELECT IF(vip, 1, 0), IFNULL(credit, 0) AS `left over` FROM customer \
     WHERE joined >= DATE_SUB(CURDATE(), INTERVAL 30 DAY);"];

fn accept(bench: &Bench, request: &str, code: &str) -> Result<Rendered> {
    bench.grammar.text().unwrap().accept(&bench.request(request), code)
}

#[test]
fn ordinary_queries_are_accepted_and_give_the_same_rows() {
    for (dialect, own) in [("sqlite", SQLITE), ("postgres", POSTGRES), ("mysql", MYSQL)] {
        let bench = Bench::new(SHOP).speaking(dialect);
        for code in EVERYWHERE.iter().chain(own) {
            let tidy =
                accept(&bench, "", code).unwrap_or_else(|e| panic!("{dialect}: {code}: {e}"));
            assert!(!tidy.code.contains(['\n', ';']), "{}", tidy.code);
            if dialect == "sqlite" {
                assert_eq!(bench.rows(&tidy.code), bench.rows(code), "{code}");
            }
        }
    }
}

#[test]
fn no_real_name_can_be_swapped_for_an_invented_one() {
    let names = ["name", "customer_id", "quantity", "price", "kind", "sold", "sale", "product"];
    for dialect in ["sqlite", "postgres", "mysql"] {
        let bench = Bench::new(SHOP).speaking(dialect);
        let unused = "WITH unused AS (SELECT s.quantity, sold FROM sale s) SELECT 1";
        for code in EVERYWHERE.iter().chain([&unused]) {
            for (at, name) in names.iter().flat_map(|name| code.match_indices(name)) {
                let changed = format!("{}zz{}", &code[..at], &code[at..]);
                assert!(accept(&bench, "", &changed).is_err(), "{dialect}, {name}: {changed}");
            }
        }
    }
}

#[test]
fn only_one_query_that_reads_is_accepted() {
    for dialect in ["sqlite", "postgres", "mysql"] {
        let bench = Bench::new(SHOP).speaking(dialect);
        for code in [
            "SELECT 1;\n\nDROP TABLE sale;",
            "DELETE FROM sale",
            "WITH t AS (DELETE FROM sale RETURNING id) SELECT * FROM t",
            "WITH t AS (SELECT 1) DELETE FROM sale",
            "SELECT a FROM (WITH t AS (SELECT 1 AS a) SELECT a FROM t) u, t",
            "SELECT RANK() FROM sale",
        ] {
            assert!(accept(&bench, "", code).is_err(), "{dialect}: {code}");
        }
        let refusal = accept(&bench, "Delete all sales", "SELECT * FROM sale").unwrap_err();
        assert_eq!(refusal.kind, ErrorKind::Refused);
    }
}

#[test]
fn common_tables_cannot_double_their_columns_without_end() {
    let doubled = (1..60).map(|n| format!(", t{n} AS (SELECT *, * FROM t{})", n - 1));
    let code = format!("WITH t0 AS (SELECT id FROM sale){} SELECT 1", String::from_iter(doubled));
    let error = Bench::new(SHOP).speaking("postgres").grammar.check(&code).unwrap_err();
    assert!(error.message.contains("too many columns"), "{error}");
}
