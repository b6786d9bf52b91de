//! Which names a module's `__getattr__` supplies.

use ruff_python_ast::{CmpOp, Expr, Stmt, StmtAssign};

use super::names::quoted_name;

/// All that the function can give, if it is a `__getattr__` which only holds its argument against
/// literals and otherwise raises. That is how deprecated and lazy names are usually kept.
pub(super) fn supplied_names(statement: &Stmt) -> Option<Vec<&str>> {
    let function = statement.as_function_def_stmt()?;
    (function.name.as_str() == "__getattr__" && function.decorator_list.is_empty()).then_some(())?;
    let parameter = function.parameters.iter().next()?.name().as_str();
    let (Stmt::Raise(_), earlier) = function.body.split_last()? else { return None };
    let mut reading = Reading { parameter, ..Reading::default() };
    for statement in earlier {
        match statement {
            Stmt::If(it) => {
                reading.test(&it.test)?;
                for clause in &it.elif_else_clauses {
                    reading.test(clause.test.as_ref()?)?;
                }
            }
            Stmt::Assign(it) => reading.assign(it)?,
            Stmt::Expr(_) | Stmt::Import(_) | Stmt::ImportFrom(_) => {}
            _ => return None,
        }
    }
    Some(reading.names)
}

/// Each method gives `None` for code that could let other names through.
#[derive(Default)]
struct Reading<'a> {
    parameter: &'a str,
    names: Vec<&'a str>,
    /// The variables that hold a literal dictionary, or what one has for the argument.
    tables: Vec<&'a str>,
}

impl<'a> Reading<'a> {
    fn assign(&mut self, assignment: &'a StmtAssign) -> Option<()> {
        let [Expr::Name(target)] = &assignment.targets[..] else { return None };
        match &*assignment.value {
            _ if target.id == self.parameter => return None,
            Expr::Dict(table) => {
                for item in &table.items {
                    self.names.push(quoted_name(item.key.as_ref()?)?);
                }
            }
            Expr::Call(call) if call.arguments.len() == 1 => {
                let method = call.func.as_attribute_expr()?;
                (method.attr.as_str() == "get" && self.is_table(&method.value)).then_some(())?;
            }
            _ => return None,
        }
        self.tables.push(target.id.as_str());
        Some(())
    }

    fn is_table(&self, expression: &Expr) -> bool {
        expression.as_name_expr().is_some_and(|it| self.tables.contains(&it.id.as_str()))
    }

    /// Takes `name == "a"`, `name in {"a", "b"}`, `name in table` or `entry is not None`.
    fn test(&mut self, test: &'a Expr) -> Option<()> {
        let comparison = test.as_compare_expr()?;
        let is_argument = comparison.left.as_name_expr()?.id == self.parameter;
        let items = match (&*comparison.ops, &*comparison.comparators) {
            ([CmpOp::IsNot], [Expr::NoneLiteral(_)]) if self.is_table(&comparison.left) => &[],
            _ if !is_argument => return None,
            ([CmpOp::In], [table]) if self.is_table(table) => &[],
            ([CmpOp::Eq], one) => one,
            ([CmpOp::In], [Expr::Set(it)]) => &it.elts[..],
            ([CmpOp::In], [Expr::Tuple(it)]) => &it.elts[..],
            ([CmpOp::In], [Expr::List(it)]) => &it.elts[..],
            _ => return None,
        };
        for item in items {
            self.names.push(quoted_name(item)?);
        }
        Some(())
    }
}
