//! Follows a query from left to right, knowing only what kind of word can stand where.
//!
//! It leaves the grammar to the check. A name in a select list or in ON may be an alias that FROM
//! has yet to define, so it is judged when FROM is over. Any other is judged letter by letter.

use std::ops::Range;

use namebound_entity::EntityId;

use super::draft::{Kind, Token};
use super::lexicon::{Lexicon, Words, is_like};
use crate::language::{Dialect, Tables};

/// What the next word can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Expected {
    Table,
    Value,
    /// After a dot in a value, with the table before the dot if that is certain.
    Member(Option<EntityId>),
    /// After a value or a table: a keyword, or in a list of them an alias.
    After,
    /// After an alias.
    Keyword,
    /// An alias, a type or another name that is not the catalog's.
    Free,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Clause {
    With,
    Select,
    From,
    On,
    #[default]
    Other,
}

/// A select, or the inside of parentheses.
#[derive(Default)]
struct Level {
    clause: Clause,
    /// What FROM lists, each by its alias or else its name.
    sources: Vec<(String, Option<EntityId>)>,
    uses: Vec<Use>,
}

/// A name in a value.
struct Use {
    qualifier: Option<String>,
    name: String,
    bytes: Range<usize>,
    is_qualifier: bool,
}

/// The name or sign that nothing can mend.
pub(super) struct UnknownName(pub String);

pub(super) struct Scan<'a> {
    tables: &'a Tables,
    lexicon: &'a Lexicon,
    text: &'a str,
    pub place: Expected,
    /// Where entities are named, in no order. It lacks the columns of selects that are still open.
    pub mentions: Vec<(Range<usize>, EntityId)>,
    level: Level,
    outer: Vec<Level>,
    /// The names that the query itself has made up.
    defined: Words,
    /// Those of them that WITH gave, which hide tables.
    common_tables: Words,
    /// Names that must be defined by the end of FROM.
    awaited: Vec<String>,
    /// The last word, in lower case, if only dots have followed it.
    previous: String,
}

impl<'a> Scan<'a> {
    pub fn of(
        tables: &'a Tables,
        lexicon: &'a Lexicon,
        text: &'a str,
        tokens: &[Token],
    ) -> Result<Self, UnknownName> {
        let mut scan = Self {
            tables,
            lexicon,
            text,
            place: Expected::Value,
            mentions: Vec::new(),
            level: Level::default(),
            outer: Vec::new(),
            defined: Words::default(),
            common_tables: Words::default(),
            awaited: Vec::new(),
            previous: String::new(),
        };
        let mut tokens = tokens.iter().filter(|it| it.kind != Kind::Comment).peekable();
        while let Some(token) = tokens.next() {
            match token.kind {
                Kind::Word | Kind::Quoted(_) => {
                    scan.word(token, tokens.peek().map(|it| it.kind))?
                }
                Kind::Sign(sign) => scan.sign(sign)?,
                _ => (scan.place, scan.previous) = (Expected::After, String::new()),
            }
            if !scan.awaited.is_empty() && !scan.may_define_more() {
                scan.expect_defined()?;
            }
        }
        Ok(scan)
    }

    /// Takes the text for a whole query.
    pub fn finish(mut self) -> Result<Self, UnknownName> {
        self.expect_defined()?;
        self.close_select();
        Ok(self)
    }

    fn levels(&self) -> impl Iterator<Item = &Level> {
        std::iter::once(&self.level).chain(self.outer.iter().rev())
    }

    fn may_define_more(&self) -> bool {
        self.levels().any(|level| level.clause != Clause::Other)
    }

    fn expect_defined(&mut self) -> Result<(), UnknownName> {
        let stray = self.awaited.drain(..).find(|name| !self.defined.has(name, false));
        stray.map_or(Ok(()), |name| Err(UnknownName(name)))
    }

    fn sign(&mut self, sign: char) -> Result<(), UnknownName> {
        let clause = self.level.clause;
        self.place = match (sign, self.place) {
            ('.', Expected::Table) => return Ok(()),
            ('.', _) => {
                self.place = Expected::Member(self.qualifying_table());
                return Ok(());
            }
            ('(', place) => {
                let clause = match place {
                    Expected::Table => Clause::From,
                    _ if clause == Clause::With => clause,
                    _ => Clause::Other,
                };
                if place == Expected::Table {
                    self.level.sources.push((String::new(), None));
                }
                let inner = Level { clause, ..Level::default() };
                self.outer.push(std::mem::replace(&mut self.level, inner));
                match self.previous.as_str() {
                    "extract" | "timestampdiff" => Expected::Free,
                    _ if place == Expected::Table => place,
                    _ => Expected::Value,
                }
            }
            (')', _) => {
                self.close_select();
                let outer = self.outer.pop().ok_or_else(|| UnknownName(")".into()))?;
                let inner = std::mem::replace(&mut self.level, outer);
                self.level.uses.extend(inner.uses);
                Expected::After
            }
            (',', _) if matches!(clause, Clause::From | Clause::On) => {
                self.level.clause = Clause::From;
                Expected::Table
            }
            ('*', Expected::Value | Expected::Member(_)) => Expected::Keyword,
            (':', _) => Expected::Free,
            _ => Expected::Value,
        };
        self.previous.clear();
        Ok(())
    }

    /// The table that the word before a dot stands for, unless a later FROM may take that name.
    fn qualifying_table(&self) -> Option<EntityId> {
        for level in self.levels() {
            let source = level.sources.iter().find(|(name, _)| *name == self.previous);
            if source.is_some() || level.clause != Clause::Other {
                return source?.1;
            }
        }
        None
    }

    /// Gives the uses to the tables of this select. The rest are left for the one around it.
    fn close_select(&mut self) {
        let sources = std::mem::take(&mut self.level.sources);
        self.level.uses.retain(|it| {
            let wanted = if it.is_qualifier { Some(&it.name) } else { it.qualifier.as_ref() };
            let named = sources.iter().filter(|(name, _)| wanted.is_none_or(|it| it == name));
            let found =
                named.filter_map(|source| source.1).find_map(|table| match it.is_qualifier {
                    true => self.tables[table].name.eq_ignore_ascii_case(&it.name).then_some(table),
                    false => self.tables.column_named(table, &self.text[it.bytes.clone()]),
                });
            self.mentions.extend(found.map(|entity| (it.bytes.clone(), entity)));
            found.is_none()
        });
    }

    fn word(&mut self, token: &Token, next: Option<Kind>) -> Result<(), UnknownName> {
        let name = token.name(self.text);
        let is_bare = token.kind == Kind::Word;
        // A quote that seems to close a name may be the first of a doubled one.
        let is_partial = token.is_partial || !is_bare && token.bytes.end == self.text.len();
        let is_member = matches!(self.place, Expected::Member(_));
        if is_bare && !is_partial && !is_member && self.keyword(&name) {
            self.previous = name;
            return Ok(());
        }
        let is_keyword = is_bare && self.lexicon.keywords.has(&name, is_partial);
        let has = |words: &Words| words.has(&name, is_partial);
        let is_listing = matches!(self.level.clause, Clause::Select | Clause::From);
        let place = if self.level.clause == Clause::With { Expected::Free } else { self.place };
        let fits = match place {
            Expected::Free => true,
            Expected::After => is_listing || is_keyword,
            Expected::Keyword => is_keyword,
            Expected::Table => {
                let starts_query = |it| is_bare && is_like(it, &name, is_partial);
                has(&self.lexicon.tables)
                    || has(&self.common_tables)
                    || ["select", "with", "values"].into_iter().any(starts_query)
            }
            Expected::Member(Some(table)) => has(&self.lexicon.members[&table]),
            Expected::Value if next == Some(Kind::Sign('(')) => {
                is_keyword || has(&self.lexicon.functions)
            }
            Expected::Value | Expected::Member(None) => {
                let may_be_called = next.is_none() && has(&self.lexicon.functions);
                let is_known = [&self.lexicon.columns, &self.lexicon.tables, &self.defined];
                let is_known = is_known.into_iter().any(has);
                let is_known = is_known || !is_member && (is_keyword || may_be_called);
                if !is_known && !is_partial {
                    self.awaited.push(name.clone());
                }
                is_known || self.may_define_more()
            }
        };
        if !fits {
            return Err(UnknownName(self.text[token.inside()].to_owned()));
        }
        if !token.is_partial || is_bare {
            self.record(place, &name, token, next);
        }
        self.previous = name;
        Ok(())
    }

    /// Notes what a word that fits its place names or defines, and moves past it.
    fn record(&mut self, place: Expected, name: &str, token: &Token, next: Option<Kind>) {
        let is_qualifier = next == Some(Kind::Sign('.'));
        self.place = match place {
            Expected::Table if is_qualifier => place,
            Expected::Table => {
                let written = &self.text[token.inside()];

                let table = self.tables.table_named(Some(&self.previous), written);
                let table = table.filter(|_| !self.common_tables.has(name, false));
                self.mentions.extend(table.map(|table| (token.inside(), table)));
                self.level.sources.push((name.to_owned(), table));
                Expected::After
            }
            Expected::Value | Expected::Member(_) => {
                if next != Some(Kind::Sign('(')) {
                    let qualifier = (place != Expected::Value).then(|| self.previous.clone());
                    let name = name.to_owned();
                    let bytes = token.inside();
                    self.level.uses.push(Use { qualifier, name, bytes, is_qualifier });
                }
                Expected::After
            }
            Expected::Keyword => Expected::After,
            Expected::After | Expected::Free => {
                self.defined.extend([name]);
                let is_keyword = place == Expected::After && self.lexicon.keywords.has(name, false);
                match self.level.clause {
                    Clause::With => self.common_tables.extend([name]),
                    Clause::From if !is_keyword => {
                        if let Some(source) = self.level.sources.last_mut() {
                            source.0 = name.to_owned();
                        }
                    }
                    _ => {}
                }
                let is_alias = place == Expected::After && !is_keyword;
                if is_alias { Expected::Keyword } else { Expected::After }
            }
        };
    }

    /// Follows a word if it is one that decides what comes next.
    fn keyword(&mut self, word: &str) -> bool {
        let clause = self.level.clause;
        let is_after = matches!(self.place, Expected::After | Expected::Keyword);
        (self.level.clause, self.place) = match word {
            "select" => (Clause::Select, Expected::Value),
            "with" if !is_after => (Clause::With, Expected::Free),
            "window" if is_after => (Clause::With, Expected::Free),
            "from" if clause == Clause::Select && self.previous != "distinct" => {
                (Clause::From, Expected::Table)
            }
            "join" => (Clause::From, Expected::Table),
            "on" | "using" => (Clause::On, Expected::Value),
            "union" | "intersect" | "except" => {
                self.close_select();
                (Clause::Other, Expected::Value)
            }
            "where" | "having" | "limit" | "values" => (Clause::Other, Expected::Value),
            "group" | "order" => (Clause::Other, Expected::Keyword),
            "as" | "collate" => (clause, Expected::Free),
            "over" if is_after => (clause, Expected::Free),
            "interval" if self.tables.dialect != Dialect::Sqlite => (clause, Expected::Value),
            "not" => (clause, self.place),
            "all" | "and" | "between" | "by" | "case" | "distinct" | "else" | "escape" | "from"
            | "in" | "is" | "or" | "then" | "when" => (clause, Expected::Value),
            "div" | "for" | "glob" | "ilike" | "like" | "match" | "mod" | "offset" | "regexp"
            | "rlike" | "xor"
                if is_after =>
            {
                (clause, Expected::Value)
            }
            _ => return false,
        };
        true
    }
}
