//! The traits that own one kind of code.

use serde::{Deserialize, Serialize};

use crate::{
    Catalog, Diagnostics, Error, ErrorKind, Mask, Rendered, Request, Result, TextGrammar, Token,
};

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

    /// Finds all that is wrong in code that anyone wrote, in the whole language and not only the
    /// part that is generated. It never runs it, and lets pass what it cannot know.
    ///
    /// Lines end with `\n`. `file` is the absolute path at which the code belongs, if it has one.
    /// Bad syntax is a problem, and an error means that the code could not be checked.
    /// By default, what [`check`](Self::check) refuses has one problem.
    fn diagnose(&self, code: &str, _file: Option<&str>) -> Result<Diagnostics> {
        Diagnostics::of_verdict(code, |code| self.check(code))
    }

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
    /// The keyword with which a model says that the source lacks what the request words after it
    /// ask for. The language refuses such tokens.
    pub const MISSING: &str = "<missing>";

    /// A keyword and its gloss.
    pub fn new(text: impl Into<String>, gloss: impl Into<String>) -> Self {
        Self { text: text.into(), gloss: gloss.into() }
    }
}
