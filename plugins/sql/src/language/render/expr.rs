//! Writes values and conditions.

use super::Renderer;
use crate::language::emit::negates_in_place;
use crate::language::keyword::{Kw, Role};
use crate::language::tree::{Binding, Expr, Literal};
use crate::schema;

impl Renderer<'_> {
    pub(super) fn expr(&mut self, expr: &Expr) -> String {
        match expr {
            Expr::Column(column) => self.column(*column),
            Expr::Outer(column) => self.qualified(*column, 1),
            Expr::Output(output) => self.scope(0).outputs[output.position].text.clone(),
            Expr::Literal(literal) => self.literal(literal, None),
            Expr::Subquery(query) => format!("({})", self.query(query, &[])),
            Expr::Apply(keyword, operands) => self.apply(*keyword, operands),
        }
    }

    /// `expr`, in parentheses if it binds less tightly than `least`.
    fn operand(&mut self, expr: &Expr, least: Binding) -> String {
        let is_difference = expr.head() == Some(Kw::DaysBetween);
        let binding = if is_difference { Binding::Additive } else { expr.binding() };
        let text = self.expr(expr);
        if binding < least { format!("({text})") } else { text }
    }

    fn apply(&mut self, keyword: Kw, operands: &[Expr]) -> String {
        match (keyword, keyword.role(), operands) {
            (_, _, [left, right]) if Binding::of(keyword) != Binding::Atom => {
                self.infix(left, keyword, right)
            }
            (Kw::Case, ..) => self.case(operands),
            (Kw::CountRows, ..) => keyword.text().to_owned(),
            (Kw::CountIf, _, [test]) => format!("COUNT(CASE WHEN {} THEN 1 END)", self.expr(test)),
            (Kw::Distinct, _, [value]) => format!("DISTINCT {}", self.expr(value)),
            (Kw::Exists, _, [query]) => format!("EXISTS {}", self.expr(query)),
            (Kw::Not, _, [Expr::Apply(test, operands)]) if negates_in_place(*test) => {
                self.test(*test, "NOT ", operands)
            }
            (Kw::Not, _, [test]) if test.head() == Some(Kw::Exists) => {
                format!("NOT {}", self.expr(test))
            }
            (Kw::Not, _, [test]) => format!("NOT ({})", self.expr(test)),
            // The request's own sign is the one that the keyword stands for.
            (Kw::Negative, _, [Expr::Literal(Literal::Number(_, value))])
                if value.starts_with('-') =>
            {
                value.clone()
            }
            (Kw::Negative, _, [value]) => match self.operand(value, Binding::Atom) {
                // Two hyphens would start a comment.
                text if text.starts_with('-') => format!("-({text})"),
                text => format!("-{text}"),
            },
            (_, Role::Aggregate | Role::Function(..) | Role::Clock | Role::Ago, _) => {
                if let Some(call) = self.earlier_month(keyword, operands) {
                    return call;
                }
                let arguments: Vec<_> = operands.iter().map(|operand| self.expr(operand)).collect();
                self.tables.dialect.call(keyword, &arguments)
            }
            _ => self.test(keyword, "", operands),
        }
    }

    fn infix(&mut self, left: &Expr, operator: Kw, right: &Expr) -> String {
        let binding = Binding::of(operator);
        let truncates = operator == Kw::Divide && !self.is_real(left) && !self.is_real(right);
        let left = if truncates {
            let whole = self.expr(left);
            self.tables.dialect.call(Kw::Real, &[whole])
        } else {
            self.operand(left, binding)
        };
        let symbol = match operator {
            Kw::Times => "*",
            Kw::PercentOf => "* 100.0 /",
            _ => operator.text(),
        };
        format!("{left} {symbol} {}", self.operand(right, binding.on_the_right()))
    }

    fn case(&mut self, operands: &[Expr]) -> String {
        let mut text = "CASE".to_owned();
        for arm in operands.chunks(2) {
            text += &match arm {
                [test, result] => format!(" WHEN {} THEN {}", self.expr(test), self.expr(result)),
                _ => format!(" ELSE {}", self.expr(&arm[0])),
            };
        }
        text + " END"
    }

    fn test(&mut self, test: Kw, not: &str, operands: &[Expr]) -> String {
        let (subject, objects) = (&operands[0], &operands[1..]);
        let part = self.coarser_part(subject, test, objects);
        let part = part.map(|part| Expr::apply(part, [subject.clone()]));
        let subject = part.as_ref().unwrap_or(subject);
        let left = self.expr(subject);
        if let (Role::Pattern, [Expr::Literal(text)]) = (test.role(), objects) {
            return format!("{left} {not}LIKE {}", self.pattern(test, text));
        }
        let object = |object: &Expr| match object {
            Expr::Literal(literal) => self.literal(literal, Some((subject, test))),
            other => self.expr(other),
        };
        let right: Vec<_> = objects.iter().map(object).collect();
        match (test, objects) {
            (Kw::Equal, [Expr::Literal(Literal::Keyword(Kw::Null))]) => format!("{left} IS NULL"),
            (Kw::NotEqual, [Expr::Literal(Literal::Keyword(Kw::Null))]) => {
                format!("{left} IS NOT NULL")
            }
            (Kw::IsNull | Kw::IsNotNull, _) => format!("{left} {}", test.text()),
            (Kw::In, [Expr::Subquery(_)]) => format!("{left} {not}IN {}", right[0]),
            (Kw::In, _) => format!("{left} {not}IN ({})", right.join(", ")),
            _ => format!("{left} {not}{} {}", test.text(), right.join(" AND ")),
        }
    }

    /// Whether a value is sure not to be an integer, so that dividing it loses nothing.
    fn is_real(&self, expr: &Expr) -> bool {
        use Kw::*;
        match expr {
            Expr::Literal(literal) => literal.number().is_some_and(|value| value.contains('.')),
            Expr::Apply(Avg | Real | Divide | PercentOf | DaysBetween, _) => true,
            Expr::Apply(Plus | Minus | Times | Negative | Sum | Min | Max, operands) => {
                operands.iter().any(|operand| self.is_real(operand))
            }
            _ => (expr.column())
                .and_then(|column| self.tables[column].properties.get(schema::DECLARED_TYPE))
                .is_some_and(|declared| {
                    ["real", "float", "double"].contains(&&*declared.to_lowercase())
                }),
        }
    }
}
