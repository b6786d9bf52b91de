//! A request's words, and the loose way in which they are compared with a manual's.

use std::ops::Range;

use namebound_entity::{Request, word_spans};

/// Words that say nothing about what a command does.
const FILLERS: &str = "a all also an and any are as at be been but by called can do does each \
    every for from has have id if in into is it its name named names no not of on only or other \
    owned owner than that the their them then these this to under use used user using was were \
    when where which while who whose will with within";

/// Words that make a remark of what is in brackets. The `e` is that of "e.g." and "i.e.".
const REMARKS: &str = "as can default defaults e equivalent example like note see similar";

pub struct Words {
    /// In lower case, at the positions of [`Request::words`].
    lower: Vec<String>,
    spans: Vec<Range<usize>>,
    /// Whether each word is part of a path, a pattern or a quotation, and so is not English.
    is_literal: Vec<bool>,
}

impl Words {
    pub fn new(request: &Request) -> Self {
        Self {
            lower: request.words().map(str::to_lowercase).collect(),
            spans: word_spans(request.text()),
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
        let start = self.spans.partition_point(|span| span.end <= bytes.start);
        let end = self.spans.partition_point(|span| span.start < bytes.end).max(start);
        self.is_literal[start..end].fill(true);
        start..end
    }
}

/// Whether `word` is one of the words of `list`.
pub fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|own| own == word)
}

pub fn is_filler(word: &str) -> bool {
    is_in(FILLERS, word)
}

/// Enough of a lower-case word to match its other forms: `delet` for `deleting` and `deletion`.
pub fn stem(word: &str) -> &str {
    let cut = |ending| word.strip_suffix(ending).filter(|rest: &&str| rest.len() >= 3);
    let rest = ["ing", "ies", "ied", "ed", "es", "s", "e", "y"].into_iter().find_map(cut);
    let rest = rest.unwrap_or(word);
    &rest[..rest.floor_char_boundary(5)]
}

/// The runs of letters in `text`.
pub fn letters(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_alphabetic()).filter(|run| !run.is_empty())
}

/// The numbers in `text`, without their signs.
pub fn numbers(text: &str) -> impl Iterator<Item = f64> {
    let runs = text.split(|it: char| !it.is_ascii_digit() && it != '.');
    runs.filter_map(|run| run.trim_matches('.').parse().ok())
}
