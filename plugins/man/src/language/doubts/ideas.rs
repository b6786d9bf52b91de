//! Common things to ask for, of which no part of the command speaks.

use super::Findings;
use super::amounts::{Amount, Measure};
use super::command::Command;
use super::words::Words;
use crate::language::english::is_in;

struct Idea {
    doubt: &'static str,
    /// Words that plainly ask for it.
    plain: &'static str,
    /// Words that may ask for it.
    loose: &'static str,
    /// Words of which a command that does it, or its manual, has at least one.
    signs: &'static str,
}

const TIME: Idea = Idea {
    doubt: "time_unused",
    plain: "yesterday today older newer oldest newest recently",
    loose: "ago recent latest modified accessed date time",
    signs: "time date day hour minute second modified modification accessed newer recent \
            interval age since until calendar printf stat",
};
const SIZE: Idea = Idea {
    doubt: "size_unused",
    plain: "larger bigger smaller largest biggest smallest",
    loose: "size sizes large big small",
    signs: "size byte space usage block long empty ls printf stat",
};
const NEGATION: Idea = Idea {
    doubt: "negation_unused",
    plain: "except excluding exclude",
    loose: "not without ignoring skip skipping omit omitting",
    signs: "not no don non invert exclude ignore skip suppress omit prune without except only \
            maxdepth mindepth remove delete tail sed awk",
};

const fn action(plain: &'static str, loose: &'static str, signs: &'static str) -> Idea {
    Idea { doubt: "action_unused", plain, loose, signs }
}

const IDEAS: [Idea; 14] = [
    TIME,
    SIZE,
    NEGATION,
    action("sort sorted sorts", "sorting alphabetically", "sort order ls"),
    action("count counts", "many", "count number total sum awk"),
    action(
        "delete deletes erase",
        "remove removes removing deleting",
        "delete remove erase unlink clear strip discard omit purge prune sed awk grep tr",
    ),
    action("copy copies", "copying", "copy cp rsync archive write clone duplicate"),
    action("move moves rename renames", "moving", "move mv rename remove change"),
    action("compress compresses", "compressed", "compress gzip bzip zip xz archive"),
    action("insensitive insensitively", "", "case iname ipath iregex"),
    action(
        "suid sgid setuid setgid",
        "permission permissions writable readable executable",
        "permission mode perm writable readable executable ls stat archive",
    ),
    action("", "containing contain contains matching", "pattern match name regex empty"),
    action("", "empty", "empty size zero blank rmdir touch"),
    action("", "unique duplicate duplicates", "unique uniq repeated duplicate awk"),
];

/// Returns the words by which a manual would speak of what the request asks for.
pub fn check(
    words: &Words,
    amounts: &[Amount],
    command: &Command,
    found: &mut Findings,
) -> Vec<&'static str> {
    let mut signs = Vec::new();
    for idea in &IDEAS {
        let measured =
            amounts.iter().filter(|it| it.measure().is_some_and(|it| measures(it, idea)));
        let cues = |list| words.positions().filter(move |&at| asks(words, at, list));
        let mut plain: Vec<_> = measured.map(|amount| amount.words.clone()).collect();
        plain.extend(cues(idea.plain).map(|at| at..at + 1));
        if plain.is_empty() && cues(idea.loose).next().is_none() {
            continue;
        }
        signs.extend(idea.signs.split(' '));
        if !is_done(idea, command) {
            found.doubt(idea.doubt);
            found.0.unused.extend(plain);
        }
    }
    signs
}

fn measures(measure: Measure, idea: &Idea) -> bool {
    idea.doubt == if measure == Measure::Time { TIME.doubt } else { SIZE.doubt }
}

/// Whether the word at `at` is in `list`, and is not declined as in "do not delete".
fn asks(words: &Words, at: usize, list: &str) -> bool {
    let word = words.english(at);
    !word.is_empty() && is_in(list, word) && !is_in("not t without no", words.before(at, 1))
}

fn is_done(idea: &Idea, command: &Command) -> bool {
    command.speaks_of(idea.signs)
        || idea.doubt == NEGATION.doubt && command.text.contains(['!', '^'])
}
