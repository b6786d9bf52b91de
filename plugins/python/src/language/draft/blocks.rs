//! Indentation, and the order of clauses.

use super::Locals;
use crate::language::tidy::{DEEPEST_BLOCK, STEP};
use crate::language::{Refusal, refuse};
use crate::scan::{Kind, Token};

#[derive(Default)]
struct Block<'a> {
    /// The keyword of the line that opened it.
    opener: &'a str,
    /// The keyword of its latest line, which is empty for an expression or an assignment.
    latest: Option<&'a str>,
    /// How many locals there were when that line started.
    locals: usize,
}

impl Block<'_> {
    /// Whether a further line could never run.
    fn is_over(&self) -> bool {
        matches!(self.latest, Some("return" | "raise" | "break" | "continue"))
    }

    fn check_end(&self) -> Result<(), Refusal> {
        match self.latest {
            None => refuse("a block is empty"),
            Some("try") => refuse("a `try` has no `except` or `finally`"),
            Some(_) => Ok(()),
        }
    }

    /// Drops the parameters and variables of a definition that has ended, but not its name.
    fn end_definition(&self, locals: &mut Locals) {
        if matches!(self.latest, Some("def" | "class")) {
            locals.truncate(self.locals + 1);
        }
    }
}

pub(super) struct Blocks<'a> {
    base: usize,
    outer: Vec<Block<'a>>,
    current: Block<'a>,
}

impl<'a> Blocks<'a> {
    pub fn new(base: usize) -> Self {
        Self { base, outer: Vec::new(), current: Block::default() }
    }

    pub fn opener(&self) -> &'a str {
        self.current.opener
    }

    fn column(&self) -> usize {
        self.base + STEP * self.outer.len()
    }

    /// How far the next line can be indented.
    pub fn deepest_column(&self) -> usize {
        if self.current.is_over() { self.column() - STEP } else { self.column() }
    }

    /// Leaves the blocks that a line at `column` is outside of. False if that is all of them.
    pub fn start_line(&mut self, column: usize, locals: &mut Locals) -> Result<bool, Refusal> {
        while column < self.column() {
            self.current.check_end()?;
            let Some(block) = self.outer.pop() else { return Ok(false) };
            block.end_definition(locals);
            self.current = block;
        }
        if column > self.column() {
            return refuse("a line is indented like no block around it");
        } else if self.current.is_over() {
            return refuse("a line can never run");
        } else if self.outer.len() > DEEPEST_BLOCK {
            return refuse("blocks are nested too deeply");
        }
        self.current.locals = locals.len();
        Ok(true)
    }

    /// Checks the first token of a line against the line before it in its block.
    pub fn check_start(&self, token: &Token, is_growing: bool) -> Result<(), Refusal> {
        let latest = self.current.latest.unwrap_or_default();
        let is =
            |word: &str| if is_growing { word.starts_with(token.text) } else { token.is(word) };
        let follows = |words: &[&str]| is_growing || words.contains(&latest);
        let fits = match token.text {
            _ if latest == "try" => is("except") || is("finally"),
            _ if self.current.opener == "match" => is("case"),
            _ if token.kind == Kind::Text => {
                let is_first = self.current.latest.is_none();
                let is_docstring = is_first && matches!(self.current.opener, "def" | "class");
                return if is_docstring { Ok(()) } else { refuse("a string stands alone") };
            }
            "elif" => follows(&["if", "elif"]),
            "else" => follows(&["if", "elif", "for", "while", "except"]),
            "except" => follows(&["except"]),
            "finally" => follows(&["except", "else"]),
            _ => true,
        };
        if fits { Ok(()) } else { refuse(format!("`{}` cannot start this line", token.text)) }
    }

    pub fn end_line(&mut self, keyword: &'a str, opens_block: bool, locals: &mut Locals) {
        self.current.latest = Some(keyword);
        if opens_block {
            let inner = Block { opener: keyword, ..Block::default() };
            self.outer.push(std::mem::replace(&mut self.current, inner));
        } else {
            self.current.end_definition(locals);
        }
    }
}
