//! Judges a draft that may stop anywhere. It has no tree, so this goes by tokens.
//!
//! It accepts a subset of Python, in which a name can be judged at its first wrong letter. So
//! `a = total = 0` and `if found := f():`, which bind a new name where a use could stand, are
//! refused.

mod blocks;
mod statement;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::PoisonError;

use namebound_entity::EntityId;

use super::members::Value;
use super::scope::Scope;
use super::verify::parse;
use super::{Refusal, refuse};
use crate::scan::{Kind, Scan, Token, line_start, scan};
use blocks::Blocks;
use statement::{Slot, Statement};

/// This bounds the depth of a statement's tree, and so the stack that it takes.
const MOST_TOKENS_IN_LINE: usize = 1500;

/// A line of up to this many tokens, such as `return None`, may come any number of times.
const TRIVIAL_LINE: usize = 3;

/// The names that the draft has bound so far, the newest last.
type Locals<'a> = Vec<(&'a str, Value)>;

/// Why a walk ended before the draft did.
pub(super) enum Stop {
    Dead(Refusal),
    Ends(usize),
}

impl From<Refusal> for Stop {
    fn from(refusal: Refusal) -> Self {
        Self::Dead(refusal)
    }
}

/// `Ok` if the draft can go on.
pub(super) fn fit(scope: &Scope, draft: &str) -> Result<(), Stop> {
    let scan = scan(draft);
    let mut checker = Checker::new(scope, draft);
    let outcome = checker.run(&scan);
    if !matches!(outcome, Err(Stop::Dead(_))) {
        checker.check_syntax()?;
    }
    match outcome? {
        Some(word) if checker.statement.admits(word, word.end() < draft.len()) => Ok(()),
        Some(word) => Ok(refuse(format!("no name that can stand here starts `{}`", word.text))?),
        None => Ok(()),
    }
}

/// The entities whose name can come next.
pub(super) fn names(scope: &Scope, draft: &str) -> Vec<EntityId> {
    // If a name can start here, this is one.
    let probe = format!("{draft}_");
    let scan = scan(&probe);
    let mut checker = Checker::new(scope, &probe);
    if !matches!(checker.run(&scan), Ok(Some(word)) if word.start == draft.len()) {
        return Vec::new();
    }
    match checker.statement.slot() {
        Slot::Bare => scope.bare.clone(),
        Slot::Member(owner) => {
            let members = scope.members(owner).map_or(&[][..], |it| &it.entities);
            members.iter().copied().filter(|&id| scope.is_offered(id)).collect()
        }
        Slot::New | Slot::Keyword => Vec::new(),
    }
}

/// The draft as far as the first line that is indented less than a body.
pub(super) fn body(draft: &str, indent: usize) -> &str {
    let scan = scan(draft);
    let newlines = scan.tokens.iter().filter(|token| token.kind == Kind::Newline);
    let is_last = |token: &&Token| {
        let mut lines = draft[token.end()..].lines();
        let next = lines.find(|line| !line.trim().is_empty() && !line.trim().starts_with('#'));
        next.is_some_and(|line| crate::scan::indent_at(line, 0) < indent)
    };
    newlines.into_iter().find(is_last).map_or(draft, |token| &draft[..token.start])
}

struct Checker<'a> {
    scope: &'a Scope,
    draft: &'a str,
    blocks: Blocks<'a>,
    statement: Statement<'a>,
    /// The finished logical lines, each with the keyword that starts it.
    lines: Vec<(&'a str, &'a str)>,
    /// The position of the first token of the line that is being read.
    first: usize,
    /// Where the last token ends.
    end: usize,
}

impl<'a> Checker<'a> {
    fn new(scope: &'a Scope, draft: &'a str) -> Self {
        let blocks = Blocks::new(scope.indent());
        let statement = Statement::new(scope, draft);
        Self { scope, draft, blocks, statement, lines: Vec::new(), first: 0, end: 0 }
    }

    /// Reads every token but a last word, which it returns, since what follows decides its role.
    fn run(&mut self, scan: &Scan<'a>) -> Result<Option<Token<'a>>, Stop> {
        let tokens = &scan.tokens;
        for (at, token) in tokens.iter().enumerate() {
            self.check_gap(token.start, at == self.first, token.is_in_field)?;
            if token.kind == Kind::Comment {
                return Ok(refuse("a body has no comments")?);
            } else if scan.reused_quote.is_some_and(|it| it <= token.start) {
                return Ok(refuse("a field holds the quotes of its own string")?);
            } else if at - self.first > MOST_TOKENS_IN_LINE {
                return Ok(refuse("a statement is too long")?);
            }
            let is_growing = token.end() == self.draft.len();
            if at == self.first {
                self.blocks.check_start(token, is_growing)?;
            }
            if token.kind == Kind::Word && at + 1 == tokens.len() && scan.fault.is_none() {
                self.end = token.end();
                self.check_tail(false)?;
                return Ok(Some(*token));
            }
            self.statement.read(token, tokens.get(at + 1))?;
            if token.kind == Kind::Newline {
                self.end_line(&tokens[self.first..at])?;
                self.first = at + 1;
            }
            self.end = token.end();
        }
        let is_at_start = self.first == tokens.len();
        match scan.fault {
            Some((at, fault)) => {
                if is_at_start {
                    let rest = &self.draft[self.end..at];
                    self.check_gap(at - rest.trim_start().len(), true, false)?;
                }
                Ok(refuse(fault)?)
            }
            None => Ok(self.check_tail(is_at_start).map(|()| None)?),
        }
    }

    /// Checks the white space before a token, and at the start of a line enters or leaves blocks.
    fn check_gap(&mut self, start: usize, is_first: bool, is_in_field: bool) -> Result<(), Stop> {
        let gap = &self.draft[self.end..start];
        if is_in_field || !is_first && gap.len() <= 1 && gap != "\n" {
            return Ok(());
        }
        match self.column(gap, is_first)? {
            Some(column) if is_first => {
                let locals = &mut self.statement.locals;
                if !self.blocks.start_line(column, locals)? {
                    return Err(Stop::Ends(self.end.saturating_sub(1)));
                }
                self.statement.start_line(self.blocks.opener());
                Ok(())
            }
            Some(column) if column < self.scope.indent() => {
                Ok(refuse("a bracket is never closed")?)
            }
            _ => Ok(()),
        }
    }

    /// Checks the white space that ends the draft.
    fn check_tail(&self, is_at_start: bool) -> Result<(), Refusal> {
        match self.column(&self.draft[self.end..], is_at_start)? {
            Some(column) if is_at_start && column > self.blocks.deepest_column() => {
                refuse("a line is indented too far")
            }
            _ => Ok(()),
        }
    }

    /// The column that a gap leads to, if it starts a line. Runs of white space are bounded, so
    /// that a generator cannot get lost in one.
    fn column(&self, gap: &str, is_first: bool) -> Result<Option<usize>, Refusal> {
        let (breaks, spaces) = gap.split_at(line_start(gap, gap.len()));
        if self.end == 0 && !self.draft.is_empty() && !gap.starts_with('\n') {
            return refuse("a body starts on a new line");
        }
        let is_stray = |byte| byte != b'\n' && (is_first || byte != b' ' && byte != b'\\');
        let starts_line = is_first || !breaks.is_empty();
        let is_odd = breaks.len() > 4
            || breaks.bytes().any(is_stray)
            || spaces.len() > if starts_line { 200 } else { 8 }
            || spaces.bytes().any(|byte| byte != b' ' && is_stray(byte));
        if is_odd {
            refuse("there is stray white space")
        } else {
            Ok(starts_line.then_some(spaces.len()))
        }
    }

    fn end_line(&mut self, tokens: &[Token<'a>]) -> Result<(), Refusal> {
        let (Some(first), Some(last)) = (tokens.first(), tokens.last()) else { return Ok(()) };
        let line = &self.draft[first.start..last.end()];
        let keyword = self.statement.line_keyword();
        let recent = if tokens.len() > TRIVIAL_LINE { usize::MAX } else { 2 };
        if self.lines.iter().rev().take(recent).filter(|it| it.0 == line).count() >= 2 {
            return refuse("a line comes for the third time");
        }
        self.lines.push((line, keyword));
        self.blocks.end_line(keyword, last.is(":"), &mut self.statement.locals);
        Ok(())
    }

    /// Parses each finished line that has not been seen before.
    fn check_syntax(&self) -> Result<(), Refusal> {
        let mut sound = self.scope.sound_lines.lock().unwrap_or_else(PoisonError::into_inner);
        for &(line, keyword) in &self.lines {
            let mut hasher = DefaultHasher::new();
            (line, keyword).hash(&mut hasher);
            let hash = hasher.finish();
            if !sound.contains(&hash) {
                parse(&alone(line, keyword))?;
                sound.insert(hash);
            }
        }
        Ok(())
    }
}

/// A program that parses if the line can.
fn alone(line: &str, keyword: &str) -> String {
    let block = if line.ends_with(':') { " pass" } else { "" };
    match keyword {
        "elif" | "else" => format!("if _: pass\n{line}{block}"),
        "except" | "finally" => format!("try: pass\n{line}{block}"),
        "try" => format!("{line}{block}\nfinally: pass"),
        "match" => format!("{line}\n case _: pass"),
        "case" => format!("match _:\n {line}{block}"),
        "@" => format!("{line}\ndef _(): pass"),
        _ => format!("{line}{block}"),
    }
}
