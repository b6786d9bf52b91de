//! Syntax trees, and the shapes of their subtrees.

use tree_sitter::{Node, Parser, Tree};

/// Trees are walked by recursion, so a deeper one is taken for no code at all.
const DEEPEST: usize = 200;

pub(super) struct Grammar(Parser);

impl Grammar {
    pub fn new() -> Self {
        let mut parser = Parser::new();
        let python = tree_sitter_python::LANGUAGE.into();
        parser.set_language(&python).expect("the grammar is built for this version of tree-sitter");
        Self(parser)
    }

    /// Damaged code has a tree too.
    pub fn parse(&mut self, code: &str) -> Option<Tree> {
        self.0.parse(code, None).filter(|tree| levels(tree).nth(DEEPEST).is_none())
    }
}

/// The root and every other node that has children, as S-expressions without names or operators.
pub(super) fn shapes(tree: &Tree) -> impl Iterator<Item = String> {
    levels(tree).flatten().map(|node| node.to_sexp())
}

/// The root, then the inner nodes of each depth.
fn levels(tree: &Tree) -> impl Iterator<Item = Vec<Node<'_>>> {
    std::iter::successors(Some(vec![tree.root_node()]), |level| {
        let below = level.iter().flat_map(|&node| children(node));
        Some(Vec::from_iter(below.filter(|node| node.child_count() > 0)))
            .filter(|it| !it.is_empty())
    })
}

pub(super) fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.children(&mut node.walk()).collect()
}
