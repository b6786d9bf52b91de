//! Making examples from projects.

use std::collections::BTreeSet;

use namebound_entity::{ErrorKind, Result};
use namebound_python::{MineOptions, Mined, mine};
use rand::prelude::*;
use serde_json::{Value, json};

use crate::Project;

/// A body of 48 tokens and those of `last`, which no other `label` gives.
fn body(label: &str, last: &str) -> String {
    format!("rows = ['{label}'{}]  # padding\nrows\n{last}", ", 0".repeat(21))
}

fn function(name: &str, last: &str) -> String {
    let header = format!("def {name}(self):\n    \"\"\"Do it.\"\"\"\n");
    header + &indent(&body(&format!("{name} {last}").replace(['\'', '"', '\n'], ""), last))
}

fn indent(code: &str) -> String {
    code.lines().map(|line| format!("    {line}\n")).collect()
}

const HELPER: &str = "def helper(): ...\n";

fn run(root: &Project, projects: &[&str], options: &MineOptions) -> Result<Mined> {
    let folders: Vec<_> = projects.iter().map(|name| root.path(name)).collect();
    mine(&folders, &root.path("out"), options)
}

fn read(root: &Project, file: &str) -> String {
    std::fs::read_to_string(root.path("out").join(file)).unwrap()
}

fn examples(root: &Project, split: &str) -> Vec<Value> {
    let text = read(root, &format!("{split}.jsonl"));
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn places(root: &Project) -> BTreeSet<String> {
    let all = ["train", "dev", "test"].into_iter().flat_map(|split| examples(root, split));
    all.map(|example| example["place"].as_str().unwrap().into()).collect()
}

/// The names of the targets in one module, beside the files of a small package.
fn targets(code: &str) -> Vec<String> {
    let root = Project::new(&[
        ("p/app/__init__.py", "from .tools import *\nfrom .main import *\nfrom . import tools"),
        (
            "p/app/tools.py",
            "from app import *\ndef tool(): ...\nclass Base:\n    def save(self): ...",
        ),
        ("p/app/main.py", &format!("{HELPER}{code}")),
    ]);
    match run(&root, &["p"], &MineOptions::default()) {
        Ok(_) => places(&root).iter().map(|it| it.replace("app/main.py::", "")).collect(),
        Err(error) => {
            assert!(error.message.starts_with("no function qualifies"), "{error}");
            Vec::new()
        }
    }
}

#[test]
fn a_target_becomes_a_line_and_leaves_its_project() {
    let request = "@cached\nasync def total(\n    self,\n):\n    \"\"\"Add up.\n\n    Twice.\"\"\"";
    let code = format!("# First.\n{}", body("total", "helper('''a"));
    let method = indent(&format!("{request}\n\n{}", indent(&code))) + "  b''')\n        # Last.\n";
    let before = format!("import os\n{HELPER}class Cart:\n");
    let text = format!("{before}{method}\nlast = 1\n").replace('\n', "\r\n");
    let root = Project::new(&[("anyio/cart.py", &text), ("anyio/bad.py", "def (\r\n")]);
    let mined = run(&root, &["anyio"], &MineOptions::default()).unwrap();
    assert_eq!((mined.projects, mined.train, mined.warnings.len()), (1, 1, 1));
    let example = &examples(&root, "train")[0];
    let expected = json!({
        "source": "python:{folder}/projects/anyio",
        "place": "cart.py::Cart.total",
        "request": request,
        "code": code + "\n  b''')\n# Last.",
    });
    assert_eq!(*example, expected);
    assert_eq!(read(&root, "projects/anyio/cart.py"), before + "    pass\n\nlast = 1\n");
    assert_eq!(read(&root, "projects/anyio/bad.py"), "def (\r\n");
}

#[test]
fn a_target_calls_within_its_project() {
    for (imports, call, qualifies) in [
        ("", "helper()", true),
        ("from .tools import tool as renamed", "renamed()", true),
        ("from app import tool", "tool()", true),
        ("from . import *", "tool()", true),
        ("import app.tools", "app.tools.tool()", true),
        ("", "from .tools import tool; tool()", true),
        ("from app import *", "print(0)", false),
        ("from os import tool", "tool()", false),
        ("from .tools import Base", "Base()", false),
        ("", "helper = self; helper()", false),
        ("", "work(self)", false),
    ] {
        let found = targets(&format!("{imports}\n{}", function("work", call)));
        assert_eq!(found.len(), usize::from(qualifies), "{imports}: {call}");
    }
    let methods = function("kept", "self.save()") + &function("other", "self.load()");
    let class = format!("from app import Base\nclass Cart(Base):\n{}", indent(&methods));
    assert_eq!(targets(&class), ["Cart.kept"]);
}

#[test]
fn a_target_is_documented_single_and_of_middling_length() {
    let sized = |tokens: usize| {
        format!("def work():\n    'Do it.'\n    helper({}f'{{1}}')\n", "-".repeat(tokens - 4))
    };
    assert_eq!([49, 50, 300, 301].map(|tokens| targets(&sized(tokens)).len()), [0, 1, 1, 0]);
    let work = function("work", "helper()");
    assert!(targets(&work.replace("\"\"\"Do it.\"\"\"", "pass")).is_empty());
    assert!(targets(&format!("@overload\ndef work(): ...\n{work}")).is_empty());
    assert!(targets(&format!("if helper:\n{}", indent(&work))).is_empty());
}

#[test]
fn no_target_needs_another() {
    let users = function("a", "hub(0)") + &function("b", "helper(hub)");
    assert_eq!(targets(&(function("hub", "helper()") + &users)), ["a", "b"]);
    let renamed = "from app import hub as other\n".to_owned() + &function("a", "other()");
    assert_eq!(targets(&(function("hub", "helper()") + &renamed)).len(), 1);
    let class = |members: String| format!("class Cart:\n{}", indent(&members));
    let start = function("__init__", "self.size = helper()");
    let reader = function("total", "helper(self.size)");
    assert_eq!(targets(&class(format!("{start}{reader}"))).len(), 1);
    assert_eq!(targets(&class(format!("size = 0\n{start}{reader}"))).len(), 2);
    assert_eq!(targets(&(class(start) + &function("make", "helper(Cart())"))).len(), 1);
}

#[test]
fn tests_and_copies_give_no_target() {
    let module = |name| HELPER.to_owned() + &function(name, "helper()");
    let root = Project::new(&[
        ("one/own.py", &module("own")),
        ("one/shared.py", &module("shared")),
        ("two/copy.py", &module("shared").replace("padding", "another comment")),
        ("two/tests/a.py", &module("a")),
        ("two/test_b.py", &module("b")),
        ("two/_vendor/c.py", &module("c")),
    ]);
    run(&root, &["one", "two"], &MineOptions::default()).unwrap();
    assert_eq!(Vec::from_iter(places(&root)), ["own.py::own"]);
}

#[test]
fn splits_caps_and_samples_depend_on_names_alone() {
    let root = Project::new(&[]);
    let mut projects = ["anyio", "Agate", "acme"];
    for name in projects {
        let functions = (0..130).map(|number| function(&format!("{name}{number}"), "helper()"));
        root.write(&format!("{name}/m.py"), HELPER.to_owned() + &functions.collect::<String>());
    }
    let mut options = MineOptions::default();
    options.per_project = 120;
    let splits = ["train", "dev", "test", "dev-100", "test-500"];
    run(&root, &projects, &options).unwrap();
    let first = splits.map(|split| examples(&root, split));
    assert_eq!(first.each_ref().map(Vec::len), [120, 120, 120, 100, 120]);
    for (split, name) in first.iter().zip(projects) {
        assert!(split.iter().all(|it| it["source"].as_str().unwrap().ends_with(name)));
    }
    assert_eq!(read(&root, "projects/anyio/m.py").matches("def ").count(), 11);
    projects.reverse();
    run(&root, &projects, &options).unwrap();
    assert_eq!(splits.map(|split| examples(&root, split)), first);
}

#[test]
fn nothing_of_the_users_is_overwritten() {
    let code = HELPER.to_owned() + &function("work", "helper()");
    let root = Project::new(&[("p/m.py", &code), ("q/p/m.py", ""), ("out/train.jsonl", "mine")]);
    let options = MineOptions::default();
    let refusal = |projects: &[&str]| run(&root, projects, &options).unwrap_err();
    assert!(refusal(&["p"]).message.contains("holds other files"));
    assert!(mine(&[root.path("p")], &root.path("new/../out"), &options).is_err());
    assert_eq!(read(&root, "train.jsonl"), "mine");
    std::fs::remove_file(root.path("out/train.jsonl")).unwrap();
    run(&root, &["p"], &options).unwrap();
    assert!(refusal(&["out/projects/p"]).message.contains("overlaps"));
    assert!(refusal(&[""]).message.contains("overlaps"));
    assert!(refusal(&["p", "q/p"]).message.contains("same name"));
    assert_eq!(refusal(&["absent"]).kind, ErrorKind::NotFound);
    assert_eq!(read(&root, "projects/p/m.py"), HELPER);
}

#[test]
fn a_copy_of_sound_code_is_sound() {
    let methods = function("a", "helper(f'''{self}\n''')") + &function("b", "helper()");
    let sound = format!("{HELPER}class Cart:\n{}", indent(&methods));
    let pieces = ["\n", "\\\n", "; ", "\t", "\x0c", "#", "é", "'", "(", "\r", "@a\n", " "];
    let root = Project::new(&[]);
    let mut random = StdRng::seed_from_u64(1);
    for number in 0..400 {
        let mut text = sound.replace("['", &format!("['{number}"));
        let breaks: Vec<_> = text.match_indices(['\n', ':']).map(|(at, _)| at).collect();
        let at = breaks.choose(&mut random).unwrap() + random.random_range(0..2);
        text.insert_str(at, pieces.choose(&mut random).unwrap());
        root.write(&format!("p/m{number}.py"), text);
    }
    let mined = run(&root, &["p"], &MineOptions::default()).unwrap();
    assert!(mined.candidates > 300 && !mined.warnings.is_empty());
    let copy = root.open_with("out/projects/p", &Default::default()).unwrap();
    for file in places(&root).iter().filter_map(|place| place.split("::").next()) {
        assert!(!copy.warnings.iter().any(|it| it.contains(file)), "{file}: {:?}", copy.warnings);
    }
}
