//! Each aggregate takes each of its rows once, in the plainest SQL that does so.

use super::{AIR, rows};
use crate::bench::{Bench, FIRM, SHOP};

const ACCOUNTS: &str = "
    CREATE TABLE customers(id INT PRIMARY KEY, name TEXT, credit INT);
    CREATE TABLE orders(id INT PRIMARY KEY, customer_id INT REFERENCES customers, fee INT);
    CREATE TABLE items(order_id INT REFERENCES orders, kind INT, units INT);
    CREATE TABLE payments(customer_id INT REFERENCES customers, amount INT);
    CREATE TABLE rents(rent INT);
    INSERT INTO customers VALUES (1, 'Ada', 1), (2, 'Bram', 2), (3, 'Cleo', 4), (4, 'Dan', 8);
    INSERT INTO orders VALUES (1, 1, 10), (2, 1, 10), (3, 2, 5), (4, 3, 1);
    INSERT INTO items VALUES (1, 1, 2), (1, 1, 3), (1, 2, 1), (2, 2, 4), (3, 1, 1);
    INSERT INTO payments VALUES (1, 100), (1, 100), (1, 25), (2, 70);
    INSERT INTO rents VALUES (7), (7);";

#[test]
fn each_kind_of_join_gets_its_plainest_form() {
    let bench = Bench::new(ACCOUNTS);
    for (request, notation, code) in [
        (
            "",
            "SELECT SUM( @items.units ) WHERE @orders.fee > 5",
            "SELECT SUM(units) FROM items JOIN orders ON items.order_id = orders.id WHERE fee > 5",
        ),
        (
            "",
            "SELECT SUM( @orders.fee ) WHERE @items.kind = 1",
            "SELECT SUM(fee) FROM orders WHERE id IN (SELECT order_id FROM items WHERE kind = 1)",
        ),
        (
            "how many orders per kind",
            "SELECT @items.kind , COUNT(*) FROM @orders GROUP BY @items.kind",
            "SELECT kind, COUNT(DISTINCT id) FROM items JOIN orders ON items.order_id = orders.id \
             GROUP BY kind",
        ),
        (
            "",
            "SELECT SUM( @orders.fee ) , SUM( @payments.amount )",
            "SELECT SUM(fee), SUM(amount) FROM (SELECT fee, NULL AS amount FROM orders \
             UNION ALL SELECT NULL, amount FROM payments) AS t",
        ),
    ] {
        assert_eq!(bench.render(request, notation).code, code);
    }
}

#[test]
fn totals_are_those_of_the_rows_themselves() {
    for (request, notation, expected) in [
        ("", "SELECT SUM( @orders.fee ) WHERE @items.kind = 1", "15"),
        ("", "SELECT SUM( @orders.fee ) WHERE @items.kind = 1 OR @orders.fee = 1", "16"),
        ("", "SELECT SUM( @orders.fee ) WHERE @items.units < @orders.fee", "25"),
        ("", "SELECT @items.kind , SUM( @orders.fee ) GROUP BY @items.kind", "1|15 2|20"),
        ("", "SELECT @items.kind , SUM( @payments.amount ) GROUP BY @items.kind", "1|295 2|225"),
        ("", "SELECT SUM( @orders.fee ) - SUM( @rents.rent )", "12"),
        (
            "",
            "SELECT @customers.name , SUM( @orders.fee ) , SUM( @payments.amount ) GROUP BY @customers.id",
            "Ada|20|225 Bram|5|70 Cleo|1|Null",
        ),
        (
            "",
            "SELECT @orders.customer_id , SUM( @orders.fee ) , SUM( @payments.amount ) , \
             SUM( @items.units ) GROUP BY @orders.customer_id",
            "1|20|225|10 2|5|70|1 3|1|Null|Null",
        ),
        (
            "",
            "SELECT ALL OF @customers GROUP BY @customers.id \
             HAVING SUM( @payments.amount ) > SUM( @orders.fee ) TIMES 12",
            "2|Bram|2",
        ),
        (
            "",
            "SELECT @customers.name WHERE ( SELECT SUM( @payments.amount ) \
             WHERE @items.kind = 1 AND @orders.customer_id = OUTER @customers.id ) < 100",
            "Bram",
        ),
    ] {
        assert_eq!(rows(ACCOUNTS, request, notation).join(" "), expected, "{notation}");
    }
}

#[test]
fn a_repeated_row_takes_no_place_under_a_limit_and_is_not_added_later() {
    let list = "SELECT @orders.id , @orders.fee WHERE @items.kind = 1";
    assert_eq!(rows(ACCOUNTS, "", &format!("{list} ORDER BY @orders.id LIMIT 2")), ["1|10", "3|5"]);
    assert_eq!(rows(ACCOUNTS, "", &format!("FROM ( {list} ) SELECT SUM( @orders.fee )")), ["15"]);
}

#[test]
fn numbers_in_text_are_read_through_an_inner_select() {
    let script = "CREATE TABLE bills(id INT PRIMARY KEY, due TEXT);
        CREATE TABLE lines(bill_id INT REFERENCES bills, kind INT);
        INSERT INTO bills VALUES (1, '$1,200'), (2, '$30');
        INSERT INTO lines VALUES (1, 1), (1, 1), (2, 1)";
    for value in ["@bills.due", "COALESCE( @bills.due , 0 )"] {
        assert_eq!(
            rows(script, "", &format!("SELECT SUM( {value} ) GROUP BY @lines.kind")),
            ["1230"]
        );
    }
    assert_eq!(rows(script, "", "SELECT DISTINCT @bills.due ORDER BY @bills.due LIMIT 1"), ["$30"]);
}

#[test]
fn a_composite_key_filters_by_exists() {
    let notation = "SELECT SUM( @flight.day ) WHERE @seat.label IS NOT NULL";
    let script = format!("{AIR} INSERT INTO seat VALUES (7, 2, 'C')");
    assert_eq!(rows(&script, "", notation), ["3"]);
    assert!(Bench::new(AIR).render("", notation).code.contains("WHERE EXISTS"));
}

#[test]
fn a_count_is_of_what_the_request_counts() {
    let tested = "SELECT COUNT(*) WHERE @items.kind = 1 AND @customers.credit = 1";
    let grouped = "SELECT @customers.name , COUNT(*) WHERE @items.kind = 1 GROUP BY @customers.id";
    for (request, notation, expected) in [
        ("how many items", tested, "2"),
        ("number of recent orders with such items", tested, "1"),
        ("how many customers order such items", tested, "1"),
        ("order count by customer", grouped, "Ada|1 Bram|1"),
        ("customers with the most items in orders", grouped, "Ada|2 Bram|1"),
        ("", "SELECT COUNT(*) FROM @orders WHERE @items.kind = 1", "2"),
        ("", "SELECT COUNT(*) , SUM( @orders.fee ) WHERE @items.kind = 1", "2|15"),
        ("", "SELECT COUNT( @customers.id ) FROM @orders GROUP BY @customers.id", "1 1 2"),
        ("percentage of customers", "SELECT PERCENT IF( @items.kind = 2 ) FROM @customers", "50"),
    ] {
        assert_eq!(rows(ACCOUNTS, request, notation).join(" "), expected, "{request}: {notation}");
    }
}

#[test]
fn each_count_is_of_its_own_table() {
    let notation =
        "SELECT @customers.name , COUNT(*) , COUNT(*) FROM @orders GROUP BY @customers.id";
    for (request, expected) in [
        ("number of orders and number of payments per customer", "Ada|2|3 Bram|1|1 Cleo|1|0"),
        ("per customer, how many items and how many orders", "Ada|4|2 Bram|1|1 Cleo|0|1"),
    ] {
        assert_eq!(rows(ACCOUNTS, request, notation).join(" "), expected, "{request}");
    }
}

#[test]
fn a_left_join_keeps_the_rows_that_have_no_match() {
    for (notation, expected) in [
        ("SELECT COUNT(*) LEFT JOIN @orders GROUP BY @customers.id", "0 1 1 2"),
        ("SELECT SUM( @customers.credit ) LEFT JOIN @orders WHERE @orders.id IS NULL", "8"),
        (
            "SELECT COUNT( @orders.id ) , COUNT( @payments.amount ) \
             LEFT JOIN @orders LEFT JOIN @payments GROUP BY @customers.id",
            "0|0 1|0 1|1 2|3",
        ),
    ] {
        assert_eq!(rows(ACCOUNTS, "", notation).join(" "), expected, "{notation}");
    }
}

#[test]
fn a_copy_of_a_table_counts_once_too() {
    let notation = "SELECT SUM( THROUGH @staff.manager_id @staff.pay ) WHERE @staff.pay > 10";
    assert_eq!(rows(FIRM, "", notation), ["185"]);
    let notation = "SELECT COUNT(*) WHERE THROUGH @staff.manager_id @staff.pay > 10";
    assert_eq!(rows(FIRM, "how many managers", notation), ["2"]);
}

#[test]
fn a_price_is_paid_for_each_use_unless_the_request_is_about_its_table() {
    let notation = "SELECT SUM( @product.price ) WHERE @customer.id = 1";
    assert_eq!(rows(SHOP, "what the customer spent", notation), ["45"]);
    assert_eq!(rows(SHOP, "total price of the products that were bought", notation), ["42.5"]);
}

const SCHOOL: &str = "
    CREATE TABLE students(id INT PRIMARY KEY, height INT, age INT);
    CREATE TABLE grades(letter TEXT PRIMARY KEY, grade_points INT);
    CREATE TABLE enrolments(student_id INT REFERENCES students, grade TEXT REFERENCES grades, term INT);
    INSERT INTO students VALUES (1, 150, 20), (2, 180, 30);
    INSERT INTO grades VALUES ('A', 4), ('C', 1);
    INSERT INTO enrolments VALUES (1, 'A', 1), (1, 'A', 1), (1, 'C', 1), (2, 'A', 1);";

#[test]
fn a_looked_up_value_counts_for_each_row_that_refers_to_it() {
    let points = "SELECT AVG( @grades.grade_points ) WHERE @students.id = 1";
    let height = "SELECT AVG( @students.height ) WHERE @enrolments.term = 1";
    for (request, notation, expected, rival) in [
        ("average grade points of Smith", points, "3", Some("2.5")),
        ("average grade of Smith", points, "3", Some("2.5")),
        ("GPA of students called Smith", points, "3", Some("2.5")),
        ("average points of the grades that Smith got", points, "2.5", None),
        ("average student height in the first term", height, "165", None),
        ("average height of people in the first term", height, "165", Some("157.5")),
        ("average age", "SELECT AVG( @students.age ) WHERE @enrolments.term = 1", "25", None),
    ] {
        assert_eq!(rows(SCHOOL, request, notation), [expected], "{request}");
        let bench = Bench::new(SCHOOL);
        let rendered = bench.render(request, notation);
        let rivals: Vec<_> = rendered.rivals.iter().flat_map(|it| bench.rows(&it.code)).collect();
        assert_eq!(rivals, rival.as_slice(), "{request}");
        assert_eq!(rendered.warnings.len(), rivals.len(), "{request}");
    }
    let script = "CREATE TABLE projects(id INT PRIMARY KEY, project_cost INT);
        CREATE TABLE tasks(project_id INT REFERENCES projects, days INT);
        INSERT INTO projects VALUES (1, 10); INSERT INTO tasks VALUES (1, 2), (1, 3)";
    let total = "SELECT SUM( @projects.project_cost ) WHERE @tasks.days > 1";
    assert_eq!(rows(script, "total project cost with long tasks", total), ["10"]);
    let list = "SELECT @grades.grade_points WHERE @students.id = 1";
    assert_eq!(rows(SCHOOL, "grade points of Smith", list), ["1", "4", "4"]);
}
