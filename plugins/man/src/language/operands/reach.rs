//! Refuses a line that would reach other files than those that its request names.

use globset::Glob;
use namebound_english::is_in;
use namebound_entity::{Error, ErrorKind, Rendered, Result};

use super::access::{Access, Stake};
use super::names::RequestNames;
use super::role;
use crate::language::effects::{self, Harm};
use crate::language::index::Index;
use crate::language::print;
use crate::language::request::ParsedRequest;
use crate::language::tree::{self, Atom, Call, Node, Part, Word};

/// The parts of find's expression that single out no file.
pub const UNSELECTIVE: &str = "-delete -depth -exec -execdir -maxdepth -mindepth -ok -okdir -print \
    -print0 -type -xdev";

/// Refuses a line that deletes the very thing that it is to leave.
pub fn check_exceptions(index: &Index, given: &RequestNames, nodes: &[Node]) -> Result<()> {
    let excludes = |call: &Call| {
        call.has_flag(index, "-not -o -prune --invert-match --exclude --ignore")
            || call.operands().any(|it| it.is("!"))
    };
    let code = print::code(index, nodes).replace('\\', "");
    let is_reached = |name: &&str| {
        let fits = |it: &String| Glob::new(it).is_ok_and(|it| it.compile_matcher().is_match(name));
        code.contains(name) || patterns(nodes).iter().any(fits)
    };
    match given.exceptions().find(is_reached) {
        Some(name) if !tree::calls(nodes).any(excludes) => {
            let message = format!("the command would delete {name}, which is to be kept");
            Err(Error::new(ErrorKind::Invalid, message))
        }
        _ => Ok(()),
    }
}

/// The words that pick files by a wildcard.
fn patterns(nodes: &[Node]) -> Vec<String> {
    let words = tree::calls(nodes).flat_map(|call| call.operands().chain(call.values()));
    words.map(print::unquoted).filter(|it| it.contains('*')).collect()
}

fn deletes(index: &Index, call: &Call) -> bool {
    effects::of_call(index, call).iter().any(|it| it.harm == Some(Harm::Deletes))
}

/// Refuses a line that picks the files to change, and leaves out or bends a condition of the request.
pub fn check_conditions(
    index: &Index,
    request: &ParsedRequest,
    nodes: &[Node],
    rendered: &Rendered,
) -> Result<()> {
    let picks = tree::calls(nodes).any(|it| it.name == "find") || !patterns(nodes).is_empty();
    let has = |doubt: &str| rendered.doubts.contains_key(doubt);
    // Only beside the folder are a request's names known to be those of files.
    let is_partial =
        ["bound_unused", "number_unused", "size_unused", "time_unused"].into_iter().any(has)
            || has("literal_unused") && request.folder.is_some();
    let unused = rendered
        .unused
        .first()
        .filter(|_| is_partial)
        .and_then(|run| request.original.slice(run.clone()));
    // In an edit, a number or a word that the line lacks may well be one of the text's.
    let is_at_stake = |call: &Call| {
        deletes(index, call)
            || is_in("bzip2 gzip mv truncate xz", &call.name) && !has("literal_unused")
            || has("bound_unused") && Stake::of(index, call, Access::Reads) > Stake::Nothing
    };
    match unused.filter(|_| picks && tree::calls(nodes).any(is_at_stake)) {
        Some(words) => {
            let message = format!("the command would change files with no regard to {words:?}");
            Err(Error::new(ErrorKind::Invalid, message))
        }
        None => Ok(()),
    }
}

/// Refuses a line that deletes whatever a file's lines name, unless the request calls that a list.
pub fn check_lists(index: &Index, request: &ParsedRequest, nodes: &[Node]) -> Result<()> {
    let prints_lines = |part: Part| match part {
        Part::Redirect(operator, source) => operator == "<" && source.text().is_some(),
        Part::Call(call) => {
            is_in("awk cat cut grep head sed sort tac tail uniq", &call.name)
                && !(call.name == "grep" && call.has_flag(index, "-l -L -q"))
                && role::before_files(index, call).is_some_and(|it| call.operands().count() > it)
        }
    };
    let is_variable = |word: &Word| word.text().is_none_or(|it| it.contains("{}"));
    let deletes_input = |call: &Call| {
        call.name != "find"
            && deletes(index, call)
            && (call.is_fed || call.operands().any(is_variable))
    };
    let is_blind = tree::visit(nodes).into_iter().any(prints_lines)
        && tree::calls(nodes).any(deletes_input)
        && !tree::calls(nodes).any(|call| call.name == "find")
        && !request.says("list listed lists mentioned named names paths specified");
    match is_blind {
        true => {
            let message = "the command would delete the files that a text names, \
                           which the request does not ask for";
            Err(Error::new(ErrorKind::Invalid, message))
        }
        false => Ok(()),
    }
}

/// Refuses `find -delete -name a`, which deletes each file before it tests it.
pub fn check_order(nodes: &[Node]) -> Result<()> {
    let is_hasty = |find: &Call| {
        let mut later = find.flags().skip_while(|it| it.spelling != "-delete");
        let first_test =
            later.find(|it| !is_in(UNSELECTIVE, &it.spelling) || it.spelling == "-type");
        first_test.is_some_and(|it| !is_in("-o -or -ls -printf -prune -quit", &it.spelling))
    };
    match tree::calls(nodes).any(|call| call.name == "find" && is_hasty(call)) {
        true => Err(Error::new(ErrorKind::Invalid, "find would delete before it tests")),
        false => Ok(()),
    }
}

/// Refuses a line that deletes something, and lacks the one file that the request quotes.
pub fn check_named(given: &RequestNames, placed: &[&str]) -> Result<()> {
    match given.unused().find(|it| it.is_one_file && !placed.contains(&it.text)) {
        Some(name) => {
            let message = format!("the command would delete something other than {:?}", name.text);
            Err(Error::new(ErrorKind::Invalid, message))
        }
        None => Ok(()),
    }
}

/// Refuses a line that prints a quoted name with a space, and has `xargs` or the shell split it.
pub fn check_splitting(index: &Index, request: &ParsedRequest, nodes: &[Node]) -> Result<()> {
    let prints_spaced = |call: &Call| {
        let names = call.flags().filter(|it| is_in("-iname -name", &it.spelling));
        let mut words = call.operands().chain(names.filter_map(|it| it.value.as_ref()));
        is_in("echo find ls", &call.name)
            && !call.has_flag(index, "-exec -not -printf -prune")
            && !call.operands().any(|it| it.is("!"))
            && words.any(|word| {
                let text = print::unquoted(word).replace('\\', "");
                let mut spaced =
                    request.quotations.iter().filter(|it| it.text.trim().contains(' '));
                spaced.any(|it| text.contains(it.text))
            })
    };
    let splits = |call: &Call| call.name == "xargs" && !call.has_flag(index, "-0 -d -I -i");
    let is_piped = nodes.windows(3).any(|run| match run {
        [Node::Call(source), Node::Syntax("|"), Node::Call(reader)] => {
            prints_spaced(source) && reader.with_nested().any(splits)
        }
        _ => false,
    });
    let mut atoms = tree::calls(nodes).flat_map(Call::operands).flat_map(|word| &word.0);
    let is_substituted = atoms.any(|atom| match atom {
        Atom::Substitution { opener: "$(", quoted: false, nodes } => {
            matches!(&nodes[..], [Node::Call(source)] if prints_spaced(source))
        }
        _ => false,
    });
    match is_piped || is_substituted {
        true => Err(Error::new(ErrorKind::Invalid, "a quoted name would be split at its spaces")),
        false => Ok(()),
    }
}
