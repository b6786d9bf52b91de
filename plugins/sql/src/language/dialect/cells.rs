//! The SQL that reads a stored cell as its [`Reading`](crate::cells::Reading) says. It uses only
//! the functions that each database comes with.

use super::Dialect;
use crate::cells::{Clock, Count, Dates, Layout, Locator, NumberFormat, Zone};

const MONTHS: &str = "'janfebmaraprmayjunjulaugsepoctnovdec'";
/// The base in which the fields of a version make one number.
pub const VERSION_BASE: i64 = 10_000;

impl Dialect {
    /// `value`, which is computed from `cell`, or NULL where the cell is one of `missing`.
    pub fn unless_missing(self, cell: &str, value: &str, missing: &[String]) -> String {
        let literal = |text: &String| match text.as_str() {
            "0" if self != Self::Postgres => text.clone(),
            _ => self.text(text),
        };
        match missing {
            [] => value.to_owned(),
            // Unlike IN, NULLIF does not take a stored '0' for 0.
            [only] if only != "0" && value.matches(cell).count() == 1 => {
                value.replace(cell, &format!("NULLIF({cell}, {})", literal(only)))
            }
            _ => {
                let listed = missing.iter().map(literal).collect::<Vec<_>>().join(", ");
                format!("CASE WHEN {cell} NOT IN ({listed}) THEN {value} END")
            }
        }
    }

    pub fn number_in(self, cell: &str, spelling: &NumberFormat) -> String {
        // SQLite's cast stops at a unit by itself.
        let units = spelling.units.iter().filter(|_| self != Self::Sqlite).cloned();
        let currency = Some(spelling.currency.clone()).filter(|it| !it.is_empty());
        let mut text = cell.to_owned();
        for mark in
            currency.into_iter().chain(units).chain(spelling.marks.iter().map(char::to_string))
        {
            text = format!("REPLACE({text}, {}, '')", self.text(&mark));
        }
        if spelling.has_decimal_comma {
            text = format!("REPLACE({text}, ',', '.')");
        }
        text = self.decimal(&text);
        if !spelling.minus_marks.is_empty() {
            let tests = spelling.minus_marks.iter().map(|mark| format!("{cell} LIKE '%{mark}%'"));
            let is_negative = tests.collect::<Vec<_>>().join(" OR ");
            text = format!("({text} * CASE WHEN {is_negative} THEN -1 ELSE 1 END)");
        }
        if spelling.zeros.is_empty() || self == Self::Sqlite {
            return text;
        }
        let zeros = spelling.zeros.iter().map(|zero| self.text(zero)).collect::<Vec<_>>();
        format!("CASE WHEN {cell} IN ({}) THEN 0 ELSE {text} END", zeros.join(", "))
    }

    /// An ISO date or timestamp. One that has a zone is moved to the user's.
    pub fn date_in(self, cell: &str, dates: &Dates) -> String {
        let iso = || match dates.has_odd_ending || self == Self::Mysql && dates.zone != Zone::None {
            true => self.moment(&format!("SUBSTR({cell}, 1, 19)"), cell, dates),
            false => self.moment(cell, "", dates),
        };
        let other = match (&dates.layout, dates.count) {
            (Some(layout), _) => self.laid_out(cell, layout, dates),
            (None, Some(count)) => self.counted(cell, count, dates.has_times),
            (None, None) => return iso(),
        };
        match dates.has_iso {
            // `2024-01-15 9:30` only starts as ISO does.
            true if dates.layout.as_ref().is_some_and(|layout| !layout.time.is_empty()) => {
                let is_iso = format!("{cell} LIKE '____-__-__' OR {cell} LIKE '____-__-_____:%'");
                format!("CASE WHEN {is_iso} THEN {} ELSE {other} END", iso())
            }
            true => format!("CASE WHEN {cell} LIKE '____-__-__%' THEN {} ELSE {other} END", iso()),
            false => other,
        }
    }

    /// The first day of the year that a cell starts with.
    pub fn year_in(self, cell: &str) -> String {
        let iso = self.joined(&[format!("SUBSTR({cell}, 1, 4)"), "'-01-01'".into()]);
        self.moment(&iso, "", &Dates::default())
    }

    /// ISO text as a date, with any offset that is still to be taken from `cell`.
    fn moment(self, iso: &str, cell: &str, dates: &Dates) -> String {
        let zoned = match &dates.zone {
            Zone::Offset(parts) if !cell.is_empty() => {
                let minutes =
                    parts.get(1).map_or("'00'".to_owned(), |it| self.field(cell, it, true));
                self.joined(&[iso.into(), self.field(cell, &parts[0], true), "':'".into(), minutes])
            }
            Zone::Utc if self == Self::Postgres && !cell.is_empty() => format!("{iso} || 'Z'"),
            _ => iso.to_owned(),
        };
        match self {
            Self::Sqlite if dates.zone != Zone::None => format!("datetime({zoned}, 'localtime')"),
            Self::Sqlite => zoned,
            Self::Postgres if dates.zone != Zone::None => format!("CAST({zoned} AS timestamptz)"),
            _ if !dates.has_times => format!("CAST({iso} AS date)"),
            Self::Postgres => format!("CAST({iso} AS timestamp)"),
            Self::Mysql => format!("CAST({iso} AS DATETIME)"),
        }
    }

    fn laid_out(self, cell: &str, layout: &Layout, dates: &Dates) -> String {
        let is_compact = layout.month.after.is_none() && layout.month.from_end.is_none();
        let text = match self {
            Self::Postgres if is_compact => format!("CAST({cell} AS text)"),
            _ => cell.to_owned(),
        };
        let whole = |locator| self.leading_whole(&self.field(&text, locator, false));
        // SQLite's `printf` reads the leading digits by itself.
        let plain = |locator| match self {
            Self::Sqlite => self.field(&text, locator, false),
            _ => whole(locator),
        };
        let year = match layout.pivot {
            Some(pivot) => {
                format!("({} + {}) % 100 + {}", whole(&layout.year), 100 - pivot, 1900 + pivot)
            }
            None => plain(&layout.year),
        };
        let month = match layout.has_month_names {
            true => {
                let name =
                    self.field(&text, &Locator { width: Some(3), ..layout.month.clone() }, true);
                self.quotient(
                    &format!("({} + 2)", self.position(MONTHS, &format!("LOWER({name})"))),
                    3,
                )
            }
            false => plain(&layout.month),
        };
        let mut fields = vec![year, month, layout.day.as_ref().map_or("1".to_owned(), plain)];
        for (at, locator) in layout.time.iter().enumerate() {
            let field = match at {
                0 if layout.has_meridiem => self.hour_of_day(&whole(locator), &text),
                _ => plain(locator),
            };
            let colons = "%:".repeat(at.max(1));
            fields.push(match at < layout.least_time_fields {
                true => field,
                false => format!("CASE WHEN {text} LIKE '{colons}%' THEN {field} ELSE 0 END"),
            });
        }
        let marks = ["-", "-", " ", ":", ":"];
        let iso = if self == Self::Sqlite {
            let format: String =
                marks[..fields.len() - 1].iter().map(|it| format!("{it}%02d")).collect();
            format!("printf('%04d{format}', {})", fields.join(", "))
        } else {
            let marks = marks.iter().map(|mark| format!("'{mark}'"));
            let mut parts = Vec::from_iter(
                fields.into_iter().zip(marks.chain([String::new()])).flat_map(<[String; 2]>::from),
            );
            parts.pop();
            self.joined(&parts)
        };
        // `printf` writes NULL as zeros, which only a date function turns back.
        match (self, &dates.zone) {
            (Self::Sqlite, Zone::None) if dates.has_times => format!("datetime({iso})"),
            (Self::Sqlite, Zone::None) => format!("date({iso})"),
            _ => self.moment(&iso, &text, dates),
        }
    }

    fn counted(self, cell: &str, count: Count, has_times: bool) -> String {
        let number = if self == Self::Postgres { self.decimal(cell) } else { cell.to_owned() };
        // Days are counted from the Unix epoch's, in no zone.
        let (seconds, is_local) = match count {
            Count::Ticks(1) => (number, has_times),
            Count::Ticks(ticks) => (format!("{number} / {ticks}"), has_times),
            Count::SpreadsheetDays => (format!("ROUND(({number} - 25569) * 86400)"), false),
            Count::JulianDays => (format!("ROUND(({number} - 2440587.5) * 86400)"), false),
        };
        let moment = match (self, is_local) {
            (Self::Sqlite, true) => {
                return format!("datetime({seconds}, 'unixepoch', 'localtime')");
            }
            (Self::Sqlite, false) if has_times => {
                return format!("datetime({seconds}, 'unixepoch')");
            }
            (Self::Sqlite, false) => return format!("date({seconds}, 'unixepoch')"),
            (Self::Postgres, true) => format!("TO_TIMESTAMP({seconds})"),
            (Self::Postgres, false) => {
                format!("(TIMESTAMP '1970-01-01' + {seconds} * INTERVAL '1 second')")
            }
            (Self::Mysql, true) => format!("FROM_UNIXTIME({seconds})"),
            (Self::Mysql, false) => {
                format!("(CAST('1970-01-01' AS DATETIME) + INTERVAL ({seconds}) SECOND)")
            }
        };
        if has_times { moment } else { format!("CAST({moment} AS date)") }
    }

    /// A duration or a time of day, counted in its [step](Clock::step).
    pub fn steps_in(self, cell: &str, clock: &Clock) -> String {
        let first = match clock.has_meridiem {
            true => format!("({})", self.hour_of_day(&self.leading_whole(cell), cell)),
            false => self.leading_whole(cell),
        };
        let last = |colons| match clock.has_fractions {
            true => self.decimal(&self.after(cell, ':', colons)),
            false => self.leading_whole(&self.after(cell, ':', colons)),
        };
        let two = format!("{first} * 60 + {}", last(1));
        let minutes = self.leading_whole(&self.after(cell, ':', 1));
        let three = format!("{first} * 3600 + {minutes} * 60 + {}", last(2));
        let either = |two| format!("CASE WHEN {cell} LIKE '%:%:%' THEN {three} ELSE {two} END");
        match (clock.has_two_fields, clock.has_three_fields) {
            (true, true) if clock.last_field == Some(60) => either(format!("({two}) * 60")),
            (true, true) => either(two),
            (true, false) => format!("({two})"),
            (false, _) => format!("({three})"),
        }
    }

    /// A count of steps, written as the column writes its own.
    pub fn as_clock(self, steps: &str, clock: &Clock) -> String {
        let steps = format!("ROUND({steps})");
        let sizes = if clock.has_three_fields { &[3600, 60][..] } else { &[60] };
        let mut fields: Vec<_> = sizes.iter().map(|&size| self.quotient(&steps, size)).collect();
        fields.push(steps);
        let mut parts = vec![fields.remove(0)];
        for field in fields {
            parts.extend(["':'".to_owned(), self.padded(&format!("{field} % 60"), 2)]);
        }
        self.joined(&parts)
    }

    /// A version as one number that sorts rightly.
    pub fn rank_of_version(self, cell: &str, fields: usize) -> String {
        let mut text = self.leading_whole(cell);
        for dots in 1..fields {
            let field = self.leading_whole(&self.after(cell, '.', dots));
            let pattern = "%.".repeat(dots);
            let field = format!("CASE WHEN {cell} LIKE '{pattern}%' THEN {field} ELSE 0 END");
            text = format!("({text} * {VERSION_BASE} + {field})");
        }
        text
    }

    /// The cell whose `rank`, a number from zero, `extreme` picks: `MIN(` or `MAX(`.
    pub fn cell_by_rank(self, extreme: &str, cell: &str, rank: &str) -> String {
        let ranked = self.joined(&[self.padded(rank, 18), cell.to_owned()]);
        format!("SUBSTR({extreme}{ranked}), 19)")
    }

    /// The rest of the cell from a field on. It is cut to the field's width where that is needed
    /// to tell its end, or if `is_exact`.
    fn field(self, cell: &str, locator: &Locator, is_exact: bool) -> String {
        let rest = match (locator.from_start, locator.from_end, locator.after) {
            (Some(before), ..) => {
                let width = locator.width.map(|width| format!(", {width}")).unwrap_or_default();
                return format!("SUBSTR({cell}, {}{width})", before + 1);
            }
            (_, Some(length), _) if self == Self::Sqlite => format!("SUBSTR({cell}, -{length})"),
            (_, Some(length), _) => format!("RIGHT({cell}, {length})"),
            (_, _, Some((mark, count))) => self.after(cell, mark, count),
            _ if self == Self::Sqlite => {
                format!("LTRIM(LOWER({cell}), 'abcdefghijklmnopqrstuvwxyz')")
            }
            _ => cell.to_owned(),
        };
        match locator.width.filter(|&width| is_exact && locator.from_end != Some(width)) {
            Some(width) => format!("SUBSTR({rest}, 1, {width})"),
            None => rest,
        }
    }

    /// What follows once `mark` has occurred `count` times.
    fn after(self, cell: &str, mark: char, count: usize) -> String {
        let mark = self.text(&mark.to_string());
        if self == Self::Postgres {
            return format!("SPLIT_PART({cell}, {mark}, {})", count + 1);
        }
        let step = |rest: String, _| format!("SUBSTR({rest}, {} + 1)", self.position(&rest, &mark));
        (0..count).fold(cell.to_owned(), step)
    }

    fn hour_of_day(self, hour: &str, cell: &str) -> String {
        format!("{hour} % 12 + CASE WHEN LOWER({cell}) LIKE '%:%p%' THEN 12 ELSE 0 END")
    }

    fn position(self, text: &str, part: &str) -> String {
        format!("{}({text}, {part})", if self == Self::Postgres { "STRPOS" } else { "INSTR" })
    }

    /// The whole number that a text starts with.
    fn leading_whole(self, text: &str) -> String {
        match self {
            Self::Sqlite => format!("CAST({text} AS INTEGER)"),
            Self::Postgres => format!("CAST(SUBSTRING({text}, '[0-9]+') AS bigint)"),
            Self::Mysql => format!("CAST(REGEXP_SUBSTR({text}, '[0-9]+') AS SIGNED)"),
        }
    }

    fn decimal(self, text: &str) -> String {
        match self {
            Self::Sqlite => format!("CAST({text} AS NUMERIC)"),
            Self::Postgres => format!("CAST({text} AS numeric)"),
            Self::Mysql => format!("CAST({text} AS DOUBLE)"),
        }
    }

    /// A division that drops the fraction.
    pub fn quotient(self, value: &str, divisor: u32) -> String {
        match self {
            Self::Sqlite => format!("CAST({value} / {divisor} AS INTEGER)"),
            Self::Postgres => format!("CAST(FLOOR({value} / {divisor}) AS bigint)"),
            Self::Mysql => format!("FLOOR({value} / {divisor})"),
        }
    }

    fn padded(self, number: &str, width: usize) -> String {
        match self {
            Self::Sqlite => format!("printf('%0{width}d', {number})"),
            Self::Postgres => format!("LPAD(CAST(CAST({number} AS bigint) AS text), {width}, '0')"),
            Self::Mysql => format!("LPAD(CAST({number} AS SIGNED), {width}, '0')"),
        }
    }

    /// Texts end to end, or NULL if one is.
    fn joined(self, parts: &[String]) -> String {
        match self {
            Self::Mysql => format!("CONCAT({})", parts.join(", ")),
            _ => format!("({})", parts.join(" || ")),
        }
    }
}
