//! What a finished command holds, and what its manual pages say of it.

use std::collections::HashSet;

use namebound_english::{is_in, letters};
use namebound_entity::{EntityId, Rendered};

use crate::language::index::Index;
use crate::language::terms::term;
use crate::language::tree::{self, Call, Node};

/// Flags whose digit is a character, and no amount.
const NULS: &str = "-print0 -0";

pub struct Command<'a> {
    /// The code in lower case.
    pub text: String,
    pub numbers: Vec<f64>,
    pub calls: Vec<&'a Call>,
    /// The terms of the code, and of the descriptions of its utilities and flags.
    terms: HashSet<String>,
}

impl<'a> Command<'a> {
    pub fn new(index: &Index, nodes: &'a [Node], rendered: &Rendered) -> Self {
        let text = rendered.code.to_lowercase();
        let described = rendered.entities.iter().map(|&id| description(index, id));
        let all = described.fold(text.clone(), |all, own| all + " " + &own);
        Self {
            numbers: text.split(' ').filter(|it| !is_in(NULS, it)).flat_map(numbers).collect(),
            calls: tree::calls(nodes).collect(),
            terms: letters(&all).map(term).collect(),
            text,
        }
    }

    /// Whether the code or a description has a form of one of the words of `list`.
    pub fn speaks_of(&self, list: &str) -> bool {
        list.split(' ').any(|word| self.terms.contains(&term(word)))
    }
}

/// An entity's spellings and the start of its description, in lower case.
pub fn description(index: &Index, id: EntityId) -> String {
    let parts: Vec<_> = index.spellings(id).chain([index.summary(id)]).collect();
    parts.join(" ").to_lowercase()
}

/// The numbers in `text`, without their signs.
pub fn numbers(text: &str) -> impl Iterator<Item = f64> {
    let runs = text.split(|it: char| !it.is_ascii_digit() && it != '.');
    runs.filter_map(|run| run.trim_matches('.').parse().ok())
}
