//! Cuts a request into sentences of whole words, in which a quotation is one word.

use namebound_english::is_in;

const QUOTES: [(char, char); 5] = [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’'), ('`', '`')];
const STOPS: [char; 5] = ['.', '?', '!', ';', ':'];

/// A run without spaces, such as `drop-off` and `Bob's`, or a comma or a quotation.
pub(super) struct Word<'a> {
    pub typed: &'a str,
    pub lower: String,
}

impl<'a> Word<'a> {
    fn new(typed: &'a str) -> Self {
        Self { typed, lower: typed.to_lowercase().replace('’', "'") }
    }

    /// Whether it is one of the words of `list`.
    pub fn is(&self, list: &str) -> bool {
        is_in(list, &self.lower)
    }

    pub fn is_quotation(&self) -> bool {
        self.typed.starts_with(QUOTES.map(|(opening, _)| opening))
    }

    pub fn is_number(&self) -> bool {
        self.typed.trim_start_matches(['#', '$', '€', '£']).starts_with(char::is_numeric)
    }

    /// Whether it is quoted or written as a proper name.
    pub fn is_name(&self) -> bool {
        self.is_quotation()
            || self.typed.starts_with(char::is_uppercase) && self.typed.contains(char::is_lowercase)
    }
}

/// Whether the word at `at` is one of the words of `list`.
pub(super) fn is_at(words: &[Word], at: usize, list: &str) -> bool {
    words.get(at).is_some_and(|word| word.is(list))
}

/// Whether any of the words is one of those of `list`.
pub(super) fn has(words: &[Word], list: &str) -> bool {
    words.iter().any(|word| word.is(list))
}

pub(super) fn sentences(text: &str) -> Vec<Vec<Word<'_>>> {
    let mut sentences = Vec::new();
    let mut words = Vec::new();
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let start = quotation(rest).unwrap_or(0);
        let end = rest[start..].find(char::is_whitespace).map_or(rest.len(), |at| start + at);
        let word = rest[..end].trim_end_matches(|it| it == ',' || STOPS.contains(&it));
        let marks = &rest[word.len()..end];
        words.extend((!word.is_empty()).then(|| Word::new(word)));
        if marks.contains(STOPS) {
            sentences.push(std::mem::take(&mut words));
        } else if !marks.is_empty() {
            words.push(Word::new(","));
        }
        rest = rest[end..].trim_start();
    }
    sentences.push(words);
    sentences
}

/// The length of the quotation that `text` starts with.
fn quotation(text: &str) -> Option<usize> {
    let (opening, closing) = QUOTES.into_iter().find(|(opening, _)| text.starts_with(*opening))?;
    let ends = text.match_indices(closing).map(|(at, mark)| at + mark.len());
    ends.filter(|&end| end > opening.len_utf8())
        .find(|&end| !text[end..].starts_with(char::is_alphanumeric))
}
