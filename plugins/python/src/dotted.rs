//! Names such as `app.orders.Cart`.

use ruff_python_ast::Expr;

/// The text of `a` or `a.b.c`.
pub(crate) fn dotted(mut expression: &Expr) -> Option<String> {
    let mut parts = Vec::new();
    while let Expr::Attribute(attribute) = expression {
        parts.push(attribute.attr.as_str());
        expression = &attribute.value;
    }
    parts.push(expression.as_name_expr()?.id.as_str());
    parts.reverse();
    Some(parts.join("."))
}

/// A dotted name from two parts, either of which may be empty.
pub(crate) fn join(outer: &str, inner: &str) -> String {
    let dot = if outer.is_empty() || inner.is_empty() { "" } else { "." };
    [outer, dot, inner].concat()
}

pub(crate) fn first_part(dotted: &str) -> &str {
    dotted.split('.').next().unwrap_or(dotted)
}

pub(crate) fn last_part(dotted: &str) -> &str {
    dotted.rsplit('.').next().unwrap_or(dotted)
}
