//! The forms in which two texts are compared.

use std::ops::RangeInclusive;

use unicode_normalization::UnicodeNormalization;

const COMBINING_ACCENTS: RangeInclusive<char> = '\u{300}'..='\u{36f}';

const STOP_WORDS: &[&str] = &[
    "a", "about", "all", "also", "an", "and", "any", "are", "as", "at", "be", "been", "both",
    "but", "by", "can", "did", "do", "does", "each", "find", "for", "from", "give", "had", "has",
    "have", "how", "i", "if", "in", "is", "it", "its", "list", "many", "me", "more", "most",
    "much", "my", "no", "not", "of", "on", "or", "our", "per", "return", "s", "show", "t", "than",
    "that", "the", "their", "them", "there", "these", "they", "this", "those", "to", "up", "us",
    "was", "we", "were", "what", "when", "where", "which", "who", "whose", "with", "you",
];

/// What is typed for the lower-case letters that Unicode does not split into a letter and accents.
const WHOLE_LETTERS: &[(char, &str)] = &[
    ('æ', "ae"),
    ('ð', "d"),
    ('đ', "d"),
    ('ħ', "h"),
    ('ŀ', "l"),
    ('ł', "l"),
    ('ø', "o"),
    ('œ', "oe"),
    ('ŧ', "t"),
    ('þ', "th"),
];

/// Whether a [`bare`] word is too common to point at a value.
pub(super) fn is_stop_word(word: &str) -> bool {
    STOP_WORDS.binary_search(&word).is_ok()
}

/// Whether the character belongs to a word.
pub(super) fn is_wordlike(character: char) -> bool {
    character.is_alphanumeric() || COMBINING_ACCENTS.contains(&character)
}

/// The text without case, spacing or punctuation.
///
/// A mark stays between two numbers, so `3.5` is not `35` and `2024-1-11` is not `2024-11-1`.
pub(super) fn folded(text: &str) -> String {
    let mut result = String::with_capacity(text.len());
    let mut gap_start = 0;
    for (at, character) in text.char_indices().filter(|&(_, c)| is_wordlike(c)) {
        let gap = &text[gap_start..at];
        if character.is_numeric() && !gap.is_empty() && result.ends_with(char::is_numeric) {
            result.push_str(if matches!(gap, "." | ",") { gap } else { "-" });
        }
        if character.is_ascii() {
            result.push(character.to_ascii_lowercase());
        } else {
            // By way of upper case, `ß` meets `SS` and the two Greek sigmas meet each other.
            let upper = character.to_lowercase().flat_map(char::to_uppercase);
            result.extend(upper.flat_map(char::to_lowercase));
        }
        gap_start = at + character.len_utf8();
    }
    result
}

/// The [`folded`] text without accents.
pub(super) fn bare(text: &str) -> String {
    let folded = folded(text);
    if folded.is_ascii() {
        return folded;
    }
    let mut result = String::with_capacity(folded.len());
    for character in folded.chars().filter(|c| !COMBINING_ACCENTS.contains(c)) {
        // Hangul and kana decompose too, but not into accents.
        let mut parts = character.nfd();
        let base = parts.next().filter(|_| parts.all(|part| COMBINING_ACCENTS.contains(&part)));
        let letter = base.unwrap_or(character);
        match WHOLE_LETTERS.iter().find(|(whole, _)| *whole == letter) {
            Some((_, typed)) => result.push_str(typed),
            None => result.push(letter),
        }
    }
    result
}

/// The [`bare`] words of a text. An apostrophe does not end a word.
pub(super) fn bare_words(text: &str) -> Vec<String> {
    let words = text.split(|c| !is_wordlike(c) && !matches!(c, '\'' | '’'));
    words.map(bare).filter(|word| !word.is_empty()).collect()
}

/// The marks before a text's first word and after its last, without outer space.
pub(super) fn edges(text: &str) -> (&str, &str) {
    let text = text.trim();
    let is_mark = |c| !is_wordlike(c);
    let head = &text[..text.len() - text.trim_start_matches(is_mark).len()];
    (head, &text[text.trim_end_matches(is_mark).len()..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stop_words_are_sorted_for_binary_search() {
        assert!(STOP_WORDS.is_sorted());
    }

    #[test]
    fn folding_keeps_letters_and_the_shape_of_numbers() {
        for (text, expected) in [
            ("St. John’s", "stjohns"),
            ("ŁÓDŹ", "łódź"),
            ("Straße STRASSE", "strassestrasse"),
            ("3.5 kg", "3.5kg"),
            ("2024/1/11", "2024-1-11"),
            ("A-320", "a320"),
        ] {
            assert_eq!(folded(text), expected);
        }
    }

    #[test]
    fn composed_and_combining_accents_are_both_dropped() {
        assert_eq!(bare_words("Łódź, Mun\u{303}oz's İzmir"), ["lodz", "munozs", "izmir"]);
        assert_eq!(
            bare_words("Ǧǿ Nguyễn Ἀθῆναι 서울 ガス"),
            ["go", "nguyen", "αθηναι", "서울", "ガス"]
        );
    }
}
