//! The rules for windows, buckets and aggregates of aggregates.

use super::{Context, MAX_KEYS, Parser};
use crate::language::{Expr, Kw, shorthand};

/// The most edges between bands.
const MAX_EDGES: usize = 8;

impl Parser<'_> {
    /// What a window encloses, as the value that it stands for.
    pub(super) fn window(&mut self, function: Kw, context: Context) -> Option<Expr> {
        let row = Context { is_in_bucket: context.is_in_bucket, ..Context::default() };
        let mut operands = vec![self.subject(Context { aggregates: context.aggregates, ..row })?];
        if function.follows_time() {
            self.expect(Kw::Comma)?;
            operands.push(self.subject(row)?);
        }
        if function.takes_a_count() {
            self.expect(Kw::Comma)?;
            operands.push(Expr::Literal(self.whole_number()?));
        }
        if self.eat(Kw::Comma) {
            operands.extend(self.list(1, MAX_KEYS, |this| this.subject(row))?);
        }
        Some(shorthand::window(function, &operands))
    }

    /// The operands of `BUCKET(` or `BANDS(`.
    pub(super) fn bucket(&mut self, function: Kw, context: Context) -> Option<Vec<Expr>> {
        let context = Context { is_in_bucket: true, subqueries: false, ..context };
        let mut operands = vec![self.subject(context)?];
        self.expect(Kw::Comma)?;
        let most = if function == Kw::Bands { MAX_EDGES } else { 1 };
        operands.extend(self.list(1, most, |this| this.amount(function))?);
        Some(operands)
    }

    /// What `PER(` encloses.
    pub(super) fn per(&mut self, context: Context) -> Option<Expr> {
        let row = Context { is_in_bucket: context.is_in_bucket, ..Context::default() };
        let mut operands =
            vec![self.subject(Context { aggregates: true, is_in_per: true, ..row })?];
        self.expect(Kw::Comma)?;
        operands.extend(self.list(1, MAX_KEYS, |this| this.subject(row))?);
        Some(Expr::Apply(Kw::Per, operands))
    }

    /// A number for `function`, which need not be whole.
    pub(super) fn amount(&mut self, function: Kw) -> Option<Expr> {
        self.copied_number(Some(function)).or_else(|| self.whole_keyword()).map(Expr::Literal)
    }
}
