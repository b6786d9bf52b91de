//! Gives a list each of its rows once, however many matches it has in tables that only filter.

use super::clause::{Field, FromClause, Routes};
use super::fanout::{repeats, shown, spelled_out};
use super::lookup::Lookup;
use super::mentions::Mentions;
use super::{semi, split};
use crate::language::{Dialect, Expr, Item, Select, Tables, Type};
use crate::schema;
use crate::source::names::is_measure;
use crate::unique::PushUnique;

/// A select with no aggregate and no groups, and the tables that it joins.
pub struct List<'a> {
    tables: &'a Tables,
    from: FromClause,
    /// The sources whose rows it lists.
    listed: Routes,
}

impl<'a> List<'a> {
    pub fn of(
        tables: &'a Tables,
        mentions: &Mentions,
        select: &Select,
        from: &FromClause,
    ) -> Option<Self> {
        let mut listed = shown(tables, select, from);
        let has_aggregate = select.parts().any(Expr::is_aggregate);
        if listed.is_empty() || has_aggregate || !select.group.is_empty() {
            return None;
        }
        listed.extend(mentions.listed(&from.routes()));
        // "The grade points of Smith" are one for each enrolment.
        let referrer = |item: &Item| {
            let field = Field::of(tables, item.value()?)?;
            let lookup = Lookup::of(tables, mentions, from, &Routes::new(), field)?;
            let is_amount = is_measure(&tables[lookup.field.column]);
            (lookup.is_per_use && is_amount).then_some(lookup.referrer)
        };
        listed.extend(
            select.items.iter().map(referrer).collect::<Option<Vec<_>>>().into_iter().flatten(),
        );
        let loose =
            select.filter.as_ref().map(|filter| semi::loosen(tables, filter, from, &listed));
        Some(Self {
            tables,
            from: loose.unwrap_or_else(|| from.clone()),
            listed: from.span(&listed),
        })
    }

    /// The select over the plain join, which may repeat its rows.
    pub fn joined(&self, select: &Select) -> Select {
        Select { from: Some(self.from.clone()), ..select.clone() }
    }

    /// The select in the plainest form that repeats no row.
    pub fn once(&self, select: &Select) -> Select {
        let tables = self.tables;
        let mut select = self.joined(select);
        if select.distinct || !repeats(tables, &select, &self.listed) {
            return select;
        }
        if !select.compares_rows() && self.suits_distinct(&select) {
            return Select { distinct: true, ..select };
        }
        semi::narrow(tables, &mut select, &self.from, &self.listed);
        // A left join that is tested cannot become a semi-join.
        if repeats(tables, &select, &self.listed) {
            split::group_by_row(tables, &mut select, &self.from.finest(tables, &self.listed));
            if tables.dialect != Dialect::Sqlite {
                let keys = select.order.iter().map(|key| key.value.clone());
                let tops = select.top.iter().flat_map(|top| top.keys.clone());
                for value in
                    Vec::from_iter(self.values(&select).into_iter().chain(keys).chain(tops))
                {
                    let columns = value.parts().filter(|it| it.column().is_some());
                    if value.holds(Expr::is_window) {
                        columns.for_each(|it| select.group.push_unique(it.clone()));
                    } else if !value.is_literal() {
                        select.group.push_unique(value.clone());
                    }
                }
            }
        }
        select
    }

    /// Whether what is shown tells the rows apart, and can be compared and sorted by.
    fn suits_distinct(&self, select: &Select) -> bool {
        let tables = self.tables;
        let values = self.values(select);
        let fields: Vec<_> = values.iter().filter_map(|it| Field::of(tables, it)).collect();
        let is_telling =
            |field: &&Field| tables[field.column].properties.contains_key(schema::HAS_NO_REPEATS);
        let told = fields.iter().filter(is_telling).map(|field| field.route.clone()).collect();
        // PostgreSQL cannot compare JSON, for one.
        let is_comparable = |value: &Expr| {
            tables.dialect == Dialect::Sqlite || Type::of(tables, &[], value) != Type::Other
        };
        self.listed.is_subset(&self.from.determined(tables, &told, &fields))
            && select.order.iter().all(|key| values.contains(&key.value))
            && values.iter().all(is_comparable)
    }

    fn values(&self, select: &Select) -> Vec<Expr> {
        let items = spelled_out(self.tables, &select.items, &self.from);
        items.iter().filter_map(Item::value).cloned().collect()
    }
}
