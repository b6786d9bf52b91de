//! Finding a checkpoint's chat template, and running it as `transformers` would.

use std::collections::BTreeMap;

use jiff::civil::DateTime;
use minijinja::syntax::SyntaxConfig;
use minijinja::{Environment, ErrorKind, Value};
use serde::Deserialize;

use crate::weights::Weights;
use crate::{Checkpoint, Error, Result};

/// In bytes, and several times as long as real templates are.
const LONGEST_SOURCE: usize = 64 << 10;
/// Compiling takes no fuel, and its time grows with the square of a chain of operators. Anything
/// that is spelled like one counts, even in text.
const MOST_OPERATORS: usize = 6_000;
const OPERATORS: [&str; 9] = ["+", "-", "*", "/", "%", "~", "and", "or", "not"];
/// About this many instructions, or 64 times as many bytes. A real template needs a few hundred.
const FUEL: u64 = 10_000;
/// Within those limits a template can still nest thousands of lists, which minijinja walks and frees
/// by recursion. Only the pages that it touches take memory.
const STACK_BYTES: usize = 256 << 20;
/// The date that a template is told. With the real one, a request's answer could change overnight.
const TODAY: DateTime = DateTime::constant(2025, 7, 1, 12, 0, 0, 0);

/// The fields of `tokenizer_config.json` that a template depends on.
#[derive(Default, Deserialize)]
struct TokenizerConfig {
    chat_template: Option<Sources>,
    #[serde(flatten)]
    others: BTreeMap<String, serde_json::Value>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Sources {
    One(String),
    Several(Vec<NamedSource>),
}

#[derive(Deserialize)]
struct NamedSource {
    name: String,
    template: String,
}

pub(super) struct Template {
    pub source: String,
    /// The text of `bos_token`, `eos_token` and their like.
    pub tokens: BTreeMap<String, String>,
}

impl Template {
    pub fn find(weights: &Weights) -> Result<Option<Self>> {
        let file = Checkpoint::TOKENIZER_CONFIG;
        let config =
            weights.optional.get(file).map(|json| serde_json::from_slice(json)).transpose();
        let config: TokenizerConfig = config
            .map_err(|error| Error::Checkpoint(format!("{file}: {error}")))?
            .unwrap_or_default();
        let source = match (weights.optional.get(Checkpoint::CHAT_TEMPLATE), config.chat_template) {
            (Some(bytes), _) => str::from_utf8(bytes).map_err(fault)?.to_owned(),
            (None, Some(Sources::One(source))) => source,
            (None, Some(Sources::Several(sources))) => {
                let default = sources.into_iter().find(|it| it.name == "default");
                default.ok_or_else(|| fault("none of the several is named default"))?.template
            }
            (None, None) => return Ok(None),
        };
        if source.len() > LONGEST_SOURCE {
            return Err(fault(format!("it is longer than {LONGEST_SOURCE} bytes")));
        }
        if OPERATORS.iter().map(|it| source.matches(it).count()).sum::<usize>() > MOST_OPERATORS {
            return Err(fault(format!("it has more than {MOST_OPERATORS} operators")));
        }
        let tokens = config.others.iter().filter(|(name, _)| name.ends_with("_token"));
        let tokens = tokens.filter_map(|(name, token)| {
            let text = token.as_str().or(token["content"].as_str())?;
            Some((name.clone(), text.to_owned()))
        });
        Ok((!source.trim().is_empty()).then(|| Self { source, tokens: tokens.collect() }))
    }

    /// The text of a conversation up to where the reply starts, with thinking off. A message is its
    /// role and its content.
    pub fn render(&self, messages: &[(&str, &str)]) -> Result<String> {
        std::thread::scope(|scope| {
            let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
            match thread.spawn_scoped(scope, || self.render_here(messages)) {
                Ok(thread) => thread.join().unwrap_or_else(|_| Err(fault("Jinja crashed on it"))),
                // A browser has no threads.
                Err(_) => self.render_here(messages),
            }
        })
    }

    fn render_here(&self, messages: &[(&str, &str)]) -> Result<String> {
        let message = |&(role, content): &(&str, &str)| {
            Value::from(BTreeMap::from([
                ("role", Value::from(role)),
                ("content", Value::from(content)),
            ]))
        };
        let mut context = BTreeMap::from([
            ("messages", Value::from(Vec::from_iter(messages.iter().map(message)))),
            ("add_generation_prompt", Value::from(true)),
            ("enable_thinking", Value::from(false)),
            ("tools", Value::from(())),
            ("documents", Value::from(())),
        ]);
        context.extend(self.tokens.iter().map(|(name, text)| (name.as_str(), Value::from(text))));
        // Jinja reads every kind of line break as a line feed.
        let source = without_generation_tags(&self.source.replace("\r\n", "\n"));
        environment().and_then(|jinja| jinja.render_str(&source, context)).map_err(fault)
    }
}

fn environment<'a>() -> std::result::Result<Environment<'a>, minijinja::Error> {
    let invalid = |cause: String| minijinja::Error::new(ErrorKind::InvalidOperation, cause);
    let mut jinja = Environment::new();
    jinja.set_syntax(SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build()?);
    jinja.set_fuel(Some(FUEL));
    jinja.set_unknown_method_callback(minijinja_contrib::pycompat::unknown_method_callback);
    jinja.add_function("raise_exception", move |cause: String| Err::<Value, _>(invalid(cause)));
    jinja.add_function("strftime_now", move |format: String| {
        jiff::fmt::strtime::format(format, TODAY).map_err(|error| invalid(error.to_string()))
    });
    Ok(jinja)
}

/// `{% generation %}` only marks a reply for training. A `with` block prints the same, and keeps the
/// tag's effect on the white space around it.
fn without_generation_tags(source: &str) -> String {
    let rename = |tag: &str| {
        let inside = tag.split_once("%}").map_or("", |(inside, _)| inside);
        match inside.trim_matches(|it: char| it.is_whitespace() || "-+".contains(it)) {
            "generation" | "endgeneration" => tag.replacen("generation", "with", 1),
            _ => tag.to_owned(),
        }
    };
    Vec::from_iter(source.split("{%").map(rename)).join("{%")
}

pub(super) fn fault(cause: impl std::fmt::Display) -> Error {
    // A template chooses its own error's text, which must not drive the terminal.
    let cause = cause.to_string().replace(char::is_control, " ");
    Error::Checkpoint(format!("its chat template: {}", &cause[..cause.floor_char_boundary(300)]))
}
