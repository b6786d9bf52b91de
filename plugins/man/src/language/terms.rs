//! The loose way in which a request's words are compared with a command's and a manual's.

use namebound_english::{is_function_word, is_in, loose_stem};

/// Words that say no more about a command than those of grammar do.
const VAGUE: &str = "called every id into name named names only other owned owner then under use \
    used user using while will within";
/// Words of grammar that may also be a file's name, an operand or the purpose of a flag.
const TELLING: &str = "about i many more most much s t up us";
/// The bytes of a stem that are compared, so that `deletion` matches `delete`.
const TERM_BYTES: usize = 5;

/// Whether a lower-case word says nothing about what a command does.
pub fn is_filler(word: &str) -> bool {
    is_function_word(word) && !is_in(TELLING, word) || is_in(VAGUE, word)
}

/// Enough of a lower-case word to match its other forms.
pub fn term(word: &str) -> String {
    let mut stem = loose_stem(word);
    stem.truncate(stem.floor_char_boundary(TERM_BYTES));
    stem
}
