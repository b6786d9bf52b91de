//! Reads the SQL that a catalog declares, and finds it again in a query.

use std::sync::LazyLock;

use namebound_english::{is_function_word, loose_stem};
use namebound_entity::{
    EntityId, Error, ErrorKind, Request, Result, ValueMatch, name_words, near_names,
};
use sqlparser::ast as sql;
use sqlparser::dialect::SQLiteDialect;
use sqlparser::parser::Parser;
use sqlparser::tokenizer::Token;

use super::{Encoder, Scope, expect_small};
use crate::language::{Expr, Literal, Tables, UNSUPPORTED, knowledge, number};
use crate::lexer::{self, Flavor};
use crate::schema;

/// Declared SQL copies no words.
static NO_REQUEST: LazyLock<Request> = LazyLock::new(|| Request::new(""));

/// One value or condition about `table`, with any other table's columns qualified.
pub fn definition(
    tables: &Tables,
    table: EntityId,
    text: &str,
    is_condition: bool,
) -> Result<Expr> {
    let invalid = |cause: String| Error::new(ErrorKind::Invalid, cause);
    expect_small(text)?;
    let parser = Parser::new(&SQLiteDialect {}).try_with_sql(text);
    let source = parser.and_then(|mut parser| {
        let source = parser.parse_expr()?;
        parser.expect_token(&Token::EOF).map(|_| source)
    });
    let source = source.map_err(|error| invalid(error.to_string()))?;
    let mut scope = Scope { tables: vec![(tables[table].name.clone(), table)], ..Scope::default() };
    for mut path in lexer::qualifiers(text, Flavor::Sqlite) {
        let name = path.pop().unwrap_or_default();
        let other =
            tables.table_named(path.last().map(String::as_str), &name).ok_or_else(|| {
                let near = near_names(&name, tables.tables().map(|id| &tables[id].name));
                invalid(format!("no such table: {name}{}", schema::suggestion(&near)))
            })?;
        scope.tables.push((name, other));
    }
    let mut encoder = Encoder::new(tables, &NO_REQUEST);
    encoder.is_verbatim = true;
    encoder.scopes.push(scope);
    let expr = if is_condition { encoder.condition(&source) } else { encoder.value(&source) };
    expr.map_err(|error| match error.message.strip_prefix(UNSUPPORTED) {
        Some(what) => invalid(format!("Namebound cannot rewrite {what}")),
        None => error,
    })
}

/// A number as it is declared, in the digits that are safe to write.
pub(super) fn number(digits: &str) -> Option<Literal> {
    let parsed = || digits.parse().ok().filter(|it: &f64| it.is_finite()).map(|it| it.to_string());
    number::is_plain(digits).then(|| digits.to_owned()).or_else(parsed).map(Literal::DeclaredNumber)
}

impl Encoder<'_> {
    /// The metric whose formula `source` is, if the request names it.
    pub(super) fn metric(&mut self, source: &sql::Expr) -> Option<EntityId> {
        let tables = self.tables;
        let is_call =
            !matches!(source, sql::Expr::Identifier(_) | sql::Expr::CompoundIdentifier(_));
        tables.metrics().next().filter(|_| is_call && !self.is_verbatim)?;
        let value = self.verbatim(|this| this.value(source))?;
        let own = &self.scopes.last()?.tables;
        let is_read = |metric| own.iter().any(|&(_, table)| table == tables.owner(metric));
        let metrics = tables.definitions().metrics();
        let same = metrics.filter(|(_, metric)| metric.written == value || metric.value == value);
        same.map(|(id, _)| id).find(|&id| self.is_named(id) && is_read(id))
    }

    /// Whether `source` is a term of a default filter, which the renderer adds by itself.
    pub(super) fn is_default(&mut self, source: &sql::Expr) -> bool {
        let tables = self.tables;
        if !tables.definitions().has_filters() {
            return false;
        }
        let Some(mut term) = self.verbatim(|this| this.condition(source)) else { return false };
        term.rewrite(&mut |expr| {
            if let Expr::Through(_, column) = *expr {
                *expr = Expr::Column(column);
            }
        });
        let table = term.parts().find_map(Expr::column).map(|column| tables.owner(column));
        table.is_some_and(|it| tables.definitions().filter(it).is_ok_and(|all| all.contains(&term)))
    }

    /// What `read` gives if every literal is taken as it is written.
    fn verbatim(&mut self, read: impl FnOnce(&mut Self) -> Result<Expr>) -> Option<Expr> {
        let request = std::mem::replace(&mut self.request, &NO_REQUEST);
        self.is_verbatim = true;
        let expr = read(self);
        self.is_verbatim = false;
        self.request = request;
        expr.ok()
    }

    /// Whether the request has all the words of an entity's name, or of a synonym.
    fn is_named(&self, id: EntityId) -> bool {
        let said = Vec::from_iter(self.request.words().map(|it| loose_stem(&it.to_lowercase())));
        let is_said = |word: &String| is_function_word(word) || said.contains(&loose_stem(word));
        let entity = &self.tables[id];
        entity.aliases.iter().chain([&entity.name]).any(|name| name_words(name).iter().all(is_said))
    }

    /// The words by which the request gives a `code` of `column`, if it has that code.
    pub(super) fn words_for_code(&mut self, column: EntityId, code: &str) -> Option<Literal> {
        let request = self.request;
        let is_meaning = |found: &&ValueMatch| {
            let typed = request.slice(found.words.clone()).unwrap_or_default();
            found.entity == column
                && found.value == code
                && knowledge::codes_for(&self.tables[column], typed).iter().any(|it| it == code)
        };
        let found = request.values().iter().filter(is_meaning);
        let words = found
            .min_by_key(|it| (self.copied.contains(&it.words.start), it.likeness))?
            .words
            .clone();
        self.copied.push(words.start);
        Some(Literal::Text(words))
    }

    /// The error for a column that no table of the select has.
    pub(super) fn unknown_column(&self, source: &sql::Expr, name: &str) -> Error {
        let own = self.scopes.last().into_iter().flat_map(|scope| &scope.tables);
        let columns = own.flat_map(|&(_, table)| self.tables.columns_of(table));
        let near = near_names(name, columns.map(|&id| &self.tables[id].name));
        super::unknown("column", format_args!("{source}{}", schema::suggestion(&near)))
    }
}
