//! Writes values and conditions.

use super::Renderer;
use crate::language::dialect::{Dialect, Term};
use crate::language::emit::negates_in_place;
use crate::language::keyword::{Kw, Role};
use crate::language::period;
use crate::language::tables::Tables;
use crate::language::tree::{Binding, Expr, Item, Literal, Query};
use crate::language::types::Type;
use crate::schema;

impl Renderer<'_> {
    pub(super) fn expr(&mut self, expr: &Expr) -> String {
        match expr {
            Expr::Column(column) => self.column(*column),
            Expr::Through(keys, column) => self.reached(keys, *column),
            Expr::Outer(column) => self.qualified(*column, 1),
            Expr::Output(output) => self.scope(0).outputs[output.position].text.clone(),
            Expr::Literal(literal) => self.literal(literal, None),
            Expr::Subquery(query) => self.scalar(query),
            Expr::Apply(keyword, operands) => self.apply(*keyword, operands),
        }
    }

    pub(super) fn term(&mut self, expr: &Expr) -> Term {
        let binding = expr.head().map_or(Binding::Atom, |head| self.tables.dialect.binding(head));
        Term { text: self.expr(expr), kind: self.type_of(expr), binding }
    }

    fn terms<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) -> Vec<Term> {
        exprs.into_iter().map(|expr| self.term(expr)).collect()
    }

    fn type_of(&self, expr: &Expr) -> Type {
        Type::of(self.tables, &self.scope(0).output_types, expr)
    }

    /// A subquery as a value. SQLite takes its first row, and the others refuse a second.
    fn scalar(&mut self, query: &Query) -> String {
        if self.tables.dialect == Dialect::Sqlite || query.has_one_row() {
            return format!("({})", self.query(query, &[]));
        }
        let first = Query { limit: Some(Literal::Keyword(Kw::One)), ..query.clone() };
        format!("({})", self.query(&first, &[]))
    }

    /// The subquery after IN, where MySQL allows a LIMIT only one level further in.
    fn members(&mut self, query: &Query) -> String {
        let text = self.query(query, &[]);
        if self.tables.dialect == Dialect::Mysql && query.limit.is_some() {
            return format!("(SELECT * FROM ({text}) AS {})", self.alias("t"));
        }
        format!("({text})")
    }

    fn apply(&mut self, keyword: Kw, operands: &[Expr]) -> String {
        let dialect = self.tables.dialect;
        match (keyword, keyword.role(), operands) {
            (Kw::Concat, ..) if dialect == Dialect::Mysql => {
                dialect.call(keyword, self.terms(concatenated(operands)))
            }
            (_, _, [left, right]) if Binding::of(keyword) != Binding::Atom => {
                self.infix(left, keyword, right)
            }
            (Kw::Case, ..) => self.case(operands),
            (Kw::CountRows, ..) => keyword.text().to_owned(),
            (Kw::CountIf, _, [test]) => dialect.count_if(&self.expr(test)),
            (_, Role::Aggregate, [Expr::Apply(Kw::Distinct, value)]) => {
                dialect.aggregate(keyword, "DISTINCT ", self.term(&value[0]))
            }
            (_, Role::Aggregate, [value]) => dialect.aggregate(keyword, "", self.term(value)),
            (Kw::Exists, _, [Expr::Subquery(query)]) => {
                format!("EXISTS ({})", self.query(query, &[]))
            }
            (Kw::Not, _, [Expr::Apply(test, operands)]) if negates_in_place(*test) => {
                self.test(*test, "NOT ", operands)
            }
            (Kw::Not, _, [test]) if test.head() == Some(Kw::Exists) => {
                format!("NOT {}", self.expr(test))
            }
            (Kw::Not, _, [test]) => format!("NOT ({})", self.expr(test)),
            // The request's own sign is the one that the keyword stands for.
            (Kw::Negative, _, [Expr::Literal(Literal::Number(_, value))])
                if value.starts_with('-') =>
            {
                value.clone()
            }
            (Kw::Negative, _, [value]) => {
                match dialect.number(self.term(value)).within(Binding::Atom) {
                    // Two hyphens would start a comment.
                    text if text.starts_with('-') => format!("-({text})"),
                    text => format!("-{text}"),
                }
            }
            (_, Role::Function(..) | Role::Clock | Role::Ago, _) => {
                if let Some(call) = self.other_month(keyword, operands) {
                    return call;
                }
                dialect.call(keyword, self.terms(operands))
            }
            _ => self.test(keyword, "", operands),
        }
    }

    fn infix(&mut self, left: &Expr, operator: Kw, right: &Expr) -> String {
        let (dialect, binding) = (self.tables.dialect, Binding::of(operator));
        let truncates = dialect == Dialect::Sqlite
            && operator == Kw::Divide
            && !self.is_real(left)
            && !self.is_real(right);
        let (mut left, right) = dialect.operands(self.term(left), operator, self.term(right));
        if truncates {
            left = Term::atom(dialect.call(Kw::Real, vec![left]), Type::Float);
        }
        let symbol = match operator {
            Kw::Times => "*",
            Kw::PercentOf => "* 100.0 /",
            _ => operator.text(),
        };
        format!("{} {symbol} {}", left.within(binding), right.within(binding.on_the_right()))
    }

    fn case(&mut self, operands: &[Expr]) -> String {
        let results = operands.chunks(2).filter_map(<[Expr]>::last);
        let common = Type::common(results.map(|result| self.type_of(result)));
        let mut text = "CASE".to_owned();
        for arm in operands.chunks(2) {
            text += &match arm {
                [test, _] => format!(" WHEN {} THEN ", self.expr(test)),
                _ => " ELSE ".to_owned(),
            };
            text += &self.tables.dialect.one_of(self.term(&arm[arm.len() - 1]), common).text;
        }
        text + " END"
    }

    fn test(&mut self, test: Kw, not: &str, operands: &[Expr]) -> String {
        let (subject, objects) = (&operands[0], &operands[1..]);
        let part = period::coarser_part(self.tables, self.request, subject, test, objects);
        let part = part.map(|part| Expr::apply(part, [subject.clone()]));
        let subject = part.as_ref().unwrap_or(subject);
        if test.role() != Role::Pattern
            && let Some(text) = self.span_test(subject, test, not, objects)
        {
            return text;
        }
        if let Some(text) = self.text_test(subject, test, not, objects) {
            return text;
        }
        let (dialect, mut left) = (self.tables.dialect, self.term(subject));
        let mut right = Vec::new();
        for object in objects {
            let (kind, is_equality) =
                (self.type_of(object), matches!(test, Kw::Equal | Kw::NotEqual));
            right.push(match object {
                Expr::Literal(literal) => {
                    let text = self.literal(literal, Some((subject, test)));
                    dialect.literal_beside(&mut left, text)
                }
                Expr::Subquery(query) if test == Kw::In => {
                    // Only the left side can be converted.
                    let as_text = left.kind != Type::Text;
                    left = dialect.beside(left, kind, as_text);
                    match without_nulls(self.tables, query).filter(|_| !not.is_empty()) {
                        Some(query) => self.members(&query),
                        None => self.members(query),
                    }
                }
                other => {
                    let object = dialect.beside(self.term(other), left.kind, is_equality);
                    left = dialect.beside(left, kind, is_equality);
                    object.text
                }
            });
        }
        let differ = |(object, text): (&Expr, &String)| self.times_differ(subject, object, text);
        let left = match objects.iter().zip(&right).any(differ) {
            true => format!("datetime({})", left.text),
            false => left.text,
        };
        match (test, objects) {
            (Kw::Equal, [Expr::Literal(Literal::Keyword(Kw::Null))]) => format!("{left} IS NULL"),
            (Kw::NotEqual, [Expr::Literal(Literal::Keyword(Kw::Null))]) => {
                format!("{left} IS NOT NULL")
            }
            (Kw::IsNull | Kw::IsNotNull, _) => format!("{left} {}", test.text()),
            (Kw::In, [Expr::Subquery(_)]) => format!("{left} {not}IN {}", right[0]),
            (Kw::In, _) => format!("{left} {not}IN ({})", right.join(", ")),
            _ => format!("{left} {not}{} {}", test.text(), right.join(" AND ")),
        }
    }

    /// Whether a value is sure not to be an integer, so that dividing it loses nothing.
    fn is_real(&self, expr: &Expr) -> bool {
        use Kw::*;
        match expr {
            Expr::Literal(literal) => literal.number().is_some_and(|value| value.contains('.')),
            Expr::Apply(Avg | Real | Divide | PercentOf | DaysBetween | YearsSince, _) => true,
            Expr::Apply(Plus | Minus | Times | Negative | Sum | Min | Max, operands) => {
                operands.iter().any(|operand| self.is_real(operand))
            }
            _ => (expr.column())
                .and_then(|column| self.tables[column].properties.get(schema::DECLARED_TYPE))
                .is_some_and(|declared| {
                    ["real", "float", "double"].contains(&&*declared.to_lowercase())
                }),
        }
    }
}

/// The subquery after NOT IN, less any NULL. One would make the test fail for every row.
fn without_nulls(tables: &Tables, query: &Query) -> Option<Query> {
    let [Item::Value(value @ Expr::Column(column))] = &query.first.items[..] else { return None };
    let is_plain = query.rest.is_empty() && query.limit.is_none();
    if !is_plain || !tables[*column].properties.contains_key(schema::HAS_NULLS) {
        return None;
    }
    let (mut query, known) = (query.clone(), Expr::apply(Kw::IsNotNull, [value.clone()]));
    query.first.filter = Some(match query.first.filter {
        Some(filter) if filter.holds(|term| *term == known) => return None,
        Some(filter) => Expr::apply(Kw::And, [filter, known]),
        None => known,
    });
    Some(query)
}

/// The values in a chain of `||`, which nests to the left.
fn concatenated(operands: &[Expr]) -> Vec<&Expr> {
    let mut values = match &operands[0] {
        Expr::Apply(Kw::Concat, earlier) => concatenated(earlier),
        first => vec![first],
    };
    values.extend(&operands[1..]);
    values
}
