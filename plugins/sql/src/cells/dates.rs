//! Tells how a column's dates are written, in terms that SQL can apply.

use std::ops::Range;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::date::{self, ORDERS, Order, Written};
use super::excerpt;
use super::name::Name;

/// How many ticks make a second in the forms of Unix time.
const TICKS: [u32; 4] = [1, 1000, 1_000_000, 1_000_000_000];

/// How a column's dates are written. At least one of `iso`, `layout` and `count` is there.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Dates {
    /// Whether some start with `YYYY-MM-DD`.
    pub has_iso: bool,
    /// Whether one of those has an ending that SQLite does not read, such as `+0000 UTC`.
    pub has_odd_ending: bool,
    /// Where the fields of the other text stand.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub layout: Option<Layout>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub count: Option<Count>,
    pub zone: Zone,
    pub has_times: bool,
    /// Whether none has a time of day other than midnight.
    pub are_days: bool,
    /// Whether the day and the month cannot be told apart, so that only the year is known.
    pub is_ambiguous: bool,
}

impl Dates {
    /// Whether the cells are in the order of time without being read.
    pub fn sort_as_stored(&self) -> bool {
        let is_alone = !self.has_iso || self.layout.is_none() && self.count.is_none();
        is_alone
            && !matches!(self.zone, Zone::Offset(_))
            && self.layout.as_ref().is_none_or(Layout::sorts_as_text)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Zone {
    /// They are times on a wall clock, wherever that hung.
    #[default]
    None,
    Utc,
    /// Each has its own offset: the hours with their sign, and perhaps the minutes.
    Offset(Vec<Locator>),
}

/// What a number counts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Count {
    /// Unix time, with so many to a second.
    Ticks(u32),
    /// Days since the end of 1899.
    SpreadsheetDays,
    JulianDays,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Layout {
    pub year: Locator,
    /// A year of two digits is in the 2000s below this.
    pub pivot: Option<i16>,
    pub month: Locator,
    pub has_month_names: bool,
    pub day: Option<Locator>,
    /// Those of the hour, minute and second that some cell has.
    pub time: Vec<Locator>,
    /// How many of those every cell has.
    pub least_time_fields: usize,
    pub has_meridiem: bool,
}

/// The ways of finding one field that hold for every cell. Places count characters.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Locator {
    /// How many come before it.
    pub from_start: Option<usize>,
    /// How many there are from its start to the cell's end.
    pub from_end: Option<usize>,
    /// It follows this character, when that has occurred so many times.
    pub after: Option<(char, usize)>,
    /// Whether no digit comes before it, as in `May5`.
    pub is_first_number: bool,
    pub width: Option<usize>,
}

impl Locator {
    fn of(cell: &str, field: &Range<usize>) -> Self {
        let before = &cell[..field.start];
        let mark =
            before.chars().next_back().filter(|mark| !mark.is_ascii_alphanumeric() || *mark == 'T');
        Self {
            from_start: Some(before.chars().count()),
            from_end: Some(cell[field.start..].chars().count()),
            after: mark.map(|mark| (mark, before.matches(mark).count())),
            is_first_number: before.chars().all(|c| c.is_ascii_alphabetic()),
            width: Some(field.len()),
        }
    }

    fn at(from_start: usize, width: usize) -> Self {
        Self { from_start: Some(from_start), width: Some(width), ..Self::default() }
    }

    /// Keeps the ways that `other` has too, and says whether one is left.
    fn narrow(&mut self, other: &Self) -> bool {
        self.from_start.take_if(|it| Some(*it) != other.from_start);
        self.from_end.take_if(|it| Some(*it) != other.from_end);
        self.after.take_if(|it| Some(*it) != other.after);
        self.width.take_if(|it| Some(*it) != other.width);
        self.is_first_number &= other.is_first_number;
        self.from_start.is_some()
            || self.from_end.is_some()
            || self.after.is_some()
            || self.is_first_number
    }
}

/// Narrows the locators that both lists have, and takes over the rest.
fn narrow_all(known: &mut Vec<Locator>, others: &[Locator]) -> bool {
    let holds = known.iter_mut().zip(others).all(|(known, other)| known.narrow(other));
    known.extend(others.iter().skip(known.len()).cloned());
    holds
}

impl Layout {
    fn of(written: &Written, order: Order) -> Option<Self> {
        let (year, month, day) = written.fields(order)?;
        let locate = |field: &Range<usize>| Locator::of(written.cell, field);
        Some(Self {
            year: locate(&year),
            pivot: (year.len() == 2).then_some(date::PIVOT),
            month: locate(&month),
            has_month_names: written.is_name(&month),
            day: day.as_ref().map(locate),
            time: written.time.iter().map(locate).collect(),
            least_time_fields: written.time.len(),
            has_meridiem: written.is_pm.is_some(),
        })
    }

    /// `202401`, `20240115` or `20240115093000`.
    fn compact(digits: u32) -> Self {
        let time: Vec<_> = (8..digits as usize).step_by(2).map(|at| Locator::at(at, 2)).collect();
        Self {
            year: Locator::at(0, 4),
            month: Locator::at(4, 2),
            day: (digits > 6).then(|| Locator::at(6, 2)),
            least_time_fields: time.len(),
            time,
            ..Self::default()
        }
    }

    /// Makes it hold for the cells of `other` too, and says whether that could be done.
    fn narrow(&mut self, other: &Self) -> bool {
        let days = match (&mut self.day, &other.day) {
            (Some(own), Some(other)) => own.narrow(other),
            (own, other) => own.is_none() && other.is_none(),
        };
        let is_clock_alike = self.has_meridiem == other.has_meridiem
            || self.time.is_empty()
            || other.time.is_empty();
        self.has_meridiem |= other.has_meridiem;
        self.least_time_fields = self.least_time_fields.min(other.least_time_fields);
        days && is_clock_alike
            && self.pivot == other.pivot
            && self.has_month_names == other.has_month_names
            && self.year.narrow(&other.year)
            && self.month.narrow(&other.month)
            && narrow_all(&mut self.time, &other.time)
    }

    /// Gives up the places that hold only by chance where fields may be of any width, so that rows
    /// which were not read are read rightly too.
    fn loosen(&mut self) {
        let fields = [&mut self.year, &mut self.month]
            .into_iter()
            .chain(&mut self.day)
            .chain(&mut self.time);
        for field in fields.filter(|it| it.after.is_some() || it.is_first_number) {
            let is_last_year = field.width == Some(4) && field.from_end == Some(4);
            field.from_start.take_if(|before| *before > 0);
            field.from_end.take_if(|_| !is_last_year);
            field.width = None;
        }
    }

    /// Whether the fields have fixed places and widths, largest first.
    fn sorts_as_text(&self) -> bool {
        let fields = [&self.year, &self.month].into_iter().chain(&self.day).chain(&self.time);
        let places: Option<Vec<usize>> = fields.map(|it| it.width.and(it.from_start)).collect();
        places.is_some_and(|places| places[0] == 0 && places.is_sorted())
            && !(self.has_month_names || self.has_meridiem || self.pivot.is_some())
    }
}

/// What the cells so far allow, for each order of the fields.
#[derive(Clone, Debug, Default)]
pub(super) struct DateSurvey {
    dates: Dates,
    sides: [Side; 3],
    /// The cells of text that are a date in some order.
    pub count: usize,
    /// The first cell of text that is a date in no order.
    pub fault: Option<String>,
    /// The first cell that reads as two days.
    pub ambiguous: Option<String>,
    irregular: Option<String>,
    /// Whether a cell's first two fields have a dot between them.
    pub has_dots: bool,
    has_clock_times: bool,
    /// Whether a field is written like `05`, and whether one is written like `5`.
    has_padding: bool,
    has_short_field: bool,
    is_zoned: bool,
    /// Whether an offset from UTC is other than zero.
    is_shifted: bool,
    offset: Vec<Locator>,
    /// The first cell whose offset is not where the others have theirs.
    odd_offset: Option<String>,
    numbers: Numerals,
}

#[derive(Clone, Debug, Default)]
struct Side {
    layout: Option<Layout>,
    /// The first cell that is a date, but not in this order.
    fault: Option<String>,
    /// The least and the greatest year.
    years: Option<(i16, i16)>,
}

/// The cells that are digits alone, apart from zeros.
#[derive(Clone, Debug, Default)]
struct Numerals {
    count: usize,
    zeros: usize,
    range: Option<(f64, f64)>,
    has_fraction: bool,
    /// For each of [`TICKS`], whether a number is other than a midnight in UTC.
    has_times: [bool; 4],
    /// How many are a compact date.
    compact: usize,
}

impl DateSurvey {
    pub fn add_number(&mut self, value: f64) {
        let numbers = &mut self.numbers;
        if value == 0.0 {
            numbers.zeros += 1;
            return;
        }
        let (least, most) = numbers.range.unwrap_or((value, value));
        numbers.range = Some((least.min(value), most.max(value)));
        numbers.has_fraction |= value.fract() != 0.0;
        numbers.compact += usize::from(numbers.compact == numbers.count && is_compact(value));
        numbers.count += 1;
        for (has_times, ticks) in numbers.has_times.iter_mut().zip(TICKS) {
            *has_times = *has_times || value % (86_400.0 * f64::from(ticks)) != 0.0;
        }
    }

    /// Adds a cell of text that is no number, and says whether it is a date.
    pub fn add(&mut self, cell: &str) -> bool {
        let written = date::parse(cell);
        let days = ORDERS.map(|order| written.as_ref()?.day(order, date::PIVOT));
        let Some(written) = written.filter(|_| days.iter().any(Option::is_some)) else {
            self.fault.get_or_insert_with(|| excerpt(cell));
            return false;
        };
        self.count += 1;
        self.has_dots |= written.mark().starts_with('.');
        self.dates.has_times |= !written.time.is_empty();
        self.has_clock_times |= !written.is_at_midnight();
        if days[0].zip(days[1]).is_some_and(|(one, other)| one != other) {
            self.ambiguous.get_or_insert_with(|| excerpt(cell));
        }
        self.add_zone(&written);
        let mut is_regular = true;
        if written.starts_as_iso() {
            self.dates.has_iso = true;
            self.dates.has_odd_ending |= !written.is_iso();
            is_regular = written.is_iso() || written.time.len() == 3;
        } else {
            self.has_padding |= written.numbers().any(|it| it.starts_with('0'));
            self.has_short_field |= written.numbers().any(|it| it.len() == 1);
            for ((side, order), day) in self.sides.iter_mut().zip(ORDERS).zip(days) {
                is_regular &= side.add(&written, order, day);
            }
        }
        if !is_regular {
            self.irregular.get_or_insert_with(|| excerpt(cell));
        }
        true
    }

    fn add_zone(&mut self, written: &Written) {
        self.is_zoned |= written.is_utc || !written.offset.is_empty();
        self.is_shifted |= written.is_shifted();
        let offset = Vec::from_iter(written.offset.iter().map(|it| Locator::of(written.cell, it)));
        let is_alike = self.count == 1 || offset.len() == self.offset.len();
        if !(narrow_all(&mut self.offset, &offset) && is_alike) {
            self.odd_offset.get_or_insert_with(|| excerpt(written.cell));
        }
    }

    /// The first cell that SQL cannot read by the same rule as those before it.
    pub fn irregular(&self) -> Option<&str> {
        // SQLite finds the offset of an ISO date by itself.
        let is_iso = !self.dates.has_odd_ending && self.sides.iter().all(|it| it.layout.is_none());
        self.irregular
            .as_deref()
            .or(self.odd_offset.as_deref().filter(|_| self.is_shifted && !is_iso))
    }

    /// Which of day first and month first read every date.
    pub fn fitting(&self) -> [bool; 2] {
        [0, 1].map(|at| self.sides[at].fault.is_none())
    }

    /// Whether `24-01-15` starts with its year: that reading must be the only one, or bring the
    /// years closer together.
    pub fn is_year_first(&self) -> bool {
        let span = |side: &Side| side.years.filter(|_| side.fault.is_none()).map(|(a, b)| b - a);
        let others = self.sides[..2].iter().filter_map(span).min();
        span(&self.sides[2]).is_some_and(|own| others.is_none_or(|others| own < others))
    }

    /// A date that contradicts the order of earlier ones.
    pub fn contradiction(&self) -> Option<&str> {
        self.sides[0].fault.as_deref()
    }

    /// The dates in `order`, or `None` if the column has numbers that are no dates.
    pub fn under(&self, order: Order, name: &Name) -> Option<Dates> {
        let mut dates =
            Dates { layout: self.sides[order as usize].layout.clone(), ..self.dates.clone() };
        dates.are_days = !self.has_clock_times;
        if let Some(pivot) = dates.layout.as_mut().and_then(|layout| layout.pivot.as_mut()) {
            *pivot = if name.is_of_births() { date::PIVOT_OF_BIRTHS } else { date::PIVOT };
        }
        if let Some(layout) = &mut dates.layout
            && (!self.has_padding || self.has_short_field || layout.has_month_names)
        {
            layout.loosen();
        }
        // A zone on a midnight is how programs write a bare day.
        dates.zone = match () {
            () if !dates.has_times || dates.are_days && !name.is_in_utc() => Zone::None,
            () if self.is_shifted => Zone::Offset(self.offset.clone()),
            () if self.is_zoned || name.is_in_utc() => Zone::Utc,
            () => Zone::None,
        };
        dates.has_odd_ending |= self.is_zoned && dates.zone == Zone::None;
        let Some((least, most)) = self.numbers.range else {
            return (self.count > 0).then_some(dates);
        };
        let digits = most.abs().log10() as u32 + 1;
        let is_compact =
            self.numbers.compact == self.numbers.count && least >= 10_f64.powi(digits as i32 - 1);
        if is_compact && name.allows_dates() && dates.layout.is_none() {
            dates.layout = Some(Layout::compact(digits));
            dates.has_times |= digits > 8;
        } else {
            let count = counted(least, most, name)?;
            dates.has_times |= match count {
                Count::Ticks(ticks) => self.numbers.has_times[ticks.ilog10() as usize / 3],
                _ => self.numbers.has_fraction,
            };
            dates.count = Some(count);
        }
        dates.are_days &= !dates.has_times;
        Some(dates).filter(|dates| dates.count.is_none() || dates.layout.is_none())
    }

    /// Whether a cell is the number zero, which programs store for no date.
    pub fn has_zeros(&self) -> bool {
        self.numbers.zeros > 0
    }
}

impl Side {
    /// Says whether one layout still holds.
    fn add(&mut self, written: &Written, order: Order, day: Option<Date>) -> bool {
        if self.fault.is_some() {
            return true;
        }
        let Some((day, layout)) = day.zip(Layout::of(written, order)) else {
            self.fault = Some(excerpt(written.cell));
            return true;
        };
        let (least, most) = self.years.unwrap_or((day.year(), day.year()));
        self.years = Some((least.min(day.year()), most.max(day.year())));
        match &mut self.layout {
            Some(known) => known.narrow(&layout),
            None => {
                self.layout = Some(layout);
                true
            }
        }
    }
}

fn is_compact(value: f64) -> bool {
    let day = match value as i64 {
        month @ 190_001..=210_012 => month * 100 + 1,
        day @ 19_000_101..=21_001_231 => day,
        moment @ 19_000_101_000_000..=21_001_231_235_959 => moment / 1_000_000,
        _ => return false,
    };
    let date = Date::new((day / 10_000) as i16, (day / 100 % 100) as i8, (day % 100) as i8);
    value.fract() == 0.0 && date.is_ok()
}

/// What numbers from `least` to `most` count, if under this name they are dates.
fn counted(least: f64, most: f64, name: &Name) -> Option<Count> {
    let lie_in = |from: f64, to: f64| from <= least && most < to;
    // From 1927 to 2099.
    if name.suggests_dates() && lie_in(10_000.0, 73_051.0) {
        return Some(Count::SpreadsheetDays);
    }
    if name.suggests_dates() && lie_in(2_400_000.0, 2_490_000.0) {
        return Some(Count::JulianDays);
    }
    let fits = |&ticks: &u32| {
        let seconds = |value: f64| value / f64::from(ticks);
        // From 1985 to 2100. A sure name allows earlier ones, such as births, beside those.
        let is_late = |value: f64| (4.7e8..4.2e9).contains(&seconds(value).abs());
        let is_wide = name.promises_dates() && (1e8..4.2e9).contains(&seconds(most.max(-least)));
        is_wide || name.allows_dates() && is_late(least) && is_late(most)
    };
    TICKS.into_iter().find(fits).map(Count::Ticks)
}
