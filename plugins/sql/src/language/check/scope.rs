//! Resolves names by the rules of PostgreSQL or MySQL.

use namebound_entity::{EntityId, Result};
use sqlparser::ast::{self as sql, Expr, Ident};

use super::{invalid, unknown_form};
use crate::language::{Dialect, Tables};

pub(super) struct Resolver<'a> {
    pub tables: &'a Tables,
    /// The selects that are open, innermost last.
    pub scopes: Vec<Scope>,
    /// What the WITH clauses around the current query define, innermost last.
    pub common_tables: Vec<Source>,
}

#[derive(Default)]
pub(super) struct Scope {
    pub sources: Vec<Source>,
    /// Its columns that subqueries have used.
    pub lent: Vec<Column>,
}

/// A table or subquery in a FROM clause.
#[derive(Clone)]
pub(super) struct Source {
    pub name: String,
    pub table: Option<EntityId>,
    pub columns: Vec<String>,
}

/// A column of a source of an open select.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Column {
    pub scope: usize,
    pub source: usize,
    pub position: usize,
}

impl Resolver<'_> {
    /// The name that an identifier stands for. PostgreSQL folds one that has no quotes.
    pub fn name(&self, ident: &Ident) -> String {
        match (self.tables.dialect, ident.quote_style) {
            (Dialect::Postgres, None) => ident.value.to_ascii_lowercase(),
            _ => ident.value.clone(),
        }
    }

    /// MySQL ignores the case of columns, but on most systems not that of tables.
    pub fn is_same_column(&self, one: &str, other: &str) -> bool {
        one == other
            || self.tables.dialect == Dialect::Mysql && one.to_lowercase() == other.to_lowercase()
    }

    /// Adds a table or subquery to the innermost select.
    pub fn add_source(&mut self, factor: &sql::TableFactor) -> Result<()> {
        let (mut source, alias) = match factor {
            sql::TableFactor::Table { name, alias, args: None, sample: None, .. } => {
                (self.table(name)?, alias)
            }
            sql::TableFactor::Derived { lateral: false, subquery, alias, .. }
                if alias.is_some() =>
            {
                (self.derived(subquery)?, alias)
            }
            _ => return Err(unknown_form("FROM")),
        };
        if let Some(alias) = alias {
            if !alias.columns.is_empty() {
                return Err(unknown_form("alias"));
            }
            source.name = self.name(&alias.name);
        }
        if self.innermost().sources.iter().any(|other| other.name == source.name) {
            return Err(invalid(format!("two tables go by the name {}", source.name)));
        }
        self.innermost().sources.push(source);
        Ok(())
    }

    /// Checks a table that WITH defines, and lets what follows name it.
    pub fn add_common_table(&mut self, table: &sql::Cte) -> Result<()> {
        let mut columns = self.query(&table.query)?;
        let renamed = &table.alias.columns;
        if renamed.len() > columns.len() {
            return Err(invalid("a table in WITH has too many columns"));
        }
        for (column, new) in columns.iter_mut().zip(renamed) {
            *column = self.name(&new.name);
        }
        self.common_tables.push(Source {
            name: self.name(&table.alias.name),
            table: None,
            columns,
        });
        Ok(())
    }

    pub fn innermost(&mut self) -> &mut Scope {
        self.scopes.last_mut().expect("names are resolved inside a select")
    }

    fn table(&self, name: &sql::ObjectName) -> Result<Source> {
        let tables = self.tables;
        let parts: Vec<_> =
            name.0.iter().filter_map(|it| Some(self.name(it.as_ident()?))).collect();
        if let Some(common) = self.common_tables.iter().rfind(|it| parts == [it.name.as_str()]) {
            return Ok(common.clone());
        }
        let is_meant = |&table: &EntityId| match (&parts[..], tables.schema_of(table)) {
            ([name], None) => *name == tables[table].name,
            ([schema, name], own) => {
                *name == tables[table].name && schema == own.unwrap_or("public")
            }
            _ => false,
        };
        let table = tables
            .called(parts.last().map_or("", |name| name))
            .find(is_meant)
            .ok_or_else(|| invalid(format!("no such table: {name}")))?;
        let columns = tables.columns_of(table).iter().map(|&id| tables[id].name.clone()).collect();
        Ok(Source { name: tables[table].name.clone(), table: Some(table), columns })
    }

    fn derived(&mut self, query: &sql::Query) -> Result<Source> {
        // It cannot see the tables beside it.
        let beside = std::mem::take(&mut self.innermost().sources);
        let columns = self.query(query)?;
        self.innermost().sources = beside;
        let repeats = |at: &usize| {
            let name = &columns[*at];
            !name.is_empty() && columns[..*at].iter().any(|other| self.is_same_column(name, other))
        };
        match (0..columns.len()).find(repeats) {
            Some(at) if self.tables.dialect == Dialect::Mysql => {
                Err(invalid(format!("a subquery has two columns named {}", columns[at])))
            }
            _ => Ok(Source { name: String::new(), table: None, columns }),
        }
    }

    /// The column that an expression names, or `None` if it is more than a name.
    pub fn column(&self, expr: &Expr) -> Result<Option<Column>> {
        let (qualifier, ident) = match expr {
            Expr::Identifier(ident) => (None, ident),
            Expr::CompoundIdentifier(parts) if parts.len() == 2 => {
                (Some(self.name(&parts[0])), &parts[1])
            }
            Expr::CompoundIdentifier(_) => return Err(unknown_form("name")),
            _ => return Ok(None),
        };
        let name = self.name(ident);
        for scope in (0..self.scopes.len()).rev() {
            let candidates = self.columns(scope, qualifier.as_deref());
            let mut named =
                candidates.iter().filter(|&&it| self.is_same_column(self.label(it), &name));
            match (named.next(), named.next()) {
                (Some(_), Some(_)) => {
                    return Err(invalid(format!("ambiguous column name: {expr}")));
                }
                (Some(&column), None) => return Ok(Some(column)),
                _ if qualifier.is_some() && !candidates.is_empty() => break,
                _ => {}
            }
        }
        Err(invalid(format!("no such column: {expr}")))
    }

    /// The columns of one source of a select, or of all.
    pub fn columns(&self, scope: usize, qualifier: Option<&str>) -> Vec<Column> {
        (self.scopes[scope].sources.iter().enumerate())
            .filter(|(_, it)| qualifier.is_none_or(|name| name == it.name))
            .flat_map(|(source, it)| {
                (0..it.columns.len()).map(move |position| Column { scope, source, position })
            })
            .collect()
    }

    pub fn label(&self, column: Column) -> &str {
        &self.scopes[column.scope].sources[column.source].columns[column.position]
    }

    /// The catalog's column, unless it is a subquery's.
    pub fn entity(&self, column: Column) -> Option<EntityId> {
        let table = self.scopes[column.scope].sources[column.source].table?;
        Some(self.tables.columns_of(table)[column.position])
    }
}
