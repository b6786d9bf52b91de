//! Cuts roff source into lines, and lines into words.

use std::borrow::Cow;

const BLANKS: [char; 2] = [' ', '\t'];

/// Lines without their comments, joined where they end in a backslash.
pub struct Lines<'a> {
    rest: std::str::Lines<'a>,
    number: usize,
    escape: Option<char>,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text.lines(), number: 0, escape: Some('\\') }
    }

    /// The number of the last line that was read.
    pub fn number(&self) -> usize {
        self.number
    }

    /// Sets what starts an escape in the lines to come. They are still given with backslashes.
    pub fn set_escape(&mut self, escape: Option<char>) {
        self.escape = escape;
    }

    /// The next line, and whether the one after goes on from it.
    fn next_piece(&mut self) -> Option<(Cow<'a, str>, bool)> {
        let line = self.rest.next()?;
        self.number += 1;
        if self.escape == Some('\\') {
            let (kept, goes_on) = without_comment(line);
            return Some((kept.into(), goes_on));
        }
        let line = line.replace('\\', r"\e").replace(|it| Some(it) == self.escape, r"\");
        let (kept, goes_on) = without_comment(&line);
        Some((kept.to_owned().into(), goes_on))
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = Cow<'a, str>;

    fn next(&mut self) -> Option<Self::Item> {
        let (mut line, mut goes_on) = self.next_piece()?;
        while goes_on && let Some((more, again)) = self.next_piece() {
            line.to_mut().push_str(&more);
            goes_on = again;
        }
        Some(line)
    }
}

/// Where each escape starts, and the character after its backslash.
pub fn escapes(text: &str) -> impl Iterator<Item = (usize, Option<char>)> {
    let mut from = 0;
    std::iter::from_fn(move || {
        let at = from + text[from..].find('\\')?;
        let kind = text[at + 1..].chars().next();
        from = at + 1 + kind.map_or(0, char::len_utf8);
        Some((at, kind))
    })
}

fn without_comment(line: &str) -> (&str, bool) {
    match escapes(line).find(|(_, kind)| matches!(kind, None | Some('"' | '#'))) {
        Some((at, Some('"'))) => {
            let kept = line[..at].trim_end_matches(' ');
            (&line[..at.min(kept.len() + usize::from(kept.ends_with('\\')))], false)
        }
        Some((at, _)) => (&line[..at], true),
        None => (line, false),
    }
}

/// Replaces the escapes for which `new` has a text.
pub fn replace_escapes(text: &str, new: impl Fn(char) -> Option<&'static str>) -> Cow<'_, str> {
    let mut replaced = String::new();
    let mut from = 0;
    for (at, kind) in escapes(text) {
        if let Some((kind, new)) = kind.zip(kind.and_then(&new)) {
            replaced.extend([&text[from..at], new]);
            from = at + 1 + kind.len_utf8();
        }
    }
    if from == 0 { text.into() } else { (replaced + &text[from..]).into() }
}

/// A block that runs needs no more than to lose its braces.
pub fn without_braces(text: &str) -> Cow<'_, str> {
    replace_escapes(text, |kind| matches!(kind, '{' | '}').then_some(""))
}

/// What is stored of a definition or an argument: `\\n` becomes `\n`, to be interpolated later.
pub fn copied(text: &str) -> Cow<'_, str> {
    replace_escapes(text, |kind| match kind {
        '\\' => Some(r"\"),
        't' => Some("\t"),
        _ => None,
    })
}

/// The name and arguments on a line that is a request or calls a macro.
pub fn split_request(line: &str, control: Option<char>) -> Option<(&str, &str)> {
    let rest = match control {
        Some(control) => line.strip_prefix(control),
        None => line.strip_prefix(['.', '\'']).or_else(|| line.strip_prefix(r"\.")),
    };
    let rest = rest?.trim_start_matches(BLANKS);
    let (name, arguments) = rest.split_at(rest.find([' ', '\t', '\\']).unwrap_or(rest.len()));
    Some((name, arguments.strip_prefix('\t').unwrap_or(arguments).trim_start_matches(' ')))
}

pub fn split_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_at(text.find(BLANKS).unwrap_or(text.len()));
    (word, rest.trim_start_matches(' '))
}

/// A macro's arguments. Quotes hold one together, and two of them within it stand for one.
pub fn split_arguments(text: &str) -> Vec<String> {
    let mut arguments = Vec::new();
    let mut characters = text.chars().peekable();
    while characters.peek().is_some() {
        let is_quoted = characters.next_if_eq(&'"').is_some();
        let mut argument = String::new();
        while let Some(character) = characters.next() {
            match character {
                '\\' => argument.extend(std::iter::once('\\').chain(characters.next())),
                ' ' if !is_quoted => break,
                '"' if is_quoted && characters.next_if_eq(&'"').is_none() => break,
                '"' => argument.push_str(r"\(dq"),
                _ => argument.push(character),
            }
        }
        arguments.push(copied(&argument).into());
        while characters.next_if_eq(&' ').is_some() {}
    }
    arguments
}
