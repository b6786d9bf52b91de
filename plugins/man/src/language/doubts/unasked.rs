//! Parts of a command for which the request gives no reason.

use std::collections::HashSet;

use super::Findings;
use super::amounts::Amount;
use super::command::{Command, description};
use crate::language::asked::Asked;
use crate::language::english::{is_filler, is_in, letters, numbers, stem};
use crate::language::index::Index;
use crate::language::tree::{Argument, Call, Flag, Word};
use crate::language::{print, usage};

/// Utilities and flags that join the parts of a command, which nobody asks for by name.
const PLUMBING: &str = "xargs sudo sh bash echo cat find -exec -execdir -print -print0 -0 --null \
    -I --replace -o -or -a -and -type -name";
/// Words that nearly every request and description has.
const EVERYWHERE: &str = "file files directory directories";

pub fn check(
    index: &Index,
    asked: &Asked,
    signs: &[&str],
    amounts: &[Amount],
    command: &Command,
    found: &mut Findings,
) {
    let text = asked.text.to_lowercase();
    let content = letters(&text).filter(|word| !is_filler(word) && !is_in(EVERYWHERE, word));
    let stems: HashSet<_> = content.chain(signs.iter().copied()).map(stem).collect();
    let shares = |id| letters(&description(index, id)).any(|word| stems.contains(stem(word)));
    let is_given = |word: &Word| {
        let own = print::unquoted(word).to_lowercase();
        letters(&own).any(|run| run.len() > 2 && text.contains(run))
            || numbers(&own).any(|number| amounts.iter().any(|amount| amount.fits(number)))
    };
    for (at, call) in command.calls.iter().enumerate() {
        let is_place = asked.place.as_ref().is_some_and(|place| Some(place.1) == call.utility);
        let mut own = call.utility.into_iter().chain(call.flags().filter_map(|flag| flag.id));
        let is_asked = is_place || own.any(shares) || call.operands().any(is_given);
        if !is_asked && !is_in(PLUMBING, &call.name) {
            found.doubt("utility_unasked");
        }
        for flag in call.flags().filter(|flag| !is_in(PLUMBING, &flag.spelling)) {
            if !flag.id.is_some_and(shares) && !flag.value.as_ref().is_some_and(is_given) {
                found.doubt("flag_unasked");
            }
        }
        check_values(call, &text, amounts, found);
        check_repeats(index, call, &command.calls[..at], found);
    }
}

fn check_values(call: &Call, request: &str, amounts: &[Amount], found: &mut Findings) {
    // A program for awk or sed, like a format, is full of words and numbers of its own.
    let is_program = usage::starts_with_pattern(&call.name) && !call.name.contains("grep");
    let values = call.flags().filter_map(|flag| flag.value.as_ref());
    let values = values.chain(call.operands().skip(usize::from(is_program)));
    for value in values.filter_map(Word::text).filter(|it| !it.contains('%')) {
        let value = value.to_lowercase();
        let is_new = |run: &str| run.len() > 2 && !request.contains(stem(run));
        if letters(&value).any(is_new) && !value.contains("path/to") && !value.contains("/dev/") {
            found.doubt("literal_unasked");
        }
        let is_given = |number: f64| {
            request.contains(&number.to_string()) || amounts.iter().any(|it| it.fits(number))
        };
        if numbers(&value).any(|number| number > 1.0 && !is_given(number)) {
            found.doubt("number_unasked");
        }
    }
}

fn check_repeats(index: &Index, call: &Call, earlier: &[&Call], found: &mut Findings) {
    let is_twin = |other: &&Call| {
        other.name == call.name && print::call(index, other) == print::call(index, call)
    };
    // A second `rev` undoes the first.
    if call.name != "rev" && earlier.iter().any(is_twin) {
        found.doubt("repeated");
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
            found.doubt("repeated");
        }
    }
}
