//! The words by which requests and descriptions are compared.
//!
//! A pack is trained on these exact terms. Changing them needs a new pack format.

use namebound_english::{Word, is_stop_word, stem, words};

/// What a word is matched by, unless it says nothing alone.
pub(super) fn term(word: &Word) -> Option<String> {
    let is_syntax = ["def", "self", "cls"].contains(&&*word.text);
    (word.text.len() > 1 && !is_syntax && !is_stop_word(&word.text)).then(|| stem(&word.text))
}

pub(super) fn terms(text: &str) -> impl Iterator<Item = String> + '_ {
    words(text).filter_map(|word| term(&word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prose_and_identifiers_give_the_same_terms() {
        for text in ["Load the entries", "def loadEntry(self)", "--load_entries é"] {
            assert_eq!(terms(text).take(2).collect::<Vec<_>>(), ["load", "entry"]);
        }
    }
}
