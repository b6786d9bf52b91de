//! Common things to ask for, of which no part of the command speaks.

use namebound_english::is_in;
use namebound_entity::Rendered;

use super::amounts::{Amount, Measure};
use super::command::Command;
use super::words::Words;

struct Concept {
    doubt: &'static str,
    /// Words that plainly ask for it.
    plain: &'static str,
    /// Words that may ask for it.
    loose: &'static str,
    /// Words of which a command that does it, or its manual, has at least one.
    signs: &'static str,
}

const TIME: Concept = Concept {
    doubt: "time_unused",
    plain: "yesterday today older newer oldest newest recently",
    loose: "ago recent latest modified accessed date time",
    signs: "time date day hour minute second modified modification accessed newer recent \
            interval age since until calendar printf stat",
};
const SIZE: Concept = Concept {
    doubt: "size_unused",
    plain: "larger bigger smaller largest biggest smallest",
    loose: "size sizes large big small",
    signs: "size byte space usage block long empty ls printf stat",
};
const NEGATION: Concept = Concept {
    doubt: "negation_unused",
    plain: "except excluding exclude",
    loose: "not without ignoring skip skipping omit omitting",
    signs: "not no don non invert exclude ignore skip suppress omit prune without except only \
            maxdepth mindepth remove delete tail sed awk",
};

const fn action(plain: &'static str, loose: &'static str, signs: &'static str) -> Concept {
    Concept { doubt: "action_unused", plain, loose, signs }
}

const CONCEPTS: [Concept; 14] = [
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
    out: &mut Rendered,
) -> Vec<&'static str> {
    let mut signs = Vec::new();
    for concept in &CONCEPTS {
        let measured =
            amounts.iter().filter(|it| it.measure().is_some_and(|it| measures(it, concept)));
        let cues = |list| words.positions().filter(move |&at| asks(words, at, list));
        let mut plain: Vec<_> = measured.map(|amount| amount.words.clone()).collect();
        plain.extend(cues(concept.plain).map(|at| at..at + 1));
        if plain.is_empty() && cues(concept.loose).next().is_none() {
            continue;
        }
        signs.extend(concept.signs.split(' '));
        if !is_done(concept, command) {
            out.add_doubt(concept.doubt);
            out.unused.extend(plain);
        }
    }
    signs
}

fn measures(measure: Measure, concept: &Concept) -> bool {
    concept.doubt == if measure == Measure::Time { TIME.doubt } else { SIZE.doubt }
}

/// Whether the word at `at` is in `list`, and is not declined as in "do not delete".
fn asks(words: &Words, at: usize, list: &str) -> bool {
    let word = words.english(at);
    !word.is_empty() && is_in(list, word) && !is_in("not t without no", words.before(at, 1))
}

fn is_done(concept: &Concept, command: &Command) -> bool {
    command.speaks_of(concept.signs)
        || concept.doubt == NEGATION.doubt && command.text.contains(['!', '^'])
}
