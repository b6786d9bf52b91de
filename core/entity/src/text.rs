//! Code that a generator spells with its own vocabulary, and the rules that keep its names real.

use serde::{Deserialize, Serialize};

use crate::{
    ChatOptions, ChatPrompt, EntityId, Error, ErrorKind, Mention, Rendered, Request, Result,
};

/// The rules for code that is written as text, for one catalog.
///
/// A generator continues the [`prompt`](Self::prompt), and what it has written so far is a
/// *draft*. Each step appends either a few characters or the whole [`name`](crate::Entity::name)
/// of an entity. The rules see only the text, so they hold for a trained pack and for a stock
/// model alike. They are asked several times for each step, and must be quick.
pub trait TextGrammar: Send + Sync {
    /// What the language knows about entities in the light of this request.
    fn hints(&self, _request: &Request) -> Result<Vec<Hint>> {
        Ok(Vec::new())
    }

    /// The text that the draft continues. It describes `listed`, which come best first.
    ///
    /// Tokenizers join white space to what follows, so the prompt does not end with any and the
    /// draft begins with it.
    fn prompt(&self, request: &Request, listed: &[EntityId], reader: Reader) -> Result<String>;

    /// The same for a model that was tuned to chat, where the draft continues the
    /// [`prefill`](ChatPrompt::prefill).
    ///
    /// By default it is made from the prompt for a [stock](Reader::Stock) model, with the request's
    /// stored values left out if the options say so. A language whose prompt quotes stored values
    /// from the catalog must write its own.
    fn chat(
        &self,
        request: &Request,
        listed: &[EntityId],
        options: ChatOptions,
    ) -> Result<ChatPrompt> {
        let text = self.prompt(&options.redact(request), listed, Reader::Stock)?;
        Ok(ChatPrompt::from_completion(&text, options))
    }

    /// Whether the [`chat`](Self::chat) prompt shows the request's [`history`](Request::history).
    /// If not, a follow-up is answered alone, with a warning.
    fn shows_history(&self) -> bool {
        false
    }

    /// Turns a training target into the draft that would give it.
    ///
    /// Every start of the draft is [`Fit::Open`], and each mention is among the
    /// [`names`](Self::names) of the text before it.
    fn mark(&self, request: &Request, code: &str) -> Result<Marked>;

    /// The entities whose name may start right after `draft`, with nothing in between.
    ///
    /// A generator works once on each distinct list, so like places should give the same one.
    fn names(&self, request: &Request, draft: &str) -> Result<Vec<EntityId>>;

    /// Whether `draft`, which may stop in the middle of a word, can still become valid code.
    fn fit(&self, request: &Request, draft: &str) -> Result<Fit>;

    /// Tidies a whole draft into code, and accepts it only if it is well formed and every name in
    /// it exists. It never runs it.
    fn finish(&self, request: &Request, draft: &str) -> Result<Rendered>;

    /// The same for code that was written whole and freely, in reply to a [`chat`](Self::chat)
    /// prompt with no prefill. No other rule has seen it. The error is shown to its writer, so it
    /// should quote the name that does not exist.
    ///
    /// By default the code is taken for a draft, or else for a target to [`mark`](Self::mark).
    fn accept(&self, request: &Request, code: &str) -> Result<Rendered> {
        accept_as_draft(self, request, code)
    }
}

pub(crate) fn accept_as_draft(
    rules: &(impl TextGrammar + ?Sized),
    request: &Request,
    code: &str,
) -> Result<Rendered> {
    let judge = |draft: &str| {
        // A language may keep a rule in `fit` alone, so what that has not passed must not be finished.
        let fit = rules.fit(request, draft)?;
        let end = if let Fit::Ends(end) = fit { end } else { draft.len() };
        let (own, rest) = draft.split_at(draft.floor_char_boundary(end));
        let rendered = rules.finish(request, own)?;
        let fault = if fit == Fit::Dead {
            "the code breaks a rule of its language"
        } else if rest.contains(|it: char| !it.is_whitespace() && it != ';') {
            "more text follows the end of the code"
        } else {
            return Ok(rendered);
        };
        Err(Error::new(ErrorKind::Invalid, fault))
    };
    match judge(&format!(" {}", code.trim_start())) {
        Err(error) if error.kind != ErrorKind::Refused => match rules.mark(request, code) {
            Ok(marked) => judge(&marked.draft),
            Err(_) => Err(error),
        },
        verdict => verdict,
    }
}

/// Who reads a prompt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reader {
    /// A pack, which learned this very wording and needs no instruction. It must never change.
    Pack,
    /// A model that was never trained on the language, and gains from instructions and examples.
    Stock,
}

/// How a draft stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Fit {
    /// It may be, or become, valid code.
    Open,
    /// Nothing that follows can mend it.
    Dead,
    /// The code is over after this many bytes, and the rest is something else.
    Ends(usize),
}

/// How an entity stands to one request.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Hint {
    /// The entity.
    pub entity: EntityId,
    /// How likely it is to be needed whatever the request says, from 0 to 1. When there are too
    /// many entities to weigh, this and the request's words choose among them.
    pub weight: f32,
    /// Traits from a small closed set, which a retriever can learn: `same_class`, `imported`.
    #[serde(default)]
    pub tags: Vec<String>,
}

impl Hint {
    /// A hint with no tags yet.
    pub fn new(entity: EntityId, weight: f32) -> Self {
        Self { entity, weight, tags: Vec::new() }
    }
}

/// A draft, and where it names entities.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Marked {
    /// The text.
    pub draft: String,
    /// In order and apart. The bytes of each are exactly its entity's name.
    #[serde(default)]
    pub mentions: Vec<Mention>,
}

impl Marked {
    /// A draft with no mentions yet.
    pub fn new(draft: impl Into<String>) -> Self {
        Self { draft: draft.into(), mentions: Vec::new() }
    }

    /// Appends an entity's name, and records the mention.
    pub fn push_name(&mut self, entity: EntityId, name: &str) {
        let start = self.draft.len();
        self.draft += name;
        self.mentions.push(Mention { entity, bytes: start..self.draft.len() });
    }
}
