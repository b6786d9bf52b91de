//! Writes a tree as tokens. [`parse`](super::parse) is its inverse.

use namebound_entity::Token;

use super::{Expr, Hint, Item, Kw, Literal, Precedence, Query, Role, Select, SortKey, shorthand};

pub fn tokens(query: &Query) -> Vec<Token> {
    let mut emitter = Emitter(Vec::new());
    emitter.query(query);
    let mut tokens = emitter.0;
    // A refusal ends with the words that it points at.
    if let Some(at) = tokens.iter().position(|&token| token == Kw::Missing.into()) {
        let words = tokens[at + 1..].iter().take_while(|it| matches!(it, Token::Word(_))).count();
        tokens.truncate(at + 1 + words);
    }
    tokens
}

struct Emitter(Vec<Token>);

impl Emitter {
    fn push(&mut self, token: impl Into<Token>) {
        self.0.push(token.into());
    }

    fn query(&mut self, query: &Query) {
        self.select(&query.first);
        for (operator, select) in &query.rest {
            self.push(*operator);
            self.select(select);
        }
        self.order(&query.order, None);
        let top = query.first.top.as_ref();
        match top.map(|top| &top.count).or(query.limit.as_ref()) {
            Some(Literal::Keyword(Kw::One)) => self.push(Kw::LimitOne),
            Some(limit) => {
                self.push(Kw::Limit);
                self.literal(limit);
            }
            None => {}
        }
        if let Some(top) = top {
            self.clause(Kw::Each, &top.keys);
        }
        if let Some(offset) = &query.offset {
            self.push(Kw::Offset);
            self.literal(offset);
        }
    }

    fn select(&mut self, select: &Select) {
        if let Some(inner) = &select.inner {
            self.subquery(Kw::FromQuery, inner);
        }
        self.push(Kw::Select);
        if select.distinct {
            self.push(Kw::Distinct);
        }
        self.list(&select.items, |this, item| match item {
            Item::Star => this.push(Kw::Star),
            Item::AllOf(table) => this.0.extend([Kw::AllOf.into(), Token::Entity(*table)]),
            Item::Value(value) => this.expr(value),
        });
        self.hints(&select.hints);
        self.clause(Kw::Where, select.filter.as_slice());
        if !select.group.is_empty() {
            self.push(Kw::GroupBy);
        }
        self.list(&select.group, |this, key| this.key(key, select.category()));
        self.clause(Kw::Having, select.having.as_slice());
        self.order(&select.order, select.category());
    }

    fn hints(&mut self, hints: &[Hint]) {
        if let Some(Hint::Table(_)) = hints.first() {
            self.push(Kw::From);
        }
        for hint in hints {
            let (keywords, entities): (&[Kw], _) = match *hint {
                Hint::Table(table) => (&[], vec![table]),
                Hint::Left(table) => (&[Kw::LeftJoin], vec![table]),
                Hint::LeftThrough(key) => (&[Kw::LeftJoin, Kw::Through], vec![key]),
                Hint::Via(column) => (&[Kw::Via], vec![column]),
                Hint::On(one, other) => (&[Kw::On], vec![one, other]),
            };
            self.0.extend(keywords.iter().copied().map(Token::from));
            self.0.extend(entities.into_iter().map(Token::Entity));
        }
    }

    fn clause(&mut self, keyword: Kw, exprs: &[Expr]) {
        if !exprs.is_empty() {
            self.push(keyword);
            self.list(exprs, Self::expr);
        }
    }

    /// A value to group or sort by.
    fn key(&mut self, key: &Expr, category: Option<&Expr>) {
        if Some(key) == category { self.push(Kw::Category) } else { self.expr(key) }
    }

    fn order(&mut self, keys: &[SortKey], category: Option<&Expr>) {
        if !keys.is_empty() {
            self.push(Kw::OrderBy);
        }
        self.list(keys, |this, key| {
            this.key(&key.value, category);
            this.0.extend(key.descending.then_some(Token::from(Kw::Desc)));
        });
    }

    fn list<T>(&mut self, items: &[T], mut emit: impl FnMut(&mut Self, &T)) {
        for (index, item) in items.iter().enumerate() {
            if index > 0 {
                self.push(Kw::Comma);
            }
            emit(self, item);
        }
    }

    fn subquery(&mut self, opening: Kw, query: &Query) {
        self.push(opening);
        self.query(query);
        self.push(Kw::Close);
    }

    fn enclosed(&mut self, opening: Kw, exprs: &[Expr]) {
        self.push(opening);
        self.list(exprs, Self::expr);
        self.push(Kw::Close);
    }

    fn expr(&mut self, expr: &Expr) {
        match expr {
            Expr::Column(column) => self.push(Token::Entity(*column)),
            Expr::Through(keys, column) => {
                self.0
                    .extend(keys.iter().flat_map(|&key| [Kw::Through.into(), Token::Entity(key)]));
                self.push(Token::Entity(*column));
            }
            Expr::Outer(column) => self.0.extend([Kw::Outer.into(), Token::Entity(*column)]),
            Expr::Output(output) => self.push(output.token),
            Expr::Literal(literal) => self.literal(literal),
            Expr::Subquery(query) => self.subquery(Kw::Open, query),
            _ if let Some((test, date)) = shorthand::of_test(expr) => {
                self.expr(date);
                self.push(test);
            }
            Expr::Apply(keyword, operands) => match shorthand::of(expr) {
                Some((short, [])) => self.push(short),
                Some((short, enclosed)) => self.enclosed(short, enclosed),
                None => self.apply(*keyword, operands),
            },
        }
    }

    fn operand(&mut self, expr: &Expr, least: Precedence) {
        match expr.precedence() {
            precedence if precedence >= least || shorthand::of(expr).is_some() => self.expr(expr),
            Precedence::Or => self.enclosed(Kw::Either, std::slice::from_ref(expr)),
            _ => self.enclosed(Kw::Open, std::slice::from_ref(expr)),
        }
    }

    fn apply(&mut self, keyword: Kw, operands: &[Expr]) {
        let precedence = Precedence::of(keyword);
        match (keyword, keyword.role(), operands) {
            (_, _, [left, right]) if precedence != Precedence::Atom => {
                self.operand(left, precedence);
                self.push(keyword);
                self.operand(right, precedence.on_the_right());
            }
            (Kw::Case, ..) => self.case(operands),
            (Kw::Missing, ..) => {
                self.push(keyword);
                let words = operands.iter().filter_map(Expr::words).cloned().flatten();
                self.0.extend(words.map(Token::Word));
            }
            (Kw::Exists, _, [Expr::Subquery(query)]) => self.subquery(keyword, query),
            (Kw::Not, _, [Expr::Apply(test, operands)]) if negates_in_place(*test) => {
                self.expr(&operands[0]);
                self.push(Kw::Not);
                self.test(*test, &operands[1..]);
            }
            (Kw::Not, _, [condition]) if condition.head() != Some(Kw::Exists) => {
                self.push(Kw::Not);
                self.enclosed(Kw::Open, operands);
            }
            (Kw::Negative, _, [operand]) => {
                self.push(keyword);
                self.operand(operand, Precedence::Atom);
            }
            (Kw::Not | Kw::Distinct | Kw::CountRows, ..) | (_, Role::Clock | Role::Ago, _) => {
                self.push(keyword);
                self.list(operands, Self::expr);
            }
            (Kw::CountIf | Kw::Per, ..)
            | (_, Role::Aggregate | Role::Function(..) | Role::Window | Role::Bucket, _) => {
                self.enclosed(keyword, operands);
            }
            _ => {
                self.expr(&operands[0]);
                self.test(keyword, &operands[1..]);
            }
        }
    }

    /// What follows the subject of a test.
    fn test(&mut self, keyword: Kw, operands: &[Expr]) {
        match (keyword, operands) {
            (Kw::In, [Expr::Subquery(query)]) => self.subquery(keyword, query),
            (Kw::In, _) => self.enclosed(keyword, operands),
            (Kw::Between, [low, high]) => {
                self.push(keyword);
                self.expr(low);
                if !share_a_word(low, high) {
                    self.push(Kw::And);
                    self.expr(high);
                }
            }
            _ => {
                self.push(keyword);
                self.list(operands, Self::expr);
            }
        }
    }

    fn case(&mut self, operands: &[Expr]) {
        for (index, operand) in operands.iter().enumerate() {
            self.push(match index {
                0 => Kw::Case,
                _ if index % 2 == 1 => Kw::Then,
                _ if index + 1 == operands.len() => Kw::Else,
                _ => Kw::When,
            });
            self.expr(operand);
        }
        self.push(Kw::End);
    }

    fn literal(&mut self, literal: &Literal) {
        match literal {
            Literal::Keyword(keyword) => self.push(*keyword),
            Literal::Number(words, _) => self.0.extend(words.clone().map(Token::Word)),
            Literal::DeclaredNumber(_) | Literal::DeclaredText(_) => self.push(Kw::Placeholder),
            Literal::Text(words) => {
                self.push(Kw::TextOpen);
                self.0.extend(words.clone().map(Token::Word));
                self.push(Kw::TextClose);
            }
        }
    }
}

/// Whether two numbers are the ends of one word, such as `1985-1990`.
fn share_a_word(low: &Expr, high: &Expr) -> bool {
    matches!((low, high), (Expr::Literal(Literal::Number(one, low)), Expr::Literal(Literal::Number(other, high)))
    if one == other && low != high)
}

/// Whether `NOT` stands between the subject and this test, as in `a NOT IN (…)`.
pub fn negates_in_place(test: Kw) -> bool {
    matches!(test, Kw::In | Kw::Between) || test.role() == Role::Pattern
}
