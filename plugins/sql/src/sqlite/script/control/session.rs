//! What a script sets for the statements after it.

use std::collections::HashMap;

use jiff::tz::TimeZone;
use rusqlite::types::Value;

use crate::lexer::{self, Flavor, Token};
use crate::sqlite::script::ddl::definition;
use crate::sqlite::script::ddl::sequence::Sequences;
use crate::sqlite::script::metadata::key;
use crate::sqlite::script::value::collation::Collation;
use crate::sqlite::script::value::time::{self, DateOrder};
use crate::sqlite::script::{Builder, Cursor, Outcome};

/// The settings that functions read while SQLite runs them.
#[derive(Debug)]
pub(crate) struct Session {
    pub flavor: Flavor,
    /// The zone of timestamps that name none, or `None` if it is one that is not known.
    pub zone: Option<TimeZone>,
    pub date_order: DateOrder,
    pub sequences: Sequences,
}

impl Session {
    pub fn new(flavor: Flavor) -> Self {
        let date_order = if flavor == Flavor::Oracle { DateOrder::Dmy } else { DateOrder::Mdy };
        Self { flavor, zone: Some(TimeZone::UTC), date_order, sequences: Sequences::default() }
    }
}

/// The other settings.
pub(crate) struct Settings {
    /// The schema that `USE` or `SET search_path` chose for bare names.
    pub schema: Option<String>,
    /// The database's, which its tables take.
    pub collation: Collation,
    /// Those whose values are known.
    pub variables: HashMap<String, Value>,
    pub checks_keys: bool,
    /// Whether the script has ever turned a constraint off, or holds rows that a server wrote.
    pub trusts_rows: bool,
    pub fires_triggers: bool,
    pub autocommit: bool,
    /// Whether MySQL takes a zero in an `AUTO_INCREMENT` column to ask for the next number.
    pub numbers_zero: bool,
    /// Whether a backslash escapes in PostgreSQL's plain quotes, as it once did.
    pub escapes_all_text: bool,
}

impl Settings {
    pub fn new(flavor: Flavor) -> Self {
        Self {
            schema: None,
            collation: Collation::usual(flavor),
            variables: HashMap::new(),
            checks_keys: true,
            trusts_rows: false,
            fires_triggers: true,
            autocommit: flavor != Flavor::Oracle,
            numbers_zero: flavor == Flavor::MySql,
            escapes_all_text: false,
        }
    }
}

impl Builder<'_> {
    /// What follows `SET`, `ALTER SESSION SET` or `PRAGMA`.
    pub fn set(&mut self, mut input: Cursor) -> Outcome {
        input.eat_all("session local");
        if input.eat("search_path") {
            input.step();
            let mut schemas = input.items().into_iter().filter_map(|mut item| item.name().ok());
            self.settings.schema = schemas.find(|it| !["", "$user", "default"].contains(&&**it));
            return Ok(());
        }
        for mut item in if input.flavor == Flavor::MySql { input.items() } else { vec![input] } {
            if item.at("@") && !item.at("@ @") {
                self.assign(item);
                continue;
            }
            item.eat_all("@ session .");
            let name = if item.eat("time zone") { "timezone".into() } else { key(&item.name()?) };
            item.eat_all("= : to");
            self.choose(&name, item)?;
        }
        Ok(())
    }

    fn choose(&mut self, name: &str, value: Cursor) -> Outcome {
        let text = key(&value.rest.iter().map(Token::value).collect::<String>());
        // A dump ends by setting what it saved in variables.
        let is_usual = value.at_any("@ default local system") || text == "system";
        let is_off = ["0", "off", "false", "no"].contains(&text.trim_matches(['(', ')']));
        match name {
            "timezone" | "time_zone" => {
                // PostgreSQL reads an offset in quotes as POSIX does, westwards.
                let is_posix = value.flavor == Flavor::Postgres && text.contains(':');
                let zone = if is_usual { Some(TimeZone::UTC) } else { time::zone(&text) };
                self.session().zone = zone.filter(|_| !is_posix);
            }
            "datestyle" | "dateformat" | "nls_date_format" | "language" => {
                let has = |words: &str| words.split(' ').any(|word| text.contains(word));
                let is_day_first = has("dmy euro german british french italian spanish");
                self.session().date_order = match () {
                    () if is_day_first || text.starts_with("dd") => DateOrder::Dmy,
                    () if has("ymd") || text.starts_with(['y', 'r']) => DateOrder::Ymd,
                    () if has("mdy us") || text.starts_with("mm") => DateOrder::Mdy,
                    () => return Ok(()),
                };
            }
            "foreign_key_checks" | "foreign_keys" => self.settings.checks_keys = !is_off,
            "session_replication_role" => {
                self.settings.checks_keys = text != "replica";
                self.settings.fires_triggers = text != "replica";
            }
            "sql_mode" => self.settings.numbers_zero = !text.contains("no_auto_value_on_zero"),
            "standard_conforming_strings" => self.settings.escapes_all_text = is_off,
            "autocommit" if value.flavor == Flavor::MySql => {
                self.settings.autocommit = !is_off;
                if !is_off {
                    self.commit()?;
                }
            }
            _ => {}
        }
        self.settings.trusts_rows |= !self.settings.checks_keys;
        Ok(())
    }

    /// `@name = value`, or SQL Server's `@name int = value`.
    pub fn assign(&mut self, mut input: Cursor) {
        input.eat("@");
        let Ok(name) = input.name() else { return };
        let is_plain = !input.at_any("+ - * /") && !self.is_unsure();
        let value = input.after("=").filter(|it| is_plain && self.flaw_in(it.rest).is_none());
        match value.and_then(|value| self.evaluate(value).ok()) {
            Some(value) => self.settings.variables.insert(key(&name), value),
            None => self.settings.variables.remove(&key(&name)),
        };
    }

    /// Forgets the variables that a statement which is not run may set.
    pub fn forget_variables(&mut self, statement: &str) {
        if self.settings.variables.is_empty() {
            return;
        }
        let tokens: Vec<_> = lexer::tokens(statement, self.metadata.flavor).collect();
        for pair in tokens.windows(2).filter(|pair| pair[0].is("@")) {
            self.settings.variables.remove(&key(&pair[1].value()));
        }
    }

    /// What follows `CREATE DATABASE` or `ALTER DATABASE`.
    pub fn define_database(&mut self, input: Cursor) -> Outcome {
        let locale = ["lc_collate", "locale"].into_iter().find_map(|word| input.option(word));
        let locale = locale.map(|name| Collation::named(&name, input.flavor));
        if let Some(collation) = locale.or(definition::collation(input)) {
            self.settings.collation = collation;
        }
        Ok(())
    }
}
