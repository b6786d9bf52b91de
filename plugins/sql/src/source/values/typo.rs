//! Which small differences between [bare](crate::spelling::bare) texts may be slips.

/// The shortest word in which an edit is a slip. `Group A` is not `Group B`.
const SHORTEST_EDITED_WORD: usize = 4;

/// Words in which requests are phrased. Among thousands of stored names, each has a neighbour.
pub(super) const REQUEST_WORDS: &str = "above across after along alphabetical amount appear \
    ascending average before belong below better between bigger biggest called cheaper cheapest \
    common compute contain count current descending detail different display distinct during \
    earlier earliest either ending every except fewer fewest first greater greatest group higher \
    highest include including larger largest later latest least letter listed located longer \
    longest lower lowest maximum minimum missing month named neither never newest number older \
    oldest order ordered other people person please recent record result second shorter shortest \
    since single smaller smallest sorted start started starting three total under unique value \
    within without younger youngest";

/// How many edits a typed text of this many characters may hold.
///
/// Most five-letter words are one edit from another, so there it takes the capital of a name.
pub(super) fn allowance(length: usize, has_capital: bool) -> usize {
    match length {
        ..5 => 0,
        5 => usize::from(has_capital),
        6..10 => 1,
        _ => 2,
    }
}

/// The edits between two texts, word by word, or `None` if a word differs that must not.
pub(super) fn edits(typed: &[String], stored: &[String]) -> Option<usize> {
    if typed.len() != stored.len() {
        return None;
    }
    typed.iter().zip(stored).map(|(typed, stored)| word_edits(typed, stored)).sum()
}

fn word_edits(typed: &str, stored: &str) -> Option<usize> {
    if typed == stored {
        return Some(0);
    }
    let is_number = |word: &str| {
        word.contains(char::is_numeric) || word.chars().all(|c| matches!(c, 'i' | 'v' | 'x'))
    };
    let length = typed.chars().count().max(stored.chars().count());
    // A wrong first letter is seldom a slip and often another word: `names`, `James`.
    let may_differ = length >= SHORTEST_EDITED_WORD
        && typed.chars().next() == stored.chars().next()
        && !is_number(typed)
        && !is_number(stored);
    may_differ
        .then(|| strsim::osa_distance(typed, stored))
        .filter(|&edits| edits <= allowance(length, true).max(1))
}

/// The set of a text's characters, hashed to bits. An edit adds or removes at most one.
pub(super) fn signature(text: &str) -> u64 {
    text.chars().fold(0, |bits, character| bits | 1 << (u32::from(character) % 64))
}
