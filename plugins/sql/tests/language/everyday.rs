//! Dates, shares, yes/no columns and self-joins, as an application's database has them.

use namebound_entity::ErrorKind;

use crate::bench::{Bench, FIRM, everyday_examples};

#[test]
fn each_idea_has_one_short_form_that_gives_the_same_rows() {
    let firm = Bench::new(FIRM);
    let others = ["postgres", "mysql"].map(|dialect| Bench::new(FIRM).speaking(dialect));
    for example in everyday_examples() {
        let request = &example[0];
        let notation = &example[1];
        for code in &example[2..] {
            assert_eq!(firm.round_trip(request, code, notation).warnings, [""; 0]);
        }
        for other in &others {
            assert_eq!(other.render(request, notation).warnings, [""; 0]);
        }
    }
}

#[test]
fn a_copy_is_named_after_its_key() {
    let firm = Bench::new(FIRM);
    for (notation, code) in [
        (
            "SELECT @staff.pay , THROUGH @staff.manager_id @staff.pay",
            "SELECT staff.pay, manager.pay FROM staff \
             JOIN staff AS manager ON staff.manager_id = manager.id",
        ),
        (
            "SELECT @site.city , THROUGH @parcel.target @site.city VIA @parcel.origin",
            "SELECT site.city, target_site.city FROM site JOIN parcel ON parcel.origin = site.id \
             JOIN site AS target_site ON parcel.target = target_site.id",
        ),
    ] {
        assert_eq!(firm.render("", notation).code, code);
    }
}

#[test]
fn a_key_that_nobody_declared_is_followed_with_a_warning() {
    let bench = Bench::new(
        "CREATE TABLE book(id INT PRIMARY KEY, sequel INT, title TEXT);
         INSERT INTO book VALUES (1, 2, 'a'), (2, NULL, 'b')",
    );
    let code = "SELECT b.title FROM book a JOIN book b ON a.sequel = b.id";
    let rendered = bench.round_trip("", code, "SELECT THROUGH @book.sequel @book.title");
    assert!(rendered.warnings[0].contains("book.sequel = book.id is a guess"));
}

#[test]
fn a_key_leads_only_to_its_own_table() {
    let firm = Bench::new(FIRM);
    for notation in ["SELECT THROUGH @staff.manager_id @site.city", "SELECT THROUGH @staff.id"] {
        assert_eq!(firm.force(&firm.request(""), notation), None, "{notation}");
    }
}

#[test]
fn other_self_joins_are_refused() {
    let firm = Bench::new(FIRM);
    for code in [
        "SELECT a.name FROM staff a JOIN staff b ON a.pay = b.pay",
        "SELECT e.name FROM staff e JOIN staff m ON e.manager_id = m.id",
        "SELECT m.* FROM staff e JOIN staff m ON e.manager_id = m.id",
        "SELECT m.name, e.name FROM staff m LEFT JOIN staff e ON e.manager_id = m.id",
    ] {
        assert_eq!(firm.encode("", code).unwrap_err().kind, ErrorKind::Unsupported, "{code}");
    }
}

#[test]
fn no_stored_date_or_number_stands_in_for_another() {
    let bench = Bench::new(
        "CREATE TABLE t(a TEXT); INSERT INTO t VALUES ('15 July 2023'), ('sixth floor'), ('2048')",
    );
    for (typed, words) in [
        ("15 June 2023", "#15 #June #2023"),
        ("sixty floor", "#sixty #floor"),
        ("-2048", "#- #2048"),
    ] {
        let code =
            bench.render(typed, &format!("SELECT * WHERE @t.a = <text> {words} </text>")).code;
        assert!(code.ends_with(&format!("'{typed}'")), "{code}");
    }
}
