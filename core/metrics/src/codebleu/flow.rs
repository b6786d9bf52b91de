//! The data-flow graph: for each use or assignment of a variable, where its value is from.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use tree_sitter::{Node, Tree};

use super::syntax::children;

/// Each loop doubles the work inside it. Code that needs more steps is taken to have no flow.
const MOST_STEPS: usize = 200_000;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Relation {
    ComesFrom,
    ComputedFrom,
}

/// An edge whose variables are numbered in the order of their appearance, so names do not count.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Flow {
    sources: Vec<usize>,
    relation: Relation,
    variable: usize,
}

/// One occurrence of a name or a literal.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Token<'a> {
    start: usize,
    text: &'a str,
}

/// For each name, the occurrences that may have given it its value.
type Scope<'a> = HashMap<&'a str, BTreeSet<Token<'a>>>;

struct Graph<'a> {
    code: &'a str,
    edges: BTreeMap<Token<'a>, (Relation, Vec<&'a str>)>,
    /// The tokens at either end of an edge.
    linked: HashSet<Token<'a>>,
    steps: usize,
}

/// `None` where the package gives up, as for a statement that lacks a part.
pub(super) fn of(tree: &Tree, code: &str) -> Option<Vec<Flow>> {
    let mut graph = Graph { code, edges: BTreeMap::new(), linked: HashSet::new(), steps: 0 };
    graph.visit(tree.root_node(), &mut Scope::new())?;
    let mut numbers = HashMap::new();
    let mut number = |name| {
        let next = numbers.len();
        *numbers.entry(name).or_insert(next)
    };
    let edges = graph.edges.into_iter().filter(|(token, _)| graph.linked.contains(token));
    Some(Vec::from_iter(edges.map(|(token, (relation, sources))| Flow {
        sources: sources.into_iter().map(&mut number).collect(),
        relation,
        variable: number(token.text),
    })))
}

impl<'a> Graph<'a> {
    fn visit(&mut self, node: Node, scope: &mut Scope<'a>) -> Option<()> {
        self.spend(1)?;
        let field = |name| node.child_by_field_name(name);
        match node.kind() {
            _ if is_leaf(node) => self.read(node, scope),
            "default_parameter" => self.default(field("name")?, field("value")?, scope)?,
            "assignment" | "augmented_assignment" => {
                if let Some(right) = field("right") {
                    self.assign(&pair_up(field("left")?, right)?, scope)?;
                }
            }
            "for_in_clause" => self.assign(&[(field("left")?, children(node).pop()?)], scope)?,
            "if_statement" => self.branch(node, scope)?,
            // A second pass finds what one turn of a loop hands to the next.
            "for_statement" => {
                let pairs = pair_up(field("left")?, field("right")?)?;
                let block = children(node).pop().filter(|last| last.kind() == "block");
                for _ in 0..2 {
                    self.assign(&pairs, scope)?;
                    self.visit_all(block, scope)?;
                }
            }
            "while_statement" => self.visit_all(children(node).repeat(2), scope)?,
            _ => {
                let mut parts = children(node);
                parts.sort_by_key(|part| part.kind() != "for_in_clause");
                self.visit_all(parts, scope)?;
            }
        }
        Some(())
    }

    fn visit_all<'tree>(
        &mut self,
        nodes: impl IntoIterator<Item = Node<'tree>>,
        scope: &mut Scope<'a>,
    ) -> Option<()> {
        nodes.into_iter().try_for_each(|node| self.visit(node, scope))
    }

    fn spend(&mut self, steps: usize) -> Option<()> {
        self.steps += steps;
        (self.steps <= MOST_STEPS).then_some(())
    }

    fn read(&mut self, leaf: Node, scope: &mut Scope<'a>) {
        let Some(token) = self.variables(leaf).pop() else { return };
        if let Some(origins) = scope.get(token.text) {
            self.linked.extend(origins);
            return self.link(token, Relation::ComesFrom, &[token]);
        }
        self.link(token, Relation::ComesFrom, &[]);
        if leaf.kind() == "identifier" {
            scope.insert(token.text, [token].into());
        }
    }

    fn default(&mut self, name: Node, value: Node, scope: &mut Scope<'a>) -> Option<()> {
        self.visit(value, scope)?;
        for target in self.variables(name) {
            for source in self.variables(value) {
                self.spend(1)?;
                self.link(target, Relation::ComesFrom, &[source]);
            }
            scope.insert(target.text, [target].into());
        }
        Some(())
    }

    fn assign(&mut self, pairs: &[(Node, Node)], scope: &mut Scope<'a>) -> Option<()> {
        self.visit_all(pairs.iter().map(|&(_, right)| right), scope)?;
        for &(left, right) in pairs {
            let sources = self.variables(right);
            for target in self.variables(left) {
                self.spend(sources.len())?;
                self.link(target, Relation::ComputedFrom, &sources);
                scope.insert(target.text, [target].into());
            }
        }
        Some(())
    }

    /// After an `if`, a name may have the value that any branch left it with.
    fn branch(&mut self, node: Node, scope: &mut Scope<'a>) -> Option<()> {
        let is_other = |part: &Node| matches!(part.kind(), "elif_clause" | "else_clause");
        let (others, first): (Vec<_>, _) = children(node).into_iter().partition(is_other);
        let before = scope.clone();
        if others.iter().any(|other| other.kind() == "else_clause") {
            scope.clear();
        }
        for branch in [first].into_iter().chain(others.into_iter().map(|other| vec![other])) {
            self.spend(before.len())?;
            let mut after = before.clone();
            self.visit_all(branch, &mut after)?;
            for (name, origins) in after {
                scope.entry(name).or_default().extend(origins);
            }
        }
        Some(())
    }

    /// A token that is linked again keeps each source's name once.
    fn link(&mut self, target: Token<'a>, relation: Relation, sources: &[Token<'a>]) {
        self.linked.extend(sources.iter().flat_map(|&source| [source, target]));
        let mut names: Vec<_> = sources.iter().map(|source| source.text).collect();
        if let Some((_, earlier)) = self.edges.remove(&target) {
            let mut seen = HashSet::new();
            names = earlier.into_iter().chain(names).filter(|&name| seen.insert(name)).collect();
        }
        self.edges.insert(target, (relation, names));
    }

    /// The tokens under `node` other than keywords, operators and comments.
    fn variables(&self, node: Node) -> Vec<Token<'a>> {
        if !is_leaf(node) {
            return children(node).into_iter().flat_map(|child| self.variables(child)).collect();
        }
        let text = self.code.get(node.byte_range());
        let text = text.filter(|&text| text != node.kind() && node.kind() != "comment");
        Vec::from_iter(text.map(|text| Token { start: node.start_byte(), text }))
    }
}

fn is_leaf(node: Node) -> bool {
    node.child_count() == 0 || node.kind() == "string"
}

/// Pairs the parts of the two sides if they have equally many, as in `a, b = b, a`.
///
/// The package does so for any nodes. It then fails on the parts of a string, as in `a.b = "c"`.
fn pair_up<'tree>(
    left: Node<'tree>,
    right: Node<'tree>,
) -> Option<Vec<(Node<'tree>, Node<'tree>)>> {
    let [targets, values] = [left, right]
        .map(|side| Vec::from_iter(children(side).into_iter().filter(|it| it.kind() != ",")));
    if targets.is_empty() || targets.len() != values.len() {
        return Some(vec![(left, right)]);
    }
    (right.kind() != "string").then(|| targets.into_iter().zip(values).collect())
}
