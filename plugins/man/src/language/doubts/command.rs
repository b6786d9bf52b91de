//! What a finished command holds, and what its manual pages say of it.

use std::collections::HashSet;

use namebound_entity::{EntityId, Rendered};

use crate::language::english::{is_in, letters, numbers, stem};
use crate::language::index::Index;
use crate::language::tree::{self, Call, Node};

/// Flags whose digit is a character, and no amount.
const NULS: &str = "-print0 -0";

pub struct Command<'a> {
    /// The code in lower case.
    pub text: String,
    pub numbers: Vec<f64>,
    pub calls: Vec<&'a Call>,
    /// The stems of the code, and of the descriptions of its utilities and flags.
    stems: HashSet<String>,
}

impl<'a> Command<'a> {
    pub fn new(index: &Index, nodes: &'a [Node], rendered: &Rendered) -> Self {
        let text = rendered.code.to_lowercase();
        let described = rendered.entities.iter().map(|&id| description(index, id));
        let all = described.fold(text.clone(), |all, own| all + " " + &own);
        Self {
            numbers: text.split(' ').filter(|it| !is_in(NULS, it)).flat_map(numbers).collect(),
            calls: tree::calls(nodes).collect(),
            stems: letters(&all).map(|word| stem(word).to_owned()).collect(),
            text,
        }
    }

    /// Whether the code or a description has a form of one of the words of `list`.
    pub fn speaks_of(&self, list: &str) -> bool {
        list.split(' ').any(|word| self.stems.contains(stem(word)))
    }
}

/// An entity's spellings and the start of its description, in lower case.
pub fn description(index: &Index, id: EntityId) -> String {
    let parts: Vec<_> = index.spellings(id).chain([index.summary(id)]).collect();
    parts.join(" ").to_lowercase()
}
