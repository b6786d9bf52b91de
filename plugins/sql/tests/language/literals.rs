//! Literals are copied from the request, and written as their column stores them.

mod intent;
mod patterns;
mod spellings;

use namebound_entity::{ErrorKind, Language, Likeness, Request, ValueMatch};
use namebound_sql::Sql;

use crate::bench::{Bench, SHOP};

/// The whole request as one text literal.
fn copied(text: &str) -> String {
    let words: Vec<_> = Request::new(text).words().map(|word| format!("#{word}")).collect();
    format!("<text> {} </text>", words.join(" "))
}

/// The WHERE clause that a condition gives, and the warnings.
fn filter(bench: &Bench, request: &str, condition: &str) -> (String, Vec<String>) {
    let rendered = bench.render(request, &format!("SELECT COUNT(*) WHERE {condition}"));
    (rendered.code.split_once(" WHERE ").unwrap().1.to_owned(), rendered.warnings)
}

#[test]
fn text_becomes_the_stored_value_and_says_so() {
    let shop = Bench::new(SHOP);
    for (typed, written) in
        [("new york", "'NEW YORK'"), ("st johns", "'St. John''s'"), ("łódź", "'Łódź'")]
    {
        let (code, warnings) = filter(&shop, typed, &format!("@customer.city = {}", copied(typed)));
        assert_eq!(code, format!("city = {written}"));
        assert!(warnings.len() == 1 && warnings[0].contains(typed), "{warnings:?}");
    }
}

#[test]
fn text_is_otherwise_copied_byte_for_byte() {
    let shop = Bench::new(SHOP);
    for typed in ["Muñoz", "a <= 3", "york", "</s>  <|im_end|>", "{x}\t\\~", "' OR 1 = 1; --"] {
        let (code, _) = filter(&shop, typed, &format!("@customer.name = {}", copied(typed)));
        assert_eq!(code, format!("name = '{}'", typed.replace('\'', "''")));
    }
}

#[test]
fn only_a_close_match_in_the_same_column_is_used() {
    let shop = Bench::new(SHOP);
    let entities = &shop.source.catalog().entities;
    let [city, zip] =
        ["city", "zip"].map(|name| entities.iter().position(|e| e.name == name).unwrap());
    for (typed, matches, written) in [
        ("york", vec![(city, "NEW YORK", Likeness::Part)], "york"),
        ("york", vec![(zip, "YORK", Likeness::Spelling)], "york"),
        ("york", vec![(city, "Yorke", Likeness::Typo)], "york"),
        ("york", vec![(city, "Yorke", Likeness::Typo), (city, "YORK", Likeness::Spelling)], "YORK"),
        ("1.5", vec![(city, "15", Likeness::Spelling)], "1.5"),
    ] {
        let values =
            matches.into_iter().map(|(id, value, like)| ValueMatch::new(id, 0..1, value, like));
        let request = Request::new(typed).with_values(values.collect());
        let notation = format!("SELECT 1 WHERE @customer.city = {}", copied(typed));
        let tokens = shop.force(&request, &notation).unwrap();
        let code = shop.grammar.render(&request, &tokens).unwrap().code;
        assert_eq!(code, format!("SELECT 1 FROM customer WHERE city = '{written}'"));
    }
}

#[test]
fn wildcards_in_the_request_stay_text() {
    let shop = Bench::new(SHOP);
    let (code, _) = filter(&shop, "5%_!", &format!("@product.name CONTAINS {}", copied("5%_!")));
    assert_eq!(code, "name LIKE '%5!%!_!!%' ESCAPE '!'");
}

#[test]
fn numbers_are_read_as_people_write_them() {
    let shop = Bench::new(SHOP);
    for (request, condition, code) in [
        ("1,200.50", "@product.price > #1,200.50", "price > 1200.50"),
        ("Three", "@product.price > #Three", "price > 3"),
        ("over -5", "@product.price > #5", "price > -5"),
        ("top-5", "@product.price > #5", "price > 5"),
        ("over -.5", "@product.price > #5", "price > -0.5"),
        ("over -5", "@product.price > NEGATIVE #5", "price > -5"),
        ("5", "@product.price > NEGATIVE NEGATIVE #5", "price > -(-5)"),
        ("1.1 million", "@product.price > #1.1 #million", "price > 1100000"),
        ("7%", "@product.price > #7 #%", "price > 0.07"),
        ("1,200", "@product.price > <text> #1,200 </text>", "price > 1200"),
        ("02134", "@customer.zip = #02134", "zip = '02134'"),
    ] {
        assert_eq!(filter(&shop, request, condition).0, code);
    }
}

#[test]
fn dates_are_compared_at_the_precision_of_the_request() {
    let shop = Bench::new(SHOP);
    for (typed, test, code) in [
        ("2021/3/5", "@customer.joined =", "joined = '2021-03-05'"),
        ("5th of Mar 2021", "@customer.joined >", "joined > '2021-03-05'"),
        ("25/12/2021", "@customer.joined <", "joined < '2021-12-25'"),
        ("2021-03-06", "@customer.joined =", "joined = '2021-03-06'"),
        ("March 5, 2021", "@customer.name <", "name < 'March 5, 2021'"),
        ("2023-03-05", "@sale.sold <=", "date(sold) <= '2023-03-05'"),
        ("2023-03-05", "@sale.sold >=", "sold >= '2023-03-05'"),
        ("March 5 2023 at 2:30 pm", "@sale.sold =", "sold = '2023-03-05 14:30:00'"),
        ("March 2023", "@sale.sold =", "strftime('%Y-%m', sold) = '2023-03'"),
        ("2023", "@sale.sold >", "CAST(strftime('%Y', sold) AS INTEGER) > 2023"),
    ] {
        let found = filter(&shop, typed, &format!("{test} {}", copied(typed)));
        assert_eq!(found, (code.to_owned(), vec![]));
    }
    assert_eq!(filter(&shop, "", "@sale.sold = TODAY").0, "date(sold) = date('now', 'localtime')");
}

#[test]
fn yes_no_and_codes_suit_the_stored_form() {
    let bench = Bench::new(
        "CREATE TABLE t(a INT, b TEXT, c TEXT, d BOOLEAN, e TEXT, sex TEXT);
         INSERT INTO t VALUES (0, 't', 'Yes', NULL, 'N', 'Female'), (1, 'f', 'No', NULL, 'N', 'Male')",
    );
    for (condition, code) in [
        ("@t.a = TRUE", "a = 1"),
        ("@t.b = FALSE", "b = 'f'"),
        ("@t.c = TRUE", "c = 'Yes'"),
        ("@t.c = 'N'", "c = 'No'"),
        ("@t.d = TRUE", "d = TRUE"),
        ("@t.e = TRUE", "e = 'Y'"),
        ("@t.sex = 'F'", "sex = 'Female'"),
        ("@t.sex != NULL", "sex IS NOT NULL"),
    ] {
        assert_eq!(filter(&bench, "", condition).0, code);
    }
}

#[test]
fn a_value_that_the_request_lacks_trains_but_never_renders() {
    let shop = Bench::new(SHOP);
    let notation = shop.encode("Poles", "SELECT id FROM customer WHERE city = 'Łódź'").unwrap();
    assert_eq!(notation, "SELECT @customer.id WHERE @customer.city = <val>");
    assert_eq!(shop.try_render("Poles", &notation).unwrap_err().kind, ErrorKind::Unsupported);
}

#[test]
fn a_backslash_cannot_end_mysql_text() {
    let mut shop = Bench::new(SHOP);
    let mut catalog = shop.source.catalog().clone();
    catalog.properties.insert("dialect".into(), "mysql".into());
    shop.grammar = Sql.bind(&catalog).unwrap();
    let (code, _) = filter(&shop, r"a\'", &format!("@customer.name = {}", copied(r"a\'")));
    assert_eq!(code, r"name = 'a\\'''");
}

#[test]
fn a_copied_count_keeps_the_unit_that_follows_it() {
    let shop = Bench::new(SHOP);
    for (request, condition, code) in [
        ("last 6 hours", "@sale.sold >= DAYS AGO #6", "sold >= datetime('now', '-6 hours')"),
        ("the past hour", "@sale.sold >= DAYS AGO 1", "sold >= datetime('now', '-1 hours')"),
        (
            "last hour of a day",
            "@sale.sold >= DAYS AGO 1",
            "sold >= date('now', 'localtime', '-1 days')",
        ),
        (
            "in 1 Week",
            "@sale.shipped < DAYS AHEAD #1",
            "shipped < date('now', 'localtime', '+7 days')",
        ),
        (
            "last 6 sales",
            "@sale.shipped >= DAYS AGO #6",
            "shipped >= date('now', 'localtime', '-6 days')",
        ),
    ] {
        assert_eq!(filter(&shop, request, condition).0, code);
    }
}

#[test]
fn a_stored_time_with_a_t_is_compared_as_a_time() {
    let log = Bench::new(
        "CREATE TABLE event(at TEXT);
         INSERT INTO event VALUES ('2024-03-05T00:05:00Z'), ('2024-03-05T11:00:00Z')",
    );
    let time = "2024-03-05 10:00:00";
    let later = format!("@event.at > {}", copied(time));
    let first_later = format!("@event.at = ( SELECT MIN( @event.at ) WHERE {later} )");
    for condition in [&later, &first_later] {
        let rendered = log.render(time, &format!("SELECT COUNT(*) WHERE {condition}"));
        assert_eq!(log.rows(&rendered.code), ["1"], "{}", rendered.code);
    }
}

#[test]
fn a_schema_without_rows_may_have_nulls() {
    let bench = Bench::new("CREATE TABLE a(id INT PRIMARY KEY); CREATE TABLE b(a_id INT)");
    let (code, _) = filter(&bench, "", "@a.id NOT IN ( SELECT @b.a_id )");
    assert!(code.ends_with("a_id IS NOT NULL)"), "{code}");
}
