//! One of the ways in which a real database might hold a domain.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};
use namebound_entity::name_words;
use rusqlite::Connection;

use super::domain::{Column, Content, Domain, Table};
use super::english::{capitalised, plural, singular};
use super::lexicon::Lexicon;
use super::query::{self, quoted};
use super::random::Random;
use super::rows::{self, Cell, Cells};

pub const VARIANTS: usize = 6;

/// Words that a new name must not be, since some dialect or parser would need them in quotes.
const RESERVED: &str = "order group transaction case table view index check values value user \
    session position desc no key set to in on as by end add all row rows range references limit \
    returning return release plan action match window filter over default left right join select \
    from where cast exists is not null or and top interval grant commit column database trigger \
    each do if of min max avg sum count int exclude offset fetch for with partition sample \
    settings format cluster sort start connect level lock use using having when then else union";

#[derive(Clone, Copy, PartialEq)]
enum Case {
    Snake,
    Camel,
    Pascal,
    Upper,
}

/// The declared type of a yes/no column, then no and yes as literals.
type Truths = (&'static str, [&'static str; 2]);

pub struct Variant<'a> {
    pub id: String,
    pub domain: &'a Domain,
    pub cells: Cells,
    /// The new name for each of the domain's.
    pub tables: BTreeMap<&'a str, String>,
    pub columns: BTreeMap<&'a str, String>,
    truths: Truths,
    text_flags: BTreeSet<&'a str>,
    /// If no foreign key is declared, those that are not inferred either.
    lost_keys: Option<BTreeSet<&'a str>>,
    declares_dates: bool,
    is_shuffled: bool,
}

impl<'a> Variant<'a> {
    /// Variant 0 keeps the domain's names.
    pub fn new(domain: &'a Domain, number: usize, lexicon: &Lexicon) -> Self {
        use Case::*;
        let id = format!("{}_{number}", domain.name);
        let random = &mut Random::seeded(&id);
        let cases = [Snake, Snake, Snake, Camel, Pascal, Upper];
        let naming = Naming {
            case: [Snake, Snake, Pascal, Camel].get(number).copied().unwrap_or(random.one(&cases)),
            flips_number: number > 0 && random.percent(50),
            shortening: if number % 3 == 1 { 80 } else { 0 },
            squeezing: if number == 4 { 25 } else { 0 },
            lexicon,
            seed: &id,
        };
        let truths = match (number, random.index(2)) {
            (2 | 4, 0) => ("CHAR(1)", ["'N'", "'Y'"]),
            (2 | 4, _) => ("TEXT", ["'false'", "'true'"]),
            (_, 0) => ("INTEGER", ["0", "1"]),
            _ => ("BOOLEAN", ["0", "1"]),
        };
        let names = || domain.columns().map(|column| column.name.as_str());
        let is_text_flag = |name: &&str| truths.1[0] != "0" && query::is_flag_name(domain, name);
        let mut variant = Self {
            tables: naming.all(domain.tables.iter().map(|table| table.name.as_str()), true),
            columns: naming.all(names(), false),
            text_flags: names().filter(is_text_flag).collect(),
            cells: rows::draw(domain, random),
            lost_keys: None,
            declares_dates: random.percent(65),
            is_shuffled: number > 0 && random.percent(60),
            truths,
            domain,
            id,
        };
        if number % 3 == Random::seeded(&domain.name).index(3) {
            variant.lost_keys = variant.keys_not_implied();
        }
        variant
    }

    pub fn is_text_flag(&self, name: &str) -> bool {
        self.text_flags.contains(name)
    }

    pub fn is_lost_key(&self, name: &str) -> bool {
        self.lost_keys.as_ref().is_some_and(|keys| keys.contains(name))
    }

    pub fn truth(&self, truth: bool) -> &'static str {
        self.truths.1[usize::from(truth)]
    }

    /// Makes and fills the tables.
    pub fn fill(&self, database: &Connection) -> Result<()> {
        let random = &mut Random::seeded(&format!("order of {}", self.id));
        let mut script = String::from("BEGIN;");
        for (table, cells) in self.domain.tables.iter().zip(&self.cells) {
            let mut order: Vec<usize> = (0..table.columns.len()).collect();
            if self.is_shuffled {
                order = random.shuffled(order);
                order.sort_by_key(|&column| Some(column) != table.key());
            }
            let listed = |each: &dyn Fn(usize) -> String| {
                order.iter().map(|&column| each(column)).collect::<Vec<_>>().join(", ")
            };
            let row = |row: usize| listed(&|at| self.literal(&table.columns[at], &cells[at][row]));
            let rows: Vec<String> = (0..cells.first().map_or(0, Vec::len)).map(row).collect();
            let name = &self.tables[table.name.as_str()];
            let columns = listed(&|at| self.declaration(&table.columns[at]));
            script += &format!("CREATE TABLE {name} ({columns});");
            script += &format!("INSERT INTO {name} VALUES ({});", rows.join("), ("));
        }
        // SQLite's message alone: the error would print the whole script.
        let made = database.execute_batch(&(script + "COMMIT;")).map_err(super::brief);
        made.with_context(|| {
            format!("{}: cannot make the tables of {}", self.domain.origin, self.id)
        })
    }

    fn declaration(&self, column: &Column) -> String {
        let declared = match column.content {
            Content::Key => "INTEGER PRIMARY KEY",
            Content::Link(_) | Content::Number { is_whole: true, .. } => "INTEGER",
            Content::Number { .. } => "REAL",
            Content::Flag if self.truths.1[0] == "0" || self.is_text_flag(&column.name) => {
                self.truths.0
            }
            Content::Flag => "INTEGER",
            Content::Date { has_time: true, .. } if self.declares_dates => "TIMESTAMP",
            Content::Date { .. } if self.declares_dates => "DATE",
            _ => "TEXT",
        };
        let declaration = format!("{} {declared}", self.columns[column.name.as_str()]);
        let target = self.domain.target(column).filter(|_| self.lost_keys.is_none());
        match target.and_then(|target| self.table_and_key(&self.domain.tables[target])) {
            Some((table, key)) => format!("{declaration} REFERENCES {table} ({key})"),
            None => declaration,
        }
    }

    fn literal(&self, column: &Column, cell: &Cell) -> String {
        match cell {
            Cell::Null => "NULL".to_owned(),
            Cell::Number(number) => number.to_string(),
            Cell::Text(text) => quoted(text),
            &Cell::Flag(truth) if self.is_text_flag(&column.name) => self.truth(truth).to_owned(),
            &Cell::Flag(truth) => u8::from(truth).to_string(),
            Cell::Moment(year, seconds) => {
                let has_time = matches!(column.content, Content::Date { has_time: true, .. });
                let function = if has_time { "datetime" } else { "date" };
                let start = year.map_or("now".to_owned(), |year| format!("{year:04}-01-01"));
                format!("{function}('{start}', 'start of day', '{seconds} seconds')")
            }
        }
    }

    fn table_and_key(&self, table: &Table) -> Option<(&str, &str)> {
        let key = &table.columns[table.key()?];
        Some((&self.tables[table.name.as_str()], &self.columns[key.name.as_str()]))
    }

    /// The foreign keys that the SQL source would not infer, unless it would infer a wrong one or
    /// none. This is the plain part of its rule: a column's name ends with that of a table's key,
    /// or with `customer_id` for a key `id`.
    fn keys_not_implied(&self) -> Option<BTreeSet<&'a str>> {
        let sign = |table| {
            let (table, key) = self.table_and_key(table)?;
            let table = name_words(table).concat();
            let key = name_words(key).concat();
            Some(if key == "id" { singular(&table) + &key } else { key })
        };
        let signs: Vec<Option<String>> = self.domain.tables.iter().map(sign).collect();
        let mut missed = BTreeSet::new();
        let mut is_any_found = false;
        for column in self.domain.columns().filter(|column| column.content != Content::Key) {
            let words = name_words(&self.columns[column.name.as_str()]);
            let found = (0..words.len().saturating_sub(1).max(1)).find_map(|start| {
                let ending = Some(words[start..].concat());
                signs.iter().position(|sign| *sign == ending)
            });
            match (found, self.domain.target(column)) {
                (None, None) => {}
                (None, Some(_)) => drop(missed.insert(column.name.as_str())),
                (found, target) if found == target => is_any_found = true,
                _ => return None,
            }
        }
        is_any_found.then_some(missed)
    }
}

struct Naming<'a> {
    case: Case,
    /// Whether plural table names become singular, and the reverse.
    flips_number: bool,
    /// How many in 100 of the words with a usual abbreviation get it.
    shortening: u32,
    /// How many in 100 of the other long words lose their vowels.
    squeezing: u32,
    lexicon: &'a Lexicon,
    seed: &'a str,
}

impl Naming<'_> {
    /// A name keeps its words where the new ones would be reserved or be another name's.
    fn all<'n>(
        &self,
        names: impl Iterator<Item = &'n str>,
        are_tables: bool,
    ) -> BTreeMap<&'n str, String> {
        let names: BTreeSet<&str> = names.collect();
        let mut taken: BTreeSet<String> = names.iter().map(|name| name.replace('_', "")).collect();
        let rename = |name: &'n str| {
            let own: Vec<String> = name.split('_').map(str::to_owned).collect();
            let mut words = own.clone();
            if let Some(last) = words.last_mut().filter(|_| are_tables && self.flips_number) {
                let is_word = self.lexicon.expanded(last) == *last;
                let is_countable = is_word && self.lexicon.is_countable(last);
                match singular(last) {
                    one if is_word && one != *last => *last = one,
                    one if is_countable => *last = plural(&one),
                    _ => {}
                }
            }
            let words: Vec<String> = words.iter().map(|word| self.shortened(word)).collect();
            let is_reserved = RESERVED.split(' ').any(|word| word == words.concat());
            let is_free = !is_reserved && taken.insert(words.concat());
            (name, self.cased(if is_free { &words } else { &own }))
        };
        names.iter().copied().map(rename).collect()
    }

    /// A word fares the same throughout a database, and in the plural.
    fn shortened(&self, word: &str) -> String {
        let stem = singular(word);
        let random = &mut Random::seeded(&format!("{stem} in {}", self.seed));
        match random.pick(self.lexicon.abbreviations(&stem)) {
            Some(short) if random.percent(self.shortening) => short.clone(),
            None if stem.len() > 5 && random.percent(self.squeezing) => {
                word[..1].to_owned() + &word[1..].replace(['a', 'e', 'i', 'o', 'u'], "")
            }
            _ => word.to_owned(),
        }
    }

    fn cased(&self, words: &[String]) -> String {
        let capitals =
            |words: &[String]| words.iter().map(|it| capitalised(it)).collect::<String>();
        match self.case {
            Case::Snake => words.join("_"),
            Case::Upper => words.join("_").to_uppercase(),
            Case::Pascal => capitals(words),
            Case::Camel => words[0].clone() + &capitals(&words[1..]),
        }
    }
}
