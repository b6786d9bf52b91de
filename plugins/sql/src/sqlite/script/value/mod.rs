//! Other systems' types, and the value that each makes of what it is given.

pub(super) mod collation;
pub(super) mod interval;
pub(super) mod mask;
pub(super) mod time;

use rusqlite::types::Value;

use super::control::session::Session;
use crate::lexer::Flavor;
use crate::source::type_tag;
use crate::{cells, schema};
use interval::Interval;
use time::Moment;

/// A declared type, as far as it decides what is stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum DataType {
    /// Its values are stored as they are given.
    #[default]
    Other,
    Integer,
    /// With its digits after the point, if they are fixed.
    Decimal(Option<u8>),
    Float,
    /// PostgreSQL's, which is written with a currency sign.
    Money,
    Boolean,
    /// MySQL's `BIT`, which is a number.
    Bits,
    Text,
    /// Text whose trailing spaces do not count.
    Char,
    Uuid,
    Bytes,
    Year,
    Date,
    /// Oracle's `DATE`, which may hold a time of day.
    DateAndTime,
    /// With its digits after the second.
    Timestamp(u8),
    /// A timestamp that is stored in UTC.
    Instant(u8),
    Time,
    Interval,
}

/// Why a value has no stored form.
#[derive(Debug)]
pub(super) enum ConversionError {
    /// The server would refuse it, and its row, or reads it by a rule that is not known here.
    Invalid(String),
    /// The server holds it, and SQLite cannot.
    Unheld(String),
}

impl ConversionError {
    pub fn reason(self) -> String {
        match self {
            Self::Invalid(reason) | Self::Unheld(reason) => reason,
        }
    }
}

impl DataType {
    pub fn of(declared: &str, flavor: Flavor) -> Self {
        let declared = declared.to_ascii_lowercase();
        let mut words = declared.split(|c: char| !c.is_alphanumeric() && c != '_');
        let name = words.next().unwrap_or_default();
        let sizes: Vec<u8> = words.filter_map(|word| word.parse().ok()).collect();
        let is_mysql = flavor == Flavor::MySql;
        let digits = sizes.first().copied().unwrap_or(if is_mysql { 0 } else { 9 });
        let has_zone = declared.contains("zone") && !declared.contains("without");
        match name {
            _ if declared.contains('[') || declared.ends_with("array") => Self::Other,
            "date" if flavor == Flavor::Oracle => Self::DateAndTime,
            "date" => Self::Date,
            "timestamp" if flavor == Flavor::SqlServer => Self::Other,
            "timestamp" if has_zone || is_mysql => Self::Instant(digits),
            "timestamptz" | "datetimeoffset" => Self::Instant(digits),
            "timestamp" | "datetime" | "datetime2" | "smalldatetime" => Self::Timestamp(digits),
            "time" if !has_zone => Self::Time,
            "interval" => Self::Interval,
            "year" => Self::Year,
            "bit" if is_mysql => Self::Bits,
            "bit" if flavor == Flavor::SqlServer || sizes.iter().all(|&it| it == 1) => {
                Self::Boolean
            }
            "bool" | "boolean" if !is_mysql => Self::Boolean,
            "int" | "integer" | "smallint" | "tinyint" | "mediumint" | "bigint" | "int2"
            | "int4" | "int8" | "serial" | "smallserial" | "bigserial" | "signed" | "unsigned"
            | "bool" | "boolean" => Self::Integer,
            "money" if flavor == Flavor::Postgres => Self::Money,
            "money" | "smallmoney" => Self::Decimal(Some(4)),
            "numeric" | "decimal" | "dec" | "number" => Self::Decimal(match sizes[..] {
                [_, scale] => Some(scale),
                [] if !is_mysql && flavor != Flavor::SqlServer => None,
                _ => Some(0),
            }),
            "real" | "float" | "float4" | "float8" | "double" | "binary_float"
            | "binary_double" => Self::Float,
            "uuid" | "uniqueidentifier" => Self::Uuid,
            "bytea" | "blob" | "tinyblob" | "mediumblob" | "longblob" | "binary" | "varbinary"
            | "image" | "raw" => Self::Bytes,
            "char" | "nchar" | "character" | "bpchar" if !declared.contains("varying") => {
                Self::Char
            }
            "set" | "json" | "jsonb" | "xml" | "varbit" | "bit" => Self::Text,
            _ if type_tag(name) == Some(schema::TEXT) => Self::Text,
            _ => Self::Other,
        }
    }

    pub fn is_text(self) -> bool {
        matches!(self, Self::Text | Self::Char | Self::Uuid)
    }

    pub fn is_time(self) -> bool {
        use DataType::*;
        matches!(self, Date | DateAndTime | Timestamp(_) | Instant(_) | Time | Interval)
    }

    /// The value that the server stores for `value`.
    pub fn convert(self, value: Value, session: &Session) -> Result<Value, ConversionError> {
        let flavor = session.flavor;
        match (self, value) {
            (_, Value::Null) => Ok(Value::Null),
            (_, Value::Text(text)) if text.is_empty() && flavor == Flavor::Oracle => {
                Ok(Value::Null)
            }
            (Self::Other, value) => Ok(value),
            (_, Value::Text(text)) => self.read(text, session),
            (Self::Bytes, value) => Ok(value),
            (Self::Bits | Self::Integer | Self::Boolean, Value::Blob(bytes)) => bits(&bytes),
            (Self::Date | Self::Timestamp(_), Value::Blob(bytes))
                if flavor == Flavor::SqlServer
                    && let Some(civil) = time::unpacked(&bytes, self == Self::Date) =>
            {
                self.read(time::timestamp_text(civil), session)
            }
            (_, Value::Blob(bytes)) => match String::from_utf8(bytes) {
                Ok(text) if flavor != Flavor::SqlServer => self.read(text, session),
                _ => Err(ConversionError::Unheld("one of its values is bytes and not text".into())),
            },
            (Self::Integer | Self::Bits, value @ Value::Integer(_)) => Ok(value),
            (Self::Boolean, Value::Integer(number)) => Ok(Value::Integer((number != 0).into())),
            (Self::Year, Value::Integer(0)) => Ok(Value::Integer(0)),
            (Self::Integer, Value::Real(number)) if flavor == Flavor::SqlServer => {
                whole(number.trunc())
            }
            (Self::Float, value @ Value::Real(_)) => Ok(value),
            (_, value) => self.read(text_of(&value), session),
        }
    }

    fn read(self, mut text: String, session: &Session) -> Result<Value, ConversionError> {
        let flavor = session.flavor;
        let invalid =
            |what: &str| ConversionError::Invalid(format!("{} is not {what}", excerpt(&text)));
        let trimmed = match (text.trim(), self) {
            ("", Self::Integer | Self::Float) if flavor == Flavor::SqlServer => "0",
            ("", _) if flavor == Flavor::SqlServer && self.is_time() => "1900-01-01",
            (trimmed, _) => trimmed,
        };
        let number = || trimmed.parse::<f64>().map_err(|_| invalid("a number"));
        Ok(match self {
            Self::Other | Self::Text => text.into(),
            Self::Char => {
                text.truncate(text.trim_end_matches(' ').len());
                text.into()
            }
            Self::Uuid if flavor == Flavor::SqlServer => text.to_ascii_uppercase().into(),
            Self::Uuid => text.to_ascii_lowercase().into(),
            Self::Bytes => match text.strip_prefix("\\x").map(hex::decode) {
                Some(Ok(bytes)) if flavor == Flavor::Postgres => bytes.into(),
                _ => text.into(),
            },
            Self::Bits => bits(text.as_bytes())?,
            Self::Boolean => match trimmed.to_ascii_lowercase().as_str() {
                "t" | "true" | "y" | "yes" | "on" | "1" => Value::Integer(1),
                "f" | "false" | "n" | "no" | "off" | "0" => Value::Integer(0),
                _ => return Err(invalid("true or false")),
            },
            Self::Integer | Self::Decimal(Some(0)) => match trimmed.parse() {
                Ok(exact) => Value::Integer(exact),
                Err(_) => whole(number()?.round())?,
            },
            Self::Decimal(None) if flavor == Flavor::Oracle && trimmed.parse::<i64>().is_ok() => {
                Self::Integer.read(text, session)?
            }
            Self::Float | Self::Decimal(_) if number().is_ok_and(f64::is_nan) => {
                return Err(ConversionError::Unheld("SQLite cannot hold its value NaN".into()));
            }
            Self::Float | Self::Decimal(None) => number()?.into(),
            Self::Decimal(Some(scale)) => rounded(number()?, scale.into()).into(),
            Self::Money => {
                let amount = number().ok().map(|plain| rounded(plain, 2));
                let [point, comma] = cells::numbers(&text);
                amount.or(point).or(comma).ok_or_else(|| invalid("a sum of money"))?.into()
            }
            Self::Year => match trimmed.parse().map_err(|_| invalid("a year"))? {
                year @ 0..100 if trimmed.len() < 4 => time::full_year(year, flavor).into(),
                year => year.into(),
            },
            Self::Time => time::of_day(trimmed, flavor).ok_or_else(|| invalid("a time"))?.into(),
            Self::Interval => {
                Interval::read(trimmed).ok_or_else(|| invalid("an interval"))?.to_string().into()
            }
            _ if time::is_no_date(trimmed, flavor) => text.into(),
            _ if trimmed.ends_with(" BC") || time::is_word(trimmed, flavor) => {
                return Err(ConversionError::Unheld(format!(
                    "SQLite has no date {}",
                    excerpt(&text)
                )));
            }
            Self::Date | Self::DateAndTime | Self::Timestamp(_) | Self::Instant(_) => {
                let moment = Moment::read(trimmed, flavor, session.date_order);
                let stored = moment.and_then(|moment| self.stored(moment, session));
                stored.ok_or_else(|| invalid("a date"))?.into()
            }
        })
    }

    /// A date or a timestamp as the text that SQLite's date functions read.
    fn stored(self, moment: Moment, session: &Session) -> Option<String> {
        let rounds = session.flavor != Flavor::MySql;
        let civil = match self {
            Self::Instant(_) => moment.in_utc(session.zone.as_ref())?,
            _ => moment.civil,
        };
        Some(match self {
            Self::Timestamp(digits) | Self::Instant(digits) => {
                time::timestamp_text(time::with_digits(civil, digits, rounds)?)
            }
            Self::DateAndTime => time::shortest_text(time::with_digits(civil, 0, false)?),
            _ => civil.date().to_string(),
        })
    }
}

/// Rounds half away from zero by the decimal digits, as the servers do, so 1.005 gives 1.01.
pub(super) fn rounded(number: f64, places: i32) -> f64 {
    let shift = |number: f64, by: i32| format!("{number}e{by}").parse().unwrap_or(number);
    if !(-18..=18).contains(&places) || number.abs() > 1e18 {
        return number;
    }
    let scale = 10_f64.powi(places);
    if places >= 0 && (number * scale).round() / scale == number {
        return number;
    }
    shift(shift(number, places).round(), -places)
}

/// The one number after a type's name, as in `varchar(20)`.
pub(super) fn size_of_type(declared: &str) -> Option<usize> {
    declared.split_once('(')?.1.split([')', ' ']).next()?.parse().ok()
}

fn whole(number: f64) -> Result<Value, ConversionError> {
    if number.abs() < i64::MAX as f64 {
        return Ok(Value::Integer(number as i64));
    }
    Err(ConversionError::Unheld(format!("SQLite cannot hold the digits of its value {number:e}")))
}

fn bits(bytes: &[u8]) -> Result<Value, ConversionError> {
    let add = |sum: i64, byte: &u8| sum.checked_mul(256)?.checked_add(i64::from(*byte));
    let number = bytes.iter().try_fold(0, add).map(Value::Integer);
    number.ok_or_else(|| ConversionError::Unheld("one of its values has more than 63 bits".into()))
}

/// A value as text. Bytes are given in hexadecimal.
pub(super) fn text_of(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::Integer(number) => number.to_string(),
        Value::Real(number) => number.to_string(),
        Value::Text(text) => text.clone(),
        Value::Blob(bytes) => hex::encode(bytes),
    }
}

/// The start of a text, in quotes, for a message.
pub(super) fn excerpt(text: &str) -> String {
    format!("{:?}", cells::excerpt(text))
}
