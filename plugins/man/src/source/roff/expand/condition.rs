//! Conditions and loops, as a terminal would see them.

use super::line::{Lines, escapes};
use super::{Flow, Interpreter, Stop};
use crate::source::roff::escape::Pieces;

impl Interpreter {
    /// `.if`, `.ie` and `.el`. Returns what is left to run of the line.
    pub(super) fn branch<'a>(
        &mut self,
        request: &str,
        mut text: &'a str,
        lines: &mut Lines,
    ) -> Flow<&'a str> {
        let holds = match request {
            "el" => self.elses.pop().unwrap_or(false),
            _ => self.condition(&mut text)?,
        };
        if request == "ie" {
            self.elses.push(!holds);
        }
        if holds {
            return Ok(body(text));
        }
        rest_of_block(text, lines, |_| {});
        Ok("")
    }

    /// `.while`.
    pub(super) fn repeat(&mut self, head: &str, lines: &mut Lines) -> Flow {
        let mut block = String::new();
        rest_of_block(head, lines, |line| block.extend([line, "\n"]));
        loop {
            self.spend(head.len())?;
            let head = self.interpolated(head)?;
            let mut text = &*head;
            if !self.condition(&mut text)? {
                return Ok(());
            }
            let first = body(text);
            let line_end = if first.is_empty() { "" } else { "\n" };
            match self.run_body(&[first, line_end, &block].concat()) {
                Err(Stop::Break) => return Ok(()),
                result => result?,
            }
        }
    }

    /// Takes the condition off the start of `text`.
    fn condition(&self, text: &mut &str) -> Flow<bool> {
        let is_negated = text.starts_with('!');
        *text = &text[usize::from(is_negated)..];
        let Some(first) = text.chars().next() else { return Ok(false) };
        let after = &text[first.len_utf8()..];
        let holds;
        (holds, *text) = match first {
            'n' | 'o' => (true, after),
            't' | 'e' | 'v' => (false, after),
            'c' => {
                let mut pieces = Pieces(after.trim_start_matches(' '));
                match pieces.0.strip_prefix(|first| first != '\\') {
                    Some(rest) => (true, rest),
                    None => (pieces.next().is_some(), pieces.0),
                }
            }
            'd' | 'r' => {
                let after = after.trim_start_matches(' ');
                let (name, rest) = after.split_at(after.find([' ', '\\']).unwrap_or(after.len()));
                (if first == 'd' { self.is_defined(name) } else { self.is_register(name) }, rest)
            }
            '0'..='9' | '(' | '+' | '-' | '.' => match self.number(text)? {
                Some(number) => (number > 0, *text),
                None => return Ok(false),
            },
            delimiter => match after.splitn(3, delimiter).collect::<Vec<_>>()[..] {
                [left, right, rest] => (left == right, rest),
                _ => return Ok(false),
            },
        };
        Ok(holds != is_negated)
    }

    /// Pages ask whether an extension exists before they define their own.
    fn is_defined(&self, name: &str) -> bool {
        self.definitions.contains_key(name)
            || ["EX", "EE", "UR", "UE", "MT", "ME", "SY", "YS", "OP", "TQ", "MR"].contains(&name)
    }
}

fn body(text: &str) -> &str {
    let text = text.trim_start_matches(' ');
    text.strip_prefix(r"\{").unwrap_or(text).trim_start_matches(' ')
}

/// Takes lines until the braces that `first` opens are closed.
fn rest_of_block(first: &str, lines: &mut Lines, mut take: impl FnMut(&str)) {
    let balance = |line: &str| -> isize {
        let step = |(_, kind)| isize::from(kind == Some('{')) - isize::from(kind == Some('}'));
        escapes(line).map(step).sum()
    };
    let mut open = balance(first);
    while open > 0
        && let Some(line) = lines.next()
    {
        open += balance(&line);
        take(&line);
    }
}
