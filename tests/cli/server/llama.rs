//! A real `llama-server`. `cargo xtask verify server` installs it, and converts a small model.

use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::json;

use super::{QUESTION, command};
use crate::python;
use crate::sandbox::Run;

const KEY: &str = "a-key-for-the-test";

struct LlamaServer {
    process: Child,
    url: String,
}

impl LlamaServer {
    /// Returns once it listens. It answers 503 until its model is loaded.
    fn start() -> Self {
        let variable = |name| std::env::var_os(name).unwrap_or_else(|| panic!("set {name}"));
        let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
        let mut command = Command::new(variable("LLAMA_SERVER"));
        command.arg("--model").arg(variable("LLAMA_MODEL"));
        command.args(["--host", "127.0.0.1", "--port", &address.port().to_string()]);
        command.args(["--api-key", KEY, "--parallel", "2", "--ctx-size", "8192", "--threads", "1"]);
        let process = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let mut server = Self { process, url: format!("http://{address}/v1") };
        while TcpStream::connect(address).is_err() {
            assert_eq!(server.process.try_wait().unwrap(), None, "llama-server ended");
            std::thread::sleep(Duration::from_millis(100));
        }
        server
    }
}

impl Drop for LlamaServer {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

#[test]
#[ignore = "needs LLAMA_SERVER and LLAMA_MODEL"]
fn a_real_server_writes_only_code_that_holds() {
    let server = LlamaServer::start();
    let sandbox = python::project();
    sandbox.write("pets.sql", "CREATE TABLE pets (name TEXT, age INT);");
    let run = |arguments: &[&str], key: &str, tokens: &str, input: &str| {
        let mut command = command(&sandbox, &server.url, arguments);
        command.env("NAMEBOUND_SERVER_KEY", key).env("NAMEBOUND_SERVER_MAX_TOKENS", tokens);
        Run::of(command.env("NAMEBOUND_SERVER_TIMEOUT", "900"), input)
    };
    let lines = [
        ("sql:pets.sql", "List the names of all pets."),
        ("sql:pets.sql", "What is the average age of the pets?"),
        ("sql:pets.sql", "List the weight and the colour of all pets."),
        ("python:shop", "def double(number):\n    \"\"\"Return the number times two.\"\"\""),
    ];
    let batch = lines.map(|(source, request)| json!({ "source": source, "request": request }));
    let batch = String::from_iter(batch.iter().map(|line| format!("{line}\n")));
    let results = run(&["generate", "--batch", "-"], KEY, "80", &batch).json_lines();
    assert_eq!(results.len(), lines.len());
    let pets = rusqlite::Connection::open_in_memory().unwrap();
    pets.execute_batch("CREATE TABLE pets (name, age)").unwrap();
    for ((source, _), result) in lines.iter().zip(&results) {
        println!("{result}");
        match result["code"].as_str() {
            Some(query) if source.starts_with("sql") => drop(pets.prepare(query).unwrap()),
            Some(body) => assert!(!body.contains("def double") && !body.contains("```"), "{body}"),
            None => assert!(result["error"].as_str().unwrap().starts_with("no valid code")),
        }
    }
    assert!(results.iter().filter(|result| result["code"].is_string()).count() >= 2);

    let ask = ["sql", "pets.sql", QUESTION];
    run(&ask, "wrong", "80", "").failed(1, &["refused the key"]);
    run(&ask, KEY, "1", "").failed(1, &["cut short"]);
}
