//! Finds the tests of a column against text in a finished query.

use std::ops::Range;

use namebound_english::is_in;

use super::draft::{Kind, Token};

/// `column = 'a'`, `LOWER(t.column) NOT IN ('a', 'b')`, `column LIKE '%a%'` and the like.
pub(super) struct Test {
    pub bytes: Range<usize>,
    /// The column with its qualifiers.
    pub subject: Range<usize>,
    /// The column's own name, without quotes.
    pub name: Range<usize>,
    /// Whether the column stands in LOWER, UPPER or TRIM.
    pub is_folded: bool,
    pub is_negated: bool,
    pub is_pattern: bool,
    pub texts: Vec<String>,
}

/// The tests that stand whole between keywords, commas and parentheses, in order.
pub(super) fn all(code: &str, tokens: &[Token]) -> Vec<Test> {
    let read = |at| {
        let mut cursor = Cursor { code, rest: &tokens[at..] };
        cursor.eat("( , select where on having when and or not").then_some(())?;
        cursor.test()
    };
    let mut tests = Vec::from_iter((0..tokens.len()).filter_map(read));
    tests.dedup_by(|next, test| next.bytes.start < test.bytes.end);
    tests
}

struct Cursor<'a> {
    code: &'a str,
    rest: &'a [Token],
}

impl<'a> Cursor<'a> {
    fn test(&mut self) -> Option<Test> {
        let all = self.rest;
        let mut calls = 0;
        while self.rest.get(1)?.kind == Kind::Sign('(') && self.eat("lower upper trim") {
            self.next();
            calls += 1;
        }
        let first = self.name()?;
        let mut last = first;
        while self.eat(".") {
            last = self.name()?;
        }
        (0..calls).all(|_| self.eat(")")).then_some(())?;

        let mut is_negated = self.eat("not");
        let is_pattern = self.eat("like ilike");
        let is_list = !is_pattern && self.eat("in") && self.eat("(");
        if !is_pattern && !is_list {
            is_negated = self.is_inequality()?;
        }
        let mut texts = vec![self.next()?.string(self.code)?];
        while is_list && !self.eat(")") {
            self.eat(",").then_some(())?;
            texts.push(self.next()?.string(self.code)?);
        }
        let end = all[all.len() - self.rest.len() - 1].bytes.end;
        let is_whole = match self.rest.first().map(|next| next.kind) {
            None | Some(Kind::Sign(')' | ',')) => true,
            Some(Kind::Word) => !self.eat("collate escape"),
            _ => false,
        };
        is_whole.then(|| Test {
            bytes: all[0].bytes.start..end,
            subject: first.bytes.start..last.bytes.end,
            name: last.inside(),
            is_folded: calls > 0,
            is_negated,
            is_pattern,
            texts,
        })
    }

    /// Reads `=`, `==`, `!=` or `<>`.
    fn is_inequality(&mut self) -> Option<bool> {
        let mut operator = String::new();
        while let Kind::Sign(sign) = self.rest.first()?.kind {
            operator.push(sign);
            self.next();
        }
        is_in("= == != <>", &operator).then(|| !operator.starts_with('='))
    }

    fn name(&mut self) -> Option<&'a Token> {
        self.next().filter(|token| matches!(token.kind, Kind::Word | Kind::Quoted(_)))
    }

    /// Moves past the next token if it is one of the words of `list`.
    fn eat(&mut self, list: &str) -> bool {
        let text = self.rest.first().map(|next| self.code[next.bytes.clone()].to_lowercase());
        text.is_some_and(|text| is_in(list, &text)) && self.next().is_some()
    }

    fn next(&mut self) -> Option<&'a Token> {
        self.rest.split_off_first()
    }
}
