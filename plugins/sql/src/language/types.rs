//! The types of values, as far as a strict dialect tells them apart.

use namebound_entity::Entity;

use super::{Expr, Item, Kw, Literal, Query, Role, Select, Tables};
use crate::cells::{Form, Reading};
use crate::schema;

/// The numbers come narrowest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Type {
    Whole,
    Decimal,
    Float,
    Money,
    Text,
    Boolean,
    Date,
    Timestamp,
    /// A declared type that is none of those, such as an enum, a UUID or an interval.
    Other,
    Unknown,
}

impl Type {
    pub fn of_column(column: &Entity) -> Self {
        let Some(declared) = schema::declared_type(column) else {
            return if column.has_tag(schema::TEXT) { Self::Text } else { Self::Unknown };
        };
        // Integers and text may be tagged for what they hold, but keep their type.
        let tag = match crate::source::type_tag(&declared) {
            _ if column.has_tag(schema::TEXT) => Some(schema::TEXT),
            tag => tag,
        };

        let has = |parts: &[&str]| parts.iter().any(|part| declared.contains(part));
        match () {
            () if has(&["enum"]) => Self::Other,
            () if tag == Some(schema::BOOLEAN) && has(&["bool"]) => Self::Boolean,
            () if tag == Some(schema::BOOLEAN) && has(&["int"]) => Self::Whole,
            () if tag == Some(schema::TEXT) && has(&["char", "text", "clob", "string"]) => {
                Self::Text
            }
            () if tag == Some(schema::TIME) && has(&["timestamp", "datetime"]) => Self::Timestamp,
            () if tag == Some(schema::TIME) && has(&["date"]) => Self::Date,
            () if tag != Some(schema::NUMBER) => Self::Other,
            () if has(&["money"]) => Self::Money,
            () if has(&["real", "floa", "doub"]) => Self::Float,
            () if has(&["num", "dec"]) => Self::Decimal,
            () => Self::Whole,
        }
    }

    /// The type of a value in a select whose inner query has columns of the types `inner`.
    pub fn of(tables: &Tables, inner: &[Self], value: &Expr) -> Self {
        match value {
            Expr::Column(column) | Expr::Through(_, column) | Expr::Outer(column) => {
                Self::of_column(&tables[*column])
            }
            Expr::Output(output) => inner.get(output.position).copied().unwrap_or(Self::Unknown),
            Expr::Subquery(query) => Self::of_results(tables, query).pop().unwrap_or(Self::Unknown),
            Expr::Literal(literal) => Self::of_literal(literal),
            Expr::Apply(Kw::Min | Kw::Max | Kw::Previous, operands)
                if let Some(read) =
                    operands[0].column().and_then(|it| Self::once_read(&tables[it])) =>
            {
                read
            }
            Expr::Apply(keyword, operands) => {
                Self::of_call(*keyword, operands, &|operand| Self::of(tables, inner, operand))
            }
        }
    }

    /// The type of what a column holds, where that is stored as another.
    fn once_read(column: &Entity) -> Option<Self> {
        let stored = Self::of_column(column);
        match Reading::of(column).form {
            _ if stored != Self::Text && !stored.is_number() => None,
            Form::Dates(dates) => Some(if dates.has_times { Self::Timestamp } else { Self::Date }),
            Form::Numbers(_) | Form::Clock(_) | Form::Version(_) if stored == Self::Text => {
                Some(Self::Decimal)
            }
            _ => None,
        }
    }

    /// The types of the columns of a select's inner query, if it has one.
    pub fn of_inner(tables: &Tables, select: &Select) -> Vec<Self> {
        select.inner.as_ref().map(|inner| Self::of_results(tables, inner)).unwrap_or_default()
    }

    fn of_results(tables: &Tables, query: &Query) -> Vec<Self> {
        let inner = Self::of_inner(tables, &query.first);
        let values = query.first.items.iter().map_while(Item::value);
        values.map(|value| Self::of(tables, &inner, value)).collect()
    }

    fn of_literal(literal: &Literal) -> Self {
        match (literal, literal.number()) {
            (_, Some(digits)) if digits.contains('.') => Self::Decimal,
            (_, Some(_)) => Self::Whole,
            (Literal::Keyword(Kw::True | Kw::False), _) => Self::Boolean,
            (Literal::Keyword(Kw::Null), _) => Self::Unknown,
            _ => Self::Text,
        }
    }

    fn of_call(keyword: Kw, operands: &[Expr], of: &dyn Fn(&Expr) -> Self) -> Self {
        use Kw::*;
        let widest = || operands.iter().map(|it| of(it).as_number()).max().unwrap_or(Self::Unknown);
        match keyword {
            CountRows | CountIf | Count | Length | Instr | Integer | Age => Self::Whole,
            Rank | RankLowest | Tile | MonthsBetween | YearsBetween => Self::Whole,
            Concat | GroupConcat | YearQuarter | YearMonth | YearWeek | Bands => Self::Text,
            Lower | Upper | Trim | Substr | Replace => Self::Text,
            Real | Median | Percentile | Distance => Self::Float,
            Round | YearsSince | HoursBetween | MinutesBetween | SecondsBetween => Self::Decimal,
            Distinct | Per | Previous => of(&operands[0]),
            RunningTotal | GrandTotal => of(&operands[0]).as_number(),
            MovingAverage | Bucket => of(&operands[0]).as_number().max(Self::Decimal),
            Min | Max => match of(&operands[0]) {
                Self::Boolean => Self::Whole,
                own => own,
            },
            Coalesce | NullIf => Self::common(operands.iter().map(of)),
            Case => Self::common(operands.chunks(2).filter_map(<[Expr]>::last).map(of)),
            Avg | Divide | PercentOf => widest().max(Self::Decimal),
            Sum | Abs | Negative => widest(),
            _ if matches!(keyword.role(), Role::Additive | Role::Multiplicative) => widest(),
            _ if keyword == DaysBetween || keyword.is_date_part() => Self::Whole,
            _ if keyword.gives_a_time() => Self::Timestamp,
            _ if keyword.gives_a_date() => Self::Date,
            _ => Self::Unknown,
        }
    }

    /// The type that alternatives share: text if any is, and otherwise the widest.
    pub fn common(types: impl Iterator<Item = Self>) -> Self {
        let known: Vec<_> = types.filter(|kind| *kind != Self::Unknown).collect();
        match known.first() {
            None => Self::Unknown,
            Some(&first) if known.iter().all(|&kind| kind == first) => first,
            _ if known.contains(&Self::Text) => Self::Text,
            _ if known.contains(&Self::Timestamp) => Self::Timestamp,
            _ => known.into_iter().map(Self::as_number).max().unwrap_or(Self::Unknown),
        }
    }

    pub fn is_number(self) -> bool {
        self <= Self::Float
    }

    /// What it becomes in arithmetic.
    fn as_number(self) -> Self {
        match self {
            Self::Boolean => Self::Whole,
            Self::Text | Self::Money => Self::Decimal,
            Self::Date | Self::Timestamp => Self::Unknown,
            other => other,
        }
    }
}
