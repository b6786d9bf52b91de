//! Signs that a query is not what was asked for.
//!
//! `values`, `ideas`, `scales` and `names` compare the `words` of a request with the `facts` of its
//! query. `faults` are wrong whatever was asked.

mod facts;
mod faults;
mod ideas;
mod names;
mod scales;
mod values;
mod vocabulary;
mod words;

use std::ops::Range;

use namebound_entity::{Rendered, Request, Token};

use self::facts::Facts;
pub use self::vocabulary::Vocabulary;
use self::words::Words;
use super::tables::Tables;
use super::tree::Query;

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
    let facts = Facts::new(tokens, query, out);
    let words = Words::new(request, tokens, &out.entities, vocabulary);
    let review = Review { tables, vocabulary, request, facts, words };
    let mut found = Findings(out);
    values::check(&review, &mut found);
    ideas::check(&review, &mut found);
    scales::check(&review, &mut found);
    names::check(&review, &mut found);
    faults::check(&review, &mut found);

    out.merge_unused();
}

struct Findings<'a>(&'a mut Rendered);

impl Findings<'_> {
    fn doubt(&mut self, name: &str) {
        *self.0.doubts.entry(name.into()).or_default() += 1;
    }

    /// A doubt about some words, which the user is shown if it `is_plain`.
    fn words(&mut self, name: &str, words: Range<usize>, is_plain: bool) {
        self.doubt(name);
        self.0.unused.extend(is_plain.then_some(words));
    }

    fn has(&self, at: usize) -> bool {
        self.0.unused.iter().any(|run| run.contains(&at))
    }
}
