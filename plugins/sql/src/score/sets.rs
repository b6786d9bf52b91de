//! Compares queries clause by clause, by the rules of Spider's exact set match.

use std::collections::BTreeSet;

use namebound_entity::{Catalog, EntityId};
use sqlparser::ast::{self as sql, BinaryOperator, Expr, FunctionArg, FunctionArgExpr, InTarget};
use sqlparser::dialect::SQLiteDialect;
use sqlparser::parser::Parser;

use crate::schema::FOREIGN_KEY;
use crate::syntax;

/// The longest query, in bytes. It bounds the height of what `sqlparser` builds.
const MAX_BYTES: usize = 4096;

/// Whether two queries have the same clauses. If either cannot be read, they do not.
///
/// Values, `DISTINCT`, aliases, join conditions and the number after `LIMIT` are ignored, and so is
/// the order of selected values, tables and conditions. Columns that foreign keys link are the same.
pub fn same_sets(catalog: &Catalog, gold: &str, predicted: &str) -> bool {
    let outline = |code: &str| {
        let code = Some(code).filter(|code| code.len() <= MAX_BYTES)?;
        match &Parser::parse_sql(&SQLiteDialect {}, code).ok()?[..] {
            [sql::Statement::Query(query)] => Scope { catalog, tables: Vec::new() }.query(query),
            _ => None,
        }
    };
    outline(gold).is_some_and(|wanted| outline(predicted) == Some(wanted))
}

/// Writes queries as text that is equal just when they match.
#[derive(Clone)]
struct Scope<'a> {
    catalog: &'a Catalog,
    /// Each table under its alias or its own name, those of the innermost select first.
    tables: Vec<(String, EntityId)>,
}

impl Scope<'_> {
    fn query(&self, query: &sql::Query) -> Option<String> {
        let (body, scope) = self.body(&query.body).filter(|_| query.with.is_none())?;
        let keys = syntax::sort_keys(query).unwrap_or_default();
        // Spider knows one direction for all keys: the last that is stated.
        let descends =
            keys.iter().rfind(|key| key.options.sort.is_some()).is_some_and(syntax::descends);
        let keys = scope.values(keys.iter().map(|key| &key.expr))?;
        Some(format!("{body} order {keys:?} {descends} limit {}", query.limit_clause.is_some()))
    }

    /// With the scope of its last select.
    fn body(&self, body: &sql::SetExpr) -> Option<(String, Self)> {
        match body {
            sql::SetExpr::Select(select) => self.select(select),
            sql::SetExpr::Query(query) => Some((self.query(query)?, self.clone())),
            sql::SetExpr::SetOperation { left, op, right, .. } => {
                let (left, _) = self.body(left)?;
                let (right, scope) = self.body(right)?;
                Some((format!("{left} {op} {right}"), scope))
            }
            _ => None,
        }
    }

    fn select(&self, select: &sql::Select) -> Option<(String, Self)> {
        let mut sources = Vec::new();
        let mut tables = Vec::new();
        for factor in select.from.iter().flat_map(syntax::factors) {
            sources.push(match factor {
                sql::TableFactor::Table { name, alias, .. } => {
                    let name = name.0.last()?.as_ident()?;
                    let table = self.member(None, &name.value)?;
                    tables.push((alias.as_ref().map_or(name, |it| &it.name).value.clone(), table));
                    table.to_string()
                }
                sql::TableFactor::Derived { subquery, .. } => self.query(subquery)?,
                _ => return None,
            });
        }
        let scope = Self { tables: [&tables[..], &self.tables].concat(), ..*self };
        let items = select.projection.iter().map(|item| match item {
            sql::SelectItem::UnnamedExpr(expr) | sql::SelectItem::ExprWithAlias { expr, .. } => {
                scope.value(expr)
            }
            _ => Some("*".into()),
        });
        let mut items = items.collect::<Option<Vec<_>>>()?;
        let (mut tests, links) = scope.tests(select.selection.as_ref())?;
        [&mut sources, &mut items, &mut tests].into_iter().for_each(|list| list.sort());
        let sql::GroupByExpr::Expressions(group, _) = &select.group_by else { return None };
        let group = scope.values(group)?;
        let having = scope.tests(select.having.as_ref())?;
        let parts = [items, sources, tests, Vec::from_iter(links), group];
        let parts = parts.map(|part| part.join(", ")).join("; ");
        Some((format!("({parts}; {}; {:?})", having.0.join(", "), having.1), scope))
    }

    /// The tests of a condition in order, and the words that link them.
    fn tests(&self, condition: Option<&Expr>) -> Option<(Vec<String>, BTreeSet<String>)> {
        let mut tests = Vec::new();
        let mut links = BTreeSet::new();
        let mut open = Vec::from_iter(condition);
        while let Some(part) = open.pop() {
            match part {
                Expr::Nested(inner) => open.push(inner),
                Expr::BinaryOp {
                    left,
                    op: op @ (BinaryOperator::And | BinaryOperator::Or),
                    right,
                } => {
                    links.insert(op.to_string());
                    open.extend([&**right, left]);
                }
                _ => tests.push(self.test(part)?),
            }
        }
        Some((tests, links))
    }

    /// Of what a value is compared with, only a subquery counts.
    fn test(&self, test: &Expr) -> Option<String> {
        let (value, operator, other) = match test {
            Expr::BinaryOp { left, op, right } => match &**right {
                Expr::Subquery(query) => (left, op.to_string(), Some(query)),
                _ => (left, op.to_string(), None),
            },
            Expr::In { expr, target: InTarget::Subquery(query), negated, .. } => {
                (expr, format!("in {negated}"), Some(query))
            }
            Expr::In { expr, negated, .. } => (expr, format!("in {negated}"), None),
            Expr::Like { expr, negated, .. } => (expr, format!("like {negated}"), None),
            Expr::Between { expr, negated, .. } => (expr, format!("between {negated}"), None),
            Expr::IsNull(expr) => (expr, "is null".into(), None),
            Expr::IsNotNull(expr) => (expr, "is not null".into(), None),
            _ => return self.value(test),
        };
        let other = other.map_or(Some(String::new()), |query| self.query(query))?;
        Some(format!("{} {operator} [{other}]", self.value(value)?))
    }

    fn values<'e>(&self, values: impl IntoIterator<Item = &'e Expr>) -> Option<Vec<String>> {
        values.into_iter().map(|value| self.value(value)).collect()
    }

    fn value(&self, value: &Expr) -> Option<String> {
        let column = match value {
            Expr::Identifier(name) => self.column(None, &name.value),
            Expr::CompoundIdentifier(parts) => {
                self.column(Some(&parts.first()?.value), &parts.last()?.value)
            }
            Expr::Value(_) => Some("?".into()),
            Expr::Nested(inner) | Expr::Cast { expr: inner, .. } => return self.value(inner),
            Expr::Subquery(query) => return self.query(query),
            Expr::BinaryOp { left, op, right } => {
                return Some(format!("({} {op} {})", self.value(left)?, self.value(right)?));
            }
            Expr::Function(sql::Function {
                name,
                args: sql::FunctionArguments::List(list),
                ..
            }) => {
                let values = list.args.iter().filter_map(|argument| match argument {
                    FunctionArg::Unnamed(FunctionArgExpr::Expr(value)) => Some(value),
                    _ => None,
                });
                Some(format!("{name}({})", self.values(values)?.join(", ")))
            }
            _ => None,
        };
        Some(column.unwrap_or_else(|| value.to_string()).to_lowercase())
    }

    /// The column that its foreign keys lead to in the end, or the first in a circle of keys.
    fn column(&self, qualifier: Option<&str>, name: &str) -> Option<String> {
        let mut tables =
            self.tables.iter().filter(|(alias, _)| syntax::qualifies(qualifier, alias));
        let mut path = vec![tables.find_map(|&(_, table)| self.member(Some(table), name))?];
        let referred = |id: EntityId| {
            let mut links = self.catalog.entities[id].links.iter();
            links.find(|link| link.kind == FOREIGN_KEY).map(|link| link.target)
        };
        while let Some(next) = referred(*path.last()?) {
            if let Some(start) = path.iter().position(|&id| id == next) {
                return Some(format!("@{}", path[start..].iter().min()?));
            }
            path.push(next);
        }
        Some(format!("@{}", path.last()?))
    }

    fn member(&self, parent: Option<EntityId>, name: &str) -> Option<EntityId> {
        let mut entities = self.catalog.entities.iter();
        entities.position(|it| it.parent == parent && it.name.eq_ignore_ascii_case(name))
    }
}
