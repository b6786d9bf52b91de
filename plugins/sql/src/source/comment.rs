//! What a comment plainly says of its table or column: another name, its codes and its unit.

use namebound_entity::name_words;

use super::Column;
use crate::cells::codes::{self, Codes};
use crate::cells::unit;
use crate::spelling;

/// The most words of a phrase that counts as a name.
const LONGEST_NAME: usize = 5;

/// The phrase that a comment opens with, if it is short: `date order` for "Date of the order, in UTC".
pub(super) fn name(comment: &str, codes: &Codes) -> Option<String> {
    let phrase = comment.split(['.', ',', ';', ':', '(', '=']).next()?.split(" - ").next()?;
    let is_code = |word: &&str| codes.contains_key(word.trim_matches(['\'', '"']));
    let phrase = Vec::from_iter(phrase.split_whitespace().take_while(|word| !is_code(word)));
    let mut words = name_words(&phrase.join(" "));
    let is_unit = |pair: &[String]| pair[0] == "in" && !unit::named(&pair[1]).is_empty();
    words.truncate(words.windows(2).position(is_unit).unwrap_or(words.len()));
    words.retain(|word| !namebound_english::is_function_word(word));
    (1..=LONGEST_NAME).contains(&words.len()).then(|| words.join(" "))
}

/// The codes that a column's comment lists, unless its rows show that they are none.
pub(super) fn codes(column: &Column) -> Codes {
    let mut codes = codes::in_comment(&column.comment, |code| column.spelling_of(code).is_some());
    codes.retain(|code, _| column.can_hold(code));
    if codes.is_empty() {
        return codes;
    }
    let has_rows = column.sample.examples().next().is_some();
    let are_borne_out = codes.keys().any(|code| column.spelling_of(code).is_some());
    if has_rows && !are_borne_out { Codes::new() } else { codes }
}

/// The unit that a comment states, as "Net amount in US cents" and "Weight (g)" do.
pub(super) fn unit(comment: &str) -> Option<String> {
    let comment = comment.to_lowercase();
    let after_in = comment
        .match_indices("in ")
        .filter(|(at, _)| !comment[..*at].ends_with(spelling::is_wordlike));
    let starts = after_in.chain(comment.match_indices('(')).map(|(at, lead)| at + lead.len());
    let rests = starts.map(|start| &comment[start..]).chain([comment.as_str()]);
    rests.filter_map(|rest| rest.split(['.', ',', ';', ':', '(', ')']).next()).find_map(|phrase| {
        let phrase = phrase.trim();
        // "Position in year" and "item(s)" state none.
        let is_plain =
            !["s", "second", "minute", "hour", "day", "week", "month", "year"].contains(&phrase);
        (is_plain && !unit::declared(phrase).is_empty()).then(|| phrase.to_owned())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comment_gives_a_name_and_a_unit() {
        let codes = Codes::from([("S".into(), Vec::new())]);
        for (comment, expected) in [
            ("Date of the order, in UTC", "date order|"),
            ("Net amount in US cents", "net amount cents|us cents"),
            ("Net amount in cents. Never negative", "net amount|cents"),
            ("Weight (g)", "weight|g"),
            ("cents", "cents|cents"),
            ("Budget, in thousands of dollars", "budget|thousands of dollars"),
            ("S = shipped, P = pending", "|"),
            ("Status S = shipped", "status|"),
            ("Item(s) in stock", "item|"),
            ("Day's position in year", "day position|"),
            ("Set by the nightly job whenever any row of the feed fails", "|"),
        ] {
            let found = [name(comment, &codes), unit(comment)].map(Option::unwrap_or_default);
            assert_eq!(found.join("|"), expected, "{comment}");
        }
    }
}
