//! Reads the SQL of a catalog's metrics and default filters, and checks it against the tables.

use std::collections::BTreeMap;

use namebound_entity::{EntityId, Request};

use crate::cells::unit;
use crate::language::joins::{self, FromClause, Routes, routes_in};
use crate::language::routes::Route;
use crate::language::{Expr, Hint, Item, Kw, Query, Select, Tables, emit, encode, parse};
use crate::schema;
use crate::source::Fault;

pub struct Definitions {
    metrics: BTreeMap<EntityId, Result<Metric, Fault>>,
    /// The terms of each table's filter.
    filters: BTreeMap<EntityId, Result<Vec<Expr>, Fault>>,
}

pub struct Metric {
    /// Its formula, with its filter within each aggregate.
    pub written: Expr,
    /// The same, with each count of rows as one of its table's key.
    pub value: Expr,
    /// The entity whose unit it counts in, if any has one.
    pub measured: Option<EntityId>,
}

impl Definitions {
    pub fn new(tables: &Tables) -> Self {
        let filtered =
            tables.tables().filter(|&id| tables[id].properties.contains_key(schema::FILTER));
        Self {
            metrics: tables.metrics().map(|id| (id, Reader { tables, id }.metric())).collect(),
            filters: filtered.map(|id| (id, Reader { tables, id }.table_filter())).collect(),
        }
    }

    pub fn first_fault(&self) -> Option<Fault> {
        let filters = self.filters.values().filter_map(|it| it.as_ref().err());
        filters.chain(self.metrics.values().filter_map(|it| it.as_ref().err())).next().cloned()
    }

    /// It can fail where the catalog is a part of a larger one, or was written by hand.
    pub fn metric(&self, id: EntityId) -> Result<&Metric, String> {
        self.metrics[&id].as_ref().map_err(|fault| fault.cause.clone())
    }

    pub fn metrics(&self) -> impl Iterator<Item = (EntityId, &Metric)> {
        self.metrics.iter().filter_map(|(&id, metric)| Some((id, metric.as_ref().ok()?)))
    }

    pub fn has_filters(&self) -> bool {
        !self.filters.is_empty()
    }

    /// The terms of a table's default filter.
    pub fn filter(&self, table: EntityId) -> Result<&[Expr], String> {
        self.filters.get(&table).map_or(Ok(&[]), |it| it.as_deref().map_err(|it| it.cause.clone()))
    }

    /// Whether a metric has this aggregate, which then takes the rows of its own columns once each.
    pub fn has_call(&self, call: &Expr) -> bool {
        self.metrics().any(|(_, metric)| metric.value.holds(|part| part == call))
    }
}

/// The reader of one table's or metric's SQL.
struct Reader<'a> {
    tables: &'a Tables,
    id: EntityId,
}

impl Reader<'_> {
    fn table_filter(&self) -> Result<Vec<Expr>, Fault> {
        let filter = self.filter()?;
        let is_foreign = |&column: &EntityId| self.tables.owner(column) != self.id;
        let foreign = filter.iter().flat_map(Expr::parts).filter_map(Expr::column).find(is_foreign);
        match foreign {
            Some(column) => {
                let column = self.tables.label(column);
                Err(self
                    .fault(schema::FILTER, format!("may test only its own columns, not {column}")))
            }
            None => Ok(filter.map(Expr::conjuncts).unwrap_or_default()),
        }
    }

    fn metric(&self) -> Result<Metric, Fault> {
        let formula = self.read(schema::SQL, false)?;
        let formula = formula.ok_or_else(|| self.fault(schema::SQL, "is missing"))?;
        if !formula.holds(Expr::is_aggregate) || has_loose_column(&formula) {
            let cause = "must have each column within an aggregate, as SUM(price * quantity) has";
            return Err(self.fault(schema::SQL, cause));
        }
        let filter = self.filter()?;
        let mut written = formula.clone();
        if let Some(filter) = &filter {
            written.rewrite(&mut |call| restrict(call, filter));
        }
        let value = self.counting_keys(written.clone())?;
        self.expect_exact(&self.counting_keys(formula.clone())?, filter.as_ref())?;
        let has_own_unit = has_unit(self.tables, self.id);
        let measured = has_own_unit.then_some(self.id).or_else(|| measured(self.tables, &formula));
        Ok(Metric { written, value, measured })
    }

    fn filter(&self) -> Result<Option<Expr>, Fault> {
        self.read(schema::FILTER, true)
    }

    /// The value or condition in a property. It must be one that the token form could say.
    fn read(&self, property: &'static str, is_condition: bool) -> Result<Option<Expr>, Fault> {
        let Some(text) = self.tables[self.id].properties.get(property) else { return Ok(None) };
        let table = self.table();
        let expr = encode::definition(self.tables, table, text, is_condition)
            .map_err(|error| self.fault(property, format!("cannot be used: {error}")))?;
        let mut first = Select { hints: vec![Hint::Table(table)], ..Select::default() };
        first.items.push(if is_condition { Item::Star } else { Item::Value(expr.clone()) });
        first.filter = is_condition.then(|| expr.clone());
        let tokens = emit::tokens(&Query { first, ..Query::default() });
        let is_unknown = |it: &Expr| {
            *it == Expr::constant(Kw::Placeholder) || it.is_window() || it.head() == Some(Kw::Per)
        };
        if expr.holds(is_unknown) || parse::query(self.tables, &Request::new(""), &tokens).is_err()
        {
            let cause =
                "has a call or a test that cannot stand where it does, or lacks an argument";
            return Err(self.fault(property, cause));
        }
        Ok(Some(expr))
    }

    /// `COUNT(*)` would count whatever a query joins, so it becomes a count of the table's key.
    fn counting_keys(&self, mut value: Expr) -> Result<Expr, Fault> {
        let tables = self.tables;
        let columns = tables.columns_of(self.table()).iter().copied();
        let filled = columns.filter(|&it| !tables[it].properties.contains_key(schema::HAS_NULLS));
        let key = tables.primary_key(self.table()).chain(filled).next().map(Expr::Column);
        let is_count = |it: &Expr| matches!(it.head(), Some(Kw::CountRows | Kw::CountIf));
        let Some(key) = key else {
            let cause =
                "counts rows that no column is sure to mark; declare the table's primary_key";
            return if value.holds(is_count) {
                Err(self.fault(schema::SQL, cause))
            } else {
                Ok(value)
            };
        };
        value.rewrite(&mut |call| match call {
            Expr::Apply(Kw::CountRows, _) => *call = Expr::apply(Kw::Count, [key.clone()]),
            Expr::Apply(Kw::CountIf, test) => {
                let marked = Expr::apply(Kw::Case, [test[0].clone(), key.clone()]);
                *call = Expr::apply(Kw::Count, [marked]);
            }
            _ => {}
        });
        Ok(value)
    }

    /// Refuses a metric whose tables have no keys between them, or whose joins would count a row
    /// twice whatever the query.
    fn expect_exact(&self, formula: &Expr, filter: Option<&Expr>) -> Result<(), Fault> {
        let tables = self.tables;
        let home = Route { keys: Vec::new(), table: self.table() };
        let select = Select {
            items: vec![Item::Value(formula.clone())],
            hints: vec![Hint::Table(home.table)],
            filter: filter.cloned(),
            ..Select::default()
        };
        let from = FromClause::new(tables, &select, &joins::plan(tables, &select));
        let name = |route: &Route| tables.name_in_sqlite(route.table);
        let parts = from.components(from.routes());
        if let Some(apart) = parts.iter().find(|part| !part.contains(&home)).and_then(Routes::first)
        {
            let cause = format!("reads {}, which no key links to {}", name(apart), name(&home));
            return Err(self.fault(schema::SQL, cause));
        }
        for call in formula.parts().filter(|it| it.is_aggregate() && joins::minds_repeats(it)) {
            let own = from.span(&routes_in(tables, [call]));
            let determined = from.determined(tables, &own, &[]);
            if !determined.contains(&home) {
                let home = name(&home);
                let cause = format!(
                    "would take a value once for each row of {home}, although it reads no column \
                     of that table; give it the table that it measures"
                );
                return Err(self.fault(schema::SQL, cause));
            }
            if let Some(finer) = routes_in(tables, filter).difference(&determined).next() {
                let cause = format!(
                    "tests {}, which has several rows for one that it measures",
                    name(finer)
                );
                return Err(self.fault(schema::FILTER, cause));
            }
        }
        Ok(())
    }

    fn table(&self) -> EntityId {
        self.tables.owner(self.id)
    }

    fn fault(&self, property: &'static str, cause: impl std::fmt::Display) -> Fault {
        let entity = &self.tables[self.id];
        let cause = format!("the {property} of the {} {:?} {cause}", entity.kind, entity.name);
        Fault { entity: self.id, property, cause }
    }
}

fn has_loose_column(value: &Expr) -> bool {
    match value {
        Expr::Apply(_, operands) => !value.is_aggregate() && operands.iter().any(has_loose_column),
        _ => value.column().is_some(),
    }
}

/// Makes an aggregate take only the rows that pass `filter`.
fn restrict(call: &mut Expr, filter: &Expr) {
    let is_aggregate = call.is_aggregate();
    let Expr::Apply(head, operands) = call else { return };
    let operand = match (*head, operands.first_mut()) {
        _ if !is_aggregate => return,
        (_, None) => return *call = Expr::apply(Kw::CountIf, [filter.clone()]),
        (Kw::CountIf, Some(test)) => {
            return *test = Expr::apply(Kw::And, [filter.clone(), test.clone()]);
        }
        (_, Some(Expr::Apply(Kw::Distinct, of))) => &mut of[0],
        (_, Some(operand)) => operand,
    };
    *operand = Expr::apply(Kw::Case, [filter.clone(), operand.clone()]);
}

fn has_unit(tables: &Tables, id: EntityId) -> bool {
    tables[id].properties.contains_key(schema::UNIT) || !unit::in_name(&tables[id].name).is_empty()
}

/// The column whose unit a value keeps, as `SUM(quantity * cents)` keeps that of `cents`.
fn measured(tables: &Tables, value: &Expr) -> Option<EntityId> {
    use Kw::*;
    let Expr::Apply(head, operands) = value else {
        return value.column().filter(|&column| has_unit(tables, column));
    };
    let of = |at: usize| measured(tables, operands.get(at)?);
    match head {
        Times | Divide if operands.iter().any(Expr::is_literal) => None,
        Times => of(0).xor(of(1)),
        Divide => of(0).filter(|_| of(1).is_none()),
        Case => of(1),
        Sum | Avg | Min | Max | Median | Percentile | Abs | Round | Coalesce | Plus | Minus => {
            of(0)
        }
        _ => None,
    }
}
