//! Leads the rewriter through a tree, from its leaves up.
//!
//! It enters only the clauses that SQLite has, which refuses the others by itself. `sqlparser`'s
//! own visitor would be compiled for every kind of statement.

use sqlparser::ast::{
    Expr, Function, FunctionArg, FunctionArgExpr, FunctionArgumentClause, FunctionArguments,
    GroupByExpr, InTarget, JoinConstraint, JoinOperator, LimitClause, NamedWindowExpr, OrderBy,
    OrderByExpr, OrderByKind, Query, Select, SelectItem, SetExpr, TableFactor, TableWithJoins, Top,
    TopQuantity, WindowSpec, WindowType,
};

use super::clause::{rewrite_limit, rewrite_table};
use super::rewrite::{Rewriter, raw};
use super::unknown;
use crate::lexer::Flavor;
use crate::sqlite::script::Outcome;
use crate::sqlite::script::metadata::key;
use crate::syntax;

impl Rewriter<'_> {
    pub(super) fn query(&self, query: &mut Query) -> Outcome {
        let mut common = query.with.iter_mut().flat_map(|with| &mut with.cte_tables);
        common.try_for_each(|table| self.query(&mut table.query))?;
        self.body(&mut query.body)?;
        if let Some(OrderBy { kind: OrderByKind::Expressions(keys), .. }) = &mut query.order_by {
            self.order(keys)?;
        }
        match &mut query.limit_clause {
            Some(LimitClause::LimitOffset { limit, offset, .. }) => {
                self.each(limit.iter_mut().chain(offset.iter_mut().map(|it| &mut it.value)))?
            }
            Some(LimitClause::OffsetCommaLimit { offset, limit }) => self.each([offset, limit])?,
            None => {}
        }
        self.each(query.fetch.iter_mut().flat_map(|fetch| &mut fetch.quantity))?;
        rewrite_limit(query)
    }

    fn body(&self, body: &mut SetExpr) -> Outcome {
        match body {
            SetExpr::Select(select) => self.select(select),
            SetExpr::Query(query) => self.query(query),
            SetExpr::SetOperation { left, right, .. } => {
                self.body(left).and_then(|()| self.body(right))
            }
            SetExpr::Values(values) => {
                self.each(values.rows.iter_mut().flat_map(|it| &mut it.content))
            }
            other => Err(unknown(&other.to_string())),
        }
    }

    fn select(&self, select: &mut Select) -> Outcome {
        if let Some(Top { quantity: Some(TopQuantity::Expr(count)), .. }) = &mut select.top {
            self.value(count)?;
        }
        for item in &mut select.projection {
            if let SelectItem::UnnamedExpr(expr) | SelectItem::ExprWithAlias { expr, .. } = item {
                self.value(expr)?;
            }
        }
        select.from.iter_mut().try_for_each(|item| self.joined(item))?;
        select
            .from
            .retain(|table| !matches!(key(&table.to_string()).as_str(), "dual" | "sys.dual"));
        if let GroupByExpr::Expressions(keys, _) = &mut select.group_by {
            self.each(keys)?;
        }
        for window in &mut select.named_window {
            if let NamedWindowExpr::WindowSpec(window) = &mut window.1 {
                self.window(window)?;
            }
        }
        self.each(select.selection.iter_mut().chain(&mut select.having))
    }

    fn joined(&self, item: &mut TableWithJoins) -> Outcome {
        use JoinOperator::*;
        self.table(&mut item.relation)?;
        for join in &mut item.joins {
            self.table(&mut join.relation)?;
            if let Join(on) | Inner(on) | CrossJoin(on) | Left(on) | LeftOuter(on) | Right(on)
            | RightOuter(on) | FullOuter(on) = &mut join.join_operator
                && let JoinConstraint::On(condition) = on
            {
                self.value(condition)?;
            }
        }
        Ok(())
    }

    fn table(&self, table: &mut TableFactor) -> Outcome {
        match table {
            TableFactor::Table { args: Some(call), .. } => self.arguments(&mut call.args)?,
            TableFactor::Derived { subquery, .. } => self.query(subquery)?,
            TableFactor::NestedJoin { table_with_joins, .. } => self.joined(table_with_joins)?,
            _ => {}
        }
        rewrite_table(table);
        Ok(())
    }

    fn order(&self, keys: &mut [OrderByExpr]) -> Outcome {
        for key in keys {
            self.value(&mut key.expr)?;
            if matches!(self.flavor, Flavor::Postgres | Flavor::Oracle) {
                let descends = syntax::descends(key);
                key.options.nulls_first.get_or_insert(descends);
            }
        }
        Ok(())
    }

    fn window(&self, window: &mut WindowSpec) -> Outcome {
        use sqlparser::ast::WindowFrameBound::{Following, Preceding};
        let frames = window.window_frame.iter_mut();
        for bound in frames.flat_map(|it| it.end_bound.iter_mut().chain([&mut it.start_bound])) {
            if let Preceding(Some(distance)) | Following(Some(distance)) = bound {
                self.value(distance)?;
            }
        }
        self.each(&mut window.partition_by)?;
        self.order(&mut window.order_by)
    }

    fn call(&self, call: &mut Function) -> Outcome {
        if let FunctionArguments::List(list) = &mut call.args {
            self.arguments(&mut list.args)?;
            for clause in &mut list.clauses {
                if let FunctionArgumentClause::OrderBy(keys) = clause {
                    self.order(keys)?;
                }
            }
        }
        if let Some(WindowType::WindowSpec(window)) = &mut call.over {
            self.window(window)?;
        }
        self.each(call.filter.as_deref_mut())
    }

    fn arguments(&self, arguments: &mut [FunctionArg]) -> Outcome {
        self.each(arguments.iter_mut().filter_map(|argument| match argument {
            FunctionArg::Unnamed(FunctionArgExpr::Expr(value)) => Some(value),
            _ => None,
        }))
    }

    fn each<'e>(&self, values: impl IntoIterator<Item = &'e mut Expr>) -> Outcome {
        values.into_iter().try_for_each(|value| self.value(value))
    }

    /// Turns an expression into SQLite's text.
    pub(super) fn value(&self, value: &mut Expr) -> Outcome {
        match value {
            Expr::Function(call) => self.call(call)?,
            Expr::Subquery(query)
            | Expr::Exists { subquery: query, .. }
            | Expr::In { target: InTarget::Subquery(query), .. } => self.query(query)?,
            _ => {}
        }
        for operand in operands(value) {
            self.value(operand)?;
        }
        *value = raw(self.expression(value)?);
        Ok(())
    }
}

/// The expressions directly inside one, for each kind that has a translation.
fn operands(value: &mut Expr) -> Vec<&mut Expr> {
    use Expr::*;
    match value {
        In { expr, target: InTarget::List(rest), .. } | Convert { expr, styles: rest, .. } => {
            std::iter::once(&mut **expr).chain(rest).collect()
        }
        IsNull(expr) | IsNotNull(expr) | IsTrue(expr) | IsNotTrue(expr) | IsFalse(expr)
        | IsNotFalse(expr) | Nested(expr) => vec![expr],
        UnaryOp { expr, .. } | Cast { expr, .. } | Collate { expr, .. } | In { expr, .. } => {
            vec![expr]
        }
        Extract { expr, .. } | Ceil { expr, .. } | Floor { expr, .. } | Trim { expr, .. } => {
            vec![expr]
        }
        Interval(interval) => vec![&mut interval.value],
        BinaryOp { left, right, .. }
        | AnyOp { left, right, .. }
        | AllOp { left, right, .. }
        | IsDistinctFrom(left, right)
        | IsNotDistinctFrom(left, right)
        | AtTimeZone { timestamp: left, time_zone: right } => vec![left, right],
        Between { expr, low, high, .. } => vec![expr, low, high],
        Like { expr, pattern, escape_char, .. } | ILike { expr, pattern, escape_char, .. } => {
            [expr, pattern].into_iter().chain(escape_char).map(|it| &mut **it).collect()
        }
        Substring { expr, substring_from, substring_for, .. } => [expr]
            .into_iter()
            .chain(substring_from)
            .chain(substring_for)
            .map(|it| &mut **it)
            .collect(),
        Case { operand, conditions, else_result, .. } => {
            let arms = conditions.iter_mut().flat_map(|arm| [&mut arm.condition, &mut arm.result]);
            arms.chain(operand.as_deref_mut()).chain(else_result.as_deref_mut()).collect()
        }
        Tuple(items) | Array(sqlparser::ast::Array { elem: items, .. }) => {
            items.iter_mut().collect()
        }
        _ => Vec::new(),
    }
}
