//! An OpenAI-compatible server on loopback, which answers as a test tells it to.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};

/// A request that arrived.
#[derive(Clone, Debug)]
pub struct Seen {
    /// The first line and the headers, in lower case.
    pub head: String,
    pub body: Value,
}

impl Seen {
    /// What the last message says.
    pub fn last(&self) -> &str {
        self.body["messages"].as_array().unwrap().last().unwrap()["content"].as_str().unwrap()
    }
}

pub enum Response {
    /// Bytes to send before the connection is closed.
    Raw(String),
    /// Nothing, until the client gives up.
    Silence,
}

pub fn response(status: u16, headers: &str, body: impl ToString) -> Response {
    let body = body.to_string();
    let length = body.len();
    Response::Raw(format!(
        "HTTP/1.1 {status} X\r\nconnection: close\r\n{headers}content-length: {length}\r\n\r\n{body}"
    ))
}

pub fn ends(text: &str, reason: &str) -> Response {
    let message = json!({ "role": "assistant", "content": text });
    response(200, "", json!({ "choices": [{ "message": message, "finish_reason": reason }] }))
}

pub fn says(text: &str) -> Response {
    ends(text, "stop")
}

pub fn error(status: u16, message: &str) -> Response {
    response(status, "", json!({ "error": { "message": message } }))
}

pub struct Mock {
    /// As in `http://127.0.0.1:1234`.
    pub origin: String,
    completions: Arc<Mutex<Vec<Seen>>>,
}

impl Mock {
    /// `answer` gets the number of earlier requests for a completion, and this one.
    pub fn new(answer: impl Fn(usize, &Seen) -> Response + Send + Sync + 'static) -> Self {
        Self::with_models(&["only"], answer)
    }

    /// Gives these replies in turn, and then repeats the last.
    pub fn saying(replies: &'static [&'static str]) -> Self {
        Self::new(|at, _| says(replies[at.min(replies.len() - 1)]))
    }

    pub fn with_models(
        models: &[&str],
        answer: impl Fn(usize, &Seen) -> Response + Send + Sync + 'static,
    ) -> Self {
        let models =
            json!({ "data": Value::from_iter(models.iter().map(|id| json!({ "id": id }))) });
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let origin = format!("http://{}", listener.local_addr().unwrap());
        let completions = Arc::new(Mutex::new(Vec::new()));
        let all = Arc::clone(&completions);
        let route = Arc::new(move |seen: Seen| {
            if seen.head.contains("/v1/models ") {
                return response(200, "", &models);
            }
            assert!(seen.head.contains("/v1/chat/completions "), "{seen:?}");
            let mut all = all.lock().unwrap();
            let at = all.len();
            all.push(seen.clone());
            drop(all);
            answer(at, &seen)
        });
        thread::spawn(move || {
            for stream in listener.incoming() {
                let route = Arc::clone(&route);
                thread::spawn(move || serve(&stream.unwrap(), &*route));
            }
        });
        Self { origin, completions }
    }

    pub fn url(&self) -> String {
        format!("{}/v1", self.origin)
    }

    pub fn seen(&self) -> Vec<Seen> {
        self.completions.lock().unwrap().clone()
    }
}

fn serve(mut stream: &TcpStream, route: &dyn Fn(Seen) -> Response) {
    let mut reader = BufReader::new(stream);
    let mut head = String::new();
    while reader.read_line(&mut head).unwrap() > 2 {}
    let head = head.to_lowercase();
    // As a proxy, it answers for the other host itself.
    if head.starts_with("connect ") {
        stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n").unwrap();
        return serve(stream, route);
    }
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: "));
    let mut body = vec![0; length.map_or(0, |length| length.parse().unwrap())];
    reader.read_exact(&mut body).unwrap();
    let body = serde_json::from_slice(&body).unwrap_or_default();
    // The client may hang up first.
    let _ = match route(Seen { head, body }) {
        Response::Raw(text) => stream.write_all(text.as_bytes()),
        Response::Silence => reader.read_to_end(&mut Vec::new()).map(drop),
    };
}

/// A reply, and a text that the error for it must have.
pub type Case = (fn() -> Response, &'static str);
