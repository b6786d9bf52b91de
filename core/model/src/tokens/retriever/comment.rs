//! What the retriever makes of a comment on an entity.
//!
//! A comment's opening phrase is taken as one more name. The more cryptic the real name is, the more
//! the phrase counts, so `f07 -- Order date` is read like `order_date`, and a chatty comment beside
//! a clear name changes little. A pack is trained on these exact numbers.

use namebound_english::{is_stop_word, stem};
use namebound_entity::{Entity, name_words};

use crate::Result;
use crate::family::t5::T5Tokenizer;

/// So much of a comment is read.
const MOST_BYTES: usize = 400;
/// A heading is cut after so many words, stop words included.
const HEADING_WORDS: usize = 10;
/// Beside a clear name, a phrase with more content words than this is a remark and not a name.
const SHORT_HEADING: usize = 4;
/// T5 cuts a real word into pieces of at least about so many letters.
const LETTERS_IN_A_PIECE: f32 = 3.5;

/// The comment on one entity. The default is none.
#[derive(Debug, Default)]
pub(super) struct Comment {
    /// The words of its opening phrase, if that stands for the name. Otherwise empty.
    pub heading: Vec<String>,
    /// All its words but the stop words.
    pub words: Vec<String>,
    /// The share of the name's letters that are in no real word.
    opacity: f32,
}

impl Comment {
    /// An entity with no comment has its first alias as one.
    pub fn of(entity: &Entity, pieces: &T5Tokenizer) -> Result<Self> {
        let Some(text) = text_of(entity).or(entity.aliases.first().map(String::as_str)) else {
            return Ok(Self::default());
        };
        let words = content(name_words(text));
        let opacity = opacity(&entity.name, &words, pieces)?;
        let mut heading = opening_phrase(text);
        if opacity == 0.0 && content(heading.clone()).len() > SHORT_HEADING {
            heading.clear();
        }
        Ok(Self { heading, words, opacity })
    }

    /// How strongly a word of the heading links, where one of the name has 1.
    pub fn strength(&self) -> f32 {
        (0.5 + self.opacity).min(1.0)
    }

    /// The heading's share of the entity's vector.
    pub fn share(&self) -> f32 {
        if self.heading.is_empty() { 0.0 } else { 0.15 + 0.6 * self.opacity }
    }
}

/// The content words of each alias. One that only repeats the comment is left to the [`Comment`].
pub(super) fn synonyms(entity: &Entity) -> impl Iterator<Item = Vec<String>> {
    let said = text_of(entity).map(name_words).unwrap_or_default();
    let aliases = entity.aliases.iter().map(|alias| content(name_words(alias)));
    aliases.filter(move |words| !words.iter().all(|word| said.contains(word)))
}

/// The words without the stop words.
pub(super) fn content(mut words: Vec<String>) -> Vec<String> {
    words.retain(|word| !is_stop_word(word));
    words
}

fn text_of(entity: &Entity) -> Option<&str> {
    let text = entity.properties.get(Entity::COMMENT)?;
    Some(&text[..text.floor_char_boundary(MOST_BYTES)])
}

/// `date of the order` for "The date of the order, in UTC", and nothing for "S = shipped".
fn opening_phrase(text: &str) -> Vec<String> {
    let clause = text.split(|mark| ",;:.([=\n–—".contains(mark)).next().unwrap_or_default();
    let words = name_words(clause.split(" - ").next().unwrap_or_default()).into_iter();
    let words = Vec::from_iter(words.skip_while(|word| is_stop_word(word)).take(HEADING_WORDS));
    let is_worded = words.iter().any(|word| word.matches(char::is_alphabetic).count() > 1);
    if is_worded { words } else { Vec::new() }
}

fn opacity(name: &str, comment: &[String], pieces: &T5Tokenizer) -> Result<f32> {
    let mut letters = 0;
    let mut cryptic = 0;
    for word in name_words(name) {
        let length = word.chars().count();
        let count = pieces.of_word(&word)?.len();
        let is_known = count == 1 || length as f32 >= LETTERS_IN_A_PIECE * count as f32;
        let is_real = length > 2 && is_known && word.chars().all(char::is_alphabetic)
            || word == "id"
            || is_stop_word(&word)
            || comment.iter().any(|said| stem(said) == stem(&word));
        letters += length;
        cryptic += if is_real { 0 } else { length };
    }
    Ok(if letters == 0 { 1.0 } else { cryptic as f32 / letters as f32 })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_heading_is_the_opening_phrase_if_that_has_words() {
        for (comment, heading) in [
            ("The date of the order, in UTC", "date of the order"),
            ("Order status: S = shipped", "order status"),
            ("Net amount (cents)", "net amount"),
            ("E-mail - may be empty", "e mail"),
            ("S = shipped, P = pending", ""),
            ("1=new; 2=done", ""),
        ] {
            assert_eq!(opening_phrase(comment).join(" "), heading);
        }
    }

    #[test]
    fn an_alias_that_repeats_the_comment_is_no_synonym() {
        let mut entity = Entity::new("column", "dt");
        entity.properties.insert(Entity::COMMENT.into(), "Date of the order".into());
        entity.aliases = vec!["date order".into(), "day of sale".into(), "%".into()];
        assert_eq!(Vec::from_iter(synonyms(&entity)), [["day", "sale"]]);
    }
}
