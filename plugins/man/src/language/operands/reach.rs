//! Refuses a line that would reach other files than those that its request names.

use namebound_english::is_in;
use namebound_entity::{Error, ErrorKind, Result};

use super::names::RequestNames;
use crate::language::index::Index;
use crate::language::print;
use crate::language::request::ParsedRequest;
use crate::language::tree::{self, Atom, Call, Node};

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
    match given.exceptions().find(|name| code.contains(name)) {
        Some(name) if !tree::calls(nodes).any(excludes) => {
            let message = format!("the command would delete {name}, which is to be kept");
            Err(Error::new(ErrorKind::Invalid, message))
        }
        _ => Ok(()),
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
