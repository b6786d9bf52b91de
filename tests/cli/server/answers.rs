//! Answers in each language, their repair, batches and `eval`.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Barrier};

use serde_json::json;

use super::mock::{Mock, error, says};
use super::{COUNT, QUESTION, ask, assert_counts, command};
use crate::sandbox::{Run, Sandbox};
use crate::{python, shell};

#[test]
fn a_query_comes_out_of_its_prose_and_a_small_schema_is_in_the_prompt_whole() {
    let mock = Mock::saying(&[
        "<think>\nHm.\n</think>\nHere:\n```sql\nSELECT COUNT(*)\nFROM customers;\n```\nOK?",
    ]);
    let sandbox = Sandbox::new();
    let schema = include_str!("../../../examples/shop.sql");
    sandbox.write("shop.sql", format!("{schema}\nCREATE TABLE \"odd one\" (\"its part\" INT);"));
    let arguments = ["sql", "shop.sql", QUESTION, "--json"];
    let run = Run::of(&mut command(&sandbox, &mock.url(), &arguments), "").succeeded();
    let expected = json!({
        "code": COUNT, "entities": ["customers"], "confidence": 0.5,
        "warnings": [], "imports": [], "alternatives": [],
    });
    assert_eq!((run.json_lines(), &*run.stderr), (vec![expected], ""));
    let [seen] = &mock.seen()[..] else { panic!("{:?}", mock.seen()) };
    assert_eq!(seen.body["model"], "only");
    for part in [QUESTION, "signup_date", "stock", "order_items", "quantity", "its part"] {
        assert!(seen.last().contains(part), "{part}: {}", seen.last());
    }
}

#[test]
fn the_server_is_told_which_name_does_not_exist_and_what_is_near() {
    let mock = Mock::saying(&["SELECT COUNT(c.signed_date) FROM customers c", COUNT]);
    let run = ask(&mock, &[]);
    assert!(run.stderr.contains("low confidence (0.33"), "{run:?}");
    assert_counts(run);
    let repair = mock.seen()[1].last().to_owned();
    assert!(repair.contains("near c.signed_date: signup_date (of customers)"), "{repair}");
}

#[test]
fn a_server_that_keeps_inventing_gets_four_tries_and_its_name_is_not_shown() {
    let mock = Mock::saying(&["SELECT frobnicity FROM customers"]);
    let run = ask(&mock, &[]);
    run.failed(1, &["error: no valid code", "4 replies", "no such column"]);
    assert!(!run.stderr.contains("frob"), "{run:?}");
    assert_eq!(mock.seen().len(), 4);
}

#[test]
fn nothing_that_writes_to_the_database_is_asked_for_or_passed_on() {
    let mock = Mock::saying(&["SELECT 1; DELETE FROM customers"]);
    let sandbox = Sandbox::new();
    let arguments = ["sql", "shop.sql", "Delete all customers", "--run"];
    Run::of(&mut command(&sandbox, &mock.url(), &arguments), "").failed(1, &["only reads"]);
    assert!(mock.seen().is_empty());
    ask(&mock, &[]).failed(1, &["not exactly one SELECT"]);
}

#[test]
fn a_command_is_held_to_the_manual_and_to_what_was_asked() {
    let mock = Mock::saying(&[
        "```bash\nsift --anycase pear notes.txt\n```",
        "sift -y pear notes.txt && scrap notes.txt",
        "```console\n$ sift --any-case \\\n    pear notes.txt\n```",
    ]);
    let sandbox = shell::manual();
    let mut command = command(&sandbox, &mock.url(), &["sh", "Find pear in notes.txt in any case"]);
    let run = Run::of(command.env("MANPATH", sandbox.path("man")), "").succeeded();
    assert!(
        run.stdout.starts_with("sift -") && run.stdout.ends_with(" pear notes.txt\n"),
        "{run:?}"
    );
    let seen = mock.seen();
    assert!(seen[1].last().contains("near --anycase: --any-case (of sift)"), "{}", seen[1].last());
    assert!(seen[2].last().contains("does not ask for"), "{}", seen[2].last());
}

#[test]
fn a_whole_function_becomes_a_body_in_its_file() {
    let mock = Mock::saying(&[
        "def refund_total(items):\n    return sum(map(item_refund, items))",
        "```python\nfrom prices import refund_for_item\n\ndef refund_total(items):\n    \
         \"\"\"Sum.\"\"\"\n    # Each\n    return sum(map(refund_for_item, items))\n\n\
         print(refund_total([]))\n```",
    ]);
    let sandbox = python::project();
    let arguments = ["py", python::TARGET, "--write"];
    let run = Run::of(&mut command(&sandbox, &mock.url(), &arguments), "").succeeded();
    assert_eq!(run.stdout, "return sum(map(refund_for_item, items))\n");
    assert!(run.stderr.contains("added from app.prices import refund_for_item"), "{run:?}");
    assert!(mock.seen()[1].last().contains("near item_refund: refund_for_item"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_plugin_s_language_needs_only_its_rules_for_text() {
    use crate::plugins::{in_repository, rust_library};

    let source = format!("openapi:{}", in_repository("examples/openapi/petshop.json"));
    let library = rust_library("openapi");
    let arguments = ["generate", &source, "five pets", "--plugin", &library];
    let mocks = [
        Mock::saying(&["listPet(limit=5)", "Call: listPets(limit=5)"]),
        Mock::saying(&["```http\nGET /pets?limit=5\n```"]),
    ];
    for mock in mocks {
        let run = Run::of(&mut command(&Sandbox::new(), &mock.url(), &arguments), "");
        assert_eq!(run.succeeded().stdout, "GET /pets?limit=5\n");
    }
}

#[test]
fn the_model_is_the_named_one_or_else_the_only_one() {
    let mock = Mock::with_models(&["big", "small"], |_, _| says(COUNT));
    ask(&mock, &[]).failed(1, &["2 models (big, small)", "--server-model"]);
    assert_counts(ask(&mock, &[("NAMEBOUND_SERVER_MODEL", "small")]));
    assert_eq!(mock.seen()[0].body["model"], "small");
    ask(&Mock::with_models(&[], |_, _| says(COUNT)), &[]).failed(1, &["lists no model"]);
}

#[test]
fn a_batch_keeps_as_many_requests_in_flight_as_it_may_and_its_order() {
    const IN_FLIGHT: usize = 20;
    let full = Barrier::new(IN_FLIGHT);
    let waiting = AtomicUsize::new(0);
    let most = Arc::new(AtomicUsize::new(0));
    let most_waiting = Arc::clone(&most);
    let mock = Mock::new(move |_, seen| {
        most_waiting.fetch_max(waiting.fetch_add(1, Ordering::SeqCst) + 1, Ordering::SeqCst);
        full.wait();
        waiting.fetch_sub(1, Ordering::SeqCst);
        match seen.last().split('#').nth(1).unwrap() {
            "7" => error(413, "too long"),
            number => says(&format!("SELECT {number}")),
        }
    });
    let line = |at| json!({ "source": "sql:shop.sql", "request": format!("Show #{at}#") });
    let sandbox = Sandbox::new();
    sandbox
        .write("batch", String::from_iter((0..2 * IN_FLIGHT).map(|at| format!("{}\n", line(at)))));
    let arguments = ["generate", "--batch", "batch", "--server-concurrency", "20", "--threads=1"];
    let lines = Run::of(&mut command(&sandbox, &mock.url(), &arguments), "").json_lines();
    assert_eq!((lines.len(), most.load(Ordering::SeqCst)), (2 * IN_FLIGHT, IN_FLIGHT));
    for (at, line) in lines.iter().enumerate() {
        assert!(
            if at == 7 {
                line["error"].is_string()
            } else {
                line["code"] == format!("SELECT {at}")
            },
            "{line}"
        );
    }
}

#[test]
fn eval_scores_a_server_and_fails_if_that_gave_no_reply() {
    let sandbox = Sandbox::new();
    let example = json!({ "source": "sql:shop.sql", "request": QUESTION, "code": COUNT });
    sandbox.write("examples.jsonl", example.to_string());
    let eval =
        |mock: Mock| Run::of(&mut command(&sandbox, &mock.url(), &["eval", "examples.jsonl"]), "");
    let run = eval(Mock::saying(&["select count(id) from customers;"])).succeeded();
    assert_eq!(run.json_lines()[0]["scores"]["execution"], 100.0, "{run:?}");
    let run = eval(Mock::new(|_, _| error(404, "gone")));
    assert!(run.status == 1 && run.stderr.contains("1 of the examples got no reply"), "{run:?}");
}

#[cfg(feature = "built-in")]
#[test]
fn a_program_sees_no_unchecked_draft_and_can_cancel_a_silent_server() {
    use std::ops::ControlFlow;

    use namebound::{Ask, Engine, Error, Settings, search};

    use super::mock::Response;

    let mock = Mock::new(|at, _| match at {
        0 => says("SELECT frobnicity FROM customers"),
        1 => says(COUNT),
        _ => Response::Silence,
    });
    let mut settings = Settings::default();
    settings.generator = Some(mock.url());
    settings.cache = false;
    let engine = Engine::builder().settings(settings).build().unwrap();
    let sandbox = Sandbox::new();
    let shop = engine.open(&format!("sql:{}", sandbox.path("shop.sql").display())).unwrap();
    let mut drafts = Vec::new();
    let record = |draft: &str| {
        drafts.push(draft.to_owned());
        ControlFlow::Continue(())
    };
    engine.answer_streaming(Ask::new(&shop, QUESTION), record).unwrap();
    assert_eq!(drafts.concat(), COUNT);
    let cancel = |_: &str| {
        if mock.seen().len() < 3 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let outcome = engine.answer_streaming(Ask::new(&shop, QUESTION), cancel);
    assert!(matches!(outcome, Err(Error::Model(search::Error::Cancelled))), "{outcome:?}");
}
