//! Writes ORDER BY.

use namebound_entity::EntityId;

use super::heading::name_of;
use super::reading::{Need, measured_column};
use super::{Renderer, listed};
use crate::language::{Dialect, Expr, Kw, Role, SortKey};
use crate::schema;

impl Renderer<'_> {
    /// A missing value comes last in either direction, so it is never the lowest or the highest.
    /// A key that is among the `items` goes by its name there.
    pub(super) fn order(
        &mut self,
        keys: &[SortKey],
        items: &[String],
        value: impl Fn(&mut Self, &Expr) -> String,
    ) -> String {
        let dialect = self.tables.dialect;
        let mut written = Vec::new();
        for key in keys {
            let shown = value(self, &key.value);
            let is_position = shown.parse::<usize>().is_ok();
            let read = (!is_position).then(|| self.sorted(&key.value)).flatten();
            let text = read.unwrap_or(shown);
            let may_be_null = self.may_be_null(&key.value);
            let name = name_of(&text, items).unwrap_or(&text);
            written.push(match (dialect, key.descending) {
                (Dialect::Postgres, true) if may_be_null => format!("{name} DESC NULLS LAST"),
                (_, true) => format!("{name} DESC"),
                (Dialect::Sqlite, _) if may_be_null => format!("{name} NULLS LAST"),
                (Dialect::Mysql, _) if may_be_null && !is_position => {
                    let of_group = self.of_group(&key.value);
                    let tested =
                        if of_group == key.value { text.clone() } else { self.expr(&of_group) };
                    format!("{tested} IS NULL, {name}")
                }
                _ => name.to_owned(),
            });
        }
        listed("ORDER BY", written)
    }

    /// What a key sorts by, if that is not what would be shown of it.
    fn sorted(&mut self, key: &Expr) -> Option<String> {
        measured_column(key)?;
        let read = self.read(key, Need::Order).text;
        (key.column().is_none() || read != self.expr(key)).then_some(read)
    }

    fn may_be_null(&self, value: &Expr) -> bool {
        use Kw::*;
        match value {
            Expr::Literal(literal) => literal.number().is_none(),
            Expr::Apply(
                CountRows | CountIf | Count | Today | Now | Rank | RankLowest | Tile,
                _,
            ) => false,
            Expr::Apply(Coalesce, operands) => operands.iter().all(|it| self.may_be_null(it)),
            Expr::Apply(Divide | PercentOf | Modulo | NullIf | Case | Previous, _) => true,
            Expr::Apply(head, _) if head.role() == Role::Ago => false,
            Expr::Apply(_, operands) => operands.iter().any(|it| self.may_be_null(it)),
            Expr::Column(column) | Expr::Through(_, column) | Expr::Outer(column) => {
                let is_key =
                    self.tables.sole_primary_key(self.tables.owner(*column)) == Some(*column);
                // A server's rows change while a query is kept.
                self.tables[*column].properties.contains_key(schema::HAS_NULLS)
                    || self.tables.dialect == Dialect::Postgres && !is_key
                    || !self.reading(*column).missing.is_empty()
                    || self.scopes.last().is_some_and(|scope| scope.has_outer_join)
            }
            Expr::Output(_) | Expr::Subquery(_) => true,
        }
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
        if is_hidden { self.qualified(&[], column, 0) } else { text }
    }
}
