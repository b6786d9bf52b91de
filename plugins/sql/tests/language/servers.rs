//! What is rendered gives the right rows on servers that the tests start. MariaDB stands for MySQL.

#![cfg(unix)]

#[allow(dead_code, reason = "the tests of dumps use the rest")]
#[path = "../source/dumps/server.rs"]
mod server;

use self::server::{Server, System};
use crate::bench::Bench;
use crate::{analytics, cells};

#[test]
fn what_analysts_ask_gives_the_right_rows() {
    let script = analytics::script();
    let mut faults = Vec::new();
    for (system, dialect) in [(System::Postgres, "postgres"), (System::MariaDb, "mysql")] {
        let server = Server::start(system);
        server.load("team", &script);
        let bench = Bench::new(&script).speaking(dialect);
        let codes = Vec::from_iter(analytics::all().map(|it| bench.render(it[0], it[1]).code));
        let output = server.run("team", &codes.join("; SELECT '---'; ")).replace('\t', "|");
        assert_eq!(output.split("---\n").count(), codes.len());
        for ((example, code), rows) in analytics::all().zip(&codes).zip(output.split("---\n")) {
            let rows = Vec::from_iter(rows.lines().map(String::from));
            let difference = analytics::difference(&bench, &example, &rows);
            faults.extend(difference.map(|difference| format!("{difference}\n  {code}")));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn columns_in_other_forms_and_unsigned_numbers_give_the_right_rows() {
    let server = Server::start(System::MariaDb);
    server.load("forms", "");
    for case in cells::all(1) {
        let bench = Bench::new(&case.script()).speaking("mysql");
        let mut script = format!("DROP TABLE IF EXISTS t; {}", case.script());
        let mut wanted = Vec::new();
        for (request, tokens, rows) in case.questions {
            script += &format!("; {}", bench.render(&request, &tokens).code);
            wanted.extend(rows);
        }
        assert_eq!(Vec::from_iter(server.run("forms", &script).lines()), wanted, "{script}");
    }

    let script =
        "CREATE TABLE `library`(a INT UNSIGNED, b INT); INSERT INTO `library` VALUES (5, 3)";
    let tokens =
        "SELECT @library.b - @library.a , MIN( @library.a ) - 9 GROUP BY @library.a , @library.b";
    let code = Bench::new(script).speaking("mysql").render("", tokens).code;
    assert!(code.contains("`library`"), "{code}");
    assert_eq!(server.run("forms", &format!("{script}; {code}")), "-2\t-4\n");
}
