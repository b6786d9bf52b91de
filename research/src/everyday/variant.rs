//! One of the ways in which a real database might hold a domain.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};
use namebound_entity::name_words;
use rusqlite::Connection;

use super::documentation::{self, Codes};
use super::domain::{Column, Content, Domain, Table};
use super::english::singular;
use super::lexicon::Lexicon;
use super::naming::Naming;
use super::query::{self, quoted};
use super::random::Random;
use super::rows::{self, Cell, Cells};
use super::style::Style;
use super::vocabulary::Vocabulary;

/// The most names that a variant lacks.
const MOST_LACKED: usize = 6;

pub struct Variant<'a> {
    pub id: String,
    pub domain: &'a Domain,
    pub style: Style,
    pub cells: Cells,
    /// The new name for each of the domain's.
    pub tables: BTreeMap<&'a str, String>,
    pub columns: BTreeMap<&'a str, String>,
    pub codes: Codes<'a>,
    text_flags: BTreeSet<&'a str>,
    /// If no foreign key is declared, those that are not inferred either.
    lost_keys: Option<BTreeSet<&'a str>>,
    /// The tables and columns that are left out.
    lacked: BTreeSet<&'a str>,
    /// By table and column, where the table's own has none.
    comments: BTreeMap<(&'a str, Option<&'a str>), String>,
    /// The declarations of the bookkeeping columns, which end every table.
    bookkeeping: Vec<String>,
}

impl<'a> Variant<'a> {
    pub fn new(domain: &'a Domain, number: usize, lexicon: &Lexicon) -> Self {
        let id = format!("{}_{number}", domain.name);
        let random = &mut Random::seeded(&id);
        let style = Style::new(number, random);
        let vocabulary = &Vocabulary::of_domain(domain, lexicon);
        let naming = Naming { domain, style: &style, lexicon, vocabulary, seed: &id };
        let names = || domain.columns().map(|column| column.name.as_str());
        let is_text_flag =
            |name: &&str| style.truths.1[0] != "0" && query::is_flag_name(domain, name);
        let bookkeeping = random.shuffled(lexicon.listed("bookkeeping"));
        let bookkeeping = (bookkeeping.iter().take(if style.is_wide { 6 } else { 0 }))
            .map(|(name, declared)| format!("{} {}", naming.cased(name), declared[0]));
        let mut variant = Self {
            tables: naming.tables(),
            columns: naming.columns(),
            bookkeeping: bookkeeping.collect(),
            text_flags: names().filter(is_text_flag).collect(),
            cells: rows::draw(domain, random),
            codes: Codes::new(),
            lost_keys: None,
            lacked: BTreeSet::new(),
            comments: BTreeMap::new(),
            style,
            domain,
            id,
        };
        if variant.style.has_codes {
            variant.codes = documentation::codes(domain, &variant.cells, lexicon, random);
        }
        if let Some(usage) = variant.style.comments {
            variant.add_comments(usage, lexicon, random);
        }
        if variant.style.is_lacking {
            variant.leave_out(vocabulary, random);
        }
        if number % 3 == Random::seeded(&domain.name).index(3) && variant.style.cipher.is_none() {
            variant.lost_keys = variant.keys_not_implied();
        }
        variant
    }

    fn add_comments(&mut self, usage: &str, lexicon: &Lexicon, random: &mut Random) {
        for (table, cells) in self.domain.tables.iter().zip(&self.cells) {
            let comment = documentation::comment(table, None, usage, lexicon, random);
            self.comments.insert((&table.name, None), comment);
            for (column, cells) in table.columns.iter().zip(cells) {
                let codes = self.codes.get(column.name.as_str());
                let usage = if codes.is_some() { "plain" } else { usage };
                let mut comment =
                    documentation::comment(table, Some(column), usage, lexicon, random);
                if let Some(codes) = codes {
                    comment += &format!(": {}", documentation::legend(codes, cells, random));
                }
                self.comments.insert((&table.name, Some(&column.name)), comment);
            }
        }
    }

    /// Leaves out some columns, and perhaps a table, for which nothing else could stand.
    fn leave_out(&mut self, vocabulary: &Vocabulary, random: &mut Random) {
        let domain = self.domain;
        let is_spare = |table: &&Table| {
            let parts: Vec<&str> = table.columns.iter().map(|it| it.name.as_str()).collect();
            let is_target =
                domain.columns().any(|it| it.content == Content::Link(table.name.clone()));
            !is_target && vocabulary.is_irreplaceable(&table.name, &parts)
        };
        if domain.tables.len() > 2 && random.percent(40) {
            let table = random.shuffled(&domain.tables).into_iter().find(is_spare);
            let is_distinct = |name: &&str| domain.columns().all(|column| column.name != *name);
            self.lacked.extend(table.map(|table| table.name.as_str()).filter(is_distinct));
        }
        for Column { name, .. } in random.shuffled(domain.columns()) {
            let can_spare = |table: &Table| {
                let Some(at) = table.column(name) else { return true };
                let kept = table.columns.iter().filter(|column| !self.lacks(&column.name));
                kept.count() > 3 && !matches!(table.columns[at].content.class(), "key" | "link")
            };
            if self.lacked.len() < MOST_LACKED
                && domain.table(name).is_none()
                && domain.tables.iter().all(can_spare)
                && vocabulary.is_irreplaceable(name, &[])
            {
                self.lacked.insert(name);
            }
        }
    }

    pub fn lacks(&self, name: &str) -> bool {
        self.lacked.contains(name)
    }

    pub fn is_text_flag(&self, name: &str) -> bool {
        self.text_flags.contains(name)
    }

    pub fn is_lost_key(&self, name: &str) -> bool {
        self.lost_keys.as_ref().is_some_and(|keys| keys.contains(name))
    }

    pub fn truth(&self, truth: bool) -> &'static str {
        self.style.truths.1[usize::from(truth)]
    }

    /// Makes and fills the tables.
    pub fn fill(&self, database: &Connection) -> Result<()> {
        let random = &mut Random::seeded(&format!("order of {}", self.id));
        let mut script = String::from("BEGIN;");
        for (table, cells) in self.domain.tables.iter().zip(&self.cells) {
            if self.lacks(&table.name) {
                continue;
            }
            let mut order: Vec<usize> = (0..table.columns.len()).collect();
            order.retain(|&at| !self.lacks(&table.columns[at].name));
            if self.style.is_shuffled {
                order = random.shuffled(order);
                order.sort_by_key(|&column| Some(column) != table.key());
            }
            let listed = |each: &dyn Fn(usize) -> String| {
                order.iter().map(|&column| each(column)).collect::<Vec<_>>().join(", ")
            };
            let row = |row: usize| listed(&|at| self.literal(&table.columns[at], &cells[at][row]));
            let rows: Vec<String> = (0..cells.first().map_or(0, Vec::len)).map(row).collect();
            let name = &self.tables[table.name.as_str()];
            let names = listed(&|at| self.columns[table.columns[at].name.as_str()].clone());
            script += &self.definition(table, &order);
            script += &format!("INSERT INTO {name} ({names}) VALUES ({});", rows.join("), ("));
        }
        // SQLite's message alone: the error would print the whole script.
        let made = database.execute_batch(&(script + "COMMIT;")).map_err(super::brief);
        made.with_context(|| {
            format!("{}: cannot make the tables of {}", self.domain.origin, self.id)
        })
    }

    /// `CREATE TABLE`, with the columns in this order.
    fn definition(&self, table: &'a Table, order: &[usize]) -> String {
        let comment = |column: Option<&'a str>| match self.comments.get(&(&table.name, column)) {
            Some(comment) if !comment.is_empty() => format!(" -- {comment}"),
            _ => String::new(),
        };
        let own = order.iter().map(|&at| &table.columns[at]);
        let own = own.map(|column| (self.declaration(column), comment(Some(&column.name))));
        let lines: Vec<_> =
            own.chain(self.bookkeeping.iter().map(|it| (it.clone(), String::new()))).collect();
        let mut text =
            format!("CREATE TABLE {} ({}", self.tables[table.name.as_str()], comment(None));
        for (number, (declaration, comment)) in (1..).zip(&lines) {
            let comma = if number < lines.len() { "," } else { "" };
            text += &format!("\n  {declaration}{comma}{comment}");
        }
        text + "\n);"
    }

    fn declaration(&self, column: &Column) -> String {
        let Style { truths, declares_dates, .. } = self.style;
        let codes = self.codes.get(column.name.as_str());
        let declared = match column.content {
            _ if codes.is_some_and(|it| it.values().all(|code| !code.starts_with('\''))) => {
                "INTEGER"
            }
            Content::Key => "INTEGER PRIMARY KEY",
            Content::Link(_) | Content::Number { is_whole: true, .. } => "INTEGER",
            Content::Number { .. } => "REAL",
            Content::Flag if truths.1[0] == "0" || self.is_text_flag(&column.name) => truths.0,
            Content::Flag => "INTEGER",
            Content::Date { has_time: true, .. } if declares_dates => "TIMESTAMP",
            Content::Date { .. } if declares_dates => "DATE",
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
            Cell::Text(text) => (self.codes.get(column.name.as_str()))
                .and_then(|codes| codes.get(text).cloned())
                .unwrap_or_else(|| quoted(text)),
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
