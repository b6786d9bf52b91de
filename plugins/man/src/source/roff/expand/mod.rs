//! Runs the part of roff that is a programming language: macros, strings, registers and conditions.
//!
//! libmandoc can do this too, but a page can make it divide −2³¹ by −1 or use up all memory, and
//! either ends the process. No look at the source rules that out, since strings can assemble any
//! request. So it is done here within a budget, and [`Output`] hands on only what is inert.

mod arithmetic;
mod condition;
mod definition;
mod interpolate;
mod line;
mod output;

use std::collections::HashMap;

use definition::Definition;
use interpolate::Register;
use line::{Lines, split_request};
use output::Output;

/// How much text macros, strings and loops may yield in all, whether or not it is kept.
pub const BUDGET: usize = 16 << 20;
/// Macro calls and turns of loops for one line of the page. More than this never end.
const MAX_STEPS: usize = 10_000;
/// How deep macros may call each other, and strings hold each other.
const MAX_DEPTH: usize = 32;

pub struct Expanded {
    pub text: String,
    /// The first line that was cut off because it would not end.
    pub endless_line: Option<usize>,
}

/// Why a page is refused.
pub enum OverLimit {
    Expansion,
    Nesting,
}

/// Why the rest of a line, loop or macro is not run.
enum Stop {
    Break,
    Return,
    Endless,
    Refused(OverLimit),
}

type Flow<T = ()> = Result<T, Stop>;

#[derive(Default)]
struct Interpreter {
    /// Macros and strings, which share their names.
    definitions: HashMap<String, Definition>,
    registers: HashMap<String, Register>,
    /// The arguments of the macro that is running.
    arguments: Vec<String>,
    /// For each `.ie` that awaits its `.el`, whether that is to run.
    elses: Vec<bool>,
    /// What `.cc` put in the place of the dot.
    control: Option<char>,
    output: Output,
    spent: usize,
    steps: usize,
    depth: usize,
    max_parentheses: usize,
}

pub fn expand(source: &str, max_parentheses: usize) -> Result<Expanded, OverLimit> {
    let mut lines = Lines::new(source);
    let mut interpreter = Interpreter { max_parentheses, ..Default::default() };
    let mut endless_line = None;
    while let Some(line) = lines.next() {
        let number = lines.number();
        interpreter.steps = 0;
        match interpreter.run_line(&line, &mut lines) {
            Ok(()) | Err(Stop::Break | Stop::Return) => {}
            Err(Stop::Endless) => endless_line = endless_line.or(Some(number)),
            Err(Stop::Refused(excess)) => return Err(excess),
        }
    }
    Ok(Expanded { text: interpreter.output.finish(), endless_line })
}

impl Interpreter {
    /// Runs one line, and any of `lines` that belong to it.
    fn run_line(&mut self, line: &str, lines: &mut Lines) -> Flow {
        // A loop's condition is interpolated anew for each turn.
        if let Some(("while", rest)) = split_request(line, self.control) {
            return self.repeat(rest, lines);
        }
        let line = self.interpolated(line)?;
        let mut rest = &*line;
        while let Some((name, arguments)) = split_request(rest, self.control) {
            let body = match name {
                "if" | "ie" | "el" => self.branch(name, arguments, lines)?,
                "nop" => arguments,
                "while" => return self.repeat(arguments, lines),
                _ => return self.request(name, &line::without_braces(arguments), lines),
            };
            if body.is_empty() {
                return Ok(());
            }
            rest = body;
        }
        let text = line::without_braces(rest);
        // A blank line parts paragraphs, but the end of a block does not.
        if rest.is_empty() || !text.is_empty() {
            self.output.text(&text);
        }
        Ok(())
    }

    fn request(&mut self, name: &str, arguments: &str, lines: &mut Lines) -> Flow {
        if self.definitions.contains_key(name) {
            return self.call(name, arguments);
        }
        match name {
            "de" | "de1" | "am" | "am1" | "ig" => return self.define_macro(name, arguments, lines),
            "ds" | "ds1" | "as" | "as1" => self.define_string(name, arguments),
            "als" | "rn" => return self.rename(name, arguments),
            "rm" => arguments.split(' ').for_each(|name| drop(self.definitions.remove(name))),
            "nr" => return self.set_register(arguments),
            "rr" => drop(self.registers.remove(line::split_word(arguments).0)),
            "shift" => {
                let count = self.number(&mut &*arguments)?.unwrap_or(1).max(0) as usize;
                self.spend(self.arguments.len())?;
                self.arguments.drain(..count.min(self.arguments.len()));
            }
            "cc" => self.control = arguments.chars().next(),
            "ec" => lines.set_escape(Some(arguments.chars().next().unwrap_or('\\'))),
            "eo" => lines.set_escape(None),
            "break" => return Err(Stop::Break),
            "return" => return Err(Stop::Return),
            _ => self.output.request(name, arguments),
        }
        Ok(())
    }

    /// Runs the body of a macro, or one turn of a loop.
    fn run_body(&mut self, body: &str) -> Flow {
        self.spend(body.len())?;
        self.steps += 1;
        if self.steps > MAX_STEPS {
            return Err(Stop::Endless);
        }
        self.deeper(|this| {
            let mut lines = Lines::new(body);
            while let Some(line) = lines.next() {
                this.run_line(&line, &mut lines)?;
            }
            Ok(())
        })
    }

    fn deeper<T>(&mut self, run: impl FnOnce(&mut Self) -> Flow<T>) -> Flow<T> {
        if self.depth == MAX_DEPTH {
            return Err(Stop::Endless);
        }
        self.depth += 1;
        let result = run(self);
        self.depth -= 1;
        result
    }

    /// Whatever copies text that the page defined pays for it first.
    fn spend(&mut self, bytes: usize) -> Flow {
        self.spent += bytes + 1;
        if self.spent > BUDGET { Err(Stop::Refused(OverLimit::Expansion)) } else { Ok(()) }
    }
}
