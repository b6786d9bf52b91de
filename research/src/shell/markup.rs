//! Turns the markup of tldr-pages into what a person would write.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::examples::Example;

/// A placeholder is the innermost pair of double braces: `${{{name}}}` is `${name}`.
static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\{\{((?:[^{}]|\{[^{}]*\})*?)\}\}").expect("the pattern is valid")
});
/// The letters that a flag is short for: `[c]reate`.
static MNEMONIC: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\[([A-Za-z0-9]{1,10})\]").expect("the pattern is valid"));

pub fn remove(example: Example) -> Example {
    Example { request: text(&example.request), code: command(&example.code), ..example }
}

fn text(text: &str) -> String {
    MNEMONIC.replace_all(text, "$1").into()
}

fn command(command: &str) -> String {
    let command = PLACEHOLDER.replace_all(command, |found: &Captures| value(&found[1]).to_owned());
    command.replace(r"\{\{", "{{").replace(r"\}\}", "}}")
}

fn value(placeholder: &str) -> &str {
    let spellings = placeholder.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    // The long spelling is the one that the catalog names a flag by.
    if let Some((_, long)) = spellings.and_then(|spellings| spellings.rsplit_once('|')) {
        return long;
    }
    match placeholder.split_once('|') {
        Some((first, _))
            if !first.is_empty() && !first.ends_with([' ', '\\']) && is_closed(first) =>
        {
            first
        }
        _ => without_repeats(placeholder),
    }
}

/// Whether a bar after `text` stands between choices, and not within one.
fn is_closed(text: &str) -> bool {
    text.matches(['(', '[', '{']).count() == text.matches([')', ']', '}']).count()
        && text.matches(['\'', '"']).count().is_multiple_of(2)
}

/// `file1 file2 ...` gives `file1`.
fn without_repeats(list: &str) -> &str {
    let Some(items) = list.strip_suffix("...") else { return list };
    let Some(separator) = items.chars().last().filter(|it| " ,:;".contains(*it)) else {
        return list;
    };
    let items = items.trim_end_matches([separator, ' ', ',']);
    let Some((head, last)) = items.rsplit_once(separator) else { return items };
    let head = head.trim_end_matches(',');
    if head.ends_with(&last.replace('2', "1")) { head } else { items }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_is_removed() {
        for (marked, expected) in [
            ("grep {{[-F|--fixed]}} {{path/to/file}}", "grep --fixed path/to/file"),
            ("rm {{a/file1.txt a/file2.txt ...}}", "rm a/file1.txt"),
            ("run {{command arg1 arg2 ...}} -t {{a,b,...}}", "run command arg1 -t a,b"),
            ("set {{on|off|...}} '{{(a|b)+}}' '{{ls | wc}}'", "set on '(a|b)+' 'ls | wc'"),
            ("echo ${{{names[@]}}} {{{1..3}}}", "echo ${names[@]} {1..3}"),
            (r"ps --format '\{\{.ID\}\}' {{x}}", "ps --format '{{.ID}}' x"),
        ] {
            assert_eq!(command(marked), expected);
        }
        assert_eq!(text("[c]reate a g[z]ipped archive"), "create a gzipped archive");
    }
}
