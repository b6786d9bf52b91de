//! Gives tests that mean the same the one shortest form.

use super::Encoder;
use super::value::is_number;
use crate::cells::truth;
use crate::language::{
    Expr, Item, Kw, Literal, Query, Role, Select, number, period, ranking, window,
};

impl Encoder<'_> {
    /// Changes one expression, whose operands are simple already.
    pub(super) fn simplify(&self, expr: &mut Expr) {
        let Expr::Apply(head, operands) = expr else { return };
        match *head {
            Kw::Or => {
                if let Some(list) = self.listed(operands) {
                    *expr = list;
                }
            }
            Kw::DaysBetween if operands[1].head() == Some(Kw::Previous) => *head = Kw::Minus,
            Kw::Not => drop_guard_against_null(&mut operands[0]),
            Kw::Round if operands.get(1).is_some_and(|places| is_number(places, "0")) => {
                operands.truncate(1);
            }
            Kw::In | Kw::Between => self.drop_date_part(*head, operands),
            _ if head.role() == Role::Comparison => {
                self.state_truth(head, operands);
                compare_periods(*head, operands);
                self.drop_date_part(*head, operands);
            }
            _ => {}
        }
    }

    /// Leaves out the tests for NULL that the renderer adds to a series or to the top of each group.
    pub(super) fn drop_implied_guards(&self, select: &mut Select) {
        if !select.compares_rows() {
            return;
        }
        let first = Select { filter: None, having: None, ..select.clone() };
        let ranked = ranking::ranked(self.tables, &Query { first, ..Query::default() });
        let Select { filter, having, .. } =
            window::fitted(self.tables, self.request, &ranked.first, false);
        for (clause, implied) in [(&mut select.filter, filter), (&mut select.having, having)] {
            let implied = implied.map(Expr::conjuncts).unwrap_or_default();
            let terms = clause.take().into_iter().flat_map(Expr::conjuncts);
            *clause = Expr::all(terms.filter(|term| !implied.contains(term)));
        }
    }

    /// `a = 1 OR a = 2` as `a IN (1, 2)`.
    fn listed(&self, sides: &[Expr]) -> Option<Expr> {
        let [Expr::Apply(Kw::Equal | Kw::In, one), Expr::Apply(Kw::Equal | Kw::In, other)] = sides
        else {
            return None;
        };
        let mut members = one[1..].iter().chain(&other[1..]);
        let is_list = one[0] == other[0] && members.all(|it| matches!(it, Expr::Literal(_)));
        let list = [one, &other[1..]].concat();
        // A year and a month cannot share a list, since each takes its own part of the date.
        let part = |objects| period::precision(self.request, Kw::In, objects);
        (is_list && part(&one[1..]) == part(&other[1..])).then_some(Expr::Apply(Kw::In, list))
    }

    /// `paid != TRUE` as `paid = FALSE`.
    fn state_truth(&self, test: &mut Kw, operands: &mut [Expr]) {
        if let (
            Kw::NotEqual,
            [subject, Expr::Literal(Literal::Keyword(truth @ (Kw::True | Kw::False)))],
        ) = (*test, operands)
            && subject.column().is_some_and(|id| truth::is_yes_no(&self.tables[id]))
        {
            (*test, *truth) = (Kw::Equal, if *truth == Kw::True { Kw::False } else { Kw::True });
        }
    }

    /// Leaves out the part of a date that the renderer would take anyway.
    fn drop_date_part(&self, test: Kw, operands: &mut Vec<Expr>) {
        let Some((Expr::Apply(part, dates), objects)) = operands.split_first() else { return };
        let [date] = &dates[..] else { return };
        let objects: Vec<_> = objects.iter().map(|object| self.name_as_text(object)).collect();
        let taken = period::coarser_part(self.tables, self.request, date, test, &objects);
        let is_idle = *part == Kw::Date
            && period::precision(self.request, test, &objects) == Some(Kw::Date)
            && date.column().map(|id| &self.tables[id]).is_some_and(|column| {
                period::holds_dates(column)
                    && (matches!(test, Kw::Less | Kw::AtLeast)
                        || !period::holds_times_of_day(column))
            });
        if taken == Some(*part) || is_idle {
            *operands = [vec![date.clone()], objects].concat();
        }
    }

    /// A word such as `March` is a number only beside its part of a date.
    fn name_as_text(&self, object: &Expr) -> Expr {
        match object {
            Expr::Literal(Literal::Number(words, _))
                if let Some(typed) = self.request.slice(words.clone())
                    && typed.starts_with(char::is_alphabetic)
                    && number::read(self.request, words.start, None).is_none() =>
            {
                Expr::Literal(Literal::Text(words.clone()))
            }
            _ => object.clone(),
        }
    }
}

/// Writes a comparison with a week, month or year near today as one between such periods.
fn compare_periods(test: Kw, operands: &mut [Expr]) {
    let [subject, Expr::Apply(part, of)] = operands else { return };
    if !of.first().is_some_and(period::is_relative) {
        return;
    }
    match (*part, &mut *subject) {
        (Kw::YearWeek, Expr::Apply(own @ Kw::YearWeek, _)) => {
            (*part, *own) = (Kw::StartOfWeek, Kw::StartOfWeek);
        }
        (Kw::StartOfMonth | Kw::StartOfYear, _) => {
            let whole = if *part == Kw::StartOfMonth { Kw::YearMonth } else { Kw::Year };
            let date = match subject.operands_of(*part) {
                Some(date) => date.to_vec(),
                None if matches!(test, Kw::Less | Kw::AtLeast) => subject
                    .operands_of(Kw::Date)
                    .map_or_else(|| vec![subject.clone()], <[_]>::to_vec),
                None => return,
            };
            (*part, *subject) = (whole, Expr::Apply(whole, date));
        }
        _ => {}
    }
}

/// The renderer keeps NULL out of the subquery after NOT IN, so the tokens need not.
fn drop_guard_against_null(test: &mut Expr) {
    let Expr::Apply(Kw::In, operands) = test else { return };
    let [_, Expr::Subquery(query)] = &mut operands[..] else { return };
    let [Item::Value(value @ Expr::Column(_))] = &query.first.items[..] else { return };
    if query.rest.is_empty() && query.limit.is_none() {
        let guard = Expr::apply(Kw::IsNotNull, [value.clone()]);
        let terms = query.first.filter.take().into_iter().flat_map(Expr::conjuncts);
        query.first.filter = Expr::all(terms.filter(|term| *term != guard));
    }
}
