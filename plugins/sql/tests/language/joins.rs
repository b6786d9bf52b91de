//! FROM clauses are derived from keys.

mod aggregates;
mod lists;
mod paths;
mod property;

use namebound_entity::{Catalog, Entity, ErrorKind, Language};
use namebound_sql::Sql;

use crate::bench::Bench;

/// The sorted rows of some tokens, which must pass the check in each dialect.
fn rows(script: &str, request: &str, notation: &str) -> Vec<String> {
    let mut bench = Bench::new(script);
    let mut rows = bench.rows(&bench.render(request, notation).code);
    for dialect in ["postgres", "mysql"] {
        bench = bench.speaking(dialect);
        bench.render(request, notation);
    }
    rows.sort();
    rows
}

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
    let bench = Bench::new(
        "CREATE TABLE depot_stats(day, depot); CREATE TABLE van_stats(day, depot, van);
         INSERT INTO depot_stats VALUES (1, 'a'), (1, 'b'), (2, 'a');
         INSERT INTO van_stats VALUES (1, 'a', 7), (1, 'a', 8)",
    );
    for table in ["depot_stats", "van_stats"] {
        let code = bench.render("", &format!("SELECT @{table}.depot")).code;
        assert_eq!(code, format!("SELECT depot FROM {table}"));
    }
    let both = bench.render("", "SELECT @depot_stats.depot , @van_stats.van");
    assert_eq!(bench.rows(&both.code), ["a|7", "a|8"]);
    assert!(both.warnings[0].contains("guess"), "{:?}", both.warnings);
    assert!(bench.grammar.check("SELECT van FROM depot_stats").is_err());
}

#[test]
fn one_of_two_keys_is_always_named() {
    let air = Bench::new(AIR);
    for key in ["origin", "target"] {
        let code = format!("SELECT city, day FROM flight JOIN airport ON code = {key}");
        let notation = format!("SELECT @airport.city , @flight.day VIA @flight.{key}");
        assert!(air.round_trip(key, &code, &notation).warnings.is_empty());
    }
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
fn tables_without_a_key_are_joined_on_named_columns_or_refused() {
    let air = Bench::new(AIR);
    let code = "SELECT code, stars FROM airport JOIN hotel ON town = city";
    air.round_trip("", code, "SELECT @airport.code , @hotel.stars ON @airport.city @hotel.town");
    let notation = "SELECT @airport.code , @hotel.stars";
    let error = air.try_render("", notation).unwrap_err();
    assert_eq!(error.kind, ErrorKind::Refused);
    assert!(error.to_string().starts_with("no key links airport and hotel"), "{error}");
    let crossed = air.render("every combination of airport and hotel", notation);
    assert_eq!(crossed.code, "SELECT code, stars FROM airport CROSS JOIN hotel");
}

#[test]
fn a_measure_joins_nothing() {
    let bench = Bench::new(
        "CREATE TABLE lakes(lake TEXT, area REAL); CREATE TABLE parks(park TEXT, area REAL);
         INSERT INTO lakes VALUES ('Bled', 1.5); INSERT INTO parks VALUES ('Hyde', 1.5)",
    );
    let hinted = "SELECT @lakes.lake , @parks.park ON @lakes.area @parks.area";
    for notation in ["SELECT @lakes.lake , @parks.park", hinted] {
        assert_eq!(bench.try_render("", notation).unwrap_err().kind, ErrorKind::Refused);
    }
    assert_eq!(bench.rows(&bench.render("of the same area", hinted).code), ["Bled|Hyde"]);
}

#[test]
fn keys_are_inferred_for_the_catalog_of_any_source() {
    let mut bench = Bench::new("CREATE TABLE teams(id, city); CREATE TABLE players(team_id, age)");
    let mut catalog = Catalog::new("sql");
    for own in &bench.source.catalog().entities {
        let mut entity = Entity::new(&own.kind, &own.name);
        entity.parent = own.parent;
        catalog.push(entity);
    }
    bench.grammar = Sql.bind(&catalog).unwrap();
    assert_eq!(
        bench.render("", "SELECT @teams.city , @players.age").code,
        "SELECT city, age FROM teams JOIN players ON players.team_id = teams.id"
    );
}

#[test]
fn names_stand_in_for_undeclared_keys() {
    // Beside a declared key, the others are warned of only where they are used.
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
