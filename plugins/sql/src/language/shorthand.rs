//! Keywords that are short for a longer value. The tree holds only the longer one.

use super::{Expr, Kw, Role};

/// The value that a [`Role::Period`] keyword stands for.
pub fn period(keyword: Kw) -> Expr {
    use Kw::*;
    let one = |shift| Expr::apply(shift, [Expr::constant(One)]);
    let three = |shift| Expr::apply(shift, [Expr::constant(Three)]);
    let day = match keyword {
        Yesterday => return one(DaysAgo),
        Tomorrow => return one(DaysAhead),
        LastWeek => one(WeeksAgo),
        NextWeek => one(WeeksAhead),
        LastMonth => one(MonthsAgo),
        NextMonth => one(MonthsAhead),
        LastQuarter => three(MonthsAgo),
        NextQuarter => three(MonthsAhead),
        LastYear => one(YearsAgo),
        NextYear => one(YearsAhead),
        _ => Expr::apply(Today, []),
    };
    let part = match keyword {
        ThisWeek | LastWeek | NextWeek => StartOfWeek,
        ThisMonth | LastMonth | NextMonth => YearMonth,
        ThisQuarter | LastQuarter | NextQuarter => YearQuarter,
        _ => Year,
    };
    Expr::apply(part, [day])
}

/// The value of `PERCENT IF(` or `SHARE IF(` around a condition.
pub fn share(keyword: Kw, condition: Expr) -> Expr {
    let operator = if keyword == Kw::PercentIf { Kw::PercentOf } else { Kw::Divide };
    Expr::apply(operator, [Expr::apply(Kw::CountIf, [condition]), Expr::apply(Kw::CountRows, [])])
}

/// The test that a [`Role::ToDate`] keyword makes of a date.
pub fn to_date(keyword: Kw, date: Expr) -> Expr {
    let start = match keyword {
        Kw::WeekToDate => Kw::StartOfWeek,
        Kw::MonthToDate => Kw::StartOfMonth,
        Kw::QuarterToDate => Kw::StartOfQuarter,
        _ => Kw::StartOfYear,
    };
    let today = Expr::apply(Kw::Today, []);
    Expr::apply(Kw::Between, [date, Expr::apply(start, [today.clone()]), today])
}

/// The [`Role::ToDate`] keyword that is short for a test, and the date that it tests.
pub fn of_test(test: &Expr) -> Option<(Kw, &Expr)> {
    let date = test.operands_of(Kw::Between)?.first()?;
    let keyword = Kw::with_role(Role::ToDate).find(|&it| to_date(it, date.clone()) == *test)?;
    Some((keyword, date))
}

/// The value of a [`Role::Window`] keyword around its operands, of which there is at least one.
pub fn window(keyword: Kw, operands: &[Expr]) -> Expr {
    let beside = |operator, other| {
        Expr::apply(operator, [operands[0].clone(), Expr::apply(other, operands)])
    };
    match keyword {
        Kw::Change => beside(Kw::Minus, Kw::Previous),
        // A loss that shrinks is a rise.
        Kw::PercentChange => {
            let base = Expr::apply(Kw::Abs, [Expr::apply(Kw::Previous, operands)]);
            Expr::apply(Kw::PercentOf, [window(Kw::Change, operands), base])
        }
        Kw::PercentOfTotal => beside(Kw::PercentOf, Kw::GrandTotal),
        Kw::ShareOfTotal => beside(Kw::Divide, Kw::GrandTotal),
        _ => Expr::apply(keyword, operands),
    }
}

/// The keyword that is short for `expr`, and what it encloses.
pub fn of(expr: &Expr) -> Option<(Kw, &[Expr])> {
    let Expr::Apply(head, operands) = expr else { return None };
    match (head, &operands[..]) {
        (
            Kw::PercentOf | Kw::Divide,
            [Expr::Apply(Kw::CountIf, condition), Expr::Apply(Kw::CountRows, _)],
        ) => Some((if *head == Kw::Divide { Kw::ShareIf } else { Kw::PercentIf }, condition)),
        (Kw::Minus | Kw::PercentOf | Kw::Divide, [_, right]) => {
            let call = right.operands_of(Kw::Abs).and_then(<[_]>::first).unwrap_or(right);
            let enclosed = call.operands_of(Kw::Previous).or(call.operands_of(Kw::GrandTotal))?;
            let keyword = Kw::with_role(Role::Window).find(|&it| window(it, enclosed) == *expr)?;
            Some((keyword, enclosed))
        }
        (_, [_]) => {
            let keyword = Kw::with_role(Role::Period).find(|&keyword| period(keyword) == *expr)?;
            Some((keyword, &[]))
        }
        _ => None,
    }
}
