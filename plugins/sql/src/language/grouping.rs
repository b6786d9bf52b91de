//! Fits a select to the rule of PostgreSQL and MySQL that a group has one value for each result.
//! SQLite takes any row's.

use std::collections::BTreeSet;

use namebound_entity::EntityId;

use super::joins::Join;
use super::{Dialect, Expr, Item, Kw, Select, SortKey, Tables, Type};
use crate::cells::{Form, Reading};

/// The select as the dialect takes it, with a warning for each change that may split groups.
/// What cannot be mended is left for the check to refuse.
pub fn strict(
    tables: &Tables,
    select: Select,
    joins: &[Join],
    has_one_row: bool,
) -> (Select, Vec<String>) {
    if tables.dialect == Dialect::Sqlite {
        return (select, Vec::new());
    }
    let mut grouping = Grouping { tables, joins, select, warnings: Vec::new() };
    grouping.replace_distinct(has_one_row);
    if !grouping.select.group.is_empty() {
        grouping.cover_items();
        grouping.cover_having();
        grouping.cover_order();
    }
    (grouping.select, grouping.warnings)
}

struct Grouping<'a> {
    tables: &'a Tables,
    joins: &'a [Join],
    select: Select,
    warnings: Vec<String>,
}

impl Grouping<'_> {
    /// DISTINCT rows cannot be sorted by what they do not show, but groups can.
    fn replace_distinct(&mut self, has_one_row: bool) {
        let shown = self.shown();
        let select = &self.select;
        let is_shown = |key: &SortKey| {
            shown.contains(&key.value)
                && !key.value.column().is_some_and(|it| self.is_converted(it))
        };
        // A window is computed after the groups, so no group can stand for its distinct rows.
        let has_window = select.parts().any(Expr::is_window);
        if !select.distinct || has_window || select.order.iter().all(is_shown) {
            return;
        }
        if !select.is_grouped() {
            let keys = self.tables_shown().flat_map(|table| self.tables.primary_key(table));
            let keys: Vec<_> = keys.map(Expr::Column).collect();
            for value in keys.into_iter().chain(shown) {
                if !self.loose_columns(&value).is_empty() {
                    self.select.group.push(value);
                }
            }
            self.select.distinct = self.select.group.is_empty();
        } else if has_one_row || select.group.iter().all(|key| shown.contains(key)) {
            self.select.distinct = false;
        } else if !select.parts().any(Expr::is_aggregate)
            && select.having.is_none()
            && shown.iter().all(|value| self.loose_columns(value).is_empty())
        {
            // Groups that nothing aggregates give the same distinct rows as no groups do.
            self.select.group.clear();
            self.replace_distinct(has_one_row);
        }
    }

    /// Whether a column sorts by a reading of its cells, and not by what it shows.
    fn is_converted(&self, column: EntityId) -> bool {
        let Reading { form, missing, .. } = Reading::of(&self.tables[column]);
        let is_text = matches!(Type::of_column(&self.tables[column]), Type::Text | Type::Unknown);
        !missing.is_empty() || is_text && !matches!(form, Form::Text | Form::Unknown)
    }

    fn cover_items(&mut self) {
        let keys = self.select.top.iter().flat_map(|top| top.keys.clone());
        for value in Vec::from_iter(self.shown().into_iter().chain(keys)) {
            let loose = self.loose_columns(&value);
            let is_whole = !value
                .holds(|it| it.is_aggregate() || it.is_window() || matches!(it, Expr::Subquery(_)));
            if is_whole && !loose.is_empty() {
                self.add(value, &loose);
            } else {
                self.add_each(loose);
            }
        }
    }

    fn cover_having(&mut self) {
        let Some(mut having) = self.select.having.take() else { return };
        self.add_each(self.loose_columns(&having));
        if self.tables.dialect == Dialect::Mysql {
            self.aggregate_unlisted(&mut having);
        }
        self.select.having = Some(having);
    }

    /// MySQL's HAVING sees no column but those that GROUP BY lists by name. Any other value that
    /// is the same throughout a group equals its minimum.
    fn aggregate_unlisted(&self, expr: &mut Expr) {
        let is_listed = self.select.group.contains(expr);
        let is_column = matches!(expr, Expr::Column(_) | Expr::Through(..) | Expr::Output(_));
        if is_listed != is_column {
            *expr = Expr::apply(Kw::Min, [expr.clone()]);
        } else if !expr.is_aggregate()
            && let Expr::Apply(_, operands) = expr
        {
            operands.iter_mut().for_each(|operand| self.aggregate_unlisted(operand));
        }
    }

    /// A group sorts by whichever of its rows would come first.
    fn cover_order(&mut self) {
        for index in 0..self.select.order.len() {
            let SortKey { value, descending } = self.select.order[index].clone();
            let loose = self.loose_columns(&value);
            let kind = Type::of(self.tables, &Type::of_inner(self.tables, &self.select), &value);
            if value.holds(|it| it.is_aggregate() || it.is_window()) || kind == Type::Other {
                self.add_each(loose);
            } else if !loose.is_empty() {
                let extreme = if descending { Kw::Max } else { Kw::Min };
                self.select.order[index].value = Expr::apply(extreme, [value]);
            }
        }
    }

    fn add_each(&mut self, columns: Vec<Expr>) {
        for column in columns {
            let loose = self.loose_columns(&column);
            if !loose.is_empty() {
                self.add(column, &loose);
            }
        }
    }

    fn add(&mut self, value: Expr, loose: &[Expr]) {
        let fixed = self.fixed_columns();
        let is_fixed = |expr: &&Expr| match expr {
            Expr::Through(keys, _) => fixed.contains(&keys[0]),
            _ => expr.column().is_some_and(|column| fixed.contains(&column)),
        };
        if let Some(column) = loose.iter().filter(|it| !is_fixed(it)).find_map(Expr::column) {
            let dialect = self.tables.dialect.title();
            let column = self.tables.label(column);
            self.warnings
                .push(format!("{dialect} needs {column} in GROUP BY, which may split the groups"));
        }
        self.select.group.push(value);
    }

    /// The columns that keys and joins hold to one value in a group. The dialect knows fewer.
    fn fixed_columns(&self) -> BTreeSet<EntityId> {
        let grouped = self.select.group.iter().filter(|it| !matches!(it, Expr::Through(..)));
        let mut fixed: BTreeSet<_> = grouped.filter_map(Expr::column).collect();
        loop {
            let before = fixed.len();
            for join in self.joins {
                for &(one, other) in join.keys.iter().flat_map(|key| &key.pairs) {
                    if fixed.contains(&one) || fixed.contains(&other) {
                        fixed.extend([one, other]);
                    }
                }
                if self.tables.is_keyed_by(join.table, |column| fixed.contains(&column)) {
                    fixed.extend(self.tables.columns_of(join.table));
                }
            }
            if fixed.len() == before {
                return fixed;
            }
        }
    }

    /// The columns in `expr` that the dialect does not know to have one value in a group.
    fn loose_columns(&self, expr: &Expr) -> Vec<Expr> {
        let is_grouped = |column| self.select.group.contains(&Expr::Column(column));
        match expr {
            _ if expr.is_aggregate() || self.select.group.contains(expr) => Vec::new(),
            Expr::Column(column)
                if self.tables.is_keyed_by(self.tables.owner(*column), is_grouped) =>
            {
                Vec::new()
            }
            Expr::Through(keys, column)
                if self.tables.is_keyed_by(self.tables.owner(*column), |part| {
                    self.select.group.contains(&Expr::Through(keys.clone(), part))
                }) =>
            {
                Vec::new()
            }
            Expr::Column(_) | Expr::Through(..) | Expr::Output(_) => vec![expr.clone()],
            Expr::Apply(_, operands) => {
                operands.iter().flat_map(|it| self.loose_columns(it)).collect()
            }
            Expr::Subquery(_) => (expr.borrowed_columns().into_iter())
                .flat_map(|column| self.loose_columns(&Expr::Column(column)))
                .collect(),
            Expr::Outer(_) | Expr::Literal(_) => Vec::new(),
        }
    }

    /// Every value in the result, with stars spelled out.
    fn shown(&self) -> Vec<Expr> {
        let values = self.select.items.iter().filter_map(Item::value).cloned();
        let columns = self.tables_shown().flat_map(|table| self.tables.columns_of(table));
        let inner = self.select.inner.iter().filter(|_| self.select.items.contains(&Item::Star));
        let outputs = inner.flat_map(|inner| inner.outputs()).map(Expr::Output);
        values.chain(columns.copied().map(Expr::Column)).chain(outputs).collect()
    }

    fn tables_shown(&self) -> impl Iterator<Item = EntityId> {
        let has = |item| self.select.items.contains(&item);
        let joined = self.joins.iter().map(|join| join.table);
        joined.filter(move |&table| has(Item::Star) || has(Item::AllOf(table)))
    }
}
