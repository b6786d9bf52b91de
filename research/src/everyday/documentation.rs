//! What a variant says about itself: comments, the codes that they explain, and a knowledge file.

use std::collections::{BTreeMap, BTreeSet};

use namebound_entity::name_words;
use serde_json::json;

use super::compose::Metric;
use super::domain::{Column, Content, Domain, Table};
use super::english::{capitalised, plural, singular, tidied};
use super::lexicon::{Lexicon, Phrasing};
use super::query::{self, quoted};
use super::random::Random;
use super::rows::{Cell, Cells};
use super::variant::Variant;

/// The literal that is stored for each value, by the name of its column.
pub type Codes<'a> = BTreeMap<&'a str, BTreeMap<String, String>>;

/// Codes for the columns that hold a status, a type or the like.
pub fn codes<'a>(
    domain: &'a Domain,
    cells: &Cells,
    lexicon: &Lexicon,
    random: &mut Random,
) -> Codes<'a> {
    let mut values = BTreeMap::<&str, BTreeSet<&String>>::new();
    for (column, cells) in domain.columns().zip(cells.iter().flatten()) {
        let texts = cells.iter().filter_map(Cell::text);
        values.entry(&column.name).or_default().extend(texts);
    }
    values.retain(|&name, values| {
        let mut namesakes = domain.columns().filter(|column| column.name == name);
        let phrasing = lexicon.phrasing("text", &[&lexicon.expanded(name)], &Phrasing::new());
        namesakes.all(|column| matches!(column.content, Content::Listed(_)))
            && (phrasing.contains_key("modifies") || phrasing.contains_key("coded"))
            && values.iter().all(|value| value.len() > 2)
    });
    let coded = |(name, values): (&'a str, BTreeSet<&String>)| {
        let length = random.index(4);
        let step = random.one(&[1, 1, 10]);
        let mut codes = BTreeMap::new();
        for (place, value) in (1..).zip(random.shuffled(values)) {
            let letters = value.to_uppercase().replace(|c: char| !c.is_ascii_alphabetic(), "");
            let mut starts = (length..=letters.len()).map(|length| quoted(&letters[..length]));
            let code = match length {
                0 => (place * step).to_string(),
                _ => (starts.find(|code| !codes.values().any(|taken| taken == code)))
                    .unwrap_or(format!("'Z{place}'")),
            };
            codes.insert(value.clone(), code);
        }
        (name, codes)
    };
    values.into_iter().map(coded).collect()
}

/// The comment on a table, or on one of its columns, in the manner that `usage` names.
pub fn comment(
    table: &Table,
    column: Option<&Column>,
    usage: &str,
    lexicon: &Lexicon,
    random: &mut Random,
) -> String {
    let thing = singular(&lexicon.expanded(&table.name));
    let name = column.map_or(thing.clone(), |column| lexicon.expanded(&column.name));
    let sort = column.map_or("table", |column| column.content.class());
    let phrasing = lexicon.phrasing(&format!("{sort} comment"), &[&name], &Phrasing::new());
    let phrase = phrasing.get(usage).and_then(|phrases| random.pick(phrases)).unwrap_or(&name);
    capitalised(&tidied(&phrase.replace("{things}", &plural(&thing)).replace("{thing}", &thing)))
}

/// `S = shipped, P = pending`, for the codes that these cells use.
pub fn legend(codes: &BTreeMap<String, String>, cells: &[Cell], random: &mut Random) -> String {
    let (equals, comma) = random.one(&[(" = ", ", "), ("=", ", "), ("=", "; ")]);
    let used = codes.iter().filter(|&(value, _)| cells.iter().any(|it| it.text() == Some(value)));
    let entries = used.map(|(value, code)| format!("{}{equals}{value}", code.trim_matches('\'')));
    Vec::from_iter(BTreeSet::from_iter(entries)).join(comma)
}

/// A knowledge file with the metrics, and with the domain's words for each name that lost them.
pub fn knowledge(variant: &Variant, metrics: &[Metric], lexicon: &Lexicon) -> String {
    let synonyms = |name: &str, new: &str| {
        let words = lexicon.expanded(name);
        let new = lexicon.expanded(&name_words(new).join("_"));
        let is_kept = singular(&words) == singular(&new);
        if is_kept { String::new() } else { format!("synonyms = {}\n", json!([words])) }
    };
    let mut file = String::new();
    for table in variant.domain.tables.iter().filter(|table| !variant.lacks(&table.name)) {
        let name = &variant.tables[table.name.as_str()];
        file += &format!("[tables.{name}]\n{}", synonyms(&table.name, name));
        for column in table.columns.iter().filter(|column| !variant.lacks(&column.name)) {
            let own = &variant.columns[column.name.as_str()];
            file += &format!("[tables.{name}.columns.{own}]\n{}", synonyms(&column.name, own));
        }
    }
    for metric in metrics {
        let table = variant.domain.tables[metric.table].name.as_str();
        let sql = query::rewritten(variant, &metric.sql.replace("§0.", ""));
        let Some(sql) = sql.filter(|_| !variant.lacks(table)) else { continue };
        file += &format!(
            "[metrics.{}]\ntable = {}\nsql = {}\nsynonyms = {}\n",
            name_words(&metric.names[0]).join("_"),
            json!(variant.tables[table]),
            json!(sql),
            json!(metric.names[1..]),
        );
    }
    file
}
