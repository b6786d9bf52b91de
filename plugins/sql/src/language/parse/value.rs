//! The rules for values.

use namebound_entity::{EntityId, Token};

use super::{Context, Parser};
use crate::language::{Expr, Kw, Literal, Precedence, Role, number, period, routes, shorthand};

impl Parser<'_> {
    pub(super) fn value(&mut self, context: Context) -> Option<Expr> {
        self.operation(Precedence::Additive, context)
    }

    /// A value that is more than a literal. In ORDER BY, SQL would read `2` as a position.
    pub(super) fn subject(&mut self, context: Context) -> Option<Expr> {
        self.value(context).filter(|value| !value.is_literal())
    }

    fn operation(&mut self, level: Precedence, context: Context) -> Option<Expr> {
        if level == Precedence::Atom {
            return self.atom(context);
        }
        let mut left = self.operation(level.on_the_right(), context)?;
        while let Some(operator) = self.keyword(|keyword| Precedence::of(keyword) == level) {
            left = Expr::apply(operator, [left, self.operation(level.on_the_right(), context)?]);
        }
        Some(left)
    }

    fn atom(&mut self, context: Context) -> Option<Expr> {
        if let Some(column) = self.own_column() {
            return Some(column);
        }
        // A metric may stand in WHERE too, and in any aggregate. Expanding it sorts that out.
        if (context.aggregates || context.subqueries)
            && let Some(metric) = self.metric()
        {
            return Some(metric);
        }
        if self.scope().outputs.is_none() && self.can_follow_keys() && self.eat(Kw::Through) {
            return self.through();
        }
        if context.outer_columns && self.eat(Kw::Outer) {
            return self.column(|_| true).map(Expr::Outer);
        }
        if context.aggregates && self.eat(Kw::CountRows) {
            self.scope().aggregated = true;
            return Some(Expr::apply(Kw::CountRows, []));
        }
        if let Some(clock) = self.role(Role::Clock) {
            return Some(Expr::apply(clock, []));
        }
        if let Some(period) = self.role(Role::Period) {
            return Some(shorthand::period(period));
        }
        if let Some(ago) = self.role(Role::Ago) {
            let count = self.whole_number()?;
            let ago = period::in_stated_unit(ago, &count, self.request).unwrap_or(ago);
            return Some(Expr::apply(ago, [Expr::Literal(count)]));
        }
        let opens = |keyword: Kw| match (keyword, keyword.role()) {
            (Kw::Open | Kw::Case | Kw::Negative, _) | (_, Role::Function(..)) => true,
            (Kw::CountIf | Kw::PercentIf | Kw::ShareIf, _) | (_, Role::Aggregate) => {
                context.aggregates
            }
            (_, Role::Window) => context.windows,
            (_, Role::Bucket) => !context.is_in_bucket,
            _ => false,
        };
        if self.can_nest()
            && let Some(opening) = self.keyword(opens)
        {
            return self.compound(opening, Context { subject: None, ..context });
        }
        self.literal(context).map(Expr::Literal)
    }

    fn own_column(&mut self) -> Option<Expr> {
        if let Some(outputs) = self.scope().outputs.clone() {
            return self.output(&outputs).map(Expr::Output);
        }
        let column = self.column(|_| true)?;
        self.scope().grounded = true;
        Some(Expr::Column(column))
    }

    fn metric(&mut self) -> Option<Expr> {
        let tables = self.tables;
        let has_tables = self.scope().outputs.is_none();
        let metric = self.entity(tables.metrics(), |id| tables.is_metric(id), |_| has_tables)?;
        self.scope().grounded = true;
        self.scope().aggregated = true;
        Some(Expr::Column(metric))
    }

    pub(super) fn can_follow_keys(&self) -> bool {
        self.tables.columns().any(|column| self.tables.keys().can_follow(column))
    }

    /// A column that `THROUGH` can follow.
    pub(super) fn key(&mut self) -> Option<EntityId> {
        let keys = &self.tables.keys();
        self.column(|column| keys.can_follow(column))
    }

    /// The rest of a column that is reached through keys.
    fn through(&mut self) -> Option<Expr> {
        let tables = self.tables;
        let mut keys = vec![self.key()?];
        self.scope().grounded = true;
        loop {
            let last = *keys.last()?;
            let is_reached = |id| tables.keys().referent(tables, last, tables.owner(id)).is_some();
            let leads_on = |id| is_reached(id) && tables.keys().can_follow(id);
            if keys.len() < routes::MAX_KEYS
                && tables.columns().any(leads_on)
                && self.eat(Kw::Through)
            {
                keys.push(self.column(leads_on)?);
            } else {
                return Some(Expr::Through(keys, self.column(is_reached)?));
            }
        }
    }

    /// The rest of a value that holds others.
    fn compound(&mut self, opening: Kw, context: Context) -> Option<Expr> {
        let operands = match (opening, opening.role()) {
            (Kw::Open, _) if context.subqueries && self.sees_query() => {
                return self.subquery(Some(1));
            }
            (Kw::Open, _) => return self.enclosed(|this| this.value(context)),
            (Kw::Negative, _) => vec![self.nested(|this| this.atom(context))?],
            (Kw::Case, _) => self.nested(|this| this.case(context))?,
            (Kw::PercentIf | Kw::ShareIf, _) => {
                let condition = self.enclosed(|this| this.aggregated(Kw::CountIf, context))?;
                return Some(shorthand::share(opening, condition));
            }
            (_, Role::Function(least, most)) => {
                self.enclosed(|this| this.list(least, most, |this| this.value(context)))?
            }
            (_, Role::Window) => return self.enclosed(|this| this.window(opening, context)),
            (_, Role::Bucket) => self.enclosed(|this| this.bucket(opening, context))?,
            (Kw::Percentile, _) => self.enclosed(|this| {
                let value = this.aggregated(opening, context)?;
                this.expect(Kw::Comma)?;
                Some(vec![value, this.amount(opening)?])
            })?,
            _ => vec![self.enclosed(|this| this.aggregated(opening, context))?],
        };
        Some(Expr::Apply(opening, operands))
    }

    fn aggregated(&mut self, aggregate: Kw, context: Context) -> Option<Expr> {
        self.scope().aggregated = true;
        let context = Context { aggregates: false, windows: false, ..context };
        let counts = matches!(aggregate, Kw::CountIf | Kw::Count | Kw::GroupConcat);
        let ignores_distinct = matches!(aggregate, Kw::Min | Kw::Max) || aggregate.is_percentile();
        // `PER(` and the aggregate within it each need a level.
        if !counts && self.depth + 1 < super::MAX_DEPTH && !context.is_in_per && self.eat(Kw::Per) {
            return self.enclosed(|this| this.per(context));
        }
        if aggregate == Kw::CountIf {
            self.condition(context)
        } else if !ignores_distinct && self.eat(Kw::Distinct) {
            Some(Expr::apply(Kw::Distinct, [self.subject(context)?]))
        } else {
            self.subject(context)
        }
    }

    fn case(&mut self, context: Context) -> Option<Vec<Expr>> {
        let mut operands = Vec::new();
        while operands.is_empty() || self.eat(Kw::When) {
            operands.push(self.condition(context)?);
            self.expect(Kw::Then)?;
            operands.push(self.value(context)?);
        }
        if self.eat(Kw::Else) {
            operands.push(self.value(context)?);
        }
        self.expect(Kw::End)?;
        Some(operands)
    }

    /// A number that the request spells, which may be the name of that `part` of a date.
    pub(super) fn copied_number(&mut self, part: Option<Kw>) -> Option<Literal> {
        let request = self.request;
        let (at, value) = self.word(|at| number::read(request, at, part))?;
        Some(match number::scale(&value, request, at + 1) {
            Some(scaled) if self.eat(Token::Word(at + 1)) => Literal::Number(at..at + 2, scaled),
            _ => Literal::Number(at..at + 1, value),
        })
    }

    pub(super) fn literal(&mut self, context: Context) -> Option<Literal> {
        if let Some(number) = self.copied_number(context.subject) {
            return Some(number);
        }
        let constant =
            self.keyword(|keyword| matches!(keyword.role(), Role::Whole | Role::Constant));
        constant.map(Literal::Keyword).or_else(|| self.text())
    }

    pub(super) fn text(&mut self) -> Option<Literal> {
        let fits = |keyword: Kw| keyword.role() == Role::Code || keyword == Kw::Placeholder;
        if let Some(keyword) = self.keyword(fits) {
            return Some(Literal::Keyword(keyword));
        }
        if self.request.is_empty() {
            return None;
        }
        self.expect(Kw::TextOpen)?;
        let words = self.words(usize::MAX, self.request.len())?;
        self.expect(Kw::TextClose)?;
        Some(Literal::Text(words))
    }

    pub(super) fn whole_number(&mut self) -> Option<Literal> {
        let request = self.request;
        let read = |at| number::read(request, at, None).filter(|value| number::is_whole(value));
        if let Some((at, value)) = self.word(read) {
            return Some(Literal::Number(at..at + 1, value));
        }
        self.whole_keyword()
    }

    pub(super) fn whole_keyword(&mut self) -> Option<Literal> {
        let fits = |keyword: Kw| keyword.role() == Role::Whole || keyword == Kw::Placeholder;
        self.keyword(fits).map(Literal::Keyword)
    }
}
