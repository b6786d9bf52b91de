//! The published system and its baselines, trained on a few pairs over the real base models.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const T5: &str =
    r#"{ id = "google-t5/t5-small", revision = "df1b051c49625cf57a3d0d8d3863ed4d13564fe4" }"#;
const BERT: &str = r#"{ id = "sentence-transformers/all-MiniLM-L6-v2", revision = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41" }"#;
/// T5 has no piece for `<`.
const PAIRS: [(&str, &str); 2] = [
    ("Pets under 3", "SELECT name FROM pet WHERE age < 3"),
    ("How many pets?", "SELECT COUNT(*) FROM pet"),
];

fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("pets.sql", "CREATE TABLE pet (name TEXT, age INT, kind TEXT);");
    let line =
        |(request, code)| json!({"source": "sql:pets.sql", "request": request, "code": code});
    sandbox.write("pairs.jsonl", PAIRS.map(|pair| format!("{}\n", line(pair))).concat());
    sandbox
}

fn configure(sandbox: &Sandbox, variant: &str, schedule: &str, rest: &str) {
    let config = format!(
        r#"language = "sql"
        output = "out.pack"
        base = {T5}
        architecture = {{ lora_rank = 8, published = {{ description_pieces = 4, {variant} }} }}
        schedule = {{ batch = 2, warmup_steps = 3, {schedule} }}
        data = [{{ name = "Pets", examples = "pairs.jsonl" }}]
        {rest}"#
    );
    sandbox.write("train.toml", config);
}

/// The pack's line for each pair.
fn predictions(sandbox: &Sandbox, flags: &[&str]) -> Vec<Value> {
    let scoring = ["eval", "pairs.jsonl", "--pack=out.pack", "--predictions=out.jsonl"];
    sandbox.run(&[&scoring, flags].concat()).succeeded();
    let text = std::fs::read_to_string(sandbox.path("out.jsonl")).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn learned(variant: &str, schedule: &str, rest: &str) -> (Sandbox, Vec<Value>) {
    let sandbox = project();
    configure(&sandbox, variant, schedule, rest);
    sandbox.run(&["train", "train.toml"]).succeeded();
    let lines = predictions(&sandbox, &[]);
    assert_eq!(
        Vec::from_iter(lines.iter().map(|it| &it["code"])),
        PAIRS.map(|it| it.1),
        "{variant}"
    );
    (sandbox, lines)
}

#[test]
fn each_retriever_learns_its_examples_and_chooses_entities_as_tokens() {
    for kind in ["cross_attention", "prepended", "blind"] {
        let variant = format!("retriever = {kind:?}, rivals = 1");
        let (_, lines) = learned(&variant, "epochs = 40", &format!("encoder = {T5}"));
        let mut picks = lines[0]["picks"].as_array().unwrap()[..3].to_vec();
        picks.sort_by_key(Value::as_u64);
        assert_eq!(picks, [0, 1, 2], "{kind}");
        assert_eq!(lines[0]["measures"]["set_match"], 1.0);
    }
}

#[test]
fn a_baseline_reads_the_entities_that_it_is_given() {
    let (sandbox, nearest) = learned("listed = 1", "epochs = 40", &format!("encoder = {BERT}"));
    assert_ne!(predictions(&sandbox, &["--list-true"])[0]["confidence"], nearest[0]["confidence"]);
}

#[test]
fn full_tuning_learns_without_adapters() {
    let (sandbox, _) = learned("full_tuning = true", "epochs = 25, adapter_rate = 0.003", "");
    assert!(sandbox.path("out.pack").metadata().unwrap().len() > 60_000_000);
}

#[test]
fn a_stage_leaves_the_other_part_as_it_was() {
    let sandbox = project();
    let stage = |trains: &str, rest: &str| {
        let schedule = format!("epochs = 2, trains = {trains:?}");
        configure(&sandbox, "retriever = 'blind'", &schedule, &format!("encoder = {T5}\n{rest}"));
        sandbox.run(&["train", "train.toml"]).succeeded();
        let values = namebound::read_pack(&sandbox.path("out.pack")).unwrap().values().unwrap();
        ["adapter.", "adapter.retriever."].map(|part| {
            values[&format!("{part}decoder.block.0.layer.0.SelfAttention.v.up")].data.clone()
        })
    };
    let is_untrained = |values: &[f32]| values.iter().all(|&value| value == 0.0);
    let [generator, retriever] = stage("generator", "");
    assert!(!is_untrained(&generator) && is_untrained(&retriever));
    let [kept, retriever] = stage("retriever", "start_from = 'out.pack'");
    assert!(kept == generator && !is_untrained(&retriever));
}

#[test]
fn a_variant_that_lacks_a_part_is_refused() {
    let sandbox = project();
    for (variant, schedule, cause) in [
        ("retriever = 'blind'", "epochs = 1", "a T5 as its [encoder]"),
        ("listed = 7", "epochs = 1", "a BERT as its [encoder]"),
        ("listed = 0", "trains = 'generator'", "trains needs a retriever"),
    ] {
        configure(&sandbox, variant, schedule, "");
        sandbox.run(&["train", "train.toml"]).failed(1, &[cause]);
    }
}
