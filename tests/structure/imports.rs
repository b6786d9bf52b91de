//! Which top-level modules of a crate name which others.
//!
//! It reads tokens and no syntax tree, so it sees paths inside macro calls too.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// Each top-level module, with the others that it imports.
pub type Graph = BTreeMap<String, BTreeSet<String>>;

#[derive(Clone)]
enum Token {
    /// A word, a literal or one character of punctuation.
    Leaf(String),
    Group(Delimiter, Vec<Token>),
}

impl Token {
    fn text(&self) -> &str {
        match self {
            Self::Leaf(text) => text,
            Self::Group(..) => "",
        }
    }
}

/// The graph of the crate whose `lib.rs` or `main.rs` is `root`.
pub fn graph(root: &Path) -> Graph {
    let tokens = read(root);
    let mut used = Graph::new();
    for at in 0..tokens.len() {
        if let Some((name, body)) = module(&tokens[at..], root.parent().unwrap()) {
            collect_names(
                &body,
                &root.with_file_name(name),
                1,
                used.entry(name.into()).or_default(),
            );
        }
    }
    let owners = owners(&tokens, &used);
    let imports = used.iter().map(|(module, names)| {
        assert!(!names.contains("*"), "{root:?}: a glob hides what {module} imports");
        let owner = |name: &String| owners.get(name).or(owners.get("*"));
        let others = names.iter().filter_map(owner).filter(|it| *it != module);
        (module.clone(), others.cloned().collect())
    });
    imports.collect()
}

fn read(file: &Path) -> Vec<Token> {
    let text = std::fs::read_to_string(file).unwrap_or_else(|error| panic!("{file:?}: {error}"));
    without_tests(text.parse().unwrap())
}

/// The tokens, less each item that stands under `#[cfg(test)]`.
fn without_tests(stream: TokenStream) -> Vec<Token> {
    let mut tokens = Vec::new();
    let mut trees = stream.into_iter();
    while let Some(tree) = trees.next() {
        match tree {
            TokenTree::Group(group)
                if group.delimiter() == Delimiter::Bracket
                    && group.to_string().replace(' ', "") == "[cfg(test)]" =>
            {
                trees.find(|tree| match tree {
                    TokenTree::Group(group) => group.delimiter() == Delimiter::Brace,
                    other => other.to_string() == ";",
                });
            }
            TokenTree::Group(group) => {
                tokens.push(Token::Group(group.delimiter(), without_tests(group.stream())));
            }
            leaf => tokens.push(Token::Leaf(leaf.to_string())),
        }
    }
    tokens
}

/// The name and the body of the module that `tokens` starts by declaring.
fn module<'a>(tokens: &'a [Token], folder: &Path) -> Option<(&'a str, Vec<Token>)> {
    let [keyword, Token::Leaf(name), next, ..] = tokens else { return None };
    let body = match (keyword.text(), next) {
        ("mod", Token::Group(Delimiter::Brace, body)) => body.clone(),
        ("mod", _) if next.text() == ";" => {
            let file = folder.join(name).with_extension("rs");
            read(&if file.exists() { file } else { folder.join(name).join("mod.rs") })
        }
        _ => return None,
    };
    Some((name, body))
}

/// Adds the names in the crate's root that a module uses, which lies `depth` levels below it.
fn collect_names(tokens: &[Token], folder: &Path, depth: usize, names: &mut BTreeSet<String>) {
    let mut rest = tokens;
    while let Some((first, others)) = rest.split_first() {
        if let Some((name, body)) = module(rest, folder) {
            collect_names(&body, &folder.join(name), depth + 1, names);
            rest = &rest[3..];
            continue;
        }
        if let Token::Group(_, inner) = first {
            collect_names(inner, folder, depth, names);
        }
        let up_to_root = || (0..depth).try_fold(rest, |path, _| after(path, "super"));
        match after(rest, "crate").or_else(up_to_root) {
            Some([Token::Group(_, list), ..]) => {
                let paths = list.split(|token| token.text() == ",");
                names.extend(paths.filter_map(|path| Some(path.first()?.text().into())));
            }
            Some([Token::Leaf(name), ..]) => names.extend([name.clone()]),
            _ => {}
        }
        rest = others;
    }
}

/// The rest of a path that starts with `segment::`.
fn after<'a>(path: &'a [Token], segment: &str) -> Option<&'a [Token]> {
    let (start, rest) = path.split_at_checked(3)?;
    start.iter().map(Token::text).eq([segment, ":", ":"]).then_some(rest)
}

/// The module that each name in the crate's root is, or is imported from. A glob's module
/// stands under `*`, and is taken to own every other name.
fn owners(root: &[Token], modules: &Graph) -> BTreeMap<String, String> {
    let mut owners = BTreeMap::from_iter(modules.keys().map(|name| (name.clone(), name.clone())));
    for item in root.split(|token| token.text() == "use").skip(1) {
        let path = item.split(|token| token.text() == ";").next().unwrap();
        let path = after(path, "self").or(after(path, "crate")).unwrap_or(path);
        let module = path[0].text();
        if modules.contains_key(module) {
            for name in imported_names(path) {
                assert!(name != "*" || !owners.contains_key(name), "two globs hide their names");
                owners.entry(name.into()).or_insert(module.into());
            }
        }
    }
    owners
}

fn imported_names(path: &[Token]) -> Vec<&str> {
    match path.last() {
        Some(Token::Group(_, list)) => {
            list.split(|token| token.text() == ",").flat_map(imported_names).collect()
        }
        last => last.map(Token::text).into_iter().collect(),
    }
}
