//! Writes one expression as SQLite's text, once those inside it have been.

use std::collections::HashMap;

use sqlparser::ast::{
    BinaryOperator, CastKind, CeilFloorKind, DateTimeField, Expr, Ident, Interval, ObjectName,
    TrimWhereField, UnaryOperator, Value,
};

use super::{identifier, text_sql, unknown};
use crate::lexer::{self, Flavor};
use crate::sqlite::script::function::{self, CALL};
use crate::sqlite::script::metadata::{Rules, UserType, key};
use crate::sqlite::script::value::DataType;
use crate::sqlite::script::value::collation::{self, Collation};
use crate::sqlite::script::{Builder, Outcome};

pub(super) struct Rewriter<'a> {
    pub builder: &'a Builder<'a>,
    pub flavor: Flavor,
    /// The columns of the tables that the statement names.
    columns: HashMap<&'a str, &'a Rules>,
}

/// An expression that prints as this text.
pub(super) fn raw(sql: impl Into<String>) -> Expr {
    Expr::Identifier(Ident::new(sql))
}

impl<'a> Rewriter<'a> {
    pub fn new(builder: &'a Builder<'a>, text: &str) -> Self {
        let tokens: Vec<_> = lexer::tokens(text, Flavor::Sqlite).collect();
        let columns = builder.columns_in(&tokens);
        Self { builder, flavor: builder.metadata.flavor, columns }
    }

    pub fn expression(&self, expr: &mut Expr) -> Outcome<String> {
        Ok(match expr {
            Expr::Identifier(name) => self.bare_word(name)?,
            Expr::CompoundIdentifier(parts) => {
                parts.iter().map(quoted_name).collect::<Vec<_>>().join(".")
            }
            Expr::Value(value) => value_sql(&value.value)?,
            Expr::TypedString(typed) => {
                self.cast(&value_sql(&typed.value.value)?, &typed.data_type.to_string())?
            }
            Expr::Cast {
                kind: CastKind::Cast | CastKind::DoubleColon, expr, data_type, ..
            } => self.cast(&expr.to_string(), &data_type.to_string())?,
            Expr::Convert { is_try: false, expr, data_type, styles, .. } => match data_type {
                Some(kind) => self.convert(&expr.to_string(), &kind.to_string(), styles)?,
                None => expr.to_string(),
            },
            Expr::Interval(interval) => self.interval(interval)?,
            Expr::BinaryOp { left, op, right } => self.operation(left, op, right)?,
            Expr::UnaryOp { op: UnaryOperator::Minus, expr } => format!("- {expr}"),
            Expr::Like { negated, any: false, expr, pattern, escape_char } => {
                self.like(*negated, expr, pattern, escape_char.as_deref(), self.collation(expr))
            }
            Expr::ILike { negated, any: false, expr, pattern, escape_char } => {
                self.like(*negated, expr, pattern, escape_char.as_deref(), Collation::CASELESS)
            }
            Expr::AnyOp { left, compare_op: BinaryOperator::Eq, right, .. } => {
                format!("{left} IN ({})", elements(right)?)
            }
            Expr::AllOp { left, compare_op: BinaryOperator::NotEq, right } => {
                format!("{left} NOT IN ({})", elements(right)?)
            }
            Expr::Array(array)
                if array.elem.iter().all(|it| !it.to_string().contains("'array'")) =>
            {
                self.library("array", &Vec::from_iter(array.elem.iter().map(Expr::to_string)))
            }
            Expr::Extract { field, expr, .. } => {
                self.library("date_part", &[text_sql(&field.to_string()), expr.to_string()])
            }
            Expr::Ceil { expr, field } if is_plain(field) => {
                self.library("ceil", &[expr.to_string()])
            }
            Expr::Floor { expr, field } if is_plain(field) => {
                self.library("floor", &[expr.to_string()])
            }
            Expr::Substring { expr, substring_from: Some(start), substring_for, .. } => {
                let parts = [&*expr, &*start].into_iter().chain(substring_for.iter());
                self.library("substr", &Vec::from_iter(parts.map(ToString::to_string)))
            }
            Expr::Trim { trim_where, trim_what: None, expr, trim_characters: None } => {
                match trim_where {
                    Some(TrimWhereField::Leading) => format!("ltrim({expr})"),
                    Some(TrimWhereField::Trailing) => format!("rtrim({expr})"),
                    _ => format!("trim({expr})"),
                }
            }
            Expr::Collate { expr, collation } => {
                let name = Collation::named(&last_name(collation), self.flavor).name();
                format!("{expr} COLLATE {name}")
            }
            Expr::AtTimeZone { timestamp, time_zone } if is_utc(&time_zone.to_string()) => {
                timestamp.to_string()
            }
            Expr::Function(function) => self.function(function)?,
            Expr::UnaryOp { op: UnaryOperator::Plus | UnaryOperator::Not, .. }
            | Expr::IsNull(_)
            | Expr::IsNotNull(_)
            | Expr::IsTrue(_)
            | Expr::IsNotTrue(_)
            | Expr::IsFalse(_)
            | Expr::IsNotFalse(_)
            | Expr::IsDistinctFrom(..)
            | Expr::IsNotDistinctFrom(..)
            | Expr::In { .. }
            | Expr::Between { .. }
            | Expr::Nested(_)
            | Expr::Tuple(_)
            | Expr::Case { .. }
            | Expr::Exists { .. }
            | Expr::Subquery(_) => expr.to_string(),
            other => return Err(unknown(&other.to_string())),
        })
    }

    fn bare_word(&self, name: &Ident) -> Outcome<String> {
        match key(&name.value).as_str() {
            clock @ ("sysdate" | "systimestamp") if self.flavor == Flavor::Oracle => {
                self.clock(clock).ok_or_else(|| unknown(clock))
            }
            _ => Ok(quoted_name(name)),
        }
    }

    /// The rules of the column that a finished expression is.
    fn column(&self, expr: &Expr) -> Option<&Rules> {
        let sql = expr.to_string();
        let tokens: Vec<_> = lexer::tokens(sql.trim_matches(['(', ')']), Flavor::Sqlite).collect();
        let is_path = tokens.iter().all(|token| token.is_name() || token.is("."));
        self.columns.get(key(&tokens.last().filter(|_| is_path)?.value()).as_str()).copied()
    }

    fn collation(&self, expr: &Expr) -> Collation {
        match self.column(expr).and_then(|rules| rules.collation) {
            Some(own) => own,
            None if self.flavor == Flavor::Sqlite => Collation::CASELESS,
            None => self.builder.settings.collation,
        }
    }

    /// `kind` is a type's name, which may have a schema and quotes.
    pub fn cast(&self, value: &str, kind: &str) -> Outcome<String> {
        let metadata = &self.builder.metadata;
        let name = kind.rsplit('.').next().unwrap_or(kind).replace('`', "");
        let name = match metadata.types.get(&key(&name)) {
            Some(UserType::Enum { order, .. }) => return Ok(format!("({value} COLLATE {order})")),
            Some(UserType::Domain(base)) => base.declared_type.clone(),
            None => name,
        };
        let call = format!("{CALL}('cast', {value}, {})", text_sql(&name));
        Ok(match DataType::of(&name, self.flavor) {
            DataType::Other => value.into(),
            // PostgreSQL's dumps cast each `varchar` so, and it must keep its collation.
            DataType::Text if key(&name) == "text" => format!("CAST({value} AS TEXT)"),
            kind if kind.is_time() => format!("({call} COLLATE {})", collation::TIME),
            kind if kind.is_text() => self.collated(call),
            _ => call,
        })
    }

    /// SQL Server's `CONVERT`, whose style is the mask of a date.
    fn convert(&self, value: &str, kind: &str, styles: &[Expr]) -> Outcome<String> {
        let [style] = styles else { return self.cast(value, kind) };
        let mask = match style.to_string().as_str() {
            "101" | "110" => "MM/DD/YYYY HH24:MI:SS",
            "103" | "104" | "105" => "DD/MM/YYYY HH24:MI:SS",
            "20" | "21" | "23" | "102" | "111" | "112" | "120" | "121" | "126" => {
                "YYYY-MM-DD HH24:MI:SS.FF"
            }
            _ => "",
        };
        if mask.is_empty() || !DataType::of(kind, self.flavor).is_time() {
            return Err(unknown(&format!("CONVERT to {kind} in style {style}")));
        }
        self.cast(&self.library("to_timestamp", &[value.into(), text_sql(mask)]), kind)
    }

    fn interval(&self, interval: &Interval) -> Outcome<String> {
        let value = interval.value.to_string();
        match (&interval.leading_field, &interval.last_field) {
            (Some(unit), None) => {
                Ok(self.library("interval", &[value, text_sql(&unit.to_string())]))
            }
            (Some(DateTimeField::Minute), _) => Err(unknown(&interval.to_string())),
            _ => self.cast(&value, "interval"),
        }
    }

    fn operation(&self, left: &Expr, operator: &BinaryOperator, right: &Expr) -> Outcome<String> {
        use BinaryOperator::*;
        let call = |name| self.library(name, &[left.to_string(), right.to_string()]);
        let like = |is_negated, collation| self.like(is_negated, left, right, None, collation);
        Ok(match operator {
            Eq | NotEq if self.column(left).is_some_and(|it| it.kind == DataType::Boolean) => {
                format!("{left} {operator} {}", self.cast(&right.to_string(), "boolean")?)
            }
            Eq | NotEq | Gt | GtEq | Lt | LtEq | And | Or => format!("{left} {operator} {right}"),
            Spaceship => format!("{left} IS {right}"),
            Plus if self.flavor == Flavor::SqlServer => self.collated(call("plus")),
            Plus => call("plus"),
            Minus => call("minus"),
            Multiply => call("times"),
            Modulo => call("mod"),
            Divide if self.keeps_fraction(left) || self.keeps_fraction(right) => call("ratio"),
            Divide => call("quotient"),
            MyIntegerDivide => self.library("trunc", &[call("ratio")]),
            StringConcat if self.flavor == Flavor::Oracle => call("concat"),
            StringConcat if self.flavor != Flavor::MySql => format!("({left} || {right})"),
            BitwiseAnd | BitwiseOr => format!("({left} {operator} {right})"),
            Arrow | LongArrow if self.flavor == Flavor::Sqlite => {
                format!("{left} {operator} {right}")
            }
            Arrow if self.flavor == Flavor::Postgres => format!("({left} -> {right})"),
            // SQLite's gives a number for a number or for `true`, and PostgreSQL's gives text.
            LongArrow if self.flavor == Flavor::Postgres => {
                let json = format!("({left} -> {right})");
                let text =
                    format!("iif(json_type({json}) IN ('text', 'null'), {json} ->> '$', {json})");
                format!("CAST({text} AS TEXT)")
            }
            PGLikeMatch => like(false, self.collation(left)),
            PGNotLikeMatch => like(true, self.collation(left)),
            PGILikeMatch => like(false, Collation::CASELESS),
            PGNotILikeMatch => like(true, Collation::CASELESS),
            _ => return Err(unknown(&operator.to_string())),
        })
    }

    /// Whether the server divides it as a decimal, although SQLite may hold it as an integer.
    pub fn keeps_fraction(&self, operand: &Expr) -> bool {
        let sql = operand.to_string();
        let is_decimal = |name: String| {
            let kind = self.columns.get(name.as_str()).map(|rules| rules.kind);
            matches!(kind, Some(DataType::Decimal(_)))
        };
        let mut tokens = lexer::tokens(&sql, Flavor::Sqlite);
        matches!(self.flavor, Flavor::MySql | Flavor::Oracle)
            || !key(&sql).starts_with("count(") && tokens.any(|it| is_decimal(key(&it.value())))
    }

    fn like(
        &self,
        is_negated: bool,
        text: &Expr,
        pattern: &Expr,
        escape: Option<&Expr>,
        collation: Collation,
    ) -> String {
        let usual = if matches!(self.flavor, Flavor::Postgres | Flavor::MySql) { "\\" } else { "" };
        let escape = escape.map_or_else(|| text_sql(usual), Expr::to_string);
        let folded = |text: &Expr| function::folded(&text.to_string(), collation);
        let call = self.library("like", &[folded(text), folded(pattern), escape]);
        if is_negated { format!("(NOT {call})") } else { call }
    }

    /// Computed text, which is compared as the database's own.
    pub fn collated(&self, sql: String) -> String {
        match self.builder.settings.collation {
            collation if collation == Collation::default() => sql,
            collation => format!("({sql} COLLATE {})", collation.name()),
        }
    }
}

/// Whether a finished expression names the zone in which timestamps are stored.
pub(super) fn is_utc(zone: &str) -> bool {
    matches!(key(zone).as_str(), "'utc'" | "cast('utc' as text)")
}

fn is_plain(field: &CeilFloorKind) -> bool {
    matches!(field, CeilFloorKind::DateTimeField(DateTimeField::NoDateTime))
}

fn quoted_name(name: &Ident) -> String {
    if name.value.starts_with('`') { name.value.clone() } else { identifier(&name.value) }
}

/// The last part of a name, in lower case and without quotes.
pub(super) fn last_name(name: &ObjectName) -> String {
    name.0.last().map(|part| key(&part.to_string().replace('`', ""))).unwrap_or_default()
}

fn value_sql(value: &Value) -> Outcome<String> {
    match value {
        Value::SingleQuotedString(text) => Ok(text_sql(text)),
        Value::Number(_, false) | Value::HexStringLiteral(_) | Value::Boolean(_) | Value::Null => {
            Ok(value.to_string())
        }
        other => Err(unknown(&other.to_string())),
    }
}

/// What `ARRAY[…]` or a subquery holds.
fn elements(list: &Expr) -> Outcome<String> {
    let sql = list.to_string();
    let inner = sql.trim_start_matches('(');
    let depth = sql.len() - inner.len();
    match inner.strip_prefix(&format!("{CALL}('array', ")) {
        Some(elements) => elements
            .strip_suffix(&")".repeat(depth + 1))
            .map(String::from)
            .ok_or_else(|| unknown(&sql)),
        None if depth > 0 && inner.starts_with("SELECT ") => {
            Ok(sql[1..].strip_suffix(')').unwrap_or(&sql).into())
        }
        None => Err(unknown(&sql)),
    }
}
