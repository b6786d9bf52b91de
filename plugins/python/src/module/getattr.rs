//! Which names a module's `__getattr__` supplies.

use ruff_python_ast::{CmpOp, Expr, Stmt};

/// All that the function can give, if it is a `__getattr__` which only compares its argument with
/// literals and otherwise raises. That is how deprecated and lazy names are usually kept.
pub(super) fn supplied_names(statement: &Stmt) -> Option<Vec<&str>> {
    let function =
        statement.as_function_def_stmt().filter(|it| it.name.as_str() == "__getattr__")?;
    let parameter = function.parameters.iter().next()?.name().as_str();
    let (Stmt::Raise(_), earlier) = function.body.split_last()? else { return None };
    let mut names = Vec::new();
    for statement in earlier {
        match statement {
            Stmt::If(it) => {
                names.extend(compared(&it.test, parameter)?);
                for clause in &it.elif_else_clauses {
                    names.extend(compared(clause.test.as_ref()?, parameter)?);
                }
            }
            Stmt::Assign(it) if it.targets.iter().all(|it| is_other_name(it, parameter)) => {}
            Stmt::Expr(_) | Stmt::Import(_) | Stmt::ImportFrom(_) => {}
            _ => return None,
        }
    }
    function.decorator_list.is_empty().then_some(names)
}

fn is_other_name(target: &Expr, parameter: &str) -> bool {
    target.as_name_expr().is_some_and(|it| it.id != parameter)
}

/// The strings of `name == "a"` or `name in {"a", "b"}`.
fn compared<'a>(test: &'a Expr, parameter: &str) -> Option<Vec<&'a str>> {
    let comparison = test.as_compare_expr()?;
    comparison.left.as_name_expr().filter(|it| it.id == parameter)?;
    let items = match (&*comparison.ops, &*comparison.comparators) {
        ([CmpOp::Eq], one) => one,
        ([CmpOp::In], [Expr::Set(it)]) => &it.elts[..],
        ([CmpOp::In], [Expr::Tuple(it)]) => &it.elts[..],
        ([CmpOp::In], [Expr::List(it)]) => &it.elts[..],
        _ => return None,
    };
    items.iter().map(super::names::quoted_name).collect()
}
