//! Unused words and other signs of a wrong body.

use std::collections::BTreeMap;
use std::path::PathBuf;

use namebound_entity::{Options, Plugin, Rendered, Request, TextGrammar};
use namebound_python::PythonPlugin;
use serde_json::Value;

use crate::Project;
use crate::language::{Shop, at};

fn review(text: &dyn TextGrammar, request: &Request, code: &str) -> Option<Rendered> {
    text.finish(request, &text.mark(request, code).ok()?.draft).ok()
}

/// The unused words in brackets, and then the names of the doubts.
fn summary(request: &Request, rendered: &Rendered) -> String {
    let runs: Vec<_> =
        rendered.unused.iter().map(|it| request.slice(it.clone()).unwrap()).collect();
    let mut doubts = rendered.doubts.clone();
    let total = doubts.remove("any").unwrap_or(0);
    assert_eq!(total, doubts.values().sum::<u32>());
    let doubts: String = doubts.keys().map(|name| format!(" {name}")).collect();
    format!("[{}]{doubts}", runs.join("|"))
}

#[test]
fn broken_promises_are_named() {
    let shop = Shop::new();
    let rounds = "def f(net_sum):\n 'Return it, using `round_cents`. Raise ValueError if é < 0.'";
    for (request, code, wanted) in [
        (rounds, "if net_sum < 0:\n    raise ValueError\nreturn round_cents(net_sum)", "[]"),
        (
            rounds,
            "print(1)",
            "[net_sum|Return|round_cents|ValueError] name_unused operation_missing \
             parameter_unused raise_missing return_missing word_unused",
        ),
        ("def f(a, _b, *rest) -> list[int]", "print(a)", "[list[int]] return_missing"),
        ("def f(a) -> list[int]", "yield a", "[]"),
        ("def f(a) -> int", "def g():\n    return a\ng()", "[int] return_missing"),
        ("def f(a) -> None", "return a + 1", "[] return_unasked"),
        (
            "def f(a):\n 'Like `load`. `a` is ignored.'",
            "print(1)",
            "[] name_unused parameter_unused word_unused",
        ),
        ("def f(a)", "return a", "[] trivial"),
        ("def f(a) -> int | None", "return a[0]", "[] none_missing"),
        ("def f(a):\n 'Twelve or 7.'", "return a * 12 + 7 + 1", "[]"),
        ("def f(a)", "assert a > 12", "[] number_unasked raise_unasked"),
        ("def f(a):\n 'Rounded to cents.'", "return a + 1", "[] operation_missing word_unused"),
        ("def f(a):\n 'Rounded to cents.'", "return round_cents(a)", "[]"),
        ("def f(a):\n 'Its auditor.'", "return round_cents(a)", "[] name_unasked word_unused"),
        ("def f(a):\n 'May raise.'", "a.size -= 1\nassert a.size", "[] raise_late"),
        ("def f(a)", "b = a\nprint(a)", "[] variable_unused"),
        ("def f(a)", "print(a)\nprint(a)", "[] repeated"),
        ("def f(a)", "print(a.audit, a.strip, a.frob)", "[] attribute_unknown"),
    ] {
        let request = at("shop/orders.py::f", request);
        let rendered = review(shop.text(), &request, code).expect(code);
        assert_eq!(summary(&request, &rendered), wanted, "{code}");
    }
}

#[test]
fn an_import_or_a_constant_that_nothing_uses_is_expected() {
    let module = "import html\nLIMIT = 3\nWIDTH = 9\ndef f(a): return LIMIT\ndef g(): return WIDTH";
    let project = Project::new(&[("page.py", module)]);
    let grammar = PythonPlugin.language().unwrap().bind(&project.open("")).unwrap();
    let request = at("page.py::f", "def f(a):");
    for (code, count) in [("return a[1]", 2), ("return a[:LIMIT]", 1), ("html.escape(a[LIMIT])", 0)]
    {
        let doubts = review(grammar.text().unwrap(), &request, code).unwrap().doubts;
        assert_eq!(doubts.get("binding_unused").copied().unwrap_or(0), count, "{code}");
    }
}

/// The body without its last statement.
fn spoil(code: &str) -> Option<String> {
    let starts = |line: &&str| {
        line.starts_with(char::is_alphabetic)
            && !["else", "elif", "except", "finally"].iter().any(|it| line.starts_with(it))
    };
    let lines: Vec<_> = code.lines().collect();
    Some(lines[..lines.iter().rposition(starts)?].join("\n"))
}

#[test]
#[ignore = "needs PYTHON_EXAMPLES, the path of a mined split"]
fn real_bodies_raise_few_alarms_until_they_are_spoiled() {
    let path = PathBuf::from(std::env::var("PYTHON_EXAMPLES").unwrap());
    let file = std::fs::read_to_string(&path).unwrap();
    let home = path.parent().unwrap();
    let examples: Vec<Value> = file.lines().map(|it| serde_json::from_str(it).unwrap()).collect();
    let mut counts = BTreeMap::<String, [usize; 2]>::new();
    for examples in examples.chunk_by(|a, b| a["source"] == b["source"]) {
        let folder = examples[0]["source"].as_str().unwrap().strip_prefix("python:").unwrap();
        let folder = folder.replace("{folder}", home.to_str().unwrap());
        let source = PythonPlugin.open(&folder, &Options::default()).unwrap();
        let grammar = PythonPlugin.language().unwrap().bind(source.catalog()).unwrap();
        for example in examples {
            let field = |name: &str| example[name].as_str().unwrap();
            let request = at(field("place"), field("request"));
            let code = field("code");
            for (side, code) in [Some(code.into()), spoil(code)].into_iter().flatten().enumerate() {
                let Some(rendered) = review(grammar.text().unwrap(), &request, &code) else {
                    break;
                };
                let totals = [
                    ("all", true),
                    ("any unused", !rendered.unused.is_empty()),
                    ("any doubt", !rendered.doubts.is_empty()),
                ];
                let totals = totals.into_iter().filter(|it| it.1).map(|it| it.0.to_owned());
                for name in totals.chain(rendered.doubts.into_keys()) {
                    counts.entry(name).or_default()[side] += 1;
                }
            }
        }
    }
    println!("[right, spoiled]: {counts:?}");
    assert!(counts["any unused"][0] * 20 <= counts["all"][0]);
}
