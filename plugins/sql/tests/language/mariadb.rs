//! What is rendered for MySQL gives the right rows on a MariaDB server that the tests start.

#![cfg(unix)]

#[allow(dead_code, reason = "the tests of dumps use the rest")]
#[path = "../source/dumps/server.rs"]
mod server;

use self::server::{Server, System};
use crate::bench::Bench;
use crate::cells;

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
