//! The ways in which tables join, as the links of their columns give them.

use std::collections::{BTreeMap, BTreeSet};

use namebound_entity::EntityId;

use super::Tables;
use crate::schema;
use crate::source::possible;

/// Equal columns that join two tables.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Key {
    /// The referring table.
    pub from: EntityId,
    /// The table referred to.
    pub to: EntityId,
    /// Columns of `from`, each with its equal in `to`.
    pub pairs: Vec<(EntityId, EntityId)>,
    /// Whether nobody declared it, and no warning of the source lists it.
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
    /// For each table, the sets of columns that no two rows share: its primary key, and then those
    /// that keys refer to.
    unique: BTreeMap<EntityId, Vec<Vec<EntityId>>>,
}

impl Keys {
    pub fn new(tables: &Tables) -> Self {
        let mut keys = Self::default();
        for table in tables.tables() {
            let primary: Vec<_> = tables.primary_key(table).collect();
            keys.unique.insert(table, Vec::from_iter((!primary.is_empty()).then_some(primary)));
        }
        for key in tables.tables().flat_map(|table| linked(tables, table)) {
            let targets: Vec<_> = key.pairs.iter().map(|&(_, to)| to).collect();
            let may_repeat =
                |&id: &EntityId| tables[id].properties.contains_key(schema::MAY_REPEAT);
            let unique = keys.unique.entry(key.to).or_default();
            if !targets.iter().all(may_repeat) && !unique.contains(&targets) {
                unique.push(targets);
            }
            let repeats = |known: &Key| key.pairs.iter().all(|&(a, b)| known.equates(a, b));
            if !keys.between(key.from, key.to).any(repeats) {
                keys.insert(key);
            }
        }
        keys.find_possible(tables);
        keys
    }

    fn find_possible(&mut self, tables: &Tables) {
        for table in tables.tables() {
            let identifier = possible::row_identifier(&tables.entities, tables.columns_of(table));
            self.identifiers.extend(identifier.map(|column| (table, column)));
            self.unlinked.extend(tables.columns_of(table).iter().filter(|&&column| {
                Some(column) != identifier
                    && !self.referents.contains_key(&column)
                    && possible::may_refer(&tables[column])
            }));
        }
    }

    /// The sets of a table's columns that no two rows share.
    pub fn unique(&self, table: EntityId) -> impl Iterator<Item = &[EntityId]> {
        self.unique.get(&table).into_iter().flatten().map(Vec::as_slice)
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

fn linked(tables: &Tables, table: EntityId) -> Vec<Key> {
    let mut keys: Vec<(Option<&String>, Key)> = Vec::new();
    for &column in tables.columns_of(table) {
        for link in &tables[column].links {
            let guessed = link.kind == schema::GUESSED_KEY;
            if link.kind != schema::FOREIGN_KEY && !guessed || !tables.is_column(link.target) {
                continue;
            }
            let group = link.group.as_ref();
            let key = Key::single(tables, column, link.target, guessed);
            match keys.iter_mut().find(|(g, k)| group.is_some() && *g == group && k.to == key.to) {
                Some((_, composite)) => composite.pairs.extend(key.pairs),
                None => keys.push((group, key)),
            }
        }
    }
    keys.into_iter().map(|(_, key)| key).collect()
}
