//! Signs that a command is not what was asked for.
//!
//! `literals`, `amounts` and `ideas` look for the parts of a request in a `command`, and
//! `unasked` for the parts of a command in the request.

mod amounts;
mod command;
mod ideas;
mod literals;
mod unasked;
mod words;

use std::ops::Range;

use namebound_entity::{Rendered, Request};

use self::command::Command;
use self::words::Words;
use super::asked::Asked;
use super::index::Index;
use super::tree::Node;

/// Fills in the doubts and the unused words of a finished command.
pub fn add(index: &Index, request: &Request, asked: &Asked, nodes: &[Node], out: &mut Rendered) {
    let command = Command::new(index, nodes, out);
    let mut words = Words::new(request);
    let mut found = Findings(out);
    literals::check(asked, &mut words, &command, &mut found);
    let amounts = amounts::read(&words);
    amounts::check(&amounts, &command, &mut found);
    let signs = ideas::check(&words, &amounts, &command, &mut found);
    unasked::check(index, asked, &signs, &amounts, &command, &mut found);

    out.unused.retain(|run| !words.is_in_remark(run.start));
    out.merge_unused();
}

struct Findings<'a>(&'a mut Rendered);

impl Findings<'_> {
    fn doubt(&mut self, name: &str) {
        *self.0.doubts.entry(name.into()).or_default() += 1;
    }

    /// A doubt that is plain enough to show the user its words.
    fn unused(&mut self, name: &str, words: Range<usize>) {
        self.doubt(name);
        self.0.unused.push(words);
    }
}
