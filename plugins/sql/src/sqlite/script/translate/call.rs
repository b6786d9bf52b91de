//! Rewrites calls of functions, as SQLite's own where those agree, and otherwise as ours.

use namebound_english::is_in;
use sqlparser::ast::{
    Function, FunctionArg, FunctionArgExpr, FunctionArgumentClause, FunctionArguments, Ident, Value,
};

use super::rewrite::{Rewriter, is_utc, last_name, raw};
use super::{text_sql, unknown};
use crate::lexer::Flavor;
use crate::sqlite::script::Outcome;
use crate::sqlite::script::function::{self, CALL, DRAW, Returns};
use crate::sqlite::script::value::collation;

/// SQLite computes these as every server does.
const SAME: &str = "count sum avg min max coalesce nullif ifnull iif abs sign replace ltrim rtrim \
    row_number rank dense_rank percent_rank cume_dist ntile lag lead first_value last_value \
    nth_value string_agg";
/// Other names of functions, SQLite's or ours.
const ALIASES: &str = "nvl=ifnull if=iif bool_and=min every=min bool_or=max count_big=count \
    btrim=trim ucase=upper lcase=lower ceiling=ceil pow=power truncate=trunc substring=substr \
    character_length=char_length datepart=date_part dayofmonth=day date_add=plus adddate=plus \
    date_sub=minus subdate=minus date_format=to_char \
    to_timestamp_tz=to_timestamp eomonth=last_day nchar=chr char=chr scope_identity=lastval \
    last_insert_id=lastval";
const CLOCKS: &str = "now current_timestamp localtimestamp sysdate systimestamp getdate getutcdate \
    sysdatetime sysutcdatetime utc_timestamp transaction_timestamp clock_timestamp";
const NEW_IDS: &str = "gen_random_uuid uuid_generate_v4 uuid newid newsequentialid";
/// The first argument of these is a bare word, such as `day`.
const WITH_UNIT: &str = "date_part dateadd datediff timestampdiff";

impl Rewriter<'_> {
    pub(super) fn function(&self, call: &mut Function) -> Outcome<String> {
        let given = last_name(&call.name);
        let mut aliases = ALIASES.split(' ').filter_map(|pair| pair.split_once('='));
        let name = aliases.find(|pair| pair.0 == given).map_or(given.as_str(), |pair| pair.1);
        let mut arguments = match &call.args {
            FunctionArguments::List(list) => list.args.iter().map(ToString::to_string).collect(),
            _ => Vec::new(),
        };
        if let Some(clock) = self.clock(name) {
            return Ok(clock);
        }
        let name = match (name, &mut arguments[..]) {
            _ if is_in(NEW_IDS, name) => {
                return Ok(self.library("uuid", &["randomblob(16)".into()]));
            }
            ("isnull", [value]) => return Ok(format!("({value} IS NULL)")),
            ("isnull", _) => "ifnull",
            ("date", [value]) if self.flavor != Flavor::Sqlite => return self.cast(value, "date"),
            ("timezone", [zone, value]) if is_utc(zone) => return Ok(value.clone()),
            ("to_number", [value]) => return self.cast(value, "numeric"),
            // The average of SQL Server's integers is one too.
            ("avg", [value])
                if self.flavor == Flavor::SqlServer && !self.keeps_fraction(&raw(&*value)) =>
            {
                let parts = ["sum", "count"].map(|name| renamed(call, name));
                return Ok(self.library("quotient", &parts));
            }
            ("group_concat", [_]) if self.flavor == Flavor::MySql => return group_concat(call),
            (_, [unit, _, ..]) if is_in(WITH_UNIT, name) && unit.starts_with('`') => {
                if name != "datediff" || self.flavor == Flavor::SqlServer {
                    *unit = text_sql(unit.trim_matches('`'));
                }
                name
            }
            _ => name,
        };
        if is_in(SAME, name) || name == "trim" {
            Ok(renamed(call, name))
        } else if function::returns(name).is_some() && call.over.is_none() {
            Ok(self.library(name, &arguments))
        } else if self.flavor == Flavor::Sqlite {
            Ok(call.to_string())
        } else {
            Err(unknown(&format!("{given}()")))
        }
    }

    /// The present, in UTC, if `name` asks for it.
    pub(super) fn clock(&self, name: &str) -> Option<String> {
        let function = match name {
            "current_date" | "curdate" => "date",
            "current_time" | "curtime" => "time",
            _ => is_in(CLOCKS, name).then_some("datetime")?,
        };
        Some(format!("({function}('now') COLLATE {})", collation::TIME))
    }

    /// A call of one of our functions.
    pub(super) fn library(&self, name: &str, arguments: &[String]) -> String {
        let arguments: String = arguments.iter().map(|sql| format!(", {sql}")).collect();
        let call = format!("{CALL}('{name}'{arguments})");
        match function::returns(name) {
            Some(Returns::Text) => self.collated(call),
            Some(Returns::Time) => format!("({call} COLLATE {})", collation::TIME),
            // The cast lets it equal a number in quotes.
            Some(Returns::Integer) => format!("CAST({call} AS INTEGER)"),
            Some(Returns::Serial) => format!("{DRAW}('{name}'{arguments})"),
            Some(Returns::Any) | None => call,
        }
    }
}

fn renamed(call: &mut Function, name: &str) -> String {
    call.name = vec![Ident::new(name)].into();
    call.to_string()
}

/// MySQL's `SEPARATOR` is SQLite's second argument.
fn group_concat(call: &mut Function) -> Outcome<String> {
    if let FunctionArguments::List(list) = &mut call.args
        && let Some(FunctionArgumentClause::Separator(separator)) = list.clauses.last()
    {
        let Value::SingleQuotedString(text) = &separator.value else {
            return Err(unknown(&separator.to_string()));
        };
        // With `DISTINCT`, SQLite takes no separator but its own comma.
        if text != "," {
            list.args.push(FunctionArg::Unnamed(FunctionArgExpr::Expr(raw(text_sql(text)))));
        }
        list.clauses.pop();
    }
    Ok(renamed(call, "group_concat"))
}
