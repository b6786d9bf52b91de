//! What the built-in packs say when they are unsure.

use serde_json::Value;

use crate::sandbox::Sandbox;

fn ask(schema: &str, request: &str) -> (f64, Vec<String>) {
    let sandbox = Sandbox::new();
    sandbox.write("schema.sql", schema);
    let run = sandbox.run(&["sql", "schema.sql", request, "--json"]).succeeded();
    let line = &run.json_lines()[0];
    let warnings = line["warnings"].as_array().unwrap().iter().filter_map(Value::as_str);
    let warnings: Vec<String> = warnings.map(str::to_owned).collect();
    assert!(warnings.iter().all(|warning| run.stderr.contains(warning)), "{run:?}");
    (line["confidence"].as_f64().unwrap(), warnings)
}

#[test]
fn a_request_for_what_the_schema_lacks_is_refused_by_its_word() {
    let sandbox = Sandbox::new();
    sandbox.write("schema.sql", "CREATE TABLE pet(id INT, name TEXT);");
    sandbox.run(&["sql", "schema.sql", "email of each pet"]).failed(1, &["matches \"email\""]);
}

#[test]
fn a_request_that_little_fits_is_answered_with_warnings() {
    let schema = "CREATE TABLE pet(id INT, name TEXT);";
    let (confidence, warnings) = ask(schema, "best pets");
    assert!(confidence < 0.5, "{confidence}");
    assert!(warnings.iter().any(|it| it.starts_with("low confidence (0.")), "{warnings:?}");
    assert!(warnings.iter().any(|it| it.contains("stands for \"best")), "{warnings:?}");
}

#[test]
fn a_request_has_no_warning_where_a_column_fits() {
    let schema = "CREATE TABLE pet(id INT, name TEXT, weight_kg REAL);";
    let (confidence, warnings) = ask(schema, "pets heavier than 5 kg");
    assert!(confidence > 0.5 && warnings.is_empty(), "{confidence} {warnings:?}");
}

#[test]
fn comments_explain_cryptic_names() {
    let sandbox = Sandbox::new();
    let columns = "f1 TEXT, -- Name\nf2 REAL, -- Price in euros\nf3 REAL -- Weight in kg\n";
    sandbox.write("schema.sql", format!("CREATE TABLE t1 ( -- Pets\n{columns});"));
    for (measure, column) in [("price", "f2"), ("weight", "f3")] {
        let run = sandbox.run(&["sql", "schema.sql", &format!("average {measure} of the pets")]);
        assert_eq!(run.succeeded().stdout, format!("SELECT AVG({column}) FROM t1\n"));
    }
}

#[test]
fn a_literal_that_became_a_stored_value_is_reported() {
    let schema = "CREATE TABLE shop(name TEXT, city TEXT);
        INSERT INTO shop VALUES ('Kite', 'NEW YORK'), ('Reel', 'Porto');";
    let (_, warnings) = ask(schema, "names of the shops in new york");
    let names_both = |it: &String| it.contains("new york") && it.contains("NEW YORK");
    assert!(warnings.iter().any(names_both), "{warnings:?}");
}

#[test]
fn every_built_in_pack_is_calibrated() {
    for language in ["sql", "shell", "python"] {
        let path = format!("{}/../packs/{language}.pack", env!("CARGO_MANIFEST_DIR"));
        let run = Sandbox::new().run_without_model(&["pack", &path]).succeeded();
        let manifest: Value = serde_json::from_str(&run.stdout).unwrap();
        assert!(manifest["calibration"]["confidence"]["base"].is_number(), "{language}");
    }
}
