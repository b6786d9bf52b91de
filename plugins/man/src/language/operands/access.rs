//! What a call does with each path that it is given.

use namebound_english::is_in;

use super::role::{self, Role};
use crate::language::effects::{self, Harm};
use crate::language::index::Index;
use crate::language::tree::{Atom, Call, Flag, Word};
use crate::language::{print, usage};

/// Utilities that leave their sources as they are.
const COPIERS: &str = "cp install ln rsync scp tar unzip zip";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// It must exist.
    Reads,
    /// It must exist, and `.` is what a request means that names none.
    Searches,
    /// It is made, or written over.
    Creates,
    /// The same, unless it is a folder, which is then filled.
    Receives,
}

/// What may become of a path that exists.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stake {
    Nothing,
    Changed,
    /// It is written to, whatever it holds.
    Replaced,
    /// It is deleted with all that it holds.
    Removed,
}

impl Access {
    pub fn writes(self) -> bool {
        matches!(self, Self::Creates | Self::Receives)
    }

    /// What is at stake by this access alone.
    pub fn stake(self) -> Stake {
        match self {
            Self::Creates => Stake::Replaced,
            // Until the call is over, a destination may yet turn out to be one more source.
            Self::Receives => Stake::Changed,
            Self::Reads | Self::Searches => Stake::Nothing,
        }
    }

    /// For the operand at `at`, if that is surely a path on this machine.
    pub fn of_operand(index: &Index, call: &Call, at: usize) -> Option<Self> {
        let name = &*call.name;
        let word = call.operands().nth(at)?;
        let head = word.head();
        let is_no_path = head.starts_with(['-', '+'])
            || word.0.iter().any(|atom| matches!(atom, Atom::Text('*')))
            || name.ends_with("awk")
                && (word.assigned().is_some() || !head.contains(char::is_lowercase))
            || name == "rsync" && head.contains(':')
            || name == "jq" && call.flags().any(|it| it.value.is_some() || it.spelling == "--args")
            || name == "tar" && (!call.has_flag(index, "-c -r -u") || call.has_flag(index, "-C"))
            || is_in("basename df dirname realpath rename scp", name)
            || name.starts_with("git ");
        let at = role::position(call, at);
        let descends = usage::GREPS.contains(&name) && call.has_flag(index, "-r -R");
        Some(match Role::of_operand(index, call, at) {
            _ if is_no_path || name == "unzip" && at > 0 => return None,
            Role::Target(_) if name != "tee" => Self::Receives,
            _ if is_in("mkdir tee touch truncate", name) => Self::Creates,
            _ if [("zip", 0), ("uniq", 1)].contains(&(name, at)) => Self::Creates,
            Role::Path(_) if descends || is_in("cd du ls pushd tree", name) => Self::Searches,
            Role::Path(_) if name != "ln" => Self::Reads,
            Role::Start => Self::Searches,
            _ => return None,
        })
    }

    pub fn of_value(index: &Index, call: &Call, flag: &Flag) -> Option<Self> {
        let is = |spellings| flag.is_one_of(index, spellings);
        Some(match (&*call.name, Role::of_value(index, call, flag)) {
            ("cp" | "mv", _) if is("-t") => Self::Receives,
            ("tar", _) if is("-f") && call.has_flag(index, "-x -t") => Self::Reads,
            ("tar", _) if is("-C") && call.has_flag(index, "-x") => Self::Receives,
            ("tar", _) if !is("-f") => return None,
            ("unzip", _) if is("-d") => Self::Receives,
            (_, Role::Target(_)) => Self::Creates,
            (_, Role::Path(_)) if is("-o -out -O -fprint") => Self::Creates,
            (_, Role::Path(_)) if is("-newer --reference") => Self::Reads,
            (name, Role::Path(_)) if usage::starts_with_pattern(name) && is("-f") => Self::Reads,
            _ => return None,
        })
    }

    pub fn of_redirect(operator: &str) -> Option<Self> {
        match operator.trim_start_matches(|it: char| it.is_ascii_digit()) {
            "<" => Some(Self::Reads),
            ">" | ">>" | ">|" | "&>" | "&>>" | "<>" => Some(Self::Creates),
            _ => None,
        }
    }

    /// For a word that a `for` goes through.
    pub fn of_item(word: &Word) -> Option<Self> {
        let text = print::unquoted(word);
        (text.contains(['/', '*']) && !text.contains("://")).then_some(Self::Searches)
    }
}

impl Stake {
    /// For an operand of `call`.
    pub fn of(index: &Index, call: &Call, access: Access) -> Self {
        let effects = effects::of_call(index, call);
        let deletes = effects.iter().any(|it| it.harm == Some(Harm::Deletes));
        match &*call.name {
            "rm" | "rmdir" if deletes => Self::Removed,
            "mkdir" | "touch" => access.stake().min(Self::Changed),
            name if effects.is_empty() || is_in(COPIERS, name) && !deletes => access.stake(),
            _ => access.stake().max(Self::Changed),
        }
    }
}
