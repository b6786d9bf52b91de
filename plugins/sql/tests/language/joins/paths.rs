//! A path goes through what the request names, and rivals are offered where it names nothing.

use super::{AIR, rows};
use crate::bench::Bench;

const DESK: &str = "
    CREATE TABLE staff(id INT PRIMARY KEY, name TEXT);
    CREATE TABLE accounts(id INT PRIMARY KEY, owner_id INT REFERENCES staff);
    CREATE TABLE tickets(id INT PRIMARY KEY, account_id INT REFERENCES accounts,
        assignee_id INT REFERENCES staff);
    INSERT INTO staff VALUES (1, 'Tom'), (2, 'Uma');
    INSERT INTO accounts VALUES (1, 1), (2, 2);
    INSERT INTO tickets VALUES (1, 1, 2), (2, 1, 2), (3, 1, 2), (4, 2, 1);";

const WORK: &str = "
    CREATE TABLE users(id INT PRIMARY KEY, name TEXT);
    CREATE TABLE projects(id INT PRIMARY KEY, created_by INT REFERENCES users);
    CREATE TABLE project_members(project_id INT REFERENCES projects, user_id INT REFERENCES users);
    INSERT INTO users VALUES (1, 'Ada'), (2, 'Bram'), (3, 'Cleo');
    INSERT INTO projects VALUES (1, 1), (2, 1);
    INSERT INTO project_members VALUES (1, 2), (1, 3), (2, 3);";

#[test]
fn named_tables_and_keys_choose_the_path() {
    let tickets = "SELECT COUNT(*) FROM @tickets WHERE @staff.id = 1";
    let misled = "SELECT COUNT(*) VIA @tickets.assignee_id WHERE @staff.id = 1";
    let users = "SELECT @users.name WHERE @projects.id = 1";
    let hinted = "SELECT @users.name FROM @project_members WHERE @projects.id = 1";
    let flights = "SELECT @flight.day WHERE @airport.city = <text> #Oslo </text>";
    for (script, request, notation, expected) in [
        (DESK, "number of tickets of accounts whose owner is Tom", tickets, "3"),
        (DESK, "number of tickets of accounts whose owner is Tom", misled, "3"),
        (DESK, "number of tickets for Tom's accounts", tickets, "3"),
        (DESK, "number of tickets assigned to Tom", tickets, "1"),
        (WORK, "which users are members of the project", users, "Bram Cleo"),
        (WORK, "which users are members of the project", hinted, "Bram Cleo"),
        (WORK, "the creator of the project", users, "Ada"),
        (AIR, "flights from Oslo", flights, "1"),
        (AIR, "flights to Oslo", flights, "2"),
    ] {
        assert_eq!(rows(script, request, notation).join(" "), expected, "{request}");
        let rendered = Bench::new(script).render(request, notation);
        assert!(rendered.rivals.is_empty() && rendered.warnings.is_empty(), "{rendered:?}");
    }
}

#[test]
fn a_named_table_may_lie_past_one_that_is_not() {
    let script = "CREATE TABLE nation(n_nationkey INT, n_name TEXT);
        CREATE TABLE supplier(s_suppkey INT, s_nationkey INT);
        CREATE TABLE customer(c_custkey INT, c_nationkey INT);
        CREATE TABLE orders(o_orderkey INT, o_custkey INT);
        CREATE TABLE lineitem(l_orderkey INT, l_suppkey INT, l_quantity INT);
        INSERT INTO nation VALUES (1, 'Peru'), (2, 'Chad'); INSERT INTO supplier VALUES (1, 1);
        INSERT INTO customer VALUES (1, 2); INSERT INTO orders VALUES (1, 1);
        INSERT INTO lineitem VALUES (1, 1, 5)";
    let notation = "SELECT @nation.n_name , SUM( @lineitem.l_quantity ) GROUP BY @nation.n_name";
    assert_eq!(rows(script, "quantity by supplier nation", notation), ["Peru|5"]);
    assert_eq!(rows(script, "quantity by customer nation", notation), ["Chad|5"]);
    assert_eq!(Bench::new(script).render("quantity by nation", notation).rivals.len(), 1);
}

#[test]
fn a_table_that_the_query_uses_elsewhere_is_no_detour() {
    let notation = "SELECT @staff.name FROM @accounts EXCEPT SELECT @staff.name FROM @tickets";
    let code = Bench::new(DESK).render("staff with accounts and no tickets", notation).code;
    assert_eq!(
        code,
        "SELECT name FROM staff JOIN accounts ON accounts.owner_id = staff.id EXCEPT \
         SELECT name FROM staff JOIN tickets ON tickets.assignee_id = staff.id"
    );
}

#[test]
fn where_nothing_chooses_the_other_path_is_offered() {
    let work = Bench::new(WORK);
    let rendered = work.render("users of the project", "SELECT @users.name WHERE @projects.id = 1");
    assert_eq!(work.rows(&rendered.code), ["Ada"]);
    assert!(rendered.warnings[0].contains("projects.created_by = users.id was used"));
    let [rival] = &rendered.rivals[..] else { panic!("{rendered:?}") };
    assert_eq!(work.rows(&rival.code), ["Bram", "Cleo"]);

    let air = Bench::new(AIR);
    let rendered = air.render("", "SELECT @airport.city , @flight.day VIA @flight.target");
    assert_eq!(
        rendered.warnings,
        ["the request does not say how to join these tables; flight.target = airport.code was \
          used, and flight.origin = airport.code is an alternative"]
    );
    assert!(rendered.rivals[0].code.ends_with("ON flight.origin = airport.code"));
}

#[test]
fn a_key_that_is_named_after_its_own_table_is_not_the_plain_one() {
    let bench = Bench::new(
        "CREATE TABLE people(id INT PRIMARY KEY);
         CREATE TABLE guests(host_id INT REFERENCES people, guest_id INT REFERENCES people)",
    );
    let notation = "SELECT COUNT(*) FROM @guests GROUP BY @people.id";
    let rendered = bench.render("number of guests of each person", notation);
    assert!(rendered.code.contains("ON guests.host_id = people.id"), "{rendered:?}");
    assert_eq!(rendered.rivals.len(), 1);
}

#[test]
fn a_path_that_nobody_would_mean_is_no_rival() {
    let bench = Bench::new(
        "CREATE TABLE cities(id INT PRIMARY KEY);
         CREATE TABLE teams(id INT PRIMARY KEY, captain_id INT REFERENCES players,
             city_id INT REFERENCES cities);
         CREATE TABLE players(id INT PRIMARY KEY, team_id INT REFERENCES teams,
             city_id INT REFERENCES cities);
         CREATE VIEW rookies AS SELECT id, team_id FROM players",
    );
    for table in ["players", "rookies"] {
        let rendered = bench.render("", &format!("SELECT @teams.id , @{table}.id"));
        assert!(rendered.code.ends_with(&format!("ON {table}.team_id = teams.id")), "{rendered:?}");
        assert_eq!(rendered.rivals, []);
    }
}
