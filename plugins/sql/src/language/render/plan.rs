//! Settles how a select joins and groups, and warns of what was guessed.

use std::borrow::Cow;

use namebound_entity::EntityId;

use super::Renderer;
use crate::language::joins::{self, FromClause, List, Lookup, Path};
use crate::language::keys::Key;
use crate::language::{Dialect, Kw, Query, Select, grouping, routes, stages, window};

/// What becomes of the rows of a select.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum RowUse {
    /// There is only one.
    Single,
    /// They are shown, limited or aggregated, so a repeated row would be wrong.
    Listed,
    /// A test or a set operator takes them, and ignores repeats.
    Compared,
}

impl RowUse {
    /// The use of a query's selects. It `is_read` by the user or by a select around it.
    pub fn of(query: &Query, is_read: bool) -> Self {
        let is_stacked = query.rest.iter().all(|(operator, _)| *operator == Kw::UnionAll);
        match () {
            () if query.rest.is_empty() && query.has_one_row() && query.offset.is_none() => {
                Self::Single
            }
            () if is_stacked && (is_read || query.limit.is_some()) => Self::Listed,
            () => Self::Compared,
        }
    }
}

impl Renderer<'_> {
    /// The select as it will be written: with an inner query or a FROM clause, and grouped as its
    /// dialect needs. Its rows go to the user if it `is_shown`.
    pub(super) fn plan<'s>(
        &mut self,
        select: &'s Select,
        rows: RowUse,
        is_shown: bool,
    ) -> Cow<'s, Select> {
        if select.from.is_some() {
            return Cow::Borrowed(select);
        }
        let tables = self.tables;
        let rows = if select.compares_rows() { RowUse::Listed } else { rows };
        let fitted = window::fitted(tables, self.request, select, is_shown);
        let staged = stages::by_windows(tables, self.request, fitted)
            .and_then(|select| stages::by_inner_groups(tables, select))
            .unwrap_or_else(|cause| self.instead(cause));
        let joined = self.joined(&staged, rows);
        if tables.dialect == Dialect::Postgres || !stages::has_percentile(&joined) {
            return Cow::Owned(joined);
        }
        let numbered = stages::by_numbered_rows(joined).unwrap_or_else(|cause| self.instead(cause));
        Cow::Owned(grouping::strict(tables, numbered, &[], rows == RowUse::Single).0)
    }

    /// Refuses a select, and gives one with nothing in it to write in its place.
    fn instead(&mut self, cause: &str) -> Select {
        self.refuse(cause.into());
        Select { from: Some(FromClause::default()), ..Select::default() }
    }

    fn joined(&mut self, select: &Select, rows: RowUse) -> Select {
        if select.from.is_some() {
            return select.clone();
        }
        let tables = self.tables;
        let counting = joins::with_own_counts(tables, self.mentions, select);
        let select = counting.as_ref().unwrap_or(select);
        let has_one_row = rows == RowUse::Single;
        let joins = if select.inner.is_some() { Vec::new() } else { self.path(select).0 };
        let from = FromClause::new(tables, select, &joins);
        let list = select.inner.is_none().then(|| List::of(tables, self.mentions, select, &from));
        let listed = list.flatten().map(|list| match rows {
            RowUse::Listed => list.once(select),
            RowUse::Single | RowUse::Compared => list.joined(select),
        });
        let given = listed.unwrap_or_else(|| select.clone());
        let (strict, warnings) = grouping::strict(tables, given, &joins, has_one_row);
        warnings.into_iter().for_each(|warning| self.warn(warning));
        if strict.inner.is_some() || strict.from.is_some() {
            return strict;
        }
        let lookups = self.lookups(select, &from);
        let planned = joins::without_fanout(tables, self.mentions, strict, from.clone(), &lookups);
        match planned {
            // The columns of an inner query have no keys that would spare them from GROUP BY.
            Ok(split) if split.inner.is_some() => {
                grouping::strict(tables, split, &[], has_one_row).0
            }
            Ok(planned) => planned,
            Err(cause) => {
                self.refuse(cause);
                Select { from: Some(from), ..select.clone() }
            }
        }
    }

    /// The values that a select may look up. Each guess is kept to be rendered the other way too.
    fn lookups(&mut self, select: &Select, from: &FromClause) -> Vec<Lookup> {
        let mut lookups = joins::lookups(self.tables, self.mentions, select, from);
        for lookup in lookups.iter_mut().filter(|it| it.is_guess) {
            let column = lookup.field.column;
            lookup.is_per_use ^= self.reversed == Some(column);
            let mut ways =
                [&lookup.field.route, &lookup.referrer].map(|it| &self.tables[it.table].name);
            ways.rotate_left(usize::from(lookup.is_per_use));
            let [used, other] = ways;
            let warning = format!(
                "the request does not say how often {} counts; once for each row of {used} was \
                 used, and once for each row of {other} is an alternative",
                self.tables.label(column)
            );
            self.guesses.insert(column, warning);
        }
        lookups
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
        let from = self.tables.label(from);
        let to = self.tables.label(to);
        self.warn(format!("no foreign key is declared, so {from} = {to} is a guess"));
    }
}
