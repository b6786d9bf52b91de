//! Reads SQL text into a tree, giving each meaning one form.
//!
//! That changes a few meanings: integer division becomes exact, `LIKE` without `%` becomes `=`, `_`
//! in a pattern is text, and a join with no condition gets the derived one. A value that is nowhere
//! in its request becomes `<val>`, which encodes and never renders.

mod analytic;
mod condition;
mod copies;
mod dates;
mod declared;
mod from;
mod function;
mod literal;
mod query;
mod simplify;
mod spelled;
mod stages;
mod value;

use namebound_entity::{EntityId, Error, ErrorKind, Request, Result};
use sqlparser::ast as sql;
use sqlparser::dialect::SQLiteDialect;
use sqlparser::parser::Parser;
use sqlparser::tokenizer::Tokenizer;

pub use self::declared::definition;
use super::routes::Route;
use super::{Expr, Kw, Output, Query, Tables, unsupported, window};
use crate::syntax::{self, named, qualifies};

/// The longest text, in bytes. It bounds the height of what `sqlparser` builds.
const MAX_BYTES: usize = 4096;
/// The greatest [depth](syntax::depth) of the text. Printing a part of it recurses that far.
const MAX_DEPTH: usize = 400;
/// The greatest height of an expression.
const MAX_HEIGHT: usize = 48;

pub fn query(tables: &Tables, request: &Request, code: &str) -> Result<Query> {
    expect_small(code)?;
    let statements = Parser::parse_sql(&SQLiteDialect {}, code)
        .map_err(|error| Error::new(ErrorKind::Invalid, error.to_string()))?;
    let [sql::Statement::Query(query)] = statements.as_slice() else {
        return Err(unsupported("anything but one SELECT statement"));
    };
    let mut query = Encoder::new(tables, request).query(query)?;
    if query.limit.is_none() && query.first.order == window::natural_order(tables, &query.first) {
        query.first.order.clear();
    }
    Ok(query)
}

fn expect_small(code: &str) -> Result<()> {
    if code.len() > MAX_BYTES {
        let message = format!("the SQL may have at most {MAX_BYTES} bytes, not {}", code.len());
        return Err(Error::new(ErrorKind::Limit, message));
    }
    let tokens = Tokenizer::new(&SQLiteDialect {}, code).tokenize().unwrap_or_default();
    if syntax::depth(&mut tokens.iter()) > MAX_DEPTH {
        return Err(Error::new(ErrorKind::Limit, "a clause of the query is too long"));
    }
    Ok(())
}

struct Encoder<'a> {
    tables: &'a Tables,
    request: &'a Request,
    /// The selects that are open, innermost last.
    scopes: Vec<Scope>,
    /// The names that `WITH` has defined, each with the text of its query.
    common_tables: Vec<(String, String)>,
    /// How often one of those has been read.
    expansions: usize,
    /// The first words of the literals so far, so that a repeated value takes the next mention.
    copied: Vec<usize>,
    height: usize,
    /// Whether it reads declared SQL, whose literals are kept as they are and whose meaning must be.
    is_verbatim: bool,
}

/// The names that one select defines.
#[derive(Default)]
struct Scope {
    /// Its tables, each under its alias or its own name.
    tables: Vec<(String, EntityId)>,
    /// The further copies of tables, each under its alias.
    routes: Vec<(String, Route)>,
    /// The named columns of its inner query.
    outputs: Vec<(String, Output)>,
    /// The keyword at the head of each column of its inner query.
    periods: Vec<Option<Kw>>,
    /// The aliases in its select list.
    aliases: Vec<(String, Expr)>,
    has_left_join: bool,
}

impl Scope {
    fn column(&self, tables: &Tables, qualifier: Option<&str>, name: &str) -> Option<EntityId> {
        (self.tables.iter())
            .filter(|(alias, _)| qualifies(qualifier, alias))
            .find_map(|&(_, table)| tables.column_named(table, name))
    }

    fn reached(&self, tables: &Tables, qualifier: Option<&str>, name: &str) -> Option<Expr> {
        (self.routes.iter()).filter(|(alias, _)| qualifies(qualifier, alias)).find_map(
            |(_, route)| {
                Some(Expr::Through(route.keys.clone(), tables.column_named(route.table, name)?))
            },
        )
    }
}

impl<'a> Encoder<'a> {
    fn new(tables: &'a Tables, request: &'a Request) -> Self {
        Self {
            tables,
            request,
            scopes: Vec::new(),
            common_tables: Vec::new(),
            expansions: 0,
            copied: Vec::new(),
            height: 0,
            is_verbatim: false,
        }
    }

    fn scope(&mut self) -> &mut Scope {
        self.scopes.last_mut().expect("expressions are read inside a select")
    }

    /// What a name means where it stands.
    fn resolve(&self, qualifier: Option<&str>, name: &str) -> Option<Expr> {
        let (scope, enclosing) = self.scopes.split_last()?;
        (scope.column(self.tables, qualifier, name).map(Expr::Column))
            .or_else(|| scope.reached(self.tables, qualifier, name))
            .or_else(|| named(&scope.outputs, name).copied().map(Expr::Output))
            .or_else(|| named(&scope.aliases, name).filter(|_| qualifier.is_none()).cloned())
            .or_else(|| enclosing.last()?.column(self.tables, qualifier, name).map(Expr::Outer))
    }

    fn descend(&mut self, read: impl FnOnce(&mut Self) -> Result<Expr>) -> Result<Expr> {
        if self.height == MAX_HEIGHT {
            let message = format!("an expression is nested more than {MAX_HEIGHT} deep");
            return Err(Error::new(ErrorKind::Limit, message));
        }
        self.height += 1;
        let expr = read(self);
        self.height -= 1;
        expr
    }
}

fn unknown(kind: &str, name: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Invalid, format!("no such {kind}: {name}"))
}
