//! Ruff's parser, behind a check that keeps its trees shallow.
//!
//! The parser grows its stack without bound, and dropping a tree recurses once for each level. So
//! depth is measured first, on tokens, which takes no stack.
//!
//! That is sound only if the parser meets the same tokens. As it recovers from an error near a
//! template (an f-string or a t-string) it can take strings for code, so a text that may have an
//! error is parsed with its templates blanked out.

use std::ops::Range;

use namebound_entity::Limits;
use ruff_python_ast::token::TokenKind;
use ruff_python_ast::{ModModule, PySourceType};
use ruff_python_parser::{Mode, lexer, parse_unchecked_source};

use super::template;

pub(crate) type Parsed = ruff_python_parser::Parsed<ModModule>;

/// Python refuses deeper brackets itself, and a thread's usual stack is ample for this many.
const DEEPEST: usize = 200;

/// `a + b + c` makes a deeper tree with each operator, and generated code has hundreds in a row.
const OPERATORS_PER_LEVEL: usize = 20;

/// The bytes of the longest template that is parsed. However it is misread, it cannot be too deep.
const LONGEST_TEMPLATE: usize = 1_000;

/// Why a text gave no tree.
#[derive(Debug, PartialEq)]
pub(crate) enum Failure {
    /// The first error, at a byte offset.
    Syntax(usize, String),
    TooDeep,
    /// Brackets or f-strings do not pair up, or the parser gave up, at no known place.
    Unreadable,
}

#[derive(Clone, Copy)]
pub(crate) struct Parser {
    pub nesting: usize,
}

impl Parser {
    pub fn new(limits: &Limits) -> Self {
        Self { nesting: limits.nesting.min(DEEPEST) }
    }

    /// The tree of a text that has no error. In it, a very long template is a plain string.
    pub fn parse(self, text: &str) -> Result<Parsed, Failure> {
        let templates = templates(text)?;
        let parsed = self.parse_around(text, &templates)?;
        if templates.is_empty() {
            return Ok(parsed);
        }
        // No part has an error, so the parser will see the tokens that the check sees.
        let long = templates.iter().filter(|template| template.len() > LONGEST_TEMPLATE);
        let text = template::blank(text, long);
        self.check(&text)?;
        unguarded(&text, 0)
    }

    /// As [`parse`](Self::parse) in half the time, but every template is a plain string.
    pub fn parse_plainly(self, text: &str) -> Result<Parsed, Failure> {
        self.parse_around(text, &templates(text)?)
    }

    fn parse_around(self, text: &str, templates: &[Range<usize>]) -> Result<Parsed, Failure> {
        let plain = template::blank(text, templates.iter());
        let mut has_template = false;
        self.check_tokens(tokens(&plain).inspect(|token| {
            has_template |= matches!(token, TokenKind::FStringStart | TokenKind::TStringStart);
        }))?;
        if has_template {
            return Err(Failure::Unreadable);
        }
        let parsed = unguarded(&plain, 0)?;
        for template in templates {
            let code = &text[template.clone()];
            self.check(code)?;
            if code.len() <= LONGEST_TEMPLATE {
                unguarded(code, template.start)?;
            }
        }
        Ok(parsed)
    }

    /// Refuses a text that is not safe to parse.
    pub fn check(self, text: &str) -> Result<(), Failure> {
        self.check_tokens(tokens(text))
    }

    fn check_tokens(self, tokens: impl Iterator<Item = TokenKind>) -> Result<(), Failure> {
        use TokenKind::*;
        let mut blocks = 0usize;
        let mut outer = Vec::new();
        let mut level = Level::default();
        for token in tokens {
            match token {
                Name | Int | Float | Complex | String | FStringMiddle | TStringMiddle => continue,
                Comment | NonLogicalNewline | And | Or | EqEqual | NotEqual => continue,
                Indent => blocks += 1,
                Dedent => blocks = blocks.saturating_sub(1),
                Newline | Semi if outer.is_empty() => level = Level::default(),
                Comma if level.lambdas == 0 && !level.has_yield => level.end_item(),
                Comma => continue,
                Lambda | Colon | Yield => level.note_reach(token),
                Lpar | Lsqb | Lbrace | FStringStart | TStringStart => {
                    level.operators += usize::from(matches!(token, Lpar | Lsqb));
                    let inner = Level { closer: closer(token), ..Level::default() };
                    outer.push(std::mem::replace(&mut level, inner));
                }
                Rpar | Rsqb | Rbrace | FStringEnd | TStringEnd => {
                    let height = level.height() + 1;
                    let is_paired = level.closer == Some(token);
                    level = outer.pop().filter(|_| is_paired).ok_or(Failure::Unreadable)?;
                    level.operand = level.operand.max(height);
                }
                _ => level.operators += 1,
            }
            if blocks + outer.len() > self.nesting
                || level.height() > self.nesting * OPERATORS_PER_LEVEL
            {
                return Err(Failure::TooDeep);
            }
        }
        if outer.is_empty() { Ok(()) } else { Err(Failure::Unreadable) }
    }
}

fn tokens(text: &str) -> impl Iterator<Item = TokenKind> {
    let mut lexer = lexer::lex(text, Mode::Module);
    std::iter::from_fn(move || Some(lexer.next_token()).filter(|token| !token.is_eof()))
}

fn templates(text: &str) -> Result<Vec<Range<usize>>, Failure> {
    template::find(text).map_err(|at| Failure::Syntax(at, "a string is never closed".into()))
}

/// Parses a text that is known to be shallow, and that starts at `offset` in its file.
fn unguarded(text: &str, offset: usize) -> Result<Parsed, Failure> {
    let parsed = std::panic::catch_unwind(|| parse_unchecked_source(text, PySourceType::Python))
        .map_err(|_| Failure::Unreadable)?;
    match parsed.errors().iter().min_by_key(|error| error.location.start()) {
        Some(first) => Err(Failure::Syntax(
            offset + usize::from(first.location.start()),
            first.error.to_string(),
        )),
        None => Ok(parsed),
    }
}

/// A statement or the inside of a bracket, with an upper bound on the height of its tree.
#[derive(Default)]
struct Level {
    closer: Option<TokenKind>,
    /// Operators since the last comma.
    operators: usize,
    /// The tallest bracket since the last comma.
    operand: usize,
    /// The tallest item before the last comma.
    earlier: usize,
    /// Lambdas whose parameters are still being listed. A comma among those ends nothing.
    lambdas: usize,
    /// Nor does one after `yield`, which takes a whole tuple.
    has_yield: bool,
}

impl Level {
    fn height(&self) -> usize {
        self.earlier.max(self.operators + self.operand)
    }

    fn note_reach(&mut self, token: TokenKind) {
        self.operators += 1;
        match token {
            TokenKind::Lambda => self.lambdas += 1,
            TokenKind::Colon => self.lambdas = self.lambdas.saturating_sub(1),
            _ => self.has_yield = true,
        }
    }

    fn end_item(&mut self) {
        self.earlier = self.earlier.max(self.operators + self.operand);
        self.operators = 0;
        self.operand = 0;
    }
}

fn closer(opener: TokenKind) -> Option<TokenKind> {
    match opener {
        TokenKind::Lpar => Some(TokenKind::Rpar),
        TokenKind::Lsqb => Some(TokenKind::Rsqb),
        TokenKind::Lbrace => Some(TokenKind::Rbrace),
        TokenKind::FStringStart => Some(TokenKind::FStringEnd),
        TokenKind::TStringStart => Some(TokenKind::TStringEnd),
        _ => None,
    }
}
