//! Tells a value that each referring row looks up, such as a grade's points, from an amount that
//! belongs to its own row, such as an order's fee.
//!
//! A price or rate counts for each referring row, unless the request names or groups by its table.
//! So does, as a guess, a column of a table that only describes things. Any other counts once.

use std::collections::BTreeSet;

use namebound_english::is_in;
use namebound_entity::name_words;

use super::clause::{Field, FromClause, Routes};
use super::grain::fixed_sources;
use super::mentions::Mentions;
use crate::language::routes::Route;
use crate::language::{Kw, Select, Tables};
use crate::schema;

/// The words in the name of an amount that is charged for each use.
const RATES: &str = "price rate fare tariff unit";
/// The words in the name of an amount that a row has once, however often it is referred to.
const HOLDINGS: &str = "age area balance budget capacity population salary stock total";

/// A column that may count once for each row that refers to its own.
pub struct Lookup {
    pub field: Field,
    pub referrer: Route,
    pub is_per_use: bool,
    /// Whether the request could mean the other way too.
    pub is_guess: bool,
}

/// The columns that a select sums or averages, and that its rows may look up.
pub fn lookups(
    tables: &Tables,
    mentions: &Mentions,
    select: &Select,
    from: &FromClause,
) -> Vec<Lookup> {
    let summed =
        select.parts().filter_map(|it| it.operands_of(Kw::Sum).or(it.operands_of(Kw::Avg)));
    let fields = BTreeSet::from_iter(summed.filter_map(|operands| Field::of(tables, &operands[0])));
    let fixed = fixed_sources(tables, select, from);
    fields.into_iter().filter_map(|it| Lookup::of(tables, mentions, from, &fixed, it)).collect()
}

impl Lookup {
    /// `None` if the request or the schema says that the value is its own row's. A group has one
    /// row of each of the `fixed` sources.
    pub(super) fn of(
        tables: &Tables,
        mentions: &Mentions,
        from: &FromClause,
        fixed: &Routes,
        field: Field,
    ) -> Option<Self> {
        let table = field.route.table;
        let column = field.column;
        let ties = from.equalities.iter().filter(|[_, target]| target.route == field.route);
        let referrers: Routes = ties.map(|[own, _]| own.route.clone()).collect();
        let [referrer] = Vec::from_iter(referrers).try_into().ok()?;
        let words = name_words(&tables[column].name);
        let has = |list| words.iter().any(|word| is_in(list, word));
        let is_fixed = fixed.contains(&field.route);
        let is_said = mentions.names(column);
        if has(RATES) && !has("total") {
            // "Revenue per package" names the table, but asks for something else than its price.
            let is_per_use = is_fixed && !is_said || !mentions.names(table);
            return is_per_use.then_some(Self { field, referrer, is_per_use, is_guess: is_said });
        }
        if has(HOLDINGS)
            || is_fixed
            || mentions.names_rows_of(column)
            || mentions.is_part_of(referrer.table, table)
        {
            return None;
        }
        // "The average weight of people" may call the column's table by another word.
        let is_renamed = mentions.has_unknown_subject(&from.routes());
        // "Total project cost" is likelier to add each project once than to mean a unit cost.
        let is_own_total = mentions.says("total sum") && mentions.names(table);
        let is_per_use = is_reference_table(tables, &field.route) && !is_renamed && !is_own_total;
        Some(Self { field, referrer, is_per_use, is_guess: true })
    }
}

/// Whether a table only describes things. One of events has dates, or refers to other tables.
fn is_reference_table(tables: &Tables, route: &Route) -> bool {
    let columns = tables.columns_of(route.table);
    columns.iter().all(|&column| !tables[column].has_tag(schema::TIME))
        && tables.keys().of(route.table).all(|key| key.from != route.table)
}
