//! Reads the definition of one column.

use rusqlite::types::Value;

use super::constraint::{Constraint, check, reference};
use super::sequence::Sequence;
use crate::lexer::{self, Flavor, Kind, Token, quoted};
use crate::schema;
use crate::source::type_tag;
use crate::sqlite::script::metadata::{Named, Rules, Unique, UserType, key};
use crate::sqlite::script::value::DataType;
use crate::sqlite::script::value::collation::{self, Collation};
use crate::sqlite::script::{Builder, Cursor, Outcome, function, translate};

/// The words that end a column's type, or its default.
const OPTIONS: &str = "not null default primary references unique check constraint collate \
    comment generated auto_increment autoincrement identity as on charset first after using key \
    foreign sparse rowguidcol storage compression invisible masked enable disable";

/// It follows a date's type, or SQLite would compare the column with `'19970101'` as with a number.
pub(crate) const AS_TEXT: &str = " as text";

#[derive(Clone, Debug, Default)]
pub(crate) struct Definition {
    pub name: String,
    pub declared_type: String,
    pub comment: String,
    pub labels: Vec<String>,
    pub rules: Rules,
    pub flaw: Option<String>,
    /// Whether SQLite must see its type as `INTEGER`, to number it as a primary key.
    pub is_counter: bool,
    /// The sequence that it asks for, and does not have yet.
    pub sequence: Option<Sequence>,
    /// Whether SQLite already computes it.
    pub is_generated: bool,
    /// SQL for its values when its table is made again, if they change.
    pub source: Option<String>,
    pub constraints: Vec<Named<Constraint>>,
}

impl Definition {
    pub fn read(mut input: Cursor, builder: &Builder) -> Outcome<Self> {
        let mut column = Self { name: input.name()?, ..Self::default() };
        column.amend(input, builder)?;
        Ok(column)
    }

    /// Reads what follows the name. Whatever that leaves out stays as it is.
    pub fn amend(&mut self, mut input: Cursor, builder: &Builder) -> Outcome {
        self.read_type(&mut input, builder)?;
        if let Some(collation) = collation(input) {
            self.rules.collation = Some(collation);
        }
        let mut name = String::new();
        while !input.is_empty() {
            if input.eat("constraint") {
                name = input.name()?;
            } else if let Some(value) = self.read_option(&mut input, builder)? {
                self.constraints.push(Named { name: std::mem::take(&mut name), value });
            }
        }
        Ok(())
    }

    pub fn read_type(&mut self, input: &mut Cursor, builder: &Builder) -> Outcome {
        let mut words = input.until(|here| here.at_any(OPTIONS) || here.at("character set"));
        while words.rest.get(1).is_some_and(|token| token.is(".")) {
            words.rest = &words.rest[2..];
        }
        if words.is_empty() {
            return Ok(());
        }
        let unquoted = |token: &Token<'_>| {
            let is_name = token.kind == Kind::Name && token.text != "[]";
            let text = if is_name { token.value() } else { token.text.to_string() };
            Token { kind: token.kind, text: text.into(), spaced: token.spaced }
        };
        self.declared_type = lexer::joined(&words.rest.iter().map(unquoted).collect::<Vec<_>>());
        self.is_counter = false;
        self.rules.order = None;
        self.rules.collation = None;
        if words.at_any("serial bigserial smallserial") {
            self.count(Sequence::default());
        }
        if words.at("set (") {
            self.declared_type = "set".into();
        } else if words.at("enum (") {
            words.step();
            self.labels = texts(words.group()?)?;
            self.declared_type = "enum".into();
        }
        match builder.metadata.types.get(&key(&self.declared_type)) {
            Some(UserType::Domain(base)) => {
                self.declared_type.clone_from(&base.declared_type);
                self.rules = base.rules.clone();
            }
            Some(UserType::Enum { order, .. }) => {
                self.rules.kind = DataType::Text;
                self.rules.order = Some(order.clone());
            }
            None if builder.is_native() => self.rules.kind = DataType::Other,
            None => self.rules.kind = DataType::of(&self.declared_type, words.flavor),
        }
        if words.flavor == Flavor::SqlServer && words.at_any("timestamp rowversion") {
            self.rules.default = Some(Err("the server numbers its versions".into()));
        } else if words.at("citext") {
            self.rules.collation = Some(Collation::CASELESS);
        } else if self.rules.kind.is_text() && words.after("binary").is_some() {
            self.rules.collation = Some(Collation::named("bin", words.flavor));
        }
        Ok(())
    }

    /// Takes one option, or steps over one token of an option that changes nothing.
    fn read_option(
        &mut self,
        input: &mut Cursor,
        builder: &Builder,
    ) -> Outcome<Option<Constraint>> {
        if input.eat("primary key") {
            return Ok(Some(Constraint::Primary(vec![self.name.clone()])));
        } else if input.eat("unique") {
            let sql = Some(format!("({})", translate::identifier(&self.name)));
            return Ok(Some(Constraint::Unique(Unique { sql, is_native: false })));
        } else if input.eat("references") {
            return reference(vec![self.name.clone()], input).map(Some);
        } else if input.eat("check") {
            return Ok(input.group().ok().map(|condition| check(condition, builder)));
        } else if input.eat("comment") {
            self.comment = input.text()?;
        } else if input.eat_one("set default,set null,by default,on null") {
            // These belong to a foreign key and to a counter.
        } else if input.at("not null") || input.at("null") {
            self.rules.is_required = input.eat("not");
            input.step();
        } else if input.eat("on update") {
            self.rules.is_stamped |= input.at_any("current_timestamp now");
        } else if input.eat("default") {
            self.read_default(
                input.until(|here| here.at_any(OPTIONS) || here.at("with values")),
                builder,
            );
        } else if input.eat("as") && !input.at("identity") {
            let formula =
                input.until(|here| here.at_any("stored virtual persisted") || here.at_any(OPTIONS));
            self.rules.formula = Some(builder.expression_sql(formula).map_err(|it| it.reason()));
        } else if input.at_any("auto_increment autoincrement identity") {
            input.step();
            let mut sequence = Sequence::default();
            sequence.set(input.group().unwrap_or(*input));
            self.count(sequence);
        } else {
            input.step();
        }
        Ok(None)
    }

    pub fn read_default(&mut self, value: Cursor, builder: &Builder) {
        let is_none = value.is_empty() || value.at("null");
        let sql = (!is_none).then(|| builder.expression_sql(value));
        let explain = |reason| format!("its default cannot be computed: {reason}");
        self.rules.default = sql.map(|sql| sql.map_err(|fault| explain(fault.reason())));
    }

    fn count(&mut self, sequence: Sequence) {
        self.is_counter = true;
        self.sequence = Some(sequence).filter(|_| self.rules.counter.is_none());
    }

    /// The sequence that numbers it, as its own or through its default.
    pub fn sequence_name(&self) -> Option<String> {
        self.rules.counter.clone().or_else(|| {
            let call = self.rules.default.as_ref()?.as_ref().ok()?.split_once("'nextval', ")?.1;
            lexer::tokens(call, Flavor::Sqlite).find(Token::is_text).map(|name| name.value())
        })
    }

    /// What MySQL gives a column that has no default and cannot be NULL.
    pub fn implicit_default(&self) -> Value {
        match self.rules.kind {
            _ if self.rules.counter.is_some() => Value::Null,
            DataType::Text | DataType::Char | DataType::Bytes => {
                self.labels.first().cloned().unwrap_or_default().into()
            }
            DataType::Date => "0000-00-00".to_owned().into(),
            DataType::Timestamp(_) => "0000-00-00 00:00:00".to_owned().into(),
            DataType::Instant(_) | DataType::Other => Value::Null,
            _ => Value::Integer(0),
        }
    }

    /// A type under which SQLite stores and computes the values as their own system does.
    fn stored_type(&self, flavor: Flavor) -> &str {
        let name = self.declared_type.to_ascii_lowercase().replace(' ', "");
        let has_fraction = ["num", "dec", "money"].iter().any(|part| name.contains(part))
            && (!name.contains('(') || name.contains(',') && !name.ends_with(",0)"));
        // Oracle's plain `NUMBER` mostly holds whole numbers.
        let is_open = flavor == Flavor::Oracle && self.rules.kind == DataType::Decimal(None);
        match type_tag(&name) {
            _ if self.is_counter => "INTEGER",
            _ if self.rules.order.is_some() => "TEXT",
            Some(schema::NUMBER) if has_fraction && !is_open => "REAL",
            tag if (tag == Some(schema::TEXT) || self.rules.kind.is_text())
                && !name.contains("char") =>
            {
                "TEXT"
            }
            _ => &self.declared_type,
        }
    }

    /// The column in SQLite's `CREATE TABLE`. In quotes, any type name is valid.
    pub fn to_sqlite(&self, flavor: Flavor) -> String {
        let Rules { kind, order, collation, formula, default, .. } = &self.rules;
        let mut sql = quoted(&self.name);
        let suffix = if kind.is_time() { AS_TEXT } else { "" };
        if !self.stored_type(flavor).is_empty() {
            sql += &format!(" {}", quoted(&format!("{}{suffix}", self.stored_type(flavor))));
        }
        let by_time = kind.is_time().then(|| collation::TIME.into());
        if let Some(name) = order.clone().or(by_time).or(collation.map(Collation::name)) {
            sql += &format!(" COLLATE {name}");
        }
        match (formula, default) {
            (Some(Ok(formula)), _) => format!("{sql} AS ({})", self.converted(formula)),
            // Other systems' rows come with their defaults filled in.
            (_, Some(Ok(default))) if flavor == Flavor::Sqlite => {
                format!("{sql} DEFAULT ({default})")
            }
            _ => sql,
        }
    }

    /// SQL for what the column stores when it is given `value`.
    pub fn converted(&self, value: &str) -> String {
        if let Some(order) = self.rules.order.as_ref().filter(|_| !self.labels.is_empty()) {
            let arms = self.labels.iter().map(|label| translate::text_sql(label)).zip(1..);
            let arm = |(label, at)| format!(" WHEN {label} THEN {label} WHEN {at} THEN {label}");
            let arms: String = arms.map(arm).collect();
            return format!("CASE ({value}) COLLATE {order}{arms} ELSE {value} END");
        }
        if self.rules.kind == DataType::Other || self.rules.order.is_some() {
            return value.into();
        }
        let kind = translate::text_sql(&self.declared_type);
        format!("{}('cast', {value}, {kind})", function::CALL)
    }
}

/// The collation that `COLLATE`, or else MySQL's character set, chooses among these options.
pub(crate) fn collation(options: Cursor) -> Option<Collation> {
    let set = || options.option("charset").or_else(|| options.option("character set"));
    match options.option("collate") {
        Some(name) if name.eq_ignore_ascii_case("database_default") => None,
        Some(name) => Some(Collation::named(&name, options.flavor)),
        None => set()
            .filter(|_| options.flavor == Flavor::MySql)
            .map(|it| Collation::of_character_set(&it)),
    }
}

pub(crate) fn texts(list: Cursor) -> Outcome<Vec<String>> {
    list.items().iter_mut().map(Cursor::text).collect()
}

/// The names of the columns that SQLite does not compute.
pub(crate) fn given_names(columns: &[Definition]) -> Vec<String> {
    columns.iter().filter(|it| !it.is_generated).map(|it| it.name.clone()).collect()
}
