//! Traces the columns of views to those of tables, whose keys they then share.

use std::collections::{BTreeMap, HashMap};

use namebound_entity::{Catalog, EntityId, Link};
use sqlparser::ast::{self as sql, Expr, SelectItem, SetExpr, TableFactor};
use sqlparser::dialect::GenericDialect;
use sqlparser::parser::Parser;

use super::outline::Table;
use crate::schema;
use crate::syntax::{self, last_part, named};

/// The longest definition that is read, in bytes. It bounds the height of what `sqlparser` builds.
const MAX_BYTES: usize = 8192;
/// The most views that a column is traced through.
const MAX_DEPTH: usize = 16;
/// The most columns of a result, as in SQLite.
const MAX_COLUMNS: usize = 2000;

/// A result column's name, and the column of a table or view that it shows unchanged.
type Output = (String, Option<EntityId>);
/// The results of a table or subquery, under the name that a select has for it.
type Relation = (String, Vec<Output>);

/// For each column of a view that shows a table's column unchanged, that column.
pub(super) fn origins(
    tables: &[Table],
    definitions: &HashMap<String, String>,
) -> BTreeMap<EntityId, EntityId> {
    let by_name = tables.iter().map(|table| (table.full_name().to_lowercase(), table)).collect();
    let tracer = Tracer { by_name };
    let mut shown = HashMap::new();
    for view in tables {
        let Some(query) = definitions.get(&view.full_name()).and_then(|text| parse(text)) else {
            continue;
        };
        let outputs = tracer.query(&query, &[]);
        for (place, column) in view.columns.iter().enumerate() {
            let origin = match outputs.len() == view.columns.len() {
                true => outputs[place].1,
                false => named(&outputs, &column.name).copied().flatten(),
            };
            shown.insert(column.id, origin);
        }
    }
    let traced = |&column: &EntityId| {
        let mut origin = column;
        for _ in 0..MAX_DEPTH {
            let Some(&next) = shown.get(&origin) else { return Some((column, origin)) };
            origin = next?;
        }
        None
    };
    shown.keys().filter_map(traced).collect()
}

/// Gives each traced column the links of its origin, and one to the origin if that is a key.
pub(super) fn inherit(
    catalog: &mut Catalog,
    tables: &[Table],
    origins: &BTreeMap<EntityId, EntityId>,
) {
    let by_id: HashMap<_, _> = tables.iter().map(|table| (table.id, table)).collect();
    for view in tables.iter().filter(|table| table.is_view) {
        let traced = view.columns.iter().filter_map(|it| Some((it.id, *origins.get(&it.id)?)));
        let traced: Vec<_> = traced.collect();
        let is_shown = |column: EntityId| traced.iter().any(|&(_, origin)| origin == column);
        for &(column, origin) in &traced {
            let Some(table) = catalog.entities[origin].parent.map(|id| by_id[&id]) else {
                continue;
            };
            let is_whole = |link: &Link| {
                let is_part = |own: &Link| own.group.is_some() && own.group == link.group;
                let ids = table.columns.iter().map(|column| column.id);
                ids.filter(|&id| catalog.entities[id].links.iter().any(is_part)).all(is_shown)
            };
            let mut links = catalog.entities[origin].links.clone();
            links.retain(is_whole);
            let key = table.key().map_or_else(|| table.primary_key(), |key| vec![key]);
            if key.iter().any(|it| it.id == origin) && key.iter().all(|it| is_shown(it.id)) {
                let mut link = Link::new(schema::FOREIGN_KEY, origin);
                link.group = (key.len() > 1).then(|| table.full_name());
                links.push(link);
            }
            catalog.entities[column].links.extend(links);
        }
    }
}

/// The query of a `CREATE VIEW` statement, or a bare one.
fn parse(definition: &str) -> Option<Box<sql::Query>> {
    let text = Some(definition).filter(|text| text.len() <= MAX_BYTES)?;
    let statements = Parser::parse_sql(&sqlparser::dialect::SQLiteDialect {}, text)
        .or_else(|_| Parser::parse_sql(&GenericDialect {}, text));
    match statements.ok()?.pop()? {
        sql::Statement::CreateView(view) => Some(view.query),
        sql::Statement::Query(query) => Some(query),
        _ => None,
    }
}

struct Tracer<'a> {
    by_name: HashMap<String, &'a Table>,
}

impl Tracer<'_> {
    /// `common` holds the results that the enclosing queries define by `WITH`.
    fn query(&self, query: &sql::Query, common: &[Relation]) -> Vec<Output> {
        let mut common = common.to_vec();
        for defined in query.with.iter().flat_map(|with| &with.cte_tables) {
            let outputs = self.query(&defined.query, &common);
            common.insert(0, aliased(outputs, &defined.alias));
        }
        self.body(&query.body, &common)
    }

    fn body(&self, body: &SetExpr, common: &[Relation]) -> Vec<Output> {
        match body {
            SetExpr::Query(query) => self.query(query, common),
            SetExpr::SetOperation { left, right, .. } => {
                let pairs = self.body(left, common).into_iter().zip(self.body(right, common));
                pairs.map(|(one, other)| (one.0, one.1.filter(|_| one.1 == other.1))).collect()
            }
            SetExpr::Select(select) => {
                let from: Vec<_> =
                    select.from.iter().flat_map(|part| self.relations(part, common)).collect();
                select
                    .projection
                    .iter()
                    .flat_map(|item| outputs(item, &from))
                    .take(MAX_COLUMNS)
                    .collect()
            }
            _ => Vec::new(),
        }
    }

    fn relations(&self, part: &sql::TableWithJoins, common: &[Relation]) -> Vec<Relation> {
        let relations = |factor: &TableFactor| {
            let (relation, alias) = match factor {
                TableFactor::Table { name, alias, .. } => (self.table(name, common), alias),
                TableFactor::Derived { subquery, alias, .. } => {
                    ((String::new(), self.query(subquery, common)), alias)
                }
                TableFactor::NestedJoin { table_with_joins, .. } => {
                    return self.relations(table_with_joins, common);
                }
                _ => return Vec::new(),
            };
            match alias {
                Some(alias) => vec![aliased(relation.1, alias)],
                None => vec![relation],
            }
        };
        syntax::factors(part).flat_map(relations).collect()
    }

    fn table(&self, name: &sql::ObjectName, common: &[Relation]) -> Relation {
        let whole = syntax::parts(name).join(".").to_lowercase();
        let last = last_part(name).to_lowercase();
        let stored = || {
            let table = self.by_name.get(&whole).or_else(|| self.by_name.get(&last))?;
            Some(table.columns.iter().map(|it| (it.name.clone(), Some(it.id))).collect())
        };
        let outputs = named(common, &last).cloned().or_else(stored).unwrap_or_default();
        (last, outputs)
    }
}

fn outputs(item: &SelectItem, from: &[Relation]) -> Vec<Output> {
    let all = || from.iter().flat_map(|(_, outputs)| outputs).cloned().collect::<Vec<_>>();
    let column = |expr: &Expr| {
        let (qualifier, name) = syntax::column_name(expr)?;
        let outputs = qualifier.map_or_else(|| Some(all()), |table| named(from, table).cloned())?;
        Some((name.to_owned(), *named(&outputs, name)?))
    };
    match item {
        SelectItem::UnnamedExpr(expr) => vec![column(expr).unwrap_or_default()],
        SelectItem::ExprWithAlias { expr, alias } => {
            vec![(alias.value.clone(), column(expr).and_then(|(_, origin)| origin))]
        }
        SelectItem::Wildcard(_) => all(),
        SelectItem::QualifiedWildcard(
            sql::SelectItemQualifiedWildcardKind::ObjectName(name),
            _,
        ) => named(from, last_part(name)).cloned().unwrap_or_default(),
        _ => Vec::new(),
    }
}

fn aliased(mut outputs: Vec<Output>, alias: &sql::TableAlias) -> Relation {
    for (output, column) in outputs.iter_mut().zip(&alias.columns) {
        output.0.clone_from(&column.name.value);
    }
    (alias.name.value.clone(), outputs)
}
