//! CodeBLEU (Ren et al., 2020) for Python, as the `codebleu` package computes it.
//!
//! That package departs from the paper in places. Published figures come from it, so it is followed.
//!
//! Single pairs can still differ, since the package parses with an older tree-sitter-python and its
//! data flow depends on Python's hash seed.

mod flow;
mod ngrams;
mod strip;
mod syntax;

use std::collections::HashSet;

use crate::overlap::shared;
use syntax::Grammar;

/// The four parts of CodeBLEU, each from 0 to 100.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CodeBleu {
    /// BLEU-4 over the words between white space.
    pub ngrams: f64,
    /// Its counterpart for recall, in which a keyword counts as five other words.
    pub weighted_ngrams: f64,
    /// The share of the references' subtrees whose shape their predictions have.
    pub syntax: f64,
    /// The share of the references' data flows that their predictions have. `None` if there are none.
    pub data_flow: Option<f64>,
}

/// The CodeBLEU of Python code: [`CodeBleu::score`].
pub fn codebleu(pairs: &[(impl AsRef<str>, impl AsRef<str>)]) -> f64 {
    if pairs.is_empty() { 0.0 } else { CodeBleu::of(pairs).score() }
}

impl CodeBleu {
    /// Compares each prediction with its reference.
    pub fn of(pairs: &[(impl AsRef<str>, impl AsRef<str>)]) -> Self {
        let pairs = pairs.iter().map(|(one, other)| [one.as_ref().trim(), other.as_ref().trim()]);
        let words = |pair: [_; 2]| pair.map(|code| str::split_whitespace(code).collect());
        let words: Vec<_> = pairs.clone().map(words).collect();
        let mut grammar = Grammar::new();
        let mut syntax = Share::NONE;
        let mut data_flow = Share::NONE;
        for pair in pairs {
            let codes = pair.map(strip::comments_and_docstrings);
            let trees = codes.each_ref().map(|code| grammar.parse(code));
            let [wanted, found] = trees.each_ref().map(|it| it.iter().flat_map(syntax::shapes));
            let wanted = Vec::from_iter(wanted);
            let found = HashSet::<_>::from_iter(found);
            syntax.add(wanted.iter().filter(|shape| found.contains(*shape)).count(), wanted.len());
            let [wanted, found] = [0, 1].map(|side| {
                trees[side].as_ref().and_then(|it| flow::of(it, &codes[side])).unwrap_or_default()
            });
            data_flow.add(shared(&wanted, &found).count(), wanted.len());
        }
        Self {
            ngrams: 100.0 * ngrams::plain(&words),
            weighted_ngrams: 100.0 * ngrams::weighted(&words),
            syntax: syntax.percent().unwrap_or(0.0),
            data_flow: data_flow.percent(),
        }
    }

    /// The mean of the parts. Where there is no data flow to match, that part is 100.
    ///
    /// The package also gives 100 where there is some and none matches, so that a corpus of empty
    /// predictions scores 25. Here that part is then 0.
    pub fn score(&self) -> f64 {
        (self.ngrams + self.weighted_ngrams + self.syntax + self.data_flow.unwrap_or(100.0)) / 4.0
    }
}

struct Share {
    matched: usize,
    wanted: usize,
}

impl Share {
    const NONE: Self = Self { matched: 0, wanted: 0 };

    fn add(&mut self, matched: usize, wanted: usize) {
        self.matched += matched;
        self.wanted += wanted;
    }

    fn percent(&self) -> Option<f64> {
        (self.wanted > 0).then(|| 100.0 * self.matched as f64 / self.wanted as f64)
    }
}
