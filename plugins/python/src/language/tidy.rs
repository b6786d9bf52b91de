//! Lays a body out anew. The inside of a string never changes.

use super::{Refusal, refuse};
use crate::scan::{Kind, Token, indent_at, line_start, scan};

/// The columns that a block adds.
pub(crate) const STEP: usize = 4;

/// Python itself compiles no more than 20 loops and `try` blocks inside each other.
pub(super) const DEEPEST_BLOCK: usize = 20;

/// How lines are to start.
pub(crate) struct Margin<'a> {
    pub newline: &'a str,
    /// Before every line.
    pub base: &'a str,
    /// Once more for each block.
    pub step: &'a str,
}

impl<'a> Margin<'a> {
    pub fn spaces(base: &'a str) -> Self {
        Self { newline: "\n", base, step: "    " }
    }

    fn start_line(&self, text: &mut String, blocks: usize, hanging: usize) {
        text.extend([self.newline, self.base]);
        text.extend(std::iter::repeat_n(self.step, blocks + hanging / STEP));
        text.extend(std::iter::repeat_n(" ", hanging % STEP));
    }
}

/// The code with a line break before each line, and without comments, blank lines and strings that
/// stand for comments.
pub(crate) fn tidy(code: &str, margin: &Margin) -> Result<String, Refusal> {
    let code = code.replace("\r\n", "\n").replace('\r', "\n");
    let scan = scan(&code);
    if let Some((_, flaw)) = scan.flaw() {
        return refuse(flaw);
    }
    let mut text = String::with_capacity(code.len() * 2);
    let mut indents = Vec::new();
    let mut opens_block = false;
    for line in scan.lines() {
        if !opens_block && line.iter().all(|token| token.kind == Kind::Text) {
            continue;
        }
        let indent = indent_at(&code, line[0].start);
        if indents.last().is_none_or(|&last| opens_block && indent > last) {
            indents.push(indent);
        }
        let Some(blocks) = indents.iter().position(|&it| it == indent) else {
            return refuse("a line is indented like no block around it");
        };
        if blocks > DEEPEST_BLOCK {
            return refuse("blocks are nested too deeply");
        }
        indents.truncate(blocks + 1);
        margin.start_line(&mut text, blocks, 0);
        write_line(&mut text, &code, &line, margin, blocks);
        opens_block = line.last().is_some_and(|token| token.is(":"));
    }
    Ok(text)
}

fn write_line(text: &mut String, code: &str, line: &[Token], margin: &Margin, blocks: usize) {
    let mut end = line[0].start;
    for token in line {
        let gap = &code[end..token.start];
        if token.is_in_field {
            text.push_str(&gap.replace('\n', margin.newline));
        } else if line_start(gap, gap.len()) > 0 {
            if token.depth == 0 && token.kind != Kind::Close {
                text.push_str(" \\");
            }
            let outer = indent_at(code, line[0].start);
            margin.start_line(text, blocks, indent_at(code, token.start).saturating_sub(outer));
        } else if !gap.is_empty() {
            text.push(' ');
        }
        text.push_str(&token.text.replace('\n', margin.newline));
        end = token.end();
    }
}
