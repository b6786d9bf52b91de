//! The rules for conditions.

use super::{Parser, Place};
use crate::language::keyword::{Kw, Role};
use crate::language::number;
use crate::language::tree::Expr;

impl Parser<'_> {
    pub(super) fn condition(&mut self, place: Place) -> Option<Expr> {
        let mut left = self.conjunction(place)?;
        while self.eat(Kw::Or) {
            left = Expr::apply(Kw::Or, [left, self.conjunction(place)?]);
        }
        Some(left)
    }

    fn conjunction(&mut self, place: Place) -> Option<Expr> {
        let mut left = self.predicate(place)?;
        while self.eat(Kw::And) {
            left = Expr::apply(Kw::And, [left, self.predicate(place)?]);
        }
        Some(left)
    }

    fn predicate(&mut self, place: Place) -> Option<Expr> {
        if self.opens(Kw::Either) {
            return self.enclosed(|this| this.condition(place));
        }
        let negated = self.opens(Kw::Not);
        let predicate = if place.subqueries && self.opens(Kw::Exists) {
            Expr::apply(Kw::Exists, [self.subquery(None)?])
        } else if negated {
            self.expect(Kw::Open)?;
            self.enclosed(|this| this.condition(place))?
        } else {
            let subject = self.subject(Place { subject: None, ..place })?;
            let place = Place { subject: subject.head(), ..place };
            self.test(subject, place)?
        };
        Some(if negated { Expr::apply(Kw::Not, [predicate]) } else { predicate })
    }

    fn test(&mut self, subject: Expr, place: Place) -> Option<Expr> {
        if let Some(comparison) = self.role(Role::Comparison) {
            return Some(Expr::apply(comparison, [subject, self.value(place)?]));
        }
        if let Some(test) = self.keyword(|test| matches!(test, Kw::IsNull | Kw::IsNotNull)) {
            return Some(Expr::apply(test, [subject]));
        }
        let negated = self.eat(Kw::Not);
        let test = if let Some(pattern) = self.role(Role::Pattern) {
            Expr::apply(pattern, [subject, Expr::Literal(self.text()?)])
        } else if self.eat(Kw::Between) {
            let [low, high] = self.bounds(place)?;
            Expr::apply(Kw::Between, [subject, low, high])
        } else {
            self.expect(Kw::In)?;
            let mut operands = vec![subject];
            operands.extend(self.members(place)?);
            Expr::Apply(Kw::In, operands)
        };
        Some(if negated { Expr::apply(Kw::Not, [test]) } else { test })
    }

    fn bounds(&mut self, place: Place) -> Option<[Expr; 2]> {
        let request = self.request;
        if let Some((_, ends)) = self.word(|at| number::span(request, at)) {
            return Some(ends.map(Expr::Literal));
        }
        let low = self.value(place)?;
        self.expect(Kw::And)?;
        Some([low, self.value(place)?])
    }

    fn members(&mut self, place: Place) -> Option<Vec<Expr>> {
        if place.subqueries && self.can_nest() && self.sees_query() {
            return Some(vec![self.subquery(Some(1))?]);
        }
        self.enclosed(|this| {
            this.list(1, usize::MAX, |this| this.literal(place).map(Expr::Literal))
        })
    }
}
