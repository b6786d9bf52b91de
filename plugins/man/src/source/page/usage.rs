//! Finds the flags that a program's page has only in its synopsis.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use regex::Regex;

use super::flag::{Flag, Value};
use super::prose::Mentions;
use super::titled;
use crate::source::roff::{ITALIC, Paragraph, Role, Section, plain};

/// A flag, then a value that touches it or one word that fills the rest of its brackets.
static FLAG: LazyLock<Regex> = LazyLock::new(|| {
    let name = r"--?[A-Za-z0-9]+(?:[-_][A-Za-z0-9]+)*";
    let attached = r"\[=?[^\] -][^\] ]*\]|[=<\x01][^\]|}) ]+";
    let apart = r"[\x01<A-Za-z][^\[\]|{}() ]*";
    let pattern = format!(r"^({name})(?:({attached})| +({apart}) *[\]|}})]|[\]|}}), \t]|$)");
    Regex::new(&pattern).expect("the pattern is valid")
});

/// What follows a dash to stand for any flag, or for a value.
const VARIABLES: [&str; 13] = [
    "arg",
    "args",
    "flag",
    "flags",
    "num",
    "number",
    "opt",
    "option",
    "options",
    "opts",
    "signal",
    "signalnumber",
    "switches",
];
/// No synopsis has more, and each may be given a description of some length.
const MAX_FLAGS: usize = 1_000;

struct SynopsisFlag {
    name: String,
    value: Option<Value>,
    has_equals: bool,
}

/// Adds the flags that `flags` lacks, and the values that only the synopsis shows.
pub fn complete(flags: &mut Vec<Flag>, synopsis: &Section, sections: &[Section]) {
    let mut owners = HashMap::new();
    for (index, flag) in flags.iter().enumerate() {
        owners.extend(flag.aliases.iter().chain([&flag.name]).map(|name| (name.clone(), index)));
    }
    let names = titled(sections, &["NAME"]).and_then(|section| section.paragraphs.first());
    let names = names.map(|it| plain(&it.text[..it.text.floor_char_boundary(1_000)]));
    let forms = synopsis.paragraphs.iter().filter(|form| is_own(form, names.as_deref()));
    let shown = forms.flat_map(shown_in).take(MAX_FLAGS).collect();
    let listed = flags.len();
    let shown = without_clusters(shown, |name| owners.get(name).map(|&owner| &flags[owner]));
    let bare: HashSet<_> =
        shown.iter().filter(|it| it.value.is_none()).map(|it| it.name.clone()).collect();
    for SynopsisFlag { name, mut value, has_equals } in shown {
        value.iter_mut().for_each(|value| value.is_optional |= bare.contains(&name));
        match owners.get(&name).map(|&owner| &mut flags[owner]) {
            Some(flag) if has_equals && flag.value.is_none() => flag.value = value,
            Some(_) => {}
            None => {
                owners.insert(name.clone(), flags.len());
                flags.push(Flag { name, aliases: Vec::new(), value, description: String::new() });
            }
        }
    }
    if flags.len() > listed {
        let others = sections.iter().filter(|section| section.title != synopsis.title);
        let prose = others.flat_map(|it| &it.paragraphs).filter(|it| it.role == Role::Prose);
        let prose: Vec<_> = prose.map(|paragraph| plain(&paragraph.text)).collect();
        let mentions = Mentions::new(&prose);
        flags[listed..].iter_mut().for_each(|it| it.description = mentions.describe(&it.name));
    }
}

/// Whether a line starts with one of the page's programs, or goes on from the line before.
fn is_own(form: &Paragraph, names: Option<&str>) -> bool {
    let first = form.text.trim_start_matches(ITALIC).split(|it: char| !it.is_alphabetic()).next();
    names.zip(first).is_none_or(|(names, first)| names.contains(first))
}

fn shown_in(form: &Paragraph) -> Vec<SynopsisFlag> {
    let text = form.text.as_str();
    let mut shown = Vec::new();
    let mut depth = 0_usize;
    let mut previous = ' ';
    // Sentences about the synopsis may mention the flags of other programs.
    let is_sentence = text.ends_with('.') && !text.ends_with("..");
    for (at, character) in text.char_indices() {
        match character {
            '[' | '{' | '(' => depth += 1,
            ']' | '}' | ')' => depth = depth.saturating_sub(1),
            // What comes before a pipe is another command.
            '|' if depth == 0 && starts_with_word(&text[at + 1..]) => {
                shown.clear();
            }
            '-' if " \t[{(|".contains(previous) && !is_sentence && shown.len() < MAX_FLAGS => {
                shown.extend(flag_at(&text[at..], depth > 0));
            }
            _ => {}
        }
        previous = character;
    }
    shown
}

fn starts_with_word(text: &str) -> bool {
    text.trim_start_matches([' ', ITALIC]).starts_with(char::is_alphabetic)
}

/// Outside brackets, the word after a flag may as well be an operand.
fn flag_at(text: &str, is_bracketed: bool) -> Option<SynopsisFlag> {
    let found = FLAG.captures(&text[..text.floor_char_boundary(200)])?;
    let name = &found[1];
    let is_variable = VARIABLES.iter().any(|word| name[1..].eq_ignore_ascii_case(word))
        || ["--option", "--options"].contains(&name);
    let value = found.get(2).or(found.get(3).filter(|_| is_bracketed)).map(|it| it.as_str());
    (!is_variable).then(|| SynopsisFlag {
        name: name.into(),
        value: value.and_then(|value| Value::parse(&plain(value))),
        has_equals: value.is_some_and(|value| value.trim_start_matches('[').starts_with('=')),
    })
}

/// Takes `-aRv` apart and leaves `-help` whole. What could be either follows the page's habit,
/// and what could be a flag with its value, such as `-Idir`, is left out.
fn without_clusters<'a>(
    shown: Vec<SynopsisFlag>,
    listed: impl Fn(&str) -> Option<&'a Flag>,
) -> Vec<SynopsisFlag> {
    let is_long = |name: &str| name.len() > 2 && !name.starts_with("--");
    let long = || shown.iter().map(|it| it.name.as_str()).filter(|name| is_long(name));
    let is_known = |name: &str| name[1..].chars().all(|it| listed(&format!("-{it}")).is_some());
    // On a page with flags such as `-packbits`, `-lzw` is one too.
    let has_words = long().any(|name| listed(name).is_some());
    let is_cluster =
        |name: &str| listed(name).is_none() && (is_known(name) || !has_words && is_no_word(name));
    let has_habit = long().filter(|name| is_cluster(name)).count() * 2 > long().count();
    let mut flags = Vec::new();
    for flag in shown {
        let name = flag.name.as_str();
        let may_hold_value = listed(&name[..2]).is_some_and(|short| short.value.is_some())
            || !name[1..].starts_with(char::is_lowercase);
        let follows_habit = has_habit && is_distinct(name) && !may_hold_value && name != "-help";
        if !is_long(name) || listed(name).is_some() {
            flags.push(flag);
        } else if is_cluster(name) || follows_habit && flag.value.is_none() {
            flags.extend(letters(name));
        } else if !may_hold_value {
            flags.push(flag);
        }
    }
    flags
}

fn letters(cluster: &str) -> impl Iterator<Item = SynopsisFlag> {
    let letters = cluster.chars().filter(char::is_ascii_alphanumeric);
    letters.map(|letter| SynopsisFlag {
        name: format!("-{letter}"),
        value: None,
        has_equals: false,
    })
}

/// Whether the letters are all different and have no vowel, are in order, or mix their cases
/// as no word does.
fn is_no_word(name: &str) -> bool {
    let lower = name[1..].to_ascii_lowercase();
    let vowels = |text: &str| text.matches(['a', 'e', 'i', 'o', 'u', 'y']).count();
    let start = name[1..].split(char::is_uppercase).next().unwrap_or_default();
    let is_camel = vowels(start) > 1 && start.len() < 8 && !start.as_bytes().is_sorted();
    let has_both = name[2..].contains(char::is_uppercase) && name.contains(char::is_lowercase);
    let is_mixed = has_both && !is_camel;
    let is_in_order = lower.len() > 4 && lower.as_bytes().is_sorted();
    let is_numbered = name.ends_with(|last: char| last.is_ascii_digit()) && !is_mixed;
    is_distinct(name) && !is_numbered && (vowels(&lower) == 0 || is_mixed || is_in_order)
}

fn is_distinct(name: &str) -> bool {
    let mut seen = HashSet::new();
    name.chars().all(|letter| letter != '_' && seen.insert(letter))
}
