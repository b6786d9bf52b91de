//! Reads back the calls on dates that SQLite has no function for, and that the renderer spells out.

use namebound_entity::Result;
use sqlparser::ast as sql;
use sqlparser::dialect::SQLiteDialect;
use sqlparser::parser::Parser;

use super::Encoder;
use super::function::part;
use crate::language::dialect::Term;
use crate::language::{Dialect, Expr, Kw, Type, unsupported};

const OF_ONE_DATE: [Kw; 3] = [Kw::YearQuarter, Kw::StartOfQuarter, Kw::Age];
const OF_TWO_DATES: [Kw; 3] = [Kw::SecondsBetween, Kw::MonthsBetween, Kw::YearsBetween];

impl Encoder<'_> {
    /// The call that the renderer would write just as `source` is written.
    pub(super) fn spelled_call(&mut self, source: &sql::Expr) -> Result<Option<Expr>> {
        if !matches!(source, sql::Expr::BinaryOp { .. } | sql::Expr::Function(_)) {
            return Ok(None);
        }
        let text = source.to_string();
        let dates = Vec::from_iter(
            text.match_indices("strftime('").filter_map(|(at, _)| date_of(&text[at..])),
        );
        let (Some(&first), Some(&last)) = (dates.first(), dates.last()) else { return Ok(None) };
        let spells = |function: &Kw, dates: &[&str]| {
            let terms = dates.iter().map(|date| Term::atom((*date).into(), Type::Unknown));
            let own = Dialect::Sqlite.call(*function, terms.collect());
            own == text || own == format!("({text})")
        };
        if let Some(function) = OF_ONE_DATE.into_iter().find(|it| spells(it, &[last])) {
            return Ok(Some(part(function, self.date(last)?)));
        }
        let Some(function) = OF_TWO_DATES.into_iter().find(|it| spells(it, &[first, last])) else {
            return Ok(None);
        };
        Ok(Some(Expr::apply(function, [self.date(first)?, self.date(last)?])))
    }

    /// The moment that the arguments of a date function name.
    fn date(&mut self, arguments: &str) -> Result<Expr> {
        let parser = Parser::new(&SQLiteDialect {}).try_with_sql(arguments);
        let parsed = parser.and_then(|mut parser| parser.parse_comma_separated(Parser::parse_expr));
        let parsed = parsed.map_err(unsupported)?;
        self.moment(&parsed[0], &Vec::from_iter(&parsed[1..]))
    }
}

/// What follows the format in the call of `strftime` that `text` starts with.
fn date_of(text: &str) -> Option<&str> {
    let (_, rest) = text.split_once("', ")?;
    let mut depth = 1;
    let end = rest.find(|mark| {
        depth += i32::from(mark == '(') - i32::from(mark == ')');
        depth == 0
    })?;
    Some(&rest[..end])
}
