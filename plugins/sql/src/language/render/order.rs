//! Writes ORDER BY.

use namebound_entity::EntityId;

use super::{Renderer, listed};
use crate::language::dialect::Dialect;
use crate::language::keyword::Kw;
use crate::language::tables::Tables;
use crate::language::tree::{Expr, SortKey};

impl Renderer<'_> {
    pub(super) fn order(
        &mut self,
        keys: &[SortKey],
        value: impl Fn(&mut Self, &Expr) -> String,
    ) -> String {
        let tables = self.tables;
        let key = |key: &SortKey| {
            let direction = match key.descending {
                false => "",
                // Otherwise the highest value would be a missing one.
                true if tables.dialect == Dialect::Postgres && may_be_null(tables, &key.value) => {
                    " DESC NULLS LAST"
                }
                true => " DESC",
            };
            value(self, &key.value) + direction
        };
        listed("ORDER BY", keys.iter().map(key).collect())
    }

    /// PostgreSQL names a result column after its function or what it casts, and ORDER BY would
    /// take a bare name to mean that result.
    pub(super) fn sort_column(&mut self, column: EntityId, items: &[String]) -> String {
        let text = self.column(column);
        let hides = |item: &String| match item.split_once('(') {
            Some(("CAST", rest)) => rest.contains(&text),
            Some((function, _)) => function.eq_ignore_ascii_case(&text),
            None => false,
        };
        let is_hidden = self.tables.dialect == Dialect::Postgres && items.iter().any(hides);
        if is_hidden { self.qualified(column, 0) } else { text }
    }
}

fn may_be_null(tables: &Tables, value: &Expr) -> bool {
    let is_key = |column| tables.sole_primary_key(tables.owner(column)) == Some(column);
    !matches!(value.head(), Some(Kw::CountRows | Kw::CountIf | Kw::Count))
        && !value.column().is_some_and(is_key)
}
