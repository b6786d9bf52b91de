//! A list has each of its rows once.

use super::rows;
use crate::bench::Bench;

const STORE: &str = "
    CREATE TABLE customers(id INT PRIMARY KEY, name TEXT, email TEXT, handle TEXT, rank INT);
    CREATE TABLE orders(id INT PRIMARY KEY, customer_id INT REFERENCES customers, fee TEXT);
    CREATE TABLE items(order_id INT REFERENCES orders, kind INT);
    INSERT INTO customers VALUES (1, 'Ada', 'a@x', 'josé', 3), (2, 'Ada', 'b@x', 'Jose', 2),
        (3, 'Cy', 'c@x', 'cy', 1);
    INSERT INTO orders VALUES (1, 1, '$1,200'), (2, 1, '$30'), (3, 2, '$30');
    INSERT INTO items VALUES (1, 1), (1, 1), (2, 1), (3, 1), (3, 2);";

#[test]
fn distinct_is_written_only_where_it_merges_no_two_rows() {
    let bench = Bench::new(STORE);
    for (items, order, expected, is_distinct) in [
        ("@customers.email", "", "a@x b@x", true),
        ("@customers.id , @customers.name", "ORDER BY @customers.name", "1|Ada 2|Ada", true),
        ("@customers.name", "", "Ada Ada", false),
        ("@customers.handle", "", "Jose josé", false),
        ("@customers.email", "ORDER BY @customers.rank", "a@x b@x", false),
        ("@customers.email , @orders.fee", "", "a@x|$1,200 a@x|$30 b@x|$30", false),
    ] {
        let notation = format!("SELECT {items} WHERE @items.kind = 1 {order}");
        assert_eq!(rows(STORE, "", &notation).join(" "), expected, "{notation}");
        let code = bench.render("", &notation).code;
        assert_eq!(code.contains("DISTINCT"), is_distinct, "{code}");
    }
}

#[test]
fn a_request_about_the_child_rows_keeps_one_for_each() {
    for (request, count) in [
        ("customers who bought such items", 2),
        ("who bought such items", 2),
        ("emails of customers with orders of such items", 2),
        ("list anyone buying such items", 2),
        ("the email for each order with such items", 3),
        ("what are the customer emails of the orders with such items", 3),
        ("for every such item, show who bought it", 4),
    ] {
        let found = rows(STORE, request, "SELECT @customers.email WHERE @items.kind = 1");
        assert_eq!(found.len(), count, "{request}");
    }
}

#[test]
fn a_row_needs_no_match_for_the_side_of_an_or_that_it_fails() {
    let filter = "WHERE @items.kind = 1 OR @customers.rank = 1";
    for (items, expected) in [
        ("@customers.name", "Ada Ada Cy"),
        ("DISTINCT @customers.name", "Ada Cy"),
        ("@customers.email", "a@x b@x c@x"),
    ] {
        assert_eq!(rows(STORE, "", &format!("SELECT {items} {filter}")).join(" "), expected);
    }
}

#[test]
fn distinct_rows_can_be_sorted_by_a_reading_of_their_text() {
    for (notation, expected) in [
        ("SELECT DISTINCT @orders.fee ORDER BY @orders.fee", "$30 $1,200"),
        (
            "SELECT @orders.id , @orders.fee WHERE @items.kind = 1 ORDER BY @orders.fee , @orders.id",
            "2|$30 3|$30 1|$1,200",
        ),
    ] {
        for dialect in ["postgres", "mysql"] {
            Bench::new(STORE).speaking(dialect).render("", notation);
        }
        let bench = Bench::new(STORE);
        assert_eq!(bench.rows(&bench.render("", notation).code).join(" "), expected);
    }
}
