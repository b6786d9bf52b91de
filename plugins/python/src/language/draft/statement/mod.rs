//! Follows the tokens of a statement, to tell a name that is being bound from one that must exist.

mod next;

use super::Locals;
use crate::known;
use crate::language::members::Value;
use crate::language::scope::{Scope, Use};
use crate::language::verify::{parse, undefined};
use crate::language::{Refusal, refuse};
use crate::scan::{Kind, Token};

const COMPOUND: [&str; 13] = [
    "case", "class", "def", "elif", "else", "except", "finally", "for", "if", "match", "try",
    "while", "with",
];

type Step = Result<(), Refusal>;

/// What a word would be at some point.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Slot {
    Bare,
    Member(Value),
    /// A name that is being bound or imported.
    New,
    /// An expression has just ended.
    Keyword,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Bracket {
    #[default]
    Other,
    Call,
    /// Of `super(…)`.
    Super,
    /// Of a `def`.
    Parameters,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Mode {
    #[default]
    Expression,
    /// Between `for` and `in`, or in brackets after `as`. The names belong to the frame at this
    /// position, which for the statement's own means that they are locals.
    Targets(usize),
    /// Between `lambda` and its colon.
    Lambda,
    /// After `case`.
    Pattern,
}

/// The statement itself, or a bracket in it.
#[derive(Default)]
struct Frame<'a> {
    bracket: Bracket,
    mode: Mode,
    /// Whether what has come so far could be the left side of an assignment.
    may_assign: bool,
    /// Whether a `for` could still make it a comprehension.
    may_loop: bool,
    /// Unknown names that such a `for` would have to bind.
    awaited: Vec<&'a str>,
    /// Those of its comprehension and lambdas.
    variables: Vec<&'a str>,
}

pub(super) struct Statement<'a> {
    pub locals: Locals<'a>,
    scope: &'a Scope,
    draft: &'a str,
    /// The attributes that the draft has set on `self`.
    stored: Vec<&'a str>,
    outer: Vec<Frame<'a>>,
    frame: Frame<'a>,
    /// The keyword that starts the statement, and where the statement starts.
    keyword: &'a str,
    start: usize,
    line_keyword: Option<&'a str>,
    is_in_match: bool,
    previous: Option<Token<'a>>,
    /// What has just ended, if that is an expression, or the expression before a dot.
    value: Option<Value>,
    /// Whether that value may yet turn out to be a variable of a comprehension.
    is_unsure: bool,
    /// Names that an `=` would bind.
    candidates: Vec<&'a str>,
    /// Names that an `=` has followed. They exist once the statement is over.
    assigned: Vec<&'a str>,
    has_equals: bool,
}

/// Where a new name is rare and an invented one is likely, only one like `m` or `fn` is let in.
fn is_short(name: &str) -> bool {
    name.len() <= 2
}

impl<'a> Statement<'a> {
    pub fn new(scope: &'a Scope, draft: &'a str) -> Self {
        Self {
            locals: Vec::new(),
            scope,
            draft,
            stored: Vec::new(),
            outer: Vec::new(),
            frame: Frame { may_assign: true, ..Frame::default() },
            keyword: "",
            start: 0,
            line_keyword: None,
            is_in_match: false,
            previous: None,
            value: None,
            is_unsure: false,
            candidates: Vec::new(),
            assigned: Vec::new(),
            has_equals: false,
        }
    }

    pub fn start_line(&mut self, opener: &str) {
        self.line_keyword = None;
        self.is_in_match = opener == "match";
    }

    pub fn line_keyword(&self) -> &'a str {
        self.line_keyword.unwrap_or_default()
    }

    fn follows(&self, texts: &[&str]) -> bool {
        self.previous.is_some_and(|it| it.kind != Kind::Text && texts.contains(&it.text))
    }

    fn is_import(&self) -> bool {
        matches!(self.keyword, "import" | "from")
    }

    fn frames(&self) -> impl Iterator<Item = &Frame<'a>> {
        self.outer.iter().chain([&self.frame])
    }

    fn may_loop(&self) -> bool {
        self.frames().any(|frame| frame.may_loop)
    }

    fn starts_argument(&self) -> bool {
        self.frame.bracket == Bracket::Call && self.follows(&["(", ","])
    }

    fn may_store(&self) -> bool {
        self.frame.may_assign && !self.has_equals || matches!(self.frame.mode, Mode::Targets(_))
    }

    pub fn read(&mut self, token: &Token<'a>, next: Option<&Token<'a>>) -> Step {
        if self.previous.is_none() || self.keyword == "async" {
            self.start = token.start;
            self.keyword = self.leading_keyword(token, next);
            if self.keyword != "async" {
                self.line_keyword.get_or_insert(self.keyword);
            }
            if matches!(self.keyword, "match" | "case") {
                let mode = if self.keyword == "case" { Mode::Pattern } else { Mode::Expression };
                self.frame = Frame { mode, ..Frame::default() };
                self.previous = Some(*token);
                return Ok(());
            }
        }
        let is_header_end = token.is(":")
            && token.depth == 0
            && self.frame.mode != Mode::Lambda
            && COMPOUND.contains(&self.keyword);
        if token.kind == Kind::Newline || token.is(";") && token.depth == 0 || is_header_end {
            return self.end(token.start);
        }
        if !self.is_import() {
            self.read_in_expression(token, next)?;
        }
        self.previous = Some(*token);
        Ok(())
    }

    fn leading_keyword(&self, token: &Token<'a>, next: Option<&Token>) -> &'a str {
        let starts_subject = |next: &Token| match next.kind {
            Kind::Word | Kind::Number | Kind::Text => true,
            kind => kind == Kind::Open && next.start > token.end(),
        };
        let is_first = self.line_keyword.is_none();
        let is_keyword = token.kind == Kind::Word && known::is_keyword(token.text)
            || token.is("@")
            || is_first && token.is("case") && self.is_in_match
            || is_first && token.is("match") && next.is_some_and(starts_subject);
        if is_keyword { token.text } else { "" }
    }

    fn end(&mut self, end: usize) -> Step {
        self.rule_out_assignment()?;
        if self.is_import() {
            let text = &self.draft[self.start..end];
            for statement in parse(text)?.suite() {
                for (name, value) in self.scope.imported(statement)? {
                    // The tree does not outlive this call, but the draft spells the same name.
                    let spelled = text.find(name).map(|at| &text[at..at + name.len()]);
                    self.locals.extend(spelled.map(|name| (name, value)));
                }
            }
        }
        self.locals.extend(self.assigned.drain(..).map(|name| (name, Value::Opaque)));
        self.frame = Frame { may_assign: true, ..Frame::default() };
        self.keyword = "";
        self.previous = None;
        self.value = None;
        self.has_equals = false;
        Ok(())
    }

    fn read_in_expression(&mut self, token: &Token<'a>, next: Option<&Token<'a>>) -> Step {
        let is_keyword = token.kind == Kind::Word && known::is_keyword(token.text);
        let slot = self.slot();
        let is_growing = token.end() == self.draft.len();
        if !self.may_come(token, slot, is_keyword, is_growing) {
            return refuse(format!("syntax error: `{}` cannot stand here", token.text));
        }
        match token.kind {
            Kind::Word if is_keyword => self.read_keyword(token.text),
            Kind::Word => self.read_name(token.text, slot, next),
            Kind::Open | Kind::OpenField => self.open(token),
            Kind::Close | Kind::CloseField => self.close(),
            // It may yet become another operator.
            Kind::Operator if is_growing && !token.is(",") => Ok(()),
            Kind::Operator => self.read_operator(token.text),
            _ => {
                self.value = Some(Value::Opaque);
                self.rule_out_assignment()
            }
        }
    }

    fn read_keyword(&mut self, keyword: &str) -> Step {
        self.rule_out_assignment()?;
        self.value = matches!(keyword, "None" | "True" | "False").then_some(Value::Opaque);
        match (keyword, self.frame.mode) {
            ("for", _) => {
                self.frame.mode = Mode::Targets(self.outer.len());
                self.frame.may_loop = false;
            }
            ("lambda", _) => self.frame.mode = Mode::Lambda,
            ("in", Mode::Targets(_)) | ("if", Mode::Pattern) => self.frame.mode = Mode::Expression,
            _ => {}
        }
        Ok(())
    }

    fn read_name(&mut self, name: &'a str, slot: Slot, next: Option<&Token>) -> Step {
        let sign = next.filter(|it| it.kind != Kind::Text).map_or("", |it| it.text);
        let used = match sign {
            "(" => Use::Call,
            "." => Use::Dot,
            _ => Use::Read,
        };
        let is_whole_operand = used == Use::Read && sign != "[";
        let may_be_walrus =
            sign == ":=" || sign == ":" && next.is_some_and(|it| it.end() == self.draft.len());
        let is_in_pattern = self.frame.mode == Mode::Pattern;
        self.value = Some(Value::Opaque);
        match slot {
            Slot::Member(owner) => {
                let is_stored = self.may_store() && matches!(sign, "=" | "," | ":" | ")" | "in");
                let used = if is_stored { Use::Store } else { used };
                if !self.stored.contains(&name) {
                    match self.scope.member(owner, name, used) {
                        Ok(value) => self.value = Some(value),
                        Err(refusal) if !self.is_unsure => return Err(refusal),
                        Err(_) => {}
                    }
                }
                self.stored.extend((is_stored && owner == Value::Receiver).then_some(name));
            }
            Slot::New if is_in_pattern && (!is_whole_operand || sign == "=") => {}
            Slot::New if used != Use::Dot => self.bind(name),
            _ if sign == "=" && self.starts_argument() => {}
            _ if may_be_walrus && self.may_start_walrus(name) => {
                self.locals.push((name, Value::Opaque));
            }
            _ if is_whole_operand
                && self.frame.may_assign
                && (!self.has_equals || is_short(name)) =>
            {
                self.candidates.push(name);
            }
            _ => {
                self.value = Some(self.require(name, used)?);
                self.candidates.extend((is_whole_operand && self.frame.may_assign).then_some(name));
            }
        }
        Ok(())
    }

    fn may_start_walrus(&self, name: &str) -> bool {
        self.follows(&["("]) && (self.frame.may_loop || self.starts_argument())
            || is_short(name) && self.follows(&["if", "elif", "while"])
    }

    fn bind(&mut self, name: &'a str) {
        match self.frame.mode {
            Mode::Lambda => self.frame.variables.push(name),
            Mode::Targets(owner) if owner > 0 => {
                self.outer.get_mut(owner).unwrap_or(&mut self.frame).variables.push(name);
            }
            _ => self.locals.push((name, Value::Opaque)),
        }
    }

    /// Refuses a name that does not exist, unless a comprehension could still bind it.
    fn require(&mut self, name: &'a str, used: Use) -> Result<Value, Refusal> {
        self.is_unsure = false;
        if self.frames().any(|frame| frame.variables.contains(&name)) {
            return Ok(Value::Opaque);
        } else if let Some(&(_, value)) = self.locals.iter().rfind(|it| it.0 == name) {
            return Ok(value);
        } else if let Some(binding) = self.scope.binding_for(name, used) {
            self.is_unsure = binding.is_missing && self.may_loop();
            return Ok(binding.value);
        }
        let may_wait = used != Use::Call || is_short(name) || matches!(name, "func" | "cls");
        let mut frames = self.outer.iter_mut().chain([&mut self.frame]);
        match frames.rfind(|frame| frame.may_loop).filter(|_| may_wait) {
            Some(frame) => frame.awaited.push(name),
            None => return Err(undefined(name)),
        }
        Ok(Value::Opaque)
    }

    fn require_all(&mut self, names: Vec<&'a str>) -> Step {
        names.into_iter().try_for_each(|name| self.require(name, Use::Read).map(drop))
    }

    fn rule_out_assignment(&mut self) -> Step {
        if !self.frame.may_assign {
            return Ok(());
        }
        self.outer.iter_mut().chain([&mut self.frame]).for_each(|frame| frame.may_assign = false);
        let candidates = std::mem::take(&mut self.candidates);
        self.require_all(candidates)
    }

    fn rule_out_loop(&mut self) -> Step {
        if !std::mem::take(&mut self.frame.may_loop) {
            return Ok(());
        }
        let awaited = std::mem::take(&mut self.frame.awaited);
        self.require_all(awaited)
    }

    fn read_operator(&mut self, sign: &str) -> Step {
        let mode = self.frame.mode;
        let is_outermost = self.outer.is_empty();
        let was_value = self.value.is_some();
        self.value = self.value.filter(|_| sign == ".");
        match sign {
            "." => {}
            ":" if mode == Mode::Lambda => self.frame.mode = Mode::Expression,
            "," | "=" if mode == Mode::Lambda => {}
            "=" | ":" if is_outermost => {
                self.assigned.append(&mut self.candidates);
                self.has_equals = true;
                self.frame.may_assign = sign == "=";
            }
            "," | "=" => self.rule_out_loop()?,
            "*" if !was_value => {}
            _ => self.rule_out_assignment()?,
        }
        Ok(())
    }

    fn open(&mut self, token: &Token) -> Step {
        let is_trailer = self.value.take().is_some();
        let bracket = match token.text {
            "(" if self.keyword == "def" && self.outer.is_empty() && is_trailer => {
                Bracket::Parameters
            }
            "(" if self.follows(&["super"]) => Bracket::Super,
            "(" if is_trailer => Bracket::Call,
            _ => Bracket::Other,
        };
        let mode = match self.frame.mode {
            _ if self.follows(&["as"]) => Mode::Targets(0),
            Mode::Pattern => Mode::Pattern,
            Mode::Targets(owner) if !is_trailer => Mode::Targets(owner),
            _ => Mode::Expression,
        };
        let may_assign = self.frame.may_assign && !self.has_equals && !is_trailer;
        let may_loop = mode == Mode::Expression && (!is_trailer || bracket == Bracket::Call);
        let inner = Frame { bracket, mode, may_assign, may_loop, ..Frame::default() };
        self.outer.push(std::mem::replace(&mut self.frame, inner));
        Ok(())
    }

    fn close(&mut self) -> Step {
        let outer = self.outer.pop().unwrap_or_default();
        let Frame { bracket, mut awaited, variables, .. } =
            std::mem::replace(&mut self.frame, outer);
        awaited.retain(|name| !variables.contains(name));
        self.require_all(awaited)?;
        self.value = Some(if bracket == Bracket::Super { Value::Super } else { Value::Opaque });
        self.is_unsure = false;
        Ok(())
    }
}
