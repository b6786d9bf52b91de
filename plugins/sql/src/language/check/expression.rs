//! Parses a dialect, and takes its expressions apart.

use namebound_english::is_in;
use namebound_entity::{Error, ErrorKind, Result};
use sqlparser::ast::{self as sql, Expr, FunctionArguments, InTarget};
use sqlparser::dialect::{MySqlDialect, PostgreSqlDialect};
use sqlparser::parser::Parser;
use sqlparser::tokenizer::{Token, Tokenizer};

use super::{NOT_ONE_QUERY, invalid, unknown_form};
use crate::language::Dialect;
use crate::syntax;

/// The most operators and words that can chain values or selects. It bounds the tree's height.
const MAX_LINKS: usize = 1024;

const AGGREGATES: &str = "\
    array_agg avg bool_and bool_or count group_concat max min stddev string_agg sum variance";
const FUNCTIONS: &str = "\
    abs avg ceiling char_length coalesce concat concat_ws count current_date current_timestamp date \
    greatest least left length lower ltrim max min mod now nullif power replace round rtrim sqrt \
    stddev sum upper variance";
/// These need OVER.
const WINDOW_FUNCTIONS: &str =
    "cume_dist dense_rank first_value lag last_value lead ntile percent_rank rank row_number";
const POSTGRES_FUNCTIONS: &str = "\
    age array_agg bool_and bool_or date_part date_trunc initcap lpad random right split_part \
    string_agg strpos to_char to_date to_timestamp trunc";
const MYSQL_FUNCTIONS: &str = "\
    curdate date_add date_format date_sub datediff day dayname dayofweek from_unixtime group_concat \
    hour if ifnull instr last_day lpad makedate month monthname quarter rand regexp_substr right \
    str_to_date subdate substring_index timestampdiff truncate week weekday year";

pub(super) fn parse(dialect: Dialect, code: &str) -> Result<Box<sql::Query>> {
    let grammar: &dyn sqlparser::dialect::Dialect =
        if dialect == Dialect::Mysql { &MySqlDialect {} } else { &PostgreSqlDialect {} };
    let tokens =
        Tokenizer::new(grammar, code).tokenize().map_err(|error| invalid(error.to_string()))?;
    if tokens.iter().filter(|token| may_link(token)).count() > MAX_LINKS {
        let message = format!("a query to check has at most {MAX_LINKS} keywords and operators");
        return Err(Error::new(ErrorKind::Limit, message));
    }
    let statements = Parser::new(grammar).with_tokens(tokens).parse_statements();
    match <[_; 1]>::try_from(statements.map_err(|error| invalid(error.to_string()))?) {
        Ok([sql::Statement::Query(query)]) if !code.contains('\0') => Ok(query),
        _ => Err(invalid(NOT_ONE_QUERY)),
    }
}

fn may_link(token: &Token) -> bool {
    match token {
        Token::Word(word) => word.keyword != sqlparser::keywords::Keyword::NoKeyword,
        Token::Whitespace(_) | Token::Comma | Token::Period | Token::Number(..) => false,
        _ => true,
    }
}

pub(super) fn is_aggregate(expr: &Expr) -> bool {
    matches!(expr, Expr::Function(call) if call.over.is_none() && is_in(AGGREGATES, &name_of(call)))
}

fn name_of(call: &sql::Function) -> String {
    call.name.to_string().to_lowercase()
}

/// The query directly inside an expression.
pub(super) fn subquery(expr: &Expr) -> Option<&sql::Query> {
    match expr {
        Expr::Subquery(query)
        | Expr::In { target: InTarget::Subquery(query), .. }
        | Expr::Exists { subquery: query, .. } => Some(query),
        _ => None,
    }
}

/// The expressions directly inside one.
pub(super) fn operands(dialect: Dialect, expr: &Expr) -> Result<Vec<&Expr>> {
    Ok(match expr {
        Expr::Identifier(_) | Expr::CompoundIdentifier(_) | Expr::Value(_) => Vec::new(),
        Expr::TypedString(_) | Expr::Subquery(_) | Expr::Exists { .. } => Vec::new(),
        Expr::Nested(expr)
        | Expr::IsNull(expr)
        | Expr::IsNotNull(expr)
        | Expr::IsTrue(expr)
        | Expr::IsNotTrue(expr)
        | Expr::IsFalse(expr)
        | Expr::IsNotFalse(expr)
        | Expr::Ceil { expr, .. }
        | Expr::UnaryOp { expr, .. }
        | Expr::Cast { expr, .. }
        | Expr::Extract { expr, .. }
        | Expr::Floor { expr, .. }
        | Expr::In { expr, target: InTarget::Subquery(_), .. }
        | Expr::Trim { expr, trim_what: None, trim_characters: None, .. } => vec![expr],
        Expr::Interval(interval) => vec![&interval.value],
        Expr::BinaryOp { left, right, .. } => vec![left, right],
        Expr::Like { expr, pattern, escape_char, .. } => {
            present([Some(expr), Some(pattern), escape_char.as_deref()])
        }
        Expr::ILike { expr, pattern, escape_char, .. } if dialect == Dialect::Postgres => {
            present([Some(expr), Some(pattern), escape_char.as_deref()])
        }
        Expr::Between { expr, low, high, .. } => vec![expr, low, high],
        Expr::In { expr, target: InTarget::List(list), .. } => {
            std::iter::once(&**expr).chain(list).collect()
        }
        Expr::Substring { expr, substring_from, substring_for, .. } => {
            present([Some(expr), substring_from.as_deref(), substring_for.as_deref()])
        }
        Expr::Case { operand, conditions, else_result, .. } => {
            let arms = conditions.iter().flat_map(|arm| [&arm.condition, &arm.result]);
            arms.chain(operand.as_deref()).chain(else_result.as_deref()).collect()
        }
        Expr::Function(call) => arguments(dialect, call)?,
        _ => return Err(unknown_form("expression")),
    })
}

fn present(operands: [Option<&Expr>; 3]) -> Vec<&Expr> {
    operands.into_iter().flatten().collect()
}

/// The functions that the check knows in PostgreSQL or MySQL.
pub fn functions(dialect: Dialect) -> impl Iterator<Item = &'static str> {
    let own = if dialect == Dialect::Mysql { MYSQL_FUNCTIONS } else { POSTGRES_FUNCTIONS };
    [FUNCTIONS, WINDOW_FUNCTIONS, own].into_iter().flat_map(|list| list.split(' '))
}

fn arguments(dialect: Dialect, call: &sql::Function) -> Result<Vec<&Expr>> {
    let name = name_of(call);
    if !functions(dialect).any(|known| known == name) {
        return Err(invalid(format!("no such function: {name}")));
    }
    let takes_window = is_in(WINDOW_FUNCTIONS, &name);
    let is_plain = (takes_window == call.over.is_some() || is_in(AGGREGATES, &name))
        && call.within_group.is_empty()
        && matches!(call.parameters, FunctionArguments::None);
    let listed =
        syntax::arguments(call).filter(|_| is_plain).ok_or_else(|| unknown_form("call"))?;
    if name != "count"
        && matches!(&call.args, FunctionArguments::List(list) if list.args.len() > listed.len())
    {
        return Err(unknown_form("argument"));
    }
    // The first argument of TIMESTAMPDIFF is a unit.
    let values = listed.into_iter().skip(usize::from(name == "timestampdiff"));
    let keys = call.over.as_ref().map(window_keys).transpose()?.unwrap_or_default();
    Ok(call.filter.as_deref().into_iter().chain(values).chain(keys).collect())
}

/// The values by which a window is partitioned, ordered and bounded.
fn window_keys(window: &sql::WindowType) -> Result<Vec<&Expr>> {
    use sql::WindowFrameBound::{CurrentRow, Following, Preceding};
    let sql::WindowType::WindowSpec(spec @ sql::WindowSpec { window_name: None, .. }) = window
    else {
        return Err(unknown_form("window"));
    };
    let bounds =
        spec.window_frame.iter().flat_map(|it| [Some(&it.start_bound), it.end_bound.as_ref()]);
    let offsets = bounds.flatten().filter_map(|bound| match bound {
        CurrentRow => None,
        Preceding(offset) | Following(offset) => offset.as_deref(),
    });
    let order = spec.order_by.iter().map(|key| &key.expr);
    Ok(spec.partition_by.iter().chain(order).chain(offsets).collect())
}
