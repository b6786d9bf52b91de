//! What is rendered for PostgreSQL runs there, and means what it does in SQLite.

use namebound_entity::{ErrorKind, Language, Token};
use namebound_sql::{Database, RunLimits, Sql, Value};
use postgres::error::SqlState;
use rand::SeedableRng;
use rand::rngs::StdRng;

use crate::bench::{Bench, FIRM, SHOP, everyday_examples, examples};
use crate::server::{admin, database, open, run};
use crate::walk::{REQUEST, walk};

/// A bench whose names and values come from the server.
fn live(url: &str) -> Bench {
    let mut bench = Bench::new("CREATE TABLE unused(id)");
    bench.source = open(url).unwrap();
    bench.grammar = Sql.bind(bench.source.catalog()).unwrap();
    bench
}

/// Copies the tables and rows of a bench to the server, given the script that made it.
fn copy(bench: &Bench, script: &str, name: &str) -> String {
    let mut script = script.split("INSERT").next().unwrap().to_owned();
    for table in bench.rows("SELECT name FROM sqlite_schema") {
        for row in bench.rows(&format!("SELECT * FROM {table}")) {
            let cells = row.replace('\'', "''").replace('|', "', '");
            script += &format!("INSERT INTO {table} VALUES ('{cells}');").replace("'Null'", "NULL");
        }
    }
    database(name, &script)
}

/// Rows in the bench's notation.
fn rows(database: &Database, code: &str) -> Vec<String> {
    let rounded = |number: f64| ((number * 1e6).round() / 1e6).to_string();
    let cell = |value: &Value| match value {
        Value::Integer(number) => number.to_string(),
        Value::Real(number) => rounded(*number),
        Value::Decimal(digits) => rounded(digits.parse().unwrap()),
        Value::Text(text) => text.clone(),
        other => format!("{other:?}"),
    };
    let result = database.query(code, &RunLimits::default());
    let result = result.unwrap_or_else(|error| panic!("{code}: {error}"));
    result.rows.iter().map(|row| row.iter().map(cell).collect::<Vec<_>>().join("|")).collect()
}

#[test]
fn every_example_gives_the_rows_that_it_gives_in_sqlite() {
    let files =
        [include_str!("../language/round_trips.txt"), include_str!("../language/dialects.txt")];
    assert_same_rows(SHOP, "examples", files.into_iter().flat_map(examples));
    assert_same_rows(FIRM, "everyday", everyday_examples());
}

fn assert_same_rows(
    script: &str,
    name: &str,
    examples: impl Iterator<Item = Vec<impl AsRef<str>>>,
) {
    let bench = Bench::new(script);
    let url = copy(&bench, script, name);
    let live = live(&url);
    let server = Database::open(&url).unwrap();
    for example in examples {
        let request = example[0].as_ref();
        let notation = example[1].as_ref();
        let code = live.render(request, notation).code;
        let mut wanted = bench.rows(&bench.render(request, notation).code);
        let mut found = rows(&server, &code);
        if !code.contains("ORDER BY") {
            wanted.sort();
            found.sort();
        }
        assert!(!wanted.is_empty(), "{code} proves nothing without rows");
        assert_eq!(found, wanted, "{code}");
    }
}

#[test]
fn dates_numbers_and_durations_that_are_kept_in_other_forms_give_the_right_rows() {
    let url = database("forms", "");
    let mut client = admin("forms");
    for case in crate::cells::all(1) {
        client.batch_execute(&format!("DROP TABLE IF EXISTS t; {}", case.script())).unwrap();
        let live = live(&url);
        let server = Database::open(&url).unwrap();
        for (request, tokens, wanted) in &case.questions {
            let code = live.render(request, tokens).code;
            assert_eq!(&rows(&server, &code), wanted, "{:?}: {code}", case.cells[0]);
        }
    }
}

#[test]
fn a_list_without_repeats_can_be_sorted_by_a_reading_of_its_text() {
    let url = database(
        "lists",
        "CREATE TABLE bills(id int PRIMARY KEY, fee text, due text, tip_cents text, extra json);
        CREATE TABLE lines(bill_id int REFERENCES bills, kind int);
        INSERT INTO bills VALUES (1, '$1,200', '13/01/2024', '1000', '{}'),
            (2, '$30', '25/12/2023', '200', '{}'), (3, '$30', '25/12/2023', '200', '{}');
        INSERT INTO lines VALUES (1, 1), (1, 1), (2, 1)",
    );
    let live = live(&url);
    let server = Database::open(&url).unwrap();
    for (request, notation, wanted) in [
        ("", "SELECT DISTINCT @bills.fee ORDER BY @bills.fee", "$30 $1,200"),
        ("", "SELECT DISTINCT @bills.due ORDER BY @bills.due", "25/12/2023 13/01/2024"),
        (
            "",
            "SELECT @bills.id , @bills.fee WHERE @lines.kind = 1 ORDER BY @bills.fee",
            "2|$30 1|$1,200",
        ),
        (
            "",
            "SELECT @bills.id , @bills.extra WHERE @lines.kind = 1 ORDER BY @bills.id",
            "1|{} 2|{}",
        ),
        (
            "",
            "SELECT @bills.fee WHERE @lines.kind = 1 OR @bills.id = 3 ORDER BY @bills.due",
            "$30 $30 $1,200",
        ),
        ("", "SELECT DISTINCT @bills.fee GROUP BY @bills.id ORDER BY @bills.fee", "$30 $1,200"),
        ("tips in dollars", "SELECT DISTINCT @bills.tip_cents ORDER BY @bills.tip_cents", "2 10"),
    ] {
        let code = live.render(request, notation).code;
        assert_eq!(rows(&server, &code).join(" "), wanted, "{code}");
    }
}

#[test]
fn the_check_agrees_with_the_server_on_names_syntax_and_grouping() {
    let live = live(&copy(&Bench::new(SHOP), SHOP, "walks"));
    let request = live.request(REQUEST);
    let mut client = admin("walks");
    let mut random = StdRng::seed_from_u64(1);
    // A walk takes the year of a name, or adds a date to one.
    let of_types = [
        SqlState::UNDEFINED_FUNCTION,
        SqlState::AMBIGUOUS_FUNCTION,
        SqlState::DATATYPE_MISMATCH,
        SqlState::CANNOT_COERCE,
    ];
    let mut accepted = 0;
    let mut disputes = Vec::new();
    for _ in 0..1000 {
        let code = match live.grammar.render(&request, &walk(&live, &request, &mut random)) {
            Err(error) if error.kind == ErrorKind::Refused => continue,
            outcome => outcome.unwrap().code,
        };
        let verdict = client.prepare(&code).map_err(|error| error.as_db_error().unwrap().clone());
        match (live.grammar.check(&code), verdict) {
            (Ok(()), Ok(_)) => accepted += 1,
            (Err(_), Err(_)) => {}
            (Ok(()), Err(error))
                if of_types.contains(error.code()) || error.code().code().starts_with("22") => {}
            (Ok(()), Err(error)) => disputes.push(format!("{code}\n  the server: {error}")),
            (Err(error), Ok(_)) => disputes.push(format!("{code}\n  the check: {error}")),
        }
    }
    println!("both accepted {accepted} of 1000");
    assert!(disputes.is_empty(), "{}", disputes.join("\n"));
    assert!(accepted > 150);
}

#[test]
fn every_keyword_of_the_server_can_be_a_name() {
    let words = admin("postgres").query("SELECT word FROM pg_get_keywords()", &[]).unwrap();
    let columns = words.iter().map(|row| format!("\"{}\" int DEFAULT 7", row.get::<_, &str>(0)));
    let columns = columns.collect::<Vec<_>>().join(", ");
    let live = live(&database(
        "words",
        &format!("CREATE TABLE t({columns}); INSERT INTO t DEFAULT VALUES"),
    ));
    let request = live.request("");
    let mut client = admin("words");
    let mut tokens = live.force(&request, "SELECT @t.abort").unwrap();
    for column in 1..=words.len() {
        tokens[1] = Token::Entity(column);
        let code = live.grammar.render(&request, &tokens).unwrap().code;
        assert_eq!(live.grammar.check(&code), Ok(()), "{code}");
        assert_eq!(client.query_one(&code, &[]).unwrap().get::<_, i32>(0), 7, "{code}");
    }
}

#[test]
fn schemas_mixed_case_and_particular_types_are_written_so_that_they_run() {
    let url = database(
        "spelling",
        r#"CREATE TYPE mood AS ENUM ('sad', 'glad');
        CREATE TABLE orders("Id" int PRIMARY KEY, mood mood, fee money, code uuid);
        CREATE SCHEMA "Old";
        CREATE TABLE "Old".orders(ref int REFERENCES public.orders, note text);
        INSERT INTO orders VALUES (1, 'glad', 12.5, NULL), (2, 'sad', 3, NULL);
        INSERT INTO "Old".orders VALUES (1, 'x')"#,
    );
    let live = live(&url);
    for (notation, code) in [
        (
            "SELECT @orders.note , @orders.Id",
            r#"SELECT note, "Id" FROM "Old".orders AS "Old_orders" JOIN orders ON "Old_orders".ref = orders."Id""#,
        ),
        (
            "SELECT @orders.Id WHERE EXISTS ( SELECT 1 WHERE @orders.ref = OUTER @orders.Id )",
            r#"SELECT "Id" FROM orders WHERE EXISTS (SELECT 1 FROM "Old".orders AS other WHERE ref = orders."Id")"#,
        ),
        (
            "SELECT UPPER( @orders.mood ) WHERE @orders.fee > 10 AND @orders.code IS NULL",
            "SELECT UPPER(CAST(mood AS text)) AS mood_text FROM orders WHERE CAST(fee AS numeric) > 10 AND code IS NULL",
        ),
    ] {
        assert_eq!(live.render("", notation).code, code);
        assert_eq!(run(&url, code).unwrap().rows.len(), 1, "{code}");
    }
    assert_eq!(live.encode("", r#"SELECT note FROM "Old".orders"#).unwrap(), "SELECT @orders.note");
    assert!(live.grammar.check("SELECT note FROM orders").is_err());
}
