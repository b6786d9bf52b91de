//! Parts of a command for which the request gives no reason.

use std::collections::HashSet;

use namebound_english::{is_in, letters};
use namebound_entity::Rendered;

use super::amounts::Amount;
use super::command::{Command, description, numbers};
use crate::language::index::Index;
use crate::language::request::ParsedRequest;
use crate::language::terms::{is_filler, term};
use crate::language::tree::{Argument, Call, Flag, Word};
use crate::language::{print, usage};

/// Utilities and flags that join the parts of a command, which nobody asks for by name.
const PLUMBING: &str = "xargs sudo sh bash echo cat find -exec -execdir -print -print0 -0 --null \
    -I --replace -o -or -a -and -type -name";
/// Words that nearly every request and description has.
const EVERYWHERE: &str = "file files directory directories";

pub fn check(
    index: &Index,
    request: &ParsedRequest,
    signs: &[&str],
    amounts: &[Amount],
    command: &Command,
    out: &mut Rendered,
) {
    let text = request.text.to_lowercase();
    let content = letters(&text).filter(|word| !is_filler(word) && !is_in(EVERYWHERE, word));
    let terms: HashSet<_> = content.chain(signs.iter().copied()).map(term).collect();
    let shares = |id| letters(&description(index, id)).any(|word| terms.contains(&term(word)));
    let is_given = |word: &Word| {
        let own = print::unquoted(word).to_lowercase();
        letters(&own).any(|run| run.len() > 2 && text.contains(run))
            || numbers(&own).any(|number| amounts.iter().any(|amount| amount.fits(number)))
    };
    for (at, call) in command.calls.iter().enumerate() {
        let is_place = request.place.as_ref().is_some_and(|place| Some(place.1) == call.utility);
        let is_asked = is_place || call.entities().any(shares) || call.operands().any(is_given);
        if !is_asked && !is_in(PLUMBING, &call.name) {
            out.add_doubt("utility_unasked");
        }
        for flag in call.flags().filter(|flag| !is_in(PLUMBING, &flag.spelling)) {
            if !flag.id.is_some_and(shares) && !flag.value.as_ref().is_some_and(is_given) {
                out.add_doubt("flag_unasked");
            }
        }
        check_values(call, &text, amounts, out);
        check_repeats(index, call, &command.calls[..at], out);
    }
}

fn check_values(call: &Call, typed: &str, amounts: &[Amount], out: &mut Rendered) {
    // A program for awk or sed, like a format, is full of words and numbers of its own.
    let is_program = usage::starts_with_pattern(&call.name) && !call.name.contains("grep");
    let values = call.values().chain(call.operands().skip(usize::from(is_program)));
    for value in values.filter_map(Word::text).filter(|it| !it.contains('%')) {
        let value = value.to_lowercase();
        let is_new = |run: &str| run.len() > 2 && !typed.contains(&term(run));
        if letters(&value).any(is_new) && !value.contains("path/to") && !value.contains("/dev/") {
            out.add_doubt("literal_unasked");
        }
        let is_given = |number: f64| {
            typed.contains(&number.to_string()) || amounts.iter().any(|it| it.fits(number))
        };
        if numbers(&value).any(|number| number > 1.0 && !is_given(number)) {
            out.add_doubt("number_unasked");
        }
    }
}

fn check_repeats(index: &Index, call: &Call, earlier: &[&Call], out: &mut Rendered) {
    let is_twin = |other: &&Call| {
        other.name == call.name && print::call(index, other) == print::call(index, call)
    };
    // A second `rev` undoes the first.
    if call.name != "rev" && earlier.iter().any(is_twin) {
        out.add_doubt("repeated");
    }
    let mut seen = HashSet::new();
    for argument in &call.arguments {
        let text = match argument {
            // Each side of an alternative may need the same test.
            Argument::Flag(flag) if is_in("-o -or", &flag.spelling) && call.name == "find" => {
                seen.retain(|it: &String| !it.starts_with("-type") && !it.starts_with("-prune"));
                continue;
            }
            Argument::Flag(flag) if is_in("-not -a -and -exec", &flag.spelling) => continue,
            Argument::Flag(Flag { spelling, value, .. }) => {
                format!("{spelling} {}", value.as_ref().map(print::word).unwrap_or_default())
            }
            Argument::Operand(word) => print::word(word),
            _ => continue,
        };
        if text.contains(char::is_alphabetic) && !seen.insert(text) {
            out.add_doubt("repeated");
        }
    }
}
