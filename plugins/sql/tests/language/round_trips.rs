//! Queries keep their meaning on the way to tokens and back.

use std::collections::HashSet;

use namebound_entity::{ErrorKind, Language};
use namebound_sql::Sql;

use crate::bench::{Bench, SHOP, examples};

#[test]
fn every_construct_has_one_form_that_passes_the_mask_and_gives_the_same_rows() {
    let shop = Bench::new(SHOP);
    for example in examples(include_str!("round_trips.txt")) {
        let [request, notation, _, ..] = example[..] else { panic!("{example:?} has no query") };
        for code in &example[2..] {
            shop.round_trip(request, code, notation);
        }
    }
}

#[test]
fn queries_read_as_a_person_would_write_them() {
    let shop = Bench::new(SHOP);
    for (notation, code) in [
        (
            "SELECT @customer.name , SUM( @sale.quantity TIMES @product.price ) GROUP BY @customer.id",
            "SELECT customer.name, SUM(quantity * price) AS total_quantity_times_price FROM customer \
             JOIN sale ON sale.customer_id = customer.id \
             JOIN product ON sale.product_id = product.id GROUP BY customer.id",
        ),
        (
            "SELECT @product.price / @product.stock , @product.stock / 2",
            "SELECT price / stock AS price_per_stock, CAST(stock AS REAL) / 2 AS ratio FROM product",
        ),
        (
            "SELECT QUARTER( @sale.sold ) WHERE YEAR_MONTH( @sale.sold ) = YEAR_MONTH( MONTHS AGO 1 )",
            "SELECT ((strftime('%m', sold) + 2) / 3) AS quarter FROM sale \
             WHERE strftime('%Y-%m', sold) = \
             strftime('%Y-%m', date('now', 'localtime', 'start of month', '-1 months'))",
        ),
    ] {
        assert_eq!(shop.render("", notation).code, code);
    }
}

#[test]
fn what_cannot_be_expressed_is_refused() {
    let shop = Bench::new(SHOP);
    let long_sum = format!("SELECT id{} FROM sale", "+id".repeat(1000));
    let shorter_sum = format!("SELECT abs(id{}) FROM sale", "+id".repeat(190));
    for (code, kind) in [
        ("SELECT a.id FROM sale a JOIN sale b ON a.id < b.quantity", ErrorKind::Unsupported),
        ("SELECT lead(id) OVER (ORDER BY id) FROM sale", ErrorKind::Unsupported),
        ("WITH t AS (SELECT id FROM t) SELECT * FROM t", ErrorKind::Limit),
        ("SELECT id FROM sale WHERE count(*) > 1", ErrorKind::Unsupported),
        ("SELECT id FROM product WHERE name LIKE 'a%b'", ErrorKind::Unsupported),
        ("SELECT max(id, stock) FROM product", ErrorKind::Unsupported),
        ("DELETE FROM sale", ErrorKind::Unsupported),
        ("SELECT weight FROM product", ErrorKind::Invalid),
        ("SELECT id FROM nowhere", ErrorKind::Invalid),
        ("SELECT FROM WHERE", ErrorKind::Invalid),
        (&long_sum, ErrorKind::Limit),
        (&shorter_sum, ErrorKind::Limit),
    ] {
        assert_eq!(shop.encode("", code).map_err(|error| error.kind), Err(kind), "{code}");
    }
}

#[test]
fn keywords_are_unique_and_their_glosses_are_within_reach_of_t5() {
    let mut seen = HashSet::new();
    for keyword in Sql.keywords() {
        assert!(seen.insert(&keyword.text), "{keyword:?}");
        assert!(
            !keyword.gloss.is_empty() && !keyword.gloss.contains(['<', '\\', '^', '`', '{', '~'])
        );
    }
}
