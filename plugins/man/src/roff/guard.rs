//! Refuses pages that would exhaust the parser's stack or memory.

use std::path::Path;

use libmandoc_rs::{Node, NodeKind};
use namebound_entity::{Error, ErrorKind, Limits, Result};

/// The parser refuses a tree of more nodes than this, but only after building all of it.
const MAX_LINES: usize = 250_000;

/// Checks the number of lines, and the parentheses, on which the parser's arithmetic recurses.
pub fn check_source(source: &[u8], path: &Path, limits: &Limits) -> Result<()> {
    let (mut lines, mut depth) = (0, 0_usize);
    let mut bytes = source.iter();
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => drop(bytes.next()),
            b'\n' if lines == MAX_LINES => return Err(too_long(path)),
            b'\n' => (lines, depth) = (lines + 1, 0),
            b'(' if depth == limits.nesting => return Err(too_deep(path, limits)),
            b'(' => depth += 1,
            b')' => depth = depth.saturating_sub(1),
            _ => {}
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

pub fn too_long(path: &Path) -> Error {
    let message = format!(
        "{path:?} is past the roff parser's limit of {MAX_LINES} lines and macros; split the page"
    );
    Error::new(ErrorKind::Limit, message)
}
