//! What may come next in a statement.

use super::{Bracket, Mode, Slot, Statement, is_short};
use crate::known::{INFIX_KEYWORDS, OPERAND_KEYWORDS, STATEMENT_KEYWORDS};
use crate::language::scope::Use;
use crate::scan::{Kind, STRING_PREFIXES, Token};

impl Statement<'_> {
    pub fn slot(&self) -> Slot {
        let lists_parameters =
            self.frame.bracket == Bracket::Parameters || self.frame.mode == Mode::Lambda;
        match self.value {
            _ if self.is_import() => Slot::New,
            Some(owner) if self.follows(&["."]) => Slot::Member(owner),
            Some(_) => Slot::Keyword,
            None if self.follows(&["def", "class", "as"])
                || matches!(self.keyword, "global" | "nonlocal")
                || matches!(self.frame.mode, Mode::Targets(_) | Mode::Pattern)
                || self.is_in_match && self.line_keyword.is_none() && self.previous.is_none()
                || lists_parameters && self.follows(&["(", ",", "*", "**", "lambda"]) =>
            {
                Slot::New
            }
            None => Slot::Bare,
        }
    }

    /// Whether the draft's last word can be, or grow into, something that may stand there.
    pub fn admits(&self, word: Token, is_whole: bool) -> bool {
        let text = word.text;
        let fits = |name: &&str| if is_whole { *name == text } else { name.starts_with(text) };
        let starts_string =
            !is_whole && STRING_PREFIXES.iter().any(|it| it.eq_ignore_ascii_case(text));
        match self.slot() {
            Slot::New => true,
            Slot::Keyword => {
                INFIX_KEYWORDS.iter().any(fits)
                    || starts_string && self.previous.is_some_and(|it| it.kind == Kind::Text)
            }
            Slot::Member(owner) => {
                let used = if self.may_store() { Use::Store } else { Use::Read };
                let members = self.scope.members(owner);
                self.is_unsure
                    || !self.scope.is_checked(owner, used)
                    || self.stored.iter().any(fits)
                    || self.scope.holds_target(owner) && fits(&self.scope.header.name.as_str())
                    || members.is_some_and(|members| {
                        if is_whole {
                            members.get(text).is_some()
                        } else {
                            members.any_starts_with(text)
                        }
                    })
            }
            Slot::Bare => {
                let may_bind = self.frame.may_assign || self.follows(&["if", "elif", "while"]);
                let variables = self.frames().flat_map(|frame| &frame.variables);
                self.may_store()
                    || self.may_loop()
                    || self.starts_argument()
                    || starts_string
                    || may_bind && is_short(text)
                    || variables.chain(self.locals.iter().map(|it| &it.0)).any(fits)
                    || OPERAND_KEYWORDS.iter().any(fits)
                    || self.keywords_after_keyword().iter().any(fits)
                    || if is_whole {
                        self.scope.binding(text).is_some()
                    } else {
                        self.scope.any_starts_with(text)
                    }
            }
        }
    }

    fn keywords_after_keyword(&self) -> &'static [&'static str] {
        match self.previous.map(|token| token.text) {
            None => &["async", "else", "for", "from", "if"],
            Some("async") => &["def", "for", "with"],
            Some("not" | ",") => &["in"],
            Some("yield") => &["from"],
            Some(_) => &[],
        }
    }

    /// The commonest slips of syntax. The parser finds the rest when the line is over.
    pub(super) fn may_come(
        &self,
        token: &Token,
        slot: Slot,
        is_keyword: bool,
        is_growing: bool,
    ) -> bool {
        let text = token.text;
        let is_after_value = slot == Slot::Keyword;
        if matches!(slot, Slot::Member(_)) {
            return token.kind == Kind::Word && !is_keyword;
        }
        match token.kind {
            Kind::Word if is_keyword && is_after_value => INFIX_KEYWORDS.contains(&text),
            Kind::Word if is_keyword => {
                OPERAND_KEYWORDS.contains(&text)
                    || self.previous.is_none() && STATEMENT_KEYWORDS.contains(&text)
                    || self.keywords_after_keyword().contains(&text)
            }
            Kind::Word | Kind::Number => !is_after_value,
            Kind::Text => {
                let is_joined = |it: Token| matches!(it.kind, Kind::Text | Kind::CloseField);
                !is_after_value || self.previous.is_some_and(is_joined)
            }
            Kind::Open => !is_after_value || text != "{",
            Kind::Close => is_after_value || self.follows(&["(", "[", "{", ",", ":", "/", "yield"]),
            Kind::Operator if is_after_value => text != "~" && (text != "!" || is_growing),
            Kind::Operator => match text {
                "-" | "+" | "~" | "*" | "**" | ":" | ";" => true,
                // The start of `...` or of `.5`.
                "." => matches!(&self.draft[token.start..], "." | ".."),
                "@" => self.previous.is_none(),
                "=" | "/" => self.follows(&[","]),
                "," => self.follows(&["*", "/", ":", "yield"]),
                _ => false,
            },
            _ => true,
        }
    }
}
