//! Replaces the escapes that stand for strings, arguments, registers and widths.

use std::borrow::Cow;

use super::line::{escapes, split_word};
use super::{Flow, Interpreter, Stop};
use crate::source::roff::escape::{Piece, Pieces};

/// What starts each such escape. `\E` is another way to write a backslash.
pub const KINDS: &str = "*$nwABgE";
/// A line that grows by more than this never ends.
const MAX_GROWTH: usize = 32 << 10;
/// The width of a character.
const EM: usize = 24;

#[derive(Default)]
pub struct Register {
    value: i32,
    step: i32,
}

impl Interpreter {
    pub(super) fn interpolated<'a>(&mut self, mut line: &'a str) -> Flow<Cow<'a, str>> {
        if !escapes(line).any(|(_, kind)| kind.is_some_and(|kind| KINDS.contains(kind))) {
            return Ok(line.into());
        }
        let mut text = String::new();
        let most = line.len() + MAX_GROWTH;
        self.interpolate(&mut line, None, &mut text, most)?;
        Ok(text.into())
    }

    /// Moves `input` to `text`, up to `end` or its own end, while `text` is within `most` bytes.
    fn interpolate(
        &mut self,
        input: &mut &str,
        end: Option<char>,
        text: &mut String,
        most: usize,
    ) -> Flow {
        while let Some(character) = take(input).filter(|&character| Some(character) != end) {
            if character != '\\' {
                text.push(character);
                continue;
            }
            *input = input.trim_start_matches('E');
            match take(input) {
                Some(kind) if KINDS.contains(kind) => {
                    self.deeper(|this| this.replace(kind, input, text, most))?;
                }
                kind => text.extend(std::iter::once('\\').chain(kind)),
            }
            if text.len() > most {
                return Err(Stop::Endless);
            }
        }
        Ok(())
    }

    fn replace(&mut self, kind: char, input: &mut &str, text: &mut String, most: usize) -> Flow {
        let value = match kind {
            '*' => {
                let name = self.name(input, most)?;
                let body = self.definitions.get(&name).map(|definition| &*definition.body);
                body.unwrap_or_else(|| predefined(&name)).to_owned()
            }
            '$' => {
                let name = self.name(input, most)?;
                self.argument(&name)
            }
            'n' => {
                let sign = take_sign(input);
                let name = self.name(input, most)?;
                self.read_register(&name, sign).to_string()
            }
            'g' => self.name(input, most).map(|_| String::new())?,
            _ => {
                let delimiter = take(input);
                let mut argument = String::new();
                self.interpolate(input, delimiter, &mut argument, most)?;
                self.spend(argument.len())?;
                self.measure(kind, &argument)?.to_string()
            }
        };
        self.spend(value.len())?;
        self.interpolate(&mut &*value, None, text, most)
    }

    /// A name in the form `x`, `(xy` or `[name]`.
    fn name(&mut self, input: &mut &str, most: usize) -> Flow<String> {
        let mut name = String::new();
        match take(input) {
            Some('[') => self.interpolate(input, Some(']'), &mut name, most)?,
            Some('(') => name.extend(take(input).into_iter().chain(take(input))),
            letter => name.extend(letter),
        }
        Ok(name)
    }

    fn argument(&self, name: &str) -> String {
        match name {
            "*" => self.arguments.join(" "),
            "@" if !self.arguments.is_empty() => format!("\"{}\"", self.arguments.join("\" \"")),
            _ => {
                let index = name.parse().ok().and_then(|number: usize| number.checked_sub(1));
                index.and_then(|index| self.arguments.get(index)).cloned().unwrap_or_default()
            }
        }
    }

    /// `\w` is a width, `\B` whether its argument is a number, and `\A` whether it is a name.
    fn measure(&self, kind: char, mut argument: &str) -> Flow<usize> {
        let characters = |piece| match piece {
            Piece::Text(text) => text.chars().count(),
            Piece::Character(_) => 1,
            _ => 0,
        };
        Ok(match kind {
            'w' => Pieces(argument).map(characters).sum::<usize>() * EM,
            'B' => (self.number(&mut argument)?.is_some() && argument.is_empty()).into(),
            _ => (!argument.is_empty()).into(),
        })
    }

    /// `.nr name value step`, where a value with a sign is added.
    pub(super) fn set_register(&mut self, words: &str) -> Flow {
        let (name, mut rest) = split_word(words);
        let sign = take_sign(&mut rest);
        let Some(value) = self.number(&mut rest)? else { return Ok(()) };
        let step = self.number(&mut rest.trim_start())?;
        let register = self.registers.entry(name.into()).or_default();
        register.step = step.unwrap_or(register.step);
        register.value = match sign {
            0 => value,
            _ => register.value.wrapping_add(value.wrapping_mul(sign)),
        };
        Ok(())
    }

    pub(super) fn is_register(&self, name: &str) -> bool {
        self.registers.contains_key(name) || self.fixed_register(name).is_some()
    }

    fn read_register(&mut self, name: &str, sign: i32) -> i32 {
        let stepped = self.registers.get_mut(name).map(|register| {
            register.value = register.value.wrapping_add(register.step.wrapping_mul(sign));
            register.value
        });
        self.fixed_register(name).or(stepped).unwrap_or(0)
    }

    /// The registers that describe the formatter: groff, on a terminal of 78 columns.
    fn fixed_register(&self, name: &str) -> Option<i32> {
        Some(match name {
            ".$" => self.arguments.len() as i32,
            ".A" | ".j" => 0,
            ".g" | ".T" => 1,
            ".H" => EM as i32,
            ".V" => 40,
            ".l" => 78 * EM as i32,
            _ => return None,
        })
    }
}

/// The strings of the man and mdoc packages, and the name of the device. Any other is empty.
fn predefined(name: &str) -> &'static str {
    match name {
        ".T" => "utf8",
        "Ai" => "ANSI",
        "Am" => "&",
        "Ba" => r"\fR|\fP",
        "Ge" | ">=" => r"\(>=",
        "Gt" => ">",
        "If" => "infinity",
        "Le" | "<=" => r"\(<=",
        "Lq" | "lq" => r"\(lq",
        "Lt" => "<",
        "Na" => "NaN",
        "Ne" => r"\(!=",
        "Pi" => "pi",
        "Pm" => r"\(+-",
        "Px" => "POSIX",
        "R" => r"\(rg",
        "Rq" | "rq" => r"\(rq",
        "Tm" => "(Tm)",
        "aa" | "'" => r"\(aa",
        "ga" | "`" => r"\(ga",
        "left-bracket" => "[",
        "left-parenthesis" | "lp" => "(",
        "left-singlequote" | "quote-left" => r"\(oq",
        "q" => r"\(dq",
        "right-bracket" => "]",
        "right-parenthesis" | "rp" => ")",
        "right-singlequote" | "quote-right" => r"\(cq",
        "ua" => r"\(ua",
        "va" => r"\(va",
        _ => "",
    }
}

fn take(input: &mut &str) -> Option<char> {
    let first = input.chars().next()?;
    *input = &input[first.len_utf8()..];
    Some(first)
}

/// 1 for a leading `+`, -1 for a `-`, and else 0.
fn take_sign(input: &mut &str) -> i32 {
    let sign = i32::from(input.starts_with('+')) - i32::from(input.starts_with('-'));
    *input = &input[usize::from(sign != 0)..];
    sign
}
