//! Reads constants without asking SQLite, which would be slow for the cells of a large dump.

use rusqlite::types::Value;

use crate::lexer::{self, Flavor, Kind, Token};
use crate::sqlite::script::metadata::key;
use crate::sqlite::script::value::DataType;
use crate::sqlite::script::{Builder, Cursor, Fault, Outcome, function};

/// The words of a type's name after its first.
const TYPE_WORDS: &str = "varying precision with without time zone";
/// The calls that dumps wrap around each date.
const READERS: &str = "to_date to_timestamp str_to_date";

impl Builder<'_> {
    /// Takes text, bytes, bits or a variable, if that comes next.
    pub(super) fn take_literal(&self, input: &mut Cursor) -> Outcome<Option<Value>> {
        let flavor = input.flavor;
        let from_hex = |digits: &str| {
            let padding = if digits.len() % 2 == 1 { "0" } else { "" };
            hex::decode(format!("{padding}{digits}")).ok().map(Value::Blob)
        };
        let (length, value) = match input.rest {
            [text, ..] if text.is_text() => (1, Some(self.text_value(text))),
            [set, text, ..] if set.is("_binary") && text.is_text() => {
                (2, Some(text.bytes().into()))
            }
            [set, text, ..] if is_character_set(set) && text.is_text() => {
                (2, Some(self.text_value(text)))
            }
            [set, hex, ..] if is_character_set(set) && hex.text.starts_with("0x") => {
                (2, from_hex(&hex.text[2..]))
            }
            [b, bits, ..] if b.is("b") && bits.is_text() && !bits.spaced => match flavor {
                Flavor::Postgres => (2, Some(bits.value().into())),
                _ => (2, i64::from_str_radix(&bits.value(), 2).ok().map(Value::Integer)),
            },
            [x, digits, ..] if x.is("x") && digits.is_text() && !digits.spaced => {
                (2, from_hex(&digits.value()))
            }
            [hex, ..] if hex.text.starts_with("0x") && flavor != Flavor::Sqlite => {
                (1, from_hex(&hex.text[2..]))
            }
            [at, also, name, ..] if at.is("@") && also.is("@") && name.is_any("identity error") => {
                let last = self.session().sequences.last.map_or(Value::Null, Value::Integer);
                (3, Some(if name.is("error") { Value::Integer(0) } else { last }))
            }
            [at, name, ..] if at.is("@") && name.is_name() => {
                let name = name.value();
                let value = self.settings.variables.get(&key(&name)).cloned();
                let unknown = || Fault::Other(format!("the value of @{name} is not known"));
                (2, Some(value.ok_or_else(unknown)?))
            }
            _ => return Ok(None),
        };
        if value.is_some() {
            input.rest = &input.rest[length..];
        }
        Ok(value)
    }

    fn text_value(&self, token: &Token) -> Value {
        let mut bytes = token.bytes();
        if self.settings.escapes_all_text && token.text.starts_with('\'') {
            bytes = lexer::unescape(&bytes, None, true);
        }
        match String::from_utf8(bytes) {
            Ok(text) if text.is_empty() && self.metadata.flavor == Flavor::Oracle => Value::Null,
            Ok(text) => text.into(),
            Err(error) => error.into_bytes().into(),
        }
    }

    /// The value of an expression that reads no column.
    pub fn evaluate(&self, input: Cursor) -> Outcome<Value> {
        match self.constant(input) {
            Some(value) => Ok(value),
            None => self.value_of(&self.expression_sql(input)?),
        }
    }

    /// The value of an expression in SQLite's dialect.
    pub fn value_of(&self, sql: &str) -> Outcome<Value> {
        let mut query = self.connection.prepare_cached(&format!("SELECT {sql}"))?;
        Ok(query.query_row([], |row| row.get(0))?)
    }

    /// The value of a literal, of a cast of one, or of a date that is read from one.
    fn constant(&self, mut input: Cursor) -> Option<Value> {
        if let Some(value) = self.plain_constant(input) {
            return Some(value);
        }
        let name = input.step().first().filter(|it| it.is("cast") || it.is_any(READERS))?;
        let mut arguments = input.group().ok().filter(|_| input.is_empty())?;
        if name.is("cast") {
            let value = self.plain_constant(arguments.until(|here| here.at("as")))?;
            let kind = DataType::of(&lexer::joined(arguments.rest.get(1..)?), input.flavor);
            return kind.convert(value, &self.session()).ok().filter(|_| kind != DataType::Other);
        }
        let values = arguments.items().into_iter().map(|item| self.plain_constant(item));
        let values: Vec<Value> = values.collect::<Option<_>>()?;
        function::call(&key(&name.text), &values, &mut self.session()).ok()
    }

    fn plain_constant(&self, mut input: Cursor) -> Option<Value> {
        match input.rest {
            [word] if word.is("null") => Some(Value::Null),
            [word] if word.is_any("true false") => Some(Value::Integer(word.is("true").into())),
            // SQLite, and SQL Server without `QUOTED_IDENTIFIER`, take it for text.
            [name] if name.text.starts_with('"') => Some(name.value().into()),
            [amount, ..] if amount.text.starts_with('$') && input.flavor == Flavor::SqlServer => {
                lexer::joined(input.rest)[1..].parse().ok().map(Value::Real)
            }
            _ => match self.take_literal(&mut input).ok()? {
                Some(value) => input.is_empty().then_some(value),
                None => {
                    let digits = input.number()?;
                    let real = || digits.parse().ok().map(Value::Real);
                    digits.parse().ok().map(Value::Integer).or_else(real)
                }
            },
        }
    }
}

/// As in MySQL's `_utf8mb4'text'`.
fn is_character_set(token: &Token) -> bool {
    token.kind == Kind::Word && token.text.starts_with('_')
}

/// The tokens without casts, brackets and character sets, which dumps add freely to constants.
pub(crate) fn plain<'a>(mut input: Cursor<'a>) -> Vec<Token<'a>> {
    let mut output = Vec::new();
    while let [token, rest @ ..] = input.rest {
        if input.eat(": :") {
            input.path().ok();
            while input.at_any(TYPE_WORDS) || input.at_any("( [") {
                input.step();
            }
            continue;
        }
        input.rest = rest;
        let is_prefix = is_character_set(token) && rest.first().is_some_and(Token::is_text);
        output.extend((!is_prefix && !token.is_any("( ) [ ]")).then(|| token.clone()));
    }
    output
}

/// A value as SQL.
pub(crate) fn sql_of(value: &Value) -> String {
    match value {
        Value::Null => "NULL".into(),
        Value::Integer(number) => format!("({number})"),
        Value::Real(number) => format!("({number:?})"),
        Value::Text(text) => text_sql(text),
        Value::Blob(bytes) => format!("X'{}'", hex::encode(bytes)),
    }
}

/// Text that holds NUL cannot stand in a statement, so it is given as bytes.
pub(crate) fn text_sql(text: &str) -> String {
    if text.contains('\0') {
        return sql_of(&text.as_bytes().to_vec().into());
    }
    lexer::quoted_with(text, '\'')
}
