//! Examples made of the manual itself: the first sentence about a flag, and a command that uses it.

use std::collections::{BTreeMap, HashSet};

use namebound_entity::{Catalog, Entity};
use namebound_man::schema;

use super::examples::Example;

/// Keeps the compilers' thousands of flags from outweighing the other pages.
const PER_UTILITY: usize = 5;
const WORDS: std::ops::RangeInclusive<usize> = 3..=20;
/// Sentences that start so describe a flag, and nobody would ask in those words.
const NOT_REQUESTS: &str =
    "a an the this these that if when by for in with without normally same like see deprecated";

pub fn examples(catalog: &Catalog, is_held_out: impl Fn(&str) -> bool) -> Vec<Example> {
    let mut by_utility: BTreeMap<&str, Vec<Example>> = BTreeMap::new();
    let mut seen = HashSet::new();
    // Pages share paragraphs, and those of a held-out utility may not come in by another.
    let (held_out, flags): (Vec<_>, Vec<_>) = (catalog.entities.iter())
        .filter_map(|flag| Some((catalog.entities[flag.parent?].name.as_str(), flag)))
        .partition(|(utility, _)| is_held_out(utility));
    seen.extend(held_out.iter().filter_map(|(_, flag)| request(&flag.description)));
    for (utility, flag) in flags {
        if let Some(request) = request(&flag.description).filter(|request| seen.insert(request))
            && let Some(code) = code(utility, flag)
        {
            let example = Example { request: request.into(), code, place: Some(utility.into()) };
            by_utility.entry(utility).or_default().push(example);
        }
    }
    let sample = |mut examples: Vec<Example>| {
        examples.sort_by_key(|example| crc32fast::hash(example.code.as_bytes()));
        examples.into_iter().take(PER_UTILITY)
    };
    by_utility.into_values().flat_map(sample).collect()
}

fn request(description: &str) -> Option<&str> {
    let sentence = description.split(". ").next()?.trim_end_matches('.');
    let words: Vec<_> = sentence.split(' ').collect();
    let is_request = WORDS.contains(&words.len())
        && words[0].chars().all(char::is_alphabetic)
        && !NOT_REQUESTS.split(' ').any(|word| word.eq_ignore_ascii_case(words[0]))
        && !words.iter().any(|word| word.trim_start_matches(['(', '"', '\'']).starts_with('-'));
    is_request.then_some(sentence)
}

/// A flag's value is its placeholder, if that is one plain word.
fn code(utility: &str, flag: &Entity) -> Option<String> {
    if !flag.has_tag(schema::TAKES_VALUE) {
        return Some(format!("{utility} {}", flag.name));
    }
    let value = flag.properties.get(schema::PLACEHOLDER)?;
    let is_word = value.starts_with(char::is_alphabetic)
        && value.chars().all(|it| it.is_ascii_alphanumeric() || "_-".contains(it));
    is_word.then(|| format!("{utility} {} {value}", flag.name))
}
