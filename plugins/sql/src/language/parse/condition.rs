//! The rules for conditions.

use super::{Context, Parser};
use crate::language::{Expr, Kw, Role, number, shorthand};

impl Parser<'_> {
    pub(super) fn condition(&mut self, context: Context) -> Option<Expr> {
        self.chain(Kw::Or, |this| this.chain(Kw::And, |this| this.predicate(context)))
    }

    fn chain(&mut self, link: Kw, rule: impl Fn(&mut Self) -> Option<Expr>) -> Option<Expr> {
        let mut left = rule(self)?;
        while self.eat(link) {
            left = Expr::apply(link, [left, rule(self)?]);
        }
        Some(left)
    }

    fn predicate(&mut self, context: Context) -> Option<Expr> {
        if self.opens(Kw::Either) {
            return self.enclosed(|this| this.condition(context));
        }
        let negated = self.opens(Kw::Not);
        let predicate = if context.subqueries && self.opens(Kw::Exists) {
            Expr::apply(Kw::Exists, [self.subquery(None)?])
        } else if negated {
            self.expect(Kw::Open)?;
            self.enclosed(|this| this.condition(context))?
        } else {
            let subject = self.subject(Context { subject: None, ..context })?;
            let context = Context { subject: subject.head(), ..context };
            self.test(subject, context)?
        };
        Some(if negated { Expr::apply(Kw::Not, [predicate]) } else { predicate })
    }

    fn test(&mut self, subject: Expr, context: Context) -> Option<Expr> {
        if let Some(comparison) = self.role(Role::Comparison) {
            return Some(Expr::apply(comparison, [subject, self.value(context)?]));
        }
        if let Some(test) = self.keyword(|test| matches!(test, Kw::IsNull | Kw::IsNotNull)) {
            return Some(Expr::apply(test, [subject]));
        }
        if let Some(period) = self.role(Role::ToDate) {
            return Some(shorthand::to_date(period, subject));
        }
        let negated = self.eat(Kw::Not);
        let test = if let Some(pattern) = self.role(Role::Pattern) {
            Expr::apply(pattern, [subject, Expr::Literal(self.text()?)])
        } else if self.eat(Kw::Between) {
            let [low, high] = self.bounds(context)?;
            Expr::apply(Kw::Between, [subject, low, high])
        } else {
            self.expect(Kw::In)?;
            let mut operands = vec![subject];
            operands.extend(self.members(context)?);
            Expr::Apply(Kw::In, operands)
        };
        Some(if negated { Expr::apply(Kw::Not, [test]) } else { test })
    }

    fn bounds(&mut self, context: Context) -> Option<[Expr; 2]> {
        let request = self.request;
        if let Some((_, ends)) = self.word(|at| number::span(request, at)) {
            return Some(ends.map(Expr::Literal));
        }
        let low = self.value(context)?;
        self.expect(Kw::And)?;
        Some([low, self.value(context)?])
    }

    fn members(&mut self, context: Context) -> Option<Vec<Expr>> {
        if context.subqueries && self.can_nest() && self.sees_query() {
            return Some(vec![self.subquery(Some(1))?]);
        }
        self.enclosed(|this| {
            this.list(1, usize::MAX, |this| this.literal(context).map(Expr::Literal))
        })
    }
}
