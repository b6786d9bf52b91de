//! The English endings that leave a [bare](super::bare) text the same thing.
//!
//! Only inflections count. One word that merely starts another is not a form of it: `Eric` and
//! `Erica`, `Niger` and `Nigeria`.

use std::sync::LazyLock;

use namebound_english::is_in;

/// The most bytes by which two forms differ.
pub const LONGEST: usize = 6;

/// The shortest singular that takes a plural ending.
const SHORTEST_SINGULAR: usize = 3;
/// The shortest verb that takes a participle's ending.
const SHORTEST_VERB: usize = 4;
/// The shortest verb that doubles its `l` in Britain alone: `cancel`, but not `file` and `fill`.
const SHORTEST_DOUBLING: usize = 5;

const PLURALS: [(&str, &str); 3] = [("s", ""), ("es", ""), ("ies", "y")];
const IRREGULAR_PLURALS: [(&str, &str); 7] = [
    ("man", "men"),
    ("child", "children"),
    ("person", "people"),
    ("mouse", "mice"),
    ("lf", "lves"),
    ("af", "aves"),
    ("ife", "ives"),
];
/// Words that look like the plural of another, and mean something else.
const FALSE_PLURALS: &str = "arms customs ftps glasses goods https imaps ldaps means news odds \
    sands shorts smtps wales";

/// Places, each with its adjective. No rule gives them: a Nigerian is not from Niger.
static PLACES: LazyLock<Vec<(&str, &str)>> = LazyLock::new(|| {
    include_str!("places.txt").split_whitespace().filter_map(|pair| pair.split_once('/')).collect()
});

/// Every text that may be this one with another ending.
pub fn other_forms(text: &str) -> Vec<String> {
    let mut forms = [other_numbers(text), other_tenses(text), other_place_forms(text)].concat();
    forms.sort_unstable();
    forms.dedup();
    forms
}

/// Whether one text is the plural of the other.
pub fn differ_in_number(one: &str, other: &str) -> bool {
    !is_in(FALSE_PLURALS, one)
        && !is_in(FALSE_PLURALS, other)
        && other_numbers(one).iter().any(|form| form == other)
}

/// A name, and each singular that it may be the plural of.
pub fn singulars(name: &str) -> Vec<String> {
    let endings =
        [("", "")].into_iter().chain(PLURALS).chain([("people", "person"), ("children", "child")]);
    let forms = endings.filter_map(|(plural, singular)| replaced(name, plural, singular));
    forms.filter(|form| !form.is_empty()).collect()
}

/// The text with a plural ending taken off or put on.
pub fn other_numbers(text: &str) -> Vec<String> {
    let singulars = PLURALS
        .into_iter()
        .filter_map(|(plural, singular)| replaced(text, plural, singular))
        .filter(|singular| plurals(singular).iter().any(|plural| plural == text));
    singulars.chain(plurals(text)).chain(swapped(text, &IRREGULAR_PLURALS)).collect()
}

fn plurals(singular: &str) -> Vec<String> {
    if last_letters(singular) < SHORTEST_SINGULAR {
        return Vec::new();
    }
    let takes_es = ["s", "x", "z", "ch", "sh", "o"].iter().any(|end| singular.ends_with(end));
    let regular = (!singular.ends_with('s')).then(|| format!("{singular}s"));
    let with_es = takes_es.then(|| format!("{singular}es"));
    [regular, with_es, replaced(singular, "y", "ies")].into_iter().flatten().collect()
}

/// The verb of a participle or the participles of a verb: `completed` and `complete`.
pub fn other_tenses(text: &str) -> Vec<String> {
    let verbs = [("d", ""), ("ed", ""), ("ied", "y"), ("lled", "l")]
        .into_iter()
        .filter_map(|(participle, verb)| replaced(text, participle, verb))
        .filter(|verb| participles(verb).iter().any(|participle| participle == text));
    let mut forms = participles(text);
    for verb in verbs {
        forms.extend(participles(&verb).into_iter().filter(|participle| participle != text));
        forms.push(verb);
    }
    forms
}

fn participles(verb: &str) -> Vec<String> {
    match last_letters(verb) {
        letters if letters < SHORTEST_VERB => Vec::new(),
        _ if verb.ends_with('e') => vec![format!("{verb}d")],
        SHORTEST_DOUBLING.. if verb.ends_with("el") => {
            vec![format!("{verb}ed"), format!("{verb}led")]
        }
        _ => [format!("{verb}ed")].into_iter().chain(replaced(verb, "y", "ied")).collect(),
    }
}

/// The place of an adjective or of its people, or the adjective of a place: `Asians` and `Asia`.
pub fn other_place_forms(text: &str) -> Vec<String> {
    let singular = text.strip_suffix('s').unwrap_or_default();
    let homes = PLACES.iter().filter_map(|(place, adjective)| replaced(singular, adjective, place));
    swapped(text, &PLACES).chain(homes).collect()
}

/// The text with either ending of a pair in place of the other.
fn swapped(text: &str, pairs: &[(&str, &str)]) -> impl Iterator<Item = String> {
    let both_ways = pairs.iter().flat_map(|&(one, other)| [(one, other), (other, one)]);
    both_ways.filter_map(|(old, new)| replaced(text, old, new))
}

fn replaced(text: &str, old: &str, new: &str) -> Option<String> {
    Some([text.strip_suffix(old)?, new].concat())
}

fn last_letters(text: &str) -> usize {
    text.chars().rev().take_while(|it| it.is_alphabetic()).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_place_differs_from_its_people_by_more_than_the_longest_ending() {
        for (place, adjective) in PLACES.iter() {
            assert!(adjective.len() + "s".len() <= place.len() + LONGEST, "{place}");
            assert!(place.len() <= adjective.len() + LONGEST, "{place}");
        }
    }
}
