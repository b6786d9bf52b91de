//! Writes FROM clauses, and invents the few aliases that a query needs.

use namebound_entity::EntityId;

use super::{OutputName, Renderer, Scope};
use crate::language::dialect::{Dialect, Term};
use crate::language::joins::{self, Join};
use crate::language::tree::{Expr, Item, Query, Select};
use crate::language::types::Type;

impl Renderer<'_> {
    /// Opens the scope of `select`, and returns its FROM clause after a space.
    pub(super) fn open_scope(&mut self, select: &Select) -> String {
        if let Some(inner) = &select.inner {
            let outputs = self.output_names(inner);
            let text = format!(" FROM ({}) AS {}", self.query(inner, &outputs), self.alias("t"));
            let output_types = Type::of_inner(self.tables, select);
            self.scopes.push(Scope { outputs, output_types, ..Scope::default() });
            return text;
        }
        let outer = select.outer_columns();
        self.scopes.push(Scope::default());
        let mut text = String::new();
        let joins = joins::plan(self.tables, select);
        for join in &joins {
            let keyword = match join {
                _ if text.is_empty() => "FROM",
                Join { left: true, .. } => "LEFT JOIN",
                Join { keys, .. } if keys.is_empty() => "CROSS JOIN",
                _ => "JOIN",
            };
            if keyword != "FROM" {
                self.warn_of_doubt(join);
            }
            let (table, qualifier) =
                self.table(join.table, self.alias_stem(join.table, &joins, &outer));
            text += &format!(" {keyword} {table}");
            if let Some(scope) = self.scopes.last_mut() {
                scope.tables.push((join.table, qualifier));
            }
            let pairs = join.keys.iter().flat_map(|key| &key.pairs);
            for (index, &(from, to)) in pairs.enumerate() {
                let (from, to) = (self.join_column(from, to), self.join_column(to, from));
                text += &format!(" {} {from} = {to}", if index == 0 { "ON" } else { "AND" });
            }
        }
        text
    }

    /// A table as FROM names it, and the text that qualifies its columns.
    fn table(&mut self, table: EntityId, alias_stem: Option<String>) -> (String, String) {
        let (dialect, bare) = (self.tables.dialect, self.name(table));
        let alias = alias_stem.map(|stem| dialect.name(&self.alias(&stem)));
        let (text, alias) = match self.tables.schema_of(table) {
            None => (bare.clone(), alias),
            Some(_) if dialect == Dialect::Sqlite => {
                (dialect.name(&self.tables.name_in_sqlite(table)), alias.or(Some(bare.clone())))
            }
            Some(schema) => (format!("{}.{bare}", dialect.name(schema)), alias),
        };
        match alias {
            Some(alias) => (format!("{text} AS {alias}"), alias),
            None => (text, bare),
        }
    }

    /// What to call a table whose own name would hide the enclosing select's row, or clash with
    /// a table of another schema.
    fn alias_stem(&self, table: EntityId, joins: &[Join], outer: &[EntityId]) -> Option<String> {
        let tables = self.tables;
        let name = &tables[table].name;
        let is_namesake = |other: EntityId| tables[other].name.eq_ignore_ascii_case(name);
        if outer.iter().any(|&column| is_namesake(tables.owner(column))) {
            return Some("other".to_owned());
        }
        let clashes = |join: &Join| join.table != table && is_namesake(join.table);
        let schema = tables.schema_of(table).filter(|_| joins.iter().any(clashes))?;
        Some(format!("{schema}_{name}"))
    }

    fn join_column(&mut self, column: EntityId, other: EntityId) -> String {
        let kind = |column| Type::of_column(&self.tables[column]);
        let (own, other) = (kind(column), kind(other));
        self.tables.dialect.beside(Term::atom(self.qualified(column, 0), own), other, true).text
    }

    fn warn_of_doubt(&mut self, join: &Join) {
        let tables = self.tables;
        let name = &tables[join.table].name;
        let Some(key) = join.keys.first() else {
            return self.warn(format!(
                "no key links {name} to the other tables, so each of its rows is paired with all of theirs"
            ));
        };
        let (from, to) = (tables.label(key.pairs[0].0), tables.label(key.pairs[0].1));
        if key.guessed {
            self.warn(format!(
                "no foreign key is declared, so {from} = {to} is a guess from names"
            ));
        } else if !join.chosen && tables.keys.between(key.from, key.to).count() > 1 {
            self.warn(format!("more than one key could join {name}; {from} = {to} was used"));
        }
    }

    /// A name for each column of an inner query: its own where that is unique, or else an alias.
    fn output_names(&self, query: &Query) -> Vec<OutputName> {
        let mut names: Vec<OutputName> = Vec::new();
        let mut aliases = 0;
        for value in query.first.items.iter().map_while(Item::value) {
            let own = match value {
                Expr::Column(column) => Some(self.tables.dialect.name(&self.tables[*column].name)),
                _ => None,
            };
            let is_free = |own: &String| names.iter().all(|n| !n.text.eq_ignore_ascii_case(own));
            names.push(match own.filter(is_free) {
                Some(text) => OutputName { text, is_alias: false },
                None => loop {
                    aliases += 1;
                    let text = format!("value{aliases}");
                    if !self.is_taken(&text) {
                        break OutputName { text, is_alias: true };
                    }
                },
            });
        }
        names
    }

    /// `stem`, or `stem` with a number, whichever first names nothing else.
    pub(super) fn alias(&self, stem: &str) -> String {
        let numbered = (2..).map(|number| format!("{stem}{number}"));
        let mut names = std::iter::once(stem.to_owned()).chain(numbered);
        names.find(|name| !self.is_taken(name)).unwrap_or_default()
    }

    fn is_taken(&self, name: &str) -> bool {
        let mut entities = self.tables.tables().chain(self.tables.columns());
        let mut qualifiers = self.scopes.iter().flat_map(|scope| &scope.tables);
        entities.any(|id| self.tables[id].name.eq_ignore_ascii_case(name))
            || qualifiers.any(|(_, qualifier)| qualifier == name)
    }
}
