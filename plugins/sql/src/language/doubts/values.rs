//! Numbers, quotations, proper names and stored values that no literal uses.

use std::ops::Range;

use namebound_english::is_in;
use namebound_entity::{Likeness, Rendered};

use super::{Review, doubt_words, is_unused, operations};
use crate::calendar;
use crate::cells::truth;
use crate::language::{Kw, number};

const NUMBER: &str = "number_unused";
const VALUE: &str = "value_unused";

const QUOTES: [(&str, &str); 4] = [("\"", "\""), ("'", "'"), ("“", "”"), ("‘", "’")];

pub fn check(review: &Review, found: &mut Rendered) {
    let words = &review.words;
    for run in quotations(review) {
        let is_said = |at: usize| words.at(at).starts_with(char::is_alphanumeric);
        let is_free = run.clone().all(|at| words.is_free(at)) && run.clone().any(is_said);
        if is_free && !may_be_coded(review) {
            doubt_words(found, VALUE, run, true);
        }
    }
    stored(review, found);
    for at in words.question().filter(|&at| !words.is_copied(at)) {
        if is_unused(found, at) {
            continue;
        }
        check_number(review, at, found);
        if is_proper_name(review, at) && words.is_free(at) {
            let goes_on = at > 0 && is_unused(found, at - 1);
            let is_beside_copy = words.copies[at - 1..].iter().take(3).any(|&copies| copies > 0);
            if goes_on {
                found.unused.push(at..at + 1);
            } else {
                doubt_words(found, VALUE, at..at + 1, !is_beside_copy && !may_be_coded(review));
            }
        }
    }
}

/// Whether the query has a value of its own, as `'F'` is for "Female".
fn may_be_coded(review: &Review) -> bool {
    use Kw::*;
    review.facts.has(&[CodeF, CodeM, CodeT, CodeY, CodeN, CodeYes, CodeNo, True, False])
}

fn check_number(review: &Review, at: usize, found: &mut Rendered) {
    let words = &review.words;
    let facts = &review.facts;
    let word = words.at(at);
    let is_digits = word.starts_with(|it: char| it.is_ascii_digit());
    let value = number::read(review.request, at, None);
    if value.is_none() && !is_digits || is_in("first second half double", word) {
        return;
    }
    let value = value.as_deref().unwrap_or(word);
    let is_copied_elsewhere =
        words.positions().any(|it| words.is_copied(it) && words.at(it) == word);
    let is_in_name = || facts.entities.iter().any(|&id| review.tables[id].name.contains(value));
    // "At least one" is a join, "the top one" a limit, and 0 and 1 may be no and yes.
    if is_in("0 1", value)
        || facts.keywords.iter().any(|keyword| keyword.text() == value)
        || is_copied_elsewhere
        || is_in_name()
    {
        return;
    }
    // "The two cities" may only count what the request lists.
    let is_plain = is_digits || is_in("than least most top first last past next", words.before(at));
    doubt_words(found, NUMBER, at..at + 1, is_plain);
}

fn stored(review: &Review, found: &mut Rendered) {
    let words = &review.words;
    let mut done = Vec::new();
    for stored in review.request.values().iter().filter(|it| it.likeness < Likeness::Part) {
        let run = stored.words.clone();
        let is_value = |at| {
            words.is_content(at)
                && words.is_free(at)
                && !operations::is_cue(words.at(at))
                && review
                    .vocabulary
                    .having(words.stem(at))
                    .iter()
                    .all(|&id| review.tables.is_column(id))
        };
        if review.request.slice(run.clone()).is_none()
            || run.end > words.question().end
            || !review.tables.is_column(stored.entity)
            || run.clone().any(|at| words.is_copied(at) || is_unused(found, at))
            || !run.clone().any(is_value)
            || done.contains(&run)
        {
            continue;
        }
        let is_tested = review.facts.tests().any(|it| it.1[0].column() == Some(stored.entity));
        let is_coded = truth::meaning(&stored.value).is_some() && may_be_coded(review);
        if !is_tested && !is_coded && review.is_near(stored.entity) {
            // A plural or a typo is too often a word that only happens to be like a value.
            let is_here = review.facts.entities.contains(&review.tables.owner(stored.entity));
            doubt_words(found, VALUE, run.clone(), is_here || stored.likeness < Likeness::Typo);
            done.push(run);
        }
    }
}

/// Whether the word is a month, or has a capital that no sentence or name in the schema explains.
fn is_proper_name(review: &Review, at: usize) -> bool {
    let words = &review.words;
    let has_capital = |word: &str| word.starts_with(char::is_uppercase);
    let is_month = is_in("in since before after during", words.before(at))
        && calendar::month(words.at(at)).is_some();
    let is_titled = || review.request.words().all(|word| !word.starts_with(char::is_lowercase));
    is_month
        || at > 0
            && !is_in(". ? ! :", words.before(at))
            && review.request.slice(at..at + 1).is_some_and(has_capital)
            && words.is_content(at)
            && !is_in("id ids", words.at(at))
            && !operations::is_cue(words.at(at))
            && !review.facts.spells(words.stem(at))
            && review.vocabulary.having(words.stem(at)).is_empty()
            && !is_titled()
}

/// The runs between quotation marks. An apostrophe in a word or after one opens none.
fn quotations(review: &Review) -> Vec<Range<usize>> {
    let words = &review.words;
    let touches = |at: usize| {
        let pair = review.request.slice(at..at + 2);
        pair.is_some_and(|pair| !pair.contains(char::is_whitespace))
    };
    let is_text = |at| words.at(at).starts_with(char::is_alphanumeric);
    let mut runs = Vec::new();
    let mut at = 0;
    while words.question().contains(&at) {
        let opens = at == 0 || !(touches(at - 1) && is_text(at - 1));
        let closer = QUOTES.iter().find(|it| opens && it.0 == words.at(at)).map(|it| it.1);
        let closes =
            |&end: &usize| Some(words.at(end)) == closer && !(touches(end) && is_text(end + 1));
        if let Some(end) = closer.and_then(|_| (at + 1..words.question().end).find(closes)) {
            runs.push(at + 1..end);
            at = end;
        }
        at += 1;
    }
    runs
}
