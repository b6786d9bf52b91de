//! Makes comparisons with dates mean what a person means by them.

use namebound_entity::name_words;

use super::Renderer;
use super::reading::{Need, measured_column};
use crate::cells::{self, Dates, Form, Zone};
use crate::language::dialect::{Term, part_as_text, start_of_other_month};
use crate::language::{Dialect, Expr, Kw, Literal, Type, date, period};
use crate::schema;

impl Renderer<'_> {
    /// Whether a value is a date, as far as its type, name and values tell.
    pub(super) fn is_time(&self, value: &Expr) -> bool {
        match value {
            Expr::Apply(Kw::Min | Kw::Max | Kw::Previous, operands) => self.is_time(&operands[0]),
            Expr::Apply(head, _) => {
                head.gives_a_date() || head.gives_a_time() || *head == Kw::YearMonth
            }
            _ => value.column().is_some_and(|column| period::holds_dates(&self.tables[column])),
        }
    }

    /// Whether a value is a date that is not stored as a number.
    pub(super) fn is_calendar_date(&self, value: &Expr) -> bool {
        let is_text = matches!(self.form(value), Form::Dates(dates) if dates.count.is_none())
            && value.head() != Some(Kw::Minus);
        let is_typed = matches!(self.type_of(value), Type::Date | Type::Timestamp);
        is_text || is_typed && self.is_time(value) && self.form(value) == Form::Unknown
    }

    /// A part of a date that is only shown. SQLite needs no cast for it.
    pub(super) fn shown_part(&mut self, value: &Expr) -> Option<String> {
        let Expr::Apply(part, date) = value else { return None };
        let is_plain = self.tables.dialect == Dialect::Sqlite
            && part.is_date_part()
            && date[0].column().is_some()
            && matches!(self.form(&date[0]), Form::Dates(_) | Form::Unknown);
        is_plain.then(|| part_as_text(*part, &self.read(&date[0], need_of(*part)).text))?
    }

    /// A call of a function that [takes a date](Kw::takes_a_date).
    pub(super) fn date_call(&mut self, function: Kw, operands: &[Expr]) -> String {
        if let Some(call) =
            self.other_month(function, operands).or_else(|| self.of_part(function, &operands[0]))
        {
            return call;
        }
        let dates = if function.is_span() { 2 } else { 1 };
        let are_columns =
            function == Kw::DaysBetween && operands.iter().all(|it| it.column().is_some());
        let operands = if are_columns { self.by_day(operands) } else { operands.to_vec() };
        let mut terms = Vec::new();
        for (at, operand) in operands.iter().enumerate() {
            let term = match operand {
                Expr::Literal(Literal::Text(words)) if at < dates => {
                    let text = self.date(self.typed(words));
                    Term::atom(self.tables.dialect.text(&text), Type::Text)
                }
                _ => self.read(operand, if at < dates { need_of(function) } else { Need::Number }),
            };
            terms.push(self.on_the_clock_of(&operands[operands.len() - 1 - at], operand, term));
        }
        self.tables.dialect.call(function, terms)
    }

    /// A function of a column that holds only a part of a date, such as the year.
    fn of_part(&mut self, function: Kw, value: &Expr) -> Option<String> {
        let name = name_words(&self.tables[measured_column(value)?].name);
        let is_named =
            name.iter().any(|word| function.text().eq_ignore_ascii_case(&format!("{word}(")));
        match (function, self.form(value)) {
            (Kw::Age | Kw::YearsSince, _) if self.holds_years(value) => {
                let this_year = Expr::apply(Kw::Year, [Expr::apply(Kw::Today, [])]);
                Some(format!(
                    "({})",
                    self.expr(&Expr::apply(Kw::Minus, [this_year, value.clone()]))
                ))
            }
            (_, Form::Numbers(_))
                if is_named || function == Kw::Year && self.holds_years(value) =>
            {
                Some(self.read(value, Need::Number).text)
            }
            (Kw::Hour, Form::Clock(clock))
                if !clock.sorts_as_text || self.tables.dialect != Dialect::Sqlite =>
            {
                let steps = self.read(value, Need::Number).text;
                Some(self.tables.dialect.quotient(&steps, 3600 / clock.step().unwrap_or(60)))
            }
            _ => None,
        }
    }

    fn holds_years(&self, value: &Expr) -> bool {
        period::are_years(&self.form(value))
    }

    /// A test and its operands, so changed that both sides speak of the same stretch of time.
    pub(super) fn in_common_time(&self, test: Kw, operands: &[Expr]) -> (Kw, Vec<Expr>) {
        let subject = &operands[0];
        let objects = &operands[1..];
        // A quarter that the request names is read beside the date itself.
        if let Some(date) = subject.operands_of(Kw::YearQuarter)
            && objects.iter().any(|it| it.words().is_some())
        {
            return self.in_common_time(test, &[date, objects].concat());
        }
        let holds_years = self.holds_years(subject);
        if !holds_years
            && !self.is_time(subject)
            && !objects.iter().any(|it| self.is_day(it) == Some(true))
        {
            return (test, operands.to_vec());
        }
        let mut operands = if test == Kw::In { operands.to_vec() } else { self.by_day(operands) };
        for object in &mut operands[1..] {
            match &*object {
                _ if holds_years && period::is_relative(object) => {
                    *object = Expr::apply(Kw::Year, [object.clone()])
                }
                // `20240115` is a date.
                Expr::Literal(Literal::Number(words, digits))
                    if date::readings(digits).len() == 1 =>
                {
                    *object = Expr::Literal(Literal::Text(words.clone()));
                }
                _ => {}
            }
        }
        (period::at_edge(self.request, test, objects), operands)
    }

    /// The values, with each timestamp cut to its day if a column among them holds only days.
    fn by_day(&self, values: &[Expr]) -> Vec<Expr> {
        let has_days = values.iter().any(|it| self.is_day(it) == Some(true));
        let kinds: Vec<bool> = values
            .iter()
            .filter(|it| self.is_day(it).is_some())
            .map(|it| self.has_time_text(it))
            .collect();
        let are_alike = kinds.iter().all(|kind| *kind == kinds[0])
            && values.iter().all(|it| self.is_day(it) != Some(false));
        let cut = |value: &Expr| match value {
            _ if !has_days || are_alike => value.clone(),
            Expr::Apply(Kw::Now, _) => Expr::apply(Kw::Today, []),
            _ if self.has_time_text(value) => Expr::apply(Kw::Date, [value.clone()]),
            _ => value.clone(),
        };
        values.iter().map(cut).collect()
    }

    /// Whether a date is a whole day and no moment within one, if it is a date.
    fn is_day(&self, value: &Expr) -> Option<bool> {
        if value.head() == Some(Kw::Now) {
            return Some(false);
        }
        let column = &self.tables[measured_column(value)?];
        match cells::Reading::of(column).form {
            Form::Dates(dates) => Some(dates.are_days),
            _ => period::holds_dates(column).then(|| !period::holds_times_of_day(column)),
        }
    }

    /// Whether a column's dates may be written with a time of day, if only with midnight.
    fn has_time_text(&self, value: &Expr) -> bool {
        let column = measured_column(value).map(|column| &self.tables[column]);
        column.is_some_and(|it| period::holds_dates(it) && period::holds_times_of_day(it))
    }

    /// A moment such as now, which SQLite gives in UTC, on the user's clock if `other` is read so.
    pub(super) fn on_the_clock_of(&self, other: &Expr, moment: &Expr, term: Term) -> Term {
        let is_local = matches!(self.form(other), Form::Dates(dates)
            if dates.zone != Zone::None || dates.has_times && matches!(dates.count, Some(cells::Count::Ticks(_))));
        let is_utc =
            self.tables.dialect == Dialect::Sqlite && moment.head().is_some_and(Kw::gives_a_time);
        match term.text.strip_suffix(')').filter(|_| is_local && is_utc) {
            Some(call) => Term { text: format!("{call}, 'localtime')"), ..term },
            None => term,
        }
    }

    /// Typed text as an ISO date, if it can only be one.
    pub(super) fn date(&mut self, typed: &str) -> String {
        match &date::readings(typed)[..] {
            [only] => return only.clone(),
            [one, other] => {
                self.refuse(format!("{typed:?} could be {one} or {other}; write one of those"))
            }
            _ => {}
        }
        typed.to_owned()
    }

    /// The same beside a column of dates, whose own order of day and month settles a doubt.
    pub(super) fn date_beside(&mut self, typed: &str, dates: &Dates) -> String {
        let month_is_first =
            dates.layout.as_ref().filter(|it| !it.has_month_names && it.year.from_start != Some(0));
        match (&date::readings(typed)[..], month_is_first) {
            ([month_first, day_first], Some(layout)) => {
                if layout.month.from_start == Some(0) { month_first } else { day_first }.clone()
            }
            ([], _) if !cells::is_date(typed) => {
                self.refuse(format!(
                    "{typed:?} is not a date that can be read; write it as YYYY-MM-DD"
                ));
                typed.to_owned()
            }
            _ => self.date(typed),
        }
    }

    /// Whether SQLite, which compares times as text, would sort the subject's stored `T` after the
    /// space in the object. `text` is the object as it is written.
    pub(super) fn times_differ(&self, subject: &Expr, object: &Expr, text: &str) -> bool {
        let has_mark = |id| self.tables[id].properties.contains_key(schema::HAS_TIME_MARK);
        let is_spaced = match object {
            Expr::Literal(_) => text.contains(':') && !text.contains('T'),
            Expr::Apply(head, _) => head.gives_a_time(),
            _ => false,
        };
        self.tables.dialect == Dialect::Sqlite
            && is_spaced
            && subject.column().is_some_and(has_mark)
    }

    /// A test against a quarter, or against a range whose start leaves its year to its end.
    pub(super) fn span_test(
        &mut self,
        subject: &Expr,
        test: Kw,
        not: &str,
        objects: &[Expr],
    ) -> Option<String> {
        let spans = period::spans(self.request, test, objects)?;
        let is_plain = |object: &Expr| {
            object.text().is_some_and(|words| date::readings(self.typed(words)).len() == 1)
        };
        if !self.is_time(subject) || objects.iter().all(is_plain) {
            return None;
        }
        let dialect = self.tables.dialect;
        let left = self.read(subject, Need::Date).text;
        let between = |not: &str, first: &str, last: &str| {
            format!("{left} {not}BETWEEN {} AND {}", dialect.text(first), dialect.text(last))
        };
        let [first, last] = [&spans.first()?[0], &spans.last()?[1]];
        Some(match test {
            Kw::Equal | Kw::Between => between(not, first, last),
            Kw::NotEqual => between("NOT ", first, last),
            Kw::Less | Kw::AtLeast => format!("{left} {} {}", test.text(), dialect.text(first)),
            Kw::In => {
                let each: Vec<_> = spans.iter().map(|[from, to]| between("", from, to)).collect();
                format!("{not}({})", each.join(" OR "))
            }
            _ => format!("{left} {} {}", test.text(), dialect.text(last)),
        })
    }

    /// A call that needs only the month of a shift by months or years. Counting from the first of
    /// the month spares SQLite the care for a month that is too short.
    fn other_month(&mut self, function: Kw, operands: &[Expr]) -> Option<String> {
        use Kw::*;
        let (
            StartOfMonth | StartOfYear | YearQuarter | YearMonth | Month | Quarter | Year,
            [Expr::Apply(shift, count)],
        ) = (function, operands)
        else {
            return None;
        };
        let is_sqlite = self.tables.dialect == Dialect::Sqlite;
        let (sign, unit) =
            shift.shift().filter(|it| is_sqlite && matches!(&*it.1, "months" | "years"))?;
        let start = start_of_other_month(&format!("{sign}{} {unit}", self.expr(&count[0])));
        Some(match function {
            StartOfMonth => start,
            _ => Dialect::Sqlite.call(function, vec![Term::atom(start, Type::Date)]),
        })
    }
}

fn need_of(function: Kw) -> Need {
    if matches!(function, Kw::Year | Kw::StartOfYear) { Need::Year } else { Need::Date }
}
