//! A plugin's grammar behind the traits again, with every id and position validated.

use std::borrow::Cow;

use super::message::{Draft, Listing, Sequence, Target};
use super::object::Object;
use crate::{
    EntityId, Fit, Grammar, Hint, Marked, Mask, Reader, Rendered, Request, Result, TextGrammar,
    Token,
};

pub(super) struct HostedGrammar {
    pub object: Object,
    pub keywords: usize,
    pub entities: usize,
    pub has_text: bool,
}

impl HostedGrammar {
    fn validate(&self, request: &Request, mut tokens: impl Iterator<Item = Token>) -> Result<()> {
        let stray = tokens.find(|token| match *token {
            Token::End => false,
            Token::Keyword(index) => index >= self.keywords,
            Token::Entity(index) => index >= self.entities,
            Token::Word(index) => index >= request.len(),
        });
        match stray {
            Some(token) => Err(self.object.fault(format!("gave {token:?}, which is out of range"))),
            None => Ok(()),
        }
    }
}

impl Grammar for HostedGrammar {
    fn encode(&self, request: &Request, code: &str) -> Result<Vec<Token>> {
        let input = Target { request: Cow::Borrowed(request), code: code.into() };
        let tokens: Vec<Token> = self.object.ask(|table| table.encode, &input)?;
        if tokens.contains(&Token::End) {
            return Err(self.object.fault("put End in an encoded target"));
        }
        self.validate(request, tokens.iter().copied())?;
        Ok(tokens)
    }

    fn allowed(&self, request: &Request, prefix: &[Token]) -> Result<Mask> {
        let input = Sequence { request: Cow::Borrowed(request), tokens: prefix.into() };
        let mask: Mask = self.object.ask(|table| table.allowed, &input)?;
        self.validate(request, mask.tokens())?;
        Ok(mask)
    }

    fn render(&self, request: &Request, tokens: &[Token]) -> Result<Rendered> {
        let input = Sequence { request: Cow::Borrowed(request), tokens: tokens.into() };
        let rendered: Rendered = self.object.ask(|table| table.render, &input)?;
        self.validate(request, rendered.entities.iter().copied().map(Token::Entity))?;
        Ok(rendered)
    }

    fn check(&self, code: &str) -> Result<()> {
        self.object.ask(|table| table.check, &code)
    }

    fn text(&self) -> Option<&dyn TextGrammar> {
        self.has_text.then_some(self)
    }
}

impl TextGrammar for HostedGrammar {
    fn hints(&self, request: &Request) -> Result<Vec<Hint>> {
        if self.object.table().hints.is_none() {
            return Ok(Vec::new());
        }
        let hints: Vec<Hint> = self.object.ask(|table| table.hints, request)?;
        if let Some(hint) = hints.iter().find(|hint| !(0.0..=1.0).contains(&hint.weight)) {
            return Err(self.object.fault(format!("gave the weight {}, not 0 to 1", hint.weight)));
        }
        self.validate(request, hints.iter().map(|hint| Token::Entity(hint.entity)))?;
        Ok(hints)
    }

    fn prompt(&self, request: &Request, listed: &[EntityId], reader: Reader) -> Result<String> {
        let input = Listing { request: Cow::Borrowed(request), listed: listed.into(), reader };
        self.object.ask(|table| table.prompt, &input)
    }

    fn mark(&self, request: &Request, code: &str) -> Result<Marked> {
        let input = Target { request: Cow::Borrowed(request), code: code.into() };
        let marked: Marked = self.object.ask(|table| table.mark, &input)?;
        let mut end = 0;
        for mention in &marked.mentions {
            let bytes = mention.bytes.clone();
            if bytes.start < end || marked.draft.get(bytes.clone()).is_none_or(str::is_empty) {
                return Err(self.object.fault(format!("marked the bytes {bytes:?}, out of place")));
            }
            end = bytes.end;
        }
        self.validate(request, marked.mentions.iter().map(|it| Token::Entity(it.entity)))?;
        Ok(marked)
    }

    fn names(&self, request: &Request, draft: &str) -> Result<Vec<EntityId>> {
        let names: Vec<EntityId> =
            self.object.ask(|table| table.names, &message(request, draft))?;
        self.validate(request, names.iter().copied().map(Token::Entity))?;
        Ok(names)
    }

    fn fit(&self, request: &Request, draft: &str) -> Result<Fit> {
        match self.object.ask(|table| table.fit, &message(request, draft))? {
            Fit::Ends(at) if !draft.is_char_boundary(at) => {
                Err(self.object.fault(format!("ended a draft at byte {at}, out of place")))
            }
            fit => Ok(fit),
        }
    }

    fn finish(&self, request: &Request, draft: &str) -> Result<Rendered> {
        let rendered: Rendered = self.object.ask(|table| table.finish, &message(request, draft))?;
        self.validate(request, rendered.entities.iter().copied().map(Token::Entity))?;
        Ok(rendered)
    }
}

fn message<'a>(request: &'a Request, draft: &'a str) -> Draft<'a> {
    Draft { request: Cow::Borrowed(request), draft: draft.into() }
}
