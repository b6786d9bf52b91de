//! Refuses pages that would exhaust the parser's stack or memory.

use std::path::Path;

use libmandoc_rs::{Node, NodeKind};
use namebound_entity::{Error, ErrorKind, Limits, Result};

/// The parser refuses a tree of more nodes than this, but only after building all of it.
const MAX_LINES: usize = 250_000;
/// The words after macros become nodes too, though not all of them.
const MAX_ARGUMENTS: usize = 4 * MAX_LINES;

pub fn check_source(source: &[u8], path: &Path, limits: &Limits) -> Result<()> {
    let (mut arguments, mut parentheses) = (0, 0);
    for (index, line) in source.split(|&byte| byte == b'\n').enumerate() {
        if line.starts_with(b".") {
            arguments += line.iter().filter(|&&byte| byte == b' ').count();
        }
        if index > MAX_LINES || arguments > MAX_ARGUMENTS {
            return Err(too_long(path));
        }
        let open = open_parentheses(line, parentheses, limits.nesting)
            .ok_or_else(|| too_deep(path, limits))?;
        parentheses = if line.ends_with(b"\\") { open } else { 0 };
    }
    Ok(())
}

/// The parser's arithmetic recurses on parentheses without a bound of its own.
fn open_parentheses(line: &[u8], mut open: usize, limit: usize) -> Option<usize> {
    let mut bytes = line.iter();
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => drop(bytes.next()),
            b'(' if open == limit => return None,
            b'(' => open += 1,
            b')' => open = open.saturating_sub(1),
            _ => {}
        }
    }
    Some(open)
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
