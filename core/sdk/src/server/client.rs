//! JSON over HTTP with one server, tried again while that is worth it, within one deadline.

use std::io::ErrorKind;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use serde_json::Value;
use ureq::Agent;
use ureq::http::{HeaderMap, Method, Request};

use super::background::Wait;
use crate::address::Address;
use crate::{Secret, Settings, http};

const MOST_BODY_BYTES: u64 = 4 << 20;
/// How much of a server's own words an error repeats.
const MOST_QUOTED_CHARACTERS: usize = 300;
/// The first pause before another try, if the server asks for none. Each is twice the last.
const FIRST_PAUSE: Duration = Duration::from_millis(500);
/// The tries that a request gets from a server that says it is busy, and from one that fails.
const TRIES_IF_BUSY: u32 = 6;
const TRIES_IF_FAILING: u32 = 3;

/// Why there is no answer.
pub(super) enum Failure {
    /// The server found fault with the request. The message is raw, and may hold the key.
    Status { status: u16, message: String },
    /// The cause and the fix, fit to print.
    Other(String),
}

/// A failed try, and whether to make another.
struct Setback {
    failure: Failure,
    most_tries: u32,
    retry_after: Option<Duration>,
}

impl Setback {
    fn new(failure: Failure, most_tries: u32) -> Self {
        Self { failure, most_tries, retry_after: None }
    }

    fn lasting(reason: impl Into<String>) -> Self {
        Self::new(Failure::Other(reason.into()), 1)
    }
}

pub(super) struct Client {
    agent: Agent,
    address: Address,
    key: Option<Secret>,
    timeout: Duration,
    /// When a busy server may be asked again. It holds for all the requests in flight.
    not_before: Mutex<Instant>,
}

impl Client {
    pub fn new(address: Address, key: Option<Secret>, settings: &Settings) -> Self {
        let config = http::config()
            .max_idle_connections(settings.server_concurrency)
            .max_idle_connections_per_host(settings.server_concurrency);
        Self {
            agent: config.build().new_agent(),
            address,
            key,
            timeout: Duration::from_secs_f64(settings.server_timeout),
            not_before: Mutex::new(Instant::now()),
        }
    }

    /// Posts `body` to a path below the base, or with no body gets that path.
    pub fn call(&self, path: &str, body: Option<&Value>, wait: Wait) -> Result<Value, Failure> {
        let not_before = || self.not_before.lock().unwrap_or_else(PoisonError::into_inner);
        let mut pause = not_before().saturating_duration_since(Instant::now());
        let deadline = Instant::now() + pause + self.timeout;
        let left = || deadline.saturating_duration_since(Instant::now());
        let mut tries = 0;
        loop {
            if !wait(pause) {
                return Err(Failure::Other("the request was cancelled".into()));
            }
            let Setback { failure, most_tries, retry_after } = match self.send(path, body, left()) {
                Ok(answer) => return Ok(answer),
                Err(setback) => setback,
            };
            pause = retry_after.unwrap_or(FIRST_PAUSE * 2_u32.pow(tries));
            tries += 1;
            if retry_after.is_some() && pause >= left() {
                return Err(Failure::Other(format!(
                    "it is busy, and asks for a wait of {} seconds; try later, or raise the \
                     setting server_timeout",
                    pause.as_secs()
                )));
            }
            if tries >= most_tries || pause >= left() {
                return Err(failure);
            }
            if retry_after.is_some() {
                let mut not_before = not_before();
                *not_before = (*not_before).max(Instant::now() + pause);
            }
        }
    }

    fn send(&self, path: &str, body: Option<&Value>, time: Duration) -> Result<Value, Setback> {
        let (status, headers, bytes) =
            self.exchange(path, body, time).map_err(|error| self.setback(error))?;
        let json = serde_json::from_slice::<Value>(&bytes);
        let message = json.as_ref().ok().and_then(error_message);
        let has_error = message.is_some();
        let failure = Failure::Status { status, message: message.unwrap_or_default() };
        match (status, json) {
            (200..300, Ok(answer)) if !has_error || answer.get("choices").is_some() => Ok(answer),
            (200..300, Err(error)) if error.is_eof() => {
                let failure = Failure::Other("its answer was empty or cut short".into());
                Err(Setback::new(failure, TRIES_IF_FAILING))
            }
            (200..300, Err(_)) => Err(Setback::lasting(
                "its answer is not JSON; check that this is the base of an OpenAI-compatible API",
            )),
            // The prompt is for this server alone, and so is the key.
            (300..400, _) => Err(Setback::lasting(format!(
                "it redirects (status {status}), and that is not followed; give the final address"
            ))),
            (429 | 503, _) => {
                let retry_after = retry_after(&headers, SystemTime::now());
                Err(Setback { failure, most_tries: TRIES_IF_BUSY, retry_after })
            }
            (408 | 500 | 502 | 504 | 520.., _) => Err(Setback::new(failure, TRIES_IF_FAILING)),
            _ => Err(Setback::new(failure, 1)),
        }
    }

    fn exchange(
        &self,
        path: &str,
        body: Option<&Value>,
        time: Duration,
    ) -> Result<(u16, HeaderMap, Vec<u8>), ureq::Error> {
        let mut request = Request::builder().uri(format!("{}/{path}", self.address));
        if let Some(key) = &self.key {
            request = request.header("authorization", format!("Bearer {}", key.expose()));
        }
        // What is meant for this machine must not pass through another.
        let proxy =
            if self.address.is_loopback() { None } else { http::proxy(self.address.uri())? };
        let agent = &self.agent;
        let response = match body {
            Some(body) => {
                let request =
                    request.method(Method::POST).header("content-type", "application/json");
                let request = agent.configure_request(request.body(body.to_string())?);
                agent.run(request.proxy(proxy).timeout_global(Some(time)).build())?
            }
            None => {
                let request = agent.configure_request(request.body(())?);
                agent.run(request.proxy(proxy).timeout_global(Some(time)).build())?
            }
        };
        let (head, body) = response.into_parts();
        let bytes = body.into_with_config().limit(MOST_BODY_BYTES).read_to_vec()?;
        Ok((head.status.as_u16(), head.headers, bytes))
    }

    fn setback(&self, error: ureq::Error) -> Setback {
        use ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, UnexpectedEof};
        match error {
            // Another try would wait as long again.
            ureq::Error::Timeout(_) => Setback::lasting(format!(
                "it timed out, with no reply in {} seconds; raise the setting server_timeout, \
                 or lower server_concurrency",
                self.timeout.as_secs_f64()
            )),
            ureq::Error::BodyExceedsLimit(_) => Setback::lasting(format!(
                "its answer is larger than the limit of {} MiB",
                MOST_BODY_BYTES >> 20
            )),
            ureq::Error::Io(error)
                if [BrokenPipe, ConnectionAborted, ConnectionReset, UnexpectedEof]
                    .contains(&error.kind()) =>
            {
                let failure = Failure::Other(format!("the connection was cut ({error})"));
                Setback::new(failure, TRIES_IF_FAILING)
            }
            error => {
                let cause = match error {
                    ureq::Error::Io(error) => error.to_string(),
                    error => error.to_string(),
                };
                Setback::lasting(format!(
                    "the connection failed ({}); check the address, and that the server is running",
                    self.quote(&cause)
                ))
            }
        }
    }

    pub fn key(&self) -> Option<&str> {
        self.key.as_ref().map(Secret::expose)
    }

    /// A server's own words, on one short line and without the key.
    pub fn quote(&self, text: &str) -> String {
        let text = self.key().map_or(text.into(), |key| text.replace(key, "[key]"));
        let words = text.split(|it: char| it.is_whitespace() || it.is_control());
        let line = Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ");
        line.chars().take(MOST_QUOTED_CHARACTERS).collect()
    }

    pub fn error(&self, failure: Failure) -> namebound_search::Error {
        let reason = match failure {
            Failure::Other(reason) => reason,
            // The message is left out, since it may show a part of the key.
            Failure::Status { status: status @ (401 | 403), .. } => match self.key {
                Some(_) => format!("it refused the key (status {status}); check server_key"),
                None => format!("it wants a key (status {status}); set NAMEBOUND_SERVER_KEY"),
            },
            Failure::Status { status, message } => {
                let quoted = self.quote(&message);
                let colon = if quoted.is_empty() { "" } else { ": " };
                let fix = match status {
                    404 => "; check the address, which usually ends in /v1, and server_model",
                    429 | 503 => "; try later, or lower the setting server_concurrency",
                    _ => "",
                };
                format!("it answered with an error (status {status}{colon}{quoted}){fix}")
            }
        };
        namebound_search::Error::Server { address: self.address.to_string(), reason }
    }
}

/// Servers put it in `error.message`, `error`, `message` or `detail`.
fn error_message(answer: &Value) -> Option<String> {
    // Gemini wraps an error in a list.
    let answer = answer.get(0).unwrap_or(answer);
    let places = ["/error/message", "/error", "/message", "/detail"];
    let found = places.iter().filter_map(|it| answer.pointer(it)).find(|it| !it.is_null())?;
    Some(found.as_str().map_or_else(|| found.to_string(), String::from))
}

/// The header holds a number of seconds, or a date.
fn retry_after(headers: &HeaderMap, now: SystemTime) -> Option<Duration> {
    let text = headers.get("retry-after")?.to_str().ok()?.trim();
    match text.parse::<f64>() {
        Ok(seconds) if seconds >= 0.0 => {
            Some(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
        }
        _ => Some(httpdate::parse_http_date(text).ok()?.duration_since(now).unwrap_or_default()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn retry_after_is_seconds_or_a_date() {
        let now = httpdate::parse_http_date("Wed, 21 Oct 2015 07:28:00 GMT").unwrap();
        for (text, expected) in [
            ("7", Some(7)),
            ("Wed, 21 Oct 2015 07:29:30 GMT", Some(90)),
            ("Wed, 21 Oct 2015 07:00:00 GMT", Some(0)),
            ("99999999999999999999999", Some(u64::MAX)),
            ("-1", None),
            ("NaN", None),
            ("soon", None),
        ] {
            let mut headers = HeaderMap::new();
            headers.insert("retry-after", text.parse().unwrap());
            assert_eq!(retry_after(&headers, now).map(|it| it.as_secs()), expected, "{text}");
        }
    }
}
