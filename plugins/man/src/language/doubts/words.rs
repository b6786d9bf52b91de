//! A request's words, and which of them are English.

use std::ops::Range;

use namebound_english::is_in;
use namebound_entity::Request;

/// Words that make a remark of what is in brackets. The `e` is that of "e.g." and "i.e.".
const REMARKS: &str = "as can default defaults e equivalent example like note see similar";

pub struct Words<'a> {
    request: &'a Request,
    /// In lower case, at the positions of [`Request::words`].
    lower: Vec<String>,
    /// Whether each word is part of a path, a pattern or a quotation, and so is not English.
    is_literal: Vec<bool>,
}

impl<'a> Words<'a> {
    pub fn new(request: &'a Request) -> Self {
        Self {
            lower: request.words().map(str::to_lowercase).collect(),
            request,
            is_literal: vec![false; request.len()],
        }
    }

    pub fn positions(&self) -> Range<usize> {
        0..self.lower.len()
    }

    /// The word at `at`, or nothing if it is part of a literal or out of range.
    pub fn english(&self, at: usize) -> &str {
        if self.is_literal.get(at) == Some(&false) { &self.lower[at] } else { "" }
    }

    /// The English word that is `steps` before `at`.
    pub fn before(&self, at: usize, steps: usize) -> &str {
        at.checked_sub(steps).map_or("", |at| self.english(at))
    }

    /// Whether the word is in brackets that explain and ask for nothing: "(the default is 300)".
    pub fn is_in_remark(&self, at: usize) -> bool {
        let open = self.lower[..at].iter().rposition(|word| is_in("( )", word));
        open.filter(|&open| self.lower[open] == "(").is_some_and(|open| {
            let mut inside = self.lower[open..].iter().take_while(|word| *word != ")");
            inside.any(|word| is_in(REMARKS, word))
        })
    }

    /// Sets aside the words within `bytes` of the text, and returns their positions.
    pub fn mark_literal(&mut self, bytes: Range<usize>) -> Range<usize> {
        let run = self.request.words_in(bytes);
        self.is_literal[run.clone()].fill(true);
        run
    }
}
