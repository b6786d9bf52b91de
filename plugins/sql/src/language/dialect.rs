//! Everything that databases spell differently.

use namebound_entity::Catalog;

use super::keyword::Kw;

/// The words that SQLite does not take as a bare name everywhere. The others add to them.
const RESERVED: &str = "\
    add all alter analyze and as asc autoincrement between by case cast check collate column \
    commit constraint create cross current_date current_time current_timestamp default \
    deferrable delete desc distinct do drop else end escape except exists false for foreign from \
    full group having if in index indexed inner insert intersect into is isnull join left like \
    limit natural not nothing notnull null offset on or order outer primary raise references \
    returning right select set table then to transaction true union unique update using values \
    when where window with";
const RESERVED_IN_POSTGRES: &str = "\
    analyse any array asymmetric authorization binary both collation concurrently \
    current_catalog current_role current_schema current_user fetch freeze grant ilike initially \
    lateral leading localtime localtimestamp only overlaps placing session_user similar some \
    symmetric system_user tablesample trailing user variadic verbose";
const RESERVED_IN_MYSQL: &str = "\
    before bigint binary blob both call cascade change char character condition continue convert \
    cube current_user cursor database databases dec decimal declare delayed dense_rank describe \
    div double dual each empty exit explain fetch float force fulltext function generated grant \
    grouping groups ignore int integer interval key keys kill lag lateral lead leading leave \
    linear lines load localtime lock long loop match mod numeric of option out over partition \
    precision procedure purge range rank read reads real recursive regexp release rename repeat \
    replace require restrict return revoke rlike row row_number rows schema separator show \
    signal spatial specific sql ssl starting stored system trailing trigger undo unlock unsigned \
    usage use varchar virtual while write xor year_month";

/// The database that a catalog came from. It decides quoting; calls are spelled for SQLite.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Sqlite,
    Postgres,
    Mysql,
}

impl Dialect {
    pub fn of(catalog: &Catalog) -> Self {
        match catalog.properties.get("dialect").map(String::as_str) {
            Some("mysql") => Self::Mysql,
            Some("postgres" | "postgresql") => Self::Postgres,
            _ => Self::Sqlite,
        }
    }

    /// A name, quoted if it has to be.
    pub fn name(self, name: &str) -> String {
        let is_plain = name.starts_with(|c: char| c.is_alphabetic() || c == '_')
            && name.chars().all(|c| c.is_alphanumeric() || c == '_');
        let (own, folds) = match self {
            Self::Sqlite => ("", false),
            Self::Postgres => (RESERVED_IN_POSTGRES, name.contains(char::is_uppercase)),
            Self::Mysql => (RESERVED_IN_MYSQL, false),
        };
        let mut reserved = RESERVED.split(' ').chain(own.split(' '));
        if is_plain && !folds && !reserved.any(|word| word.eq_ignore_ascii_case(name)) {
            name.to_owned()
        } else {
            quoted(name, if self == Self::Mysql { '`' } else { '"' })
        }
    }

    /// A text literal.
    pub fn text(self, text: &str) -> String {
        match self {
            Self::Mysql => quoted(&text.replace('\\', r"\\"), '\''),
            _ => quoted(text, '\''),
        }
    }

    /// A call of `function` on rendered arguments, of which there are as many as it takes.
    pub fn call(self, function: Kw, arguments: &[String]) -> String {
        let first = arguments.first().map_or("", String::as_str);
        // Date functions take `'now'` as it is.
        let moment = |at: usize| match arguments.get(at).map_or("", String::as_str) {
            "date('now')" if function != Kw::DaysBetween && function != Kw::Hour => "'now'",
            "datetime('now')" => "'now'",
            other => other,
        };
        let date = moment(0);
        let part = |format| format!("CAST(strftime('{format}', {date}) AS INTEGER)");
        match function {
            Kw::Real => format!("CAST({first} AS REAL)"),
            Kw::Integer => format!("CAST({first} AS INTEGER)"),
            Kw::Today => "date('now')".to_owned(),
            Kw::Now => "datetime('now')".to_owned(),
            Kw::Year => part("%Y"),
            Kw::Quarter => format!("((strftime('%m', {date}) + 2) / 3)"),
            Kw::Month => part("%m"),
            Kw::Week => part("%W"),
            Kw::Day => part("%d"),
            Kw::Weekday => part("%w"),
            Kw::Hour => part("%H"),
            Kw::YearMonth => format!("strftime('%Y-%m', {date})"),
            Kw::Date => format!("date({date})"),
            Kw::StartOfMonth => format!("date({date}, 'start of month')"),
            Kw::StartOfYear => format!("date({date}, 'start of year')"),
            Kw::DaysBetween => format!("julianday({date}) - julianday({})", moment(1)),
            Kw::HoursAgo => format!("datetime('now', '-{first} hours')"),
            Kw::DaysAgo => format!("date('now', '-{first} days')"),
            Kw::WeeksAgo => format!("date('now', '-{} days')", first.parse().unwrap_or(0_u64) * 7),
            Kw::MonthsAgo => format!("date('now', '-{first} months')"),
            Kw::YearsAgo => format!("date('now', '-{first} years')"),
            Kw::DaysLater => later(date, &arguments[1], "days"),
            Kw::MonthsLater => later(date, &arguments[1], "months"),
            Kw::YearsLater => later(date, &arguments[1], "years"),
            _ => format!("{}{})", function.text(), arguments.join(", ")),
        }
    }

    /// The first day of the month that was `count` months ago.
    pub fn start_of_earlier_month(self, count: &str) -> String {
        format!("date('now', 'start of month', '-{count} months')")
    }
}

fn later(date: &str, amount: &str, unit: &str) -> String {
    match amount.parse::<i64>() {
        Ok(amount) => format!("date({date}, '{amount:+} {unit}')"),
        Err(_) => format!("date({date}, ({amount}) || ' {unit}')"),
    }
}

/// `text` between two `quote`s, with its own doubled.
fn quoted(text: &str, quote: char) -> String {
    format!("{quote}{}{quote}", text.replace(quote, &format!("{quote}{quote}")))
}
