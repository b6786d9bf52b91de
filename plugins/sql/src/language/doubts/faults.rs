//! What is suspect in a query whatever its request means.

use namebound_entity::{EntityId, Likeness, Rendered};

use super::Review;
use super::facts::{is_by_size, is_test};
use crate::cells::truth;
use crate::language::{Expr, Kw, Literal, Role, Select, joins, knowledge, number};
use crate::{calendar, schema};

const MISMATCH: &str = "type_mismatch";
const REPEATED: &str = "repeated";

pub fn check(review: &Review, found: &mut Rendered) {
    for &(keyword, operands) in &review.facts.calls {
        let Some(column) = operands.first().and_then(Expr::column) else { continue };
        let is_added = matches!(keyword, Kw::Sum | Kw::Avg);
        let is_id_asked = review.words.says("id ids");
        if review.is_key(column) && (is_added || is_by_size(keyword) && !is_id_asked)
            || is_added && holds_words(review, column)
            || keyword.is_date_part() && review.tables[column].has_tag(schema::NUMBER)
        {
            found.add_doubt(MISMATCH);
        }
    }
    for (test, operands) in review.facts.tests() {
        let Some(column) = operands[0].column() else { continue };
        for value in &operands[1..] {
            if !fits(review, column, test, value) {
                found.add_doubt(MISMATCH);
            } else if is_misplaced(review, column, test, value) {
                found.add_doubt("value_misplaced");
            }
        }
    }
    // The selects of a set operation or a subquery may each need the same value.
    if review.words.copies.iter().any(|&copies| copies > review.facts.selects.len()) {
        found.add_doubt(REPEATED);
    }
    for select in &review.facts.selects {
        if repeats(select) {
            found.add_doubt(REPEATED);
        }
        if select.inner.is_none() {
            for join in joins::plan(review.tables, select).iter().skip(1) {
                if join.keys.first().is_none_or(|key| key.guessed) {
                    found.add_doubt("join_guessed");
                }
            }
        }
    }
}

/// Whether the column is known to hold text that is not numbers.
fn holds_words(review: &Review, column: EntityId) -> bool {
    let entity = &review.tables[column];
    let is_word = |value: &String| value.starts_with(char::is_alphabetic);
    entity.has_tag(schema::TEXT) && !entity.values.is_empty() && entity.values.iter().all(is_word)
}

fn fits(review: &Review, column: EntityId, test: Kw, value: &Expr) -> bool {
    let entity = &review.tables[column];
    let is_number = entity.has_tag(schema::NUMBER);
    let is_time = entity.has_tag(schema::TIME);
    let is_yes_no = truth::is_yes_no(entity);
    match value {
        _ if test.role() == Role::Pattern => !is_yes_no,
        Expr::Literal(Literal::Text(words)) => {
            let text = review.request.slice(words.clone()).unwrap_or_default();
            let has_digit = text.contains(|it: char| it.is_ascii_digit());
            if !knowledge::codes_for(entity, text).is_empty() {
                true
            } else if is_yes_no {
                truth::meaning(text).is_some()
            } else if is_number {
                number::read_run(review.request, words, None).is_some()
            } else {
                !is_time || has_digit || calendar::month(text).is_some()
            }
        }
        Expr::Literal(Literal::Keyword(Kw::True | Kw::False)) => {
            is_yes_no || !is_time && entity.values.iter().all(|it| truth::meaning(it).is_some())
        }
        Expr::Literal(literal) => literal.number().is_none_or(|number| {
            if is_yes_no {
                truth::meaning(number).is_some()
            } else if is_time {
                number.len() == 4
            } else {
                !holds_words(review, column)
            }
        }),
        _ if value.head().is_some_and(Kw::gives_a_date) => {
            !is_number && !is_yes_no && !holds_words(review, column)
        }
        _ => true,
    }
}

/// Whether a text is not stored in its column, while another column has it or all values are known.
fn is_misplaced(review: &Review, column: EntityId, test: Kw, value: &Expr) -> bool {
    let Expr::Literal(Literal::Text(words)) = value else { return false };
    let overlaps =
        |other: &std::ops::Range<usize>| other.start < words.end && words.start < other.end;
    let stored = || {
        let values = review.request.values().iter();
        values.filter(|it| it.likeness < Likeness::Part && overlaps(&it.words))
    };
    matches!(test, Kw::Equal | Kw::NotEqual | Kw::In)
        && !review.tables[column].has_tag(schema::TIME)
        && stored().all(|it| it.entity != column)
        && (stored().any(|it| it.words == *words) || !review.tables[column].values.is_empty())
}

/// Whether an output or a condition comes twice, or a column must equal two things at once.
fn repeats(select: &Select) -> bool {
    let mut tests = Vec::new();
    let mut has_choice = false;
    for expr in select.filter.iter().chain(&select.having).flat_map(Expr::parts) {
        match expr {
            Expr::Apply(Kw::Or, _) => has_choice = true,
            Expr::Apply(test, operands) if is_test(*test) => tests.push((*test, operands)),
            _ => {}
        }
    }
    let is_twin = |a: &(Kw, &Vec<Expr>), b: &(Kw, &Vec<Expr>)| {
        a == b || !has_choice && (a.0, b.0) == (Kw::Equal, Kw::Equal) && a.1[0] == b.1[0]
    };
    has_pair(&select.items, PartialEq::eq) || has_pair(&tests, is_twin)
}

fn has_pair<T>(items: &[T], is_pair: impl Fn(&T, &T) -> bool) -> bool {
    items.iter().enumerate().any(|(at, item)| items[..at].iter().any(|other| is_pair(item, other)))
}
