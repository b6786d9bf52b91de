//! Training and scoring a small pack, over the real base model.

use std::io::{BufRead, BufReader};
use std::time::Duration;

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const PAIRS: [(&str, &str); 4] = [
    ("How many orders are there?", "SELECT COUNT(*) FROM orders"),
    ("Names of the products", "SELECT name FROM products"),
    ("The highest price", "SELECT MAX(price) FROM products"),
    ("Cities of customers", "SELECT city FROM customers"),
];

fn lines(pairs: &[(&str, &str)]) -> String {
    let line = |(request, code): &(_, _)| json!({"source": "sql:shop.sql", "request": request, "code": code});
    pairs.iter().map(|pair| format!("{}\n", line(pair))).collect()
}

/// A sandbox with `pairs.jsonl`, and a `train.toml` that ends with `rest`.
fn project(epochs: usize, rest: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("pairs.jsonl", lines(&PAIRS));
    let config = format!(
        r#"language = "sql"
        output = "small.pack"
        base = {{ id = "google-t5/t5-small", revision = "df1b051c49625cf57a3d0d8d3863ed4d13564fe4" }}
        architecture = {{ lora_rank = 4, width = 64, layers = 1, heads = 4 }}
        schedule = {{ epochs = {epochs}, batch = 4, warmup_steps = 5, retriever_rate = 0.003 }}
        data = [{{ name = "Shop", licence = "MIT", examples = "pairs.jsonl" }}]
        {rest}"#
    );
    sandbox.write("train.toml", config);
    sandbox
}

#[test]
fn a_trained_pack_has_learned_its_examples_and_says_so() {
    let sandbox = project(60, r#"test = [{ name = "seen", examples = "test.jsonl" }]"#);
    sandbox.write("test.jsonl", lines(&PAIRS));
    sandbox.write("pairs.jsonl", lines(&PAIRS) + &lines(&[("Ages", "SELECT age FROM customers")]));
    let run = sandbox.run(&["train", "train.toml"]).succeeded();
    for part in ["pairs.jsonl:5:", "4 examples, 1 skipped", "step 25/60: loss", "left"] {
        assert!(run.stderr.contains(part), "{part}: {run:?}");
    }
    let manifest: Value =
        serde_json::from_str(&sandbox.run(&["pack", "small.pack"]).stdout).unwrap();
    assert_eq!(manifest["scores"]["seen execution"], 100.0, "{manifest}");
    assert_eq!(manifest["data"][0]["examples"], 4);

    // One reference answer is replaced by a wrong one, which the score must notice.
    sandbox.write(
        "test.jsonl",
        lines(&PAIRS[..3]) + &lines(&[(PAIRS[3].0, "SELECT country FROM customers")]),
    );
    let run = sandbox.run(&["eval", "test.jsonl", "--pack=small.pack", "--predictions=out.jsonl"]);
    let scores = &run.succeeded().json_lines()[0]["scores"];
    assert_eq!(
        [&scores["execution"], &scores["compiles"], &scores["entity_recall"]],
        [75.0, 100.0, 87.5]
    );
    let predictions = std::fs::read_to_string(sandbox.path("out.jsonl")).unwrap();
    let codes = predictions
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap()["code"].clone());
    assert_eq!(Vec::from_iter(codes), PAIRS.map(|(_, code)| code));
}

#[test]
fn bf16_trains_where_the_processor_has_it_and_is_refused_elsewhere() {
    let sandbox = project(1, "");
    let config = std::fs::read_to_string(sandbox.path("train.toml")).unwrap();
    sandbox.write("train.toml", config.replace("batch = 4", "batch = 4, precision = 'bf16'"));
    let run = sandbox.run(&["train", "train.toml", "--device=cpu"]);
    if namebound::model::Precision::has_bf16() {
        run.succeeded();
    } else {
        run.failed(1, &["AVX-512 BF16", "[schedule]"]);
    }
}

#[test]
fn held_out_examples_set_the_confidence_and_leave_the_weights() {
    let sandbox = project(60, r#"held_out = [{ name = "held", examples = "held.jsonl" }]"#);
    let confidence = |held: [(&str, &str); 4], flags: &[&str]| {
        sandbox.write("held.jsonl", lines(&held));
        sandbox.run(&[&["train", "train.toml"], flags].concat()).succeeded();
        let run = sandbox.run(&["sql", "shop.sql", PAIRS[0].0, "--pack=small.pack", "--json"]);
        let line = run.succeeded().json_lines().remove(0);
        assert_eq!(line["code"], PAIRS[0].1);
        line["confidence"].as_f64().unwrap()
    };
    assert!(confidence(PAIRS, &[]) > 0.8);
    // No data is read, so the code above can only come from the weights that were kept.
    sandbox.write("pairs.jsonl", "");
    assert!(confidence(PAIRS.map(|(it, _)| (it, "SELECT 'never'")), &["--keep-weights"]) < 0.2);
}

#[test]
fn training_goes_on_from_a_pack_of_the_same_shape_only() {
    let sandbox = project(1, r#"start_from = "stock.pack""#);
    sandbox.write("stock.pack", include_bytes!("../../packs/sql.pack"));
    sandbox.run(&["train", "train.toml"]).failed(1, &["stock.pack", "another architecture"]);

    let config = std::fs::read_to_string(sandbox.path("train.toml")).unwrap();
    sandbox.write("train.toml", config.replace("architecture =", "# architecture ="));
    sandbox.run(&["train", "train.toml"]).succeeded();
    // One step on other examples could not have taught this.
    let run =
        sandbox.run(&["sql", "shop.sql", "How many customers are there?", "--pack=small.pack"]);
    assert_eq!(run.stdout, "SELECT COUNT(*) FROM customers\n");
    let manifest = sandbox.run(&["pack", "small.pack"]).stdout;
    assert!(manifest.contains("Spider (train)") && manifest.contains("Shop"), "{manifest}");
}

#[test]
fn a_killed_run_resumes_to_the_same_pack_on_any_number_of_threads() {
    let sandbox = project(12, "");
    sandbox.run(&["train", "train.toml", "--output=straight.pack", "--threads=1"]).succeeded();

    let mut child = sandbox.command(&["train", "train.toml", "--save-every=0"]).spawn().unwrap();
    let checkpoint = sandbox.path("small.pack.checkpoint");
    while !checkpoint.exists() {
        if child.try_wait().unwrap().is_some() {
            let said: Vec<_> = BufReader::new(child.stderr.take().unwrap()).lines().collect();
            panic!("the run ended before it was killed: {said:?}");
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(!sandbox.path("small.pack").exists());

    let run = sandbox.run(&["train", "train.toml", "--threads=2"]).succeeded();
    assert!(run.stderr.contains("resuming after step"), "{run:?}");
    let [resumed, straight] =
        ["small.pack", "straight.pack"].map(|name| std::fs::read(sandbox.path(name)).unwrap());
    assert!(resumed == straight, "the packs differ");
    assert!(!checkpoint.exists());
}

#[cfg(any(feature = "cuda", feature = "wgpu"))]
#[test]
fn a_gpu_learns_as_the_cpu_does_and_takes_over_its_checkpoint() {
    let sandbox = project(4, "");
    let last_loss = |flags: &[&str]| -> f32 {
        let run = sandbox.run(&[&["train", "train.toml"], flags].concat()).succeeded();
        let rest = run.stderr.split_once("step 4/4: loss ").unwrap().1;
        rest.split(',').next().unwrap().parse().unwrap()
    };
    let [cpu, gpu] = [&["--device=cpu"][..], &[]].map(|flags| {
        sandbox.run(&["train", "train.toml", "--device=cpu", "--pause-at=1"]).succeeded();
        last_loss(flags)
    });
    assert!((cpu - gpu).abs() < 0.01 * cpu, "{cpu} on the CPU, and {gpu} on the GPU");
}

#[test]
fn a_checkpoint_that_does_not_fit_is_refused_and_kept() {
    let sandbox = project(3, "");
    sandbox.run(&["train", "train.toml", "--pause-at=1"]).succeeded();
    let saved = std::fs::read(sandbox.path("small.pack.checkpoint")).unwrap();

    sandbox.write("pairs.jsonl", lines(&PAIRS[1..]));
    sandbox
        .run(&["train", "train.toml"])
        .failed(1, &["small.pack.checkpoint", "other settings or data"]);
    assert!(std::fs::read(sandbox.path("small.pack.checkpoint")).unwrap() == saved);

    sandbox.write("small.pack.checkpoint", &saved[..saved.len() / 2]);
    sandbox.run(&["train", "train.toml"]).failed(1, &["damaged", "delete it"]);
}

#[test]
fn a_checkpoint_from_another_starting_pack_is_refused() {
    let sandbox = project(2, r#"start_from = "start.pack""#);
    let config = std::fs::read_to_string(sandbox.path("train.toml")).unwrap();
    sandbox.write("first.toml", config.replace("start_from", "# start_from"));
    sandbox.run(&["train", "first.toml", "--output=start.pack"]).succeeded();
    sandbox.run(&["train", "train.toml", "--pause-at=1"]).succeeded();
    sandbox.run(&["train", "train.toml", "--output=start.pack"]).succeeded();
    sandbox.run(&["train", "train.toml"]).failed(1, &["other settings or data"]);
}

/// A project that trains a Python pack with entity tokens further. One of its bodies names no entity.
fn python_project() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("stock.pack", include_bytes!("../fixtures/f5daec4/python.pack"));
    sandbox.write("app/main.py", "def double(x):\n    return x * 2\n");
    let line = |code| {
        let request = "def f(x):\n    \"\"\"Double x.\"\"\"";
        json!({"source": "python:app", "place": "main.py::f", "request": request, "code": code})
    };
    sandbox.write("pairs.jsonl", format!("{}\n{}\n", line("return double(x)"), line("return 1")));
    sandbox.write(
        "train.toml",
        r#"language = "python"
        output = "small.pack"
        start_from = "stock.pack"
        decoding = { max_pieces = 128 }
        schedule = { epochs = 2, batch = 1, shards = 1 }
        data = [{ name = "App", examples = "pairs.jsonl" }]"#,
    );
    sandbox
}

#[test]
fn a_starting_pack_supplies_each_key_that_is_left_out() {
    let sandbox = python_project();
    let config = namebound_train::Config::read(&sandbox.path("train.toml"), None).unwrap();
    let mut stock = namebound::read_pack(&sandbox.path("stock.pack")).unwrap();
    let mut expected = stock.decoding_mut().unwrap();
    expected.max_pieces = 128;
    assert_eq!(config.decoding, expected);
}

#[test]
fn a_run_resumes_to_the_same_pack_though_some_steps_leave_a_parameter_alone() {
    let sandbox = python_project();
    sandbox.run(&["train", "train.toml", "--output=straight.pack"]).succeeded();
    sandbox.run(&["train", "train.toml", "--pause-at=2"]).succeeded();
    sandbox.run(&["train", "train.toml"]).succeeded();
    let read = |name| std::fs::read(sandbox.path(name)).unwrap();
    assert!(read("straight.pack") == read("small.pack"));
}

#[test]
fn a_faulty_configuration_is_refused_before_any_model_is_needed() {
    for (sandbox, parts) in [
        (project(0, ""), ["train.toml", "epochs must be"]),
        (
            project(1, r#"held_out = [{ name = "h", examples = "pairs.jsonl" }]"#),
            ["train.toml", "cannot be among"],
        ),
        (project(1, "epocs = 3"), ["train.toml", "epocs"]),
        (
            project(1, r#"test = [{ name = "t", examples = "gone.jsonl" }]"#),
            ["cannot use", "gone.jsonl"],
        ),
    ] {
        sandbox.run_without_model(&["train", "train.toml"]).failed(1, &parts);
    }
    let sandbox = project(1, r#"test = [{ name = "t", examples = "test.jsonl" }]"#);
    sandbox.write("test.jsonl", lines(&PAIRS).replace("shop.sql", "typo.sql"));
    sandbox.run_without_model(&["train", "train.toml"]).failed(1, &["typo.sql"]);
    let config = std::fs::read_to_string(sandbox.path("train.toml")).unwrap();
    sandbox.write("train.toml", config.replace("revision", "revison"));
    sandbox.run_without_model(&["train", "train.toml"]).failed(1, &["revison"]);

    let sandbox = project(1, "");
    std::fs::remove_file(sandbox.path("shop.sql")).unwrap();
    sandbox
        .run_without_model(&["train", "train.toml"])
        .failed(1, &["no example can be used", "shop.sql"]);
}
