//! The grammar of the token form, as a recursive-descent parser.
//!
//! The parser is also the mask. Once the tokens run out, every choice that it tries is recorded
//! and declined, until it reaches something that it cannot do without. What it recorded by then
//! is exactly what may come next.
//!
//! Brackets mark an optional part, braces a repeated one, and `list(x)` one or more `x` between
//! commas. A name with its parenthesis, such as `IN (`, is one keyword, and so is `'('`.
//!
//! ```text
//! query     = select {set-operator select} [order] [limit]  |  select order top
//! select    = [FROM ( query ')'] SELECT [DISTINCT] list(item) joins
//!             [WHERE condition] [GROUP BY list(key) [HAVING condition]]
//! item      = *  |  ALL OF table  |  value
//! joins     = [FROM table {table}]
//!             {LEFT JOIN table | LEFT JOIN THROUGH column | VIA column | ON column column}
//! order     = ORDER BY list(key [DESC])
//! key       = value  |  <category>
//! limit     = LIMIT 1 [OFFSET count]  |  LIMIT count [OFFSET count]
//! top       = LIMIT 1 PER list(value)  |  LIMIT count PER list(value)
//! condition = test {AND test | OR test}
//! test      = EITHER ( condition ')'  |  NOT '(' condition ')'  |  [NOT] EXISTS ( query ')'
//!           | value comparison value  |  value IS NULL  |  value IS NOT NULL
//!           | value YEAR TO DATE
//!           | value [NOT] pattern text  |  value [NOT] BETWEEN bounds
//!           | value [NOT] IN ( query ')'  |  value [NOT] IN ( list(literal) ')'
//! bounds    = value AND value  |  a word such as 1985-1990
//! value     = atom {operator atom}
//! atom      = {THROUGH column} column  |  OUTER column  |  metric  |  <output 1>  |  literal
//!           | NEGATIVE atom  |  '(' value ')'  |  '(' query ')'  |  function( list(value) ')'
//!           | TODAY  |  NOW  |  period  |  DAYS AGO count  |  DAYS AHEAD count
//!           | COUNT(*)  |  aggregate( [DISTINCT] value ')'  |  PERCENTILE( value , number ')'
//!           | aggregate( PER( value , list(value) ')' ')'
//!           | window( value [, time] [, count] {, value} ')'
//!           | BUCKET( value , number ')'  |  BANDS( value , list(number) ')'
//!           | COUNT IF( condition ')'  |  PERCENT IF( condition ')'  |  SHARE IF( condition ')'
//!           | CASE WHEN condition THEN value {WHEN condition THEN value} [ELSE value] END
//! ```
//!
//! Joins are derived, and these only steer them: `FROM` adds a table, `VIA` picks a foreign key,
//! and `ON` joins any two columns. `THROUGH key column` is that column of the row which the key
//! refers to, and `OUTER column` is one of the enclosing query's row.
//!
//! `<category>` repeats the select's first `CASE`, `BUCKET(` or `BANDS(`. `PER(` takes its value,
//! which holds an aggregate, once for each value of its keys. A window's last values are the keys
//! within which it looks.
//!
//! At the start, and in place of any table or column, `<missing>` and a few request words end the
//! sequence. They say that the catalog has nothing for those words.
//!
//! A pack is offered only the keywords that it knows. So that it keeps its answers, a new rule
//! must start with a new keyword.

mod analytic;
mod condition;
mod query;
mod value;

use std::ops::Range;

use namebound_entity::{EntityId, Error, ErrorKind, Mask, Request, Result, Token};

use super::{Kw, Output, Query, Role, Tables};

/// The deepest nesting of subqueries, calls and parentheses.
const MAX_DEPTH: usize = 8;
/// The longest sequence. It bounds the height of a chain of operators.
const MAX_TOKENS: usize = 512;
/// The most words that a refusal points at.
const MAX_MISSING_WORDS: usize = 4;
/// The most keys after `PER`, or at the end of a window.
pub const MAX_KEYS: usize = 3;

/// Parses a finished sequence.
pub fn query(tables: &Tables, request: &Request, tokens: &[Token]) -> Result<Query> {
    if tokens.len() > MAX_TOKENS {
        let message = format!("a query has at most {MAX_TOKENS} tokens, not {}", tokens.len());
        return Err(Error::new(ErrorKind::Limit, message));
    }
    let mut parser = Parser::new(tables, request, tokens);
    parser.whole().ok_or_else(|| {
        let name = match tokens.get(parser.at) {
            None => "the end".to_owned(),
            Some(&Token::Keyword(index)) if index < Kw::ALL.len() => {
                format!("`{}`", Kw::ALL[index].text())
            }
            Some(token) => format!("{token:?}"),
        };
        Error::new(ErrorKind::Invalid, format!("{name} cannot come after {} tokens", parser.at))
    })
}

/// The tokens that may follow `prefix`. There are none if the prefix itself is wrong.
pub fn expected(tables: &Tables, request: &Request, prefix: &[Token]) -> Mask {
    if let Some(rest) = after_missing(tables, request, prefix) {
        let mut parser = Parser::new(tables, request, rest);
        if parser.missing_words().is_some() {
            parser.expected.allow(Token::End);
        }
        return parser.expected;
    }
    let mut parser = Parser::new(tables, request, prefix);
    if prefix.len() <= MAX_TOKENS && parser.whole().is_some() {
        parser.expected.allow(Token::End);
    }
    let takes_a_name = parser.expected.tokens().any(|token| matches!(token, Token::Entity(_)));
    if request.typed_len() > 0 && (prefix.is_empty() || takes_a_name) {
        parser.expected.allow(Kw::Missing.into());
    }
    parser.expected
}

/// The words that a finished sequence points at, if it is a refusal.
pub fn missing(tables: &Tables, request: &Request, tokens: &[Token]) -> Option<Range<usize>> {
    Parser::new(tables, request, after_missing(tables, request, tokens)?).missing_words()
}

/// What follows `<missing>`, if that stands where it may.
fn after_missing<'t>(
    tables: &Tables,
    request: &Request,
    tokens: &'t [Token],
) -> Option<&'t [Token]> {
    let missing = Token::from(Kw::Missing);
    let at = tokens.iter().position(|&token| token == missing)?;
    expected(tables, request, &tokens[..at]).allows(missing).then(|| &tokens[at + 1..])
}

/// A rule returns `None` when it cannot go on, and that ends the whole parse.
struct Parser<'a> {
    tables: &'a Tables,
    request: &'a Request,
    tokens: &'a [Token],
    at: usize,
    expected: Mask,
    depth: usize,
    /// The selects that are open, innermost last.
    scopes: Vec<Scope>,
}

/// What is known so far of one select.
#[derive(Default)]
struct Scope {
    /// The columns of its inner query. Without one, it may use any column.
    outputs: Option<Vec<Output>>,
    /// Whether it may use the enclosing select's columns.
    correlated: bool,
    /// Whether it has something to read from.
    grounded: bool,
    /// Whether it groups rows, which lets ORDER BY use aggregates.
    aggregated: bool,
}

/// What the surroundings of an expression permit.
#[derive(Clone, Copy, Default)]
struct Context {
    aggregates: bool,
    windows: bool,
    subqueries: bool,
    /// Whether it is within a bucket, whose spelling repeats its operand.
    is_in_bucket: bool,
    is_in_per: bool,
    outer_columns: bool,
    /// The keyword at the head of what the expression is compared with.
    subject: Option<Kw>,
}

impl<'a> Parser<'a> {
    fn new(tables: &'a Tables, request: &'a Request, tokens: &'a [Token]) -> Self {
        let expected = Mask::default();
        let scopes = Vec::new();
        Self { tables, request, tokens, at: 0, expected, depth: 0, scopes }
    }

    fn whole(&mut self) -> Option<Query> {
        let query = self.query(None, false)?;
        (self.at == self.tokens.len()).then_some(query)
    }

    fn missing_words(&mut self) -> Option<Range<usize>> {
        let words = self.words(MAX_MISSING_WORDS, self.request.typed_len())?;
        (self.at == self.tokens.len()).then_some(words)
    }

    fn scope(&mut self) -> &mut Scope {
        self.scopes.last_mut().expect("expressions are parsed inside a select")
    }

    /// Takes the next token if `read` accepts it. At the end, records `choices` instead.
    fn take<T, I: Iterator<Item = Token>>(
        &mut self,
        choices: impl FnOnce() -> I,
        read: impl FnOnce(Token) -> Option<T>,
    ) -> Option<T> {
        let Some(&token) = self.tokens.get(self.at) else {
            self.expected.extend(choices());
            return None;
        };
        read(token).inspect(|_| self.at += 1)
    }

    fn eat(&mut self, token: impl Into<Token>) -> bool {
        self.expect(token).is_some()
    }

    fn expect(&mut self, token: impl Into<Token>) -> Option<()> {
        let token = token.into();
        self.take(|| std::iter::once(token), |next| (next == token).then_some(()))
    }

    /// Whether `keyword` is next, without taking it.
    fn sees(&mut self, keyword: Kw) -> bool {
        let seen = self.eat(keyword);
        self.at -= usize::from(seen);
        seen
    }

    fn keyword(&mut self, fits: impl Fn(Kw) -> bool) -> Option<Kw> {
        self.take(
            || Kw::ALL.iter().filter(|&&keyword| fits(keyword)).map(|&keyword| keyword.into()),
            |token| match token {
                Token::Keyword(index) => Kw::ALL.get(index).copied().filter(|&found| fits(found)),
                _ => None,
            },
        )
    }

    fn role(&mut self, role: Role) -> Option<Kw> {
        self.keyword(|keyword| keyword.role() == role)
    }

    /// Takes one of `all` that `fits`. `is_one` tests for membership without a scan.
    fn entity(
        &mut self,
        all: impl Iterator<Item = EntityId>,
        is_one: impl Fn(EntityId) -> bool,
        fits: impl Fn(EntityId) -> bool,
    ) -> Option<EntityId> {
        self.take(
            || all.filter(|&id| fits(id)).map(Token::Entity),
            |token| match token {
                Token::Entity(id) if is_one(id) && fits(id) => Some(id),
                _ => None,
            },
        )
    }

    fn table(&mut self, fits: impl Fn(EntityId) -> bool) -> Option<EntityId> {
        let tables = self.tables;
        self.entity(tables.tables(), |id| tables.is_table(id), fits)
    }

    fn column(&mut self, fits: impl Fn(EntityId) -> bool) -> Option<EntityId> {
        let tables = self.tables;
        self.entity(tables.columns(), |id| tables.is_column(id), fits)
    }

    fn output(&mut self, outputs: &[Output]) -> Option<Output> {
        outputs.iter().copied().find(|output| self.eat(output.token))
    }

    /// Takes a request word that `read` makes something of.
    fn word<T>(&mut self, read: impl Fn(usize) -> Option<T>) -> Option<(usize, T)> {
        let words = 0..self.request.len();
        self.take(
            || words.clone().filter(|&at| read(at).is_some()).map(Token::Word),
            |token| match token {
                Token::Word(at) if words.contains(&at) => Some((at, read(at)?)),
                _ => None,
            },
        )
    }

    /// Takes up to `most` words that follow each other among the request's first `length`.
    fn words(&mut self, most: usize, length: usize) -> Option<Range<usize>> {
        let (start, ()) = self.word(|at| (at < length).then_some(()))?;
        let mut end = start + 1;
        while end < length && end - start < most && self.eat(Token::Word(end)) {
            end += 1;
        }
        Some(start..end)
    }

    fn can_nest(&self) -> bool {
        self.depth < MAX_DEPTH
    }

    /// Takes a keyword that starts a nested part, if there is room for one.
    fn opens(&mut self, keyword: Kw) -> bool {
        self.can_nest() && self.eat(keyword)
    }

    fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.depth += 1;
        let parsed = rule(self)?;
        self.depth -= 1;
        Some(parsed)
    }

    /// A nested part and its closing parenthesis.
    fn enclosed<T>(&mut self, rule: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let parsed = self.nested(rule)?;
        self.expect(Kw::Close)?;
        Some(parsed)
    }

    /// From `least` to `most` parts between commas.
    fn list<T>(
        &mut self,
        least: usize,
        most: usize,
        mut rule: impl FnMut(&mut Self) -> Option<T>,
    ) -> Option<Vec<T>> {
        let mut parts = vec![rule(self)?];
        while parts.len() < most && self.eat(Kw::Comma) {
            parts.push(rule(self)?);
        }
        (parts.len() >= least).then_some(parts)
    }
}
