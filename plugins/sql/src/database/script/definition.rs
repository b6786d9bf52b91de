//! Reads the definition of one column or constraint.

use super::cursor::Cursor;
use super::declared::{Declared, Named, UserType, key};
use super::fault::Outcome;
use super::token::{self, Kind, Token};
use super::translate;
use crate::database::quoted;
use crate::schema;
use crate::source::type_tag;

/// The words that end a column's type, or its default.
const OPTIONS: &str = "not null default primary references unique check constraint collate \
    comment generated auto_increment autoincrement identity as on charset first after using key \
    foreign sparse rowguidcol storage compression invisible masked";

#[derive(Default)]
pub(super) struct Definition {
    pub name: String,
    pub declared_type: String,
    pub comment: String,
    pub labels: Vec<String>,
    /// A constant, in SQLite's dialect.
    pub default: Option<String>,
    /// The expression of a generated column, in SQLite's dialect.
    pub formula: Option<String>,
    pub is_counter: bool,
    /// Whether SQLite already computes it.
    pub is_generated: bool,
    pub constraints: Vec<Named<Constraint>>,
}

pub(super) enum Constraint {
    Primary(Vec<String>),
    Foreign { columns: Vec<String>, target: Vec<String>, target_columns: Vec<String> },
    Labels { column: String, labels: Vec<String> },
}

impl Definition {
    pub fn read(mut input: Cursor, declared: &Declared) -> Outcome<Self> {
        let mut column = Self { name: input.name()?, ..Self::default() };
        column.read_type(&mut input, declared)?;
        let mut name = String::new();
        while !input.is_empty() {
            if input.eat("constraint") {
                name = input.name()?;
            } else if let Some(value) = column.read_option(&mut input, declared)? {
                column.constraints.push(Named { name: std::mem::take(&mut name), value });
            }
        }
        Ok(column)
    }

    pub fn read_type(&mut self, input: &mut Cursor, declared: &Declared) -> Outcome {
        let mut words = input.until(|here| here.at_any(OPTIONS) || here.at("character set"));
        while words.rest.get(1).is_some_and(|token| token.is(".")) {
            words.rest = &words.rest[2..];
        }
        let unquoted = |token: &Token<'_>| {
            let is_name = token.kind == Kind::Name && token.text != "[]";
            let text = if is_name { token.value() } else { token.text.to_string() };
            Token { kind: token.kind, text: text.into(), spaced: token.spaced }
        };
        self.declared_type = token::joined(&words.rest.iter().map(unquoted).collect::<Vec<_>>());
        self.is_counter = words.at_any("serial bigserial smallserial");
        if words.at("set (") {
            self.declared_type = "set".into();
        } else if words.at("enum (") {
            words.step();
            self.labels = texts(words.group()?)?;
            self.declared_type = "enum".into();
        } else if let Some(UserType::Domain(base)) = declared.types.get(&key(&self.declared_type)) {
            self.declared_type.clone_from(base);
        }
        Ok(())
    }

    /// Takes one option, or steps over one token of an option that changes nothing.
    fn read_option(
        &mut self,
        input: &mut Cursor,
        declared: &Declared,
    ) -> Outcome<Option<Constraint>> {
        if input.eat("primary key") {
            return Ok(Some(Constraint::Primary(vec![self.name.clone()])));
        } else if input.eat("references") {
            return reference(vec![self.name.clone()], input).map(Some);
        } else if input.eat("check") {
            return Ok(input.group().ok().and_then(labels));
        } else if input.eat("comment") {
            self.comment = input.text()?;
        } else if input.eat("set default") || input.eat("by default") {
            // These belong to a foreign key and to a counter.
        } else if input.eat("default") {
            self.default = constant(input.until(|here| here.at_any(OPTIONS)), declared);
        } else if input.at("as (") {
            input.step();
            self.formula = Some(translate::to_sqlite(input.group()?, declared));
        } else {
            self.is_counter |= input.at_any("auto_increment autoincrement identity");
            input.step();
        }
        Ok(None)
    }

    /// A type under which SQLite stores and computes the values as their own system does.
    pub fn stored_type(&self) -> &str {
        let name = self.declared_type.to_ascii_lowercase().replace(' ', "");
        let has_fraction = ["num", "dec", "money"].iter().any(|part| name.contains(part))
            && (!name.contains('(') || name.contains(',') && !name.ends_with(",0)"));
        match type_tag(&name) {
            _ if self.is_counter => "INTEGER",
            Some(schema::NUMBER) if has_fraction => "REAL",
            Some(schema::TEXT) if !name.contains("char") => "TEXT",
            _ => &self.declared_type,
        }
    }

    /// The column in SQLite's `CREATE TABLE`. In quotes, any type name is valid.
    pub fn to_sqlite(&self) -> String {
        let mut sql = quoted(&self.name);
        if !self.stored_type().is_empty() {
            sql += &format!(" {}", quoted(self.stored_type()));
        }
        match (&self.formula, &self.default) {
            (Some(formula), _) => format!("{sql} AS ({formula})"),
            (None, Some(default)) => format!("{sql} DEFAULT ({default})"),
            (None, None) => sql,
        }
    }
}

/// The value in SQLite's dialect, if it is a constant.
pub(super) fn constant(input: Cursor, declared: &Declared) -> Option<String> {
    let tokens = translate::plain(input);
    let is_constant = match tokens.as_slice() {
        [] => false,
        [only] if only.is_text() || only.is_any("true false") => true,
        [bits, text] if bits.is("b") => text.is_text(),
        _ => token::joined(&tokens).parse::<f64>().is_ok_and(f64::is_finite),
    };
    is_constant.then(|| translate::to_sqlite(Cursor { rest: &tokens, ..input }, declared))
}

pub(super) fn texts(list: Cursor) -> Outcome<Vec<String>> {
    list.items().iter_mut().map(Cursor::text).collect()
}

/// Whether an item of a table is a constraint or an index, rather than a column.
pub(super) fn is_constraint(mut item: Cursor) -> bool {
    if item.at_any("constraint primary foreign unique check")
        || item.at("exclude using")
        || item.at("period for")
    {
        return true;
    }
    // `key varchar(9)` is a column, and `KEY by_name (name)` an index.
    let is_shape = item.rest.get(1).is_some_and(|kind| kind.is_any("geometry geography"));
    let may_be_index = item.at_any("key index fulltext spatial") && !is_shape;
    item.until(|here| here.at("(") || here.at_any("default check references as enum"));
    let first = item.group().ok().and_then(|list| list.rest.first());
    may_be_index && first.is_some_and(|first| first.is("(") || first.is_name() && !first.is("max"))
}

/// `None` for a constraint that the catalog does not show.
pub(super) fn constraint(mut input: Cursor) -> Outcome<Option<Named<Constraint>>> {
    let is_named = input.eat("constraint") && !input.at_any("primary foreign check unique");
    let name = if is_named { input.name()? } else { String::new() };
    let is_primary = input.eat("primary key");
    let (is_foreign, is_check) = (input.eat("foreign key"), input.at("check"));
    input.until(|here| here.at("("));
    let value = if is_primary {
        Some(Constraint::Primary(input.names()?))
    } else if is_foreign {
        let columns = input.names()?;
        let mut target = input.after("references").ok_or_else(|| input.expected("REFERENCES"))?;
        Some(reference(columns, &mut target)?)
    } else {
        input.group().ok().filter(|_| is_check).and_then(labels)
    };
    Ok(value.map(|value| Named { name, value }))
}

fn reference(columns: Vec<String>, input: &mut Cursor) -> Outcome<Constraint> {
    let target = input.path()?;
    let target_columns = if input.at("(") { input.names()? } else { Vec::new() };
    Ok(Constraint::Foreign { columns, target, target_columns })
}

/// Reads `x IN ('a', 'b')`, which dumps also write with `= ANY (ARRAY[…])` or with `OR`.
fn labels(check: Cursor) -> Option<Constraint> {
    let tokens = translate::plain(check);
    let mut input = Cursor { rest: &tokens, ..check };
    let column = input.clone().name().ok()?;
    let mut labels = Vec::new();
    loop {
        input.name().ok().filter(|name| name.eq_ignore_ascii_case(&column))?;
        if input.eat("in") || input.eat("= any array") || input.eat("=") {
            labels.extend(texts_to_end(input.until(|here| here.at("or")))?);
        } else if !input.eat("is null") {
            return None;
        }
        if !input.eat("or") {
            let is_whole = input.is_empty() && !labels.is_empty();
            return is_whole.then_some(Constraint::Labels { column, labels });
        }
    }
}

fn texts_to_end(list: Cursor) -> Option<Vec<String>> {
    let only = |mut item: Cursor| item.text().ok().filter(|_| item.is_empty());
    list.items().into_iter().map(only).collect()
}
