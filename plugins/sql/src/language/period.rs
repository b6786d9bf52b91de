//! A date column is compared with a year, month or day as it stands, so `born = 2023` takes the
//! year of `born`. The renderer adds that part, and the encoder leaves it out.

use namebound_entity::{Entity, Likeness, Request, name_words};

use super::{Expr, Kw, Literal, Role, Tables, date, number};
use crate::cells::{Form, Reading};
use crate::schema;

const PERIODS: [&str; 8] =
    ["day", "week", "month", "quarter", "year", "today", "yesterday", "tomorrow"];

/// The part of a date column to compare, when all `objects` are coarser than it is.
/// No date equals `2023`, and no noon is on or before its own day.
pub fn coarser_part(
    tables: &Tables,
    request: &Request,
    subject: &Expr,
    test: Kw,
    objects: &[Expr],
) -> Option<Kw> {
    let id = match subject {
        Expr::Apply(Kw::Min | Kw::Max, operands) => operands[0].column()?,
        _ => subject.column()?,
    };
    let column = &tables[id];
    let part = precision(request, test, objects)?;
    let is_needed = match (part, test) {
        (Kw::Date, Kw::Less | Kw::AtLeast) => false,
        // The next 7 days start with today, so they end as the seventh day from now begins.
        (Kw::Date, Kw::Between) if ends_days_ahead(objects) => false,
        (Kw::Date, _) => holds_times_of_day(column),
        _ => time_form(column).is_some() || !has_word(column, &["year", "month"]),
    };
    let applies = holds_dates(column) && test.role() != Role::Pattern;
    let is_read = match Reading::of(column).form {
        Form::Dates(dates) => !dates.is_ambiguous,
        Form::Mixed { start_with_years, .. } => start_with_years && part == Kw::Year,
        _ => false,
    };
    (applies && is_needed && (is_read || !are_stored(request, subject, objects))).then_some(part)
}

/// Whether each object is a value that the subject's column stores just so.
pub fn are_stored(request: &Request, subject: &Expr, objects: &[Expr]) -> bool {
    objects.iter().all(|object| {
        let mut found = request.values().iter().filter(|it| it.likeness == Likeness::Exact);
        found.any(|it| Some(it.entity) == subject.column() && Some(&it.words) == object.words())
    })
}

/// The test that the request means where it names one end of a period: all of March is before the
/// end of March, and none of it before its start.
pub fn at_edge(request: &Request, test: Kw, objects: &[Expr]) -> Kw {
    let words = Vec::from_iter(request.words().map(str::to_lowercase));
    let word = |at: usize| words.get(at).map_or("", String::as_str);
    let is_edge = |at: &usize| date::EDGES.contains(&word(*at)) && word(at + 1) == "of";
    // Whether the words after an edge are the object's.
    let names_object = |at: &usize| match objects {
        [Expr::Literal(Literal::Text(own) | Literal::Number(own, _))] => {
            (at.saturating_sub(1)..=at + 4).contains(&own.start) && own.end > at + 2
        }
        [Expr::Apply(..)] => (at + 2..at + 5).any(|at| PERIODS.contains(&word(at))),
        _ => false,
    };
    let Some(at) = (1..words.len()).filter(is_edge).find(names_object) else { return test };
    let lead = if word(at - 1) == "the" { word(at.saturating_sub(2)) } else { word(at - 1) };
    let is_earlier = match test {
        Kw::Less | Kw::AtMost => true,
        Kw::Greater | Kw::AtLeast => false,
        Kw::Equal if ["before", "by", "until", "till"].contains(&lead) => true,
        Kw::Equal if ["after", "since"].contains(&lead) => false,
        _ => return test,
    };
    match (is_earlier, word(at) == "end") {
        (true, true) => Kw::AtMost,
        (true, false) => Kw::Less,
        (false, true) => Kw::Greater,
        (false, false) => Kw::AtLeast,
    }
}

fn ends_days_ahead(objects: &[Expr]) -> bool {
    match objects.last() {
        Some(Expr::Apply(Kw::DaysAhead, count)) => count[0] != Expr::constant(Kw::One),
        Some(Expr::Apply(
            Kw::WeeksAhead | Kw::MonthsAhead | Kw::QuartersAhead | Kw::YearsAhead,
            _,
        )) => true,
        _ => false,
    }
}

/// The part of a date that all the objects of a test name.
pub fn precision(request: &Request, test: Kw, objects: &[Expr]) -> Option<Kw> {
    if let Some(spans) = spans(request, test, objects) {
        let has_length = |form: &str| spans.iter().all(|[first, _]| first.len() == form.len());
        let months = has_length("YYYY-MM").then_some(Kw::YearMonth);
        return months.or(has_length("YYYY-MM-DD").then_some(Kw::Date));
    }
    if test == Kw::Between
        && objects[0].head() == Some(Kw::StartOfWeek)
        && objects[1].head() == Some(Kw::Today)
    {
        return Some(Kw::Date);
    }
    let part = named_part(request, objects.first()?)?;
    objects.iter().all(|object| named_part(request, object) == Some(part)).then_some(part)
}

/// The first and last ISO month or day of each object, if all are text that names some.
pub fn spans(request: &Request, test: Kw, objects: &[Expr]) -> Option<Vec<[String; 2]>> {
    let text = |object: &Expr| request.slice(object.text()?.clone());
    let span = |text: &str| match &date::readings(text)[..] {
        [only] => Some([only.clone(), only.clone()]),
        _ => date::months(text),
    };
    if let (Kw::Between, [low, high]) = (test, objects) {
        let low = text(low)?;
        let high = span(text(high)?)?;
        let borrowed = || date::start_of_range(low, &high[0]).map(|start| [start.clone(), start]);
        return Some(vec![span(low).or_else(borrowed)?, high]);
    }
    let spans = objects.iter().map(|object| span(text(object)?));
    spans.collect::<Option<Vec<_>>>().filter(|spans| !spans.is_empty())
}

fn named_part(request: &Request, value: &Expr) -> Option<Kw> {
    use Kw::*;
    let is_a_year = |text: &str| text.len() == "YYYY".len() && number::is_whole(text);
    match value {
        Expr::Literal(Literal::Number(_, digits)) => is_a_year(digits).then_some(Year),
        Expr::Literal(Literal::Text(words)) => {
            let text = request.slice(words.clone())?;
            let reads_as = |part| number::read_run(request, words, part).is_some();
            let by_name = [Month, Weekday, Quarter].into_iter().find(|&part| reads_as(Some(part)));
            match &date::readings(text)[..] {
                [only] if only.len() == "YYYY-MM".len() => Some(YearMonth),
                [only] if only.len() == "YYYY-MM-DD".len() => Some(Date),
                _ if is_a_year(text) => Some(Year),
                _ => by_name.filter(|_| !reads_as(None)),
            }
        }
        Expr::Apply(part @ (Year | YearQuarter | YearMonth | Month | StartOfWeek), of)
            if is_relative(&of[0]) =>
        {
            Some(*part)
        }
        _ => value.head()?.gives_a_date().then_some(Date),
    }
}

/// Whether a value is now, or counted from now.
pub fn is_relative(value: &Expr) -> bool {
    value.head().is_some_and(|head| matches!(head.role(), Role::Clock | Role::Ago))
}

/// How the source found a column's dates to be written.
pub fn time_form(column: &Entity) -> Option<&str> {
    column.properties.get(schema::TIME_FORM).map(String::as_str)
}

/// Whether a column holds dates. Without values to go by, its type and name tell.
pub fn holds_dates(column: &Entity) -> bool {
    match Reading::of(column).form {
        Form::Unknown => {}
        form => return matches!(form, Form::Dates(_) | Form::Mixed { are_dates: true, .. }),
    }
    // SQLite has no date type, so text columns with such names hold most of its dates.
    let is_named_so = has_word(column, &["date"]) || is_named_as_a_moment(column);
    let is_iso = |value: &String| {
        let day: String = value.chars().take("YYYY-MM-DD".len()).collect();
        day.is_empty() || date::readings(&day).contains(&day)
    };
    (column.has_tag(schema::TIME) || is_named_so && !column.has_tag(schema::NUMBER))
        && time_form(column) != Some(schema::OTHER_FORM)
        && column.values.iter().all(is_iso)
}

/// Whether a column's numbers look like years.
pub fn are_years(form: &Form) -> bool {
    matches!(form, Form::Numbers(it) if it.are_whole && it.least >= 1000.0 && it.most <= 2200.0)
}

pub fn holds_times_of_day(column: &Entity) -> bool {
    schema::is_declared(column, &["time"])
        || time_form(column) == Some(schema::ISO_TIMESTAMP)
        || is_named_as_a_moment(column)
        || column.values.iter().any(|value| value.contains(':'))
}

fn is_named_as_a_moment(column: &Entity) -> bool {
    has_word(column, &["timestamp", "datetime"])
        || name_words(&column.name).last().is_some_and(|word| word == "at")
}

fn has_word(column: &Entity, words: &[&str]) -> bool {
    name_words(&column.name).iter().any(|word| words.contains(&word.as_str()))
}

/// A shift such as `DAYS AGO`, in the unit that the request has after the copied `count`, or in
/// "the past hour". A pack that has seldom seen hours writes days for them.
pub fn in_stated_unit(shift: Kw, count: &Literal, request: &Request) -> Option<Kw> {
    let unit = match count {
        Literal::Number(words, _) => request.slice(words.end..words.end + 1)?.to_uppercase(),
        _ if count.number() == Some("1") && spans_only_an_hour(request) => "HOUR".into(),
        _ => return None,
    };
    let (_, direction) = shift.text().split_once(' ')?;
    let wanted = format!("{}S {direction}", unit.trim_end_matches('S'));
    Kw::with_role(Role::Ago).find(|other| other.text() == wanted)
}

fn spans_only_an_hour(request: &Request) -> bool {
    let words = Vec::from_iter(request.words().take(request.typed_len()).map(str::to_lowercase));
    let is_hour =
        |pair: &[String]| ["past", "last", "next"].contains(&&*pair[0]) && pair[1] == "hour";
    words.windows(2).any(is_hour)
        && !words.iter().any(|it| PERIODS.contains(&it.trim_end_matches('s')))
}
