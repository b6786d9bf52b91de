//! What a user should know before running a command.

use namebound_entity::EntityId;

use super::asked::Asked;
use super::index::Index;
use super::tree::{Call, Node, Part, Word, visit};
use super::{print, usage};

pub const DELETES: &str = "deletes";
const OVERWRITES: &str = "can overwrite";
pub const KILLS: &str = "ends processes";

/// Utilities, the flags that make them harmful (none if they always are), and what they then do.
const HARMS: &[(&str, &str, &str)] = &[
    ("rm,rmdir,unlink,shred,git rm,git clean,userdel,groupdel", "", DELETES),
    ("mkswap,wipefs,truncate,blkdiscard,mke2fs,sponge,git restore", "", OVERWRITES),
    ("kill,killall,pkill,reboot,shutdown,poweroff,halt", "", KILLS),
    ("find", "-delete", DELETES),
    ("find", "-fprint -fprint0 -fprintf -fls", OVERWRITES),
    ("sed,perl,ruby", "-i", OVERWRITES),
    ("ln,gzip,gunzip,bzip2,bunzip2,xz,unxz,git push,git switch", "-f", OVERWRITES),
    ("sort,shuf,iconv,unzip", "-o", OVERWRITES),
    ("curl", "-o -O", OVERWRITES),
    ("wget", "-O", OVERWRITES),
    ("tar", "--delete --remove-files --recursive-unlink", DELETES),
    ("tar", "-x -c", OVERWRITES),
    ("zip", "-d -m", DELETES),
    ("crontab", "-r", DELETES),
    ("history", "-c -d", DELETES),
    ("git reset", "--hard", OVERWRITES),
    ("git branch,git tag,git push", "-d -D", DELETES),
];

/// Utilities that write over their target, and the flags that stop them.
const WRITERS: &[(&str, &str)] =
    &[("mv,cp", "-n -i"), ("rsync,rename", "-n"), ("tee", "-a"), ("scp,install,git checkout", "")];

/// Operands that tell a utility to delete, as in `apt remove` and `git stash drop`.
const DELETING_OPERANDS: &str = "autoremove clear delete destroy drop erase prune purge remove rm \
                                 uninstall";

/// Utilities whose descriptions speak of removing, though they change no file.
const FILTERS: &str = "awk basename col colrm column comm cut diff dirname echo env expand find \
    fmt fold grep head join ls mktemp printf read sed sort tail tr unexpand uniq unset xargs";

pub fn warnings(index: &Index, asked: &Asked, nodes: &[Node]) -> Vec<String> {
    let mut warnings = Vec::new();
    let mut paths = Vec::new();
    for part in visit(nodes) {
        match part {
            Part::Call(call) => {
                if let Some(harm) = harm(index, call) {
                    let object = if harm == KILLS { "" } else { " data" };
                    warnings.push(format!("`{}` {harm}{object}.", print::call(index, call)));
                }
                let skipped = usize::from(usage::starts_with_pattern(&call.name));
                paths.extend(call.operands().skip(skipped));
                let values = call.flags().filter(|_| skipped == 0);
                paths.extend(values.filter_map(|flag| flag.value.as_ref()));
            }
            Part::Redirect(operator, target) => {
                if truncates(operator, target) {
                    let target = print::word(target);
                    warnings.push(format!("`{operator} {target}` overwrites that file."));
                }
                paths.push(target);
            }
        }
    }
    for path in paths.into_iter().filter_map(Word::text).filter(|it| is_made_up(asked, it)) {
        warnings.push(format!("`{path}` is not in the request; check it, or put in your own."));
    }
    let mut seen = std::collections::HashSet::new();
    warnings.retain(|warning| seen.insert(warning.clone()));
    warnings
}

pub fn harm(index: &Index, call: &Call) -> Option<&'static str> {
    let is = |names: &str| names.split(',').any(|name| name == call.name);
    let ids = || call.flags().filter_map(|flag| flag.id);
    let has = |flags: &str| flags.split(' ').any(|it| ids().any(|id| index.is_spelled(id, it)));
    if is("kill,killall") && has("-l") {
        return None;
    }
    if let Some(harm) = HARMS.iter().find(|it| is(it.0) && (it.1.is_empty() || has(it.1))) {
        return Some(harm.2);
    }
    if is("dd") {
        let mut outputs = call.operands().map(Word::head).filter(|it| it.starts_with("of="));
        return outputs.any(|it| !is_stream(&it[3..])).then_some(OVERWRITES);
    }
    if call.name.starts_with("mkfs") {
        return Some(OVERWRITES);
    }
    if FILTERS.split(' ').any(|name| name == call.name) {
        return None;
    }
    let verb = call.operands().next().and_then(Word::text).unwrap_or_default();
    let takes_verb = usage::operands_before_files(&call.name).is_none();
    if takes_verb && DELETING_OPERANDS.split(' ').any(|it| it == verb) {
        return Some(DELETES);
    }
    let writes = WRITERS.iter().any(|it| is(it.0) && !has(it.1))
        && (!is("tee") || call.operands().any(|it| !is_stream(&it.head())));
    let described = ids().chain(call.utility).find_map(|id| described_harm(index, id));
    described.or(writes.then_some(OVERWRITES))
}

/// What the first words of an entity's description, or its name, say that it does.
fn described_harm(index: &Index, id: EntityId) -> Option<&'static str> {
    let name = index.name(id).rsplit(' ').next().unwrap_or_default();
    let summary = index.summary(id).to_lowercase();
    let words = name.split('-').chain(summary.split(|it: char| !it.is_alphabetic()));
    // Further on, a verb is more likely one of several uses: "list, create or delete branches".
    let length = name.split('-').filter(|it| !it.is_empty()).count() + 3;
    let words = words.filter(|word| !word.is_empty()).take(length);
    let mut affirmed = words.take_while(|it| !["no", "not", "don", "never"].contains(it));
    affirmed.find_map(|word| match word.strip_suffix('s').unwrap_or(word) {
        "delete" | "remove" | "erase" | "destroy" | "wipe" | "purge" | "prune" | "uninstall" => {
            Some(DELETES)
        }
        "overwrite" | "truncate" | "inplace" => Some(OVERWRITES),
        "kill" => Some(KILLS),
        _ => None,
    })
}

fn truncates(operator: &str, target: &Word) -> bool {
    let is_file = match operator.trim_start_matches(|it: char| it.is_ascii_digit()) {
        ">" | ">|" | "&>" => true,
        ">&" => !target.text().is_some_and(|it| it == "-" || it.parse::<u8>().is_ok()),
        _ => false,
    };
    let is_pipe = print::word(target).starts_with(">(");
    is_file && !is_pipe && !target.text().is_some_and(|it| is_stream(&it))
}

fn is_stream(path: &str) -> bool {
    ["null", "stdin", "stdout", "stderr", "tty", "zero", "random", "urandom"]
        .iter()
        .any(|name| path.strip_prefix("/dev/") == Some(name))
}

/// Whether a word is like a path or a file's name, and the request does not have it.
fn is_made_up(asked: &Asked, word: &str) -> bool {
    let word = word.rsplit('=').next().unwrap_or(word);
    let path = word.trim_start_matches(['~', '.', '/']).trim_end_matches(['/', '*']);
    let has_extension = path.rsplit_once('.').is_some_and(|(_, extension)| {
        extension.starts_with(char::is_alphabetic) && extension.len() <= 4
    });
    let is_path = (word.contains('/') || has_extension)
        && path.contains(char::is_alphabetic)
        && path.chars().all(|it| print::is_safe(it) && it != '%');
    (is_path || word.contains("path/to")) && !is_stream(word) && !asked.text.contains(path)
}
