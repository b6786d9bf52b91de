//! Settles the time that a series follows, and which rows belong to one series.

use namebound_english::is_in;
use namebound_entity::{Request, name_words};

use super::{Expr, Kw, Select, Tables, period};
use crate::cells::{Form, Reading};

/// New Year cuts a numbered week in two, so a series goes by each week's Monday.
pub fn count_whole_weeks(select: &mut Select) {
    let times = select.parts().filter_map(|expr| match expr {
        Expr::Apply(function, operands) if function.follows_time() => operands.get(1),
        _ => None,
    });
    let weeks = Vec::from_iter(times.filter(|time| time.head() == Some(Kw::YearWeek)).cloned());
    select.rewrite(&mut |expr| {
        if weeks.contains(expr)
            && let Expr::Apply(head, _) = expr
        {
            *head = Kw::StartOfWeek;
        }
    });
}

/// The number of a month or quarter since the year 0, if the `group` has that beside its year and
/// the `time` is that or its date. A `partition` by the year starts each year afresh instead.
pub fn across_years(
    tables: &Tables,
    group: &[Expr],
    time: &Expr,
    partition: &[Expr],
) -> Option<Expr> {
    let year = group.iter().find(|key| part_of(tables, key) == Some(Kw::Year))?;
    let is_meant = |key: &&Expr| *key == time || cell_of(key) == time;
    [(Kw::Month, Kw::Twelve), (Kw::Quarter, Kw::Four)].into_iter().find_map(|(part, count)| {
        let key = group.iter().filter(is_meant).find(|key| part_of(tables, key) == Some(part))?;
        let before = Expr::apply(Kw::Times, [year.clone(), Expr::constant(count)]);
        (!partition.contains(year)).then(|| Expr::apply(Kw::Plus, [before, key.clone()]))
    })
}

/// The keys of a `group` that tell its series apart: with a row for each month and country, each
/// country has its own. A key that only names or holds the `time` is none.
pub fn other_keys(tables: &Tables, group: &[Expr], time: &Expr) -> Vec<Expr> {
    let is_grouped = |column| group.contains(&Expr::Column(column));
    if matches!(*time, Expr::Column(own) if tables.is_keyed_by(tables.owner(own), is_grouped)) {
        return Vec::new();
    }
    let date = time.parts().find_map(Expr::column);
    let is_of_time = |key: &Expr| {
        let column = key.parts().find_map(Expr::column);
        match part_of(tables, time) {
            // A part comes round again, so the other parts tell its rounds apart.
            Some(own) => part_of(tables, key).or_else(|| named_part(tables, key)) == Some(own),
            None => column == date || named_part(tables, key).is_some(),
        }
    };
    group
        .iter()
        .filter(|key| !time.holds(|part| part == *key) && !is_of_time(key))
        .cloned()
        .collect()
}

/// Makes a window over a stored day or year count by the calendar, if the request speaks of those.
/// Otherwise the rows may be meant to lie further apart, as elections do.
pub fn follow_calendar(tables: &Tables, request: &Request, group: &[Expr], expr: &mut Expr) {
    let Expr::Apply(Kw::MovingAverage | Kw::Previous, operands) = expr else { return };
    let time = &operands[1];
    let Some(column) = time.column().map(|column| &tables[column]) else { return };
    let is_among = |list, word: &str| is_in(list, &word.to_lowercase());
    let says = |list| request.words().any(|word| is_among(list, word));
    let count = operands.get(2).and_then(Expr::words);
    let unit = count.and_then(|count| request.words().skip(count.end).find(|word| *word != "-"));
    let counts_days = unit.is_some_and(|unit| is_among("day days", unit))
        || group.contains(time) && says("day daily");
    let period = match Reading::of(column).form {
        form if period::are_years(&form) && says("year years yearly annual yoy") => Kw::Year,
        _ if counts_days && period::holds_dates(column) => Kw::Date,
        _ => return,
    };
    operands[1] = Expr::apply(period, [time.clone()]);
}

/// The date that a key is a part of, or else the key.
pub fn cell_of(key: &Expr) -> &Expr {
    match key {
        Expr::Apply(head, of) if head.takes_a_date() => &of[0],
        _ => key,
    }
}

/// The part of a date that a key gives as a number, whether it is computed or stored.
fn part_of(tables: &Tables, key: &Expr) -> Option<Kw> {
    let Some(column) = key.column() else { return key.head().filter(|head| head.is_date_part()) };
    let form = Reading::of(&tables[column]).form;
    named_part(tables, key).filter(|&part| match &form {
        _ if part == Kw::Year => period::are_years(&form),
        Form::Numbers(numbers) => numbers.most <= 53.0,
        _ => false,
    })
}

/// The part of a date that a stored column is named after.
fn named_part(tables: &Tables, key: &Expr) -> Option<Kw> {
    let words = name_words(&tables[key.column()?].name);
    let parts = [
        ("year yr fy", Kw::Year),
        ("quarter qtr", Kw::Quarter),
        ("month mth", Kw::Month),
        ("week wk", Kw::Week),
    ];
    parts.into_iter().find(|(names, _)| words.iter().any(|word| is_in(names, word))).map(|it| it.1)
}
