//! Checks values and conditions, and finds the columns that they use.

use namebound_entity::{Error, ErrorKind, Result};
use sqlparser::ast::{self as sql, BinaryOperator, Expr};

use super::scope::{Column, Resolver};
use super::select::Value;
use super::{expression, invalid};
use crate::language::{Dialect, Type};

/// The greatest height of an expression.
const MAX_HEIGHT: usize = 300;

/// What values take from the rows of their own select.
#[derive(Default)]
pub(super) struct Uses {
    /// The columns outside aggregates and outside the keys of GROUP BY.
    pub columns: Vec<Column>,
    pub aggregates: bool,
}

impl Resolver<'_> {
    /// Checks a value that is computed for each row.
    pub fn row_value(&mut self, expr: &Expr) -> Result<()> {
        let mut uses = Uses::default();
        self.add_uses(Value::Computed(expr), &[], &mut uses)?;
        if uses.aggregates { Err(invalid("an aggregate cannot stand there")) } else { Ok(()) }
    }

    pub fn add_uses(&mut self, value: Value, group: &[Value], uses: &mut Uses) -> Result<()> {
        let mut pending = vec![(value, 0)];
        while let Some((value, height)) = pending.pop() {
            let expr = match value {
                Value::Computed(expr) => expr,
                Value::Column(column) if column.scope + 1 == self.scopes.len() => {
                    uses.columns.push(column);
                    continue;
                }
                Value::Column(column) => {
                    self.scopes[column.scope].lent.push(column);
                    continue;
                }
            };
            if height > MAX_HEIGHT {
                let message = format!("an expression is nested more than {MAX_HEIGHT} deep");
                return Err(Error::new(ErrorKind::Limit, message));
            }
            let operands = expression::operands(self.tables.dialect, expr)?;
            self.expect_fitting_types(expr, &operands)?;
            if expression::is_aggregate(expr) {
                uses.aggregates = true;
                operands.into_iter().try_for_each(|operand| self.row_value(operand))?;
            } else if !group.contains(&value) {
                self.column(expr)?;
                uses.columns.extend(self.subquery(expr)?);
                for operand in operands {
                    pending.push((self.value(operand)?, height + 1));
                }
            }
        }
        Ok(())
    }

    /// Checks any subquery directly inside `expr`, and returns the columns that it borrows.
    fn subquery(&mut self, expr: &Expr) -> Result<Vec<Column>> {
        let Some(query) = expression::subquery(expr) else { return Ok(Vec::new()) };
        self.innermost().lent.clear();
        if self.query(query)?.len() != 1 && !matches!(expr, Expr::Exists { .. }) {
            return Err(invalid("a subquery that gives a value must have one column"));
        }
        Ok(std::mem::take(&mut self.innermost().lent))
    }

    /// Refuses the mismatches of a column's type that PostgreSQL is sure to refuse.
    fn expect_fitting_types(&self, expr: &Expr, operands: &[&Expr]) -> Result<()> {
        use BinaryOperator::{Eq, Gt, GtEq, Lt, LtEq, NotEq};
        let Some((first, others)) = operands.split_first() else { return Ok(()) };
        let column = self.column(first)?.and_then(|column| self.entity(column));
        let Some(column) = column.filter(|_| self.tables.dialect == Dialect::Postgres) else {
            return Ok(());
        };
        let kind = Type::of_column(&self.tables[column]);
        let fits = match expr {
            Expr::BinaryOp { op: Eq | NotEq | Lt | LtEq | Gt | GtEq, .. }
            | Expr::Between { .. }
            | Expr::In { .. } => others.iter().all(|other| is_comparable(kind, other)),
            Expr::Extract { .. } => !kind.is_number() && kind != Type::Boolean,
            _ => true,
        };
        let label = || self.tables.label(column);
        fits.then_some(())
            .ok_or_else(|| invalid(format!("the type of {} does not fit its use", label())))
    }
}

fn is_comparable(kind: Type, other: &Expr) -> bool {
    let Expr::Value(literal) = other else { return true };
    match &literal.value {
        sql::Value::Number(..) => {
            !matches!(kind, Type::Text | Type::Boolean | Type::Date | Type::Timestamp)
        }
        sql::Value::SingleQuotedString(text) => {
            !kind.is_number() || text.trim().parse::<f64>().is_ok()
        }
        _ => true,
    }
}
