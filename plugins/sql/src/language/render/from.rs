//! Writes FROM clauses, and invents the few aliases that a query needs.

use namebound_entity::{EntityId, name_words};

use super::{Renderer, Scope};
use crate::language::dialect::Term;
use crate::language::joins::{Field, FromClause, Source};
use crate::language::{Dialect, Expr, Hint, Item, Kw, Precedence, Query, Select, Type};

impl Renderer<'_> {
    /// Opens the scope of a planned select. Returns its FROM clause after a space, and the numbers
    /// of rows that it must group by. `names` are those of its own results.
    pub(super) fn open_scope(
        &mut self,
        select: &Select,
        names: &[String],
    ) -> (String, Vec<String>) {
        let opened = match (&select.inner, &select.from) {
            (Some(inner), _) => (self.open_inner(inner, names), Vec::new()),
            (None, Some(from)) => self.open_sources(from, &select.outer_columns()),
            (None, None) => unreachable!("a select is planned before it is written"),
        };
        if let Some(scope) = self.scopes.last_mut() {
            scope.is_grouped = select.is_grouped();
        }
        opened
    }

    fn open_inner(&mut self, inner: &Query, names: &[String]) -> String {
        let values = typical_values(inner);
        let outputs = self.output_names(&inner.first, &values, names);
        let text = self.query(inner, &outputs);
        let text = self.derived(text, inner.stage);
        let below = Type::of_inner(self.tables, &inner.first);
        let output_types = values.iter().map(|it| Type::of(self.tables, &below, it)).collect();
        let has_outer_join = inner.selects().any(pads_with_null);
        let output_values = values.into_iter().cloned().collect();
        self.scopes.push(Scope {
            outputs,
            output_types,
            output_values,
            has_outer_join,
            ..Scope::default()
        });
        text
    }

    /// The FROM clause that reads a query. A `stage` goes into `WITH`, unless it is part of a
    /// subquery, where it may use the columns of the select around it.
    pub(super) fn derived(&mut self, query: String, stage: Option<&str>) -> String {
        let Some(stem) = stage.filter(|_| self.scopes.is_empty()) else {
            return format!(" FROM ({query}) AS {}", self.alias("t"));
        };
        let name = self.unique(stem, &Vec::from_iter(self.stages.iter().map(|it| it.0.clone())));
        self.stages.push((name.clone(), query));
        format!(" FROM {name}")
    }

    fn open_sources(&mut self, from: &FromClause, outer: &[EntityId]) -> (String, Vec<String>) {
        self.scopes.push(Scope {
            is_semi_join: from.is_semi_join,
            has_outer_join: from.sources.iter().any(|source| source.is_left),
            ..Scope::default()
        });
        let mut text = String::new();
        let mut row_numbers = Vec::new();
        for (place, source) in from.sources.iter().enumerate() {
            let Source { route, is_left, is_numbered } = source;
            let stem = match route.keys.last() {
                Some(&key) => Some(self.role_name(key, route.table)),
                None => self.alias_stem(route.table, from, outer),
            };
            let (mut table, qualifier) = self.table(route.table, stem);
            if *is_numbered {
                let number = self.alias("row_id");
                table = format!(
                    "(SELECT {qualifier}.*, ROW_NUMBER() OVER () AS {number} FROM {table}) AS {qualifier}"
                );
                row_numbers.push(format!("{qualifier}.{number}"));
            }
            if let Some(scope) = self.scopes.last_mut() {
                scope.sources.push((route.clone(), qualifier));
            }
            let is_placed =
                |it: &Field| from.sources[..=place].iter().any(|own| own.route == it.route);
            let ties = from.equalities.iter().filter(|tie| {
                tie.iter().all(is_placed) && tie.iter().any(|field| field.route == *route)
            });
            let mut conditions: Vec<_> = ties.map(|tie| self.equality(tie)).collect();
            let mut defaults = self.default_terms(route);
            // In WHERE, they would drop the rows that a left join is there to keep.
            if *is_left && place > 0 && !conditions.is_empty() {
                conditions.extend(defaults.iter().map(|it| self.term(it).within(Precedence::And)));
            } else if let Some(scope) = self.scopes.last_mut() {
                // Here every source is known, so a name needs no qualifier unless two have it.
                defaults.iter_mut().for_each(|term| term.rewrite(&mut unqualify));
                scope.default_terms.append(&mut defaults);
            }
            let keyword = if *is_left { "LEFT JOIN" } else { "JOIN" };
            text += &match &conditions[..] {
                _ if place == 0 => format!(" FROM {table}"),
                [] => {
                    self.expect_all_pairs(from.sources[0].route.table, route.table);
                    format!(" CROSS JOIN {table}")
                }
                _ => format!(" {keyword} {table} ON {}", conditions.join(" AND ")),
            };
        }
        (text, row_numbers)
    }

    /// Refuses to pair each row of a table with all of another's, unless the request asks for it.
    fn expect_all_pairs(&mut self, one: EntityId, other: EntityId) {
        if !self.mentions.asks_for_all_pairs() {
            let [one, other] = [one, other].map(|table| self.tables.name_in_sqlite(table));
            self.refuse(format!(
                "no key links {one} and {other}, so their rows cannot be matched; \
                 ask about one of them, or declare a foreign key"
            ));
        }
    }

    /// What to call the row that a key refers to: `manager` for `manager_id`.
    pub(super) fn role_name(&self, key: EntityId, table: EntityId) -> String {
        let mut words = name_words(&self.tables[key].name);
        words.pop_if(|word| ["id", "no", "code", "key"].contains(&word.as_str()));
        if words.is_empty() || self.is_taken(&words.join("_")) {
            words.extend(name_words(&self.tables[table].name));
        }
        if words.is_empty() { "other".to_owned() } else { words.join("_") }
    }

    /// A table as FROM names it, and the text that qualifies its columns.
    fn table(&mut self, table: EntityId, alias_stem: Option<String>) -> (String, String) {
        let dialect = self.tables.dialect;
        let bare = self.name(table);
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
    fn alias_stem(&self, table: EntityId, from: &FromClause, outer: &[EntityId]) -> Option<String> {
        let tables = self.tables;
        let name = &tables[table].name;
        let is_namesake = |other: EntityId| tables[other].name.eq_ignore_ascii_case(name);
        if outer.iter().any(|&column| is_namesake(tables.owner(column))) {
            return Some("other".to_owned());
        }
        let around = self.scopes.iter().filter(|_| from.is_semi_join).flat_map(|it| &it.sources);
        let routes = from.sources.iter().map(|it| &it.route).chain(around.map(|(route, _)| route));
        let mut others = routes.filter(|route| route.keys.is_empty() && route.table != table);
        let clashes = others.any(|route| is_namesake(route.table));
        tables.schema_of(table).filter(|_| clashes).map(|schema| format!("{schema}_{name}"))
    }

    /// The condition of a join on two columns.
    fn equality(&mut self, [one, other]: &[Field; 2]) -> String {
        let [one, other] = [(one, other), (other, one)].map(|(field, opposite)| {
            let [own, opposite] =
                [field, opposite].map(|it| Type::of_column(&self.tables[it.column]));
            let term = Term::atom(self.qualified(&field.route.keys, field.column, 0), own);
            self.tables.dialect.beside(term, opposite, true).text
        });
        format!("{one} = {other}")
    }

    /// `stem`, or `stem` with a number, whichever first names nothing else.
    pub(super) fn alias(&self, stem: &str) -> String {
        let numbered = (2..).map(|number| format!("{stem}{number}"));
        let mut names = std::iter::once(stem.to_owned()).chain(numbered);
        names.find(|name| !self.is_taken(name)).unwrap_or_default()
    }

    pub(super) fn is_taken(&self, name: &str) -> bool {
        let mut entities = self.tables.tables().chain(self.tables.columns());
        let mut qualifiers = self.scopes.iter().flat_map(|scope| &scope.sources);
        entities.any(|id| self.tables[id].name.eq_ignore_ascii_case(name))
            || qualifiers.any(|(_, qualifier)| *qualifier == self.tables.dialect.name(name))
    }
}

fn unqualify(expr: &mut Expr) {
    if let Expr::Through(keys, column) = expr
        && keys.is_empty()
    {
        *expr = Expr::Column(*column);
    }
}

/// For each column of a query's result, the value of the first select that does not leave it NULL.
fn typical_values(query: &Query) -> Vec<&Expr> {
    let mut typical: Vec<_> = query.first.items.iter().map_while(Item::value).collect();
    for (_, select) in &query.rest {
        let pairs = typical.iter_mut().zip(select.items.iter().map_while(Item::value));
        pairs.filter(|(known, _)| is_padding(known)).for_each(|(known, value)| *known = value);
    }
    typical
}

/// Whether a value is NULL, or the planned subquery that stands for a NULL of some type.
fn is_padding(value: &Expr) -> bool {
    *value == Expr::constant(Kw::Null)
        || matches!(value, Expr::Subquery(query) if query.first.from.is_some())
}

fn pads_with_null(select: &Select) -> bool {
    select.hints.iter().any(|hint| matches!(hint, Hint::Left(_) | Hint::LeftThrough(_)))
        || select.from.iter().flat_map(|from| &from.sources).any(|source| source.is_left)
        || select.items.iter().filter_map(Item::value).any(is_padding)
        || select.inner.iter().flat_map(|inner| inner.selects()).any(pads_with_null)
}
