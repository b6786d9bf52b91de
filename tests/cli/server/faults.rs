//! Servers that are busy, slow, broken or particular.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use serde_json::json;

use super::mock::{Case, Mock, Response, ends, error, response, says};
use super::{COUNT, QUESTION, ask, assert_counts, command};
use crate::sandbox::{Run, Sandbox};

#[test]
fn a_busy_server_is_left_alone_for_as_long_as_it_asks() {
    for status in [429, 503] {
        let first = Mutex::new(None);
        let mock = Mock::new(move |_, _| {
            let first = *first.lock().unwrap().get_or_insert_with(Instant::now);
            match first.elapsed() < Duration::from_secs(2) {
                true => response(status, "retry-after: 2\r\n", ""),
                false => says(COUNT),
            }
        });
        assert_counts(ask(&mock, &[]));
        assert_eq!(mock.seen().len(), 2);
    }
}

#[test]
fn waiting_for_a_busy_server_has_an_end() {
    for (wait, tries, cause) in [
        ("86400", 1, "a wait of 86400 seconds"),
        ("Fri, 31 Dec 9999 23:59:59 GMT", 1, "asks for a wait"),
        ("Thu, 01 Jan 2015 00:00:00 GMT", 6, "status 429"),
    ] {
        let mock = Mock::new(move |_, _| response(429, &format!("retry-after: {wait}\r\n"), ""));
        ask(&mock, &[]).failed(1, &[&mock.url(), cause]);
        assert_eq!(mock.seen().len(), tries);
    }
}

#[test]
fn a_silent_server_times_out() {
    let mock = Mock::new(|_, _| Response::Silence);
    let variables = [("NAMEBOUND_SERVER_TIMEOUT", "0.5"), ("NAMEBOUND_SERVER_MODEL", "any")];
    ask(&mock, &variables).failed(1, &["timed out", "server_timeout"]);
}

#[test]
fn a_passing_fault_costs_one_more_try_and_a_lasting_one_is_named() {
    let faults: [Case; 8] = [
        (|| says(""), "empty"),
        (|| response(200, "", json!({ "choices": [{ "message": { "content": null } }] })), "empty"),
        (|| ends("SELECT COUNT(*) FROM orders", "length"), "cut short"),
        (|| response(200, "", ""), "empty"),
        (|| response(200, "", r#"{"choices": [{"mess"#), "cut short"),
        (|| Response::Raw("HTTP/1.1 200 OK\r\ncontent-length: 99\r\n\r\n{".into()), "was cut"),
        (|| Response::Raw(String::new()), "was cut"),
        (|| error(500, "out of\n\x1b[31m memory"), "status 500: out of [31m memory"),
    ];
    std::thread::scope(|scope| {
        for (fault, cause) in faults {
            scope.spawn(move || {
                let once = Mock::new(move |at, _| if at == 0 { fault() } else { says(COUNT) });
                assert_counts(ask(&once, &[]));
                let always = Mock::new(move |_, _| fault());
                ask(&always, &[]).failed(1, &[cause]);
                assert!(always.seen().len() <= 4);
            });
        }
    });
}

#[test]
fn what_is_no_completion_is_an_error_at_once() {
    let faults: [Case; 6] = [
        (|| response(200, "", "<html>Sign in</html>"), "not JSON"),
        (|| response(200, "", "[".repeat(100_000)), "not JSON"),
        (|| response(200, "", "[7]"), "no choices"),
        (|| says(&"x".repeat(5 << 20)), "larger than the limit of 4 MiB"),
        (|| error(200, "no credit"), "no credit"),
        (|| error(404, "no such model"), "no such model"),
    ];
    for (fault, cause) in faults {
        let mock = Mock::new(move |_, _| fault());
        ask(&mock, &[]).failed(1, &[&mock.url(), cause]);
        assert_eq!(mock.seen().len(), 1, "{cause}");
    }
}

#[test]
fn a_reply_in_parts_is_read() {
    let parts = json!([{ "type": "thinking", "text": "Hm" }, { "type": "text", "text": COUNT }]);
    let answer = json!({ "choices": [{ "message": { "content": parts } }] });
    assert_counts(ask(&Mock::new(move |_, _| response(200, "", &answer)), &[]));
}

#[test]
fn parameters_that_a_server_refuses_are_given_up_once() {
    let mock = Mock::new(|_, seen| {
        let has = |name| seen.body.get(name).is_some();
        if has("chat_template_kwargs") {
            error(422, "Extra inputs are not permitted")
        } else if has("max_tokens") {
            error(400, "'max_tokens' is not supported. Use 'max_completion_tokens' instead.")
        } else if has("temperature") {
            error(400, "'temperature' does not support 0 with this model.")
        } else {
            says(COUNT)
        }
    });
    let sandbox = Sandbox::new();
    let mut command = command(&sandbox, &mock.url(), &["sql", "shop.sql"]);
    let run = Run::of(&mut command, &format!("{QUESTION}\n{QUESTION}\n")).succeeded();
    assert_eq!(run.stdout, format!("{COUNT}\n{COUNT}\n"));
    let seen = mock.seen();
    assert_eq!((seen.len(), &seen[4].body["max_completion_tokens"]), (5, &json!(2048)));

    let mock = Mock::new(|_, _| error(400, "the request exceeds the context"));
    ask(&mock, &[]).failed(1, &["exceeds the context"]);
}
