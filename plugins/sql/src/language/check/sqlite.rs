//! Compiles a query against an empty copy of the schema.

use std::collections::HashSet;
use std::sync::{Mutex, PoisonError};

use namebound_entity::{Error, ErrorKind, Result};
use rusqlite::Connection;
use rusqlite::config::DbConfig;
use sqlparser::dialect::SQLiteDialect;
use sqlparser::keywords::Keyword;
use sqlparser::tokenizer::{Token, Tokenizer};

use super::invalid;
use crate::database::quoted;
use crate::language::tables::Tables;

/// The copy is made on first use, because training never needs it.
#[derive(Default)]
pub(super) struct EmptyCopy(Mutex<Option<Connection>>);

impl EmptyCopy {
    pub(super) fn check(&self, tables: &Tables, code: &str) -> Result<()> {
        // SQLite carries out some PRAGMAs while it compiles them, so they must not get that far.
        if !is_one_query(code) {
            return Err(invalid(super::NOT_ONE_QUERY));
        }
        let mut slot = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let connection = match &mut *slot {
            Some(connection) => connection,
            empty => empty.insert(empty_copy(tables).map_err(|error| {
                Error::new(ErrorKind::Other, format!("cannot copy the schema: {error}"))
            })?),
        };
        match connection.prepare(code) {
            Ok(statement) if statement.readonly() => Ok(()),
            Ok(_) => Err(invalid("the statement would change the database")),
            Err(rusqlite::Error::SqlInputError { msg, .. }) => Err(invalid(msg)),
            Err(error) => Err(invalid(error.to_string())),
        }
    }
}

fn is_one_query(code: &str) -> bool {
    let Ok(mut tokens) = Tokenizer::new(&SQLiteDialect {}, code).tokenize() else { return false };
    tokens.retain(|token| !matches!(token, Token::Whitespace(_)));
    tokens.pop_if(|token| *token == Token::SemiColon);
    let is_query = matches!(tokens.first(), Some(Token::Word(word))
        if matches!(word.keyword, Keyword::SELECT | Keyword::WITH));
    // SQLite stops reading at a NUL.
    is_query && !tokens.contains(&Token::SemiColon) && !code.contains('\0')
}

fn empty_copy(tables: &Tables) -> rusqlite::Result<Connection> {
    let connection = Connection::open_in_memory()?;
    // Otherwise an unknown "name" compiles as text.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_DQS_DML, false)?;
    // Some catalogs list `sqlite_sequence`, a name that is otherwise refused.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_WRITABLE_SCHEMA, true)?;
    for table in tables.tables() {
        let mut seen = HashSet::new();
        let names = tables.columns_of(table).iter().map(|&column| &tables[column].name);
        let unique = names.filter(|name| seen.insert(name.to_ascii_lowercase()));
        let columns = unique.map(|name| quoted(name)).collect::<Vec<_>>().join(", ");
        let name = quoted(&tables.name_in_sqlite(table));
        connection.execute_batch(&format!("CREATE TABLE IF NOT EXISTS {name} ({columns})"))?;
    }
    Ok(connection)
}
