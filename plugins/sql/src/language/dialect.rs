//! Everything that databases spell differently.

use namebound_entity::Catalog;

use super::keyword::Kw;

/// The words that SQLite, PostgreSQL or MySQL do not take as a bare name.
const RESERVED: &str = "add all alter analyze and any array as asc autoincrement between both by \
    case cast check collate column commit constraint create cross current_date current_time \
    current_timestamp current_user default deferrable delete desc distinct do drop else end escape \
    except exists false fetch for foreign from full grant group having if in index indexed inner \
    insert intersect into is isnull join lateral leading left like limit natural not nothing \
    notnull null offset on only or order outer primary raise references returning right select \
    set some table then to trailing transaction true union unique update using values when where \
    window with";
const RESERVED_IN_POSTGRES: &str = "analyse asymmetric authorization binary collation \
    concurrently current_catalog current_role current_schema freeze ilike initially localtime \
    localtimestamp overlaps placing session_user similar symmetric system_user tablesample user \
    variadic verbose";
const RESERVED_IN_MYSQL: &str = "before bigint binary blob call cascade change char character \
    condition continue convert cube cursor database databases dec decimal declare delayed \
    dense_rank describe div double dual each empty exit explain float force fulltext function \
    generated grouping groups ignore int integer interval key keys kill lag lead leave linear \
    lines load localtime lock long loop match mod numeric of option out over partition precision \
    procedure purge range rank read reads real recursive regexp release rename repeat replace \
    require restrict return revoke rlike row row_number rows schema separator show signal spatial \
    specific sql ssl starting stored system trigger undo unlock unsigned usage use varchar \
    virtual while write xor year_month";

/// The database that a catalog came from. So far it decides only how names are quoted.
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
        let part = |format| format!("CAST(strftime('{format}', {first}) AS INTEGER)");
        match function {
            Kw::Real => format!("CAST({first} AS REAL)"),
            Kw::Integer => format!("CAST({first} AS INTEGER)"),
            Kw::Today => "date('now')".to_owned(),
            Kw::Now => "datetime('now')".to_owned(),
            Kw::Year => part("%Y"),
            Kw::Quarter => format!("((strftime('%m', {first}) + 2) / 3)"),
            Kw::Month => part("%m"),
            Kw::Week => part("%W"),
            Kw::Day => part("%d"),
            Kw::Weekday => part("%w"),
            Kw::Hour => part("%H"),
            Kw::YearMonth => format!("strftime('%Y-%m', {first})"),
            Kw::Date => format!("date({first})"),
            Kw::StartOfMonth => format!("date({first}, 'start of month')"),
            Kw::StartOfYear => format!("date({first}, 'start of year')"),
            Kw::DaysBetween => format!("julianday({first}) - julianday({})", arguments[1]),
            Kw::HoursAgo => format!("datetime('now', '-{first} hours')"),
            Kw::DaysAgo => format!("date('now', '-{first} days')"),
            Kw::WeeksAgo => format!("date('now', '-{} days')", first.parse().unwrap_or(0_u64) * 7),
            Kw::MonthsAgo => format!("date('now', '-{first} months')"),
            Kw::YearsAgo => format!("date('now', '-{first} years')"),
            Kw::DaysLater => later(first, &arguments[1], "days"),
            Kw::MonthsLater => later(first, &arguments[1], "months"),
            Kw::YearsLater => later(first, &arguments[1], "years"),
            _ => format!("{}{})", function.text(), arguments.join(", ")),
        }
    }
}

fn later(date: &str, amount: &str, unit: &str) -> String {
    match amount.parse::<i64>() {
        Ok(amount) => format!("date({date}, '{amount:+} {unit}')"),
        Err(_) => format!("date({date}, ({amount}) || ' {unit}')"),
    }
}

/// `text` between two `quote`s, with its own doubled.
pub fn quoted(text: &str, quote: char) -> String {
    format!("{quote}{}{quote}", text.replace(quote, &format!("{quote}{quote}")))
}
