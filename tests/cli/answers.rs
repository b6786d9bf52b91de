//! Right answers from the built-in pack, on the example shop.

use crate::sandbox::{Run, SMALL_GENERATOR, Sandbox};

fn csv(sandbox: &Sandbox, source: &str, request: &str, flags: &[&str]) -> Run {
    let mut command = sandbox.command(&["sql", source, request, "--run", "--format=csv"]);
    Run::of(command.args(flags), "").succeeded()
}

fn rows(run: &Run) -> Vec<&str> {
    run.stdout.lines().skip(1).collect()
}

#[test]
fn the_three_customers_who_spent_the_most() {
    let run = csv(&Sandbox::new(), "shop.sql", "Which three customers spent the most?", &[]);
    let names = ["Elke Wunderbaum", "Cora Thistledown", "Alba Quillfeather"];
    assert_eq!(rows(&run).len(), 3, "{run:?}");
    assert!(rows(&run).iter().zip(names).all(|(row, name)| row.contains(name)), "{run:?}");
}

#[test]
fn a_count() {
    let run = csv(&Sandbox::new(), "shop.sql", "How many customers are there?", &[]);
    assert_eq!(rows(&run), ["10"], "{run:?}");
}

#[test]
fn a_stock_model_writes_a_query_that_runs() {
    let flags = ["--generator", SMALL_GENERATOR];
    let run = csv(&Sandbox::new(), "shop.sql", "How many customers are there?", &flags);
    assert!(run.stderr.contains("SELECT COUNT(") && rows(&run).len() == 1, "{run:?}");
}

#[test]
fn a_value_that_is_stored_differently() {
    let request = "What are the names of the customers in łódź?";
    let run = csv(&Sandbox::new(), "shop.sql", request, &[]);
    assert_eq!(rows(&run), ["Iga Mossgrove"], "{run:?}");
}

#[test]
fn signs_and_letters_that_the_base_model_lacks_come_out_as_typed() {
    let sandbox = Sandbox::new();
    let signs = [("<", "<"), ("<=", "<="), (">", ">"), (">=", ">="), ("≤", "<="), ("≥", ">=")];
    let request = |(typed, _)| format!("Names of products with price {typed} 30\n");
    let requests =
        String::from_iter(signs.map(request)) + "What is the city of the customer named Muñoz?";
    let run = Run::of(&mut sandbox.command(&["sql", "shop.sql"]), &requests).succeeded();
    let mut want =
        signs.map(|(_, sign)| format!("SELECT name FROM products WHERE price {sign} 30")).to_vec();
    want.push("SELECT city FROM customers WHERE name = 'Muñoz'".into());
    assert_eq!(Vec::from_iter(run.stdout.lines()), want);
}

#[test]
fn rows_past_the_limit_are_left_out_and_said_to_be() {
    let run =
        csv(&Sandbox::new(), "shop.sql", "List the names of all products.", &["--max-rows=2"]);
    assert_eq!(rows(&run), ["Espresso Machine", "Coffee Grinder"], "{run:?}");
    assert!(run.stderr.contains("--max-rows"), "{run:?}");
}

#[test]
fn stored_text_does_not_become_a_formula() {
    let sandbox = Sandbox::new();
    sandbox.write("pets.sql", "CREATE TABLE pets(name TEXT); INSERT INTO pets VALUES ('=1+1');");
    let run = csv(&sandbox, "pets.sql", "List the names of all pets.", &[]);
    assert_eq!(rows(&run), ["'=1+1"], "{run:?}");
}
