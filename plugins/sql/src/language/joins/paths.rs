//! Chooses between the ways to join a select's tables, by the tables and keys that are named.

use std::cmp::Reverse;

use namebound_entity::EntityId;

use super::mentions::{Mentions, Places};
use super::shortest::{Join, Planner};
use crate::language::keys::Key;
use crate::language::{Hint, Select, Tables};
use crate::schema;
use crate::source::names::is_measure;

/// The most paths that are weighed, and the most that are offered beside the best.
const MOST_PATHS: usize = 24;
const MOST_RIVALS: usize = 2;
/// How many more tables than the best a rival may go through.
const LONGEST_DETOUR: usize = 2;

/// One way to join all of a select's tables.
#[derive(Clone)]
pub struct Path(pub Vec<Join>);

impl Path {
    pub fn keys(&self) -> impl Iterator<Item = &Key> {
        self.0.iter().flat_map(|join| &join.keys)
    }

    /// Its keys that `other` lacks.
    pub fn beyond(&self, other: &Self) -> Vec<&Key> {
        self.keys().filter(|key| other.keys().all(|it| it != *key)).collect()
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.beyond(other).is_empty() && other.beyond(self).is_empty()
    }

    fn has(&self, table: EntityId) -> bool {
        self.0.iter().any(|join| join.table == table)
    }

    fn unlinked(&self) -> usize {
        self.0.iter().filter(|join| join.keys.is_empty()).count()
    }
}

/// The best path, and then any that the request fits as well.
pub fn paths(tables: &Tables, mentions: &Mentions, select: &Select) -> Vec<Path> {
    let mut planner = Planner::new(tables, select);
    if !mentions.says("same equal equals match matches matching") {
        let is_on_measure = |key: &Key| key.pairs.iter().any(|&(it, _)| is_measure(&tables[it]));
        planner.chosen.retain(|key| !is_on_measure(key) || is_known(tables, key));
    }
    let chooser = Chooser { tables, mentions, hints: &select.hints, planner };
    let mut all = chooser.explore();
    // Between the same tables, a key with no role comes before one whose role goes unsaid.
    let rank = |path: &Path| {
        let is_variant =
            path.0.iter().all(|join| all[0].has(join.table)) && chooser.keeps_hints(path);
        (Reverse(chooser.named(path).len()), !is_variant, chooser.unsaid_roles(path))
    };
    let allowed = (0..all.len()).filter(|&at| at == 0 || chooser.may_replace(&all[0], &all[at]));
    let best = allowed.min_by_key(|&at| rank(&all[at])).unwrap_or(0);
    let best = all.remove(best);
    all.retain(|path| chooser.is_rival(&best, path));
    all.sort_by_key(|path| path.0.len());
    all.truncate(MOST_RIVALS);
    all.insert(0, best);
    all
}

struct Chooser<'a> {
    tables: &'a Tables,
    mentions: &'a Mentions<'a>,
    hints: &'a [Hint],
    planner: Planner<'a>,
}

impl Chooser<'_> {
    /// The shortest path, and those that appear when named steps are free and when, in turn, each
    /// key of a path is ruled out.
    fn explore(&self) -> Vec<Path> {
        let mut found = vec![Path(self.planner.shortest())];
        let mut bans: Vec<Vec<Key>> = Vec::from_iter((found[0].0.len() > 1).then(Vec::new));
        for at in 0..MOST_PATHS {
            let Some(banned) = bans.get(at).cloned() else { break };
            let cost = |key: &Key| (!banned.contains(key)).then(|| self.cost(key));
            let path = Path(self.planner.joins(&cost));
            let is_new = found.iter().all(|known| !known.is_same(&path));
            if path.unlinked() > found[0].unlinked() {
                continue;
            }
            let open = path.keys().filter(|key| !self.is_spelled_out(key));
            for key in open {
                let more = [&banned[..], std::slice::from_ref(key)].concat();
                let is_known = |it: &Vec<Key>| {
                    it.len() == more.len() && more.iter().all(|key| it.contains(key))
                };
                if !bans.iter().any(is_known) {
                    bans.push(more);
                }
            }
            found.extend(is_new.then_some(path));
        }
        found
    }

    fn cost(&self, key: &Key) -> u32 {
        match () {
            () if !self.mentions.of_key(key, false).is_empty() => 0,
            () if self.is_named(key.from) => 1,
            () => self.planner.length(key),
        }
    }

    /// The request's words that name a path's keys, or the tables that it goes through.
    fn named(&self, path: &Path) -> Places {
        let is_passed =
            |table: &EntityId| path.keys().filter(|key| key.across(*table).is_some()).count() > 1;
        let passed = path.0.iter().map(|join| join.table).filter(is_passed);
        let keys = path.keys().flat_map(|key| self.words_of(key));
        passed.flat_map(|table| self.words_of_table(table)).chain(keys).collect()
    }

    /// A table that `FROM` adds is passed through only if it has no other use: if it is a link.
    fn words_of_table(&self, table: EntityId) -> Places {
        let is_wanted = |key: &&Key| key.from == table && self.planner.wanted.contains(&key.to);
        let is_link = self.hints.contains(&Hint::Table(table))
            && self.tables.keys().of(table).filter(is_wanted).count() > 1;
        self.mentions.of_table(table, is_link)
    }

    fn is_named(&self, table: EntityId) -> bool {
        !self.words_of_table(table).is_empty()
    }

    fn words_of(&self, key: &Key) -> Places {
        self.mentions.of_key(key, self.planner.chosen.contains(key))
    }

    /// How many of its keys have a role, such as `manager`, that the request does not speak of.
    fn unsaid_roles(&self, path: &Path) -> usize {
        path.keys()
            .filter(|key| self.mentions.has_role(key) && self.words_of(key).is_empty())
            .count()
    }

    fn is_view(&self, table: EntityId) -> bool {
        self.tables[table].has_tag(schema::VIEW)
    }

    fn keeps_hints(&self, path: &Path) -> bool {
        self.planner.chosen.iter().all(|key| path.keys().any(|it| it == key))
    }

    fn is_spelled_out(&self, key: &Key) -> bool {
        self.hints.contains(&Hint::On(key.pairs[0].0, key.pairs[0].1))
    }

    /// Whether the request accounts for each table that `path` adds, and names no key that it drops.
    fn may_replace(&self, shortest: &Path, path: &Path) -> bool {
        let added = path.beyond(shortest);
        // A table is implied as the end of a named key, as a part of a named table's name, or as
        // the step before a named table.
        let is_implied_by = |key: &Key, table| {
            let is_step = link(&added).is_none() && key.from == table && !shortest.has(key.to);
            let is_part = key.to == table && self.mentions.is_named_after(key.from, table);
            key.across(table).is_some_and(|other| {
                !self.words_of(key).is_empty() || (is_step || is_part) && self.is_named(other)
            })
        };
        let is_meant = |table| {
            shortest.has(table)
                || self.is_named(table)
                || added.iter().any(|key| is_implied_by(key, table))
        };
        !added.is_empty()
            && !forks(&added)
            && path.0.iter().all(|join| is_meant(join.table))
            && shortest.beyond(path).into_iter().all(|key| self.words_of(key).is_empty())
    }

    /// Whether someone could have meant `path` by the same words, and would get other rows.
    fn is_rival(&self, best: &Path, path: &Path) -> bool {
        let added = path.beyond(best);
        let dropped = best.beyond(path);
        !added.is_empty()
            && !dropped.is_empty()
            && path.0.len() <= best.0.len() + LONGEST_DETOUR
            && self.named(path).len() >= self.named(best).len()
            && !forks(&added)
            && !self.is_settled(&dropped, &added)
            && !added.iter().any(|key| !best.has(key.from) && self.is_view(key.from))
            && !added.iter().any(|new| dropped.iter().any(|old| self.is_echo(old, new)))
    }

    /// Whether `own` keys such as `orders.customer_id` are what joins their tables. Another way is
    /// then not meant if it has a role, or goes through a link that is named after neither.
    fn is_settled(&self, own: &[&Key], other: &[&Key]) -> bool {
        let mut ends = own.iter().flat_map(|key| [key.from, key.to]);
        let is_foreign = |link| !ends.any(|end| self.mentions.is_named_after(link, end));
        let is_own_link = link(own).is_some_and(|it| !self.planner.wanted.contains(&it));
        own.iter().all(|key| !self.mentions.has_role(key))
            && (other.iter().any(|key| self.mentions.has_role(key))
                || !is_own_link && link(other).is_some_and(is_foreign))
    }

    /// Whether `new` leads to the rows that `old` does: from a view by way of its own table, or by
    /// way of a key that holds the whole of `old`.
    fn is_echo(&self, old: &Key, new: &Key) -> bool {
        let is_onward = |key: &Key| key.from == new.to && key.to == old.to;
        old.from == new.from
            && (self.is_view(old.from) && self.tables.keys().of(new.to).any(is_onward)
                || old.pairs.iter().all(|&(column, _)| new.refers_with(column)))
    }
}

/// Whether two of the keys lead to one table. Rows that are joined so only share a parent.
fn forks(keys: &[&Key]) -> bool {
    (0..keys.len()).any(|at| keys[..at].iter().any(|other| other.to == keys[at].to))
}

/// The table that two of the keys start from.
fn link(keys: &[&Key]) -> Option<EntityId> {
    let mut starts = keys.iter().map(|key| key.from);
    starts.find(|&table| keys.iter().filter(|key| key.from == table).count() > 1)
}

fn is_known(tables: &Tables, key: &Key) -> bool {
    let (one, other) = key.pairs[0];
    tables.keys().between(key.from, key.to).any(|known| known.equates(one, other))
}
