//! A command line as it was understood, without its spacing and quoting.

use namebound_entity::EntityId;

use super::index::Index;

/// One step of a command line, in the order of the text.
#[derive(Clone, Debug)]
pub enum Node {
    /// An operator or a reserved word.
    Syntax(&'static str),
    /// An assignment, or a word in the head of a `for`.
    Word(Word),
    Call(Call),
    /// An operator such as `2>`, and its target.
    Redirect(String, Word),
}

/// A utility and what it is given.
#[derive(Clone, Debug)]
pub struct Call {
    pub utility: Option<EntityId>,
    /// Its whole name as typed, without a folder: `gunzip`, `git commit`.
    pub name: String,
    /// What is written for it, where that is not `name`: a path, or `commit` after `git -C dir`.
    pub written: Option<Word>,
    pub arguments: Vec<Argument>,
    /// Whether `xargs` or `parallel` gives it more operands.
    pub is_fed: bool,
}

#[derive(Clone, Debug)]
pub enum Argument {
    Flag(Flag),
    Operand(Word),
    /// The command that `xargs`, `sudo` or `-exec` runs, or a subcommand that follows flags.
    Call(Call),
    /// A word that a shell will read as a command line, and that line.
    Script(Word, Vec<Node>),
}

#[derive(Clone, Debug)]
pub struct Flag {
    /// `None` if there is no page to have it.
    pub id: Option<EntityId>,
    pub spelling: String,
    pub value: Option<Word>,
}

#[derive(Clone, Debug, Default)]
pub struct Word(pub Vec<Atom>);

#[derive(Clone, Debug)]
pub enum Atom {
    /// A character that stands for itself.
    Text(char),
    /// An unquoted character of a glob, of a list in braces or of `~user/`.
    Active(char),
    /// A variable, arithmetic or `$'…'`, as typed.
    Expansion { text: String, quoted: bool },
    /// A command line after `$(`, `<(` or `>(`.
    Substitution { opener: &'static str, nodes: Vec<Node>, quoted: bool },
}

/// The quotes that are open at some point of a word.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quote {
    None,
    Single,
    Double,
}

impl Quote {
    pub fn after(self, character: char) -> Self {
        match (self, character) {
            (Self::None, '\'') => Self::Single,
            (Self::None, '"') => Self::Double,
            (Self::Single, '\'') | (Self::Double, '"') => Self::None,
            _ => self,
        }
    }
}

impl Atom {
    pub fn character(&self) -> Option<char> {
        match self {
            Self::Text(it) | Self::Active(it) => Some(*it),
            _ => None,
        }
    }
}

impl Word {
    pub fn literal(text: &str) -> Self {
        Self(text.chars().map(Atom::Text).collect())
    }

    /// The characters before the first expansion.
    pub fn head(&self) -> String {
        self.0.iter().map_while(Atom::character).collect()
    }

    /// The characters, if there is no expansion.
    pub fn text(&self) -> Option<String> {
        self.0.iter().map(Atom::character).collect()
    }

    pub fn is(&self, text: &str) -> bool {
        self.0.iter().map(Atom::character).eq(text.chars().map(Some))
    }

    pub fn after(&self, atoms: usize) -> Self {
        Self(self.0[atoms..].to_vec())
    }

    /// The name, if this is `name=value` or `name+=value`.
    pub fn assigned(&self) -> Option<String> {
        let head = self.head();
        let name = head.split_once('=')?.0;
        let name = name.strip_suffix('+').unwrap_or(name);
        is_identifier(name).then(|| name.into())
    }

    /// Keeps the shell from expanding the globs, which the utility is to see.
    pub fn quote_globs(&mut self) {
        for atom in &mut self.0 {
            if let Atom::Active(it @ ('*' | '?' | '[' | ']' | '!' | '^')) = *atom {
                *atom = Atom::Text(it);
            }
        }
    }

    pub fn substitutions(&self) -> impl Iterator<Item = &[Node]> {
        self.0.iter().filter_map(|atom| match atom {
            Atom::Substitution { nodes, .. } => Some(&nodes[..]),
            _ => None,
        })
    }
}

pub fn is_identifier(text: &str) -> bool {
    text.starts_with(|it: char| !it.is_ascii_digit()) && text.chars().all(is_name_character)
}

pub fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

impl Flag {
    pub fn named(index: &Index, id: EntityId) -> Self {
        Self { id: Some(id), spelling: index.name(id).into(), value: None }
    }

    pub fn is_one_of(&self, index: &Index, spellings: &str) -> bool {
        spellings.split(' ').any(|spelling| {
            self.spelling == spelling || self.id.is_some_and(|id| index.is_spelled(id, spelling))
        })
    }
}

impl Call {
    /// A call with no arguments yet.
    pub fn new(name: String, utility: Option<EntityId>, written: Option<Word>) -> Self {
        Self { utility, name, written, arguments: Vec::new(), is_fed: false }
    }

    /// This call and every one inside it.
    pub fn with_nested(&self) -> impl Iterator<Item = &Self> {
        let mut parts = Vec::new();
        visit_call(self, &mut parts);
        only_calls(parts)
    }

    pub fn flags(&self) -> impl Iterator<Item = &Flag> {
        self.arguments.iter().filter_map(|argument| match argument {
            Argument::Flag(flag) => Some(flag),
            _ => None,
        })
    }

    /// The values of its flags.
    pub fn values(&self) -> impl Iterator<Item = &Word> {
        self.flags().filter_map(|flag| flag.value.as_ref())
    }

    /// Its utility and its flags, as far as the catalog has them.
    pub fn entities(&self) -> impl Iterator<Item = EntityId> {
        self.utility.into_iter().chain(self.flags().filter_map(|flag| flag.id))
    }

    /// Whether it has one of the flags in `spellings`, a list with spaces, by any of its names.
    pub fn has_flag(&self, index: &Index, spellings: &str) -> bool {
        self.flags().any(|flag| flag.is_one_of(index, spellings))
    }

    pub fn operands(&self) -> impl Iterator<Item = &Word> {
        self.arguments.iter().filter_map(|argument| match argument {
            Argument::Operand(word) if !word.is("--") => Some(word),
            _ => None,
        })
    }
}

/// What [`visit`] finds.
#[derive(Clone, Copy)]
pub enum Part<'a> {
    Call(&'a Call),
    Redirect(&'a str, &'a Word),
}

/// Every call and redirection, however it is nested, in the order of the text.
pub fn visit(nodes: &[Node]) -> Vec<Part<'_>> {
    let mut parts = Vec::new();
    for node in nodes {
        match node {
            Node::Syntax(_) => {}
            Node::Word(word) => parts.extend(word.substitutions().flat_map(visit)),
            Node::Call(call) => visit_call(call, &mut parts),
            Node::Redirect(operator, word) => {
                parts.push(Part::Redirect(operator, word));
                parts.extend(word.substitutions().flat_map(visit));
            }
        }
    }
    parts
}

fn visit_call<'a>(call: &'a Call, parts: &mut Vec<Part<'a>>) {
    parts.push(Part::Call(call));
    parts.extend(call.written.iter().flat_map(Word::substitutions).flat_map(visit));
    for argument in &call.arguments {
        match argument {
            Argument::Flag(Flag { value: None, .. }) => {}
            Argument::Flag(Flag { value: Some(word), .. }) | Argument::Operand(word) => {
                parts.extend(word.substitutions().flat_map(visit));
            }
            Argument::Call(inner) => visit_call(inner, parts),
            Argument::Script(word, nodes) => {
                parts.extend(word.substitutions().flat_map(visit));
                parts.extend(visit(nodes));
            }
        }
    }
}

/// Every call, however it is nested.
pub fn calls(nodes: &[Node]) -> impl Iterator<Item = &Call> {
    only_calls(visit(nodes))
}

fn only_calls(parts: Vec<Part<'_>>) -> impl Iterator<Item = &Call> {
    parts.into_iter().filter_map(|part| match part {
        Part::Call(call) => Some(call),
        Part::Redirect(..) => None,
    })
}
