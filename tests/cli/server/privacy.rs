//! Who gets the key and the stored values.

use serde_json::json;

use super::mock::{Case, Mock, Response, error, response, says};
use super::{COUNT, QUESTION, ask, assert_counts, command};
use crate::sandbox::{Run, Sandbox};

const KEY: (&str, &str) = ("NAMEBOUND_SERVER_KEY", "sk-s3cret-s3cret");
/// A name that is reserved, and never looked up: a mock answers for it, as its proxy.
const ELSEWHERE: &str = "http://models.invalid/v1";

#[track_caller]
fn assert_no_key(run: &Run) {
    assert!(!format!("{run:?}").contains("s3cret"), "{run:?}");
}

#[test]
fn the_server_gets_its_own_key_and_never_that_of_openai() {
    let mock = Mock::saying(&[COUNT]);
    assert_counts(ask(&mock, &[KEY]));
    assert_counts(ask(&mock, &[("OPENAI_API_KEY", KEY.1)]));
    let seen = mock.seen();
    assert!(seen[0].head.contains("authorization: bearer sk-s3cret-s3cret\r\n"), "{seen:?}");
    assert!(!seen[1].head.contains("authorization"), "{seen:?}");
}

#[test]
fn a_server_that_repeats_the_key_does_not_get_it_printed() {
    let echoes: [Case; 5] = [
        (|| error(401, "Wrong key: sk-s3cret***"), "refused the key"),
        (|| error(400, "Bad header: Bearer sk-s3cret-s3cret"), "Bearer [key]"),
        (|| response(404, "", "<p>sk-s3cret-s3cret</p>"), "status 404"),
        (|| says("SELECT 'sk-s3cret-s3cret'"), "repeats the key"),
        (|| Response::Raw("sk-s3cret-s3cret\r\n\r\n".into()), "connection failed"),
    ];
    for (echo, cause) in echoes {
        let run = ask(&Mock::new(move |_, _| echo()), &[KEY]);
        run.failed(1, &[cause]);
        assert_no_key(&run);
    }
    assert_no_key(&ask(&Mock::with_models(&["a", KEY.1], |_, _| says("")), &[KEY]));
    let run = ask(&Mock::saying(&[COUNT]), &[(KEY.0, "s3cret\r\nother: header")]);
    run.failed(1, &["key has a space"]);
    assert_no_key(&run);
}

#[test]
fn doctor_describes_the_server_without_its_key_or_a_connection() {
    let mock = Mock::saying(&[COUNT]);
    let sandbox = Sandbox::new();
    let run = Run::of(command(&sandbox, &mock.url(), &["doctor"]).envs([KEY]), "").succeeded();
    for part in [&*mock.url(), "key: set, stored values: sent"] {
        assert!(run.stdout.contains(part) && !run.stdout.contains("base model"), "{run:?}");
    }
    assert_no_key(&run);
    for url in [mock.url().replace("//", "//me:s3cret@"), mock.url() + "?key=s3cret"] {
        let run = Run::of(&mut command(&sandbox, &url, &["doctor"]), "");
        assert!(run.status == 2 && run.stderr.contains(KEY.0), "{run:?}");
        assert_no_key(&run);
    }
}

#[test]
fn a_redirect_is_not_followed() {
    let other = Mock::saying(&[COUNT]);
    let location = format!("location: {}/chat/completions\r\n", other.url());
    ask(&Mock::new(move |_, _| response(307, &location, "")), &[KEY]).failed(1, &["redirects"]);
    assert!(other.seen().is_empty());
}

#[test]
fn a_key_in_the_file_stays_with_the_server_in_the_file() {
    let mocks = [Mock::saying(&[COUNT]), Mock::saying(&[COUNT])];
    let sandbox = Sandbox::new();
    let file = format!("generator = '{}'\nserver_key = '{}'", mocks[0].url(), KEY.1);
    sandbox.write("user/namebound/config.toml", file);
    let arguments = ["sql", "shop.sql", QUESTION];
    assert_counts(sandbox.run_without_model(&arguments));
    assert_counts(Run::of(&mut command(&sandbox, &mocks[1].url(), &arguments), ""));
    assert_eq!(mocks.map(|mock| mock.seen()[0].head.contains("s3cret")), [true, false]);
}

#[test]
fn stored_values_go_to_another_host_only_if_the_user_says_so() {
    let sandbox = Sandbox::new();
    // A project cannot say so, or name a server.
    for file in
        ["namebound.toml", "config.toml", "namebound/config.toml", ".config/namebound/config.toml"]
    {
        sandbox.write(file, format!("generator = '{ELSEWHERE}'\nsend_values = true"));
    }
    assert!(!sandbox.run_without_model(&["doctor"]).stdout.contains(ELSEWHERE));
    for (is_local, flags, is_sent) in
        [(false, &[][..], false), (false, &["--send-values"], true), (true, &[], true)]
    {
        let mock = Mock::saying(&[
            "SELECT id FROM customers WHERE town = 'lisbon'",
            "SELECT id FROM customers WHERE city = 'lisbon'",
        ]);
        let unused_proxy = Mock::saying(&[COUNT]);
        let (url, proxy) =
            if is_local { (mock.url(), &unused_proxy) } else { (ELSEWHERE.into(), &mock) };
        let arguments = [&["sql", "shop.sql", "Which customers are in lisbon?"], flags].concat();
        let mut command = command(&sandbox, &url, &arguments);
        let run = Run::of(command.env("http_proxy", &proxy.origin), "").succeeded();
        assert_eq!(run.stdout, "SELECT id FROM customers WHERE city = 'Lisbon'\n");
        let sent = json!(Vec::from_iter(mock.seen().into_iter().map(|seen| seen.body))).to_string();
        let values = ["Lisbon", "Portugal", "Quillfeather", "shipped", "2023-"];
        assert_eq!(values.iter().any(|value| sent.contains(value)), is_sent, "{sent}");
    }
}
