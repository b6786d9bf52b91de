//! The marks that belong to a value, as in `A+`, `C#` and `-5`, and are not its punctuation.

use std::ops::Range;

use namebound_entity::Request;

use super::{bare, is_wordlike};

/// The marks that never tell two words apart. Any other is a sign, but for a few that depend on
/// their place.
const PUNCTUATION: &str =
    "!\"&'(),./:;?[\\]_`{|}´‘’‚“”„«»‹›¡¿·•…—™®©、。，・「」\u{ad}\u{200b}\u{200e}\u{200f}\u{feff}";
const HYPHENS: &str = "-‐‑–−";
/// The longest word that a minus follows within a text: `BBB- bonds`, but not `short- and long`.
const LONGEST_GRADE: usize = 4;
/// The fewest digits of a date or a telephone number, whose groups people part as they like.
const FEWEST_FREELY_GROUPED: usize = 7;

/// Whether two texts have the same signs at the same places.
pub fn same_signs(one: &str, other: &str) -> bool {
    signs(one) == signs(other)
}

/// The words, with the signs that touch them in the request: `A` in "grade A+" is `A+`.
pub fn with_signs(request: &Request, words: Range<usize>) -> Range<usize> {
    let word = |at: usize| request.slice(at..at + 1).unwrap_or_default();
    let touches_next = |at: usize| {
        request.slice(at..at + 2).is_some_and(|pair| !pair.contains(char::is_whitespace))
    };
    let is_joined = |at: usize, other: usize| {
        touches_next(at.min(other)) && word(other).starts_with(is_wordlike)
    };
    let Range { mut start, mut end } = words;
    while end > start && touches_next(end - 1) {
        let is_sign = match word(end) {
            "+" | "#" => !is_joined(end, end + 1) || word(end - 1) == "+",
            "-" | "−" | "*" => {
                !is_joined(end, end + 1) && word(end - 1).chars().count() <= LONGEST_GRADE
            }
            _ => false,
        };
        if !is_sign {
            break;
        }
        end += 1;
    }
    if start > 0
        && matches!(word(start - 1), "-" | "−" | "+")
        && touches_next(start - 1)
        && word(start).starts_with(char::is_numeric)
        && !(start > 1 && is_joined(start - 1, start - 2))
    {
        start -= 1;
    }
    start..end
}

/// Each sign, with the length of the [`bare`] text before it.
fn signs(text: &str) -> Vec<(usize, char)> {
    let trimmed = text.trim_start_matches([' ', '\'', '"', '‘', '“']);
    let is_address = trimmed.starts_with('/')
        || text.contains("://")
        || text.split_once('@').is_some_and(|(user, _)| user.ends_with(is_wordlike));
    let marks = text.char_indices().filter(|&(_, it)| !is_wordlike(it) && !it.is_whitespace());
    marks
        .filter_map(|(at, mark)| {
            let before = &text[..at];
            let after = &text[at + mark.len_utf8()..];
            let mark = if HYPHENS.contains(mark) { '-' } else { mark };
            let is_inner = || before.contains(is_wordlike) && after.contains(is_wordlike);
            (is_address && is_inner() || is_sign(before, mark, after))
                .then(|| (bare(before).len(), mark))
        })
        .collect()
}

fn is_sign(before: &str, mark: char, after: &str) -> bool {
    let follows_word = before.ends_with(is_wordlike);
    let leads_number = after.starts_with(char::is_numeric);
    match mark {
        '-' if leads_number => !follows_word,
        '-' if !after.contains(is_wordlike) => true,
        '-' => {
            let word = before.chars().rev().take_while(|&it| is_wordlike(it)).count();
            (1..=LONGEST_GRADE).contains(&word) && !after.starts_with(is_wordlike)
        }
        '.' => leads_number && !follows_word,
        '#' => follows_word && !leads_number,
        '/' | ':' => {
            let digits = [before, after].map(|side| side.matches(char::is_numeric).count());
            leads_number
                && before.ends_with(char::is_numeric)
                && digits[0] + digits[1] < FEWEST_FREELY_GROUPED
        }
        _ => !PUNCTUATION.contains(mark) && !mark.is_control(),
    }
}
