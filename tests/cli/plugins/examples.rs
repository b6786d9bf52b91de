//! The plugins in `examples`, from a request to code.

use super::{compile, in_repository, include_folder, rust_library};
use crate::sandbox::{SMALL_GENERATOR, Sandbox};

#[test]
fn a_source_in_c_gets_plain_names() {
    let sandbox = Sandbox::new();
    let file = in_repository("examples/c/Makefile.example");
    compile("examples/c/make.c", &include_folder(), &[], &sandbox.path("libmake.so"));
    let sample = ["--sample", "build and test", "make compile unit-tests"];
    sandbox.run(&[&["plugin", "check", "libmake.so", &file][..], &sample].concat()).succeeded();

    let source = format!("make:{file}");
    let run = |arguments: &[&str]| {
        let flags = ["--plugin", "libmake.so", "--generator", SMALL_GENERATOR, "--json"];
        sandbox.run(&[arguments, &flags].concat()).succeeded().json_lines()
    };
    let targets = run(&["entities", &source]);
    let names = Vec::from_iter(targets.iter().map(|target| target["name"].as_str().unwrap()));
    assert_eq!(names, ["compile", "unit-tests", "publish-docs", "tidy"]);
    assert_eq!(targets[1]["description"], "Run the tests");
    assert_eq!(run(&["generate", &source, "upload the docs"])[0]["code"], "make publish-docs");

    sandbox.write("Makefile", "\u{feff}all  both : x ## Do it\r\nA := b\r\n\techo a: b\r\n");
    let listing = sandbox.run(&["--plugin", "libmake.so", "entities", "make:Makefile"]);
    assert_eq!(listing.succeeded().stdout, "all (target): Do it\nboth (target): Do it\n");
}

#[test]
fn the_plugin_in_the_page_on_the_c_interface_works() {
    let sandbox = Sandbox::new();
    let page = include_str!("../../../docs/reference/c-interface.md");
    sandbox.write("one.c", page.split("```").find_map(|it| it.strip_prefix("c\n")).unwrap());
    compile(sandbox.path("one.c"), &include_folder(), &[], &sandbox.path("one.so"));
    let listing = sandbox.run(&["--plugin", "one.so", "entities", "one:pets"]).succeeded();
    assert_eq!(listing.stdout, "pets (table)\n  pets.id (column)\n");
}

#[test]
fn a_dbt_manifest_gets_queries_from_the_stock_pack() {
    let sandbox = Sandbox::new();
    let library = rust_library("dbt");
    let file = in_repository("examples/dbt/manifest.json");
    let check = sandbox.run(&["plugin", "check", &library, &file]).succeeded();
    assert!(!check.stdout.lines().any(|line| line.starts_with("warn")), "{check:?}");

    let source = format!("dbt:{file}");
    let listing = sandbox.run(&["--plugin", &library, "entities", &source]).succeeded();
    for fact in ["buyer (column, number, foreign_key -> customers.customer_id)", "primary_key"] {
        assert!(listing.stdout.contains(fact), "{listing:?}");
    }
    assert!(
        listing.stderr.contains("stg_payments was left out") && !listing.stdout.contains("paid")
    );

    let warehouse = rusqlite::Connection::open_in_memory().unwrap();
    let rows = "CREATE TABLE customers(customer_id, name, city);
        CREATE TABLE orders(order_id, buyer, status, amount, ordered_on);
        INSERT INTO orders(status) VALUES ('return_pending'), ('shipped'), ('return_pending');";
    warehouse.execute_batch(rows).unwrap();
    let request = "How many orders have status 'return pending'?";
    let query =
        sandbox.run(&["--plugin", &library, "generate", &source, request]).succeeded().stdout;
    assert_eq!(warehouse.query_row(&query, [], |row| row.get(0)), Ok(2), "{query}");
}

#[test]
fn a_language_with_no_pack_is_written_by_a_prompted_model() {
    let sandbox = Sandbox::new();
    let library = rust_library("openapi");
    let file = in_repository("examples/openapi/petshop.json");
    let sample = ["--sample", "five sold pets", "GET /pets?status=sold&limit=5"];
    let check = sandbox.run(&[&["plugin", "check", &library, &file][..], &sample].concat());
    assert!(check.succeeded().stdout.lines().all(|line| line.starts_with("ok")));

    let flags = ["--plugin", &library, "--generator", SMALL_GENERATOR, "--json"];
    let arguments = ["generate", &format!("openapi:{file}"), "delete pet 42"];
    let answer = sandbox.run(&[&arguments[..], &flags].concat()).succeeded().json_lines().remove(0);
    assert_eq!(answer["code"], "DELETE /pets/42");
    assert_eq!(answer["entities"], serde_json::json!(["deletePet", "deletePet.petId"]));
}
