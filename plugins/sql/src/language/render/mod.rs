//! Writes a tree as SQL text, the way a person would.

mod bucket;
mod declared;
mod expr;
mod from;
mod heading;
mod literal;
mod order;
mod plan;
mod reading;
mod scale;
mod test;
mod text;
mod time;
mod top;
mod window;

use std::collections::BTreeMap;

use namebound_entity::{EntityId, Error, ErrorKind, Rendered, Request, Result};

use self::plan::RowUse;
use super::joins::{Mentions, Path};
use super::knowledge::Expansion;
use super::routes::Route;
use super::{Dialect, Expr, Item, Kw, Query, Select, Tables, Type};
use crate::unique::PushUnique;

pub fn query(
    tables: &Tables,
    request: &Request,
    query: &Query,
    expansion: &Expansion,
) -> Result<Rendered> {
    let mentions = Mentions::new(tables, request, query);
    let render = |detour, reversed| {
        let mut renderer = Renderer {
            tables,
            request,
            mentions: &mentions,
            expansion,
            detour,
            rivals: Vec::new(),
            reversed,
            guesses: BTreeMap::new(),
            shown: query.rest.is_empty().then_some(&query.first),
            scopes: Vec::new(),
            stages: Vec::new(),
            result: Rendered::default(),
            refusal: None,
        };
        expansion.metrics.iter().for_each(|&metric| renderer.result.add_entity(metric));
        let text = renderer.query(query, &[]);
        let stages = renderer.stages.iter().map(|(name, text)| format!("{name} AS ({text})"));
        renderer.result.code =
            format!("{} {text}", listed("WITH", stages.collect())).trim_start().into();
        match renderer.refusal {
            Some(cause) => Err(Error::new(ErrorKind::Refused, cause)),
            None => Ok((renderer.result, renderer.rivals, renderer.guesses)),
        }
    };
    let (mut rendered, detours, guesses) = render(None, None)?;
    for detour in detours {
        rendered.rivals.extend(render(Some(detour), None).map(|(rival, ..)| rival));
    }
    for (column, warning) in guesses {
        if let Ok((rival, ..)) = render(None, Some(column))
            && rival.code != rendered.code
        {
            rendered.warnings.push(warning);
            rendered.rivals.push(rival);
        }
    }
    Ok(rendered)
}

struct Renderer<'a> {
    tables: &'a Tables,
    request: &'a Request,
    mentions: &'a Mentions<'a>,
    expansion: &'a Expansion,
    /// A path to take wherever it is a rival of the best.
    detour: Option<Path>,
    /// The paths that fit the request as well as those that were taken.
    rivals: Vec<Path>,
    /// A looked-up column to count in the less likely way.
    reversed: Option<EntityId>,
    /// The looked-up columns that could count either way, each with a warning of the way taken.
    guesses: BTreeMap<EntityId, String>,
    /// The select whose values go to the user, and are compared with nothing.
    shown: Option<&'a Select>,
    /// The selects that are open, innermost last.
    scopes: Vec<Scope>,
    /// The names and queries for `WITH`, each after those that it reads.
    stages: Vec<(String, String)>,
    result: Rendered,
    /// The first reason why the query would mislead.
    refusal: Option<String>,
}

/// The names that one select can use.
#[derive(Default)]
struct Scope {
    /// Its tables and their copies, each with the text that qualifies its columns.
    sources: Vec<(Route, String)>,
    /// Whether the sources of the enclosing scope are its own too.
    is_semi_join: bool,
    /// Whether a column may be NULL although its table has none there.
    has_outer_join: bool,
    /// The names of its inner query's columns, by position.
    outputs: Vec<String>,
    output_types: Vec<Type>,
    output_values: Vec<Expr>,
    is_grouped: bool,
    /// The terms of its sources' default filters that belong in WHERE.
    default_terms: Vec<Expr>,
}

impl Scope {
    fn qualifier(&self, route: &Route) -> Option<&str> {
        self.sources.iter().find(|(own, _)| own == route).map(|(_, name)| name.as_str())
    }
}

impl Renderer<'_> {
    fn name(&mut self, id: EntityId) -> String {
        self.result.add_entity(id);
        self.tables.dialect.name(&self.tables[id].name)
    }

    fn warn(&mut self, warning: String) {
        self.result.warnings.push_unique(warning);
    }

    fn refuse(&mut self, cause: String) {
        self.refusal.get_or_insert(cause);
    }

    fn query(&mut self, query: &Query, names: &[String]) -> String {
        let rows = RowUse::of(query, self.scopes.is_empty() || !names.is_empty());
        let mut text = self.select(&query.first, names, rows);
        let mut is_loose = false;
        for (operator, select) in &query.rest {
            // Set operators apply from the left, but outside SQLite INTERSECT would go first.
            if *operator == Kw::Intersect && is_loose && self.tables.dialect != Dialect::Sqlite {
                text = format!("({text})");
            }
            is_loose = *operator != Kw::Intersect;
            text += &format!(" {} {}", operator.text(), self.select(select, &[], rows));
        }
        // Positions, because the selects of a set operation need not agree on names.
        text += &self.order(&query.order, &[], |this, key| match key {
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

    fn select(&mut self, select: &Select, names: &[String], rows: RowUse) -> String {
        let is_shown = self.shown.is_some_and(|shown| std::ptr::eq(shown, select));
        let write = if is_shown { Self::label } else { Self::expr };
        let select = self.plan(select, rows, is_shown);
        if let Some(top) = &select.top {
            return self.top_of_each(&select, top, names, is_shown);
        }
        let (from, row_numbers) = self.open_scope(&select, names);
        let mut headings = self.scope(0).outputs.clone();
        let sources = self.scope(0).sources.clone();
        let mut items = Vec::new();
        for (position, item) in select.items.iter().enumerate() {
            let text = match item {
                Item::Value(value) if is_shown => self.headed(&select, value, &mut headings),
                Item::Value(value) => self.expr(value),
                Item::AllOf(table) if sources.len() > 1 => {
                    format!("{}.*", self.qualifier(&Route { keys: Vec::new(), table: *table }, 0))
                }
                Item::Star if sources.iter().any(|(route, _)| !route.keys.is_empty()) => {
                    let tables = sources.iter().filter(|(route, _)| route.keys.is_empty());
                    tables.map(|(_, name)| format!("{name}.*")).collect::<Vec<_>>().join(", ")
                }
                Item::AllOf(_) | Item::Star => "*".to_owned(),
            };
            items.push(match names.get(position) {
                Some(name) => self.aliased(text, name),
                None => text,
            });
        }
        let mut text = self.unsorted(&select, &items, (from, row_numbers), write);
        text += &self.order(&select.order, &items, |this, key| match key {
            Expr::Column(column) => this.sort_column(*column, &items),
            _ => write(this, key),
        });
        self.scopes.pop();
        text
    }

    /// A select as far as its ORDER BY, given its items and what opening its scope gave.
    fn unsorted(
        &mut self,
        select: &Select,
        items: &[String],
        (from, row_numbers): (String, Vec<String>),
        write: fn(&mut Self, &Expr) -> String,
    ) -> String {
        let distinct = if select.distinct { "DISTINCT " } else { "" };
        let mut text = format!("SELECT {distinct}{}{from}", items.join(", "));
        let terms = select.filter.iter().chain(&self.scope(0).default_terms).cloned();
        let filter = Expr::all(terms);
        text += &self.clause("WHERE", filter.as_slice());
        // A column is grouped as it is stored, so that any reading of it can be shown or sorted by.
        let keys = select.group.iter().map(|key| {
            if key.column().is_some() {
                return self.expr(key);
            }
            let text = write(self, key);
            heading::name_of(&text, items).map_or(text.clone(), String::from)
        });
        text += &listed("GROUP BY", keys.chain(row_numbers).collect());
        text + &self.clause("HAVING", select.having.as_slice())
    }

    fn clause(&mut self, keyword: &str, exprs: &[Expr]) -> String {
        listed(keyword, exprs.iter().map(|expr| self.expr(expr)).collect())
    }

    /// The scope that is `outwards` steps from the innermost.
    fn scope(&self, outwards: usize) -> &Scope {
        &self.scopes[self.scopes.len() - 1 - outwards]
    }

    /// The text that qualifies a source of the select that is `outwards` steps from the innermost.
    /// A semi-join is no step.
    fn qualifier(&self, route: &Route, outwards: usize) -> &str {
        let selects = self.scopes.chunk_by(|_, inner| inner.is_semi_join);
        let mut scopes = selects.rev().nth(outwards).into_iter().flatten();
        let found = scopes.find_map(|scope| scope.qualifier(route));
        found.expect("every table that a select uses is joined")
    }

    /// A column of the copy that `keys` lead to, or with no keys of its own table.
    fn qualified(&mut self, keys: &[EntityId], column: EntityId, outwards: usize) -> String {
        let name = self.name(column);
        format!("{}.{name}", self.qualifier(&Route::to(self.tables, keys, column), outwards))
    }

    /// A column of the innermost select, qualified only if its bare name could mean another.
    fn column(&mut self, column: EntityId) -> String {
        let name = &self.tables[column].name;
        let routes = self.scope(0).sources.iter().map(|(route, _)| route);
        let holders = routes.filter(|route| self.tables.column_named(route.table, name).is_some());
        let is_plain = holders.eq([&Route::to(self.tables, &[], column)]);
        if is_plain { self.name(column) } else { self.qualified(&[], column, 0) }
    }
}

fn listed(keyword: &str, parts: Vec<String>) -> String {
    if parts.is_empty() { String::new() } else { format!(" {keyword} {}", parts.join(", ")) }
}
