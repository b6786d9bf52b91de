//! Composes a question and its query together, from parts that each have both.
//!
//! The question comes first. Its slots choose columns, joins and literals, and the query may use
//! only what the question chose, so every literal is there to be copied.

mod clauses;
mod conversation;
mod glossary;
mod literals;
mod metrics;
mod nouns;
mod phrases;
mod slots;

use super::domain::{Domain, Table};
use super::english::{capitalised, tidied};
use super::lexicon::Lexicon;
use super::random::Random;
use super::rows::Cells;
use glossary::Glossary;
pub use metrics::Metric;
pub use phrases::Phrases;
use phrases::{Form, Part, Segment};

/// Stands in the SQL for the tables of the main select, which are known last.
const FROM: &str = "§from";
/// Stands in the SQL for a list of no conditions.
const NO_CONDITION: &str = "§true";

pub struct Composer<'a> {
    domain: &'a Domain,
    glossaries: Vec<Glossary>,
    phrases: &'a Phrases,
    pub metrics: Vec<Metric>,
}

/// An example in the domain's own names.
pub struct Draft {
    pub question: String,
    pub query: String,
    /// The kinds of its parts, between spaces.
    pub kind: String,
}

/// What fills a slot, on both sides.
#[derive(Clone, Default)]
struct Filling {
    words: String,
    sql: String,
    form: Form,
}

impl Filling {
    fn new(words: impl Into<String>, sql: impl Into<String>) -> Self {
        Self { words: words.into(), sql: sql.into(), form: Form::default() }
    }

    /// One of the ways to say or write it, which lie between `=>`. The last stands for any more.
    fn facet(&self, at: usize) -> Self {
        let pick = |text: &str| text.split(" => ").take(at + 1).last().unwrap_or("").to_owned();
        Self { words: pick(&self.words), sql: pick(&self.sql), form: self.form }
    }
}

/// A use of a table in the query. The first is what the question is about.
#[derive(Clone, Copy, PartialEq)]
struct TableUse {
    table: usize,
    /// The source and column that refer to it.
    via: Option<(usize, usize)>,
}

/// Where a slot's name is looked up. Each condition has a scope of its own.
#[derive(Clone, Copy, PartialEq)]
struct Place {
    scope: usize,
    source: usize,
}

#[derive(Clone)]
enum Binding {
    Column(usize),
    TableUse(usize),
    Filling(Filling),
}

/// The choices made so far for one example. Its lists only grow, so that a failed try is cut off.
struct Composition<'a> {
    composer: &'a Composer<'a>,
    cells: &'a Cells,
    random: &'a mut Random,
    sources: Vec<TableUse>,
    bound: Vec<(Place, &'a str, Binding)>,
    /// The sources and columns that have a role. None gets two.
    taken: Vec<(usize, usize)>,
    kinds: Vec<&'a str>,
    scopes: usize,
    /// Whether slots may make new choices: in the question they may, in the query not.
    is_asking: bool,
}

impl<'a> Composer<'a> {
    pub fn new(domain: &'a Domain, lexicon: &Lexicon, phrases: &'a Phrases) -> Self {
        let glossaries = glossary::glossaries(domain, lexicon);
        let mut composer = Self { domain, glossaries, phrases, metrics: Vec::new() };
        composer.draw_metrics();
        composer
    }

    /// An example from a group of parts, unless the one that was drawn does not suit the domain.
    pub fn compose(&self, group: &str, cells: &Cells, random: &mut Random) -> Option<Draft> {
        self.draw(group, cells, random, |composition, filling| composition.finish(filling))
    }

    fn draw<T>(
        &self,
        group: &str,
        cells: &Cells,
        random: &mut Random,
        finish: impl Fn(&mut Composition, &Filling) -> T,
    ) -> Option<T> {
        let part = random.weighted(self.phrases.groups.get(group)?, |part| part.weight);
        (0..25).find_map(|_| {
            let mut composition = Composition::new(self, cells, random);
            let filling = composition.part(part, Place { scope: 0, source: 0 })?;
            Some(finish(&mut composition, &filling))
        })
    }
}

impl<'a> Composition<'a> {
    /// It is about a table that is drawn now.
    fn new(composer: &'a Composer<'a>, cells: &'a Cells, random: &'a mut Random) -> Self {
        let first = TableUse { table: random.index(composer.glossaries.len()), via: None };
        Self {
            composer,
            cells,
            random,
            sources: vec![first],
            bound: Vec::new(),
            taken: Vec::new(),
            kinds: Vec::new(),
            scopes: 0,
            is_asking: true,
        }
    }

    fn table(&self, source: usize) -> &'a Table {
        &self.composer.domain.tables[self.sources[source].table]
    }

    fn glossary(&self, source: usize) -> &'a Glossary {
        &self.composer.glossaries[self.sources[source].table]
    }

    fn column_sql(&self, source: usize, column: usize) -> String {
        format!("§{source}.{}", self.table(source).columns[column].name)
    }

    /// Runs a step, and forgets its choices if it fails.
    fn attempt<T>(&mut self, step: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let lengths = [self.sources.len(), self.bound.len(), self.taken.len(), self.kinds.len()];
        let result = step(self);
        if result.is_none() {
            self.sources.truncate(lengths[0]);
            self.bound.truncate(lengths[1]);
            self.taken.truncate(lengths[2]);
            self.kinds.truncate(lengths[3]);
        }
        result
    }

    fn group(&mut self, parts: &'a [Part], place: Place) -> Option<Filling> {
        (0..5).find_map(|_| {
            let part = self.random.weighted(parts, |part| part.weight);
            let tries = part.wordings.len().min(4);
            (0..tries).find_map(|_| self.attempt(|composition| composition.part(part, place)))
        })
    }

    fn part(&mut self, part: &'a Part, place: Place) -> Option<Filling> {
        let wording = self.random.weighted(&part.wordings, |wording| wording.weight);
        self.expand(&part.guards, place)?;
        let words = self.expand(&wording.segments, place)?;
        self.is_asking = false;
        let sql = self.expand(&part.sql, place);
        self.is_asking = true;
        self.kinds.push(&part.kind);
        let sql = sql?.replace('$', &tidied(&words));
        Some(Filling { words, sql, form: wording.form })
    }

    fn expand(&mut self, segments: &'a [Segment], place: Place) -> Option<String> {
        let mut text = String::new();
        for segment in segments {
            match segment {
                Segment::Text(run) => text += run,
                Segment::Slot(name) if let Some(name) = name.strip_prefix('=') => {
                    let sql = self.slot(name, place)?.sql.replace("§0.", "");
                    text += &(!sql.contains('§')).then(|| format!("`{sql}`"))?;
                }
                Segment::Slot(name) => {
                    let filling = self.slot(name, place)?;
                    text += if self.is_asking { &filling.words } else { &filling.sql };
                }
                Segment::Guard(name, is_wanted) => {
                    (self.slot(name, place).is_some() == *is_wanted).then_some(())?;
                }
                Segment::Choice(choices) => {
                    let first = self.random.index(choices.len());
                    let mut each = choices.iter().cycle().skip(first).take(choices.len());
                    text += &each
                        .find_map(|it| self.attempt(|composition| composition.expand(it, place)))?;
                }
            }
        }
        Some(text)
    }

    fn finish(&mut self, filling: &Filling) -> Draft {
        let mut question = tidied(&filling.words);
        if question.ends_with(['?', '.']) || self.random.percent(25) {
            question = capitalised(&question);
        }
        let mut query = filling.sql.replace(FROM, &self.joins(&filling.sql));
        for (before, after) in [(" AND ", ""), ("", " AND "), (" WHERE ", "")] {
            query = query.replace(&format!("{before}{NO_CONDITION}{after}"), "");
        }
        let is_used = |at: &usize| query.contains(&format!("§{at}"));
        let used: Vec<usize> = (0..self.sources.len()).filter(is_used).collect();
        let mut tables: Vec<usize> = used.iter().map(|&at| self.sources[at].table).collect();
        tables.sort_unstable();
        let needs_aliases = tables.windows(2).any(|two| two[0] == two[1]);
        for (number, &at) in used.iter().enumerate() {
            let name = &self.table(at).name;
            let alias = format!("T{}", number + 1);
            let (declared, prefix) = match used.len() {
                1 => (name.clone(), String::new()),
                _ if needs_aliases => (format!("{name} AS {alias}"), alias + "."),
                _ => (name.clone(), format!("{name}.")),
            };
            query =
                query.replace(&format!("§{at}."), &prefix).replace(&format!("§{at}"), &declared);
        }
        if query.contains(" JOIN ") {
            self.kinds.push("join");
        }
        self.kinds.retain(|kind| !kind.is_empty());
        self.kinds.sort_unstable();
        self.kinds.dedup();
        Draft { question, query, kind: self.kinds.join(" ") }
    }

    /// The first source, joined to each other that the SQL uses and does not select from itself.
    fn joins(&self, sql: &str) -> String {
        let mut is_joined: Vec<bool> = (0..self.sources.len())
            .map(|at| sql.contains(&format!("§{at}.")) && !sql.contains(&format!("FROM §{at}")))
            .collect();
        let mut joins = Vec::new();
        for (at, source) in self.sources.iter().enumerate().rev() {
            let Some((from, column)) = source.via.filter(|_| is_joined[at]) else { continue };
            is_joined[from] = true;
            let key = self.column_sql(at, self.table(at).key().unwrap_or_default());
            joins.insert(0, format!(" JOIN §{at} ON {} = {key}", self.column_sql(from, column)));
        }
        format!("§0{}", joins.concat())
    }
}
