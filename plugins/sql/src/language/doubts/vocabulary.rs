//! The words of a schema's names, and the loose way in which a request's are compared with them.

use std::collections::HashMap;

use namebound_english::{is_in, loose_stem};
use namebound_entity::{EntityId, name_words};

use crate::language::Tables;

/// Parts of a name that a request leaves out: "shipped" for `shipped_at`.
const AFFIXES: &str = "a at by dt flag flg has in is of on the to yn";

#[derive(Default)]
pub struct Vocabulary {
    /// The stems of each entity's name.
    stems: HashMap<EntityId, Vec<String>>,
    /// Those of its aliases.
    other_stems: HashMap<EntityId, Vec<String>>,
    entities: HashMap<String, Vec<EntityId>>,
}

impl Vocabulary {
    pub fn new(tables: &Tables) -> Self {
        let mut vocabulary = Self::default();
        for id in tables.tables().chain(tables.columns()).chain(tables.metrics()) {
            let stems = stems_of(&tables[id].name);
            if !tables[id].aliases.is_empty() {
                vocabulary.other_stems.insert(id, stems_of(&tables[id].aliases.join(" ")));
            }
            for stem in &stems {
                vocabulary.entities.entry(stem.clone()).or_default().push(id);
            }
            vocabulary.stems.insert(id, stems);
        }
        vocabulary
    }

    pub fn stems(&self, id: EntityId) -> &[String] {
        self.stems.get(&id).map_or(&[], Vec::as_slice)
    }

    /// The tables and columns whose names have this stem.
    pub fn having(&self, stem: &str) -> &[EntityId] {
        self.entities.get(stem).map_or(&[], Vec::as_slice)
    }

    /// Whether a request word with this stem may speak of the entity.
    pub fn suggests(&self, stem: &str, id: EntityId) -> bool {
        let others = self.other_stems.get(&id).into_iter().flatten();
        self.stems(id).iter().chain(others).any(|own| is_akin(stem, own))
    }
}

fn stems_of(name: &str) -> Vec<String> {
    let words = name_words(name);
    let words = words.iter().map(|word| word.trim_end_matches(char::is_numeric));
    words.filter(|word| !word.is_empty() && !is_in(AFFIXES, word)).map(loose_stem).collect()
}

/// The stem without a prefix that denies it: `verif` for "unverified".
pub fn affirmed(stem: &str) -> Option<&str> {
    let rest = |prefix| stem.strip_prefix(prefix).filter(|rest| rest.len() >= 3);
    ["un", "in", "non", "dis"].into_iter().find_map(rest)
}

/// Whether a request's stem is like one from a name, which may be cut short or run together.
fn is_akin(said: &str, own: &str) -> bool {
    let shared = said.bytes().zip(own.bytes()).take_while(|(a, b)| a == b).count();
    let is_abbreviation = || {
        let mut rest = said.chars();
        (3..=4).contains(&own.len()) && own.chars().all(|wanted| rest.any(|it| it == wanted))
    };
    let is_typo = || said.len() >= 5 && strsim::osa_distance(said, own) == 1;
    said == own
        || shared >= 5
        || said.len() >= 3 && own.contains(said)
        || own.len() >= 3 && said.contains(own)
        || shared >= 1 && (is_abbreviation() || said.len().abs_diff(own.len()) <= 1 && is_typo())
}
