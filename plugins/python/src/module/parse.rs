//! Ruff's parser, behind a check that keeps its trees shallow.
//!
//! The parser grows its stack without bound, and dropping a tree recurses once for each level. So
//! depth is measured first, on tokens, which takes no stack.

use namebound_entity::Limits;
use ruff_python_ast::token::TokenKind;
use ruff_python_ast::{ModModule, PySourceType};
use ruff_python_parser::{Mode, lexer, parse_unchecked_source};

pub(super) type Parsed = ruff_python_parser::Parsed<ModModule>;

/// Python refuses deeper brackets itself, and a thread's usual stack is ample for this many.
const DEEPEST: usize = 200;

/// `a + b + c` makes a deeper tree with each operator, and generated code has hundreds in a row.
const OPERATORS_PER_LEVEL: usize = 20;

/// Why a text gave no tree.
#[derive(Debug, PartialEq)]
pub(super) enum Failure {
    /// The first error, at a byte offset.
    Syntax(usize, String),
    TooDeep,
    /// Brackets or f-strings do not pair up, or the parser gave up, at no known place.
    Unreadable,
}

#[derive(Clone, Copy)]
pub(super) struct Parser {
    pub nesting: usize,
}

impl Parser {
    pub fn new(limits: &Limits) -> Self {
        Self { nesting: limits.nesting.min(DEEPEST) }
    }

    /// The tree of a text that has no error.
    pub fn parse(self, text: &str) -> Result<Parsed, Failure> {
        self.check(text)?;
        let parsed =
            std::panic::catch_unwind(|| parse_unchecked_source(text, PySourceType::Python))
                .map_err(|_| Failure::Unreadable)?;
        let Some(error) = parsed.errors().iter().min_by_key(|error| error.location.start()) else {
            return Ok(parsed);
        };
        let failure = Failure::Syntax(error.location.start().into(), error.error.to_string());
        // After an error in an f-string, the parser can take for code what was checked as a string.
        // Leaking such a tree is better than overflowing the stack to drop it.
        if self.check_tokens(parsed.tokens().iter().map(|token| token.kind())).is_err() {
            std::mem::forget(parsed);
        }
        Err(failure)
    }

    /// Refuses a text that is not safe to parse.
    pub fn check(self, text: &str) -> Result<(), Failure> {
        let mut lexer = lexer::lex(text, Mode::Module);
        self.check_tokens(std::iter::from_fn(|| Some(lexer.next_token()).filter(|it| !it.is_eof())))
    }

    fn check_tokens(self, tokens: impl Iterator<Item = TokenKind>) -> Result<(), Failure> {
        use TokenKind::*;
        let (mut blocks, mut outer, mut level) = (0usize, Vec::new(), Level::default());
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
        (self.operators, self.operand) = (0, 0);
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
