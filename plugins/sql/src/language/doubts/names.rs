//! Names that the request has and the query lacks, the reverse, and words that name nothing.

use namebound_english::is_in;
use namebound_entity::{EntityId, Likeness, Rendered, ValueMatch};

use super::facts::{columns, is_copied};
use super::vocabulary::affirmed;
use super::{Review, doubt_words, is_unused, operations, scales};
use crate::cells::truth;
use crate::language::number;
use crate::schema;

/// What can stand before an adjective, where a verb cannot. The first word has nothing before it.
const LEADS: &str = " all any every many the our my of for from among which what list show find me";
/// The stems of columns that answer "which" or "who".
const LABELS: &str = "nam titl subject label fname lname";

impl Review<'_> {
    /// Whether a word of the request is like the entity's name.
    pub(super) fn is_said(&self, id: EntityId) -> bool {
        let words = &self.words;
        let is_name =
            |at| words.is_content(at) || self.vocabulary.having(words.stem(at)).contains(&id);
        words.positions().any(|at| is_name(at) && self.vocabulary.suggests(words.stem(at), id))
    }

    /// Whether the word is a part of the name of something in the query, as in `max_speed`.
    pub(super) fn is_named(&self, at: usize) -> bool {
        let stem = self.words.stem(at);
        let is_part = |own: &String| {
            own == stem
                || stem.len() >= 3
                    && own.len() >= 3
                    && (stem.starts_with(own) || own.starts_with(stem))
                || is_in("avg pct", own)
                    && self
                        .vocabulary
                        .having(own)
                        .iter()
                        .any(|&id| self.vocabulary.suggests(stem, id))
        };
        self.facts.chosen.iter().flat_map(|&id| self.vocabulary.stems(id)).any(is_part)
    }

    /// Whether the entity's table is in the query, or one key away from one that is.
    pub(super) fn is_near(&self, id: EntityId) -> bool {
        let table = self.tables.owner(id);
        let mut beside = self.tables.keys().of(table).filter_map(|key| key.across(table));
        self.facts.entities.contains(&table) || beside.any(|it| self.facts.entities.contains(&it))
    }

    /// Whether the column identifies a row, so that its size means nothing.
    pub(super) fn is_key(&self, column: EntityId) -> bool {
        let entity = &self.tables[column];
        let is_sole = self.tables.sole_primary_key(self.tables.owner(column)) == Some(column);
        self.vocabulary.stems(column).last().is_some_and(|last| last == "id")
            || entity.has_tag(schema::NUMBER) && (is_sole || !entity.links.is_empty())
    }

    /// Whether the query has a condition of its own making, which may be what a word meant:
    /// `owner IS NULL` for "unassigned".
    fn has_spare_test(&self) -> bool {
        self.facts.tests().any(|(_, operands)| {
            let is_said = |column| self.is_said(column) && !self.is_key(column);
            !operands.iter().any(is_copied)
                && (operands.iter().skip(1).any(|it| !it.is_literal())
                    || !columns(&operands[0]).into_iter().any(is_said))
        })
    }
}

pub fn check(review: &Review, found: &mut Rendered) {
    let words = &review.words;
    let has_spare_test = review.has_spare_test();
    // Where no word points at the query, its table is a guess, and the user should know why.
    let is_idle = |at| !words.is_copied(at) && (words.is_free(at) || !words.is_content(at));
    let is_adrift = review.tables.tables().nth(1).is_some() && words.positions().all(is_idle);
    let mut lacking = Vec::new();
    for at in words.question().filter(|&at| words.is_content(at) && words.is_free(at)) {
        if is_unused(found, at) || operations::is_cue(words.at(at)) {
            continue;
        }
        let stem = words.stem(at);
        let stems = [Some(stem), affirmed(stem)].into_iter().flatten();
        let like: Vec<_> = stems.flat_map(|stem| review.vocabulary.having(stem)).copied().collect();
        let named = like.iter().copied().filter(|&id| is_spelled_out(review, id, at));
        let is_plain = |id| is_plainly_lacking(review, id, at, has_spare_test);
        if let Some(id) = named.max_by_key(|&id| is_plain(id)) {
            if !lacking.contains(&id) {
                found.add_doubt("name_unused");
                lacking.push(id);
            }
            found.unused.extend(is_plain(id).then_some(at..at + 1));
        } else if is_unexplained(review, at) {
            if !has_spare_test && qualifies(review, at) {
                doubt_words(found, "qualifier_unused", at..at + 1, true);
            } else if like.is_empty() {
                doubt_words(found, "word_unknown", at..at + 1, is_adrift);
            }
        }
    }
    for &id in &review.facts.chosen {
        if review.tables.is_column(id) && !is_supported(review, id) {
            found.add_doubt("column_unasked");
        }
    }
}

/// Whether the request has the whole name of something near the query, with the word at `at`.
fn is_spelled_out(review: &Review, id: EntityId, at: usize) -> bool {
    let words = &review.words;
    let has = |stem: &String| {
        words.has_stem(stem) || affirmed(words.stem(at)) == Some(stem) || stem == "dat"
    };
    review.vocabulary.stems(id).iter().all(has)
        && (review.tables.is_table(id) || review.is_near(id))
}

fn is_plainly_lacking(review: &Review, id: EntityId, at: usize, has_spare_test: bool) -> bool {
    let tables = review.tables;
    let is_here = tables.is_column(id) && review.facts.entities.contains(&tables.owner(id));
    let has_all = review.facts.selects[0].width().is_none();
    // "The number of cities" counts rows, and a referring column's name is that of their kind.
    let is_kind = is_in("of most", review.words.before(at)) || !tables[id].links.is_empty();
    let is_implied = has_spare_test || has_all || is_kind || review.is_key(id);
    is_here && (truth::is_yes_no(&tables[id]) || !is_implied)
}

/// Whether the word is no number, and nothing in the query stores it or is described by it.
fn is_unexplained(review: &Review, at: usize) -> bool {
    let words = &review.words;
    let mut values = review.request.values().iter().filter(|it| it.words.contains(&at));
    let is_described = |&id: &EntityId| {
        let description = review.tables[id].description.to_lowercase();
        description.contains(words.stem(at))
    };
    words.at(at + 1) != "than"
        && words.at(at).len() > 1
        && !review.facts.spells(words.stem(at))
        && number::read(review.request, at, None).is_none()
        && !values.any(|it| review.facts.chosen.contains(&it.entity))
        && !review.facts.entities.iter().any(is_described)
}

/// Whether the word stands as an adjective before the name of a table in the query.
fn qualifies(review: &Review, at: usize) -> bool {
    let words = &review.words;
    let is_next = |&id: &EntityId| {
        review.tables.is_table(id) && review.vocabulary.suggests(words.stem(at + 1), id)
    };
    (is_in(LEADS, words.before(at)) || operations::is_superlative(words.before(at)))
        && words.is_content(at + 1)
        && review.facts.entities.iter().any(is_next)
}

fn is_supported(review: &Review, column: EntityId) -> bool {
    let words = &review.words;
    let entity = &review.tables[column];
    let is_label = || review.vocabulary.stems(column).iter().any(|stem| is_in(LABELS, stem));
    let is_stored = |it: &ValueMatch| it.entity == column && it.likeness < Likeness::Part;
    let is_measure = || review.facts.ranked().any(|value| columns(value).contains(&column));
    review.is_said(column)
        || is_label()
        || review.request.values().iter().any(is_stored)
        || review.is_key(column) && !is_measure()
        || entity.has_tag(schema::TIME) && (operations::speaks_of_time(words) || has_year(review))
        || scales::measures(review, column)
}

fn has_year(review: &Review) -> bool {
    let is_year = |word: &str| word.get(..4).is_some_and(|it| it.parse::<u16>().is_ok());
    review.request.words().any(is_year)
}
