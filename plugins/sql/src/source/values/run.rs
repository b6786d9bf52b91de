//! The runs of a request's words that might name a value.

use std::ops::Range;

use namebound_entity::Request;

use crate::spelling;

/// The fewest whole digits of a number that is worth looking up, such as a year or a postcode.
const SHORTEST_NUMBER: usize = 4;

/// A request with what every run needs to know of its words.
pub(super) struct Words<'a> {
    request: &'a Request,
    typed: Vec<&'a str>,
    /// Each word in its bare form, which is empty for punctuation.
    pub bare: Vec<String>,
    has_lower_case: bool,
}

/// Words that start and end with something other than punctuation.
pub(super) struct Run<'a> {
    pub words: Range<usize>,
    pub text: &'a str,
    pub bare: String,
}

impl<'a> Words<'a> {
    pub fn new(request: &'a Request) -> Self {
        let typed: Vec<&str> = request.words().collect();
        let bare = typed.iter().map(|word| spelling::bare(word)).collect();
        Self { request, typed, bare, has_lower_case: request.text().contains(char::is_lowercase) }
    }

    /// The runs of at most `longest` bare characters, but for lone stop words and small numbers.
    pub fn runs(&self, longest: usize) -> impl Iterator<Item = Run<'a>> {
        let is_word = |at: &usize| !self.bare[*at].is_empty();
        (0..self.bare.len()).filter(is_word).flat_map(move |first| {
            (first..self.bare.len())
                .filter(is_word)
                .map(move |last| self.run(first..last + 1))
                .take_while(move |run| run.bare.chars().count() <= longest)
                .filter(|run| !self.is_lone_stop_word(run) && !is_small_number(&run.bare))
        })
    }

    fn run(&self, words: Range<usize>) -> Run<'a> {
        let text = self.text(words.clone());
        Run { words, text, bare: spelling::bare(text) }
    }

    pub fn text(&self, words: Range<usize>) -> &'a str {
        self.request.slice(words).unwrap_or_default()
    }

    /// Whether a word is common and used as such. Capitals or quotes, as in `grade A`,
    /// `state IN` and `answered "no"`, make it a value.
    pub fn is_stop_word(&self, at: usize) -> bool {
        let word = self.typed[at];
        let is_quote = |word: Option<&&str>| {
            word.is_some_and(|word| word.starts_with(['"', '\'', '‘', '’', '“', '”']))
        };
        let is_quoted = is_quote(self.typed[..at].last()) && is_quote(self.typed.get(at + 1));
        let opens_sentence = self.typed[..at].last().is_none_or(|mark| ".?!".contains(mark));
        let in_capitals = self.has_lower_case
            && !word.contains(char::is_lowercase)
            && word != "I"
            && !(word == "A" && opens_sentence);
        spelling::is_common(&self.bare[at]) && !is_quoted && !in_capitals
    }

    /// Whether a word is neither punctuation nor a stop word.
    pub fn is_content(&self, at: usize) -> bool {
        !self.bare[at].is_empty() && !self.is_stop_word(at)
    }

    fn is_lone_stop_word(&self, run: &Run) -> bool {
        run.words.len() == 1 && self.is_stop_word(run.words.start)
    }

    /// The run, grown over the marks that `value` starts and ends with where the request has
    /// them too. It is `None` if a sign is missing: `C` is not `C++`, nor `1500` `-1500`.
    pub fn with_edges(&self, run: &Run, value: &str) -> Option<Range<usize>> {
        let (head, tail) = spelling::edges(value);
        let start = run.words.start;
        let end = run.words.end;
        let before = shared_marks(head.chars().rev(), self.typed[..start].iter().rev());
        let after = shared_marks(tail.chars(), self.typed[end..].iter());
        let needs_before =
            head.ends_with(['-', '.', '<', '>']) && run.bare.starts_with(char::is_numeric);
        let needs_after = tail.chars().take_while(|c| matches!(c, '+' | '-' | '#')).count();
        (before >= usize::from(needs_before) && after >= needs_after)
            .then(|| start - before..end + after)
    }
}

/// How many marks in a row are the words that come next.
fn shared_marks<'a>(
    marks: impl Iterator<Item = char>,
    words: impl Iterator<Item = &'a &'a str>,
) -> usize {
    let pairs = marks.filter(|mark| !mark.is_whitespace()).zip(words);
    pairs.take_while(|(mark, word)| word.starts_with(*mark)).count()
}

fn is_small_number(bare: &str) -> bool {
    let is_plain = bare.chars().all(|c| c.is_ascii_digit() || matches!(c, '.' | ','));
    let whole_digits = bare.chars().take_while(|&c| c != '.').filter(char::is_ascii_digit).count();
    is_plain && whole_digits < SHORTEST_NUMBER
}
