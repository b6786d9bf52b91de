//! What a request says about the command: its utility, and the paths and patterns in it.

use namebound_entity::{EntityId, Error, ErrorKind, Request, Result};

use super::index::Index;
use super::tree::{Atom, Word};

const QUOTES: [(char, char); 5] = [('"', '"'), ('\'', '\''), ('`', '`'), ('“', '”'), ('‘', '’')];

pub struct Asked<'a> {
    pub text: &'a str,
    /// The utility that must come first, as it is typed.
    pub place: Option<(String, EntityId)>,
    pub quoted: Vec<&'a str>,
    /// The quoted texts that the shell would take apart, longest first.
    fragile: Vec<&'a str>,
}

impl<'a> Asked<'a> {
    pub fn new(index: &Index, request: &'a Request) -> Result<Self> {
        let place = request.place().map(|name| find_utility(index, name)).transpose()?;
        let quoted = quoted(request.text());
        let mut fragile: Vec<_> = quoted.iter().copied().filter(|it| is_fragile(it)).collect();
        fragile.sort_by_key(|text| std::cmp::Reverse(text.len()));
        Ok(Self { text: request.text(), place, quoted, fragile })
    }

    /// Whether the request has `text`, from the start of a word and, unless `is_cut`, to the end.
    pub fn has(&self, text: &str, is_cut: bool) -> bool {
        let joins = |it: char| it.is_alphanumeric() || it == '_';
        self.text.match_indices(text).any(|(at, _)| {
            !self.text[..at].ends_with(joins)
                && (is_cut || !self.text[at + text.len()..].starts_with(joins))
        })
    }

    /// The fragile text that `code` starts with, in any case.
    pub fn fragile_at(&self, code: &str) -> Option<&'a str> {
        self.fragile.iter().copied().find(|text| {
            code.split_at_checked(text.len()).is_some_and(|(start, rest)| {
                start.eq_ignore_ascii_case(text) && !rest.starts_with(char::is_alphanumeric)
            })
        })
    }

    /// Whether `draft` stops in a fragile text, past the point where the shell would break it.
    pub fn is_being_copied(&self, draft: &str) -> bool {
        let ends_with = |start: &[u8]| {
            let tail = draft.len().checked_sub(start.len()).map(|at| &draft.as_bytes()[at..]);
            tail.is_some_and(|tail| tail.eq_ignore_ascii_case(start))
        };
        self.fragile.iter().any(|text| {
            let first = text.find(breaks_word).unwrap_or_default();
            (first + 1..text.len()).any(|end| ends_with(&text.as_bytes()[..end]))
        })
    }

    /// The words between spaces, without the punctuation around them.
    pub fn tokens(&self) -> impl Iterator<Item = &'a str> {
        self.text.split_whitespace().map(|token| {
            let token = token.trim_start_matches(['"', '\'', '`', '“', '‘', '(']);
            token.trim_end_matches(['"', '\'', '`', '”', '’', ')', ',', '.', ';', ':', '?', '!'])
        })
    }

    /// Gives a word the case of the request's path or pattern that it otherwise equals.
    pub fn restore_case(&self, word: &mut Word) {
        let Some(text) = word.text().filter(|text| !text.starts_with('-')) else { return };
        // One letter is more likely a code, as in `-type f`, than a name.
        if text.len() < 2 || self.has(&text, false) {
            return;
        }
        let lower = text.to_lowercase();
        let paths = self.tokens().filter(|token| token.contains(['/', '.', '*', '_']));
        let same = |own: &&str| own.chars().count() == word.0.len() && own.to_lowercase() == lower;
        let Some(own) = self.quoted.iter().copied().chain(paths).find(same) else { return };
        for (atom, character) in word.0.iter_mut().zip(own.chars()) {
            if let Atom::Text(it) | Atom::Active(it) = atom {
                *it = character;
            }
        }
    }
}

fn find_utility(index: &Index, name: &str) -> Result<(String, EntityId)> {
    let name = name.split_whitespace().collect::<Vec<_>>().join(" ");
    for name in [name.clone(), name.replacen('-', " ", 1), name.replace('-', " ")] {
        if let Some(id) = index.utility(&name) {
            return Ok((name, id));
        }
    }
    let names = index.starting("").iter().map(|(own, _)| own.as_str());
    let near = names.filter(|own| own.len().abs_diff(name.len()) <= 2);
    let mut near: Vec<_> = near.map(|own| (strsim::osa_distance(own, &name), own)).collect();
    near.retain(|&(distance, _)| distance <= 2 && distance < name.len());
    near.sort_unstable();
    let near: Vec<_> = near.iter().take(3).map(|&(_, own)| own).collect();
    let fix = match near[..] {
        [] => "install its page, or add its folder to MANPATH".into(),
        _ => format!("did you mean {}?", near.join(", ")),
    };
    Err(Error::new(ErrorKind::NotFound, format!("there is no manual page for {name:?}; {fix}")))
}

/// The texts between quotation marks. An apostrophe in a word is not one.
fn quoted(text: &str) -> Vec<&str> {
    let mut found = Vec::new();
    let mut done = 0;
    for (at, character) in text.char_indices() {
        let Some(&(_, closer)) = QUOTES.iter().find(|it| it.0 == character) else { continue };
        if at < done || text[..at].ends_with(char::is_alphanumeric) {
            continue;
        }
        let start = at + character.len_utf8();
        let mut ends = text[start..].match_indices(closer).map(|(end, _)| start + end);
        let after = |end: usize| end + closer.len_utf8();
        if let Some(end) = ends.find(|&end| !text[after(end)..].starts_with(char::is_alphanumeric))
        {
            found.push(&text[start..end]);
            done = after(end);
        }
    }
    found
}

fn breaks_word(character: char) -> bool {
    " ;&|<>()`'\"".contains(character)
}

/// Bare punctuation such as `"|"` is left out, since a command may need it as syntax too. So are
/// flags, and text that is already quoted for the shell.
fn is_fragile(text: &str) -> bool {
    text.contains(breaks_word)
        && text.contains(char::is_alphanumeric)
        && !text.starts_with([' ', '-', '\'', '"'])
        && !text.ends_with(' ')
        && !text.contains("\\ ")
}
