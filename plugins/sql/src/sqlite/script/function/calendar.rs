//! Functions of dates. Each gives `None` for arguments that it does not know.

use jiff::civil::{Date, DateTime, Time};
use jiff::{SignedDuration, Timestamp, ToSpan};
use rusqlite::types::Value;

use super::arithmetic::later;
use super::{integer, number};
use crate::lexer::Flavor;
use crate::sqlite::script::control::session::Session;
use crate::sqlite::script::value::interval::Interval;
use crate::sqlite::script::value::time::{self, Moment};
use crate::sqlite::script::value::{mask, text_of};

const EPOCH: DateTime = DateTime::constant(1970, 1, 1, 0, 0, 0, 0);

pub(super) fn call(name: &str, arguments: &[Value], session: &Session) -> Option<Value> {
    let flavor = session.flavor;
    let moment = |value: &Value| Moment::read(&text_of(value), flavor, session.date_order);
    let civil = |value: &Value| Some(moment(value)?.civil);
    let shifted = |start, unit: &str, count: f64| {
        later(&moment(start)?, Interval::unit(unit)?.times(count)?, true)
    };
    Some(match (name, arguments) {
        ("interval", [count, unit]) => {
            Interval::unit(&unit_of(unit))?.times(number(count)?)?.to_string().into()
        }
        ("to_timestamp" | "from_unixtime", [seconds]) if flavor != Flavor::Oracle => {
            let since = SignedDuration::try_from_secs_f64(number(seconds)?).ok()?;
            let instant = Timestamp::from_duration(since).ok()?;
            time::timestamp_text(session.zone.as_ref()?.to_datetime(instant)).into()
        }
        ("to_date" | "to_timestamp", [text]) => time::shortest_text(civil(text)?).into(),
        ("to_date" | "to_timestamp" | "str_to_date", [text, Value::Text(mask), ..]) => {
            let read = mask::read(&text_of(text), mask, flavor)?;
            let civil = if read.zone.is_some() { read.in_utc(None)? } else { read.civil };
            match name {
                "to_date" if flavor == Flavor::Oracle => time::shortest_text(civil),
                "to_date" => civil.date().to_string(),
                "str_to_date" if !read.has_time => civil.date().to_string(),
                _ => time::timestamp_text(civil),
            }
            .into()
        }
        ("to_char", [value, Value::Text(mask)]) => mask::write(civil(value)?, mask, flavor)?.into(),
        ("year" | "quarter" | "month" | "day" | "hour" | "minute", [value]) => {
            part(name, civil(value)?)?
        }
        ("date_part", [unit, value]) => match Interval::read(&text_of(value)) {
            Some(interval) if !time::starts_with_date(&text_of(value)) => {
                interval_part(&unit_of(unit), interval)?
            }
            _ if flavor == Flavor::Postgres => {
                number(&part(&unit_of(unit), civil(value)?)?)?.into()
            }
            _ => part(&unit_of(unit), civil(value)?)?,
        },
        ("date_trunc", [unit, value]) => {
            time::timestamp_text(start_of(&unit_of(unit), civil(value)?)?).into()
        }
        ("trunc", [value]) => civil(value)?.date().to_string().into(),
        ("trunc", [value, unit]) => {
            time::shortest_text(start_of(&unit_of(unit), civil(value)?)?).into()
        }
        ("last_day", [value]) => civil(value)?.date().last_of_month().to_string().into(),
        ("dateadd", [unit, count, start]) => {
            shifted(start, &unit_of(unit), number(count)?.trunc())?
        }
        ("add_months", [start, count]) => {
            let end = shifted(start, "month", integer(count)? as f64)?;
            let start = civil(start)?;
            let is_last = start.day() == start.days_in_month();
            if is_last { time::shortest_text(civil(&end)?.last_of_month()).into() } else { end }
        }
        ("to_days", [value]) => units_between("day", DateTime::ZERO, civil(value)?)?,
        ("datediff", [end, start]) => {
            units_between("day", civil(start)?.start_of_day(), civil(end)?.start_of_day())?
        }
        // SQL Server counts the boundaries that are crossed. Its weeks start on Sunday.
        ("datediff", [unit, start, end]) => {
            let unit = Some(unit_of(unit)).filter(|unit| unit != "week")?;
            units_between(&unit, start_of(&unit, civil(start)?)?, start_of(&unit, civil(end)?)?)?
        }
        ("timestampdiff", [unit, start, end]) => {
            units_between(&unit_of(unit), civil(start)?, civil(end)?)?
        }
        _ => return None,
    })
}

/// A unit's full name.
fn unit_of(name: &Value) -> String {
    let name = text_of(name).to_ascii_lowercase();
    match name.as_str() {
        "yy" | "yyyy" => "year",
        "q" | "qq" => "quarter",
        "m" | "mm" => "month",
        "wk" | "ww" => "week",
        "d" | "dd" => "day",
        "hh" => "hour",
        "mi" | "n" => "minute",
        "s" | "ss" => "second",
        full => full.trim_end_matches('s'),
    }
    .into()
}

fn part(unit: &str, civil: DateTime) -> Option<Value> {
    Some(Value::Integer(match unit {
        "year" => civil.year().into(),
        "quarter" => ((civil.month() + 2) / 3).into(),
        "month" => civil.month().into(),
        "day" => civil.day().into(),
        "hour" => civil.hour().into(),
        "minute" => civil.minute().into(),
        "dow" => civil.weekday().to_sunday_zero_offset().into(),
        "isodow" => civil.weekday().to_monday_one_offset().into(),
        "doy" => civil.day_of_year().into(),
        "epoch" => return Some(civil.duration_since(EPOCH).as_secs_f64().into()),
        _ => return None,
    }))
}

fn interval_part(unit: &str, interval: Interval) -> Option<Value> {
    let minutes = interval.microseconds / 60_000_000;
    Some(Value::Real(match unit {
        "epoch" if interval.months.abs() < 12 => interval.length() as f64 / 1e6,
        "day" => interval.days as f64,
        "hour" => (minutes / 60) as f64,
        "minute" => (minutes % 60) as f64,
        _ => return None,
    }))
}

fn start_of(unit: &str, civil: DateTime) -> Option<DateTime> {
    let day = civil.date();
    let at = |minute, second| Time::new(civil.hour(), minute, second, 0).ok();
    Some(match unit {
        "year" => day.first_of_year().into(),
        "quarter" => Date::new(day.year(), (day.month() - 1) / 3 * 3 + 1, 1).ok()?.into(),
        "month" => day.first_of_month().into(),
        "week" => day.checked_sub(day.weekday().to_monday_zero_offset().days()).ok()?.into(),
        "day" => day.into(),
        "hour" => day.to_datetime(at(0, 0)?),
        "minute" => day.to_datetime(at(civil.minute(), 0)?),
        "second" => day.to_datetime(at(civil.minute(), civil.second())?),
        _ => return None,
    })
}

/// The whole units from one moment to another.
fn units_between(unit: &str, start: DateTime, end: DateTime) -> Option<Value> {
    if end < start {
        return Some(Value::Integer(-integer(&units_between(unit, end, start)?)?));
    }
    let unit = Interval::unit(unit)?;
    if unit.months == 0 {
        let count = Interval::between(start, end).length() / unit.length();
        return Some(Value::Integer(count as i64));
    }
    let months = |civil: DateTime| i64::from(civil.year()) * 12 + i64::from(civil.month());
    let is_short = (end.day(), end.time()) < (start.day(), start.time());
    Some(Value::Integer((months(end) - months(start) - i64::from(is_short)) / unit.months))
}
