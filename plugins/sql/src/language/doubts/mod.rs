//! Signs that a query is not what was asked for.
//!
//! `values`, `operations`, `scales` and `names` compare the `words` of a request with the `facts`
//! of its query. `faults` are wrong whatever was asked.
//!
//! Packs weigh doubts by name, so a name never changes its meaning. One that ends in `_unused` is a
//! part of the request that the query lacks, and one in `_unasked` the reverse. `word_unknown` is a
//! word that matches nothing, `type_mismatch` and `value_misplaced` a literal that does not fit its
//! column, `repeated` a part that comes twice, and `join_guessed` a join with no declared key.
//! `follows_up` marks any answer that had a history to read.

mod facts;
mod faults;
mod names;
mod operations;
mod scales;
mod values;
mod vocabulary;
mod words;

use std::ops::Range;

use namebound_entity::{Rendered, Request, Token};

use self::facts::Facts;
pub use self::vocabulary::Vocabulary;
use self::words::Words;
use super::{Kw, Query, Tables};

/// A request beside its query.
struct Review<'a> {
    tables: &'a Tables,
    vocabulary: &'a Vocabulary,
    request: &'a Request,
    facts: Facts<'a>,
    words: Words,
}

/// Fills in the doubts and the unused words of a rendered query.
pub fn add(
    tables: &Tables,
    vocabulary: &Vocabulary,
    request: &Request,
    tokens: &[Token],
    query: &Query,
    out: &mut Rendered,
) {
    let mut facts = Facts::new(tokens, query, out);
    // A metric sums, and groups by what stands beside it, with no token for either.
    if facts.chosen.iter().any(|&id| tables.is_metric(id)) {
        facts.keywords.push(Kw::Sum);
        facts.keywords.extend((query.first.items.len() > 1).then_some(Kw::GroupBy));
    }
    let words = Words::new(request, tokens, &out.entities, vocabulary);
    let review = Review { tables, vocabulary, request, facts, words };

    values::check(&review, out);
    operations::check(&review, out);
    scales::check(&review, out);
    names::check(&review, out);
    faults::check(&review, out);

    if request.recap().is_some() {
        out.add_doubt("follows_up");
    }
    out.merge_unused();
}

/// A doubt about some words, which the user is shown if it `is_plain`.
fn doubt_words(found: &mut Rendered, doubt: &str, words: Range<usize>, is_plain: bool) {
    if is_plain { found.add_unused(doubt, words) } else { found.add_doubt(doubt) }
}

/// Whether the user is already shown the word as unused.
fn is_unused(found: &Rendered, at: usize) -> bool {
    found.unused.iter().any(|run| run.contains(&at))
}
