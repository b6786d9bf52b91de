//! Chooses the terms of a table's default filter that apply where a query reads it.

use namebound_entity::{EntityId, Error, ErrorKind, Request};

use crate::cells::truth;
use crate::language::joins::Field;
use crate::language::routes::Route;
use crate::language::{Expr, Item, Kw, Literal, Query, Role, Select, Tables};
use crate::schema;
use crate::spelling::{bare, ending};

/// What a query asks of its columns, anywhere within it.
#[derive(Default)]
pub struct Filters {
    tests: Vec<Test>,
    /// The columns that its result shows, or is grouped or sorted by.
    shown: Vec<Field>,
}

/// A test of a column against constants.
struct Test {
    field: Field,
    head: Kw,
    /// Whether it only rules some values out, as `<>` and `NOT IN` do.
    excludes: bool,
    /// The constants, in their [`bare`] form.
    values: Vec<String>,
}

impl Filters {
    pub(super) fn new(tables: &Tables, request: &Request, query: &Query) -> Self {
        let mut filters = Self::default();
        for value in query.all_selects().into_iter().flat_map(Select::values) {
            add_tests(tables, request, value, false, &mut filters.tests);
        }
        let read = std::iter::successors(Some(query), |it| it.first.inner.as_deref());
        for select in read.flat_map(Query::selects) {
            let items = select.items.iter().filter_map(Item::value);
            let order = select.order.iter().map(|key| &key.value);
            let parts = items.chain(&select.group).chain(order).flat_map(Expr::parts);
            filters.shown.extend(parts.filter_map(|expr| field(tables, expr)));
        }
        filters
    }

    /// The terms that apply to one source of a FROM clause, and the columns that lift the others.
    pub fn of(&self, tables: &Tables, route: &Route) -> Result<(Vec<Expr>, Vec<EntityId>), String> {
        let mut terms = Vec::new();
        let mut lifting = Vec::new();
        for term in tables.definitions().filter(route.table)? {
            let lifts = |&column: &EntityId| {
                self.lifts(tables, term, &Field { route: route.clone(), column })
            };
            match term.parts().filter_map(Expr::column).find(lifts) {
                Some(column) => lifting.push(column),
                None => terms.push(on_route(term.clone(), route)),
            }
        }
        Ok((terms, lifting))
    }

    /// Whether the query asks, by one of a term's columns, for rows that the term hides.
    fn lifts(&self, tables: &Tables, term: &Expr, field: &Field) -> bool {
        let mut tests = self.tests.iter().filter(|test| test.field == *field);
        let mut own = Vec::new();
        add_tests(tables, &Request::new(""), term, false, &mut own);
        // To rule out yes is to ask for no.
        let is_yes_no = truth::is_yes_no(&tables[field.column]);
        match &own[..] {
            [hiding] if hiding.excludes && !is_yes_no => tests.any(|test| test.asks_for(hiding)),
            _ => {
                let has_one_value =
                    is_yes_no || matches!(term.head(), Some(Kw::Equal | Kw::IsNull));
                tests.next().is_some() || has_one_value && self.shown.contains(field)
            }
        }
    }
}

impl Test {
    /// Whether it names a value that `hiding` rules out.
    fn asks_for(&self, hiding: &Self) -> bool {
        let is_hidden = |value: &String| {
            let forms = ending::other_forms(value);
            hiding.values.iter().any(|hidden| {
                hidden == value
                    || forms.contains(hidden)
                    || self.head.role() == Role::Pattern && hidden.contains(value.as_str())
                    || hiding.head.role() == Role::Pattern && value.contains(hidden.as_str())
            })
        };
        is_match(self.head) && !self.excludes && self.values.iter().any(is_hidden)
    }
}

/// Whether a test names the values that it takes or rules out, which a range does not.
fn is_match(test: Kw) -> bool {
    matches!(test, Kw::Equal | Kw::NotEqual | Kw::In) || test.role() == Role::Pattern
}

fn field(tables: &Tables, expr: &Expr) -> Option<Field> {
    Field::of(tables, expr).or_else(|| Field::of(tables, &Expr::Column(expr.column()?)))
}

/// Finds the tests of columns within `expr`. One against another column or a subquery only matches
/// rows up, and one of an aggregate tests a group, so neither says which rows are wanted.
fn add_tests(
    tables: &Tables,
    request: &Request,
    expr: &Expr,
    is_denied: bool,
    tests: &mut Vec<Test>,
) {
    let Expr::Apply(head, operands) = expr else { return };
    let is_denied = is_denied != matches!(head, Kw::Not | Kw::NotEqual);
    let is_test = matches!(head.role(), Role::Comparison | Role::Pattern)
        || matches!(head, Kw::In | Kw::Between | Kw::IsNull | Kw::IsNotNull);
    if !is_test || expr.holds(Expr::is_aggregate) {
        return operands.iter().for_each(|it| add_tests(tables, request, it, is_denied, tests));
    }
    let varies = |it: &Expr| it.column().is_some() || matches!(it, Expr::Subquery(_));
    if operands[1..].iter().any(|object| object.holds(varies)) {
        return;
    }
    let constant = |object: &Expr| match object {
        Expr::Literal(Literal::Text(words)) => request.slice(words.clone()).map(bare),
        Expr::Literal(Literal::DeclaredText(text)) => Some(bare(text)),
        Expr::Literal(Literal::Keyword(keyword)) => Some(bare(keyword.code())),
        _ => object.number().map(bare),
    };
    tests.extend(operands[0].parts().filter_map(|it| field(tables, it)).map(|field| Test {
        field,
        head: *head,
        excludes: is_denied && is_match(*head),
        values: operands[1..].iter().filter_map(constant).collect(),
    }));
}

/// Rejects a query that was spelled out, if its `entities` have a table and no column of some term of
/// that table's filter. No rule can add the term to its text.
pub fn expect_filtered(tables: &Tables, entities: &[EntityId]) -> namebound_entity::Result<()> {
    let invalid = |message| Error::new(ErrorKind::Invalid, message);
    for &table in entities.iter().filter(|&&id| tables.is_table(id)) {
        let is_heeded =
            |term: &Expr| term.parts().filter_map(Expr::column).any(|it| entities.contains(&it));
        if !tables.definitions().filter(table).map_err(invalid)?.iter().all(is_heeded) {
            let name = tables.name_in_sqlite(table);
            let filter = &tables[table].properties[schema::FILTER];
            return Err(invalid(format!(
                "the query must read only the rows of {name} where {filter}"
            )));
        }
    }
    Ok(())
}

/// A term about one copy of its table, whose columns are all qualified.
fn on_route(mut term: Expr, route: &Route) -> Expr {
    term.rewrite(&mut |expr| {
        if let Expr::Column(column) = *expr {
            *expr = Expr::Through(route.keys.clone(), column);
        }
    });
    term
}
