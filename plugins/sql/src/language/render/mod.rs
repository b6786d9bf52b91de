//! Writes a tree as SQL text, the way a person would.

mod expr;
mod from;
mod literal;
mod order;
mod text;
mod time;

use namebound_entity::{EntityId, Error, ErrorKind, Rendered, Request, Result};

use super::dialect::Dialect;
use super::grouping;
use super::keyword::Kw;
use super::routes::Route;
use super::tables::Tables;
use super::tree::{Expr, Item, Query, Select};
use super::types::Type;

pub fn query(tables: &Tables, request: &Request, query: &Query) -> Result<Rendered> {
    let shown = query.rest.is_empty().then_some(&query.first);
    let mut renderer = Renderer {
        tables,
        request,
        shown,
        scopes: Vec::new(),
        result: Rendered::default(),
        refusal: None,
    };
    renderer.result.code = renderer.query(query, &[]);
    match renderer.refusal {
        Some(cause) => Err(Error::new(ErrorKind::Refused, cause)),
        None => Ok(renderer.result),
    }
}

struct Renderer<'a> {
    tables: &'a Tables,
    request: &'a Request,
    /// The select whose values go to the user, and are compared with nothing.
    shown: Option<&'a Select>,
    /// The selects that are open, innermost last.
    scopes: Vec<Scope>,
    result: Rendered,
    /// The first reason why the query would mislead.
    refusal: Option<String>,
}

/// The names that one select can use.
#[derive(Default)]
struct Scope {
    /// Its tables, each with the text that qualifies its columns.
    tables: Vec<(EntityId, String)>,
    /// The copies that `THROUGH` joins, each with its alias.
    routes: Vec<(Route, String)>,
    /// The names of its inner query's columns, by position.
    outputs: Vec<OutputName>,
    output_types: Vec<Type>,
}

impl Scope {
    /// Every table and copy, with the text that qualifies its columns.
    fn joined(&self) -> impl Iterator<Item = (EntityId, &str)> {
        let copies = self.routes.iter().map(|(route, alias)| (route.table, alias.as_str()));
        self.tables.iter().map(|(table, name)| (*table, name.as_str())).chain(copies)
    }
}

#[derive(Clone)]
struct OutputName {
    text: String,
    is_alias: bool,
}

impl Renderer<'_> {
    fn name(&mut self, id: EntityId) -> String {
        if !self.result.entities.contains(&id) {
            self.result.entities.push(id);
        }
        self.tables.dialect.name(&self.tables[id].name)
    }

    fn warn(&mut self, warning: String) {
        if !self.result.warnings.contains(&warning) {
            self.result.warnings.push(warning);
        }
    }

    fn refuse(&mut self, cause: String) {
        self.refusal.get_or_insert(cause);
    }

    fn query(&mut self, query: &Query, names: &[OutputName]) -> String {
        let mut text =
            self.select(&query.first, names, query.rest.is_empty() && query.has_one_row());
        let mut is_loose = false;
        for (operator, select) in &query.rest {
            // Set operators apply from the left, but outside SQLite INTERSECT would go first.
            if *operator == Kw::Intersect && is_loose && self.tables.dialect != Dialect::Sqlite {
                text = format!("({text})");
            }
            is_loose = *operator != Kw::Intersect;
            text += &format!(" {} {}", operator.text(), self.select(select, &[], false));
        }
        // Positions, because the selects of a set operation need not agree on names.
        text += &self.order(&query.order, |this, key| match key {
            Expr::Output(output) => (output.position + 1).to_string(),
            other => this.expr(other),
        });
        for (clause, count) in [("LIMIT", &query.limit), ("OFFSET", &query.offset)] {
            if let Some(count) = count {
                text += &format!(" {clause} {}", self.literal(count, None));
            }
        }
        text
    }

    fn select(&mut self, select: &Select, names: &[OutputName], has_one_row: bool) -> String {
        let is_shown = self.shown.is_some_and(|shown| std::ptr::eq(shown, select));
        let write = if is_shown { Self::label } else { Self::expr };
        let from = self.open_scope(select);
        let (select, warnings) = grouping::strict(self.tables, select, has_one_row);
        warnings.into_iter().for_each(|warning| self.warn(warning));
        let mut items = Vec::new();
        for (position, item) in select.items.iter().enumerate() {
            let mut text = match item {
                Item::Value(value) => write(self, value),
                Item::AllOf(table) if self.scope(0).joined().count() > 1 => {
                    format!("{}.*", self.qualifier(*table, 0))
                }
                Item::Star if !self.scope(0).routes.is_empty() => {
                    let tables = self.scope(0).tables.iter();
                    tables.map(|(_, name)| format!("{name}.*")).collect::<Vec<_>>().join(", ")
                }
                Item::AllOf(_) | Item::Star => "*".to_owned(),
            };
            if let Some(name) = names.get(position).filter(|name| name.is_alias) {
                text += &format!(" AS {}", name.text);
            }
            items.push(text);
        }
        let distinct = if select.distinct { "DISTINCT " } else { "" };
        let mut text = format!("SELECT {distinct}{}{from}", items.join(", "));
        text += &self.clause("WHERE", select.filter.as_slice());
        text += &listed("GROUP BY", select.group.iter().map(|key| write(self, key)).collect());
        text += &self.clause("HAVING", select.having.as_slice());
        text += &self.order(&select.order, |this, key| match key {
            Expr::Column(column) => this.sort_column(*column, &items),
            _ => write(this, key),
        });
        self.scopes.pop();
        text
    }

    fn clause(&mut self, keyword: &str, exprs: &[Expr]) -> String {
        listed(keyword, exprs.iter().map(|expr| self.expr(expr)).collect())
    }

    /// The scope that is `outwards` steps from the innermost.
    fn scope(&self, outwards: usize) -> &Scope {
        &self.scopes[self.scopes.len() - 1 - outwards]
    }

    fn qualifier(&self, table: EntityId, outwards: usize) -> &str {
        let found = self.scope(outwards).tables.iter().find(|(own, _)| *own == table);
        &found.expect("every table that a select uses is joined").1
    }

    fn qualified(&mut self, column: EntityId, outwards: usize) -> String {
        let name = self.name(column);
        format!("{}.{name}", self.qualifier(self.tables.owner(column), outwards))
    }

    /// A column of the copy that `keys` lead to, or with no keys of its own table.
    fn reached(&mut self, keys: &[EntityId], column: EntityId) -> String {
        let wanted = Route::to(self.tables, keys, column);
        match self.scope(0).routes.iter().find(|(route, _)| *route == wanted).cloned() {
            Some((_, alias)) => format!("{alias}.{}", self.name(column)),
            None => self.qualified(column, 0),
        }
    }

    /// A column of the innermost select, qualified only if another of its tables has that name.
    fn column(&mut self, column: EntityId) -> String {
        let name = &self.tables[column].name;
        let joined = self.scope(0).joined();
        let holders = joined.filter(|(table, _)| self.tables.column_named(*table, name).is_some());
        if holders.count() > 1 { self.qualified(column, 0) } else { self.name(column) }
    }
}

fn listed(keyword: &str, parts: Vec<String>) -> String {
    if parts.is_empty() { String::new() } else { format!(" {keyword} {}", parts.join(", ")) }
}
