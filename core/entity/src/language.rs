//! The traits that own one kind of code.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::{Catalog, EntityId, Error, ErrorKind, Mask, Request, Result, TextGrammar, Token};

/// One kind of code, such as SQL.
pub trait Language: Send + Sync {
    /// The name that catalogs and packs refer to.
    fn name(&self) -> &str;

    /// The ordinary vocabulary, which [`Token::Keyword`] indexes.
    ///
    /// Packs refer to keywords by text, so a language may add or reorder them, but the meaning
    /// of one must never change. A language that is only written as text has none.
    fn keywords(&self) -> &[Keyword] {
        &[]
    }

    /// Fits the language to a catalog, once for any number of requests.
    fn bind(&self, catalog: &Catalog) -> Result<Box<dyn Grammar>>;
}

/// A [`Language`] fitted to one catalog.
///
/// A language whose code is made of keywords, entities and request words has `encode`, `allowed`
/// and `render`. One whose code must be spelled has [`text`](Self::text). It may have both.
pub trait Grammar: Send + Sync {
    /// Turns a training target into tokens, without [`Token::End`].
    ///
    /// The result passes [`allowed`](Self::allowed) at every step.
    fn encode(&self, _request: &Request, _code: &str) -> Result<Vec<Token>> {
        Err(no_tokens())
    }

    /// The tokens that may follow `prefix`. An empty mask is a dead end.
    fn allowed(&self, _request: &Request, _prefix: &[Token]) -> Result<Mask> {
        Err(no_tokens())
    }

    /// Turns a finished sequence, without [`Token::End`], into code.
    fn render(&self, _request: &Request, _tokens: &[Token]) -> Result<Rendered> {
        Err(no_tokens())
    }

    /// Accepts `code` only if it is well formed and every name in it exists. It never runs it.
    fn check(&self, code: &str) -> Result<()>;

    /// The rules for spelling this code, which decoder-only generators need.
    fn text(&self) -> Option<&dyn TextGrammar> {
        None
    }
}

fn no_tokens() -> Error {
    let message = "this language is only written as text; use a decoder-only base model";
    Error::new(ErrorKind::Unsupported, message)
}

/// A token of a language's ordinary vocabulary.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Keyword {
    /// Its unique, stable spelling: `<=`.
    pub text: String,
    /// A word or two of English that its embedding starts from: `at most`.
    pub gloss: String,
}

impl Keyword {
    /// A keyword and its gloss.
    pub fn new(text: impl Into<String>, gloss: impl Into<String>) -> Self {
        Self { text: text.into(), gloss: gloss.into() }
    }
}

/// Code rendered from tokens.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Rendered {
    /// The text.
    pub code: String,
    /// Each entity that the text names, once, including any that rendering derived.
    pub entities: Vec<EntityId>,
    /// What the user should know, such as a literal that was changed to a stored value.
    pub warnings: Vec<String>,
    /// Runs of the request's words that ask for something which the code does not do.
    pub unused: Vec<Range<usize>>,
    /// How often each sign of a wrong answer shows, by a name that never changes its meaning:
    /// `number_unused`. A pack learns on held-out data what each one weighs.
    pub doubts: BTreeMap<String, u32>,
    /// The statements that must stand before the code: `from app.mail import send`.
    pub imports: Vec<String>,
    /// Other code for the same tokens, where the request does not choose, such as a join along
    /// another path. They become the first alternatives, and their own rivals are ignored.
    pub rivals: Vec<Rendered>,
}

impl Rendered {
    /// Code with no entities and no warnings yet.
    pub fn new(code: impl Into<String>) -> Self {
        Self { code: code.into(), ..Self::default() }
    }

    /// Puts the [`unused`](Self::unused) runs in order, and joins those that touch or overlap.
    pub fn merge_unused(&mut self) {
        self.unused.sort_by_key(|run| run.start);
        self.unused.dedup_by(|next, run| {
            let touches = next.start <= run.end;
            if touches {
                run.end = run.end.max(next.end);
            }
            touches
        });
    }
}
