//! The two calls of OpenAI's API that are needed: the list of models, and a chat's completion.

use std::sync::{Mutex, PoisonError};

use namebound_search::{Message, Reply, Result, Role};
use serde_json::{Map, Value, json};

use super::background::Wait;
use super::client::{Client, Failure};
use crate::Settings;

const MAX_TOKENS: &str = "max_tokens";
/// What OpenAI's reasoning models want in place of [`MAX_TOKENS`].
const MAX_COMPLETION_TOKENS: &str = "max_completion_tokens";
/// Turns thinking off in llama.cpp and vLLM. It is no part of OpenAI's API.
const TEMPLATE_ARGUMENTS: &str = "chat_template_kwargs";

const MOST_LISTED_MODELS: usize = 20;
/// A shorter key, such as `ollama`, is a placeholder, and may be in a reply by chance.
const SHORTEST_KEY: usize = 8;

type Parameters = Map<String, Value>;

pub(super) struct Completions {
    client: Client,
    model: String,
    /// Those that can be done without, as far as the server is known to take them.
    parameters: Mutex<Parameters>,
}

impl Completions {
    pub fn new(client: Client, settings: &Settings) -> Result<Self> {
        let model = match &settings.server_model {
            Some(name) => name.clone(),
            None => only_model(&client).map_err(|failure| client.error(failure))?,
        };
        let parameters = Parameters::from_iter([
            ("temperature".into(), json!(0)),
            (MAX_TOKENS.into(), json!(settings.server_max_tokens)),
            (TEMPLATE_ARGUMENTS.into(), json!({ "enable_thinking": false })),
        ]);
        Ok(Self { client, model, parameters: Mutex::new(parameters) })
    }

    pub fn reply(&self, conversation: &[Message], wait: Wait) -> Result<Reply> {
        let reply = self.complete(conversation, wait).and_then(|answer| read_reply(&answer));
        let reply = reply.map_err(|failure| self.client.error(failure))?;
        let is_echoed = |key: &str| {
            key.len() >= SHORTEST_KEY
                && reply.text.contains(key)
                && !conversation[0].text.contains(key)
        };
        if self.client.key().is_some_and(is_echoed) {
            return Err(self.client.error(Failure::Other("its reply repeats the key".into())));
        }
        Ok(reply)
    }

    fn complete(
        &self,
        conversation: &[Message],
        wait: Wait,
    ) -> std::result::Result<Value, Failure> {
        let messages = Value::from_iter(conversation.iter().map(|message| {
            let role = if message.role == Role::User { "user" } else { "assistant" };
            json!({ "role": role, "content": message.text })
        }));
        let known = || self.parameters.lock().unwrap_or_else(PoisonError::into_inner);
        let mut parameters = known().clone();
        loop {
            let mut body = Value::Object(parameters.clone());
            body["model"] = json!(self.model);
            body["messages"] = messages.clone();
            body["stream"] = json!(false);
            match self.client.call("chat/completions", Some(&body), wait) {
                Err(Failure::Status { status: 400 | 422, ref message })
                    if give_up_parameter(&mut parameters, message) => {}
                Ok(answer) => {
                    // Only now, since the fault may have been another.
                    *known() = parameters;
                    return Ok(answer);
                }
                failure => return failure,
            }
        }
    }
}

/// Leaves out the parameter that a complaint names, or else the one that is not standard.
fn give_up_parameter(parameters: &mut Parameters, complaint: &str) -> bool {
    let named = parameters.keys().find(|name| complaint.contains(*name)).cloned();
    let name = named.as_deref().unwrap_or(TEMPLATE_ARGUMENTS);
    let Some(value) = parameters.remove(name) else { return false };
    if name == MAX_TOKENS {
        parameters.insert(MAX_COMPLETION_TOKENS.into(), value);
    }
    true
}

fn read_reply(answer: &Value) -> std::result::Result<Reply, Failure> {
    let Some(choices) = answer["choices"].as_array() else {
        return Err(Failure::Other(
            "its answer has no choices; check that this is the base of an OpenAI-compatible API"
                .into(),
        ));
    };
    let choice = choices.first().unwrap_or(&Value::Null);
    let mut reply = Reply::new(match &choice["message"]["content"] {
        Value::Array(parts) => {
            let texts = parts.iter().filter(|part| part["type"] == "text");
            texts.filter_map(|part| part["text"].as_str()).collect()
        }
        content => content.as_str().unwrap_or_default().to_owned(),
    });
    let reason = choice["finish_reason"].as_str().unwrap_or_default();
    reply.is_cut = ["length", "model_length", "content_filter", "abort", "error"].contains(&reason);
    Ok(reply)
}

fn only_model(client: &Client) -> std::result::Result<String, Failure> {
    let sleep = |time| {
        std::thread::sleep(time);
        true
    };
    let answer = client.call("models", None, &sleep)?;
    let listed = answer["data"].as_array().into_iter().flatten();
    let names = Vec::from_iter(listed.filter_map(|model| model["id"].as_str()));
    let fix = "name one with --server-model or NAMEBOUND_SERVER_MODEL";
    match names[..] {
        [only] => Ok(only.into()),
        [] => Err(Failure::Other(format!("it lists no model; load one, or {fix}"))),
        _ => {
            let shown = names.iter().take(MOST_LISTED_MODELS).map(|name| client.quote(name));
            let shown = Vec::from_iter(shown).join(", ");
            let more = if names.len() > MOST_LISTED_MODELS { " and more" } else { "" };
            Err(Failure::Other(format!("it has {} models ({shown}{more}); {fix}", names.len())))
        }
    }
}
