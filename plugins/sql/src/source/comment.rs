//! What a comment plainly says of its table or column: another name, its codes and its unit.

use namebound_english::is_in;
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

/// The unit that a column's comment plainly states, unless its name states one.
pub(super) fn unit(column: &Column) -> Option<String> {
    stated_unit(&column.comment).filter(|_| unit::in_name(&column.name).is_empty())
}

/// As in "Net amount in US cents", "Weight (g)" and "Price in USD, stored as cents".
fn stated_unit(comment: &str) -> Option<String> {
    // "Position in year", "item(s)" and "level (min)" state none.
    const UNCLEAR: &str = "s m min second minute hour day week month year";
    let comment = comment.to_lowercase();
    let unit_at = |start: usize| {
        let phrase = comment[start..].split(['.', ',', ';', ':', '(', ')']).next()?.trim();
        let is_unit = !is_in(UNCLEAR, phrase) && !unit::declared(phrase).is_empty();
        is_unit.then(|| phrase.to_owned())
    };
    let after = |lead: &str| {
        let leads = comment.match_indices(lead).map(|(at, _)| at);
        let is_word = |&at: &usize| lead == "(" || !comment[..at].ends_with(spelling::is_wordlike);
        leads.filter(is_word).find_map(|at| unit_at(at + lead.len()))
    };
    if let Some(stored) = after("stored as ").or_else(|| after("stored in ")) {
        return Some(stored);
    }
    let phrase = after("in ").or_else(|| after("(")).or_else(|| unit_at(0))?;
    // With another unit or a factor beside it, it may not be the one that is stored.
    let own = unit::declared(&phrase);
    let is_rival = |word: &String| {
        let differs = |other: &unit::Unit| {
            own.iter().any(|it| it.dimension == other.dimension && it != other)
        };
        is_in("100 1000 x100 x1000", word)
            || word.len() > 1 && unit::named(word).iter().any(differs)
    };
    let others = name_words(&comment.replacen(&phrase, " ", 1));
    (!others.iter().any(is_rival)).then_some(phrase)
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
            ("Price in USD, stored as cents", "price|cents"),
            ("Price in USD (cents)", "price|"),
            ("Price in USD, times 100", "price|"),
            ("Reorder level (min)", "reorder level|"),
            ("Weight (g)", "weight|g"),
            ("cents", "cents|cents"),
            ("Budget, in thousands of dollars", "budget|thousands of dollars"),
            ("S = shipped, P = pending", "|"),
            ("Status S = shipped", "status|"),
            ("Item(s) in stock", "item|"),
            ("Day's position in year", "day position|"),
            ("Set by the nightly job whenever any row of the feed fails", "|"),
        ] {
            let found =
                [name(comment, &codes), stated_unit(comment)].map(Option::unwrap_or_default);
            assert_eq!(found.join("|"), expected, "{comment}");
        }
    }
}
