//! Reads dates as people write them.

use namebound_entity::word_spans;

use crate::calendar::{self, MONTHS};
use crate::cells;

const FILLERS: [&str; 11] = [",", ".", "-", "of", "the", "at", "on", "st", "nd", "rd", "th"];
/// The words that name one end of a period. They choose a test, and leave the period as it is.
pub const EDGES: [&str; 3] = ["end", "start", "beginning"];

/// Every ISO date, timestamp or year and month that `text` can mean: `3/5/2021` has two.
pub fn readings(text: &str) -> Vec<String> {
    let Some((fields, time)) = fields(text) else { return Vec::new() };
    use Field::*;
    let mut days = match (fields.as_slice(), &time) {
        (
            &[Year(year), Name(month) | Small(month)] | &[Name(month) | Small(month), Year(year)],
            None,
        ) => {
            let valid = (1..=12).contains(&month);
            return valid.then(|| format!("{year:04}-{month:02}")).into_iter().collect();
        }
        (
            &[Year(year), Name(month) | Small(month), Small(day)]
            | &[Name(month), Small(day), Year(year)]
            | &[Small(day), Name(month), Year(year)],
            _,
        ) => vec![(year, month, day)],
        (&[Small(one), Small(other), Year(year)], _) => {
            vec![(year, one, other), (year, other, one)]
        }
        _ => Vec::new(),
    };
    days.dedup();
    days.retain(|&(year, month, day)| calendar::day(year, month, day).is_some());
    let time = time.unwrap_or_default();
    days.iter().map(|(year, month, day)| format!("{year:04}-{month:02}-{day:02}{time}")).collect()
}

/// The first and last month of a quarter or half of a year, as in `Q1 2024`.
pub fn months(text: &str) -> Option<[String; 2]> {
    let text = text.to_lowercase();
    let mut year = None;
    let mut rank = None;
    let mut length = None;
    for word in word_spans(&text).into_iter().map(|span| &text[span]) {
        let (unit, digits) =
            word.split_at(word.find(|c: char| c.is_ascii_digit()).unwrap_or(word.len()));
        let repeats = match unit {
            "q" | "quarter" => length.replace(3).is_some(),
            "h" | "half" => length.replace(6).is_some(),
            _ if unit.is_empty()
                || FILLERS.contains(&unit)
                || EDGES.contains(&unit)
                || unit == "in" =>
            {
                false
            }
            _ => rank.replace(namebound_english::ordinal(unit)? as usize).is_some(),
        };
        let field = if digits.len() == 4 { &mut year } else { &mut rank };
        if repeats || !digits.is_empty() && field.replace(digits.parse().ok()?).is_some() {
            return None;
        }
    }
    let year = year?;
    let length = length?;
    let last = rank.filter(|rank| (1..=12 / length).contains(rank))? * length;
    Some([last + 1 - length, last].map(|month| format!("{year:04}-{month:02}")))
}

/// The start of a range that leaves the year, or also the month, to its ISO `end`: `March` in
/// `March to June 2023`, or `1` in `1 to 15 June 2023`.
pub fn start_of_range(text: &str, end: &str) -> Option<String> {
    let mut fields = end.split('-').map(|field| field.parse::<usize>().ok());
    let year = fields.next()??;
    let month = MONTHS.get(fields.next()??.checked_sub(1)?)?;
    let earlier = year.checked_sub(1)?;
    [format!("{text} {year}"), format!("{text} {month} {year}"), format!("{text} {earlier}")]
        .iter()
        .filter_map(|whole| <[String; 1]>::try_from(readings(whole)).ok())
        .map(|[start]| start)
        .find(|start| start.len() == end.len() && start.as_str() <= end)
}

/// The year, month and day of an ISO date.
pub fn numbers(day: &str) -> Option<[usize; 3]> {
    let fields: Option<Vec<usize>> = day.split('-').map(|field| field.parse().ok()).collect();
    let [year, month, number] = fields?.try_into().ok()?;
    let is_valid = day.len() == "YYYY-MM-DD".len() && calendar::day(year, month, number).is_some();
    is_valid.then_some([year, month, number])
}

/// The ISO date before another.
pub fn day_before(day: &str) -> Option<String> {
    let [year, month, day] = numbers(day)?;
    Some(calendar::day(year, month, day)?.yesterday().ok()?.to_string())
}

#[derive(Clone, Copy)]
enum Field {
    Year(usize),
    Name(usize),
    Small(usize),
}

/// The fields of a date, and any time of day as ` HH:MM:SS`. Any other word spoils it.
fn fields(text: &str) -> Option<(Vec<Field>, Option<String>)> {
    let text = text.to_lowercase();
    let mut words = word_spans(&text).into_iter().map(|span| &text[span]).peekable();
    let mut fields = Vec::new();
    let mut time = None;
    while let Some(word) = words.next() {
        if let Some(month) = calendar::month(word) {
            fields.push(Field::Name(month));
        } else if word.contains(':') {
            time = Some(time_of_day(word, words.next_if(|next| ["am", "pm"].contains(next)))?);
        } else if word.len() == "YYYYMMDD".len()
            && let Ok(digits) = word.parse::<usize>()
        {
            fields.extend([
                Field::Year(digits / 10_000),
                Field::Small(digits / 100 % 100),
                Field::Small(digits % 100),
            ]);
        } else if !FILLERS.contains(&word) && !EDGES.contains(&word) {
            for part in word.split(['-', '/', '.']) {
                let value = part.parse().ok()?;
                fields.push(if part.len() == 4 { Field::Year(value) } else { Field::Small(value) });
            }
        }
    }
    Some((fields, time))
}

fn time_of_day(word: &str, half: Option<&str>) -> Option<String> {
    let seconds = cells::seconds(&[word, half.unwrap_or_default()].concat(), 60)?;
    (seconds < 86_400.0 && seconds.fract() == 0.0)
        .then(|| format!(" {:0>8}", cells::clock_text(seconds)))
}
