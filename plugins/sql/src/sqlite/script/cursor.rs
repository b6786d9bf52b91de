//! Walks over a statement's tokens.
//!
//! A dump holds far more clauses than a catalog needs, and each release of each system adds some.
//! So statements are not parsed whole: the readers take what they know and step over the rest.

use crate::lexer::{Flavor, Kind, Token};
use crate::sqlite::script::fault::{Fault, Outcome};

#[derive(Clone, Copy)]
pub(crate) struct Cursor<'a> {
    pub rest: &'a [Token<'a>],
    pub flavor: Flavor,
}

impl<'a> Cursor<'a> {
    pub fn is_empty(&self) -> bool {
        self.rest.is_empty()
    }

    /// Whether the next token is in the list, which has spaces between its words.
    pub fn at_any(&self, list: &str) -> bool {
        self.rest.first().is_some_and(|token| token.is_any(list))
    }

    pub fn at(mut self, phrase: &str) -> bool {
        self.eat(phrase)
    }

    /// Takes the phrase's words if they all come next.
    pub fn eat(&mut self, phrase: &str) -> bool {
        let mut rest = self.rest.iter();
        let fits = phrase.split(' ').all(|word| rest.next().is_some_and(|token| token.is(word)));
        if fits {
            self.rest = rest.as_slice();
        }
        fits
    }

    /// Takes the first that comes next of some phrases, which have commas between them.
    pub fn eat_one(&mut self, phrases: &str) -> bool {
        phrases.split(',').any(|phrase| self.eat(phrase))
    }

    pub fn at_one(mut self, phrases: &str) -> bool {
        self.eat_one(phrases)
    }

    /// Takes any number of the list's words, in any order.
    pub fn eat_all(&mut self, list: &str) {
        while self.at_any(list) {
            self.step();
        }
    }

    /// Steps over one token, or over a pair of brackets with all that they hold.
    pub fn step(&mut self) -> &'a [Token<'a>] {
        let mut depth = 0;
        let last = self.rest.iter().position(|token| {
            depth += i32::from(token.is("(") || token.is("["));
            depth -= i32::from(token.is(")") || token.is("]"));
            depth <= 0
        });
        let taken;
        (taken, self.rest) = self.rest.split_at(last.map_or(self.rest.len(), |last| last + 1));
        taken
    }

    /// Takes everything before the first place outside brackets where `stops` holds.
    pub fn until(&mut self, stops: impl Fn(Self) -> bool) -> Self {
        let start = self.rest;
        while !self.is_empty() && !stops(*self) {
            self.step();
        }
        self.since(start)
    }

    /// What it has taken since the tokens that were left were `start`.
    pub fn since(self, start: &'a [Token<'a>]) -> Self {
        Self { rest: &start[..start.len() - self.rest.len()], ..self }
    }

    /// What follows the first use of the phrase outside brackets.
    pub fn after(mut self, phrase: &str) -> Option<Self> {
        self.until(|here| here.at(phrase));
        self.eat(phrase).then_some(self)
    }

    /// Takes a pair of parentheses, and gives what they hold.
    pub fn group(&mut self) -> Outcome<Self> {
        if !self.at("(") {
            return Err(self.expected("an opening parenthesis"));
        }
        let group = self.step();
        let count = |mark| group.iter().filter(|token| token.is(mark)).count();
        match group {
            [_, inner @ .., last] if last.is(")") && count("(") == count(")") => {
                Ok(Self { rest: inner, ..*self })
            }
            _ => Err(self.expected("a closing parenthesis")),
        }
    }

    /// The same without any parentheses around the whole of it.
    pub fn unwrapped(mut self) -> Self {
        loop {
            let mut rest = self;
            match rest.group() {
                Ok(inner) if rest.is_empty() => self = inner,
                _ => return self,
            }
        }
    }

    /// The value of an option such as `ENGINE = InnoDB`, without any schema.
    pub fn option(self, name: &str) -> Option<String> {
        let mut rest = self.after(name)?;
        rest.eat("=");
        rest.path().ok()?.pop()
    }

    /// Its text, if all of it is one number.
    pub fn number(self) -> Option<String> {
        let text: String = self.rest.iter().take(8).map(|token| &*token.text).collect();
        let has_digits = self.rest.iter().take(3).any(Token::is_number);
        (has_digits && self.rest.len() < 8 && text.parse::<f64>().is_ok()).then_some(text)
    }

    /// The parts between the commas that are outside brackets.
    pub fn items(mut self) -> Vec<Self> {
        let mut items = Vec::new();
        while !self.is_empty() {
            items.push(self.until(|here| here.at(",")));
            self.eat(",");
        }
        items
    }

    /// Takes a name. PostgreSQL keeps a bare one in lower case.
    pub fn name(&mut self) -> Outcome<String> {
        let Some(token) =
            self.rest.first().filter(|it| it.kind == Kind::Word || it.is_text() || it.is_name())
        else {
            return Err(self.expected("a name"));
        };
        self.step();
        let folds = self.flavor == Flavor::Postgres && token.kind == Kind::Word;
        Ok(if folds { token.text.to_ascii_lowercase() } else { token.value() })
    }

    /// Takes names with dots between them. There is at least one.
    pub fn path(&mut self) -> Outcome<Vec<String>> {
        let mut path = vec![self.name()?];
        while self.eat(".") {
            self.eat(".");
            path.push(self.name()?);
        }
        Ok(path)
    }

    /// Takes the names in a list such as `(a ASC, b(10))`.
    pub fn names(&mut self) -> Outcome<Vec<String>> {
        self.group()?.items().iter_mut().map(Self::name).collect()
    }

    /// Takes a text in quotes.
    pub fn text(&mut self) -> Outcome<String> {
        let token = self.rest.first().filter(|token| token.is_text());
        let token = token.ok_or_else(|| self.expected("text in quotes"))?;
        self.step();
        Ok(token.value())
    }

    pub fn expected(&self, what: &str) -> Fault {
        let start = |token: &Token| token.text.chars().take(30).collect::<String>();
        Fault::Syntax(match self.rest.first() {
            Some(token) => format!("{what} must come in place of {:?}", start(token)),
            None => format!("{what} is missing"),
        })
    }
}
