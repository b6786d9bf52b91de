//! Checks queries clause by clause, with the strict rules on grouping and DISTINCT.

use std::mem::discriminant;

use namebound_entity::Result;
use sqlparser::ast::{self as sql, Expr, SelectItem, SetExpr};

use super::scope::{Column, Resolver, Scope};
use super::value::Uses;
use super::{NOT_ONE_QUERY, invalid, unknown_form};
use crate::language::Dialect;
use crate::syntax;

/// More than either server allows. With `*`, each select could multiply the columns of the last.
const MAX_COLUMNS: usize = 4096;

/// A value of a select, in a form that is equal however its column is qualified.
#[derive(Clone, Copy)]
pub(super) enum Value<'q> {
    Column(Column),
    Computed(&'q Expr),
}

impl PartialEq for Value<'_> {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Column(one), Self::Column(other)) => one == other,
            (Self::Computed(one), Self::Computed(other)) => {
                discriminant(*one) == discriminant(*other) && one.to_string() == other.to_string()
            }
            _ => false,
        }
    }
}

/// A result column. A computed one without an alias has an empty name.
type Output<'q> = (String, Value<'q>);

impl Resolver<'_> {
    /// Returns the names of the result's columns.
    pub fn query(&mut self, query: &sql::Query) -> Result<Vec<String>> {
        let outer = self.common_tables.len();
        if let Some(with) = &query.with {
            if with.recursive {
                return Err(unknown_form("WITH, which is recursive"));
            }
            with.cte_tables.iter().try_for_each(|table| self.add_common_table(table))?;
        }
        let names = self.after_with(query)?;
        self.common_tables.truncate(outer);
        Ok(names)
    }

    fn after_with(&mut self, query: &sql::Query) -> Result<Vec<String>> {
        let counts = match &query.limit_clause {
            Some(sql::LimitClause::LimitOffset { limit, offset, limit_by })
                if limit_by.is_empty() =>
            {
                limit.iter().chain(offset.iter().map(|offset| &offset.value)).collect()
            }
            Some(_) => return Err(unknown_form("LIMIT")),
            None => Vec::new(),
        };
        let is_plain = query.fetch.is_none() && query.locks.is_empty();
        if !is_plain || counts.iter().any(|count| !matches!(count, Expr::Value(_))) {
            return Err(unknown_form("query"));
        }
        let order = syntax::sort_keys(query).ok_or_else(|| unknown_form("ORDER BY"))?;
        let order = Vec::from_iter(order.iter().map(|key| &key.expr));
        if let SetExpr::Select(select) = &*query.body {
            return self.select(select, &order);
        }
        let names = self.set(&query.body)?;
        match order.iter().find(|key| self.position(key, names.iter()).is_none()) {
            Some(_) => Err(invalid("a set operation sorts only by its result's columns")),
            None => Ok(names),
        }
    }

    fn set(&mut self, body: &SetExpr) -> Result<Vec<String>> {
        let mut pending = vec![body];
        let mut results = Vec::new();
        while let Some(part) = pending.pop() {
            match part {
                SetExpr::SetOperation { left, right, .. } => pending.extend([&**right, &**left]),
                SetExpr::Select(select) => results.push(self.select(select, &[])?),
                SetExpr::Query(query) => results.push(self.query(query)?),
                _ => return Err(invalid(NOT_ONE_QUERY)),
            }
        }
        if results.iter().any(|names| names.len() != results[0].len()) {
            return Err(invalid(
                "the selects of a set operation differ in their number of columns",
            ));
        }
        Ok(results.swap_remove(0))
    }

    fn select(&mut self, select: &sql::Select, order: &[&Expr]) -> Result<Vec<String>> {
        let group = plain_group(select)?;
        self.scopes.push(Scope::default());
        self.sources(&select.from)?;
        select.selection.iter().try_for_each(|filter| self.row_value(filter))?;
        let outputs = self.outputs(&select.projection)?;
        let group = self.keys(group, &outputs)?;
        for key in &group {
            if let Value::Computed(key) = key {
                self.row_value(key)?;
            }
        }
        let order = self.sort_keys(order, &outputs)?;
        let shown: Vec<_> = outputs.iter().map(|&(_, value)| value).collect();
        if select.distinct.is_some() {
            order.iter().try_for_each(|&key| self.expect_shown(key, &shown))?;
        }
        let having = select.having.iter().map(Value::Computed);
        let mut uses = Uses::default();
        for value in shown.iter().copied().chain(having).chain(order) {
            self.add_uses(value, &group, &mut uses)?;
        }
        if uses.aggregates || !group.is_empty() || select.having.is_some() {
            uses.columns.iter().try_for_each(|&column| self.expect_grouped(column, &group))?;
        }
        self.scopes.pop();
        Ok(outputs.into_iter().map(|(name, _)| name).collect())
    }

    /// MySQL also lets DISTINCT rows be sorted by what is computed from the values shown.
    fn expect_shown(&mut self, key: Value, shown: &[Value]) -> Result<()> {
        let mut uses = Uses::default();
        self.add_uses(key, shown, &mut uses)?;
        let is_derived = self.tables.dialect == Dialect::Mysql
            && uses.columns.iter().all(|&column| shown.contains(&Value::Column(column)));
        match is_derived || shown.contains(&key) {
            true => Ok(()),
            false => Err(invalid("SELECT DISTINCT sorts only by values that it shows")),
        }
    }

    fn sources(&mut self, from: &[sql::TableWithJoins]) -> Result<()> {
        use sql::JoinOperator::{
            CrossJoin, FullOuter, Inner, Join, Left, LeftOuter, Right, RightOuter,
        };
        for part in from {
            self.add_source(&part.relation)?;
            for join in &part.joins {
                self.add_source(&join.relation)?;
                match &join.join_operator {
                    CrossJoin(sql::JoinConstraint::None) => {}
                    Join(sql::JoinConstraint::On(on))
                    | Inner(sql::JoinConstraint::On(on))
                    | Left(sql::JoinConstraint::On(on))
                    | LeftOuter(sql::JoinConstraint::On(on))
                    | Right(sql::JoinConstraint::On(on))
                    | RightOuter(sql::JoinConstraint::On(on)) => self.row_value(on)?,
                    FullOuter(sql::JoinConstraint::On(on))
                        if self.tables.dialect == Dialect::Postgres =>
                    {
                        self.row_value(on)?
                    }
                    _ => return Err(unknown_form("join")),
                }
            }
        }
        Ok(())
    }

    fn outputs<'q>(&self, items: &'q [SelectItem]) -> Result<Vec<Output<'q>>> {
        let mut outputs = Vec::new();
        for item in items {
            match item {
                SelectItem::UnnamedExpr(expr) => outputs.push(match self.column(expr)? {
                    Some(column) => (self.label(column).to_owned(), Value::Column(column)),
                    None => (String::new(), Value::Computed(expr)),
                }),
                SelectItem::ExprWithAlias { expr, alias } => {
                    outputs.push((self.name(alias), self.value(expr)?));
                }
                SelectItem::Wildcard(_) => outputs.extend(self.star(None)?),
                SelectItem::QualifiedWildcard(
                    sql::SelectItemQualifiedWildcardKind::ObjectName(name),
                    _,
                ) if let [sql::ObjectNamePart::Identifier(table)] = &name.0[..] => {
                    outputs.extend(self.star(Some(&self.name(table)))?);
                }
                _ => return Err(unknown_form("result column")),
            }
            if outputs.len() > MAX_COLUMNS {
                return Err(invalid("the select has too many columns"));
            }
        }
        if outputs.is_empty() { Err(invalid("the select has no columns")) } else { Ok(outputs) }
    }

    fn star<'q>(&self, qualifier: Option<&str>) -> Result<Vec<Output<'q>>> {
        let columns = self.columns(self.scopes.len() - 1, qualifier);
        if columns.is_empty() {
            return Err(invalid(format!("no such table: {}", qualifier.unwrap_or("*"))));
        }
        Ok(columns.into_iter().map(|it| (self.label(it).to_owned(), Value::Column(it))).collect())
    }

    pub fn value<'q>(&self, expr: &'q Expr) -> Result<Value<'q>> {
        Ok(self.column(expr)?.map_or(Value::Computed(expr), Value::Column))
    }

    /// In GROUP BY, a name means a table's column before a result's.
    fn keys<'q>(&self, keys: &'q [Expr], outputs: &[Output<'q>]) -> Result<Vec<Value<'q>>> {
        let key = |key| match (self.value(key), self.output(key, outputs)) {
            (Err(_) | Ok(Value::Computed(_)), Some(output)) => Ok(output),
            (value, _) => value,
        };
        keys.iter().map(key).collect()
    }

    /// In ORDER BY, it is the other way round.
    fn sort_keys<'q>(&self, keys: &[&'q Expr], outputs: &[Output<'q>]) -> Result<Vec<Value<'q>>> {
        keys.iter()
            .map(|key| self.output(key, outputs).map_or_else(|| self.value(key), Ok))
            .collect()
    }

    fn output<'q>(&self, key: &Expr, outputs: &[Output<'q>]) -> Option<Value<'q>> {
        Some(outputs[self.position(key, outputs.iter().map(|(name, _)| name))?].1)
    }

    /// The result column that a key gives by its number or name.
    fn position<'n>(
        &self,
        key: &Expr,
        mut names: impl ExactSizeIterator<Item = &'n String>,
    ) -> Option<usize> {
        match key {
            Expr::Identifier(ident) => {
                names.position(|it| self.is_same_column(it, &self.name(ident)))
            }
            Expr::Value(number) => {
                let position = number.to_string().parse::<usize>().ok()?.checked_sub(1);
                position.filter(|&position| position < names.len())
            }
            _ => None,
        }
    }

    fn expect_grouped(&self, column: Column, group: &[Value]) -> Result<()> {
        let is_grouped = |id| {
            group.iter().any(|key| {
                matches!(*key, Value::Column(key) if key.scope == column.scope
                    && key.source == column.source && self.entity(key) == Some(id))
            })
        };
        let table = self.entity(column).map(|id| self.tables.owner(id));
        if group.contains(&Value::Column(column))
            || table.is_some_and(|table| self.tables.is_keyed_by(table, is_grouped))
        {
            return Ok(());
        }
        let dialect = self.tables.dialect.title();
        let name = self.label(column);
        Err(invalid(format!("{dialect} needs {name} in GROUP BY or inside an aggregate")))
    }
}

/// The GROUP BY of a select that has no clause but the usual ones.
fn plain_group(select: &sql::Select) -> Result<&[Expr]> {
    let is_plain = select.into.is_none()
        && select.top.is_none()
        && select.qualify.is_none()
        && select.named_window.is_empty()
        && select.lateral_views.is_empty()
        && [&select.cluster_by, &select.distribute_by].iter().all(|keys| keys.is_empty())
        && select.sort_by.is_empty()
        && !matches!(select.distinct, Some(sql::Distinct::On(_)));
    match &select.group_by {
        sql::GroupByExpr::Expressions(keys, modifiers) if is_plain && modifiers.is_empty() => {
            Ok(keys)
        }
        _ => Err(unknown_form("select")),
    }
}
