//! The names of tables and columns inside a query.

use crate::lexer::{self, Flavor, Kind, Token};
use crate::sqlite::script::metadata::Metadata;

/// What may follow a table in place of an alias.
const AFTER_TABLE: &str = "where join inner left right full cross natural on using group order \
    having limit union except intersect window";

/// The tokens with each `schema.table` under its stored name, or `None` if they have none.
pub(crate) fn with_stored_names<'a>(
    tokens: &[Token<'a>],
    metadata: &Metadata,
) -> Option<Vec<Token<'a>>> {
    let table_at = |at: usize| match tokens.get(at..at + 3)? {
        [schema, dot, name] if dot.is(".") && schema.is_name() && name.is_name() => {
            // `sales.total` is a column where `sales` is a table or an alias, too.
            let follows = |list| tokens[..at].last().is_some_and(|before| before.is_any(list));
            let schema = schema.value();
            let name = name.value();
            let is_table = follows("from join")
                || tokens.get(at + 3).is_some_and(|next| next.is("."))
                || follows(", (")
                    && metadata.tables.contains_key(&metadata.name(Some(&schema), &name).key());
            metadata.find(&schema, &name).filter(|_| is_table)
        }
        _ => None,
    };
    let mut uses = (0..tokens.len()).filter(|&at| table_at(at).is_some()).peekable();
    uses.peek()?;
    let columns_name_schemas = uses.any(|at| tokens.get(at + 3).is_some_and(|next| next.is(".")));
    let mut output = Vec::new();
    let mut at = 0;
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
pub(crate) fn with_table_renamed(query: &str, old: &str, new: &str) -> String {
    let mut tokens: Vec<Token> = lexer::tokens(query, Flavor::Sqlite).collect();
    for at in 1..tokens.len() {
        if tokens[at - 1].is_any("from join") && tokens[at].value().eq_ignore_ascii_case(old) {
            let alias = if is_alias(tokens.get(at + 1)) { "" } else { &tokens[at].text };
            tokens[at].text = format!("{} {alias}", identifier(new)).into();
        }
    }
    lexer::joined(&tokens)
}

/// An expression in SQLite's dialect that reads the column `new` where it read `old`.
pub(crate) fn with_column_renamed(sql: &str, old: &str, new: &str) -> String {
    let mut tokens: Vec<Token> = lexer::tokens(sql, Flavor::Sqlite).collect();
    for token in tokens.iter_mut().filter(|token| is_column(token, old)) {
        token.text = identifier(new).into();
    }
    lexer::joined(&tokens)
}

/// Whether a translated expression reads the column.
pub(crate) fn reads(sql: &str, column: &str) -> bool {
    lexer::tokens(sql, Flavor::Sqlite).any(|token| is_column(&token, column))
}

fn is_column(token: &Token, name: &str) -> bool {
    token.kind == Kind::Name && token.value().eq_ignore_ascii_case(name)
}

pub(super) fn is_alias(after_table: Option<&Token>) -> bool {
    after_table.is_some_and(|token| token.is_name() && !token.is_any(AFTER_TABLE))
}

/// SQLite never mistakes a name in backticks for text.
pub(crate) fn identifier(name: &str) -> String {
    lexer::quoted_with(name, '`')
}
