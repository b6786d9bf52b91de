//! The ways in which tables join: declared foreign keys, and those that names suggest.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use namebound_entity::{EntityId, name_words};

use super::tables::Tables;
use crate::schema;

/// Equal columns that join two tables.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Key {
    /// The referring table.
    pub from: EntityId,
    /// The table referred to.
    pub to: EntityId,
    /// Columns of `from`, each with its equal in `to`.
    pub pairs: Vec<(EntityId, EntityId)>,
    /// Whether only names speak for it.
    pub guessed: bool,
}

impl Key {
    pub fn single(tables: &Tables, from: EntityId, to: EntityId, guessed: bool) -> Self {
        Self { from: tables.owner(from), to: tables.owner(to), pairs: vec![(from, to)], guessed }
    }

    /// The table at the other end from `table`, if `table` is at one.
    pub fn across(&self, table: EntityId) -> Option<EntityId> {
        (table == self.from).then_some(self.to).or((table == self.to).then_some(self.from))
    }

    pub fn equates(&self, one: EntityId, other: EntityId) -> bool {
        self.pairs.contains(&(one, other)) || self.pairs.contains(&(other, one))
    }

    pub fn refers_with(&self, column: EntityId) -> bool {
        self.pairs.iter().any(|&(from, _)| from == column)
    }
}

#[derive(Default)]
pub struct Keys {
    all: Vec<Key>,
    /// Positions in `all`, under the tables at both ends.
    by_table: BTreeMap<EntityId, Vec<usize>>,
    /// The columns that each one-column key refers to, also within its own table.
    referents: BTreeMap<EntityId, Vec<(EntityId, bool)>>,
    /// The one column by which each table's rows are known.
    identifiers: BTreeMap<EntityId, EntityId>,
    /// The columns that could be keys which nobody declared.
    unlinked: BTreeSet<EntityId>,
}

impl Keys {
    pub fn new(tables: &Tables) -> Self {
        let mut keys = Self::default();
        for key in tables.tables().flat_map(|table| declared(tables, table)) {
            let repeats = |known: &Key| key.pairs.iter().all(|&(a, b)| known.equates(a, b));
            if !keys.between(key.from, key.to).any(repeats) {
                keys.insert(key);
            }
        }
        for key in guessed(tables) {
            if keys.between(key.from, key.to).next().is_none() {
                keys.insert(key);
            }
        }
        keys.find_possible(tables);
        keys
    }

    fn find_possible(&mut self, tables: &Tables) {
        for table in tables.tables() {
            let named = || tables.column_named(table, "id");
            let identifier = tables.sole_primary_key(table).or_else(named);
            self.identifiers.extend(identifier.map(|column| (table, column)));
            self.unlinked.extend(tables.columns_of(table).iter().filter(|&&column| {
                let entity = &tables[column];
                Some(column) != identifier
                    && entity.links.is_empty()
                    && !self.referents.contains_key(&column)
                    && !entity.has_tag(schema::TIME)
            }));
        }
    }

    /// Whether `THROUGH` can follow a column to any table.
    pub fn can_follow(&self, column: EntityId) -> bool {
        self.referents.contains_key(&column)
            || self.unlinked.contains(&column) && !self.identifiers.is_empty()
    }

    /// The column of `table` that `column` refers to, and whether that is a guess. A column
    /// with no known key may refer to any table.
    pub fn referent(
        &self,
        tables: &Tables,
        column: EntityId,
        table: EntityId,
    ) -> Option<(EntityId, bool)> {
        if self.unlinked.contains(&column) {
            return Some((*self.identifiers.get(&table)?, true));
        }
        self.referents.get(&column)?.iter().copied().find(|&(to, _)| tables.owner(to) == table)
    }

    fn insert(&mut self, key: Key) {
        if let [(from, to)] = key.pairs[..]
            && from != to
        {
            self.referents.entry(from).or_default().push((to, key.guessed));
        }
        if key.from != key.to {
            for table in [key.from, key.to] {
                self.by_table.entry(table).or_default().push(self.all.len());
            }
            self.all.push(key);
        }
    }

    /// The keys with `table` at either end.
    pub fn of(&self, table: EntityId) -> impl Iterator<Item = &Key> {
        self.by_table.get(&table).into_iter().flatten().map(|&position| &self.all[position])
    }

    pub fn between(&self, one: EntityId, other: EntityId) -> impl Iterator<Item = &Key> {
        self.of(one).filter(move |key| key.across(one) == Some(other))
    }

    pub fn referring_columns(&self) -> impl Iterator<Item = EntityId> {
        self.all.iter().flat_map(|key| &key.pairs).map(|&(from, _)| from)
    }
}

fn declared(tables: &Tables, table: EntityId) -> Vec<Key> {
    let mut keys: Vec<(Option<&String>, Key)> = Vec::new();
    for &column in tables.columns_of(table) {
        for link in &tables[column].links {
            if link.kind != schema::FOREIGN_KEY || !tables.is_column(link.target) {
                continue;
            }
            let (group, key) =
                (link.group.as_ref(), Key::single(tables, column, link.target, false));
            match keys.iter_mut().find(|(g, k)| group.is_some() && *g == group && k.to == key.to) {
                Some((_, composite)) => composite.pairs.extend(key.pairs),
                None => keys.push((group, key)),
            }
        }
    }
    keys.into_iter().map(|(_, key)| key).collect()
}

/// Keys from unlinked columns that are named after another table's identifier.
fn guessed(tables: &Tables) -> Vec<Key> {
    let squeezed = |id: EntityId| name_words(&tables[id].name).concat();
    let mut identifiers = HashMap::<String, EntityId>::new();
    for table in tables.tables() {
        let stems = singulars(&squeezed(table));
        let names: Vec<_> = stems.iter().map(|stem| format!("{stem}id")).collect();
        let by_name =
            |&column: &EntityId| squeezed(column) == "id" || names.contains(&squeezed(column));
        let named = || tables.columns_of(table).iter().copied().find(by_name);
        let Some(identifier) = tables.sole_primary_key(table).or_else(named) else { continue };
        let own = squeezed(identifier);
        // A bare `code` or `name` in another table says nothing about this one.
        let telling =
            stems.iter().any(|stem| own.contains(stem)) || own.len() > 2 && own.ends_with("id");
        let inherited = !tables[identifier].links.is_empty();
        for name in &names {
            identifiers.insert(name.clone(), identifier);
        }
        if telling && !inherited {
            identifiers.entry(own).or_insert(identifier);
        }
    }
    let unlinked = tables.columns().filter(|&column| tables[column].links.is_empty());
    let guess =
        |column| Some(Key::single(tables, column, *identifiers.get(&squeezed(column))?, true));
    unlinked.filter_map(guess).collect()
}

/// A name and whatever it could be the plural of.
fn singulars(name: &str) -> Vec<String> {
    let endings = [("", ""), ("s", ""), ("es", ""), ("ies", "y")].into_iter();
    let stems =
        endings.filter_map(|(plural, one)| Some(name.strip_suffix(plural)?.to_owned() + one));
    stems.filter(|stem| !stem.is_empty()).collect()
}
