//! Reads a command line, or the start of one, against a catalog.
//!
//! It is one recursive descent: `list` has the shell's syntax, `call` and `flags` a utility's
//! arguments, `word` the quoting, and `expression` bash's arithmetic and conditions. `changes` has
//! what the request allows, and `paths` what its folder does. Where a draft ends, the innermost rule
//! stops the descent and says what it was waiting for.

mod call;
mod changes;
mod expression;
mod flags;
mod list;
mod paths;
mod word;

use namebound_entity::{EntityId, Error, ErrorKind};

use self::paths::PathGuard;
use super::index::Index;
use super::operands::Paths;
use super::request::ParsedRequest;
use super::tree::Node;

const MAX_BYTES: usize = 16 * 1024;
const MAX_DEPTH: usize = 24;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// The text may go on.
    Draft,
    Whole,
    /// Whole, and names that the catalog lacks are let through.
    Lenient,
}

/// The names that may stand where a draft ends.
#[derive(Clone, Copy)]
pub enum Expected {
    Nothing,
    Utility,
    /// The utility that was asked for, or a wrapper of it.
    Place,
    FlagOf(EntityId),
    /// A flag of the wrapper, or the utility that it runs.
    Wrapped {
        wrapper: EntityId,
        is_place: bool,
    },
}

/// Why reading ended without a tree.
pub enum Stop {
    /// The draft ran out.
    Open(Expected),
    /// The draft has a comment from this byte on.
    Comment(usize),
    Wrong(Error),
}

type Step<T> = Result<T, Stop>;

fn wrong<T>(message: impl Into<String>) -> Step<T> {
    Err(Stop::Wrong(Error::new(ErrorKind::Invalid, message)))
}

fn past_limit<T>(message: String) -> Step<T> {
    Err(Stop::Wrong(Error::new(ErrorKind::Limit, message)))
}

/// What a text is read against.
#[derive(Clone, Copy)]
pub struct Rules<'a> {
    pub index: &'a Index,
    /// Without a request, whatever one could have vouched for is accepted.
    pub request: Option<&'a ParsedRequest<'a>>,
    pub mode: Mode,
}

impl Rules<'_> {
    pub fn read(self, text: &str) -> Step<Vec<Node>> {
        if text.len() > MAX_BYTES {
            return past_limit(format!("the command is longer than {MAX_BYTES} bytes"));
        }
        if let Some(it) = text.chars().find(|&it| is_control(it) && it != '\t') {
            return wrong(format!("a command is one line of text, but this has {it:?}"));
        }
        let mut parser = Parser::new(self, text, 0);
        parser.place =
            self.request.and_then(|request| request.place.as_ref()).map(|it| it.0.as_str());
        parser.guard.paths = self.request.filter(|it| it.holds_paths).and_then(Paths::new);
        let nodes = parser.line()?;
        self.check_acts(&nodes).map(|()| nodes)
    }

    /// Reads a text that does not go on.
    pub fn tree(self, text: &str) -> Result<Vec<Node>, Error> {
        self.read(text).map_err(|stop| match stop {
            Stop::Wrong(error) => error,
            _ => Error::new(ErrorKind::Invalid, "the command is unfinished"),
        })
    }

    fn is_lenient(self) -> bool {
        self.mode == Mode::Lenient
    }

    fn request_has(self, text: &str, is_cut: bool) -> bool {
        self.request.is_none_or(|request| request.has(text, is_cut))
    }
}

/// Whether a terminal would act on the character, or reorder the text around it.
pub fn is_control(character: char) -> bool {
    character.is_control()
        || matches!(u32::from(character), 0x200e | 0x200f | 0x2028..=0x202e | 0x2066..=0x2069)
}

struct Parser<'a> {
    rules: Rules<'a>,
    text: &'a str,
    at: usize,
    depth: usize,
    /// The utility that was asked for, until it has been seen.
    place: Option<&'a str>,
    scope: Scope,
    guard: PathGuard<'a>,
    /// Whether text from the request was taken literally where the shell would not have.
    has_shielded: bool,
}

/// The state that a substitution starts afresh.
#[derive(Default)]
struct Scope {
    in_backticks: bool,
    /// The reserved words that would end the innermost block.
    closers: &'static [&'static str],
    /// Whether `;` and `{} +` end the current call.
    in_exec: bool,
    after_braces: bool,
    /// Those of the current command. They go to its end, wherever they were typed.
    redirects: Vec<Node>,
}

impl<'a> Parser<'a> {
    fn new(rules: Rules<'a>, text: &'a str, depth: usize) -> Self {
        let scope = Scope::default();
        let guard = PathGuard { index: rules.index, paths: None };
        Self { rules, text, at: 0, depth, place: None, scope, guard, has_shielded: false }
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn eat(&mut self, text: &str) -> bool {
        let is_next = self.rest().starts_with(text);
        self.at += if is_next { text.len() } else { 0 };
        is_next
    }

    fn is_draft(&self) -> bool {
        self.rules.mode == Mode::Draft
    }

    /// Whether a draft ends here.
    fn is_cut(&self) -> bool {
        self.is_draft() && self.rest().is_empty()
    }

    fn skip_blanks(&mut self) -> Step<()> {
        self.at = self.text.len() - self.rest().trim_start_matches([' ', '\t']).len();
        if self.rest().starts_with('#') {
            if self.is_draft() {
                return Err(Stop::Comment(self.at));
            }
            self.at = self.text.len();
        }
        Ok(())
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Step<T>) -> Step<T> {
        if self.depth >= MAX_DEPTH {
            return past_limit(format!("the command is nested more than {MAX_DEPTH} deep"));
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    fn missing<T>(&self, what: &str) -> Step<T> {
        match self.rest().split_whitespace().next() {
            Some(next) => wrong(format!("expected {what} before `{next}`")),
            None => wrong(format!("expected {what} at the end")),
        }
    }
}
