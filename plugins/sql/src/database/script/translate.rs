//! Rewrites other systems' names, literals and casts as SQLite reads them.

use super::cursor::Cursor;
use super::declared::Declared;
use super::flavor::Flavor;
use super::token::{self, Kind, Token};

/// What may follow a table in place of an alias.
const AFTER_TABLE: &str = "where join inner left right full cross natural on using group order \
    having limit union except intersect window";
/// The words of a type's name after its first.
const TYPE_WORDS: &str = "varying precision with without time zone";
const CLOCKS: &str = "now getdate getutcdate sysdatetime sysutcdatetime current_timestamp";

/// A query or an expression in SQLite's dialect, as far as that only takes other spellings.
pub(super) fn to_sqlite(cursor: Cursor, declared: &Declared) -> String {
    let named = with_stored_names(cursor.rest, declared);
    let mut input = Cursor { rest: named.as_deref().unwrap_or(cursor.rest), ..cursor };
    let mut output = Vec::new();
    while let Some(token) = input.rest.first() {
        if input.eat(": :") {
            convert(&mut output, cast_type(&mut input));
        } else if let Some(text) = respell(&mut input, output.last()) {
            output.push(Token { text: text.into(), ..token.clone() });
        } else {
            input.rest = &input.rest[1..];
            output.push(token.clone());
        }
    }
    token::joined(&output)
}

/// The assignments of an upsert, where MySQL writes `VALUES(column)` for the row that was refused.
pub(super) fn upsert_changes(mut input: Cursor, declared: &Declared) -> String {
    let mut output = Vec::new();
    while let Some(token) = input.rest.first() {
        if let [values, open, name, close, rest @ ..] = input.rest
            && values.is("values")
            && open.is("(")
            && name.is_name()
            && close.is(")")
        {
            let text = format!("excluded.{}", identifier(&name.value()));
            output.push(Token { text: text.into(), ..token.clone() });
            input.rest = rest;
        } else {
            output.push(token.clone());
            input.rest = &input.rest[1..];
        }
    }
    to_sqlite(Cursor { rest: &output, ..input }, declared)
}

/// Takes what SQLite spells another way, if that comes next.
fn respell(input: &mut Cursor, previous: Option<&Token>) -> Option<String> {
    let (flavor, rest) = (input.flavor, input.rest);
    let (length, text) = match rest {
        [text, ..] if text.is_text() => (1, literal(&text.value())),
        [name, ..] if name.kind == Kind::Name => (1, identifier(&name.value())),
        // This is how mysqldump writes a `BIT(1)`.
        [set, bit, ..] if set.is("_binary") && bit.is_any("'\\0' '\u{1}'") => {
            (2, u8::from(bit.value() != "\0").to_string())
        }
        [set, text, ..] if is_character_set(set) && text.is_text() => (2, literal(&text.value())),
        [b, bits, ..] if b.is("b") && bits.is_text() && !bits.spaced => {
            (2, i64::from_str_radix(&bits.value(), 2).ok()?.to_string())
        }
        [hex, ..] if hex.text.starts_with("0x") && flavor != Flavor::Sqlite => {
            (1, format!("x'{}'", &hex.text[2..]))
        }
        [kind, text, ..] if text.is_text() && kind.is_any("date timestamp") => {
            (2, literal(&text.value()))
        }
        // SQLite would cast a date to its year.
        [cast, open, text, as_, kind, ..]
            if open.is("(")
                && cast.is("cast")
                && text.is_text()
                && as_.is("as")
                && crate::source::type_tag(&kind.text) == Some(crate::schema::TIME) =>
        {
            let length = 1 + Cursor { rest: &rest[1..], flavor }.step().len();
            (length, literal(&text.value().replacen('T', " ", 1)))
        }
        [clock, open, close, ..] if open.is("(") && close.is(")") && clock.is_any(CLOCKS) => {
            (3, "CURRENT_TIMESTAMP".into())
        }
        [word, ..] if word.is("ilike") => (1, "LIKE".into()),
        [one, two, ..] if one.is("~") && two.is("~") => (2, "LIKE".into()),
        [plus, next, ..]
            if flavor == Flavor::SqlServer
                && plus.is("+")
                && (next.is_text() || previous.is_some_and(Token::is_text)) =>
        {
            (1, "||".into())
        }
        _ => return None,
    };
    input.rest = &rest[length..];
    Some(text)
}

/// As in MySQL's `_utf8mb4'text'`.
fn is_character_set(token: &Token) -> bool {
    token.kind == Kind::Word && token.text.starts_with('_')
}

/// Takes the type after `::`, and gives its first word.
fn cast_type<'a>(input: &mut Cursor<'a>) -> Option<&'a Token<'a>> {
    let first = input.step().first();
    while input.eat(".") {
        input.step();
    }
    while input.at_any(TYPE_WORDS) || input.at_any("( [") {
        input.step();
    }
    first
}

/// Applies a cast to the operand that `output` ends with, where SQLite would otherwise differ.
fn convert(output: &mut Vec<Token>, kind: Option<&Token>) {
    let (before, after) = match kind {
        Some(kind) if kind.is_any("numeric decimal real double float") => ("CAST(", " AS REAL)"),
        Some(kind) if kind.is("date") => ("date(", ")"),
        _ => return,
    };
    let mut depth = 0;
    let start = (0..output.len()).rev().find(|&at| {
        depth += i32::from(output[at].is(")")) - i32::from(output[at].is("("));
        let joins = |before: &Token| before.is_any(". )") || before.kind != Kind::Mark;
        depth <= 0 && (output[at].spaced || !output[..at].last().is_some_and(joins))
    });
    if let Some(start) = start {
        output[start].text.to_mut().insert_str(0, before);
        output.push(Token { kind: Kind::Word, text: after.into(), spaced: false });
    }
}

/// The tokens without casts, brackets and character sets, which dumps add freely to constants.
pub(super) fn plain<'a>(mut input: Cursor<'a>) -> Vec<Token<'a>> {
    let mut output = Vec::new();
    while let [token, rest @ ..] = input.rest {
        if input.eat(": :") {
            cast_type(&mut input);
            continue;
        }
        input.rest = rest;
        let is_prefix = is_character_set(token) && rest.first().is_some_and(Token::is_text);
        output.extend((!is_prefix && !token.is_any("( ) [ ]")).then(|| token.clone()));
    }
    output
}

/// The tokens with each `schema.table` under its stored name, or `None` if they have none.
pub(super) fn with_stored_names<'a>(
    tokens: &[Token<'a>],
    declared: &Declared,
) -> Option<Vec<Token<'a>>> {
    let table_at = |at: usize| match tokens.get(at..at + 3)? {
        [schema, dot, name] if dot.is(".") && schema.is_name() && name.is_name() => {
            // `sales.total` is a column where `sales` is a table or an alias, too.
            let follows = |list| tokens[..at].last().is_some_and(|before| before.is_any(list));
            let (schema, name) = (schema.value(), name.value());
            let is_table = follows("from join")
                || tokens.get(at + 3).is_some_and(|next| next.is("."))
                || follows(", (")
                    && declared.tables.contains_key(&declared.name(Some(&schema), &name).key());
            declared.find(&schema, &name).filter(|_| is_table)
        }
        _ => None,
    };
    let mut uses = (0..tokens.len()).filter(|&at| table_at(at).is_some()).peekable();
    uses.peek()?;
    let columns_name_schemas = uses.any(|at| tokens.get(at + 3).is_some_and(|next| next.is(".")));
    let (mut output, mut at) = (Vec::new(), 0);
    while let Some(token) = tokens.get(at) {
        let Some(table) = table_at(at) else {
            output.push(token.clone());
            at += 1;
            continue;
        };
        at += 3;
        let name =
            |name: &str| Token { kind: Kind::Name, text: identifier(name).into(), spaced: true };
        output.push(name(&table.stored()));
        if table.schema.is_some() && !is_alias(tokens.get(at)) && !columns_name_schemas {
            output.push(name(&table.name));
        }
    }
    Some(output)
}

/// A query in SQLite's dialect that reads the table `new` where it read `old`.
pub(super) fn with_table_renamed(query: &str, old: &str, new: &str) -> String {
    let mut tokens: Vec<Token> = token::tokens(query, Flavor::Sqlite).collect();
    for at in 1..tokens.len() {
        if tokens[at - 1].is_any("from join") && tokens[at].value().eq_ignore_ascii_case(old) {
            let alias = if is_alias(tokens.get(at + 1)) { "" } else { &tokens[at].text };
            tokens[at].text = format!("{} {alias}", identifier(new)).into();
        }
    }
    token::joined(&tokens)
}

fn is_alias(after_table: Option<&Token>) -> bool {
    after_table.is_some_and(|token| token.is_name() && !token.is_any(AFTER_TABLE))
}

/// SQLite never mistakes a name in backticks for text.
fn identifier(name: &str) -> String {
    format!("`{}`", name.replace('`', "``"))
}

/// Text that holds NUL is binary data, and cannot stand in a statement.
pub(super) fn literal(text: &str) -> String {
    if text.contains('\0') {
        return blob(text.as_bytes());
    }
    format!("'{}'", text.replace('\'', "''"))
}

pub(super) fn blob(bytes: &[u8]) -> String {
    format!("x'{}'", hex::encode(bytes))
}
