//! Everything that databases spell differently.

mod cells;
mod mysql;
mod postgres;
mod reserved;
mod sqlite;

use namebound_entity::Catalog;

pub use self::cells::VERSION_BASE;
pub use self::sqlite::{part_as_text, part_of_format, start_of_other_month};
use super::{Kw, Precedence, Role, Type};
use crate::lexer::{Flavor, quoted_with};
use crate::schema;

/// The database that a query is written for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Sqlite,
    Postgres,
    Mysql,
}

/// A rendered value, with what decides whether it needs a cast or parentheses.
pub struct Term {
    pub text: String,
    pub kind: Type,
    pub precedence: Precedence,
}

impl Term {
    pub fn atom(text: String, kind: Type) -> Self {
        Self { text, kind, precedence: Precedence::Atom }
    }

    /// Its text, in parentheses if it binds less tightly than `least`.
    pub fn within(&self, least: Precedence) -> String {
        if self.precedence < least { format!("({})", self.text) } else { self.text.clone() }
    }
}

impl Dialect {
    pub fn of(catalog: &Catalog) -> Self {
        match catalog.properties.get(schema::DIALECT).map(|it| it.to_lowercase()).as_deref() {
            Some(schema::MYSQL) => Self::Mysql,
            Some(schema::POSTGRES | "postgresql") => Self::Postgres,
            _ => Self::Sqlite,
        }
    }

    pub fn flavor(self) -> Flavor {
        match self {
            Self::Sqlite => Flavor::Sqlite,
            Self::Postgres => Flavor::Postgres,
            Self::Mysql => Flavor::MySql,
        }
    }

    /// The product's name, for a message.
    pub fn title(self) -> &'static str {
        match self {
            Self::Sqlite => "SQLite",
            Self::Postgres => "PostgreSQL",
            Self::Mysql => "MySQL",
        }
    }

    /// A name, quoted if it has to be.
    pub fn name(self, name: &str) -> String {
        let is_plain = name.starts_with(|c: char| c.is_alphabetic() || c == '_')
            && name.chars().all(|c| c.is_alphanumeric() || c == '_');
        let folds = name.contains(char::is_uppercase);
        let is_unusual = name.contains(|c: char| c.is_numeric() && !c.is_ascii());
        let is_bare = match self {
            Self::Sqlite => is_plain,
            Self::Postgres => is_plain && !is_unusual && !folds,
            Self::Mysql => is_plain && !is_unusual,
        };
        if is_bare && !reserved::is_reserved(self, name) {
            name.to_owned()
        } else {
            quoted_with(name, if self == Self::Mysql { '`' } else { '"' })
        }
    }

    /// A text literal, which no setting of the server lets a backslash end early.
    pub fn text(self, text: &str) -> String {
        let escaped = || quoted_with(&text.replace('\\', r"\\"), '\'');
        match self {
            Self::Mysql => escaped(),
            Self::Postgres if text.contains('\\') => format!("E{}", escaped()),
            _ => quoted_with(text, '\''),
        }
    }

    /// A call of `function` on as many arguments as it takes.
    pub fn call(self, function: Kw, arguments: Vec<Term>) -> String {
        match self {
            Self::Sqlite => sqlite::call(function, &arguments),
            Self::Postgres => postgres::call(function, arguments),
            Self::Mysql => mysql::call(function, &arguments),
        }
    }

    /// How tightly the spelling of `keyword` holds together. Some calls are spelled as sums.
    pub fn precedence(self, keyword: Kw) -> Precedence {
        match (self, keyword) {
            _ if keyword.is_span() => Precedence::Additive,
            (_, Kw::Bucket) => Precedence::Multiplicative,
            (Self::Sqlite, _) => Precedence::of(keyword),
            (_, Kw::DaysLater | Kw::MonthsLater | Kw::YearsLater) => Precedence::Additive,
            _ if keyword.role() == Role::Ago => Precedence::Additive,
            (Self::Mysql, Kw::Concat) => Precedence::Atom,
            _ => Precedence::of(keyword),
        }
    }

    /// A call of an aggregate, where `distinct` is empty or `DISTINCT` and a space.
    pub fn aggregate(self, function: Kw, distinct: &str, value: Term) -> String {
        match self {
            Self::Postgres => postgres::aggregate(function, distinct, value),
            _ => format!("{}{distinct}{})", function.text(), value.text),
        }
    }

    /// The greatest whole number that is not above a fraction.
    pub fn floor(self, number: &str) -> String {
        match self {
            // Not every build has FLOOR, and a cast rounds towards zero.
            Self::Sqlite => {
                format!("(CAST({number} AS INTEGER) - ({number} < CAST({number} AS INTEGER)))")
            }
            _ => format!("FLOOR({number})"),
        }
    }

    /// A number that grows by one with each day of a date.
    pub fn day_number(self, date: &Term) -> String {
        match self {
            Self::Sqlite => format!("julianday({})", date.text),
            Self::Postgres => format!("{} - CAST('1970-01-01' AS date)", date.text),
            Self::Mysql => format!("DATEDIFF({}, '1970-01-01')", date.text),
        }
    }

    pub fn count_if(self, condition: &str) -> String {
        match self {
            Self::Postgres => format!("COUNT(*) FILTER (WHERE {condition})"),
            _ => format!("COUNT(CASE WHEN {condition} THEN 1 END)"),
        }
    }

    /// A match that ignores case, where `not` is empty or `NOT` and a space.
    pub fn like(self, subject: Term, not: &str, pattern: &str) -> String {
        match self {
            Self::Postgres => format!("{} {not}ILIKE {pattern}", postgres::text(subject).text),
            _ => format!("{} {not}LIKE {pattern}", subject.text),
        }
    }

    // The rest convert between types, which SQLite and MySQL do by themselves.

    /// A value that is used as a number.
    pub fn number(self, value: Term) -> Term {
        if self == Self::Postgres { postgres::number(value) } else { value }
    }

    /// The two sides of an operator.
    pub fn operands(self, left: Term, operator: Kw, right: Term) -> (Term, Term) {
        if self == Self::Postgres {
            postgres::operands(left, operator, right)
        } else {
            (left, right)
        }
    }

    /// A value that is compared with one of type `other`. Text and a number meet as text if
    /// `as_text`, and otherwise as numbers.
    pub fn beside(self, value: Term, other: Type, as_text: bool) -> Term {
        if self == Self::Postgres { postgres::beside(value, other, as_text) } else { value }
    }

    /// A literal that is compared with `subject`.
    pub fn literal_beside(self, subject: &mut Term, literal: String) -> String {
        if self == Self::Postgres { postgres::literal_beside(subject, literal) } else { literal }
    }

    /// One of several alternatives, which must all have the type `common`.
    pub fn one_of(self, value: Term, common: Type) -> Term {
        if self == Self::Postgres { postgres::one_of(value, common) } else { value }
    }
}

/// A call under the keyword's own name.
fn plain_call(function: Kw, arguments: &[Term]) -> String {
    format!("{}{})", function.text(), listed(arguments))
}

fn listed(arguments: &[Term]) -> String {
    arguments.iter().map(|term| term.text.as_str()).collect::<Vec<_>>().join(", ")
}
