//! A plugin's grammar behind the traits again, with every id and position validated both ways.

use std::ops::Range;

use super::call::{Arguments, Response};
use super::object::Object;
use super::{RawToken, message};
use crate::text::accept_as_draft;
use crate::{
    ChatOptions, ChatPrompt, Diagnostics, EntityId, Error, ErrorKind, Fit, Grammar, Hint, Marked,
    Mask, Reader, Rendered, Request, Result, TextGrammar, Token,
};

pub(super) struct HostedGrammar {
    pub object: Object,
    pub keywords: usize,
    pub entities: usize,
    pub info: message::GrammarInfo,
}

/// Calls the method of this name.
macro_rules! ask {
    ($grammar:ident.$method:ident, $arguments:expr) => {
        $grammar.object.ask(stringify!($method), $grammar.object.table().$method, $arguments)?
    };
}

impl HostedGrammar {
    fn stray(&self, request: &Request, mut tokens: impl Iterator<Item = Token>) -> Option<Token> {
        tokens.find(|token| match *token {
            Token::End => false,
            Token::Keyword(index) => index >= self.keywords,
            Token::Entity(index) => index >= self.entities,
            Token::Word(index) => index >= request.len(),
        })
    }

    fn validate(&self, request: &Request, tokens: impl Iterator<Item = Token>) -> Result<()> {
        match self.stray(request, tokens) {
            Some(token) => Err(self.object.fault(format!("gave {token:?}, which is out of range"))),
            None => Ok(()),
        }
    }

    /// A plugin in C indexes with what it is lent, so safe code must not be able to mislead it.
    fn arguments(&self, request: &Request, tokens: &[Token]) -> Result<Arguments> {
        let refuse = |what| {
            let message = format!("the language was given {what}, which is out of range");
            Err(Error::new(ErrorKind::Invalid, message))
        };
        if let Some(token) = self.stray(request, tokens.iter().copied()) {
            return refuse(format!("{token:?}"));
        }
        match request.values().iter().find(|it| !it.is_within(request, self.entities)) {
            Some(it) => refuse(format!("a match of words {:?} to entity {}", it.words, it.entity)),
            None => Ok(Arguments::request(request).with_tokens(tokens.iter().copied())),
        }
    }

    fn token(&self, raw: RawToken) -> Result<Token> {
        raw.read().map_err(|what| self.object.fault(format!("gave {what}")))
    }

    fn pushed(&self, request: &Request, response: &Response) -> Result<Vec<Token>> {
        let tokens = response.tokens.iter().map(|&raw| self.token(raw));
        let tokens = tokens.collect::<Result<Vec<_>>>()?;
        self.validate(request, tokens.iter().copied())?;
        Ok(tokens)
    }

    fn rendered(&self, request: &Request, response: &Response) -> Result<Rendered> {
        let rendered: Rendered = self.object.read(response, message::read)?;
        for one in std::iter::once(&rendered).chain(&rendered.rivals) {
            self.validate(request, one.entities.iter().copied().map(Token::Entity))?;
            let is_stray = |run: &&Range<usize>| run.start > run.end || run.end > request.len();
            if let Some(run) = one.unused.iter().find(is_stray) {
                return Err(self.object.fault(format!("left words {run:?} unused, out of range")));
            }
        }
        Ok(rendered)
    }
}

impl Grammar for HostedGrammar {
    fn encode(&self, request: &Request, code: &str) -> Result<Vec<Token>> {
        let response = ask!(self.encode, self.arguments(request, &[])?.with_text(code));
        let tokens = self.pushed(request, &response)?;
        if tokens.contains(&Token::End) {
            return Err(self.object.fault("put End in an encoded target"));
        }
        Ok(tokens)
    }

    fn allowed(&self, request: &Request, prefix: &[Token]) -> Result<Mask> {
        let response = ask!(self.allowed, self.arguments(request, prefix)?);
        let mut mask: Mask = self.pushed(request, &response)?.into_iter().collect();
        for &(kind, ref bits) in &response.bits {
            mask.allow_bits(self.token(RawToken { kind, index: 0 })?, bits);
        }
        self.validate(request, mask.last_of_each_kind())?;
        Ok(mask)
    }

    fn render(&self, request: &Request, tokens: &[Token]) -> Result<Rendered> {
        self.rendered(request, &ask!(self.render, self.arguments(request, tokens)?))
    }

    fn check(&self, code: &str) -> Result<()> {
        ask!(self.check, Arguments::default().with_text(code));
        Ok(())
    }

    fn diagnose(&self, code: &str, file: Option<&str>) -> Result<Diagnostics> {
        if self.object.table().diagnose.is_none() {
            // The lack of `check` too is an error, and no fault of the code.
            if self.object.table().check.is_none() {
                self.check(code)?;
            }
            return Diagnostics::of_verdict(code, |code| self.check(code));
        }
        let context = message::write(&message::CodeContext { file: file.map(Into::into) });
        let response = ask!(self.diagnose, Arguments::message(context).with_text(code));
        let found: Diagnostics = self.object.read(&response, message::read_or_default)?;
        let of_literals = found.literals.iter().map(|it| &it.warning);
        let all = found.problems.iter().chain(&found.warnings).chain(of_literals);
        let mut places = all.map(|it| it.bytes.clone());
        if let Some(bytes) = places.find(|bytes| code.get(bytes.clone()).is_none()) {
            return Err(self.object.fault(format!("diagnosed the bytes {bytes:?}, out of place")));
        }
        Ok(found)
    }

    fn text(&self) -> Option<&dyn TextGrammar> {
        self.info.text.then_some(self)
    }
}

impl TextGrammar for HostedGrammar {
    fn hints(&self, request: &Request) -> Result<Vec<Hint>> {
        if self.object.table().hints.is_none() {
            return Ok(Vec::new());
        }
        let response = ask!(self.hints, self.arguments(request, &[])?);
        let hints: Vec<Hint> = self.object.read(&response, message::read_or_default)?;
        if let Some(hint) = hints.iter().find(|hint| !(0.0..=1.0).contains(&hint.weight)) {
            return Err(self.object.fault(format!("gave the weight {}, not 0 to 1", hint.weight)));
        }
        self.validate(request, hints.iter().map(|hint| Token::Entity(hint.entity)))?;
        Ok(hints)
    }

    fn prompt(&self, request: &Request, listed: &[EntityId], reader: Reader) -> Result<String> {
        let reader = match reader {
            Reader::Pack => "pack",
            Reader::Stock => "stock",
        };
        let listed = Vec::from_iter(listed.iter().copied().map(Token::Entity));
        let response = ask!(self.prompt, self.arguments(request, &listed)?.with_text(reader));
        self.object.read(&response, |bytes| message::text(bytes).map(str::to_owned))
    }

    fn chat(
        &self,
        request: &Request,
        listed: &[EntityId],
        options: ChatOptions,
    ) -> Result<ChatPrompt> {
        // A plugin cannot quote the matches that it never sees.
        let request = options.redact(request);
        if self.object.table().chat.is_none() {
            let text = self.prompt(&request, listed, Reader::Stock)?;
            return Ok(ChatPrompt::from_completion(&text, options));
        }
        let listed = Vec::from_iter(listed.iter().copied().map(Token::Entity));
        let options = serde_json::to_string(&options).expect("the options are plain data");
        let response = ask!(self.chat, self.arguments(&request, &listed)?.with_text(&options));
        self.object.read(&response, message::read)
    }

    fn shows_history(&self) -> bool {
        self.info.history
    }

    fn mark(&self, request: &Request, code: &str) -> Result<Marked> {
        let response = ask!(self.mark, self.arguments(request, &[])?.with_text(code));
        let marked: Marked = self.object.read(&response, message::read)?;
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
        let response = ask!(self.names, self.arguments(request, &[])?.with_text(draft));
        let entity = |token| match token {
            Token::Entity(id) => Ok(id),
            other => Err(self.object.fault(format!("gave {other:?} as a name"))),
        };
        self.pushed(request, &response)?.into_iter().map(entity).collect()
    }

    fn fit(&self, request: &Request, draft: &str) -> Result<Fit> {
        let response = ask!(self.fit, self.arguments(request, &[])?.with_text(draft));
        match self.object.read(&response, message::read)? {
            Fit::Ends(at) if !draft.is_char_boundary(at) => {
                Err(self.object.fault(format!("ended a draft at byte {at}, out of place")))
            }
            fit => Ok(fit),
        }
    }

    fn finish(&self, request: &Request, draft: &str) -> Result<Rendered> {
        self.rendered(request, &ask!(self.finish, self.arguments(request, &[])?.with_text(draft)))
    }

    fn accept(&self, request: &Request, code: &str) -> Result<Rendered> {
        if self.object.table().accept.is_none() {
            return accept_as_draft(self, request, code);
        }
        self.rendered(request, &ask!(self.accept, self.arguments(request, &[])?.with_text(code)))
    }
}
