//! Joins the tables that a select uses along the cheapest paths of keys.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use namebound_entity::EntityId;

use crate::language::keys::Key;
use crate::language::{Expr, Hint, Item, Select, Tables};
use crate::schema;

/// One table of a FROM clause.
#[derive(Clone, Debug)]
pub struct Join {
    pub table: EntityId,
    pub left: bool,
    /// What ties it to earlier tables. Nothing ties the first, or one that no path reaches.
    pub keys: Vec<Key>,
}

/// The joins that a select's tokens imply, whatever its request says.
pub fn plan(tables: &Tables, select: &Select) -> Vec<Join> {
    Planner::new(tables, select).shortest()
}

/// What it costs to join on a key, unless that is ruled out.
type Cost<'a> = &'a dyn Fn(&Key) -> Option<u32>;

pub struct Planner<'a> {
    tables: &'a Tables,
    hints: &'a [Hint],
    /// The tables to join, in written order.
    pub wanted: Vec<EntityId>,
    /// The keys that hints name. They cost nothing.
    pub chosen: Vec<Key>,
}

impl<'a> Planner<'a> {
    pub fn new(tables: &'a Tables, select: &'a Select) -> Self {
        let mut wanted = mentioned(tables, select);
        let chosen = chosen_keys(tables, &select.hints, &wanted);
        wanted.extend(chosen.iter().flat_map(|key| [key.from, key.to]));
        Self { tables, hints: &select.hints, wanted, chosen }
    }

    pub fn shortest(&self) -> Vec<Join> {
        self.joins(&|key| Some(self.length(key)))
    }

    /// A direct guess beats a detour over two declared keys. A view may leave out rows, so it
    /// joins other tables only if nothing else does.
    pub fn length(&self, key: &Key) -> u32 {
        match self.tables[key.from].has_tag(schema::VIEW) && !self.wanted.contains(&key.from) {
            true => 100,
            false if key.guessed => 3,
            false => 2,
        }
    }

    /// Joins every wanted table, each by the cheapest path from those before it.
    pub fn joins(&self, cost: Cost) -> Vec<Join> {
        let is_left = |table| self.hints.contains(&Hint::Left(table));
        let mut wanted = self.wanted.clone();
        let mut joins: Vec<Join> = Vec::new();
        loop {
            wanted.retain(|&table| joins.iter().all(|join| join.table != table));
            let inner: Vec<_> = wanted.iter().copied().filter(|&table| !is_left(table)).collect();
            let targets = if inner.is_empty() { &wanted } else { &inner };
            let Some(&first) = targets.first() else { break };
            let Some(path) = self.cheapest_path(&joins, targets, cost) else {
                joins.push(Join { table: first, left: false, keys: Vec::new() });
                continue;
            };
            // An inner join on the way to a left one would drop the rows that it is meant to keep.
            let to_left = inner.is_empty();
            for (table, key) in path {
                let left = to_left || is_left(table);
                joins.push(Join { table, left, keys: vec![key.clone()] });
            }
        }
        for key in self.chosen.iter().filter(|key| cost(key).is_some()) {
            if let Some(later) = joins.iter_mut().rfind(|join| key.across(join.table).is_some())
                && !later.keys.contains(key)
            {
                later.keys.push(key.clone());
            }
        }
        joins
    }

    /// The steps from the joined tables to the nearest target, by Dijkstra's algorithm.
    fn cheapest_path(
        &self,
        joins: &[Join],
        targets: &[EntityId],
        cost: Cost,
    ) -> Option<Vec<(EntityId, &Key)>> {
        let mut best: BTreeMap<EntityId, (u32, Option<&Key>)> =
            joins.iter().map(|join| (join.table, (0, None))).collect();
        let mut queue: BinaryHeap<_> = joins.iter().map(|join| Reverse((0, join.table))).collect();
        while let Some(Reverse((total, mut table))) = queue.pop() {
            if targets.contains(&table) {
                let mut path = Vec::new();
                while let Some(key) = best[&table].1 {
                    path.insert(0, (table, key));
                    table = key.across(table)?;
                }
                return Some(path);
            }
            let chosen = self.chosen.iter().map(|key| (key, cost(key).map(|_| 0)));
            for (key, step) in chosen.chain(self.tables.keys().of(table).map(|it| (it, cost(it)))) {
                if let Some((next, step)) = key.across(table).zip(step)
                    && best.get(&next).is_none_or(|&(known, _)| total + step < known)
                {
                    best.insert(next, (total + step, Some(key)));
                    queue.push(Reverse((total + step, next)));
                }
            }
        }
        None
    }
}

/// The tables that the select names or takes a column from, in written order.
fn mentioned(tables: &Tables, select: &Select) -> Vec<EntityId> {
    let mut found = Vec::new();
    let add = |expr: &Expr, found: &mut Vec<_>| {
        let columns = expr.parts().flat_map(|expr| match expr {
            Expr::Column(column) => vec![*column],
            Expr::Through(keys, _) => vec![keys[0]],
            other => other.borrowed_columns(),
        });
        found.extend(columns.map(|column| tables.owner(column)));
    };
    for item in &select.items {
        match item {
            Item::Value(value) => add(value, &mut found),
            Item::AllOf(table) => found.push(*table),
            Item::Star => {}
        }
    }
    for hint in &select.hints {
        match *hint {
            Hint::Table(table) | Hint::Left(table) => found.push(table),
            Hint::LeftThrough(key) => found.push(tables.owner(key)),
            Hint::Via(_) | Hint::On(..) => {}
        }
    }
    select.clauses().for_each(|clause| add(clause, &mut found));
    found
}

fn chosen_keys(tables: &Tables, hints: &[Hint], mentioned: &[EntityId]) -> Vec<Key> {
    let key = |hint: &Hint| match *hint {
        Hint::On(one, other) => Some(Key::single(tables, one, other, false)),
        Hint::Via(column) => {
            let keys = tables.keys().of(tables.owner(column)).filter(|key| key.refers_with(column));
            keys.min_by_key(|key| !mentioned.contains(&key.to)).cloned()
        }
        Hint::Table(_) | Hint::Left(_) | Hint::LeftThrough(_) => None,
    };
    hints.iter().filter_map(key).collect()
}
