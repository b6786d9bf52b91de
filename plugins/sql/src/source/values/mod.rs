//! Finds the stored values that a request mentions.

mod index;
mod run;
mod typo;

use std::collections::{BTreeMap, HashSet};

use namebound_entity::{Catalog, EntityId, Likeness, Request, ValueMatch, name_words};

use crate::spelling::{self, ending};
use index::{Index, IndexedValue};
use run::{Run, Words};

/// The shortest text that is taken to have lost its accents.
const SHORTEST_UNACCENTED: usize = 3;

/// A database's stored texts.
pub(super) struct Values {
    index: Index,
    /// The words of names and of phrasing, which are never misspelt values.
    known_words: HashSet<String>,
}

/// How far typed words are from a value, closest first. It is a finer [`Likeness`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Distance {
    Exact,
    Spelling,
    Accents,
    Ending,
    Edits(usize),
    Part,
}

impl From<Distance> for Likeness {
    fn from(distance: Distance) -> Self {
        match distance {
            Distance::Exact => Self::Exact,
            Distance::Spelling => Self::Spelling,
            Distance::Accents | Distance::Ending | Distance::Edits(_) => Self::Typo,
            Distance::Part => Self::Part,
        }
    }
}

struct Candidate<'a> {
    stored: &'a IndexedValue,
    words: std::ops::Range<usize>,
    distance: Distance,
}

impl Values {
    /// Indexes the texts of each column in `catalog`.
    pub fn new(catalog: &Catalog, columns: impl Iterator<Item = (EntityId, Vec<String>)>) -> Self {
        let mut index = Index::default();
        for (column, texts) in columns {
            texts.into_iter().for_each(|text| index.insert(column, text));
        }
        let names: HashSet<&str> = catalog.entities.iter().map(|entity| &*entity.name).collect();
        let words: HashSet<String> = names.into_iter().flat_map(name_words).collect();
        let known_words = (words.into_iter())
            .map(|word| spelling::bare(&word))
            .chain(typo::REQUEST_WORDS.split(' ').map(String::from))
            .flat_map(|word| ending::other_numbers(&word).into_iter().chain([word]))
            .collect();
        Self { index, known_words }
    }

    /// The matches, ordered by their words, then by column, likeness and value.
    pub fn lookup(&self, request: &Request) -> Vec<ValueMatch> {
        let words = Words::new(request);
        let mut by_column: BTreeMap<EntityId, Vec<Candidate>> = BTreeMap::new();
        // Edits add fewer characters than an ending can.
        let runs = words.runs(self.index.longest + ending::LONGEST);
        for candidate in runs.flat_map(|run| self.wholes(&words, &run)).chain(self.parts(&words)) {
            by_column.entry(candidate.stored.entity).or_default().push(candidate);
        }
        let mut matches: Vec<ValueMatch> = (by_column.values())
            .flat_map(|rivals| rivals.iter().filter(|own| !is_outdone(own, rivals, &words)))
            .map(|Candidate { stored, words, distance }| {
                ValueMatch::new(stored.entity, words.clone(), &stored.text, (*distance).into())
            })
            .collect();
        matches.sort_by_cached_key(|found| {
            (found.words.start, found.words.end, found.entity, found.likeness, found.value.clone())
        });
        matches
    }

    /// The values that the run may stand for as a whole.
    fn wholes(&self, words: &Words, run: &Run) -> Vec<Candidate<'_>> {
        let mut found: Vec<_> = (self.index.with_bare_text(&run.bare))
            .filter_map(|stored| Some((stored, same_letters(run, &stored.text)?)))
            .collect();
        if run.words.clone().any(|at| words.is_content(at)) {
            for form in ending::other_forms(&run.bare) {
                found.extend(self.index.with_bare_text(&form).map(|it| (it, Distance::Ending)));
            }
            // Words that are stored anywhere are spelt as they were meant.
            if found.is_empty() {
                found.extend(self.misspelt(run));
            }
        }
        (found.into_iter())
            .filter(|(stored, distance)| keeps_stop_words(words, run, &stored.text, *distance))
            .filter_map(|(stored, distance)| {
                let span = words.with_edges(run, &stored.text)?;
                let is_exact = words.text(span.clone()) == stored.text;
                let distance = if is_exact { Distance::Exact } else { distance };
                Some(Candidate { stored, words: span, distance })
            })
            .collect()
    }

    fn misspelt(&self, run: &Run) -> Vec<(&IndexedValue, Distance)> {
        let allowance =
            typo::allowance(run.bare.chars().count(), run.text.contains(char::is_uppercase));
        if allowance == 0 || self.known_words.contains(&run.bare) || spelling::is_common(&run.bare)
        {
            return Vec::new();
        }
        let typed = spelling::bare_words(run.text);
        (self.index.near(&typed, allowance))
            .filter_map(|stored| {
                let edits = typo::edits(&typed, &spelling::bare_words(&stored.text))?;
                let same_numbers = numbers(&run.bare) == numbers(&spelling::bare(&stored.text));
                (edits <= allowance && same_numbers).then_some((stored, Distance::Edits(edits)))
            })
            .collect()
    }

    fn parts<'a>(&'a self, words: &Words) -> impl Iterator<Item = Candidate<'a>> {
        words.bare.iter().enumerate().flat_map(|(at, word)| {
            let part =
                move |stored| Candidate { stored, words: at..at + 1, distance: Distance::Part };
            self.index.with_word(word).map(part)
        })
    }
}

/// The distance to a value whose bare text is the run's.
fn same_letters(run: &Run, value: &str) -> Option<Distance> {
    if spelling::folded(run.text) == spelling::folded(value) {
        return Some(Distance::Spelling);
    }
    (run.bare.chars().count() >= SHORTEST_UNACCENTED).then_some(Distance::Accents)
}

/// The digits of a bare text, with the marks between them.
fn numbers(bare: &str) -> String {
    bare.chars().filter(|c| !c.is_alphabetic()).collect()
}

/// A stop word at either end of a run must be a word of the value, or `to m` would be `Tom`.
fn keeps_stop_words(words: &Words, run: &Run, value: &str, distance: Distance) -> bool {
    let typed = spelling::bare_words(run.text);
    let stored = spelling::bare_words(value);
    let is_kept = |at: usize, typed: Option<&String>, stored: Option<&String>| {
        // The `s` of `John's` is not a word of its own in `typed`.
        let stands_alone = typed == Some(&words.bare[at]);
        // Initials, as in `U.S.`, are not words either.
        let is_initials = distance == Distance::Spelling && !run.text.contains(' ');
        !(words.is_stop_word(at) && stands_alone) || typed == stored || is_initials
    };
    is_kept(run.words.start, typed.first(), stored.first())
        && is_kept(run.words.end - 1, typed.last(), stored.last())
}

/// Whether another value of the column explains the same words better.
///
/// Every spelling and ending of a value is kept, because a query may need them all.
fn is_outdone(own: &Candidate, rivals: &[Candidate], words: &Words) -> bool {
    rivals.iter().any(|rival| {
        let covers =
            || own.words.clone().all(|at| rival.words.contains(&at) || !words.is_content(at));
        let overlaps = rival.words.start < own.words.end && own.words.start < rival.words.end;
        let is_twin = own.distance > Distance::Spelling && rival.stored.text == own.stored.text;
        if own.distance > Distance::Ending || is_twin {
            return overlaps && rival.distance < own.distance && covers();
        }
        // In `C++`, the value `C` is not mentioned.
        let has_sign = || spelling::edges(&rival.stored.text).1.starts_with(['+', '-', '#']);
        rival.words.start == own.words.start
            && rival.words.end > own.words.end
            && words.bare[own.words.end..rival.words.end].iter().all(String::is_empty)
            && has_sign()
    })
}
