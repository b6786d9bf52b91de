//! The shell's own syntax: lists, pipelines, blocks and redirections.

use super::paths::require;
use super::{Expected, Parser, Step, Stop, wrong};
use crate::language::operands::Access;
use crate::language::tree::{Node, Word, is_identifier};

const OPERATORS: [&str; 6] = ["&&", "||", "|&", "|", ";", "&"];
const REDIRECTS: [&str; 10] = ["&>>", "&>", "<<<", ">>", ">&", ">|", "<&", "<>", ">", "<"];
pub const OPENERS: [&str; 7] = ["for", "while", "until", "if", "{", "!", "[["];
const CLOSERS: [&str; 7] = ["do", "done", "then", "elif", "else", "fi", "}"];

impl Parser<'_> {
    pub fn line(&mut self) -> Step<Vec<Node>> {
        let mut nodes = Vec::new();
        self.list(&mut nodes)?;
        if !self.rest().is_empty() {
            return self.missing("the end of the command");
        }
        self.rules.check_piped_text(&nodes)?;
        match self.place {
            Some(place) => wrong(format!("the command does not use {place}")),
            None => Ok(nodes),
        }
    }

    /// Commands and the operators between them, up to whatever closes them.
    pub fn list(&mut self, nodes: &mut Vec<Node>) -> Step<()> {
        loop {
            self.nested(|parser| parser.command(nodes))?;
            let Some(operator) = OPERATORS.into_iter().find(|it| self.eat(it)) else {
                return Ok(());
            };
            self.skip_blanks()?;
            let rest = self.rest();
            let is_last = (rest.is_empty() && !self.is_draft())
                || rest.starts_with(')')
                || (self.scope.in_backticks && rest.starts_with('`'));
            if !(is_last && operator == ";") {
                nodes.push(Node::Syntax(operator));
            }
            if matches!(operator, ";" | "&") && (is_last || self.reserved(&CLOSERS).is_some()) {
                return Ok(());
            }
        }
    }

    fn command(&mut self, nodes: &mut Vec<Node>) -> Step<()> {
        self.skip_blanks()?;
        let bracket = ["((", "("].into_iter().find(|it| self.rest().starts_with(it));
        let opener = bracket.or(self.reserved(&OPENERS));
        // A model that is loath to write a utility would fill the beam with other beginnings.
        if let Some(place) = self.place.filter(|_| !self.rules.is_lenient())
            && (opener.is_some() || self.rest().starts_with(['<', '>', '&']))
        {
            return wrong(format!("the command must start with {place}"));
        }
        if let Some(opener) = opener {
            if opener == "!" && matches!(nodes.last(), Some(Node::Syntax("|" | "|&"))) {
                return self.missing("a command");
            }
            if opener == "((" {
                nodes.push(Node::Word(Word(self.arithmetic("", false, 0)?)));
            } else {
                self.eat(opener);
                nodes.push(Node::Syntax(opener));
            }
            if opener == "!" {
                return self.nested(|parser| parser.command(nodes));
            }
            self.block(opener, nodes)?;
            if self.next_word(Expected::Nothing, |_| false)?.is_some() {
                return wrong("a word follows the end of a block");
            }
        } else {
            self.simple_command(nodes)?;
        }
        nodes.append(&mut self.scope.redirects);
        Ok(())
    }

    fn block(&mut self, opener: &str, nodes: &mut Vec<Node>) -> Step<()> {
        let mut last = opener;
        if opener == "for" {
            self.loop_head(nodes)?;
            last = self.close(&["do"], nodes)?;
        } else if opener == "[[" {
            self.condition(nodes)?;
        }
        loop {
            let closers: &'static [&str] = match last {
                "(" => &[")"],
                "{" => &["}"],
                "while" | "until" => &["do"],
                "do" => &["done"],
                "if" | "elif" => &["then"],
                "then" => &["fi", "elif", "else"],
                "else" => &["fi"],
                _ => return Ok(()),
            };
            let outer = std::mem::replace(&mut self.scope.closers, closers);
            self.list(nodes)?;
            self.scope.closers = outer;
            last = self.close(closers, nodes)?;
        }
    }

    fn loop_head(&mut self, nodes: &mut Vec<Node>) -> Step<()> {
        self.skip_blanks()?;
        if self.rest().starts_with("((") {
            nodes.push(Node::Word(Word(self.arithmetic("", false, 2)?)));
            self.skip_blanks()?;
        } else if !(self.is_draft() && self.eat("(")) {
            self.loop_items(nodes)?;
        }
        if self.is_cut() {
            return Err(Stop::Open(Expected::Nothing));
        }
        if !self.scope.redirects.is_empty() || !self.eat(";") {
            return self.missing("`;`");
        }
        nodes.push(Node::Syntax(";"));
        Ok(())
    }

    fn loop_items(&mut self, nodes: &mut Vec<Node>) -> Step<()> {
        let is_name = |word: &Word| word.text().is_some_and(|it| is_identifier(&it));
        let Some(name) = self.next_word(Expected::Nothing, is_name)?.filter(is_name) else {
            return wrong("`for` needs the name of a variable");
        };
        nodes.push(Node::Word(name));
        self.close(&["in"], nodes)?;
        let guard = self.guard.clone();
        let admits = |word: &Word, is_cut| {
            Access::of_item(word).is_none_or(|it| guard.admits(word, it, is_cut))
        };
        while let Some(word) = self.next_word(Expected::Nothing, |word| admits(word, true))? {
            require(admits(&word, false), &word)?;
            nodes.push(Node::Word(word));
        }
        Ok(())
    }

    pub fn close(&mut self, closers: &[&'static str], nodes: &mut Vec<Node>) -> Step<&'static str> {
        self.skip_blanks()?;
        let is_bracket = closers == [")"] && self.rest().starts_with(')');
        if let Some(closer) = is_bracket.then_some(")").or(self.reserved(closers)) {
            self.eat(closer);
            nodes.push(Node::Syntax(closer));
            return Ok(closer);
        }
        if self.is_draft() && closers.iter().any(|it| it.starts_with(self.rest())) {
            return Err(Stop::Open(Expected::Nothing));
        }
        self.missing(&format!("`{}`", closers[0]))
    }

    /// The one of `words` that comes next, as a whole word.
    fn reserved(&self, words: &[&'static str]) -> Option<&'static str> {
        words.iter().copied().find(|word| match self.rest().strip_prefix(word) {
            Some("") => !self.is_draft(),
            Some(rest) => rest.starts_with(|it| self.ends_word(it)),
            None => false,
        })
    }

    /// Reads a redirection, if one comes next.
    pub fn redirect(&mut self) -> Step<bool> {
        let rest = self.rest();
        let signs = rest.trim_start_matches(|it: char| it.is_ascii_digit());
        let digits = rest.len() - signs.len();
        let sign = REDIRECTS.into_iter().find(|it| signs.starts_with(it));
        let Some(sign) = sign.filter(|it| digits == 0 || !it.starts_with('&')) else {
            return Ok(false);
        };
        if signs.starts_with("<(") || signs.starts_with(">(") {
            return Ok(false);
        }
        if self.is_draft() && signs == "<<" {
            return Err(Stop::Open(Expected::Nothing));
        }
        let operator = &rest[..digits + sign.len()];
        self.at += operator.len();
        self.skip_blanks()?;
        if self.is_draft() && ["", "<", ">"].contains(&self.rest()) {
            return Err(Stop::Open(Expected::Nothing));
        }
        if !self.starts_word() {
            return self.missing(&format!("the target of `{operator}`"));
        }
        let (mut target, is_cut) = self.word(true)?;
        self.rules.check_redirect(operator, &target, is_cut)?;
        let access = Access::of_redirect(operator);
        require(access.is_none_or(|it| self.guard.admits(&target, it, is_cut)), &target)?;
        if is_cut {
            return Err(Stop::Open(Expected::Nothing));
        }
        self.restore_case(&mut target);
        self.guard.make(&target);
        self.scope.redirects.push(Node::Redirect(operator.into(), target));
        Ok(true)
    }
}
