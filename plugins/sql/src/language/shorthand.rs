//! Keywords that are short for a longer value. The tree holds only the longer one.

use super::{Expr, Kw, Role};

/// The value that a [`Role::Period`] keyword stands for.
pub fn period(keyword: Kw) -> Expr {
    use Kw::*;
    let one = |shift| Expr::apply(shift, [Expr::constant(One)]);
    let day = match keyword {
        Yesterday => return one(DaysAgo),
        Tomorrow => return one(DaysAhead),
        LastWeek => one(WeeksAgo),
        NextWeek => one(WeeksAhead),
        LastMonth => one(MonthsAgo),
        NextMonth => one(MonthsAhead),
        LastYear => one(YearsAgo),
        NextYear => one(YearsAhead),
        _ => Expr::apply(Today, []),
    };
    let part = match keyword {
        ThisWeek | LastWeek | NextWeek => StartOfWeek,
        ThisMonth | LastMonth | NextMonth => YearMonth,
        _ => Year,
    };
    Expr::apply(part, [day])
}

/// The value of `PERCENT IF(` or `SHARE IF(` around a condition.
pub fn share(keyword: Kw, condition: Expr) -> Expr {
    let operator = if keyword == Kw::PercentIf { Kw::PercentOf } else { Kw::Divide };
    Expr::apply(operator, [Expr::apply(Kw::CountIf, [condition]), Expr::apply(Kw::CountRows, [])])
}

/// The keyword that is short for `expr`, and what it encloses.
pub fn of(expr: &Expr) -> Option<(Kw, &[Expr])> {
    let Expr::Apply(head, operands) = expr else { return None };
    match (head, &operands[..]) {
        (
            Kw::PercentOf | Kw::Divide,
            [Expr::Apply(Kw::CountIf, condition), Expr::Apply(Kw::CountRows, _)],
        ) => Some((if *head == Kw::Divide { Kw::ShareIf } else { Kw::PercentIf }, condition)),
        (_, [_]) => {
            let keyword = Kw::with_role(Role::Period).find(|&keyword| period(keyword) == *expr)?;
            Some((keyword, &[]))
        }
        _ => None,
    }
}
