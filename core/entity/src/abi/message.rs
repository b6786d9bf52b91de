//! The JSON that has no type elsewhere. The sender borrows and the receiver owns.
//!
//! Either side may come from a later release, so no message refuses a field that it does not know.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{Example, Keyword, Limits, Options, Request, Turn, ValueMatch};

pub(super) fn write(message: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(message).expect("messages are plain data")
}

/// An error says what is wrong with the message.
pub(super) fn read<T: DeserializeOwned>(message: &[u8]) -> Result<T, String> {
    serde_json::from_str(text(message)?).map_err(|error| error.to_string())
}

/// Reads a message that may be left out.
pub(super) fn read_or_default<T: DeserializeOwned + Default>(message: &[u8]) -> Result<T, String> {
    if message.is_empty() { Ok(T::default()) } else { read(message) }
}

pub(super) fn text(bytes: &[u8]) -> Result<&str, String> {
    str::from_utf8(bytes).map_err(|_| "its text is not UTF-8".into())
}

/// The answer to `create`.
#[derive(Serialize, Deserialize)]
pub(super) struct PluginInfo {
    pub name: String,
    #[serde(default)]
    pub language: Option<LanguageInfo>,
    /// The version of the packed encoding, if the plugin has it.
    #[serde(default)]
    pub packing: Option<u32>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct LanguageInfo {
    pub name: String,
    #[serde(default)]
    pub keywords: Vec<Keyword>,
}

/// The message to `open`.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct OpenOptions {
    /// Not [`Limits`], which refuses unknown fields for the sake of the settings file.
    limits: Map<String, Value>,
    cache: Option<String>,
    outline: bool,
    named: BTreeMap<String, Vec<String>>,
    /// Whether to give the catalog packed.
    pub packed: bool,
}

impl OpenOptions {
    pub fn new(Options { limits, cache, outline, named }: &Options, packed: bool) -> Self {
        // JSON cannot carry a path that is not Unicode, and a source works without its cache.
        let cache = cache.as_ref().and_then(|folder| folder.to_str()).map(str::to_owned);
        Self { limits: fields(limits), cache, outline: *outline, named: named.clone(), packed }
    }

    pub fn options(self) -> Result<Options, String> {
        let Self { mut limits, cache, outline, named, .. } = self;
        let known = fields(&Limits::default());
        limits.retain(|name, _| known.contains_key(name));
        let limits = serde_json::from_value(limits.into()).map_err(|error| error.to_string())?;
        Ok(Options { limits, cache: cache.map(Into::into), outline, named })
    }
}

fn fields(limits: &Limits) -> Map<String, Value> {
    read(&write(limits)).expect("limits are a struct")
}

/// The answer to `bind`.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct GrammarInfo {
    pub text: bool,
    /// Whether its chat prompt shows a request's history.
    pub history: bool,
}

/// The message to `diagnose`.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct CodeContext {
    pub file: Option<String>,
}

/// The message that comes with a request.
#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct RequestContext<'a> {
    values: Cow<'a, [ValueMatch]>,
    place: Option<Cow<'a, str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    folder: Option<Cow<'a, Path>>,
    #[serde(skip_serializing_if = "<[Example]>::is_empty")]
    examples: Cow<'a, [Example]>,
    #[serde(skip_serializing_if = "<[Turn]>::is_empty")]
    history: Cow<'a, [Turn]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    recap: Option<Range<usize>>,
}

impl<'a> RequestContext<'a> {
    /// `None` if there is nothing to say.
    pub fn of(request: &'a Request) -> Option<Self> {
        let context = Self {
            values: request.values().into(),
            place: request.place().map(Into::into),
            folder: request.folder().map(Into::into),
            examples: request.examples().into(),
            history: request.history().into(),
            recap: request.recap(),
        };
        (context != Self::default()).then_some(context)
    }

    pub fn attach_to(self, request: Request) -> Request {
        request
            .with_values(self.values.into())
            .with_place(self.place.map(Into::into))
            .with_folder(self.folder.as_deref())
            .with_examples(self.examples.into())
            .with_history(&self.history)
            .with_recap_at(self.recap)
    }
}
