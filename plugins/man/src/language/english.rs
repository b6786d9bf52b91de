//! The loose way in which a request's words are compared with a command's and a manual's.

/// Words that say nothing about what a command does.
const FILLERS: &str = "a all also an and any are as at be been but by called can do does each \
    every for from has have id if in into is it its name named names no not of on only or other \
    owned owner than that the their them then these this to under use used user using was were \
    when where which while who whose will with within";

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
