//! A search of a catalog's entities, by BM25 and by spelling.

use std::collections::HashMap;

use namebound::entity::{Catalog, Entity, EntityId};
use namebound_english::{Document, bm25, is_function_word, loose_stem, name_similarity, words};
use namebound_python::schema as python;
use serde_json::{Map, Value, json};

use super::privacy::Privacy;

pub const USUAL_NAMES: usize = 20;
pub const MOST_NAMES: usize = 200;
const MOST_MEMBERS: usize = 100;
const MOST_TERMS: usize = 16;
/// This much of a description is searched and shown.
const DESCRIPTION_BYTES: usize = 400;
/// A term of the name counts as often as this.
const NAME_WEIGHT: usize = 3;
/// Of the many flags that fit "sort in reverse", those of `sort` are meant.
const NAMED_PARENT_FACTOR: f32 = 1.5;
/// A name that is less like the query than this is no misspelling of it.
const LEAST_SIMILARITY: f32 = 0.7;
/// A longer query is not compared with every name, letter by letter.
const LONGEST_NAME: usize = 64;
/// What being called exactly so is worth, beside scores that seldom pass 30.
const EXACT: f32 = 1000.0;
/// The properties that say how to use a name. Others are the language's own, and may hold values.
const SHOWN: [&str; 8] = [
    namebound_sql::schema::DECLARED_TYPE,
    namebound_sql::schema::SCHEMA,
    namebound_sql::schema::CODES,
    namebound_sql::schema::UNIT,
    namebound_sql::schema::SQL,
    namebound_sql::schema::FILTER,
    namebound_man::schema::SYNOPSIS,
    namebound_man::schema::PLACEHOLDER,
];

/// The best `limit` entities, and how many match in all.
pub fn search(catalog: &Catalog, privacy: &Privacy, query: &str, limit: usize) -> Value {
    let ids = 0..catalog.entities.len();
    let mut found = Vec::from_iter(ids.clone().filter(|&id| catalog.entities[id].parent.is_none()));
    if !query.is_empty() {
        let scores = scores(catalog, privacy, query);
        found = ids.filter(|&id| scores[id] > 0.0).collect();
        found.sort_by(|&left, &right| scores[right].total_cmp(&scores[left]));
    }
    let total = found.len();
    found.truncate(limit);
    let mut members: HashMap<_, _> = found.iter().map(|&id| (id, Vec::new())).collect();
    for entity in &catalog.entities {
        if let Some(list) = entity.parent.and_then(|parent| members.get_mut(&parent)) {
            list.push(entity.name.as_str());
        }
    }
    let names = found.iter().map(|id| describe(catalog, privacy, *id, &members[id]));
    json!({ "names": Vec::from_iter(names), "total": total })
}

/// Only what may be shown is searched, or a hit would give away a hidden value.
fn scores(catalog: &Catalog, privacy: &Privacy, query: &str) -> Vec<f32> {
    let content = words(query).filter(|word| !is_function_word(&word.text));
    let mut terms = Vec::from_iter(content.map(|word| loose_stem(&word.text)).take(MOST_TERMS));
    terms.sort();
    terms.dedup();
    let matches = |text: &str| -> Vec<usize> {
        // A manual has 100,000 entities, and nearly all of them need not be cut into words.
        let lower = text.to_lowercase();
        if !terms.iter().any(|term| lower.contains(term)) {
            return Vec::new();
        }
        let is_it = |word: &str, term: &str| {
            word.starts_with(term) && (term.len() > 3 || loose_stem(word) == term)
        };
        words(text).filter_map(|word| terms.iter().position(|it| is_it(&word.text, it))).collect()
    };
    let document = |entity: &Entity| {
        let description = privacy.description(entity);
        let description = &description[..description.floor_char_boundary(DESCRIPTION_BYTES)];
        let parent = entity.parent.map(|parent| &catalog.entities[parent].name);
        let of_name = privacy.spellings(entity).flat_map(|it| matches(it).repeat(NAME_WEIGHT));
        let others = parent.into_iter().chain(privacy.values(entity)).flat_map(|it| matches(it));
        // Bytes stand in for words, since only the ratio of two lengths counts.
        let length = 1 + NAME_WEIGHT * entity.name.len() + description.len();
        Document::new(of_name.chain(others).chain(matches(description)), length)
    };
    let documents = Vec::from_iter(catalog.entities.iter().map(document));
    let mut scores = bm25(terms.len(), &documents).scores;
    for (score, entity) in scores.iter_mut().zip(&catalog.entities) {
        let parent = entity.parent.map(|parent| catalog.entities[parent].name.as_str());
        let by_spelling = privacy.spellings(entity).map(|name| spelling_score(query, parent, name));
        if parent.is_some_and(|parent| query.split([' ', '.']).any(|word| word == parent)) {
            *score *= NAMED_PARENT_FACTOR;
        }
        *score += by_spelling.fold(0.0, f32::max);
    }
    scores
}

fn spelling_score(query: &str, parent: Option<&str>, name: &str) -> f32 {
    let after_parent = parent.and_then(|it| query.strip_prefix(it)?.strip_prefix(['.', ' ']));
    if after_parent == Some(name) || query.eq_ignore_ascii_case(name) {
        return if parent.is_none() { 2.0 * EXACT } else { EXACT };
    }
    let query = after_parent.unwrap_or(query);
    let may_be_typo = query.len() <= LONGEST_NAME && query.len().abs_diff(name.len()) <= 3;
    let similarity = if may_be_typo { name_similarity(query, name) } else { 0.0 };
    if similarity >= LEAST_SIMILARITY { similarity } else { 0.0 }
}

/// An entity without its empty fields.
fn describe(catalog: &Catalog, privacy: &Privacy, id: EntityId, members: &[&str]) -> Value {
    let entity = &catalog.entities[id];
    let short = |text: &str| match text.floor_char_boundary(DESCRIPTION_BYTES) {
        end if end < text.len() => format!("{}…", &text[..end]),
        _ => text.into(),
    };
    let links = entity
        .links
        .iter()
        .map(|link| json!({ "kind": link.kind, "target": catalog.qualified_name(link.target) }));
    let is_python = catalog.language == python::LANGUAGE;
    let mut fields = Vec::from([
        ("name", json!(entity.name)),
        ("kind", json!(entity.kind)),
        ("parent", json!(entity.parent.map(|parent| &catalog.entities[parent].name))),
        ("aliases", json!(Vec::from_iter(privacy.spellings(entity).skip(1)))),
        ("description", json!(short(&privacy.description(entity)))),
        ("tags", json!(entity.tags)),
        ("links", Value::from_iter(links)),
        ("values", json!(privacy.values(entity))),
        ("members", json!(members[..members.len().min(MOST_MEMBERS)])),
        ("more_members", json!(members.len().checked_sub(MOST_MEMBERS).filter(|&it| it > 0))),
        ("import", json!(is_python.then(|| python::import_statement(catalog, id)))),
        ("file", json!(is_python.then(|| python::file(catalog, id)))),
    ]);
    for name in SHOWN {
        let text = privacy.property(entity, name);
        fields.push((name, json!(text.map(|text| short(&text)))));
    }
    fields.retain(|(_, value)| !value.is_null() && *value != "" && *value != json!([]));
    Map::from_iter(fields.into_iter().map(|(name, value)| (name.into(), value))).into()
}
