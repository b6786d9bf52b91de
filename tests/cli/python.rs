//! `namebound py` and `namebound mine`, over a small project of the test's own.

use serde_json::json;

use crate::sandbox::{Run, SMALL_GENERATOR, Sandbox};

const PRICES: &str = r#"def refund_for_item(item):
    """Return the amount that is refunded for one item."""
    return item.price * item.quantity
"#;

const HEAD: &str = "# Ünïcode stays.\r\nimport math\r\n\r\n\r\ndef refund_total(items):\r\n    \
                    \"\"\"Return the sum of the refund for each item.\"\"\"\r\n";
const TAIL: &str = "\r\n\r\ndef other():   return  math.pi";

pub fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("shop/pyproject.toml", "");
    sandbox.write("shop/src/app/__init__.py", "");
    sandbox.write("shop/src/app/prices.py", PRICES);
    sandbox.write("shop/src/app/orders.py", format!("{HEAD}    ...\r\n{TAIL}"));
    sandbox
}

pub const TARGET: &str = "shop/src/app/orders.py::refund_total";

fn orders(sandbox: &Sandbox) -> String {
    std::fs::read_to_string(sandbox.path("shop/src/app/orders.py")).unwrap()
}

#[test]
fn a_body_calls_the_project_and_is_written_in_place_only_when_asked() {
    let sandbox = project();
    let before = orders(&sandbox);
    let import = "from app.prices import refund_for_item";
    let printed = sandbox.run(&["py", TARGET]).succeeded();
    assert!(
        printed.stdout.contains("refund_for_item(") && !printed.stdout.starts_with(' '),
        "{printed:?}"
    );
    assert!(printed.stderr.contains(import), "{printed:?}");
    assert_eq!(orders(&sandbox), before);

    sandbox.run(&["py", TARGET, "--write"]).succeeded();
    let body = String::from_iter(printed.stdout.lines().map(|line| format!("    {line}\r\n")));
    let head = HEAD.replace("import math\r\n", &format!("import math\r\n{import}\r\n"));
    let written = orders(&sandbox);
    assert_eq!(written, format!("{head}{body}{TAIL}"));

    sandbox
        .run_without_model(&["py", TARGET, "--write"])
        .failed(1, &["already has a body", "--force"]);
    assert_eq!(orders(&sandbox), written);
    sandbox.run(&["py", TARGET, "--write", "--force"]).succeeded();
    assert_eq!(orders(&sandbox).matches(import).count(), 1);
}

#[test]
fn the_released_pack_still_finds_the_function_to_call() {
    let sandbox = project();
    sandbox.write("old.pack", include_bytes!("../fixtures/f5daec4/python.pack"));
    let printed = sandbox.run(&["py", TARGET, "--pack=old.pack"]).succeeded();
    assert!(printed.stdout.contains("refund_for_item("), "{printed:?}");
}

#[test]
fn standard_input_is_checked_as_the_file_that_it_is_named_for() {
    let sandbox = project();
    sandbox.write("shop/src/other/__init__.py", "");
    let arguments = ["check", "python:shop", "-", "--stdin-filename=shop/src/other/new.py"];
    let run = Run::of(&mut sandbox.command(&arguments), "from .prices import refund_for_item\n");
    assert!(format!("{run:?}").contains("other/new.py:1:7"), "{run:?}");
}

#[test]
fn a_batch_line_is_a_def_with_its_docstring_for_a_pack_or_a_stock_model() {
    let sandbox = project();
    let long = "Many words. ".repeat(400);
    let request = format!(
        "def double_refund(item):\n    \"\"\"Return twice the refund for one item.\n\n    {long}\"\"\""
    );
    let lines = [&*request, "no function"]
        .map(|text| format!("{}\n", json!({"source": "python:shop", "request": text})));
    for flags in [&[][..], &["--generator", SMALL_GENERATOR]] {
        let results =
            Run::of(sandbox.command(&["generate", "--batch", "-"]).args(flags), &lines.concat())
                .json_lines();
        assert!(results[0]["code"].as_str().unwrap().contains("return"), "{results:?}");
        assert!(results[1]["error"].as_str().unwrap().contains("def"), "{results:?}");
    }
}

#[test]
fn a_method_in_a_file_of_several_classes_is_refused_until_its_class_is_named() {
    let sandbox = project();
    sandbox
        .write("shop/src/app/cart.py", "class Cart:\n    def size(self): ...\nclass Bill: ...\n");
    let request = "def is_empty(self):\n    \"\"\"Tell whether the size is zero.\"\"\"";
    let lines = ["src/app/cart.py", "src/app/cart.py::Cart"].map(|place| {
        format!("{}\n", json!({"source": "python:shop", "request": request, "place": place}))
    });
    let results =
        Run::of(&mut sandbox.command(&["generate", "--batch", "-"]), &lines.concat()).json_lines();
    let error = results[0]["error"].as_str().unwrap();
    assert!(error.contains("(Cart, Bill)") && error.contains("src/app/cart.py::Cart"), "{error}");
    assert_eq!(results[1]["entities"], json!(["Cart.size"]), "{results:?}");
}

#[test]
fn a_function_that_is_not_there_is_refused_before_a_model_is_needed() {
    let run = project().run_without_model(&["py", "shop/src/app/orders.py::refund_totl"]);
    run.failed(1, &["refund_totl", "refund_total"]);
}

#[test]
fn mined_examples_can_be_scored() {
    let sandbox = project();
    let steps =
        String::from_iter((0..8).map(|at| format!("    total += refund_for_item(items[{at}])\n")));
    let function = format!(
        "def first_refunds(items):\n    \"\"\"Add up the first refunds.\"\"\"\n    total = 0\n{steps}    return total\n"
    );
    sandbox.write("shop/src/app/prices.py", format!("{PRICES}\n\n{function}"));
    sandbox.run_without_model(&["mine", "shop", "--output=data"]).succeeded();
    let has_lines = |file: &String| std::fs::metadata(sandbox.path(file)).unwrap().len() > 0;
    let mut splits =
        ["train", "dev", "test"].into_iter().map(|split| format!("data/{split}.jsonl"));
    let report =
        sandbox.run(&["eval", &splits.find(has_lines).unwrap()]).succeeded().json_lines().remove(0);
    assert_eq!((&report["examples"], &report["scores"]["readable"]), (&json!(1), &json!(100.0)));
    assert!(
        ["chrf", "codebleu"].iter().all(|name| report["scores"][name].as_f64().unwrap() > 0.0),
        "{report}"
    );
}
