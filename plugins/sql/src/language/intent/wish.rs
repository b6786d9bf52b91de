//! Changes that are wished for and not ordered: "old orders should be deleted", "I want them gone".

use super::sentence::{Word, has, is_at};
use super::words::{CHANGED, DESCRIBING, FILLERS, MEASURES, RELATIVES};
use super::{Classifier, is_question};

impl Classifier<'_> {
    /// The participle of a sentence that wishes for a change.
    pub(super) fn wish<'w, 'a>(&self, sentence: &'w [Word<'a>]) -> Option<&'w Word<'a>> {
        let sentence = &sentence[sentence.iter().take_while(|word| word.is(FILLERS)).count()..];
        if is_question(sentence) {
            return None;
        }
        let is_wished = |&at: &usize| {
            let (before, rest) = sentence.split_at(at);
            is_due(before, &rest[0]) || self.is_wanted(before, &rest[0], &rest[1..])
        };
        let participle = &sentence[(1..sentence.len()).find(is_wished)?];
        let shapes = self.has_question && participle.is("removed dropped added replaced");
        (!shapes && !self.is_about_result(&participle.lower, sentence)).then_some(participle)
    }

    /// "I want the orders deleted", but not "I want the orders deleted last week".
    fn is_wanted(&self, before: &[Word], participle: &Word, after: &[Word]) -> bool {
        let is_change = participle.is(CHANGED);
        if !is_change && !participle.is(DESCRIBING)
            || has(before, RELATIVES)
            || has(before, "list number count total with")
        {
            return false;
        }
        let wants = is_at(before, 0, "i i'd we we'd")
            && before.iter().take(4).any(|word| word.is("want need like wish"));
        if ends_with(before, &["be"]) {
            return wants && ends_with(before, &["to", "be"])
                || is_change && is_at(before, 0, "can could let");
        }
        let is_last = after.iter().all(|word| word.is(FILLERS))
            || is_at(after, 0, "to as")
            || is_at(after, 0, "by") && after.get(1).is_some_and(Word::is_number);
        let describes = has(before, "was were been last recently") && !has(before, "wish")
            || ends_with(before, &[MEASURES]);
        let is_one_row = (0..before.len()).any(|start| self.is_one_row(&before[start..]));
        wants && is_last && !describes && (is_change || is_one_row)
    }
}

/// "Old posts should be deleted", but not "posts that should be deleted".
fn is_due(before: &[Word], participle: &Word) -> bool {
    let follows = |modal: &[&str]| {
        ends_with(before, modal) && !ends_with(&before[..before.len() - modal.len()], &[RELATIVES])
    };
    match participle.is(CHANGED) || participle.is(DESCRIBING) {
        true => {
            follows(&["should must shall", "be"])
                || follows(&["need needs has have ought", "to", "be"])
        }
        false => participle.is("deleting removing renaming updating") && follows(&["need needs"]),
    }
}

/// Whether the last words are, in order, one from each list.
fn ends_with(words: &[Word], lists: &[&str]) -> bool {
    let mut pairs = words.iter().rev().zip(lists.iter().rev());
    words.len() >= lists.len() && pairs.all(|(word, list)| word.is(list))
}
