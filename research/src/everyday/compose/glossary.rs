//! How to speak of one domain's tables and columns.

use crate::everyday::domain::{Column, Content, Domain, Period, Table};
use crate::everyday::english::{plural, singular};
use crate::everyday::lexicon::{Lexicon, Phrasing};
use crate::everyday::rows::Pool;

/// The uses whose phrases several columns of a table may share. Any other must point at one.
const SHARED: [&str; 3] = ["unit", "name", "step"];

pub struct Glossary {
    pub table: Phrasing,
    pub columns: Vec<Phrasing>,
    /// The columns that a row is known by. There may be none.
    pub label: Vec<usize>,
    /// The paths of foreign keys to the tables that only one such path leads to.
    pub owners: Vec<Vec<usize>>,
}

pub fn glossaries(domain: &Domain, lexicon: &Lexicon) -> Vec<Glossary> {
    let noun = |table: &Table| singular(&lexicon.expanded(&table.name));
    let nouns: Vec<String> = domain.tables.iter().map(noun).collect();
    let mut glossaries: Vec<Glossary> =
        (0..nouns.len()).map(|at| glossary(domain, at, &nouns, lexicon)).collect();
    let synonyms = |glossary: &Glossary| glossary.table.get("say").cloned().unwrap_or_default();
    let taken: Vec<String> = glossaries.iter().flat_map(synonyms).chain(nouns.clone()).collect();
    let columns: Vec<String> = domain.columns().map(|it| lexicon.expanded(&it.name)).collect();
    for glossary in &mut glossaries {
        for phrasing in &mut glossary.columns {
            // Such a column can be asked about without naming its table.
            let head = phrasing["name"][0].rsplit(' ').next().unwrap_or_default();
            let holders = columns.iter().filter(|name| name.split(' ').any(|word| word == head));
            if holders.count() == 1 {
                phrasing.insert("unique".into(), vec![String::new()]);
            }
        }
        if let Some(synonyms) = glossary.table.get_mut("say") {
            synonyms.retain(|word| taken.iter().filter(|it| *it == word).count() == 1);
            synonyms.retain(|word| !columns.iter().any(|name| name.contains(word.as_str())));
        }
    }
    glossaries
}

fn glossary(domain: &Domain, at: usize, nouns: &[String], lexicon: &Lexicon) -> Glossary {
    let table = &domain.tables[at];
    let noun = nouns[at].as_str();
    let mut phrasing = lexicon.phrasing("table", &[noun], &Phrasing::new());
    phrasing.entry("name".into()).or_insert_with(|| vec![noun.to_owned()]);
    let describe = |phrasing: &Phrasing| -> Vec<Phrasing> {
        let each = |column: &Column| {
            let target = domain.target(column).map(|to| (&domain.tables[to], nouns[to].as_str()));
            column_phrasing(column, noun, target, phrasing, lexicon)
        };
        table.columns.iter().map(each).collect()
    };
    // The label tells what sort of thing the table holds, on which the other phrases depend.
    let (label, is_name) = label(table, &describe(&phrasing));
    let is_from = |pool| label.iter().any(|&at| table.columns[at].content == Content::Pooled(pool));
    let is_person = is_from(Pool::Person) || is_from(Pool::First);
    let marks = [
        ("person", is_person),
        ("party", is_person || is_from(Pool::Company)),
        ("event", !is_name),
        ("titled", is_name),
    ];
    for (mark, _) in marks.into_iter().filter(|&(_, holds)| holds) {
        phrasing.insert(mark.to_owned(), vec![String::new()]);
    }
    let mut columns = describe(&phrasing);
    mark_events(table, &mut columns);
    mark_only_date(table, &mut columns);
    drop_ambiguous(&mut columns);
    Glossary { table: phrasing, columns, label, owners: owners(domain, at) }
}

fn column_phrasing(
    column: &Column,
    noun: &str,
    target: Option<(&Table, &str)>,
    table: &Phrasing,
    lexicon: &Lexicon,
) -> Phrasing {
    let class = column.content.class();
    let fillers: &[&str] = match class {
        "link" => &["id", "number", "code"],
        "text" => &["text"],
        "flag" => &["is", "flag"],
        "date" => &["at", "on", "date", "time", "timestamp"],
        _ => &[],
    };
    let full = lexicon.expanded(&column.name);
    let mut core = full.as_str();
    for filler in fillers {
        core = core.strip_suffix(&format!(" {filler}")).unwrap_or(core);
        core = core.strip_prefix(&format!("{filler} ")).unwrap_or(core);
    }
    // A column named like the key that it refers to, as `card_no` for a patron, has no role.
    if let Some((_, noun)) = target.filter(|(it, _)| it.key() == it.column(&column.name)) {
        core = noun;
    }
    let head = noun.rsplit(' ').next().unwrap_or(noun);
    let own = |noun| full.strip_prefix(&format!("{noun} "));
    let short = own(noun).or_else(|| own(head)).filter(|_| class != "link");
    let pool = match column.content {
        Content::Pooled(pool) => Some(format!("<{}>", pool.name())),
        _ => None,
    };
    let names: Vec<&str> = [Some(core), short, pool.as_deref()].into_iter().flatten().collect();
    let mut phrasing = lexicon.phrasing(class, &names, table);
    phrasing.entry("name".into()).or_insert_with(|| vec![core.to_owned()]);
    if let Some(short) = short {
        phrasing.entry("say".into()).or_default().push(short.to_owned());
    }
    let is_ahead = matches!(column.content, Content::Date { period: Period::Soon, .. });
    let is_past = matches!(column.content, Content::Date { period: Period::Recent, .. });
    let marks = [
        ("optional", column.is_optional),
        ("ahead", is_ahead),
        ("past", is_past),
        ("listed", matches!(column.content, Content::Listed(_))),
        ("whole", matches!(column.content, Content::Number { is_whole: true, .. })),
        ("timed", matches!(column.content, Content::Date { has_time: true, .. })),
        // Its name says no more than which table it refers to.
        ("plain", target.is_some_and(|(_, it)| it.ends_with(core) || plural(it) == core)),
    ];
    let held = marks.into_iter().filter(|&(_, holds)| holds);
    phrasing.extend(held.map(|(mark, _)| (mark.to_owned(), vec![String::new()])));
    phrasing
}

/// The columns that name a row, or else the one that numbers it, and whether they are a name.
fn label(table: &Table, columns: &[Phrasing]) -> (Vec<usize>, bool) {
    let marked = |mark| {
        let is_marked =
            |&at: &usize| columns[at].contains_key(mark) && !table.columns[at].is_optional;
        (0..columns.len()).find(is_marked)
    };
    let both = marked("given").zip(marked("family")).map(|(first, last)| vec![first, last]);
    let single = |mark| marked(mark).map(|at| vec![at]);
    match single("names").or(both).or_else(|| single("titles")) {
        Some(name) => (name, true),
        None => (single("numbers").unwrap_or_default(), false),
    }
}

/// Marks an optional date as `pending` where nothing else says whether its event has happened.
fn mark_events(table: &Table, columns: &mut [Phrasing]) {
    for (column, phrasing) in table.columns.iter().zip(columns) {
        let stem: String = phrasing["name"][0].chars().take(4).collect();
        let says_so = |other: &Column| match &other.content {
            Content::Flag => other.name.contains(&stem),
            Content::Listed(values) => values.iter().any(|it| it.to_lowercase().contains(&stem)),
            _ => false,
        };
        if column.is_date() && column.is_optional && !table.columns.iter().any(says_so) {
            phrasing.insert("pending".into(), vec![String::new()]);
        }
    }
}

/// A table's only date says when its rows happened, unless it is ahead or may be missing.
fn mark_only_date(table: &Table, columns: &mut [Phrasing]) {
    let mut dates = table.columns.iter().zip(columns).filter(|(column, _)| column.is_date());
    if let (Some((column, phrasing)), None) = (dates.next(), dates.next())
        && phrasing.contains_key("past")
        && !phrasing.contains_key("last")
        && !column.is_optional
    {
        phrasing.insert("main".into(), vec!["main".into()]);
    }
}

fn drop_ambiguous(columns: &mut [Phrasing]) {
    let offered = columns.to_vec();
    for (at, phrasing) in columns.iter_mut().enumerate() {
        let others = || offered.iter().enumerate().filter(|(other, _)| *other != at);
        let is_shared = |phrase: &String| {
            others().any(|(_, other)| {
                other.iter().any(|(key, own)| key != "unit" && own.contains(phrase))
            })
        };
        for (_, phrases) in phrasing.iter_mut().filter(|(key, _)| !SHARED.contains(&key.as_str())) {
            phrases.retain(|phrase| phrase.is_empty() || !is_shared(phrase));
        }
        phrasing.retain(|_, phrases| !phrases.is_empty());
    }
}

fn owners(domain: &Domain, start: usize) -> Vec<Vec<usize>> {
    let links = |table: usize| {
        let columns = domain.tables[table].columns.iter().enumerate();
        let links = columns.filter_map(|(at, column)| Some((at, domain.target(column)?)));
        links.filter(move |&(_, target)| target != table && target != start)
    };
    let mut paths: Vec<(Vec<usize>, usize)> = links(start).map(|(at, to)| (vec![at], to)).collect();
    for (first, middle) in links(start) {
        let further = links(middle).filter(|&(_, to)| links(start).all(|(_, near)| near != to));
        paths.extend(further.map(|(second, to)| (vec![first, second], to)));
    }
    let is_only = |to| paths.iter().filter(|(_, other)| *other == to).count() == 1;
    paths.iter().filter(|(_, to)| is_only(*to)).map(|(path, _)| path.clone()).collect()
}
