//! Refuses pages that would exhaust the parser's stack or memory.

use std::path::Path;

use libmandoc_rs::{Node, NodeKind};
use namebound_entity::{Error, ErrorKind, Limits, Result};

use super::expand::BUDGET;

/// The parser refuses a tree of more nodes than this, but only after building all of it.
const MAX_LINES: usize = 250_000;
/// The words after macros become nodes too, though not all of them.
const MAX_ARGUMENTS: usize = 4 * MAX_LINES;
/// mdoc's `Nm`, `Ex` and `Rv` each copy the utility's name, which may be as long as the page.
const MAX_COPIED_BYTES: usize = 256 << 20;

/// Holds for a page both before and after its macros are run.
pub fn check_source(source: &[u8], path: &Path) -> Result<()> {
    let mut arguments = 0;
    let mut copies = 0_usize;
    for (index, line) in source.split(|&byte| byte == b'\n').enumerate() {
        if let Some(line) = line.strip_prefix(b".") {
            for word in line.split(|byte| b" \t\"".contains(byte)) {
                arguments += 1;
                copies += usize::from(matches!(word, b"Nm" | b"Ex" | b"Rv"));
            }
        }
        if index > MAX_LINES
            || arguments > MAX_ARGUMENTS
            || copies.saturating_mul(source.len()) > MAX_COPIED_BYTES
        {
            return Err(too_long(path));
        }
    }
    Ok(())
}

pub fn check_tree(root: &Node, path: &Path, limits: &Limits) -> Result<()> {
    if block_depth(root) > limits.nesting { Err(too_deep(path, limits)) } else { Ok(()) }
}

/// Recursion over a tree is safe, because the parser cuts it off at 256 levels.
fn block_depth(node: &Node) -> usize {
    let below = node.children.iter().map(block_depth).max().unwrap_or(0);
    below + usize::from(node.kind == NodeKind::Block)
}

pub fn too_deep(path: &Path, limits: &Limits) -> Error {
    let message = format!(
        "{path:?} nests more than {} levels deep; close its blocks, or raise the limit nesting",
        limits.nesting
    );
    Error::new(ErrorKind::Limit, message)
}

pub fn too_expansive(path: &Path) -> Error {
    let message = format!(
        "{path:?} has macros and strings that expand to more than {BUDGET} bytes; \
         look for one that calls itself"
    );
    Error::new(ErrorKind::Limit, message)
}

pub fn too_long(path: &Path) -> Error {
    let message = format!(
        "{path:?} is past the roff parser's limit of {MAX_LINES} lines and macros; split the page"
    );
    Error::new(ErrorKind::Limit, message)
}
