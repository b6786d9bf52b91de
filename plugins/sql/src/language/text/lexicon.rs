//! Every word that a query over one catalog can hold without defining it.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound;
use std::sync::LazyLock;

use namebound_entity::EntityId;
use rusqlite::Connection;

use crate::language::{Dialect, Tables, check};

/// The words of a SELECT in any of the dialects, with the units of time and the later words of types.
const KEYWORDS: &str = "\
    all and as asc between binary both by case cast ceil collate cross current current_date \
    current_time current_timestamp date day desc distinct div else end escape except exclude \
    exists extract false filter first floor following for from full glob group groups having hour \
    ilike in inner int integer intersect interval is isnull join last leading left like limit match \
    microsecond minute mod month natural no not notnull null nulls offset on or order others outer \
    over partition preceding precision quarter range regexp right rlike row rows second select \
    substr substring then ties time timestamp to trailing trim true unbounded union using values \
    varying week when where window with without xor year zone";
/// The names of the key that SQLite gives every table.
const ROW_IDS: [&str; 3] = ["rowid", "oid", "_rowid_"];

/// Words in lower case.
#[derive(Default)]
pub(super) struct Words(BTreeSet<String>);

impl Words {
    /// Whether it has `word`, or if that is partial, one that starts with it.
    pub fn has(&self, word: &str, is_partial: bool) -> bool {
        let next = self.0.range::<str, _>((Bound::Included(word), Bound::Unbounded)).next();
        next.is_some_and(|next| is_like(next, word, is_partial))
    }
}

impl<S: AsRef<str>> Extend<S> for Words {
    fn extend<I: IntoIterator<Item = S>>(&mut self, words: I) {
        self.0.extend(words.into_iter().map(|word| word.as_ref().to_lowercase()));
    }
}

pub(super) fn is_like(whole: &str, word: &str, is_partial: bool) -> bool {
    if is_partial { whole.starts_with(word) } else { whole == word }
}

#[derive(Default)]
pub(in crate::language) struct Lexicon {
    pub(super) keywords: Words,
    pub(super) functions: Words,
    /// Tables and their schemas.
    pub(super) tables: Words,
    pub(super) columns: Words,
    /// The columns of each table.
    pub(super) members: BTreeMap<EntityId, Words>,
    /// The entities whose names need no quotes.
    pub(super) bare: BTreeSet<EntityId>,
}

impl Lexicon {
    pub(super) fn new(tables: &Tables) -> Self {
        let mut lexicon = Self::default();
        lexicon.keywords.extend(KEYWORDS.split(' '));
        let is_sqlite = tables.dialect == Dialect::Sqlite;
        match is_sqlite {
            true => lexicon.functions.extend(&*SQLITE_FUNCTIONS),
            false => lexicon.functions.extend(check::functions(tables.dialect)),
        }
        let row_ids: &[&str] = if is_sqlite { &ROW_IDS } else { &[] };
        for table in tables.tables() {
            let schema =
                tables.schema_of(table).unwrap_or(if is_sqlite { "main" } else { "public" });
            lexicon.tables.extend([&tables[table].name, schema, &tables.name_in_sqlite(table)]);
            let columns = || tables.columns_of(table).iter().map(|&id| tables[id].name.as_str());
            lexicon.columns.extend(columns().chain(row_ids.iter().copied()));
            lexicon
                .members
                .entry(table)
                .or_default()
                .extend(columns().chain(row_ids.iter().copied()));
        }
        let is_bare = |&id: &EntityId| tables.dialect.name(&tables[id].name) == tables[id].name;
        lexicon.bare = tables.tables().chain(tables.columns()).filter(is_bare).collect();
        lexicon
    }
}

static SQLITE_FUNCTIONS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let list = || -> rusqlite::Result<Vec<String>> {
        let connection = Connection::open_in_memory()?;
        let mut statement = connection.prepare("SELECT name FROM pragma_function_list")?;
        statement.query_map([], |row| row.get(0))?.collect()
    };
    list().expect("the bundled SQLite lists its functions")
});
