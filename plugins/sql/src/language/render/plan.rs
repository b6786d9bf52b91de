//! Settles how a select joins and groups, and warns of what was guessed.

use std::borrow::Cow;

use namebound_entity::EntityId;

use super::{OutputName, Renderer};
use crate::language::joins::{self, FromClause, Path};
use crate::language::keys::Key;
use crate::language::tree::{Query, Select};
use crate::language::{grouping, routes};

/// What becomes of the rows of a select.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum RowUse {
    /// There is only one.
    Single,
    /// A limit or another select takes them, so a repeated row would displace one or count twice.
    Counted,
    Listed,
}

impl RowUse {
    /// The use of a query's first select. It has `names` if another selects from it.
    pub fn of(query: &Query, names: &[OutputName]) -> Self {
        match query.rest.is_empty() {
            true if query.has_one_row() && query.offset.is_none() => Self::Single,
            true if query.limit.is_some() || !names.is_empty() => Self::Counted,
            _ => Self::Listed,
        }
    }
}

impl Renderer<'_> {
    /// The select as it will be written: with an inner query or a FROM clause, and grouped as its
    /// dialect needs.
    pub(super) fn plan<'s>(&mut self, select: &'s Select, rows: RowUse) -> Cow<'s, Select> {
        if select.from.is_some() {
            return Cow::Borrowed(select);
        }
        let tables = self.tables;
        let has_one_row = rows == RowUse::Single;
        let joins = if select.inner.is_some() { Vec::new() } else { self.path(select).0 };
        let (strict, warnings) = grouping::strict(tables, select.clone(), &joins, has_one_row);
        warnings.into_iter().for_each(|warning| self.warn(warning));
        if select.inner.is_some() {
            return Cow::Owned(strict);
        }
        let from = FromClause::new(tables, select, &joins);
        let is_counted = rows == RowUse::Counted;
        let planned =
            joins::without_fanout(tables, self.mentions, strict, from.clone(), is_counted);
        Cow::Owned(match planned {
            // The columns of an inner query have no keys that would spare them from GROUP BY.
            Ok(split) if split.inner.is_some() => {
                grouping::strict(tables, split, &[], has_one_row).0
            }
            Ok(planned) => planned,
            Err(cause) => {
                self.refuse(cause);
                Select { from: Some(from), ..select.clone() }
            }
        })
    }

    /// The path to join a select's tables by. Its rivals are kept to be rendered too.
    fn path(&mut self, select: &Select) -> Path {
        let mut paths = joins::paths(self.tables, self.mentions, select);
        let is_detour = |path: &Path| self.detour.as_ref().is_some_and(|it| it.is_same(path));
        let taken = paths.remove(paths.iter().position(is_detour).unwrap_or(0));
        for rival in paths {
            let [used, other] =
                [taken.beyond(&rival), rival.beyond(&taken)].map(|it| self.spell(&it));
            self.warn(format!(
                "the request does not say how to join these tables; {used} was used, and \
                 {other} is an alternative"
            ));
            if self.rivals.iter().all(|known| !known.is_same(&rival)) {
                self.rivals.push(rival);
            }
        }
        let guesses = taken.keys().filter(|key| key.guessed).flat_map(|key| &key.pairs);
        guesses.for_each(|&(from, to)| self.warn_of_guess(from, to));
        for route in routes::plan(self.tables, select) {
            let key = *route.keys.last().expect("a copy has a key");
            if let Some((to, true)) = self.tables.keys().referent(self.tables, key, route.table) {
                self.warn_of_guess(key, to);
            }
        }
        taken
    }

    fn spell(&self, keys: &[&Key]) -> String {
        let pairs = keys.iter().flat_map(|key| &key.pairs);
        let equality =
            |&(from, to): &_| format!("{} = {}", self.tables.label(from), self.tables.label(to));
        pairs.map(equality).collect::<Vec<_>>().join(" with ")
    }

    fn warn_of_guess(&mut self, from: EntityId, to: EntityId) {
        let (from, to) = (self.tables.label(from), self.tables.label(to));
        self.warn(format!("no foreign key is declared, so {from} = {to} is a guess"));
    }
}
