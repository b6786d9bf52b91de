//! SQL as text, for a decoder-only model.

mod draft;
mod lexicon;
mod literals;
mod prompt;
mod scan;
mod test;

use std::ops::Range;

use namebound_entity::{
    ChatOptions, ChatPrompt, EntityId, Error, ErrorKind, Fit, Grammar, Hint, Marked, Reader,
    Rendered, Request, Result, TextGrammar,
};

use self::draft::{Kind, Token};
pub(super) use self::lexicon::Lexicon;
use self::scan::{Expected, Scan, UnknownName};
use super::{SqlGrammar, knowledge};

/// The prompt's last word, and so the first of every query.
const OPENING: &str = "SELECT";

impl SqlGrammar {
    fn lexicon(&self) -> &Lexicon {
        self.lexicon.get_or_init(|| Lexicon::new(&self.tables))
    }

    fn scan<'a>(
        &'a self,
        text: &'a str,
        tokens: &[Token],
    ) -> std::result::Result<Scan<'a>, UnknownName> {
        Scan::of(&self.tables, self.lexicon(), text, tokens)
    }

    /// The first statement of `text`, on one line and without comments.
    fn tidy(&self, text: &str) -> String {
        let mut code = String::new();
        let mut end = 0;
        let (tokens, _) = draft::tokens(self.tables.dialect, text);
        for token in tokens.iter().filter(|token| token.kind != Kind::Comment) {
            if token.bytes.start > end && !code.is_empty() {
                code.push(' ');
            }
            code.push_str(&text[token.bytes.clone()]);
            end = token.bytes.end;
        }
        code
    }

    /// As [`tidy`](Self::tidy), where a blank line ends nothing.
    fn one_line(&self, code: &str) -> String {
        let mut parts = Vec::new();
        let mut rest = code.trim_start();
        while !rest.is_empty() && !rest.starts_with(';') {
            parts.push(self.tidy(rest));
            let end = draft::tokens(self.tables.dialect, rest).1.filter(|&end| end > 0);
            rest = end.map_or("", |end| rest[end..].trim_start());
        }
        parts.retain(|part| !part.is_empty());
        parts.join(" ")
    }

    /// Checks tidy code, and holds its literals to the request and the stored values.
    fn settle(&self, request: &Request, code: &str) -> Result<Rendered> {
        let code = literals::restore(self.tables.dialect, self.lexicon(), request, code);
        let mentions = self.mentions(&code)?;
        let mut rendered = literals::respell(&self.tables, request, &code, &mentions)?;
        if rendered.code != code {
            self.check(&rendered.code)?;
        }
        mentions.into_iter().for_each(|(_, entity)| rendered.add_entity(entity));
        knowledge::expect_filtered(&self.tables, &rendered.entities)?;
        Ok(rendered)
    }

    /// Checks tidy code, and finds where it names entities, in order.
    fn mentions(&self, code: &str) -> Result<Vec<(Range<usize>, EntityId)>> {
        self.check(code)?;
        // The space makes the last word whole.
        let text = format!("{code} ");
        let (tokens, _) = draft::tokens(self.tables.dialect, &text);
        let scan =
            self.scan(&text, &tokens).and_then(Scan::finish).map_err(|UnknownName(name)| {
                Error::new(ErrorKind::Invalid, format!("the source has nothing named {name:?}"))
            })?;
        let mut mentions = scan.mentions;
        mentions.sort_by_key(|(bytes, _)| bytes.start);
        Ok(mentions)
    }
}

impl TextGrammar for SqlGrammar {
    fn shows_history(&self) -> bool {
        true
    }

    /// A name that needs quotes cannot start a draft, and would otherwise be out of reach.
    fn hints(&self, request: &Request) -> Result<Vec<Hint>> {
        let is_matched = |id| request.values().iter().any(|found| found.entity == id);
        let all = self.tables.tables().chain(self.tables.columns());
        let quoted = all.filter(|&id| !self.lexicon().bare.contains(&id) && !is_matched(id));
        Ok(quoted.map(|id| Hint::new(id, 0.0)).collect())
    }

    fn prompt(&self, request: &Request, listed: &[EntityId], reader: Reader) -> Result<String> {
        self.expect_question(request)?;
        Ok(prompt::write(&self.tables, request, listed, reader) + OPENING)
    }

    fn chat(
        &self,
        request: &Request,
        listed: &[EntityId],
        options: ChatOptions,
    ) -> Result<ChatPrompt> {
        self.expect_question(request)?;
        Ok(prompt::chat(&self.tables, request, listed, options))
    }

    fn mark(&self, request: &Request, code: &str) -> Result<Marked> {
        self.expect_question(request)?;
        self.check(code)?;
        let code = self.one_line(code);
        if !code.get(..OPENING.len()).is_some_and(|it| it.eq_ignore_ascii_case(OPENING)) {
            let message = format!("a query that is written as text starts with {OPENING}");
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        let mut marked = Marked::default();
        let mut end = OPENING.len();
        for (bytes, entity) in self.mentions(&code)? {
            marked.draft.push_str(&code[end..bytes.start]);
            end = bytes.start;
            let name = &self.tables[entity].name;
            if name.eq_ignore_ascii_case(&code[bytes.clone()])
                && self.names(request, &marked.draft)?.contains(&entity)
            {
                marked.push_name(entity, name);
                end = bytes.end;
            }
        }
        marked.draft.push_str(&code[end..]);
        Ok(marked)
    }

    fn names(&self, _: &Request, draft: &str) -> Result<Vec<EntityId>> {
        let tables = &self.tables;
        let text = [OPENING, draft].concat();
        let (tokens, end) = draft::tokens(tables.dialect, &text);
        let quote = match tokens.last().filter(|last| last.bytes.end == text.len()) {
            None | Some(Token { kind: Kind::Sign(_), .. }) => None,
            Some(Token { kind: Kind::Quoted(quote), bytes, .. }) if bytes.len() == 1 => {
                Some(*quote)
            }
            Some(_) => return Ok(Vec::new()),
        };
        let place = self.scan(&text, &tokens).ok().filter(|_| end.is_none()).map(|it| it.place);
        let mut names: Vec<EntityId> = match place {
            Some(Expected::Table) => tables.tables().collect(),
            Some(Expected::Value) => tables.tables().chain(tables.columns()).collect(),
            Some(Expected::Member(None)) => tables.columns().collect(),
            Some(Expected::Member(Some(table))) => tables.columns_of(table).to_vec(),
            _ => Vec::new(),
        };
        let bare = &self.lexicon().bare;
        names.retain(|&id| {
            quote.map_or_else(|| bare.contains(&id), |it| !tables[id].name.contains(it))
        });
        Ok(names)
    }

    fn fit(&self, _: &Request, draft: &str) -> Result<Fit> {
        let text = [OPENING, draft].concat();
        let (tokens, end) = draft::tokens(self.tables.dialect, &text);
        let starts_well = tokens.first().is_some_and(|first| first.bytes.end == OPENING.len());
        Ok(match (self.scan(&text, &tokens), end) {
            (Ok(_), None) if starts_well => Fit::Open,
            (Ok(scan), Some(end)) if starts_well && tokens.len() > 1 => {
                scan.finish().map_or(Fit::Dead, |_| Fit::Ends(end - OPENING.len()))
            }
            _ => Fit::Dead,
        })
    }

    fn finish(&self, request: &Request, draft: &str) -> Result<Rendered> {
        self.expect_question(request)?;
        self.settle(request, &self.tidy(&[OPENING, draft].concat()))
    }

    fn accept(&self, request: &Request, code: &str) -> Result<Rendered> {
        self.expect_question(request)?;
        // Before tidying, which would drop a second statement.
        self.check(code)?;
        self.settle(request, &self.one_line(code))
    }
}
