//! Signs that a command is not what was asked for.
//!
//! `literals`, `amounts`, `bounds` and `concepts` look for the parts of a request in a `command`,
//! and `unasked` for the parts of a command in the request.
//!
//! Packs weigh doubts by name, so a name never changes its meaning. One that ends in `_unused` is a
//! part of the request that the command lacks, one in `_unasked` the reverse, and `repeated` a
//! flag, operand or stage that comes twice. `placeholder` and `path_absent` are operands that will
//! not do as they are.

mod amounts;
mod bounds;
mod command;
mod concepts;
mod literals;
mod unasked;
mod words;

use namebound_entity::Rendered;

use self::command::Command;
use self::words::Words;
use super::index::Index;
use super::operands::Notes;
use super::request::ParsedRequest;
use super::tree::Node;

/// Fills in the doubts and the unused words of a finished command.
pub fn add(
    index: &Index,
    request: &ParsedRequest,
    nodes: &[Node],
    notes: &Notes,
    out: &mut Rendered,
) {
    let command = Command::new(index, nodes, out);
    let mut words = Words::new(request.original);
    literals::check(request, &mut words, &command, out);
    let amounts = amounts::read(&words);
    amounts::check(&amounts, &command, out);
    bounds::check(&words, &amounts, &command, out);
    let signs = concepts::check(&words, &amounts, &command, out);
    unasked::check(index, request, &signs, &amounts, &command, out);
    notes.placeholders.iter().for_each(|_| out.add_doubt("placeholder"));
    notes.absent.iter().for_each(|_| out.add_doubt("path_absent"));
    let singled_out = request.folder.iter().flat_map(|folder| folder.singled_out());
    for _ in singled_out.filter(|it| !command.text.contains(&it.name().to_lowercase())) {
        out.add_doubt("file_unused");
    }

    out.unused.retain(|run| !words.is_in_remark(run.start));
    out.merge_unused();
}
