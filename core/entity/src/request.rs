//! A request, cut into the words that a model can copy.

use std::ops::Range;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::{EntityId, Turn};

/// Stands between the parts of a follow-up's text.
const SEPARATOR: &str = " | ";

/// One place where a draft or a request names an entity.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mention {
    /// The entity.
    pub entity: EntityId,
    /// Where its name stands in that text.
    pub bytes: Range<usize>,
}

/// What the user asked for.
///
/// Before a model reads a follow-up, the host [adds](Self::with_recap) what was said earlier to its
/// text, so that those words can be looked up and copied too.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Wire", into = "Wire")]
pub struct Request {
    text: String,
    spans: Vec<Range<usize>>,
    values: Vec<ValueMatch>,
    place: Option<String>,
    folder: Option<String>,
    examples: Vec<Example>,
    history: Vec<Turn>,
    recap: Option<Range<usize>>,
    recalled: Vec<Mention>,
}

impl Request {
    /// Cuts `text` into words with [`word_spans`].
    pub fn new(text: impl Into<String>) -> Self {
        let text = text.into();
        Self::of_words(word_spans(&text), text)
    }

    fn of_words(spans: Vec<Range<usize>>, text: String) -> Self {
        Self {
            text,
            spans,
            values: Vec::new(),
            place: None,
            folder: None,
            examples: Vec::new(),
            history: Vec::new(),
            recap: None,
            recalled: Vec::new(),
        }
    }

    /// A request with the words that a host cut, or `None` if one is not a piece of the text.
    pub(crate) fn cut(text: &str, spans: Vec<Range<usize>>) -> Option<Self> {
        let is_sound = spans.iter().all(|span| text.get(span.clone()).is_some())
            && spans.is_sorted_by(|left, right| left.end <= right.start);
        is_sound.then(|| Self::of_words(spans, text.into()))
    }

    pub(crate) fn spans(&self) -> &[Range<usize>] {
        &self.spans
    }

    /// Attaches what [`EntitySource::lookup`](crate::EntitySource::lookup) found.
    pub fn with_values(self, values: Vec<ValueMatch>) -> Self {
        Self { values, ..self }
    }

    /// Says where in the source the code belongs, in its language's terms: the function
    /// `app/orders.py::Cart.total`, or the utility `git commit`.
    pub fn with_place(self, place: Option<String>) -> Self {
        Self { place, ..self }
    }

    /// Where in the source the code belongs, if that was said.
    pub fn place(&self) -> Option<&str> {
        self.place.as_deref()
    }

    /// Says in which folder the code would run, so that a language may read the names in it.
    ///
    /// A path that is not Unicode cannot cross the plugin interface, and counts as none.
    pub fn with_folder(self, folder: Option<&Path>) -> Self {
        Self { folder: folder.and_then(Path::to_str).map(str::to_owned), ..self }
    }

    /// The folder in which the code would run, if that was said. Otherwise none may be read.
    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_deref().map(Path::new)
    }

    /// Attaches a few solved requests that are like this one, nearest first.
    pub fn with_examples(self, examples: Vec<Example>) -> Self {
        Self { examples, ..self }
    }

    /// Solved requests that a prompt may show, nearest first. Their names need not exist here.
    pub fn examples(&self) -> &[Example] {
        &self.examples
    }

    /// Attaches the earlier turns, oldest first, of which it keeps the [last few](Turn::MOST_READ).
    pub fn with_history(self, history: &[Turn]) -> Self {
        let history = history[history.len().saturating_sub(Turn::MOST_READ)..].to_vec();
        Self { history, ..self }
    }

    /// The earlier turns, oldest first. A model that writes tokens has only the [recap](Self::recap).
    pub fn history(&self) -> &[Turn] {
        &self.history
    }

    /// Adds the last code in words, with its `mentions` of entities, and then `earlier` requests.
    /// The typed words keep their positions.
    pub fn with_recap(self, recap: &str, mentions: &[Mention], earlier: &str) -> Self {
        let first_word = self.typed_len();
        let mut text = self.typed().to_owned() + SEPARATOR;
        let start = text.len();
        let recalled = mentions.iter().map(|Mention { entity, bytes }| Mention {
            entity: *entity,
            bytes: start + bytes.start..start + bytes.end,
        });
        text += recap;
        let recap = Some(first_word..word_spans(&text).len());
        if !earlier.is_empty() {
            text = text + SEPARATOR + earlier;
        }
        Self { spans: word_spans(&text), text, recap, recalled: recalled.collect(), ..self }
    }

    /// Says which words are the recap, unless they are out of range.
    pub(crate) fn with_recap_at(self, words: Option<Range<usize>>) -> Self {
        let recap = words.filter(|words| self.slice(words.clone()).is_some());
        Self { recap, ..self }
    }

    /// In a follow-up, the words that tell the last code. The typed words come before them, and
    /// those of earlier requests after.
    pub fn recap(&self) -> Option<Range<usize>> {
        self.recap.clone()
    }

    /// Where the recap names entities, in bytes of the text. Plugins are not told.
    pub fn recalled(&self) -> &[Mention] {
        &self.recalled
    }

    /// The request about another catalog, without the matches and mentions of what that lacks.
    pub fn renumbered(&self, new_id: impl Fn(EntityId) -> Option<EntityId>) -> Self {
        let mut request = self.clone();
        let renumber = |id: &mut EntityId| new_id(*id).map(|new| *id = new).is_some();
        request.values.retain_mut(|found| renumber(&mut found.entity));
        request.recalled.retain_mut(|mention| renumber(&mut mention.entity));
        request
    }

    /// The text: what was typed, and in a follow-up then what was said earlier.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The part of the text that was typed for this request.
    pub fn typed(&self) -> &str {
        match self.recap {
            Some(_) => self.spans[..self.typed_len()].last().map_or("", |it| &self.text[..it.end]),
            None => &self.text,
        }
    }

    /// The number of words in that part.
    pub fn typed_len(&self) -> usize {
        self.recap.as_ref().map_or(self.len(), |words| words.start)
    }

    /// The number of words.
    pub fn len(&self) -> usize {
        self.spans.len()
    }

    /// Whether the text is blank.
    pub fn is_empty(&self) -> bool {
        self.spans.is_empty()
    }

    /// The words, in order.
    pub fn words(&self) -> impl ExactSizeIterator<Item = &str> {
        self.spans.iter().map(|span| &self.text[span.clone()])
    }

    /// The text of a run of words, byte for byte, or `None` if the run is empty or out of range.
    pub fn slice(&self, words: Range<usize>) -> Option<&str> {
        let spans = self.spans.get(words)?;
        Some(&self.text[spans.first()?.start..spans.last()?.end])
    }

    /// The run of words that overlap these bytes of the text.
    pub fn words_in(&self, bytes: Range<usize>) -> Range<usize> {
        let start = self.spans.partition_point(|span| span.end <= bytes.start);
        start..self.spans.partition_point(|span| span.start < bytes.end).max(start)
    }

    /// The stored values that the words mention.
    pub fn values(&self) -> &[ValueMatch] {
        &self.values
    }
}

/// Spans are derived again on arrival, so they always fall on character boundaries.
#[derive(Serialize, Deserialize)]
struct Wire {
    text: String,
    #[serde(default)]
    values: Vec<ValueMatch>,
    #[serde(default)]
    place: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    folder: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    examples: Vec<Example>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    history: Vec<Turn>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    recap: Option<Range<usize>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    recalled: Vec<Mention>,
}

impl From<Wire> for Request {
    fn from(wire: Wire) -> Self {
        let Wire { text, values, place, folder, examples, history, recap, recalled } = wire;
        Self { values, place, folder, examples, history, recalled, ..Self::new(text) }
            .with_recap_at(recap)
    }
}

impl From<Request> for Wire {
    fn from(request: Request) -> Self {
        let Request { text, values, place, folder, examples, history, recap, recalled, .. } =
            request;
        Self { text, values, place, folder, examples, history, recap, recalled }
    }
}

/// A request, with code that answers it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Example {
    /// What was asked for.
    pub request: String,
    /// The answer.
    pub code: String,
}

impl Example {
    /// A request and its code.
    pub fn new(request: impl Into<String>, code: impl Into<String>) -> Self {
        Self { request: request.into(), code: code.into() }
    }
}

/// A run of request words that resembles a value stored under an entity.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ValueMatch {
    /// Where the value is stored.
    pub entity: EntityId,
    /// The positions of the words.
    pub words: Range<usize>,
    /// The value as it is stored.
    pub value: String,
    /// How the two resemble each other.
    pub likeness: Likeness,
}

impl ValueMatch {
    /// A match of `words` with a `value` of `entity`.
    pub fn new(
        entity: EntityId,
        words: Range<usize>,
        value: impl Into<String>,
        likeness: Likeness,
    ) -> Self {
        Self { entity, words, value: value.into(), likeness }
    }

    /// Whether it matches some of the request's words to one of so many entities.
    pub(crate) fn is_within(&self, request: &Request, entities: usize) -> bool {
        self.entity < entities && request.slice(self.words.clone()).is_some()
    }
}

/// How request words resemble a stored value, closest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Likeness {
    /// The same bytes.
    Exact,
    /// The same but for case, spacing or punctuation.
    Spelling,
    /// The same but for a typo or a plural ending. Digits never differ.
    Typo,
    /// One word of a longer value. It hints at the entity, and never stands for the value.
    // Being the weakest, it also stands for any likeness that a later release adds.
    #[serde(other)]
    Part,
}

/// The byte ranges of the words in `text`.
///
/// A word is a number with its inner separators (`3.5`, `1,200`, `2024-01-31`, `9:30`), a run of
/// letters with any digits that follow (`A320`), or one other character that is not white space.
pub fn word_spans(text: &str) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    let mut start = 0;
    while let Some(first) = text[start..].chars().next() {
        let rest = &text[start..];
        let length = if first.is_ascii_digit() {
            number_length(rest)
        } else if first.is_alphabetic() {
            let letters = run_length(rest, |c| c.is_alphabetic() || is_combining_accent(c));
            letters + digits_length(&rest[letters..])
        } else {
            first.len_utf8()
        };
        if !first.is_whitespace() {
            spans.push(start..start + length);
        }
        start += length;
    }
    spans
}

/// The lower-case words in an identifier: `unitPrice_EUR` gives `unit`, `price` and `eur`.
pub fn name_words(name: &str) -> Vec<String> {
    let characters: Vec<char> = name.chars().collect();
    let mut spaced = String::new();
    for (at, &character) in characters.iter().enumerate() {
        if at > 0 && character.is_uppercase() {
            let lower = |by: usize| characters.get(at + by).is_some_and(|c| c.is_lowercase());
            // `HTTPServer` breaks before its last capital; `URLs` and `IDs` do not.
            let ends_acronym = characters[at - 1].is_uppercase() && lower(1) && lower(2);
            if characters[at - 1].is_lowercase() || ends_acronym {
                spaced.push(' ');
            }
        }
        spaced.push(if character.is_alphanumeric() { character } else { ' ' });
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}

fn number_length(text: &str) -> usize {
    let mut end = digits_length(text);
    while let Some(separator @ (b'.' | b'-' | b'/' | b':' | b',')) = text.as_bytes().get(end) {
        let digits = digits_length(&text[end + 1..]);
        // A comma joins thousands only: `1,2,3` is a list.
        if digits == 0 || (*separator == b',' && digits != 3) {
            break;
        }
        end += 1 + digits;
    }
    end
}

fn digits_length(text: &str) -> usize {
    run_length(text, |c| c.is_ascii_digit())
}

fn run_length(text: &str, belongs: impl Fn(char) -> bool) -> usize {
    text.find(|c| !belongs(c)).unwrap_or(text.len())
}

fn is_combining_accent(character: char) -> bool {
    ('\u{300}'..='\u{36f}').contains(&character)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn requests_are_cut_into_copyable_words() {
        for (text, words) in [
            ("over 1,200.50 or 1,2", "over|1,200.50|or|1|,|2"),
            ("since 2024-01-31 9:30.", "since|2024-01-31|9:30|."),
            ("St. John's A320", "St|.|John|'|s|A320"),
            ("Mun\u{303}oz\t<= </s>", "Mun\u{303}oz|<|=|<|/|s|>"),
            (" \n", ""),
        ] {
            assert_eq!(Request::new(text).words().collect::<Vec<_>>().join("|"), words);
        }
    }

    #[test]
    fn a_slice_keeps_the_typed_bytes() {
        let request = Request::new("in St.  John's now");
        assert_eq!(request.slice(1..6), Some("St.  John's"));
        assert_eq!(request.slice(2..2), None);
        assert_eq!(request.slice(6..9), None);
        assert_eq!([4..10, 6..8].map(|bytes| request.words_in(bytes)), [1..4, 3..3]);
    }

    #[test]
    fn a_recap_follows_the_typed_words() {
        let mentions = [Mention { entity: 7, bytes: 7..11 }];
        let request = Request::new("in Rome?").with_recap("select name", &mentions, "all names");
        assert_eq!(request.text(), "in Rome? | select name | all names");
        assert_eq!((request.typed(), request.typed_len()), ("in Rome?", 3));
        assert_eq!(request.slice(request.recap().unwrap()), Some("| select name"));
        assert_eq!(&request.text()[request.recalled()[0].bytes.clone()], "name");
        assert!(request.renumbered(|_| None).recalled().is_empty());
        let sent = serde_json::to_string(&request).unwrap();
        assert_eq!(serde_json::from_str::<Request>(&sent).unwrap(), request);
    }

    #[test]
    fn identifiers_are_cut_at_case_changes_and_punctuation() {
        for (name, words) in [
            ("unitPrice_EUR", "unit price eur"),
            ("HTTPServer", "http server"),
            ("userIDs", "user ids"),
            ("--dry-run", "dry run"),
            ("%", ""),
        ] {
            assert_eq!(name_words(name).join(" "), words);
        }
    }
}
