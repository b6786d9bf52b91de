//! Aggregates over random schemas and rows agree with a plain reference.
//!
//! The reference takes each row of an aggregate's table, and counts it once in each group in which
//! some joined row passes the filter.

use std::collections::{BTreeMap, BTreeSet};

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use crate::bench::Bench;

const NAMES: [&str; 5] = ["ants", "bees", "cats", "dogs", "eels"];

type Cell = Option<i64>;
/// For each table, the row that a joined row has of it.
type Joined = Vec<Option<usize>>;

/// Tables that keys join into a tree. A row's `id` is its position.
struct Database {
    /// For each table, each row's `v` and `g`.
    rows: Vec<Vec<[Cell; 2]>>,
    keys: Vec<Key>,
    has_primary_key: Vec<bool>,
    declares_keys: bool,
}

struct Key {
    child: usize,
    parent: usize,
    /// For each row of the child, the parent's `id`.
    values: Vec<Option<usize>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Function {
    Sum,
    Avg,
    Max,
    Count,
    CountIf,
    CountRows,
}

struct Question {
    aggregates: Vec<(Function, usize)>,
    /// A table, and whether the key is its `id` and not its `g`.
    group: Option<(usize, bool)>,
    /// All of these must hold. Each holds if `v` is over the bound in any of its tables.
    filter: Vec<Vec<(usize, i64)>>,
    has_having: bool,
}

impl Database {
    /// If it `is_full`, each child has a parent and each parent a child.
    fn random(random: &mut StdRng, is_full: bool) -> Self {
        let count = random.random_range(2..=NAMES.len());
        let mut sizes = vec![9];
        let mut keys = Vec::new();
        for table in 1..count {
            let other = random.random_range(0..table);
            let is_child = random.random_bool(0.6);
            sizes.push(if is_child { sizes[other] + 3 } else { sizes[other] * 2 / 3 });
            let (child, parent) = if is_child { (table, other) } else { (other, table) };
            let value = |row| match is_full && row < sizes[parent] {
                true => Some(row),
                false => Some(random.random_range(0..sizes[parent]))
                    .filter(|_| is_full || random.random_bool(0.9)),
            };
            keys.push(Key { child, parent, values: (0..sizes[child]).map(value).collect() });
        }
        let mut cell = |end| Some(random.random_range(0..end)).filter(|_| random.random_bool(0.9));
        let rows =
            sizes.iter().map(|&size| (0..size).map(|_| [cell(5), cell(3)]).collect()).collect();
        let has_primary_key = (0..count).map(|_| random.random_bool(0.6)).collect();
        Self { rows, keys, has_primary_key, declares_keys: random.random_bool(0.75) }
    }

    fn has_id(&self, table: usize) -> bool {
        self.has_primary_key[table] || self.keys.iter().any(|key| key.parent == table)
    }

    fn script(&self) -> String {
        let text = |cell: Cell| cell.map_or("NULL".into(), |value| value.to_string());
        let mut script = String::new();
        for (table, rows) in self.rows.iter().enumerate() {
            let keys: Vec<_> = self.keys.iter().filter(|key| key.child == table).collect();
            let mut columns = vec!["v INT".to_owned(), "g INT".to_owned()];
            let primary = if self.has_primary_key[table] { " PRIMARY KEY" } else { "" };
            columns.extend(self.has_id(table).then(|| format!("id INT{primary}")));
            for Key { parent, .. } in &keys {
                let target =
                    self.declares_keys.then(|| format!(" REFERENCES {}(id)", NAMES[*parent]));
                columns.push(format!("r{parent} INT{}", target.unwrap_or_default()));
            }
            script += &format!("CREATE TABLE {}({});", NAMES[table], columns.join(", "));
            for (id, row) in rows.iter().enumerate() {
                let mut cells = row.to_vec();
                cells.extend(self.has_id(table).then_some(Some(id as i64)));
                cells.extend(keys.iter().map(|key| key.values[id].map(|it| it as i64)));
                let cells: Vec<_> = cells.into_iter().map(text).collect();
                script += &format!("INSERT INTO {} VALUES ({});", NAMES[table], cells.join(", "));
            }
        }
        script
    }

    /// The keys on the way between two tables, each with whether it is followed to its parent.
    fn way(&self, from: usize, to: usize, behind: Option<usize>) -> Option<Vec<(&Key, bool)>> {
        if from == to {
            return Some(Vec::new());
        }
        self.keys.iter().find_map(|key| {
            let ends = [(key.child, key.parent), (key.parent, key.child)];
            let (_, next) = ends.into_iter().find(|end| end.0 == from && Some(end.1) != behind)?;
            Some([vec![(key, next == key.parent)], self.way(next, to, Some(from))?].concat())
        })
    }

    /// One row of `table`, left-joined to each of the `others`.
    fn join(&self, table: usize, row: usize, others: &[usize]) -> Vec<Joined> {
        let mut joined = vec![vec![None; self.rows.len()]];
        joined[0][table] = Some(row);
        let mut done = BTreeSet::new();
        for (key, is_up) in others.iter().flat_map(|&other| self.way(table, other, None).unwrap()) {
            let next = if is_up { key.parent } else { key.child };
            if !done.insert(next) {
                continue;
            }
            let extended = |known: &Joined| {
                let with = |row| {
                    let mut longer = known.clone();
                    longer[next] = Some(row);
                    longer
                };
                let is_match = |it: &Joined| {
                    it[key.parent].is_some()
                        && it[key.child].and_then(|row| key.values[row]) == it[key.parent]
                };
                let matches: Vec<_> =
                    (0..self.rows[next].len()).map(with).filter(is_match).collect();
                if matches.is_empty() { vec![known.clone()] } else { matches }
            };
            joined = joined.iter().flat_map(extended).collect();
        }
        joined
    }
}

impl Question {
    fn random(random: &mut StdRng, database: &Database) -> Self {
        use Function::*;
        let table = |random: &mut StdRng| random.random_range(0..database.rows.len());
        let group = random.random_bool(0.7).then(|| table(random));
        let group = group.map(|it| (it, database.has_id(it) && random.random_bool(0.4)));
        let mut aggregates = Vec::new();
        for place in 0..random.random_range(1..=3) {
            let own = table(random);
            // A count of the one row that a group stands for is taken as one of its members.
            let is_fixed = group.is_some_and(|(grouped, is_id)| {
                is_id && database.way(grouped, own, None).unwrap().iter().all(|step| step.1)
            });
            let choices = if is_fixed { 3 } else { 5 + 2 * usize::from(place == 0) };
            let functions = [Sum, Avg, Max, Count, CountIf, CountRows, CountRows];
            aggregates.push((functions[random.random_range(0..choices)], own));
        }
        let mut filter = Vec::new();
        for _ in 0..random.random_range(0..=2) {
            let sides = 0..random.random_range(1..=2);
            filter.push(sides.map(|_| (table(random), random.random_range(0..3))).collect());
        }
        Self { aggregates, group, filter, has_having: group.is_some() && random.random_bool(0.3) }
    }

    /// Whether its meaning is settled where rows lack matches. For a parent beside its child, a
    /// plain join and a select for each differ in the parents that have no child.
    fn suits_gaps(&self, database: &Database) -> bool {
        let tables = || self.aggregates.iter().map(|&(_, table)| table);
        let is_forked = |one, other| {
            let way = database.way(one, other, None).unwrap();
            way.windows(2).any(|steps| steps[0].1 && !steps[1].1)
        };
        tables().all(|table| table == self.aggregates[0].1)
            || tables().any(|one| tables().any(|other| is_forked(one, other)))
    }

    /// The tables of its group and filter.
    fn shared_tables(&self) -> Vec<usize> {
        let tested = self.filter.iter().flatten().map(|&(table, _)| table);
        self.group.iter().map(|&(table, _)| table).chain(tested).collect()
    }

    fn request(&self) -> String {
        use Function::*;
        let counts =
            self.aggregates.iter().filter(|it| matches!(it.0, Count | CountIf | CountRows));
        let counts = counts.map(|&(_, table)| format!("number of {}, ", NAMES[table]));
        let sums = self.aggregates.iter().filter(|it| matches!(it.0, Sum | Avg));
        counts.chain(sums.map(|&(_, table)| format!("v of {}, ", NAMES[table]))).collect()
    }

    fn notation(&self, database: &Database) -> String {
        let call = |&(function, table): &(Function, usize)| match (function, NAMES[table]) {
            (Function::Sum, name) => format!("SUM( @{name}.v )"),
            (Function::Avg, name) => format!("AVG( @{name}.v )"),
            (Function::Max, name) => format!("MAX( @{name}.v )"),
            (Function::Count, name) => format!("COUNT( @{name}.v )"),
            (Function::CountIf, name) => format!("COUNT IF( @{name}.v > 1 )"),
            (Function::CountRows, _) => "COUNT(*)".to_owned(),
        };
        let key = self
            .group
            .map(|(it, is_id)| format!("@{}.{}", NAMES[it], if is_id { "id" } else { "g" }));
        let items: Vec<_> = key.iter().cloned().chain(self.aggregates.iter().map(call)).collect();
        let first = self.aggregates[0];
        let mut text = format!("SELECT {} FROM @{}", items.join(" , "), NAMES[first.1]);
        let tables = self.aggregates.iter().map(|it| it.1).chain(self.shared_tables());
        let keys = tables.flat_map(|table| database.way(first.1, table, None).unwrap());
        let ends: BTreeSet<_> = keys.map(|(key, _)| (key.child, key.parent)).collect();
        for (child, parent) in ends.into_iter().filter(|_| !database.declares_keys) {
            text += &format!(" ON @{}.r{parent} @{}.id", NAMES[child], NAMES[parent]);
        }
        for (place, sides) in self.filter.iter().enumerate() {
            let tests: Vec<_> =
                sides.iter().map(|(it, bound)| format!("@{}.v > {bound}", NAMES[*it])).collect();
            let keyword = if place == 0 { "WHERE" } else { "AND" };
            text += &format!(" {keyword} EITHER ( {} )", tests.join(" OR "));
        }
        text.extend(key.map(|key| format!(" GROUP BY {key}")));
        text.extend(self.has_having.then(|| format!(" HAVING {0} > 1 ORDER BY {0}", call(&first))));
        text
    }

    /// For each group, the `v` of each row that each aggregate takes.
    fn groups(&self, database: &Database) -> BTreeMap<Cell, Vec<Vec<Cell>>> {
        let empty = vec![Vec::new(); self.aggregates.len()];
        let mut groups = BTreeMap::from_iter(self.group.is_none().then(|| (None, empty.clone())));
        let passes = |joined: &Joined| {
            let holds = |&(table, bound): &(usize, i64)| {
                joined[table].and_then(|row| database.rows[table][row][0]) > Some(bound)
            };
            self.filter.iter().all(|sides| sides.iter().any(holds))
        };
        let key = |joined: Joined| match self.group {
            None => Some(None),
            Some((table, true)) => joined[table].map(|row| Some(row as i64)),
            Some((table, false)) => joined[table].map(|row| database.rows[table][row][1]),
        };
        for (place, &(_, table)) in self.aggregates.iter().enumerate() {
            for (row, cells) in database.rows[table].iter().enumerate() {
                let joined = database.join(table, row, &self.shared_tables()).into_iter();
                for key in joined.filter(passes).filter_map(key).collect::<BTreeSet<_>>() {
                    groups.entry(key).or_insert(empty.clone())[place].push(cells[0]);
                }
            }
        }
        groups
    }

    fn answer(&self, database: &Database) -> Vec<String> {
        let text = |cell: Option<f64>| {
            cell.map_or("Null".into(), |it| ((it * 1e6).round() / 1e6).to_string())
        };
        let mut rows = Vec::new();
        for (key, taken) in self.groups(database) {
            let results = self.aggregates.iter().zip(&taken).map(|(it, cells)| it.0.of(cells));
            let results: Vec<_> = results.collect();
            if !self.has_having || results[0] > Some(1.0) {
                let key = self.group.map(|_| key.map(|key| key as f64));
                rows.push(key.into_iter().chain(results).map(text).collect::<Vec<_>>().join("|"));
            }
        }
        rows.sort();
        rows
    }
}

impl Function {
    fn of(self, cells: &[Cell]) -> Option<f64> {
        let values = || cells.iter().flatten().map(|&value| value as f64);
        let sum = values().reduce(|sum, value| sum + value);
        match self {
            Self::Sum => sum,
            Self::Avg => sum.map(|sum| sum / values().count() as f64),
            Self::Max => values().reduce(f64::max),
            Self::Count => Some(values().count() as f64),
            Self::CountIf => Some(values().filter(|&value| value > 1.0).count() as f64),
            Self::CountRows => Some(cells.len() as f64),
        }
    }
}

#[test]
fn no_join_multiplies_an_aggregate() {
    let mut random = StdRng::seed_from_u64(1);
    let mut forms = BTreeMap::from(
        [" IN (", "UNION ALL", "ROW_NUMBER", "COUNT(DISTINCT", "LEFT JOIN"].map(|form| (form, 0)),
    );
    for round in 0..40 {
        let is_full = round % 2 == 0;
        let database = Database::random(&mut random, is_full);
        let script = database.script();
        let open = || Bench::new(&format!("COMMIT; PRAGMA foreign_keys = OFF; BEGIN; {script}"));
        let bench = open();
        let others = ["postgres", "mysql"].map(|dialect| open().speaking(dialect));
        for _ in 0..15 {
            let question = Question::random(&mut random, &database);
            if !is_full && !question.suits_gaps(&database) {
                continue;
            }
            let request = bench.request(&question.request());
            let notation = question.notation(&database);
            let tokens = bench.force(&request, &notation).unwrap();
            for Bench { grammar, .. } in &others {
                let code = grammar.render(&request, &tokens).unwrap().code;
                assert_eq!(grammar.check(&code), Ok(()), "{code}");
            }
            let code = bench.grammar.render(&request, &tokens).unwrap().code;
            let mut rows = bench.rows(&code);
            rows.sort();
            assert_eq!(rows, question.answer(&database), "{script}\n{notation}\n{code}");
            forms.iter_mut().for_each(|(form, count)| *count += usize::from(code.contains(form)));
        }
    }
    assert!(forms.values().all(|&count| count >= 5), "{forms:?}");
}
