//! Where a draft stops, and what may yet mend a name before that.

use std::ops::Range;

use ruff_python_ast::{Expr, Stmt};
use ruff_text_size::{Ranged, TextRange};

use super::Analysis;
use crate::language::members::Value;
use crate::language::scope::Use;

/// Its offsets are those of the text that was parsed.
#[derive(Default)]
pub struct Cursor<'a> {
    /// Where the draft's own tokens end. What follows only closes them.
    pub end: usize,
    /// Where its unfinished line starts.
    pub line_start: usize,
    /// Whether the last statement may go on.
    pub is_in_statement: bool,
    /// The start and the text of a last word that may still grow.
    pub word: Option<(usize, &'a str)>,
    /// Whether a `:=` could follow the last token.
    pub may_bind: bool,
    /// Code whose variables a `for` may yet bind, as in `[item.price`.
    pub provisional: Vec<Range<usize>>,
}

/// What a word stands for.
#[derive(Clone, Copy)]
pub enum Slot {
    Bare,
    Member(Value),
}

/// A name, or the start of one.
#[derive(Clone, Copy)]
pub(super) struct Spelling<'a> {
    pub text: &'a str,
    pub is_whole: bool,
}

impl Spelling<'_> {
    pub fn fits(self, name: &str) -> bool {
        if self.is_whole { name == self.text } else { name.starts_with(self.text) }
    }
}

impl<'a> Analysis<'a> {
    pub(super) fn spelling(&self, name: &'a str, range: TextRange) -> Spelling<'a> {
        match self.cursor.and_then(|it| it.word) {
            Some((start, text)) if start == usize::from(range.start()) => {
                Spelling { text, is_whole: false }
            }
            _ => Spelling { text: name, is_whole: true },
        }
    }

    /// Whether it reaches the end of a draft, and may go on.
    pub(super) fn is_last(&self, range: TextRange) -> bool {
        self.cursor.is_some_and(|it| it.is_in_statement && usize::from(range.end()) >= it.end)
    }

    pub(super) fn is_provisional(&self, range: TextRange) -> bool {
        let start = usize::from(range.start());
        self.cursor.is_some_and(|it| it.provisional.iter().any(|it| it.contains(&start)))
    }

    /// Whether the rest of a draft could bind the name at `range`.
    pub(super) fn may_be_bound(&self, range: TextRange) -> bool {
        self.targets.contains(&range)
            || self.is_provisional(range)
            || self.is_last(range) && self.cursor.is_some_and(|it| it.may_bind)
    }

    /// Whether a chain such as `a.b().c` starts with what may turn out to be a comprehension's
    /// variable. One that hides a parameter or a class is too rare to wait for.
    pub(super) fn may_be_rebound(&self, mut chain: &Expr) -> bool {
        loop {
            chain = match chain {
                Expr::Attribute(it) => &it.value,
                Expr::Subscript(it) => &it.value,
                Expr::Call(it) => &it.func,
                Expr::Name(name) => {
                    let parameters = self.scope.map_or(&[][..], |it| &it.header.parameters);
                    return self.is_provisional(name.range)
                        && !name.id.starts_with(char::is_uppercase)
                        && parameters.iter().all(|it| it != name.id.as_str());
                }
                _ => return false,
            };
        }
    }

    /// Holds a whole line to what its starts were held to: the `self.y` of `x = self.y = 0` exists.
    pub(super) fn read_chained(&mut self, targets: &'a [Expr]) {
        let later = targets.iter().skip_while(|it| it.is_attribute_expr()).skip(1);
        let parts =
            later.flat_map(|it| it.as_tuple_expr().map_or(std::slice::from_ref(it), |it| &it.elts));
        for attribute in parts.filter(|it| it.is_attribute_expr()) {
            if self.cursor.is_some() {
                self.value(attribute, Use::Read);
            }
        }
    }

    /// Notes what an `=` after a draft's last statement would bind.
    pub(super) fn find_targets(&mut self, statement: &Stmt) {
        let (last, may_be_attribute) = match statement {
            _ if !self.is_last(statement.range()) => return,
            Stmt::Expr(it) => (&*it.value, true),
            // `x = self.y` is a read all but always, and its name is worth checking at once.
            Stmt::Assign(it) => (&*it.value, it.targets.iter().all(Expr::is_attribute_expr)),
            _ => return,
        };
        let mut waiting = vec![last];
        while let Some(part) = waiting.pop() {
            match part {
                Expr::Tuple(it) => waiting.extend(&it.elts),
                Expr::List(it) => waiting.extend(&it.elts),
                Expr::Starred(it) => waiting.push(&it.value),
                Expr::Name(it) => self.targets.push(it.range),
                Expr::Attribute(it) if may_be_attribute => self.targets.push(it.attr.range),
                Expr::Attribute(_) | Expr::Subscript(_) => {}
                _ => return self.targets.clear(),
            }
        }
    }
}
