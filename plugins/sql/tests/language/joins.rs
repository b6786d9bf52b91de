//! FROM clauses are derived from keys.

use crate::bench::Bench;

const AIR: &str = "
    CREATE TABLE airport(code TEXT PRIMARY KEY, city TEXT);
    CREATE TABLE flight(number INT, day INT, origin TEXT REFERENCES airport,
        target TEXT REFERENCES airport, PRIMARY KEY (number, day));
    CREATE TABLE seat(number INT, day INT, label TEXT, FOREIGN KEY (number, day) REFERENCES flight);
    CREATE TABLE hotel(town TEXT, stars INT);
    INSERT INTO airport VALUES ('OSL', 'Oslo'), ('FCO', 'Rome');
    INSERT INTO flight VALUES (7, 1, 'OSL', 'FCO'), (7, 2, 'FCO', 'OSL');
    INSERT INTO seat VALUES (7, 1, 'A'), (7, 2, 'B');
    INSERT INTO hotel VALUES ('Rome', 4);";

#[test]
fn a_column_brings_its_own_table_and_no_other() {
    let bench =
        Bench::new("CREATE TABLE depot_stats(day, depot); CREATE TABLE van_stats(day, depot, van)");
    for table in ["depot_stats", "van_stats"] {
        let code = bench.render("", &format!("SELECT @{table}.depot")).code;
        assert_eq!(code, format!("SELECT depot FROM {table}"));
    }
    let both = bench.render("", "SELECT @depot_stats.depot , @van_stats.van");
    assert!(
        both.code.starts_with("SELECT depot_stats.depot, van FROM depot_stats JOIN van_stats ON")
    );
    assert!(both.warnings[0].contains("guess"), "{:?}", both.warnings);
    assert!(bench.grammar.check("SELECT van FROM depot_stats").is_err());
}

#[test]
fn one_of_two_keys_is_always_named() {
    let air = Bench::new(AIR);
    for key in ["origin", "target"] {
        let code = format!("SELECT city, day FROM flight JOIN airport ON code = {key}");
        let notation = format!("SELECT @airport.city , @flight.day VIA @flight.{key}");
        assert!(air.round_trip("", &code, &notation).warnings.is_empty());
    }
    let unchosen = air.render("", "SELECT @airport.city , @flight.day");
    assert_eq!(
        unchosen.warnings,
        ["more than one key could join flight; flight.origin = airport.code was used"]
    );
}

#[test]
fn a_composite_key_is_one_key_and_all_its_columns_are_reported() {
    let air = Bench::new(AIR);
    let code = "SELECT label, origin FROM seat JOIN flight USING (number, day)";
    let rendered = air.round_trip("", code, "SELECT @seat.label , @flight.origin");
    let catalog = air.source.catalog();
    let mut names: Vec<_> =
        rendered.entities.iter().map(|&id| catalog.qualified_name(id)).collect();
    names.sort();
    assert_eq!(
        names.join(" "),
        "flight flight.day flight.number flight.origin seat seat.day seat.label seat.number"
    );
}

#[test]
fn tables_without_a_key_are_joined_on_named_columns_or_with_a_warning() {
    let air = Bench::new(AIR);
    let code = "SELECT code, stars FROM airport JOIN hotel ON town = city";
    air.round_trip("", code, "SELECT @airport.code , @hotel.stars ON @airport.city @hotel.town");
    let crossed = air.render("", "SELECT @airport.code , @hotel.stars");
    assert_eq!(crossed.code, "SELECT code, stars FROM airport CROSS JOIN hotel");
    assert!(crossed.warnings[0].starts_with("no key links hotel"));
}

#[test]
fn names_stand_in_for_undeclared_keys() {
    // One declared key keeps the source from inferring the others, which leaves them to the language.
    let bench = Bench::new(
        "CREATE TABLE companies(id, title); CREATE TABLE jobs(id, companyId, person_id);
         CREATE TABLE person(person_id, age); CREATE TABLE note(job REFERENCES jobs(id))",
    );
    let rendered = bench.render("", "SELECT @companies.title , @person.age");
    assert_eq!(
        rendered.code,
        "SELECT title, age FROM companies JOIN jobs ON jobs.companyId = companies.id \
         JOIN person ON jobs.person_id = person.person_id"
    );
    assert_eq!(rendered.warnings.len(), 2);
}

#[test]
fn the_way_to_a_left_join_is_left_too() {
    let shop = Bench::new(crate::bench::SHOP);
    let code = shop.render("", "SELECT @product.name , @customer.name LEFT JOIN @product").code;
    assert!(shop.rows(&code).contains(&"Null|Di".to_owned()), "{code}");
}
